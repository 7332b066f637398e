"""Each local cost, alone, on a kernel that copies ten tiles of 4,000 bytes."""

from pathlib import Path

import pytest
from support.systems import write_system

import clt_core

TILES = Path(__file__).with_name("tiles.yaml")
PIPES = {"core": {"load_bandwidth": "10GB/s", "store_bandwidth": "20GB/s"}}
LATENCY = {"memory": {"latency": "1us"}}


@pytest.mark.parametrize(
    ("sections", "options", "time", "limit"),
    [
        ({"launch": {"overhead": "3us", "per_core": "1us"}}, {"blocks": 3, "launches": 2}, 2 * (3 + 2), "launch"),
        (PIPES, {}, 10 * (0.4 + 0.2), "move pipes"),
        (LATENCY, {}, 10 * 2, "memory latency"),
        (PIPES | LATENCY, {"settings": {"overlap": 1}}, 10 * 0.4 + 1, "move pipes"),
        ({"core": {"move_overhead": "50ns"}}, {"settings": {"overlap": 1}}, 10 * 0.05, "move pipes"),
        ({"memory": {"bandwidth": "10GB/s"}}, {"blocks": 4}, 4 * 10 * 2 * 0.4, "memory bandwidth"),
        (PIPES | {"memory": {"bandwidth": "100GB/s"}}, {"blocks": 4}, 10 * (0.4 + 0.2), "move pipes"),
        ({"core": {"event": "100ns"}}, {}, 20 * 0.1, "synchronisation"),
        ({}, {"settings": {"distance": 1}}, 10 * (0.4 + 0.2), "network bandwidth"),
        ({}, {"settings": {"distance": 1, "overlap": 1}}, 10 * 0.4 + 0.2, "network bandwidth"),
    ],
)
def test_each_cost(tmp_path, sections, options, time, limit):
    found = clt_core.estimate_time(clt_core.run(TILES, **options), write_system(tmp_path, **sections))
    assert (found.time_us, found.limit) == (pytest.approx(time), limit)


def test_scalar_work_is_the_cores_instructions(tmp_path):
    run = clt_core.run(TILES, ranks=1)
    system = write_system(tmp_path, core={"clock": "500MHz", "cycles_per_instruction": 3})
    assert clt_core.estimate_time(run, system).time_us == pytest.approx(run.summary.instructions * 0.006, rel=0.05)


def test_network_only_leaves_the_links(tmp_path):
    run, system = clt_core.run(TILES, settings={"distance": 1}), write_system(tmp_path, **PIPES, **LATENCY)
    assert clt_core.estimate_time(run, system, network_only=True).time_us == pytest.approx(10 * (0.4 + 0.2))


def test_a_late_rank_holds_up_only_those_that_wait_for_it(tmp_path):
    system = write_system(tmp_path, **PIPES)
    apart = clt_core.estimate_time(clt_core.run(TILES), system, late_ranks=["1=10us"])
    assert apart.rank_time_us == pytest.approx((6, 16)) and apart.limit == "late start"
    run = clt_core.run("hcomm-c220-allgather-ldst")
    on_time, late = (clt_core.estimate_time(run, system, late_ranks=late) for late in ([], ["1=10us"]))
    assert late.time_us == pytest.approx(on_time.time_us + 10) and late.rank_time_us[0] > 10


def test_a_flag_is_seen_when_it_lands_and_not_when_its_writer_hears_so(tmp_path):
    """Each rank writes its data and waits for the acknowledgement; then it writes a flag, and waits for its peer's."""
    run = clt_core.run("hccl-c310-alltoall", ranks=2, size=32)
    system = write_system(tmp_path, network={"bandwidth": "1000TB/s", "latency": "1us"}, **LATENCY)
    found, flags = clt_core.estimate_time(run, system), clt_core.estimate_time(run, system, network_only=True)
    assert flags.critical_path_us["network latency"] == pytest.approx(2 + 2)
    assert found.critical_path_us["network latency"] == pytest.approx(2 + 1)


def test_writes_on_one_queue_overlap(tmp_path):
    """Data and the flag behind it cost one round trip together, and the flag that answers them another half."""
    run = clt_core.run("hcomm-c220-alltoall-urma", ranks=2)
    system = write_system(tmp_path, network={"bandwidth": "1000TB/s", "latency": "1us"})
    serial = 2 * sum(request.rank == 0 for request in run.trace.requests)
    assert 2 <= clt_core.estimate_time(run, system).time_us < serial - 1


def test_a_split_operation_has_bandwidths():
    run = clt_core.run("hccl-c310-allreduce-twoshot", size="3MiB", settings={"buffer_size": "2MiB", "cores": 4})
    found = clt_core.estimate_time(run, "950")
    assert len(run.bound_case.launches) > 1 and found.algbw_gb_per_s == pytest.approx(3 * 2**20 / 1000 / found.time_us)
