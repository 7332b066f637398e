import functools
from collections import Counter
from pathlib import Path

import pytest
from support.queue_kernels import alltoall_traffic, compiled, edges, findings, traffic

import clt_core
import clt_hcomm_urma

WORKLOAD = "hcomm-c220-alltoall-urma"
SOURCE = Path(clt_hcomm_urma.__file__).parent / "kernels" / "alltoall_urma.cpp"
expected_traffic = functools.partial(alltoall_traffic, flags=2)


@pytest.mark.parametrize(
    ("ranks", "optimize"), [(2, 0), (4, 0), pytest.param(16, 0, marks=pytest.mark.matrix), (2, 2), (4, 2), (16, 2)]
)
def test_it_is_proved_with_three_requests_for_each_peer(tmp_path, ranks, optimize):
    artifact = None
    if optimize == 0:
        artifact = tmp_path / "kernel.ll"
        artifact.write_text(compiled(SOURCE, "c220", 0))
    run = clt_core.run(WORKLOAD, ranks=ranks, artifact=artifact)
    assert run.summary.ok and run.summary.collective.verdict == "proved"
    assert Counter(request.rank for request in run.request_flow.requests) == dict.fromkeys(
        range(ranks), 3 * (ranks - 1)
    )
    assert traffic(run) == expected_traffic(ranks, 4096)
    released = sum(
        count for (_, target, _), count in edges(run, "remote_completion").items() if target == "notify_wait"
    )
    assert released == 2 * ranks * (ranks - 1)


@pytest.mark.parametrize(
    ("ranks", "servers"), [(3, 1), (4, 2), (4, 4), pytest.param(6, 3, marks=pytest.mark.matrix), (4, 3)]
)
def test_it_is_free_of_races_over_three_launches(ranks, servers):
    run = clt_core.check(WORKLOAD, ranks=ranks, launches=3, settings={"servers": servers}, schedules=2)
    assert not findings(run) and run.summary.collective.verdict == "proved"
    assert traffic(run) == expected_traffic(ranks, 4096, 3)


@pytest.mark.parametrize(("ranks", "blocks"), [(4, 2), (3, 1)])
def test_the_default_server_count_follows_the_ranks(ranks, blocks):
    assert clt_core.run(WORKLOAD, ranks=ranks).bound_case.launches[0].ranks[0].blocks == blocks


@pytest.mark.parametrize(("size", "dtype"), [(1, "int8"), (1002, "float16"), (400_000, "int64")])
def test_odd_and_large_sizes(size, dtype):
    run = clt_core.run(WORKLOAD, size=size, dtype=dtype)
    assert run.summary.collective.verdict == "proved"
    assert traffic(run) == expected_traffic(4, size)


def test_full_wrapping_queues_give_the_same_dependencies_in_every_schedule():
    settings = {"hcomm.aiv_urma.depth": 2, "hcomm.aiv_urma.initial_head": 2**32 - 2}
    runs = [clt_core.check(WORKLOAD, ranks=3, launches=3, settings=settings, seed=seed) for seed in range(4)]
    for run in runs:
        assert not findings(run) and run.summary.collective.verdict == "proved"
        # At depth 2, every post but a queue's first waits for the one before it.
        credits = sum(count for (source, _, _), count in edges(run, "queue_credit").items() if source != "urma_write")
        assert credits == 3 * 2 * (9 - 1)
        assert run.summary.actions == runs[0].summary.actions


@pytest.mark.matrix
@pytest.mark.parametrize("servers", [2, 8])
def test_the_largest_job(servers):
    run = clt_core.run(WORKLOAD, ranks=64, settings={"servers": servers})
    assert run.summary.collective.verdict == "proved"
    assert traffic(run) == expected_traffic(64, 4096)
