"""Every bundled workload is clean over three launches, and `check` catches the mutants that the oracle breaks."""

import sys
from pathlib import Path

import pytest

import clt_core
from clt_core.plugin.registry import installed

sys.path.append(str(Path(__file__).parents[2]))
from tools.mutation.campaign import judge
from tools.mutation.subjects import SUBJECTS

BIG = {
    "hcomm-c220-allgather-ldst": ["2MiB"],
    "hcomm-c220-allreduce-ldst": ["1MiB", "16MiB"],
    "hcomm-c220-alltoall-ldst": ["400KiB"],
    "hccl-c310-allreduce-oneshot": ["100KiB"],
}


@pytest.mark.parametrize("workload", installed().workloads)
def test_a_workload_is_clean_over_three_launches(workload):
    assert clt_core.assert_clean(workload, launches=3, ranks=2, schedules=1, seed=1).summary.diagnostics == ()


@pytest.mark.matrix
@pytest.mark.parametrize("ranks", [3, 4, 8])
@pytest.mark.parametrize("workload", installed().workloads)
def test_a_workload_is_clean_in_every_form(workload, ranks):
    larger = [] if workload.startswith("mc2-") else BIG.get(workload, ["1MiB"])  # MoE has a shape, and no size
    for size in (None, *larger):
        run = clt_core.assert_clean(workload, launches=3, ranks=ranks, size=size, schedules=2)
        assert {found.code for found in run.summary.diagnostics} <= {"unusual_launch"}


@pytest.mark.parametrize("name", ["hcomm-c220-allgather-ldst", "hcomm-c220-alltoall-urma"])
def test_a_sample_of_mutants(name):
    subject = next(subject for subject in SUBJECTS if subject.workload == name)
    outcomes = list(judge(subject, sample=1))
    assert [str(outcome.mutant) for outcome in outcomes if outcome.category == "missed"] == []
    # The oracle must be able to break what only an unlucky schedule shows, or it would miss nothing by default.
    assert any(outcome.broken and outcome.mutant.family == "wait" for outcome in outcomes)
