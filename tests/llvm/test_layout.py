import pytest
from hypothesis import given, settings, strategies as st
from llvmlite import binding
from support.modules import kernel_of, module_of, stock_module

from clt_core.errors import InputError
from clt_core.llvm.layout import DataLayout
from clt_core.llvm.tokens import tokenize
from clt_core.llvm.type_parser import TypeParser

LAYOUTS = [
    "",
    "e-i1:8:32-i8:8:32-i16:16:32-i64:64-f16:16:32-v16:16-v32:32-n64-S64",
    "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128",
    "e-p:32:32-p1:64:128-p6:16:16:16:16-i24:32-f64:32:64-v128:64-v96:32-a:64-Fn32",
]
scalars = st.one_of(
    st.integers(1, 200).map("i{}".format),
    st.sampled_from(["i1", "i8", "i16", "i32", "i64", "half", "bfloat", "float", "double", "x86_fp80", "fp128"]),
    st.sampled_from(["ptr", "ptr addrspace(1)", "ptr addrspace(6)", "ptr addrspace(270)"]),
)
types = st.recursive(
    scalars | st.builds("<{} x {}>".format, st.integers(1, 9), scalars),
    lambda inner: st.one_of(
        st.builds("[{} x {}]".format, st.integers(0, 5), inner),
        st.builds(str.format, st.sampled_from(["{{ {} }}", "<{{ {} }}>"]), st.lists(inner, max_size=4).map(", ".join)),
    ),
    max_leaves=8,
)


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=120, derandomize=True, deadline=None)
@given(text=types)
def test_sizes_alignments_and_offsets_are_llvms(layout, text):
    module = stock_module(f"@g = external global {text}")
    stock, target = module.get_global_variable("g").global_value_type, binding.create_target_data(layout)
    ours = TypeParser(DataLayout(layout), {}, ()).parse(tokenize(text))
    assert (ours.text, ours.size, ours.align) == (
        str(stock),
        target.get_abi_size(stock),
        target.get_abi_alignment(stock),
    )
    if ours.kind == "struct":
        assert list(ours.offsets) == [target.get_element_offset(stock, at) for at in range(len(ours.elements))]


PAIR = "define void @f(ptr byval({ i32, i64 }) %p) { ret void }"


def test_the_default_layout_applies_only_without_the_modules_own():
    def offsets(module, default):
        return module.kernel(["f"], default).signatures["f"].parameters[0].byval.offsets

    assert offsets(module_of(PAIR), "e-i64:64") == (0, 8)
    assert offsets(module_of(PAIR), "e-i64:32") == (0, 4)
    assert offsets(module_of(f'target datalayout = "e-i64:32"\n{PAIR}'), "e-i64:64") == (0, 4)


def test_big_endian_and_malformed_layouts_are_refused():
    with pytest.raises(InputError, match="big-endian"):
        kernel_of(f'target datalayout = "E"\n{PAIR}')
    with pytest.raises(InputError, match="'i64'"):
        module_of(PAIR).kernel(["f"], "e-i64")
