import gzip
import hashlib
import re
import struct
import subprocess

import pytest
from support.modules import LAYOUT, bitcode_of, kernel_of, module_of

from clt_core.errors import InputError
from clt_core.llvm.module import read_module
from clt_core.plugin.registry import installed

CLEAN = '; 注释 é\n@s = constant [2 x i8] c"é"\n\ndefine ptr @"核"() {\n  ret ptr @s ; done\n}\n'
PLAIN = "define i32 @f() {\n  ret i32 1\n}\n"
HOST = 'target triple = "x86_64-pc-linux-gnu"\n'


def wrapped(bitcode):
    return struct.pack("<5I", 0x0B17C0DE, 0, 20, len(bitcode), 0) + bitcode + bytes(12)


SAVED = {
    "bom": lambda: CLEAN.encode("utf-8-sig"),
    "crlf": lambda: CLEAN.replace("\n", "\r\n").encode(),
    "cr": lambda: CLEAN.replace("\n", "\r").encode(),
    "utf-16": lambda: CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be without a mark": lambda: CLEAN.encode("utf-16-be"),
    "utf-32": lambda: CLEAN.encode("utf-32"),
    "gbk comment": lambda: "; 注释\n".encode("gbk") + CLEAN.encode(),
    "pasted from a page": lambda: CLEAN.replace("  ret", "\xa0\xa0ret").encode(),
    "coloured": lambda: CLEAN.replace("define", "\x1b[1;35mdefine\x1b[0m").encode(),
    "ctrl-z": lambda: CLEAN.encode() + b"\x1a",
    "gzip": lambda: gzip.compress(CLEAN.encode()),
    "wrapped bitcode": lambda: wrapped(bitcode_of(CLEAN)),
}


@pytest.mark.parametrize("way", SAVED)
def test_however_it_was_saved_it_is_the_same_kernel(way):
    kernel = kernel_of(SAVED[way]())
    assert kernel.entries == ("核",)
    assert kernel.globals["s"].initializer.data == b"\xc3\xa9"
    assert kernel.functions == kernel_of(CLEAN).functions


def test_the_artifact_says_where_the_module_came_from(tmp_path):
    text = PLAIN + '!clt.route = !{!0}\n!llvm.ident = !{!1}\n!0 = !{!"clt-route: cc -O2"}\n!1 = !{!"cc 1.0"}\n'
    path = tmp_path / "文件 k.ll.gz"
    path.write_bytes(gzip.compress(text.encode()))
    artifact = read_module(path, installed(), origin="reference").artifact
    assert (artifact.name, artifact.route, artifact.producer) == ("文件 k.ll.gz", "cc -O2", "cc 1.0")
    assert (artifact.sha256, artifact.origin) == (hashlib.sha256(text.encode()).hexdigest(), "reference")
    assert module_of(PLAIN).artifact.route == "supplied"


REFUSED = {
    "is empty": lambda: b" \r\n",
    "defines no function": lambda: b"; only a comment\n",
    ":2: a NUL byte": lambda: PLAIN.replace("ret", "\0ret").encode(),
    "ELF object file.*clt compile": lambda: b"\x7fELF\x02\x01\x01" + bytes(60),
    "an archive.*clt compile": lambda: b"!<arch>\n/     ",
    "Git LFS": lambda: b"version https://git-lfs.github.com/spec/v1\n",
    "C or C\\+\\+ source.*clt compile": lambda: b'#include "kernel_operator.h"\n',
    "MLIR": lambda: b"module {\n}\n",
    "perhaps a case": lambda: b"# a case\nartifact: k.ll\n",
    "bitcode is truncated": lambda: bitcode_of(PLAIN)[:400],
    "gzip file is truncated": lambda: gzip.compress(PLAIN.encode())[:-9],
    "saved as text": lambda: bitcode_of(PLAIN).decode("cp437").encode("utf-16"),
    "may be truncated": lambda: PLAIN[:-3].encode(),
    ":2:7: .*\n  ret i33 1": lambda: PLAIN.replace("ret i32", "ret i33").replace("\n", "\r\n").encode(),
    "host module.*clt compile": lambda: (HOST + "define i32 @main() { ret i32 0 }").encode(),
    "host module \\(x86": lambda: (HOST + "declare void @g()\ndefine void @f() { call void @g() ret void }").encode(),
    "invalid: Instruction does not dominate": lambda: (
        b"define i8 @f() {\n%a = add i8 %b, 1\n%b = add i8 1, 1\nret i8 %a\n}\n"
        b'!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}'
    ),
}


@pytest.mark.parametrize("message", REFUSED)
def test_anything_else_is_named_for_what_it_is(message):
    with pytest.raises(InputError, match=f"(?s)^given.ll.*{message}"):
        module_of(REFUSED[message](), "given.ll")


def test_missing_files_and_folders(tmp_path):
    for path in (tmp_path, tmp_path / "absent.ll"):
        with pytest.raises(InputError, match=re.escape(f"{path}: cannot read")):
            read_module(path, installed())


def test_bitcode_cut_anywhere_inside_a_block_is_called_truncated():
    bitcode = bitcode_of(PLAIN)
    for length in range(4, 900, 37):
        with pytest.raises(InputError, match="truncated"):
            module_of(bitcode[:length])


def test_only_a_hosts_own_code_is_refused():
    mixed = module_of(HOST + PLAIN + "define i32 @main() { %r = call i32 @f() ret i32 %r }")
    assert [each.code for each in mixed.kernel(["f"], LAYOUT).diagnostics] == ["host_module"]
    with pytest.raises(InputError, match="host module"):
        mixed.kernel(["main"], LAYOUT)
    for device in ('target triple = "aarch64-none-elf"\n', HOST + "declare void @llvm.chip.SEND()\n"):
        assert kernel_of(device + PLAIN.replace("@f", "@main")).diagnostics == ()


def test_entries_are_the_visible_roots_and_a_wrong_one_gets_a_suggestion():
    module = module_of("""
        define void @helper() { ret void }
        define internal void @hidden() { ret void }
        define linkonce_odr void @leftover() { ret void }
        define void @all_gather() { call void @helper() call void @all_gather() ret void }
        declare void @outside()
    """)
    assert module.kernel_entries == ("all_gather",)
    assert module.signatures["all_gather"].calls == {"helper": 1, "all_gather": 1}
    with pytest.raises(InputError, match="Did you mean all_gather"):
        module.kernel(["allgather"], LAYOUT)
    with pytest.raises(InputError, match="Its entries are all_gather"):
        module.kernel(["zzz"], LAYOUT)
    with pytest.raises(InputError, match="only declared"):
        module.kernel(["outside"], LAYOUT)


def nested(depth):
    return f"define void @f() {{ %a = alloca {'[1 x ' * depth}i8{']' * depth} ret void }}"


def chained(depth):
    types = "".join(f"%t{at + 1} = type {{ %t{at} }}\n" for at in range(depth))
    uses = "".join(f"%a{at} = alloca %t{at}\n" for at in range(depth + 1))
    return f"%t0 = type {{ i8 }}\n{types}define void @f() {{ {uses} ret void }}"


@pytest.mark.parametrize(
    ("text", "variable", "enough"),
    [
        (nested(300), "CLT_MAX_NESTING", "400"),
        (chained(300), "CLT_MAX_NESTING", "400"),
        ("define <70000 x i8> @f() { ret <70000 x i8> splat (i8 1) }", "CLT_MAX_VECTOR_LANES", "70000"),
    ],
    ids=["nested", "chained", "lanes"],
)
def test_a_limit_names_the_variable_that_raises_it(monkeypatch, text, variable, enough):
    monkeypatch.setenv("CLT_NO_CACHE", "1")
    with pytest.raises(InputError, match=variable):
        kernel_of(text)
    monkeypatch.setenv(variable, enough)
    assert kernel_of(text).entries == ("f",)


def test_the_size_limit_also_holds_after_decompression(monkeypatch):
    monkeypatch.setenv("CLT_MAX_MODULE_MIB", "1")
    with pytest.raises(InputError, match=r"larger than 1 MiB.*CLT_MAX_MODULE_MIB"):
        module_of(gzip.compress(b" " * (5 << 20)))
    monkeypatch.setenv("CLT_MAX_MODULE_MIB", "plenty")
    with pytest.raises(InputError, match="CLT_MAX_MODULE_MIB must be a whole number"):
        module_of(PLAIN)


def test_nesting_that_overflows_llvms_stack_is_a_refusal():
    with pytest.raises(InputError, match="LLVM crashed"):
        module_of(nested(400_000))


def test_a_hang_in_llvm_is_a_refusal(monkeypatch):
    def hang(command, **options):
        raise subprocess.TimeoutExpired(command, options["timeout"])

    monkeypatch.setenv("CLT_NO_CACHE", "1")
    monkeypatch.setenv("CLT_LLVM_SECONDS", "7")
    monkeypatch.setattr(subprocess, "run", hang)
    with pytest.raises(InputError, match=r"in 7 s.*CLT_LLVM_SECONDS"):
        module_of(PLAIN)


def test_no_name_or_message_carries_a_control_character():
    kernel = kernel_of('define void @"\\1B[2J\\E2\\80\\AE"(i8 %"\\07") "a\\1B"="\\1B]0;" { ret void }')
    (signature,) = kernel.signatures.values()
    assert (signature.name, signature.parameters[0].name) == ("\\1B[2J\\E2\\80\\AE", "\\07")
    assert signature.attributes == {"a\\x1b": "\\x1b]0;"}
    with pytest.raises(InputError) as refusal:
        module_of("define \x1b[2J", "\x1b[1m.ll")
    assert "\x1b" not in str(refusal.value)


def test_an_attribute_name_cannot_forge_a_function():
    """LLVM prints the names of string attributes without escaping them."""
    module = module_of('define void @f() "a\\0Adefine void @forged() {\\0A  ret void\\0A}\\0A" { ret void }')
    assert list(module.signatures) == ["f"]
