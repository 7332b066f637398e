"""A finding leads with the kernel's own line, and chips go by any name."""

import pytest

from clt_core.dialects.names import is_chip_name
from clt_core.findings.own_line import chain_lines
from clt_core.findings.sources import Sources
from clt_core.ir.diagnostic import Frame, SourceLine


def stack(*files):
    return [Frame("k", "entry", 0, 9, tuple(SourceLine(file, 2, 1, f"f{depth}") for depth, file in enumerate(files)))]


def test_the_kernels_line_comes_before_the_librarys(tmp_path):
    (tmp_path / "arch").mkdir()
    (tmp_path / "k.cpp").write_text("\n  op.Run();\n")
    (tmp_path / "arch" / "op.h").write_text("\n  put(x);\n")
    chain = stack("ascendc/copy.h", "shmem/put.h", "arch/op.h", "k.cpp")
    assert chain_lines(chain, Sources([tmp_path])) == [
        "at arch/op.h:2 in f2",
        "    put(x);",
        "at k.cpp:2 in f3",
        "    op.Run();",
        "inside f1 at shmem/put.h:2",
        "inside f0 at ascendc/copy.h:2",
    ]
    assert chain_lines(chain)[0] == "at k.cpp:2 in f3"


def test_without_line_tables_the_chain_runs_outwards():
    frames = [Frame("inner", "b", 0, 4), Frame("k", "b", 0, 9)]
    assert chain_lines(frames) == ["at IR line 4 in inner", "at IR line 9 in k"]


@pytest.mark.parametrize(
    ("given", "fits"),
    [("910b", True), ("Ascend 910B", True), ("Ascend910B3", True), ("950DT", True), ("910", False), ("9501", False)],
)
def test_names_of_a_chip(given, fits):
    assert is_chip_name(given, ["910B", "950"]) == fits
