"""A region's final contents, from the command line and from Python."""

import numpy as np
import pytest
from support.commands import clt, refusal

import clt_core

KERNEL = """
define void @k(ptr addrspace(1) %out, i32 %rank) "target-cpu"="dav-c220-vec" {
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %rank, ptr addrspace(1) %out
  store float 1.5, ptr addrspace(1) %second
  ret void
}
"""
CASE = """
artifact: k.ll
ranks: 2
regions: {out: {size: 12}, given: {size: 8, init: input}, vast: {size: 16GiB, init: zeros}}
args: [{address: out}, rank]
"""


@pytest.fixture
def case(tmp_path):
    (tmp_path / "k.ll").write_text(KERNEL)
    (tmp_path / "case.yaml").write_text(CASE)
    return tmp_path / "case.yaml"


def test_the_command_prints_and_saves(case, tmp_path):
    saved = [f"--dump=out:bfloat16[2:4]={tmp_path}/a.NPY", f"--dump=out@1[:8]={tmp_path}/raw"]
    done = clt("check", case, "--dump", "out@1:int32", *saved)
    assert done.stdout.splitlines()[-1] == f"out on rank 1, as int32: 1 {0x3FC00000} ?"
    assert np.load(tmp_path / "a.NPY").tolist() == [0, 1.5]
    assert (tmp_path / "raw").read_bytes() == np.int32(1).tobytes() + np.float32(1.5).tobytes()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["out@first"], "REGION@RANK"), (["out:flaot32"], "float32"), (["out", "--json"], "=FILE")],
)
def test_a_mistake_is_refused_before_the_run(case, arguments, said):
    assert said in refusal("run", case, "--dump", *arguments)


def test_python_masks_or_refuses_what_is_not_known(case, tmp_path):
    run = clt_core.run(case, out=tmp_path / "run")
    assert run.array("out", "float32").tolist() == [0, 1.5, None]
    assert run.contents("vast", 1, slice(-2, None)) == bytes(2)
    for arguments, said in [
        (["out"], "byte 8 of the region out on rank 0 is undefined"),
        (["given"], "symbolic input"),
        (["uot"], "out"),
        (["out", 2], "from 0 to 1"),
        (["out", 0, slice(13)], "12 elements"),
        (["vast"], "at most 2 GiB"),
    ]:
        with pytest.raises(clt_core.InputError, match=said):
            run.contents(*arguments)
    with pytest.raises(clt_core.InputError, match="run the case again"):
        clt_core.load_run(tmp_path / "run").contents("out")
