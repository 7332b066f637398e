"""CLT runs no global constructors, so it refuses a kernel that would depend on one."""

import pytest

import clt_core

MODULE = """
@set = global i32 0
@plain = global i32 7
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]
define void @start() {
  store i32 5, ptr @set
  ret void
}
define i32 @k() {
  %value = load i32, ptr @NAME
  ret i32 %value
}
"""


def run(folder, name):
    (folder / "k.ll").write_text(MODULE.replace("NAME", name))
    (folder / "case.yaml").write_text("{artifact: k.ll, entry: k, dialect: c220, ranks: 1}")
    return clt_core.run(folder / "case.yaml").summary


def test_a_variable_that_a_constructor_sets_is_refused(tmp_path):
    with pytest.raises(clt_core.InputError, match="@set, which a global constructor may set"):
        run(tmp_path, "set")


def test_other_variables_are_not(tmp_path):
    assert run(tmp_path, "plain").returned == 7
