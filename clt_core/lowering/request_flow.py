"""The trace without its local actions. Each is replaced by its frontier: the flow nodes that it comes after."""

from __future__ import annotations

from array import array
from typing import Any

import numpy as np

from clt_core.ir.arrays import Numbers, coded, column_of, numbers, rows_where
from clt_core.ir.collective_trace import CollectiveTraceIR
from clt_core.ir.request_flow import FlowEdge, FlowNode, RequestFlowIR
from clt_core.ir.table import Table

# A frontier holds `node << 1 | finished`. Past this size it becomes a join node, which keeps the edges linear.
_WIDEST_FRONTIER = 4
_CONTRACTIONS = 3  # each makes room for the next, and gains less
Frontier = frozenset[int]
_EMPTY: Frontier = frozenset()


# What becomes of an action. A flag raised in the rank's own memory gets a node if anything comes before it, so that one
# edge crosses to whoever polls it.
_REQUEST, _WAIT, _JOIN, _FLAG, _LOCAL = range(5)


def request_flow(trace: CollectiveTraceIR) -> RequestFlowIR:
    request = np.full(len(trace.actions) + 1, -1, np.int32)  # the last stands for the action before the first
    request[numbers(trace.requests.column("action"))] = np.arange(len(trace.requests))
    sorts = np.full(len(trace.actions), _LOCAL, np.uint8)
    sorts[rows_where(trace.actions, "kind", "notify_record") & (np.roll(request, 1)[:-1] < 0)] = _FLAG
    sorts[rows_where(trace.actions, "kind", "notify_wait")] = _WAIT
    sorts[request[:-1] >= 0] = _REQUEST
    actions, counts, inputs = _contracted(trace, sorts)
    positions, kinds, sizes, members = map(numbers, _walk(sorts[actions], counts, inputs))

    actions = actions[positions]
    who = np.array([(each.launch, each.rank, each.block) for each in trace.instances], np.int32).reshape(-1, 3)
    launch, rank, block = map(column_of, who[numbers(trace.actions.column("instance"))[actions]].T)
    nodes: dict[str, Any] = {"kind": coded(("request", "wait", "join"), kinds), "request": column_of(request[actions])}
    nodes.update(action=column_of(actions), launch=launch, rank=rank, block=block)
    edges: dict[str, Any] = {
        "source": column_of(members >> 1),
        "target": column_of(np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)),
        "order": coded(("issue", "completion"), members & 1),
    }
    return RequestFlowIR(trace.ranks, trace.status, trace.requests, Table(FlowNode, nodes), Table(FlowEdge, edges))


def _contracted(trace: CollectiveTraceIR, sorts: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """Takes out the local actions that only pass on one frontier, which are most.

    Gives the actions that remain, how many inputs each has, and those inputs. An input is `position << 1 | finished`,
    where the position is among the actions that remain.
    """
    orders = ~rows_where(trace.edges, "order", "none")
    sources, targets = (numbers(trace.edges.column(name))[orders] for name in ("source", "target"))
    inputs = sources << 1 | (rows_where(trace.edges, "order", "completion")[orders] | (sorts != _REQUEST)[sources])
    actions = np.arange(len(sorts), dtype=np.int32)
    for _ in range(_CONTRACTIONS):
        is_new = np.ones(len(inputs), np.bool_)
        is_new[1:] = (inputs[1:] != inputs[:-1]) | (targets[1:] != targets[:-1])
        inputs, targets = inputs[is_new], targets[is_new]
        passes_on = (np.bincount(targets, minlength=len(sorts)) == 1) & (sorts == _LOCAL)
        is_passed = passes_on[targets]
        origin = np.arange(2 * len(sorts), dtype=np.int32)  # what each input comes to
        pending = targets[is_passed] << 1 | 1
        origin[pending] = inputs[is_passed]
        while len(pending):
            origin[pending] = origin[origin[pending]]
            pending = pending[passes_on[origin[pending] >> 1]]
        position = np.cumsum(~passes_on, dtype=np.int32) - 1
        inputs, targets = origin[inputs[~is_passed]], position[targets[~is_passed]]
        inputs = position[inputs >> 1] << 1 | inputs & 1
        actions, sorts = actions[~passes_on], sorts[~passes_on]
    return actions, np.bincount(targets, minlength=len(sorts)).astype(np.int32), inputs.astype(np.int32)


def _walk(sorts: Numbers, counts: Numbers, inputs: Numbers) -> tuple[array[int], ...]:
    """For each node, its action's position, its kind and the size of its frontier; then those frontiers' members."""
    positions, kinds, sizes, members = array("I"), array("B"), array("I"), array("I")
    before: list[Frontier] = []  # of each node
    frontiers: list[Frontier] = []  # for each action, what its start and its end come after, itself included
    next_input = iter(inputs.data).__next__
    for sort, count in zip(sorts.data, counts.data):
        frontier, mixed = frontiers[next_input()] if count else _EMPTY, False
        while count > 1:
            count -= 1
            incoming = frontiers[next_input()]
            if frontier is incoming or frontier <= incoming:
                frontier, mixed = incoming, False
            elif not incoming <= frontier:
                frontier, mixed = frontier | incoming, True
        if mixed:
            frontier = _pruned(frontier, before)
        if (sort == _LOCAL and len(frontier) <= _WIDEST_FRONTIER) or (sort == _FLAG and not frontier):
            frontiers += frontier, frontier
            continue
        started = len(before) << 1
        before.append(frontier)
        positions.append(len(frontiers) >> 1)
        kinds.append(sort if sort < _JOIN else _JOIN)
        sizes.append(len(frontier))
        members.fromlist(sorted(frontier))
        frontiers += frozenset((started,)) if sort == _REQUEST else _EMPTY, frozenset((started | 1,))
    return positions, kinds, sizes, members


def _pruned(members: Frontier, before: list[Frontier]) -> Frontier:
    """Without members that another member directly implies."""
    if len(members) > 4 * _WIDEST_FRONTIER:
        return frozenset([member for member in members if member & 1 or member | 1 not in members])
    implied: set[int] = set()
    for member in members:
        implied |= before[member >> 1]
    return frozenset(
        [
            member
            for member in members
            if (member & 1 or member | 1 not in members) and member not in implied and member | 1 not in implied
        ]
    )
