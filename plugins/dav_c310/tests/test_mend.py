import os
from collections import Counter
from pathlib import Path

import pytest
from support.modules import LAYOUT, bitcode_of, instructions_of, kernel_of, module_of

from clt_core.errors import InputError
from clt_core.llvm.bitstream import MODULE_BLOCK, TYPE_BLOCK, Bitstream, Block
from clt_core.llvm.module import read_module
from clt_core.llvm.vendor_syntax import VendorConvention, VendorSyntax
from clt_core.plugin.registry import Registry, installed
from clt_dav_c310.mend import MENDER

MODULE = """
    target triple = "hiipu64-hisilicon-cce"
    %holder = type { i8, [2 x TYPE] }
    %outer = type { %holder }
    @table = global %outer zeroinitializer
    define cc 1005 float @callee(float %x) "target-cpu"="dav-c310-vec" { ret float %x }
    define cc 1004 float @threads(ptr %p) {
      %x = load float, ptr %p
      %y = tail call nnan cc 1005 float @callee(float %x)
      ret float %y
    }
    define void @direct(ptr %p) { %x = load <4 x TYPE>, ptr %p ret void }
    define ptr @through_a_struct(ptr %p) { %q = getelementptr %outer, ptr %p, i64 1 ret ptr %q }
    define ptr @through_a_global() { ret ptr @table }
    define void @caller(ptr %p) { call void @direct(ptr %p) ret void }
    define fp128 @genuine(fp128 %ppc_fp128, half %h, double %d) { ret fp128 %ppc_fp128 }
"""
CONDEMNED = {"direct", "through_a_struct", "through_a_global"}


def as_the_vendor_writes_it(text, stock="x86_fp80", stock_code=13):
    """Bitcode with type code 28 for TYPE, and conventions 104 and 105."""
    backwards = [VendorConvention("", stand_in=code, code=code + 900) for code in (104, 105)]
    stream = Bitstream(VendorSyntax("hiipu64", backwards).mend(bitcode_of(text.replace("TYPE", stock)), True).data)
    module = next(block for block in stream.top_level() if block.id == MODULE_BLOCK)
    types = next(entry for entry in stream.entries(module) if isinstance(entry, Block) and entry.id == TYPE_BLOCK)
    for record in stream.records(types):
        if record[0].value == stock_code:
            stream.overwrite(record[0], 28)
    return bytes(stream.mended or stream.data)


@pytest.mark.parametrize("form", ["bitcode", "text"])
def test_only_functions_that_use_a_vendor_type_are_condemned(form):
    text = MODULE.replace("TYPE", "float8e4m3").replace("cc 1004", "cc104").replace("cc 1005", "cc 105")
    module = module_of(as_the_vendor_writes_it(MODULE) if form == "bitcode" else text)
    kernel = module.kernel(list(module.signatures), LAYOUT)
    assert {name for name, function in kernel.functions.items() if function.unsupported} == CONDEMNED
    assert "float8e4m3" in kernel.functions["direct"].unsupported
    assert {(each.code, each.places[0].stack[0].function) for each in kernel.diagnostics} == {
        ("unsupported_type", name) for name in CONDEMNED
    }
    assert kernel.globals["table"].type.kind == "other"
    assert kernel.signatures["genuine"].result.size == 16
    assert [kernel.signatures[name].convention for name in ("threads", "callee")] == ["cc104", "cc105"]
    assert module.kernel(["threads"], LAYOUT).diagnostics == ()


def test_mended_bitcode_and_other_targets_are_left_alone():
    mended = MENDER.mend(as_the_vendor_writes_it(MODULE), True).data
    assert MENDER.mend(mended, True).data == mended
    other = 'target triple = "amdgcn"\ndeclare amdgpu_cs_chain void @f()'
    assert MENDER.mend(bitcode_of(other), True).data == bitcode_of(other)


@pytest.mark.parametrize("form", ["bitcode", "text"])
def test_a_cast_that_depends_on_the_vendor_types_size_spoils_only_its_function(form):
    text = """
        target triple = "hiipu64-hisilicon-cce"
        declare { TYPE, i1 } @make()
        define <8 x i16> @argument(<8 x TYPE> %v) {
          %bits = bitcast <8 x TYPE> %v to <8 x i16>, !note !{}
          ret <8 x i16> %bits
        }
        define i32 @plain(float %f) {
          %bits = bitcast float %f to i32
          ret i32 %bits
        }
        define float @loaded(ptr %p) {
          %v = load TYPE, ptr %p
          %wide = fpext TYPE %v to float
          ret float %wide
        }
        define i16 @returned() {
          %pair = call { TYPE, i1 } @make()
          %v = extractvalue { TYPE, i1 } %pair, 0
          %bits = bitcast TYPE %v to i16
          ret i16 %bits
        }
        define void @made(ptr %p, float %f) {
          %v = fptrunc float %f to TYPE
          store TYPE %v, ptr %p
          ret void
        }
    """
    kernel = kernel_of(
        as_the_vendor_writes_it(text, "half", 10) if form == "bitcode" else text.replace("TYPE", "float8e4m3")
    )
    condemned = {name for name, function in kernel.functions.items() if "float8e4m3" in function.unsupported}
    assert condemned == {"argument", "loaded", "returned", "made"}
    assert instructions_of(kernel.functions["plain"])[0].opcode == "bitcast"


def test_a_simt_entry_is_not_a_launch_entry():
    signature = module_of("define simt_entry void @threads() { ret void }").signatures["threads"]
    assert (signature.convention, signature.kernel) == ("simt_entry", False)


@pytest.mark.parametrize("form", ["bitcode", "text"])
def test_without_this_plugin_the_refusal_names_it(monkeypatch, form):
    data = as_the_vendor_writes_it(MODULE) if form == "bitcode" else MODULE.replace("TYPE", "float8e4m3").encode()
    monkeypatch.setenv("CLT_DISABLE_PLUGINS", "clt-dav-c310,clt-c310-ctp")
    with pytest.raises(InputError, match="install clt-dav-c310"):
        read_module(Path("kernel"), Registry(), data=data)


@pytest.mark.vendor
def test_the_vendors_library_loads_and_its_fp8_routines_alone_are_condemned():
    module = read_module(Path(os.environ["CLT_VENDOR_BITCODE"], "meta_op.aiv.c310.bc"), installed())
    conventions = Counter(signature.convention for signature in module.signatures.values())
    assert conventions == {"": 9402, "cc104": 1599, "cc105": 512, "cc106": 18}  # as llvm-bcanalyzer counts them
    for direction in ("load_gm_to_ubuf", "store_ubuf_to_gm"):
        entries = [name for name in module.signatures if name.startswith(f"_mlir_ciface_{direction}_1d_")]
        assert any("float8" in entry for entry in entries)
        for entry in entries:
            functions = module.kernel([entry], LAYOUT).functions.values()
            assert any(function.unsupported for function in functions) == ("float8" in entry), entry
