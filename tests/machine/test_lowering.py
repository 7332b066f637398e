"""The derived IRs against the trace, and the trace against the schedule."""

from collections import Counter

import pytest
from support.machine import BROADCAST, Order, ancestors, run_kernel

import clt_core
from clt_core.machine.order import ordering
from clt_core.machine.record.recorder import EDGE_SHIFT

LAUNCHES = [
    ("hcomm-c220-allgather-ldst", {"size": "2MiB", "ranks": 3}),
    ("hcomm-c220-allreduce-ldst", {"size": "128KiB", "ranks": 3, "settings": {"mode": "first"}}),
    ("hcomm-c220-alltoall-urma", {"size": "4KiB", "ranks": 4}),
    ("hccl-c310-allreduce-twoshot", {"size": "1MiB", "ranks": 2, "blocks": 6}),
    ("hccl-c310-allreduce-oneshot", {"size": "300KiB", "ranks": 3}),
    ("c310-ctp-alltoall", {"size": "4KiB", "ranks": 3}),
]
EACH_LAUNCH = pytest.mark.parametrize(("workload", "options"), LAUNCHES, ids=[name for name, _ in LAUNCHES])


@EACH_LAUNCH
def test_the_request_flow_orders_requests_exactly_as_the_trace_does(workload, options):
    run = clt_core.run(workload, launches=2, **options)
    order, flow = Order(run.trace), run.request_flow
    started, finished = ancestors(flow.edges, len(flow.nodes))
    nodes = [node for node in flow.nodes if node.kind == "request"]
    assert [node.action for node in nodes] == list(run.trace.requests.column("action"))
    for second in nodes:
        assert [(started[second.id] >> first.id & 1, finished[second.id] >> first.id & 1) for first in nodes] == [
            (order.starts_before(first.action, second.action), order.finishes_before(first.action, second.action))
            for first in nodes
        ]
    assert len(run.trace.edges) < 4 * len(run.trace.actions)
    assert len(flow.edges) < len(run.trace.edges)


@EACH_LAUNCH
def test_requests_do_not_depend_on_the_schedule(workload, options):
    def requests(seed):
        found = clt_core.run(workload, seed=seed, **options).trace.requests
        return Counter((row.rank, row.peer, row.verb, row.role, row.region, row.offset, row.bytes) for row in found)

    assert requests(0) == requests(1) == requests(2) == requests(3)


@EACH_LAUNCH
def test_happens_before_during_the_run_agrees_with_the_finished_trace(workload, options, monkeypatch):
    from clt_core.lowering import trace as lowering

    answers, numbers = [], []
    precedes, graph = ordering.Ordering.precedes, lowering.Graph

    def recording(self, write, moment):
        answers.append((write.action, moment.action, precedes(self, write, moment)))
        return answers[-1][2]

    def keeping(recorder, *arguments):
        # The raw record, since the questions were also asked in passes that the trace drops.
        waits = [wait for wait in arguments[0] if not wait.void]
        numbers.append((recorder.count, recorder.actions[:], recorder.edges[:], waits))
        return graph(recorder, *arguments)

    monkeypatch.setattr(ordering.Ordering, "precedes", recording)
    monkeypatch.setattr(lowering, "Graph", keeping)
    clt_core.run(workload, launches=3, seed=3, **options)
    ((count, actions, edges, waits),) = numbers
    released = {}
    for wait in waits:
        released.setdefault(wait.action, []).extend(write.action for write in wait.releasers)
    at_start, at_end, start = [], [], 0
    for action in range(count):
        end, known = actions[5 * action + 4], 0
        for edge in edges[start:end]:
            source, kind, finished = edge >> EDGE_SHIFT, edge >> 1 & 7, edge & 1
            known |= 0 if kind == 1 else at_end[source] if finished else at_start[source]
        at_start.append(known)
        for writer in released.get(action, ()):
            known |= at_end[writer]
        at_end.append(known | 1 << action)
        start = end
    asked = [(write, read, answer) for write, read, answer in answers if write >= 0]
    assert {answer for _, _, answer in asked} == {True, False}
    assert all(answer == bool(at_start[read] >> write & 1) for write, read, answer in asked)


def test_every_action_has_its_launch_program_and_fragment():
    source = "source: {project: demo, fragments: {flags: [raise, peek]}}\n"
    run = run_kernel("waits", "plain", 0, BROADCAST + source, launches=2)
    view, trace = run.source_execution, run.trace
    assert (view.binding.project, [program.entry for program in view.programs]) == ("demo", ["plain"])
    assert [invocation.expect.collective for invocation in view.invocations] == ["broadcast"] * 2
    for action, row in zip(trace.actions, view.actions, strict=True):
        who, launch = trace.instances[action.instance], view.launches[row.launch]
        assert (launch.rank, view.invocations[launch.invocation].number) == (who.rank, who.launch)
        assert (row.fragment == -1) == (action.kind == "host")
    in_flags = {
        request.role: view.fragments[view.actions[request.action].fragment].name == "flags"
        for request in trace.requests
    }
    assert in_flags == {"payload": False, "control": True}


def test_a_core_execution_has_its_path_its_waits_and_values_on_request():
    run = run_kernel("waits", "gives_up_by_count", ranks=1, values=True)
    (core,) = run.core_executions.cores
    path = run.core_executions.paths[core.path]
    assert (core.status, core.returned) == ("returned", 5000)
    assert len(path) < 100 < 5000 <= sum(len(piece.blocks) * piece.repeat for piece in path)
    assert any(value.value.endswith("4999") for value in core.values)
    sender, receiver = run_kernel("waits", "plain").core_executions.cores
    assert (len(sender.waits), len(receiver.waits), receiver.values) == (0, 1, ())
    assert set(receiver.waits) < set(receiver.observations)
