"""The trace without its local actions. Each is replaced by its frontier: the flow nodes that it comes after."""

from __future__ import annotations

from array import array

from clt_core.ir.collective_trace import CollectiveTraceIR
from clt_core.ir.request_flow import FlowEdge, FlowNode, RequestFlowIR
from clt_core.ir.table import Table

# A frontier holds `node << 1 | finished`. Past this size it becomes a join node, which keeps the edges linear.
_WIDEST_FRONTIER = 4
Frontier = frozenset[int]
_EMPTY: Frontier = frozenset()


class _Builder:
    def __init__(self, trace: CollectiveTraceIR) -> None:
        self._trace = trace
        self._instances = trace.actions.column("instance")
        self.nodes = Table.empty_columns(FlowNode)
        self.sources, self.targets = array("i"), array("i")
        self.orders: list[str] = []
        self._before: list[Frontier] = []

    def add_node(self, kind: str, request: int, action: int, frontier: Frontier) -> int:
        node = len(self._before)
        self._before.append(frontier)
        who = self._trace.instances[self._instances[action]]
        for column, value in zip(self.nodes.values(), (kind, request, action, who.launch, who.rank, who.block)):
            column.append(value)
        for member in sorted(frontier):
            self.sources.append(member >> 1)
            self.targets.append(node)
            self.orders.append("completion" if member & 1 else "issue")
        return node

    def pruned(self, members: Frontier) -> Frontier:
        """Without members that another member directly implies."""
        if len(members) > 4 * _WIDEST_FRONTIER:
            return frozenset([member for member in members if member & 1 or member | 1 not in members])
        before = [self._before[member >> 1] for member in members]
        return frozenset(
            [
                member
                for member in members
                if (member & 1 or member | 1 not in members)
                and not any(member in earlier or member | 1 in earlier for earlier in before)
            ]
        )


def request_flow(trace: CollectiveTraceIR) -> RequestFlowIR:
    builder = _Builder(trace)
    requests = {action: number for number, action in enumerate(trace.requests.column("action"))}
    kinds = trace.actions.column("kind")
    edges = zip(*(trace.edges.column(name) for name in ("target", "source", "order")))
    edge = next(edges, None)
    finished: list[Frontier] = []  # what an action's end comes after, itself included
    started: dict[int, Frontier] = {}  # the same for a request's start
    for action, kind in enumerate(kinds):
        frontier, mixed = _EMPTY, False
        while edge is not None and edge[0] == action:
            _, source, order = edge
            if order != "none":
                incoming = started[source] if order == "issue" and source in started else finished[source]
                if frontier <= incoming:
                    frontier, mixed = incoming, False
                elif not incoming <= frontier:
                    frontier, mixed = frontier | incoming, True
            edge = next(edges, None)
        if mixed:
            frontier = builder.pruned(frontier)
        if action in requests:
            node = builder.add_node("request", requests[action], action, frontier)
            started[action], frontier = frozenset([node << 1]), frozenset([node << 1 | 1])
        elif kind == "notify_wait":
            frontier = frozenset([builder.add_node("wait", -1, action, frontier) << 1 | 1])
        elif len(frontier) > _WIDEST_FRONTIER or (kind == "notify_record" and frontier and action - 1 not in requests):
            # A flag raised in the rank's own memory gets a node too, so that one edge crosses to whoever polls it.
            frontier = frozenset([builder.add_node("join", -1, action, frontier) << 1 | 1])
        finished.append(frontier)
    flow_edges = Table(FlowEdge, {"source": builder.sources, "target": builder.targets, "order": builder.orders})
    return RequestFlowIR(trace.ranks, trace.status, trace.requests, Table(FlowNode, builder.nodes), flow_edges)
