"""Bound cases, run: what binding lays out is what kernels need."""

from pathlib import Path

import pytest

import clt_core


@pytest.mark.parametrize(
    ("workload", "size", "settings", "launches"),
    [
        ("hccl-c310-allgather", "1100KiB", {"in_place": True, "buffer_size": "1MiB", "cores": 4}, 4),
        ("hccl-c310-allreduce-twoshot", "300KiB", {"in_place": True, "buffer_size": "1MiB", "cores": 6}, 4),
        ("hccl-c310-alltoall-superkernel", 100, {"first_tag": 1000}, 2),
        ("hcomm-c220-allreduce-ldst", 1004, {"in_place": True, "first_tag": 1000}, 2),
    ],
)
def test_split_in_place_and_wrapping_operations_are_proved(workload, size, settings, launches):
    summary = clt_core.run(workload, ranks=2, launches=2, size=size, settings=settings).summary
    assert (summary.collective.verdict, summary.launches, summary.diagnostics) == ("proved", launches, ())


def test_c220_alltoall_from_512_kib_is_wrong_and_says_why():
    summary = clt_core.run("hcomm-c220-alltoall-ldst", ranks=2, size="512KiB").summary
    assert (summary.collective.verdict, summary.traffic) == ("wrong", ())
    assert any("without moving anything" in found.message for found in summary.diagnostics)


def test_a_case_of_version_1_delivers_every_kind_of_argument():
    summary = clt_core.run(Path(__file__).parent / "saved/version-1.yaml").summary
    assert (summary.status, summary.returned) == ("complete", 654321)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("launches: 600", "2 ranks with 1,200 cores"),
        ("pieces: 201", "200 pieces like the first"),
    ],
)
def test_a_run_that_cannot_fit_is_refused_before_its_launches_are_bound(workspace, keys, cause):
    """Binding the second launch would divide by zero."""
    case = workspace.write(f"{keys}\nargs: [2 // (2 - launch) % 2]\nlimits: {{actions: 1000}}", "number")
    with pytest.raises(clt_core.InputError, match=f"cannot fit: {cause}"):
        clt_core.run(case)


def test_an_operation_in_many_pieces_that_fits_is_run_whole(workspace):
    summary = clt_core.run(workspace.write("pieces: 150\nargs: [piece]", "number")).summary
    assert (summary.status, summary.launches) == ("complete", 150)
