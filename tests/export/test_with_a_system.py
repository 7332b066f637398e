"""Exports with `--system`: its network, local work as delays, and queues whose writes overlap."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from support.flows import Flow, completed_before, exchange, flows
from support.simulators import export, read_goal, rows, write_log
from support.systems import round_scenario

import clt_core
from clt_core.builtin.export.importing import import_ns3_ub
from clt_core.builtin.export.local_work import OverlappedGraph
from clt_core.errors import InputError

# Three times, each rank reads a tile from the other and stores it. A launch takes 5 us, and each access 1 us.
COSTS = {"launch": {"overhead": "5us"}, "memory": {"latency": "1us"}}


@pytest.fixture(scope="module")
def tiles():
    return clt_core.run(Path(__file__).parents[1] / "timing/tiles.yaml", settings={"tiles": 3, "distance": 1})


def test_local_work_becomes_delays_in_ns3_and_returns_with_the_times(tmp_path, tiles):
    export("ns3-ub", tiles, tmp_path / "case", system=round_scenario(tmp_path, sections=COSTS, late_ranks=["1=4us"]))
    delays = [(row["sourceNode"], int(row["delay"][:-2]) / 1e6) for row in rows(tmp_path / "case/traffic.csv")]
    assert [[delay for node, delay in delays if node == rank] for rank in "01"] == [[6, 2, 2], [10, 2, 2]]
    write_log(tmp_path / "case", lambda task: 500_000)
    result = import_ns3_ub(tiles, tmp_path, tmp_path / "case")
    assert result["rank_completion_us"] == pytest.approx([5 + 3 * 2.5, 9 + 3 * 2.5])


def test_local_work_becomes_calc_in_goal(tmp_path, tiles):
    notes = export("goal", tiles, tmp_path / "t.goal", system=round_scenario(tmp_path, sections=COSTS))
    work = [int(words[1]) for words, _ in read_goal(tmp_path / "t.goal")[0].values() if words[0] == "calc"]
    assert work == [6000, 2000, 2000, 1000] and any("-L 100 " in note and "-G 0.1 " in note for note in notes)


def test_one_blocks_queues_work_on_different_cpus_in_goal(tmp_path):
    flow = Flow(3)
    first = [flow.write(0, peer, 100, queue=f"to {peer}") for peer in (1, 2)]
    flow.read(0, 1, 100, first, queue="to 1")
    system = round_scenario(tmp_path, sections={"transports": {"urma": {"overhead": "4us"}}})
    export("goal", flow.run(), tmp_path / "t.goal", system=system)
    statements = [" ".join(words) for words, _ in read_goal(tmp_path / "t.goal")[0].values() if "cpu" in words]
    assert statements == ["calc 4000 cpu 1", "calc 4000 cpu 2", "calc 4000 cpu 1"]


def test_local_work_becomes_compute_nodes_in_chakra(tmp_path, tiles):
    schema = pytest.importorskip("chakra.schema.protobuf.et_def_pb2")
    from chakra.src.third_party.utils.protolib import decodeMessage

    # 1.4 us is no whole number, and rounding each piece alone would lose a microsecond.
    scenario = round_scenario(tmp_path, "switch", sections={"memory": {"latency": "0.7us"}})
    export("chakra", tiles, tmp_path / "out", system=scenario)
    node, durations = schema.Node(), []
    with (tmp_path / "out/trace.0.et").open("rb") as file:
        decodeMessage(file, schema.GlobalMetadata())
        while decodeMessage(file, node):
            durations.append(node.duration_micros)
    assert sum(durations) == round(6 * 0.7) and (tmp_path / "out/collective.0.et").exists()
    network = (tmp_path / "out/astra_network.yml").read_text()
    assert "[ Switch ]" in network and f"[ {10e9 / 2**30:.6f} ]" in network and "[ 100.000 ]" in network


def test_ns3_gets_the_systems_links(tmp_path):
    scenario = round_scenario(tmp_path, "clos", {"ranks_per_leaf": 2, "uplink_latency": "1us"}, slow_links=["3=0.5"])
    export("ns3-ub", exchange(4, 64).run(), tmp_path / "case", system=scenario)
    links = rows(tmp_path / "case/topology.csv")
    figures = sorted((int(row["bandwidth"][:-3]) / 8e9, row["delay"]) for row in links)
    wanted = [(5, "100000ps"), *[(10, "100000ps")] * 3, *[(20, "1000000ps")] * 2]
    assert figures == [(pytest.approx(rate, rel=0.05), delay) for rate, delay in wanted]
    with pytest.raises(InputError, match="the system decides"):
        export("ns3-ub", exchange(4, 64).run(), tmp_path / "case", system=scenario, bandwidth="1Gbps")


def test_queued_writes_overlap_and_a_flag_still_follows_its_data(tmp_path):
    flow = Flow(2)
    data = flow.write(0, 1, 4096, queue="q")
    flag = flow.write(0, 1, 8, [data], role="control", queue="q")
    flow.write(1, 0, 8, [flow.wait(1, [flag])])
    export("ns3-ub", flow.run(), tmp_path / "case", system=round_scenario(tmp_path))
    first, second, answer = rows(tmp_path / "case/traffic.csv")
    assert not first["dependOnPhases"] and not second["dependOnPhases"]
    assert set(answer["dependOnPhases"].split()) == {first["phaseId"], second["phaseId"]}


@settings(max_examples=100, deadline=None, derandomize=True)
@given(flows())
def test_overlap_keeps_all_order_for_what_is_not_queued(flow):
    graph, past, found = OverlappedGraph(flow.ir()), [], {}
    for node, sources in enumerate(graph.before):
        known, request = set().union(*(past[source][done] for source, done in sources)), graph.transfer(node)
        past.append((known, known | {request.id} if request else known))
        if request:
            found[request.id] = known
    follows_a_start = any(edge.order == "issue" for edge in flow.edges)
    for request, wanted in completed_before(flow.ir()).items():
        assert found[request] <= wanted
        assert flow.requests[request].queue or follows_a_start or found[request] == wanted


@pytest.mark.parametrize("name", ["ns3-ub", "chakra", "goal"])
def test_without_a_system_a_note_says_what_is_missing(tmp_path, name):
    notes = export(name, exchange(2, 64).run(), tmp_path / "out")
    assert any(re.search("leave out .* local work; --system", note) for note in notes)


@pytest.mark.parametrize("workload", ["shmem-c220-allgather-roce", "shmem-c220-allgather-sdma"])
def test_other_queues_become_urma_tasks(tmp_path, workload):
    run = clt_core.run(workload, ranks=2)
    export("ns3-ub", run, tmp_path)
    queued = [row for row in rows(tmp_path / "traffic.csv") if row["opType"].startswith("URMA")]
    wanted = sum(row.bytes for row in run.summary.traffic if row.transport != "ldst")
    assert sum(int(row["dataSize(Byte)"]) for row in queued) == wanted > 0
