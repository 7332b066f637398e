from support.modules import bitcode_of, module_of

from clt_dav_c220.mend import MENDER


def test_the_keyword_is_replaced_only_where_it_is_one():
    rest = b' void @ptc_kernel(i8 %ptc_kernel) "ptc_kernel" { ; "ptc_kernel\nptc_kernel: ret void }\n'
    mended = MENDER.mend(b"define ptc_kernel" + rest, False).data
    assert mended == b"define cc 1000" + rest
    assert MENDER.mend(mended, False).data == mended


def test_the_keyword_marks_the_entry():
    module = module_of("define void @other() { ret void }\ndefine dso_local ptc_kernel void @entry() { ret void }")
    assert module.kernel_entries == ("entry",)
    assert module.signatures["entry"].convention == "ptc_kernel"


def test_only_kernel_annotations_mark_entries():
    text = "".join(f"define void @{name}() {{ ret void }}\n" for name in "abcd") + """
        !hivm.annotations = !{!0, !1, !2, !3, !4}
        !0 = !{void ()* @a, !"kernel", i32 1}
        !1 = !{ptr @b, !"simt-max-threads", i32 1024}
        !2 = !{null, !"kernel", i32 1}
        !3 = !{ptr @c, !"kernel_with_simd", i32 1}
        !4 = !{ptr @d, !"kernel", i32 0}
    """  # fmt: skip
    assert module_of(text).kernel_entries == module_of(bitcode_of(text)).kernel_entries == ("a", "c")
