import math

import pytest
from support.commands import clt
from support.queue_kernels import traffic

import clt_core

TRANSPORTS = {
    "shmem-c220-allgather": "ldst",
    "shmem-c310-allgather": "ldst",
    "shmem-c220-allgather-roce": "roce",
    "shmem-c220-allgather-sdma": "sdma",
    "shmem-c310-allgather-udma": "udma",
}


def expected_traffic(transport, ranks, size, launches):
    """A launch has two barriers, and sends each rank's part to every other."""
    if transport == "sdma":
        requests = sum(math.ceil((size * (core + 1) // 4 - size * core // 4) / 2**20) for core in range(4))
    else:
        requests = math.ceil(size / {"ldst": 2**14, "roce": 2**30, "udma": 2**28}[transport])
    rows = {}
    for rank in range(ranks):
        for distance in range(1, ranks):
            peer = (rank + distance) % ranks
            rows[rank, peer, transport, "write", "payload"] = launches * requests, launches * size
            if transport != "roce":
                rows[rank, peer, "ldst", "read", "poll"] = 2 * launches, 8 * launches
            elif distance.bit_count() == 1:
                rows[rank, peer, "roce", "write", "control"] = 2 * launches, 8 * launches
    return rows


@pytest.mark.parametrize("ranks", [2, 4, pytest.param(16, marks=pytest.mark.matrix)])
@pytest.mark.parametrize("name", TRANSPORTS)
def test_proved_and_clean_over_three_launches(name, ranks):
    run = clt_core.check(name, ranks=ranks, launches=3)
    summary = run.summary
    assert (summary.collective.verdict, summary.timings.coverage, summary.diagnostics) == ("proved", "all", ())
    assert traffic(run) == expected_traffic(TRANSPORTS[name], ranks, 4096, 3)


@pytest.mark.parametrize(("ranks", "size"), [(1, 64), (3, 1), (3, 40001)])
@pytest.mark.parametrize("name", TRANSPORTS)
def test_any_size(name, ranks, size):
    run = clt_core.run(name, ranks=ranks, size=size)
    assert run.summary.ok and run.summary.collective.verdict == "proved"
    assert traffic(run) == expected_traffic(TRANSPORTS[name], ranks, size, 1)


@pytest.mark.parametrize(
    ("name", "size"), [(name, size) for name, size in zip(list(TRANSPORTS)[2:], (2**32, 2**24, 2**30))]
)
def test_long_transfers_lap_a_short_queue(name, size):
    run = clt_core.check(name, ranks=2, size=size + 4, launches=2, settings={"queue_depth": 4})
    assert (run.summary.collective.verdict, run.summary.diagnostics) == ("proved", ())
    assert traffic(run) == expected_traffic(TRANSPORTS[name], 2, size + 4, 2)


@pytest.mark.parametrize("name", list(TRANSPORTS)[2:])
def test_every_export_names_the_transport(tmp_path, name):
    clt_core.run(name, ranks=2, out=tmp_path / "run")
    for kind in ("goal", "chakra", "perfetto"):
        clt("export", kind, tmp_path / "run", "--out", tmp_path / kind)
        path = tmp_path / kind / "trace.0.et" if kind == "chakra" else tmp_path / kind
        marked = f"payload_{TRANSPORTS[name]}_request" if kind != "perfetto" else f'"{TRANSPORTS[name]}"'
        assert marked.encode() in path.read_bytes()
