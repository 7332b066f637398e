"""The network's part of an estimate, against closed forms and a slow model of the same sharing."""

import pytest
from hypothesis import given, settings, strategies as st
from support.flows import Flow, exchange, flows
from support.systems import round_scenario

from clt_core.builtin.timing.estimate import estimate
from clt_core.errors import InputError

SIZE = 100_000  # 10 us on one link


def timed(flow, folder, *arguments, **options):
    return estimate(flow.run(), round_scenario(folder, *arguments, **options))[0]


def all_to_all(ranks, **options):
    flow = Flow(ranks)
    for rank in range(ranks):
        for peer in set(range(ranks)) - {rank}:
            flow.write(rank, peer, SIZE, **options)
    return flow


@pytest.mark.parametrize("verb", ["read", "write"])
@pytest.mark.parametrize(
    ("shape", "network", "time", "kind"),
    [
        ("mesh", {}, 10 + 0.2, "link"),
        ("switch", {}, 7 * 10 + 0.4, "port"),
        # Four ranks send four shares each through uplinks as wide as one port.
        ("clos", {"ranks_per_leaf": 4, "oversubscription": 4}, 16 * 10 + 0.8, "uplink"),
    ],
)
def test_an_all_to_all_takes_what_its_fullest_link_does(tmp_path, verb, shape, network, time, kind):
    found = timed(all_to_all(8, verb=verb), tmp_path, shape, network)
    assert found.time_us == pytest.approx(time)
    assert found.limit == "network bandwidth" and f"net {kind} from" in found.limiting_resource
    assert found.loads[0].kind == kind and found.loads[0].busy == pytest.approx(int(time) / time, abs=1e-3)


@pytest.mark.parametrize(("topology", "latency"), [("mesh", 0.2), ("switch", 0.4), ("clos", 0.4)])
def test_every_shape_gives_a_device_the_same_bandwidth(tmp_path, topology, latency):
    found = timed(all_to_all(4), tmp_path, "mesh", {"ranks": 7}, topology=topology)
    assert found.time_us == pytest.approx(3 * SIZE / 60_000 + latency)


def test_a_read_loads_the_direction_in_which_its_data_travels(tmp_path):
    flow = Flow(2)
    flow.write(0, 1, SIZE)
    flow.read(0, 1, SIZE)
    assert timed(flow, tmp_path).time_us == pytest.approx(10.2)
    flow.read(1, 0, SIZE)
    assert timed(flow, tmp_path).time_us == pytest.approx(20.2)
    assert timed(flow, tmp_path, network={"write_efficiency": 0.5}).time_us == pytest.approx(30.2)


def test_queues_to_one_peer_take_turns_with_segments(tmp_path):
    flow, segment = Flow(2), 65_536
    for queue, size in (("a", 2 * segment), ("b", 2 * segment + 100), ("c", 100)):
        flow.write(0, 1, size, queue=queue)
    found, times = estimate(flow.run(), round_scenario(tmp_path, network={"latency": "0"}))
    # The order on the link is a, b, c, a, b, b.
    assert (times.finish * 10).tolist() == pytest.approx([3 * segment + 100, 4 * segment + 200, 2 * segment + 100])
    assert found.loads[0].bytes == 4 * segment + 200


def test_a_pair_takes_the_smallest_network_that_joins_it(tmp_path):
    far = {"shape": "switch", "bandwidth": "1GB/s", "latency": "1us"}
    near = {"shape": "mesh", "ranks": 2, "bandwidth": "10GB/s", "latency": "0"}
    flow = Flow(4)
    flow.write(0, 1, SIZE)
    flow.write(1, 2, SIZE)
    flow.write(3, 2, SIZE // 10, queue="q")
    sections = {"networks": {"far": far, "near": near}, "transports": {"urma": {"network": "far", "overhead": "5us"}}}
    # Rank 2's port serves both until the shorter has passed, after 20 us.
    assert timed(flow, tmp_path, sections=sections).rank_time_us == pytest.approx((10, 110 + 4, 0, 20 + 4 + 5))
    with pytest.raises(InputError, match=r"no network .* between ranks 1 and 2"):
        timed(flow, tmp_path, sections={"networks": {"near": near}})


@pytest.mark.parametrize(
    ("shape", "link", "times"),
    [
        ("mesh", "0-1=0.25", (40.2, 40.2, 10.2, 10.2)),
        ("mesh", "2=50%", (20.2, 20.2, 20.2, 20.2)),
        ("switch", "0-1=0.5", (60.4, 60.4, 60.4, 60.4)),
    ],
)
def test_a_slow_link_holds_up_those_that_use_it(tmp_path, shape, link, times):
    assert timed(all_to_all(4), tmp_path, shape, slow_links=[link]).rank_time_us == pytest.approx(times)


def test_slow_uplinks(tmp_path):
    found = timed(all_to_all(4), tmp_path, "clos", {"ranks_per_leaf": 2}, slow_links=["leaf1=0.25"])
    assert found.time_us == pytest.approx(4 * SIZE / (20_000 * 0.25) + 0.8)


@pytest.mark.parametrize("link", ["0-4=0.5", "4=0.5", "leaf0=0.5", "1-1=0.5", "0-1=4", "0-1=0", "0-1"])
def test_a_link_that_is_not_there_is_refused(tmp_path, link):
    with pytest.raises(InputError, match="--slow-link"):
        timed(all_to_all(4), tmp_path, slow_links=[link])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 50_000), st.integers(1, 50_000)), min_size=1, max_size=6))
def test_transfers_share_a_link_equally_whenever_they_come(tmp_path_factory, transfers):
    """Each is held back by a transfer of its own on another link."""
    flow = Flow(2 + len(transfers))
    for peer, (before, size) in enumerate(transfers, 2):
        flow.write(0, 1, size, [flow.write(0, peer, before)])
    times = estimate(flow.run(), round_scenario(tmp_path_factory.mktemp("system"), network={"latency": "0"}))[1]

    arrival, left = [before / 10 for before, _ in transfers], [size / 10 for _, size in transfers]
    now, finish = 0.0, {}
    while len(finish) < len(left):
        active = [i for i in range(len(left)) if arrival[i] <= now + 1e-9 and i not in finish]
        step = min([left[i] * len(active) for i in active] + [time - now for time in arrival if time > now + 1e-9])
        now += step
        for i in active:
            left[i] -= step / len(active)
            if left[i] < 1e-7:
                finish[i] = now
    assert times.finish[1::2].tolist() == pytest.approx([finish[i] for i in range(len(left))], abs=1e-3)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(flows())
def test_no_action_starts_early_and_the_critical_path_adds_up(tmp_path_factory, flow):
    found, times = estimate(flow.run(), round_scenario(tmp_path_factory.mktemp("system"), "switch"))
    for edge in flow.edges:
        allowed = (times.finish if edge.order == "completion" else times.start)[edge.source]
        assert times.start[edge.target] >= allowed - 1e-6
    assert sum(found.critical_path_us.values()) == pytest.approx(found.time_us, abs=1e-4)


def test_bandwidths_are_those_of_nccl_tests(tmp_path):
    found = estimate(exchange(4, SIZE).run(expect=[("allgather", SIZE)]), round_scenario(tmp_path))[0]
    assert found.time_us == pytest.approx(10.2 + 0.2032)
    assert found.algbw_gb_per_s == pytest.approx(4 * SIZE / 1000 / found.time_us)
    assert found.busbw_gb_per_s == pytest.approx(3 * SIZE / 1000 / found.time_us)
