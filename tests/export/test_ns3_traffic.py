"""The rules of `traffic.csv` and the manifest, without the simulator."""

import json
from importlib import resources

import attrs
import jsonschema
import pytest
from hypothesis import given, settings
from support.flows import Flow, completed_before, exchange, flows
from support.simulators import export, request_of_task, rows

from clt_core.analysis.flow_graph import Graph
from clt_core.builtin.export.ns3_ub import tasks
from clt_core.builtin.export.ns3_ub.mapping import Placement, TopologyMapping
from clt_core.errors import InputError
from clt_core.ir.request_flow import FlowEdge


def traffic(flow, case, **options):
    notes = export("ns3-ub", flow.run(), case, **options)
    return rows(case / "traffic.csv"), "\n".join(notes)


def on_mesh(flow):
    return TopologyMapping(tuple(map(Placement, range(flow.ranks))))


def entries(flow):
    return sum(len(task.after) for task in tasks.plan(Graph(flow.ir()), on_mesh(flow)))


def test_a_case_has_the_five_files_the_exact_header_and_no_carriage_returns(tmp_path):
    flow = Flow(2)
    flow.read(1, 0, 64, [flow.wait(1, [flow.write(0, 1, 32, role="control")])])
    export("ns3-ub", flow.run(), tmp_path / "case")
    assert (tmp_path / "case/traffic.csv").read_bytes() == (
        b"taskId,sourceNode,destNode,dataSize(Byte),opType,priority,delay,phaseId,dependOnPhases\n"
        b"0,0,1,32,MEM_STORE,7,0ns,0,\n"
        b"1,1,0,64,MEM_LOAD,7,0ns,1,0\n"
    )
    for name in ("network_attribute.txt", "node.csv", "topology.csv", "routing_table.csv"):
        assert b"\r" not in (tmp_path / "case" / name).read_bytes()
    attributes = (tmp_path / "case/network_attribute.txt").read_text()
    assert 'global UB_PARSE_TRACE_ENABLE "false"' in attributes
    assert 'StoreOutstanding "1000000"' in attributes


@settings(max_examples=150, deadline=None, derandomize=True)
@given(flows())
def test_phases_demand_exactly_the_completions_that_the_flow_does(flow):
    planned = tasks.plan(Graph(flow.ir()), on_mesh(flow))
    closure = {}
    for task in planned:
        direct = {other.request for other in planned if other.phase in task.after}
        closure[task.request] = direct.union(*(closure[request] for request in direct))
    assert closure == completed_before(flow.ir())


def test_a_barrier_costs_one_entry_for_each_task_after_it():
    flow = Flow(2)
    barrier = flow.join(0, [flow.write(0, 1, 8) for _ in range(300)])
    for _ in range(200):
        flow.write(0, 1, 8, [barrier])
    assert entries(flow) == 200


def test_a_pipeline_of_waits_does_not_pile_up_dependencies():
    flow, sent, waited = Flow(2), [], []
    for _ in range(2000):
        sent = [flow.write(0, 1, 32, [flow.write(0, 1, 512, sent)])]
        waited = [flow.wait(1, sent + waited)]
        flow.read(1, 0, 512, waited)
    assert entries(flow) == 3 * 2000 - 1


def test_a_flow_that_needs_too_many_dependencies_names_the_option(tmp_path):
    flow, waited = Flow(2), []
    for _ in range(30):
        waited = [flow.wait(1, [flow.write(0, 1, 32), *waited])]
        flow.read(1, 0, 512, waited)
    with pytest.raises(InputError, match="max_dependencies"):
        traffic(flow, tmp_path / "case", max_dependencies=100)


def test_sizes_that_hang_or_abort_are_mended_and_counted(tmp_path):
    flow = Flow(2)
    empty = flow.write(0, 1, 0, [flow.write(0, 1, 1)])
    flow.write(0, 1, 1, [flow.write(0, 1, 2**32 + 1, [empty])], queue="q")
    found, notes = traffic(flow, tmp_path / "case")
    sizes = [int(row["dataSize(Byte)"]) for row in found]
    assert (sizes[0], sum(sizes[1:4]), sizes[4]) == (2, 2**32 + 1, 1) and max(sizes) < 2**31
    assert [row["dependOnPhases"] for row in found] == ["", "0", "0", "0", "1"]
    assert [row["phaseId"] for row in found[:4]] == ["0", "1", "1", "1"]
    assert request_of_task(tmp_path / "case") == {0: 0, 1: 2, 2: 2, 3: 2, 4: 3}
    for ending in ("take no time: 1", "never completes: 1", "parallel tasks: 1"):
        assert ending in notes


def test_queue_order_becomes_a_dependency(tmp_path):
    flow = Flow(3)
    data = flow.write(0, 1, 1 << 20, queue="a")
    flow.write(0, 2, 64, issued=[data], queue="b")
    flow.write(0, 1, 32, issued=[data], queue="a")
    found, notes = traffic(flow, tmp_path / "case")
    assert [(row["opType"], row["dependOnPhases"]) for row in found] == [("URMA_WRITE", d) for d in ("", "", "0")]
    assert "queue order: 1" in notes and "dependencies of their source: 1" in notes


def test_one_ldst_task_too_many_for_a_node_is_refused_with_a_way_out():
    flow = Flow(2)
    for _ in range(32_769):
        flow.write(1, 0, 8)
    graph = Graph(flow.ir())
    with pytest.raises(InputError, match=r"node 1 would issue 32,769.*ldst_as=urma"):
        tasks.plan(graph, on_mesh(flow))
    assert {task.operation for task in tasks.plan(graph, attrs.evolve(on_mesh(flow), ldst_as="urma"))} == {"URMA_WRITE"}


def test_ldst_cannot_reach_node_4096():
    with pytest.raises(InputError, match="cannot address node 4096"):
        tasks.plan(Graph(exchange(2, 8).ir()), TopologyMapping((Placement(0), Placement(4096))))


@pytest.mark.parametrize("name", ["ns3-ub", "chakra", "goal"])
@pytest.mark.parametrize("status", ["incomplete", "deadlock", "fault"])
def test_an_incomplete_trace_is_refused_unless_forced(tmp_path, name, status):
    run = exchange(2, 64).run(status=status)
    with pytest.raises(InputError, match=f"{status}.*--force"):
        export(name, run, tmp_path / "out")
    assert not (tmp_path / "out").exists()
    assert export(name, run, tmp_path / "out", force=True)[0].startswith("forced")


@pytest.mark.parametrize(("edge", "fault"), [((1, 0), "cycle"), ((1, 1), "cycle"), ((0, 99), "missing node")])
def test_a_damaged_flow_is_refused(tmp_path, edge, fault):
    flow = exchange(2, 64)
    flow.edges.append(FlowEdge(*edge, "completion"))
    with pytest.raises(InputError, match=fault):
        traffic(flow, tmp_path / "case")


@pytest.mark.parametrize(
    ("change", "fault"),
    [({"after": (9,)}, "no task has"), ({"after": (1,)}, "cycle"), ({"bytes": 1}, "size"), ({"bytes": 33}, "bytes")],
)
def test_validation_catches_what_the_simulator_would_not(change, fault):
    flow = exchange(2, 64)
    planned = tasks.plan(Graph(flow.ir()), on_mesh(flow))
    planned[1] = attrs.evolve(planned[1], **change)
    with pytest.raises(InputError, match=fault):
        tasks.validate(planned, flow.requests, on_mesh(flow))


def test_the_manifest_keeps_both_orders_and_the_placement(tmp_path):
    flow = Flow(3)
    first = flow.write(0, 1, 64, queue="a")
    flow.write(0, 2, 64, issued=[first], queue="b")
    flow.read(1, 0, 64, [flow.wait(1, [first])])
    (tmp_path / "map.yaml").write_text("topology: switch\nnodes: [{node: 4, io_die: 1, sllc: east}, 2, 0]\n")
    export("ns3-ub", flow.run(), tmp_path / "case", topology=tmp_path / "map.yaml")
    manifest = json.loads((tmp_path / "case/manifest.json").read_text())
    schema = json.loads((resources.files("clt_core.schemas") / "ns3_manifest.schema.json").read_text())
    jsonschema.validate(manifest, schema)
    keys = ("id", "node", "peer_node", "jetty", "tpn", "io_die", "sllc", "awaits", "callbacks")
    assert [[request[key] for key in keys] for request in manifest["requests"]] == [
        [0, 4, 2, 0, 1, 1, "east", 0, {"issue": [1], "completion": [3]}],
        [1, 4, 0, 1, 0, 1, "east", 1, {"issue": [], "completion": []}],
        [2, 2, 4, None, None, None, None, 1, {"issue": [], "completion": []}],
    ]
    assert [(gate["id"], gate["callbacks"]["completion"]) for gate in manifest["gates"]] == [(3, [2])]
