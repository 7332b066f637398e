import sys

import pytest
from support.modules import LAYOUT, bitcode_of, module_of

from clt_core.errors import InputError

MAIN = "declare i8 @helper()\ndefine i8 @entry() { %r = call i8 @helper() ret i8 %r }"
HELPER = "define i8 @helper() { ret i8 5 }"

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for llvm-link is a shell script")


def tool(folder, script):
    path = folder / "llvm-link"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def test_text_and_bitcode_link_without_a_toolchain(tmp_path):
    (tmp_path / "helper.bc").write_bytes(bitcode_of(HELPER))
    module = module_of(MAIN, link=[tmp_path / "helper.bc"])
    assert set(module.kernel(module.kernel_entries, LAYOUT).functions) == {"entry", "helper"}
    assert module.artifact.name == "test.ll + helper.bc"
    assert module.artifact.sha256 != module_of(MAIN).artifact.sha256


@pytest.mark.parametrize(("text", "message"), [(MAIN, "cannot be linked.*multiply defined"), ("\nnonsense", "2:1")])
def test_the_module_at_fault_is_named(tmp_path, text, message):
    (tmp_path / "second.ll").write_text(text)
    with pytest.raises(InputError, match=f"second.ll.*{message}"):
        module_of(MAIN, link=[tmp_path / "second.ll"])


def test_the_users_tool_reads_what_stock_llvm_cannot(tmp_path):
    (tmp_path / "helper.ll").write_text(HELPER)
    vendor = tool(tmp_path, 'test "$1" = -S && sed "s/secret/ptc_kernel/; /declare/d" "$2" "$3"')
    module = module_of(MAIN.replace("define", "define secret"), link=[tmp_path / "helper.ll"], llvm_link=vendor)
    assert module.signatures["entry"].kernel
    assert module.signatures["helper"].defined


def test_bitcode_is_asked_for_if_the_tools_text_has_unknown_words(tmp_path):
    (tmp_path / "linked.bc").write_bytes(bitcode_of(HELPER))
    vendor = tool(tmp_path, f'if test "$1" = -S; then echo "define secret void"; else cat "{tmp_path}/linked.bc"; fi')
    assert module_of(HELPER, llvm_link=vendor).kernel_entries == ("helper",)


def test_a_stock_tool_gets_the_mended_module(tmp_path):
    stock = tool(tmp_path, '! grep -q ptc_kernel "$2" && cat "$2"')
    assert module_of(HELPER.replace("define", "define ptc_kernel"), llvm_link=stock).signatures["helper"].kernel


def test_a_failing_or_missing_tool(tmp_path):
    with pytest.raises(InputError, match=r"exit status 3\): test.ll: no good"):
        module_of(MAIN, llvm_link=tool(tmp_path, 'echo "$2: no good" >&2; exit 3'))
    with pytest.raises(InputError, match="absent: cannot run it"):
        module_of(MAIN, llvm_link=tmp_path / "absent")
