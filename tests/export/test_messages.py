"""GOAL and Chakra: one-sided requests as matched messages that keep every order."""

import re

import attrs
import pytest
from hypothesis import given, settings
from support.flows import Flow, completed_before, exchange, flows
from support.simulators import export, read_goal

from clt_core.analysis.flow_graph import Graph
from clt_core.builtin.export.messages import Schedule, validate
from clt_core.errors import InputError


def read_chakra(path):
    """With MLCommons' own classes, which must also write the very same bytes."""
    schema = pytest.importorskip("chakra.schema.protobuf.et_def_pb2", reason="mlc-chakra is not installed")
    from chakra.src.third_party.utils.protolib import decodeMessage, encodeMessage

    messages = [schema.GlobalMetadata()]
    with path.open("rb") as file:
        while decodeMessage(file, messages[-1]):
            messages.append(schema.Node())
    with path.with_suffix(".again").open("wb") as file:
        for message in messages[:-1]:
            encodeMessage(file, message)
    assert path.with_suffix(".again").read_bytes() == path.read_bytes() and messages[0].version
    return [(node, schema.NodeType.Name(node.type)) for node in messages[1:-1]]


def values(node):
    return {a.name: (a.WhichOneof("value"), getattr(a, a.WhichOneof("value"))) for a in node.attr}


@pytest.mark.parametrize("issue_order", [True, False])
@settings(max_examples=100, deadline=None, derandomize=True)
@given(flows())
def test_messages_demand_exactly_the_completions_that_the_flow_does(issue_order, flow):
    operations = Schedule(Graph(flow.ir()), issue_order=issue_order).operations
    past, sends, at_start = {}, {}, {}
    for op in operations:
        past[op.id] = set().union(*(past[source] for source, _ in op.after))
        if op.kind == "send":
            sends[op.rank, op.peer, op.tag] = op.id
            at_start.setdefault(op.request, past[op.id])
        elif op.kind == "recv":
            arrived = {op.request} if op.purpose in ("payload", "control", "poll") else set()
            past[op.id] |= past[sends[op.peer, op.rank, op.tag]] | arrived
        assert issue_order or all(done for _, done in op.after)
    at_start.pop(-1, None)
    assert at_start == completed_before(flow.ir())
    assert len(operations) <= 5 * len(flow.nodes) + 2 * len(flow.edges) + 2 * len(flow.requests)


def test_goal_acknowledges_only_a_write_that_its_sender_waits_for(tmp_path):
    flow = Flow(3)
    data = flow.write(0, 1, 100_000)
    flow.write(0, 2, 8, issued=[data])
    flag = flow.write(0, 1, 32, [data], role="control")
    flow.read(1, 0, 64, [flow.wait(1, [flow.join(0, [flag])])])
    notes = "\n".join(export("goal", flow.run(), tmp_path / "x.goal"))
    ranks = [
        [(" ".join(words), [(how, list(rank).index(label)) for how, label in after]) for words, after in rank.values()]
        for rank in read_goal(tmp_path / "x.goal")
    ]
    assert ranks[0] == [
        ("send 100000b to 1 tag 0", []),
        ("send 8b to 2 tag 0", [("irequires", 0)]),
        ("recv 1b from 1 tag 0", []),
        ("send 32b to 1 tag 1", [("requires", 2)]),
        ("recv 1b from 1 tag 1", []),
        ("send 64b to 1 tag 2", [("requires", 4)]),
    ]
    assert ranks[1][2:4] == [("recv 32b from 0 tag 1", []), ("send 1b to 0 tag 1", [("requires", 2)])]
    assert "sender waits for: 1" in notes and "reads: 1" in notes and "-S 100000" in notes


def test_goal_gives_each_peer_a_nic_on_request(tmp_path):
    export("goal", exchange(4, 64).run(), tmp_path / "x.goal", nics="3")
    for rank in read_goal(tmp_path / "x.goal"):
        links = {(words[3], words[7]) for words, _ in rank.values() if words[0] == "send"}
        assert len(links) == 3 and {nic for _, nic in links} == {"0", "1", "2"}


def test_chakra_files_are_what_the_official_classes_write(tmp_path):
    flow = exchange(3, 2**33, rounds=2)
    flow.ranks = 4
    export("chakra", flow.run(), tmp_path, as_collective=True)
    ends = {"COMM_SEND_NODE": [], "COMM_RECV_NODE": []}
    for rank in range(3):
        known = set()
        for node, kind in read_chakra(tmp_path / f"trace.{rank}.et"):
            assert set(node.data_deps) <= known and node.id not in known
            known.add(node.id)
            found = values(node)
            assert found.pop("is_cpu_op") == ("bool_val", False)
            if kind != "COMP_NODE":
                assert [field for field, _ in found.values()] == ["int32_val"] * 3 + ["int64_val"]
                assert found["comm_src" if kind == "COMM_SEND_NODE" else "comm_dst"][1] == rank
                ends[kind].append(tuple(found[f"comm_{key}"][1] for key in ("src", "dst", "tag", "size")))
    assert sorted(ends["COMM_SEND_NODE"]) == sorted(ends["COMM_RECV_NODE"])
    assert sum(size for *_, size in ends["COMM_SEND_NODE"]) == 2 * 6 * (2**33 + 32 + 1)
    assert [kind for _, kind in read_chakra(tmp_path / "trace.3.et")] == ["COMP_NODE"]
    assert [kind for _, kind in read_chakra(tmp_path / "collective.0.et")] == ["COMM_COLL_NODE"]


def test_no_small_message_leaves_at_time_0_which_would_abort_astra_sim(tmp_path):
    flow = Flow(2)
    flow.read(0, 1, 4096)
    export("chakra", flow.run(), tmp_path, as_collective=True)
    (start, kind), (asking, _), _ = read_chakra(tmp_path / "trace.0.et")
    assert kind == "COMP_NODE" and list(asking.data_deps) == [start.id] != [asking.id]
    assert '"preferred-dataset-splits": 1,' in (tmp_path / "astra_system.json").read_text()


def test_a_smaller_export_replaces_our_files_and_keeps_the_users(tmp_path):
    export("chakra", exchange(3, 64).run(), tmp_path / "out")
    (tmp_path / "out/system.json").write_text("mine")
    export("chakra", exchange(2, 64).run(), tmp_path / "out")
    assert sorted(path.name for path in (tmp_path / "out").glob("*.et")) == ["trace.0.et", "trace.1.et"]
    assert (tmp_path / "out/system.json").read_text() == "mine"


def test_a_users_file_of_the_same_name_is_not_overwritten(tmp_path):
    (tmp_path / "traffic.csv").write_text("mine")
    with pytest.raises(InputError, match=re.escape("traffic.csv")):
        export("ns3-ub", exchange(2, 64).run(), tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({1: {"bytes": 63}}, "no earlier send"),
        ({1: {"kind": "join"}}, "no receive"),
        ({0: {"after": ((2, True),)}}, "cycle"),
        ({2: {"after": ((0, True),)}}, "leaves its rank"),
        ({0: {"bytes": 63}, 1: {"bytes": 63}}, "bytes"),
    ],
)
def test_validation_catches_what_the_simulators_would_not(changes, fault):
    flow = exchange(2, 64)
    operations = Schedule(Graph(flow.ir()), issue_order=True).operations
    with pytest.raises(InputError, match=fault):
        validate([attrs.evolve(op, **changes.get(op.id, {})) for op in operations], flow.requests)
