"""Whatever a file holds, reading gives a kernel or an InputError."""

import contextlib
import re
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st
from support.modules import LAYOUT, bitcode_of, kernel_of, module_of

from clt_core.errors import InputError
from clt_core.ir.static_kernel import Artifact
from clt_core.llvm import old_expressions
from clt_core.llvm.canonical import Canonical
from clt_core.llvm.intake import take_in
from clt_core.llvm.module import Module
from clt_core.llvm.vendors import mend
from clt_core.plugin.extensions import MendedModule
from clt_core.plugin.registry import installed

GRAMMAR = (Path(__file__).parent / "samples" / "grammar.ll").read_text()
VENDOR = GRAMMAR.replace("aarch64-none-elf", "hiipu64-hisilicon-cce")
WORDS = ["", "(", ")", "[", "{", "}", "<", '"', ",", "\n", "@", "%", "!0", "!2", "-", "9" * 30, "and (", "\\", "splat"]
edits = st.lists(st.tuples(st.integers(0, 1 << 20), st.integers(0, 1 << 20)), min_size=1, max_size=3)


def quick(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None)


def edited(text, changes):
    tokens = re.findall(r"[\w.]+|[\s\S]", text)
    for place, choice in changes:
        tokens[place % len(tokens)] = WORDS[choice // 2 % len(WORDS)] if choice % 2 else tokens[choice % len(tokens)]
    return "".join(tokens)


def flipped(data, changes):
    damaged = bytearray(data)
    for place, bit in changes:
        damaged[4 + place % (len(data) - 4)] ^= 1 << bit % 8
    return bytes(damaged)


@pytest.fixture(scope="module")
def printed():
    return kernel_of(GRAMMAR).text


@pytest.fixture(scope="module")
def bitcode():
    return bitcode_of(VENDOR)


def read_all(module):
    entries = [name for name, signature in module.signatures.items() if signature.defined]
    assert set(module.kernel(entries, LAYOUT).functions) == set(entries)


@quick(300)
@given(changes=edits)
def test_our_parser_on_text_that_llvm_would_never_print(printed, changes):
    with contextlib.suppress(InputError):
        canonical = Canonical(edited(printed, changes), ())
        read_all(
            Module("k.ll", Artifact("k.ll", "", "text"), canonical, MendedModule(b"", stand_in_types={"half": "h"}))
        )


@quick(150)
@given(changes=edits, noise=st.binary(max_size=40))
def test_all_that_comes_before_llvm(bitcode, changes, noise):
    text = edited(VENDOR, changes)
    assert old_expressions.carry(text, "").count("\n") > text.count("\n")
    for data in (flipped(bitcode, changes), text.encode() + noise, noise):
        with contextlib.suppress(InputError):
            mend([take_in(Path("k"), data)], installed())


@pytest.mark.parametrize("examples", [8, pytest.param(400, marks=pytest.mark.matrix)])
def test_the_whole_route(bitcode, monkeypatch, examples):
    monkeypatch.setenv("CLT_LLVM_SECONDS", "10")

    @quick(examples)
    @given(changes=edits)
    def check(changes):
        for data in (flipped(bitcode, changes), edited(VENDOR, changes)):
            try:
                read_all(module_of(data))
            except InputError as error:
                assert str(error).startswith("test.ll")
                assert "CLT cannot parse" not in str(error)

    check()
