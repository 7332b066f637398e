"""The derived IRs against the trace, and the trace against the schedule."""

import math
from collections import Counter

import attrs
import pytest
from support.machine import BROADCAST, Order, ancestors, run_kernel

import clt_core
from clt_core.lowering import request_flow as lowering
from clt_core.machine.order.happens_before import Ordering
from clt_core.machine.record.edges import is_data, source_of, waits_for_finish
from clt_core.machine.run.simulation import Simulation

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
    answers, executions = [], []
    precedes, execute = Ordering.precedes, Simulation.execute

    def recording(self, first, moment, atom=None):
        answer = precedes(self, first, moment, atom)
        answers.extend([(first.action, moment.action, answer)] if atom is None and first.action >= 0 else [])
        return answer

    def keeping(*arguments, **options):
        executions.append(execute(*arguments, **options))
        return executions[-1]

    monkeypatch.setattr(Ordering, "precedes", recording)
    monkeypatch.setattr(Simulation, "execute", keeping)
    clt_core.check(workload, launches=3, seed=3, explore=0, **options)  # `run` also asks about reads that it leaves out
    # The raw record, since the questions were also asked in passes that the trace drops.
    recorder = executions[0].recorder
    released = {wait.action: wait.releasers for wait in executions[0].wait_results.waits}
    at_start, at_end = [], []
    for action in range(recorder.count):
        known = 0
        for edge in recorder.edges_of(action):
            known |= 0 if is_data(edge) else (at_end if waits_for_finish(edge) else at_start)[source_of(edge)]
        at_start.append(known)
        for write, whole in released.get(action, {}).items():
            known |= (at_end if whole else at_start)[write.action]
        at_end.append(known | 1 << action)
    assert {answer for _, _, answer in answers} == {True, False}
    assert [each for each in answers if each[2] != bool(at_start[each[1]] >> each[0] & 1)] == []


@EACH_LAUNCH
def test_the_summary_counts_what_the_trace_holds(workload, options):
    run = clt_core.run(workload, **options)
    traffic, moved = Counter(), Counter()
    for row in run.trace.requests:
        traffic[row.rank, row.peer, row.transport, row.verb, row.role] += row.bytes
    for row in run.trace.accesses:
        if row.path == "dma" and row.region != "<local>":
            size = row.length * math.prod(count for count, _ in row.dimensions)
            moved["gm_to_local" if row.mode == "read" else "local_to_gm"] += size
    assert run.summary.actions == Counter(action.kind for action in run.trace.actions)
    assert Counter(run.summary.moved_bytes) == moved
    assert {attrs.astuple(row)[:5]: row.bytes for row in run.summary.traffic} == traffic
    assert sum(row.requests for row in run.summary.traffic) == len(run.trace.requests)


@EACH_LAUNCH
def test_contracting_local_actions_leaves_the_request_flow_as_it_is(workload, options, monkeypatch):
    trace = clt_core.run(workload, **options).trace
    contracted = lowering.request_flow(trace)
    monkeypatch.setattr(lowering, "_CONTRACTIONS", 0)
    assert lowering.request_flow(trace) == contracted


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
    assert 0 < sum(len(piece.blocks) * piece.repeat for piece in path) < 100  # it leaps over the idle passes
    assert any(value.value.endswith("4999") for value in core.values)
    sender, receiver = run_kernel("waits", "plain").core_executions.cores
    assert (len(sender.waits), len(receiver.waits), receiver.values) == (0, 1, ())
    assert set(receiver.waits) < set(receiver.observations)
