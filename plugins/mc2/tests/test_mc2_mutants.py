"""A kernel that drops, swaps or doubles a token, or takes the wrong weight, is wrong, and the finding says how."""

import re
import shutil
from pathlib import Path

import pytest

import clt_core
import clt_mc2

pytest.importorskip("clt_ascendc")

KERNELS = Path(clt_mc2.__file__).parent / "kernels"
EXAMPLE = [[[0, 2], [3, 2], [1, 0]], [[2, 1], [0, 3], [2, 3]]]
ADD_ROW = "sum.Add(Slot(rank, token * width_ + choice), weights.GetValue(choice));"
SLOW = pytest.mark.matrix


def mutant(name, workload, file, old, new, message, marks=()):
    return pytest.param(workload, file, old, new, message, id=name, marks=marks)


MUTANTS = [
    mutant(
        "dispatch drops", "mc2-c220-dispatch", "c220_dispatch.h",
        "Store(gm_.rows + row * rowBytes_,", "if (row != 2) Store(gm_.rows + row * rowBytes_,",
        "row 2 must be rank 1's token 1 for expert 0, but it holds undefined",
    ),
    mutant(
        "dispatch swaps", "mc2-c220-dispatch", "c220_dispatch.h",
        "uint64_t(queue_[at].token) * hidden_", "uint64_t(2 - queue_[at].token) * hidden_",
        "row 0 must be rank 0's token 0 for expert 0, but it holds rank 0's token 2",
    ),
    mutant(
        "dispatch doubles", "mc2-c220-dispatch", "c220_dispatch.h",
        "Store(gm_.rows + row * rowBytes_, Record(at)", "Store(gm_.rows + row * rowBytes_, Record(0)",
        "row 1 must be rank 0's token 2 for expert 0, but it holds rank 0's token 0", SLOW,
    ),
    mutant(
        "dispatch miscounts", "mc2-c220-dispatch", "c220_dispatch.h",
        "counts.SetValue(at, row);", "counts.SetValue(at, arrived[at]);",
        "counts hold 1 for the rows up to those from rank 1 to expert 0, and the routing makes it 3", SLOW,
    ),
    mutant(
        "combine drops", "mc2-c220-combine", "c220_combine.h",
        ADD_ROW, f"if (token != 1 || choice) {ADD_ROW}",
        "token 1 lacks expert 3's row for rank 0's token 1 times the weight of rank 0's token 1, choice 0$",
    ),
    mutant(
        "combine doubles", "mc2-c220-combine", "c220_combine.h",
        ADD_ROW, f"for (uint32_t again = 0; again <= choice; ++again) {ADD_ROW}",
        "token 0 lacks expert 2's row .* in its place it holds 2 times expert 2's row", SLOW,
    ),
    mutant(
        "combine takes the wrong weight", "mc2-c220-combine", "c220_combine.h",
        "weights.GetValue(choice)", "weights.GetValue(0)",
        "lacks expert 2's row .* token 0, choice 1; in its place it holds expert 2's row .* token 0, choice 0",
    ),
    mutant(
        "combine swaps", "mc2-c220-combine", "c220_combine.h",
        "source[1] * width_ + source[2]", "(2 - source[1]) * width_ + source[2]",
        "token 0 lacks expert 0's row for rank 0's token 0 .* holds .*expert 1's row for rank 0's token 2", SLOW,
    ),
    mutant(
        "ep dispatch doubles", "mc2-c310-ep-dispatch", "ep_epilogue.h",
        "source.SetValue(1, Word(layout_.sourceAt, 1));", "source.SetValue(1, 0);",
        "sources list rank 0's token 0, choice 1 for row 1, and lack rank 0's token 2 for expert 0",
    ),
    mutant(
        "ep combine drops", "mc2-c310-ep-combine", "ep_combine.h",
        "if (ids[choice] >= 0) sum.Add", "if (ids[choice] > 0) sum.Add",
        "token 0 lacks expert 0's row for rank 0's token 0$", SLOW,
    ),
    mutant(
        "ep combine returns the wrong weight", "mc2-c310-ep-combine", "ep_combine.h",
        "gm_.rowWeights)[row]", "gm_.rowWeights)[0]",
        "weight of token 1 for expert 3 holds",
    ),
]  # fmt: skip


def mutated(tmp_path, file, old, new):
    folder = shutil.copytree(KERNELS, tmp_path / "kernels")
    text = (folder / file).read_text()
    assert text.count(old) == 1
    (folder / file).write_text(text.replace(old, new))
    return folder / f"{file.partition('_')[0]}_bfloat16.cpp"


@pytest.mark.parametrize(("workload", "file", "old", "new", "message"), MUTANTS)
def test_a_mutant_is_wrong(workload, file, old, new, message, tmp_path, settings_for):
    source = mutated(tmp_path, file, old, new)
    summary = clt_core.run(workload, artifact=source, ranks=2, settings=settings_for(EXAMPLE, 4)).summary
    assert summary.collective.verdict == "wrong"
    (finding,) = [found.message for found in summary.diagnostics if found.code == "wrong_result"]
    assert re.search(message, finding), finding


def test_a_combine_that_returns_with_its_rows_in_flight_races_with_its_caller(tmp_path, settings_for):
    source = mutated(tmp_path, "ep_combine.h", "peers_.Drain();", "")
    settings = settings_for(EXAMPLE, 4, operator="layer")
    summary = clt_core.check("mc2-c310-ep-combine", artifact=source, ranks=2, settings=settings).summary
    (race,) = [found.message for found in summary.diagnostics if found.code == "data_race"]
    assert re.search("expert_output: rank . may already have returned", race)
