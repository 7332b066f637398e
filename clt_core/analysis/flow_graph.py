"""A request flow as the exporters walk it: checked once, with each node's predecessors at hand."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import attrs

from clt_core.errors import InputError
from clt_core.ir.collective_trace import Request
from clt_core.ir.request_flow import RequestFlowIR

Predecessor = tuple[int, bool]
"""A node, and whether it must have finished (else only started)."""


class Graph:
    """Nodes are in a topological order, and `before[node]` names each predecessor once.

    No simulator here has work queues, so each queued request also follows the completion of the one before it on the
    same queue to the same peer. `queue_edges` counts these edges, whether or not the flow had them.
    """

    def __init__(self, flow: RequestFlowIR) -> None:
        _check(flow)
        self.flow = flow
        self.ranks = flow.ranks
        self.rank: Sequence[int] = flow.nodes.column("rank")
        self.kind: Sequence[str] = flow.nodes.column("kind")
        self.requests = list(flow.requests)
        self.request = [self.requests[index] if index >= 0 else None for index in flow.nodes.column("request")]
        before: list[dict[int, bool]] = [{} for _ in self.request]
        for source, target, order in zip(*map(flow.edges.column, ("source", "target", "order"))):
            before[target][source] = order == "completion" or before[target].get(source, False)
        self.queue_edges = 0
        newest: dict[tuple[int, int, str], int] = {}
        for node, request in enumerate(self.request):
            if request is not None and request.queue:
                queue = request.rank, request.peer, request.queue
                if queue in newest:
                    before[node][newest[queue]] = True
                    self.queue_edges += 1
                newest[queue] = node
        self.before: list[tuple[Predecessor, ...]] = [tuple(sources.items()) for sources in before]

    def __len__(self) -> int:
        return len(self.request)

    def transfer(self, node: int) -> Request | None:
        """The node's request, if it puts any bytes on the network."""
        request = self.request[node]
        return request if request is not None and crosses_network(request) else None

    def depth(self) -> int:
        """The most requests in a chain where each starts only after the one before has finished."""
        start: list[int] = []
        finish: list[int] = []
        for sources, request in zip(self.before, self.request):
            start.append(max((finish[node] if done else start[node] for node, done in sources), default=0))
            finish.append(start[-1] + (request is not None))
        return max(finish, default=0)

    def issue_edges(self) -> int:
        """Edges that ask only for a transfer to have started."""
        return sum(not done and self.transfer(node) is not None for sources in self.before for node, done in sources)

    def notes(self) -> list[str]:
        """What every simulator's format loses."""
        return counted(
            {
                "requests of no bytes, or to the rank itself, became dependencies that take no time": sum(
                    not crosses_network(request) for request in self.requests
                ),
                "atomic requests became plain transfers": sum(bool(request.atomic) for request in self.requests),
                "strided requests became contiguous transfers": sum(bool(r.dimensions) for r in self.requests),
                "remote polls became one read each, issued once the flag is set": sum(
                    request.role == "poll" for request in self.requests
                ),
                "queued requests start only when the one before has completed, to keep queue order": self.queue_edges,
            }
        )


def crosses_network(request: Request) -> bool:
    return request.bytes > 0 and request.rank != request.peer


def counted(counts: Mapping[str, int]) -> list[str]:
    return [f"{what}: {count:,}" for what, count in counts.items() if count]


def digest(flow: RequestFlowIR) -> str:
    """Ties a simulator's case and its times to the flow they were made from."""
    found = hashlib.sha256(str(flow.ranks).encode())
    for table, names in (
        (flow.requests, "rank peer transport verb role bytes queue"),
        (flow.nodes, "kind request rank"),
        (flow.edges, "source target order"),
    ):
        for name in names.split():
            found.update(ascii(list(table.column(name))).encode())
    return found.hexdigest()


def totals(amounts: Iterable[tuple[object, int]]) -> Counter[object]:
    found: Counter[object] = Counter()
    for key, amount in amounts:
        found[key] += amount
    return found


@attrs.frozen
class Validation:
    """Raises when a rule of `subject` does not hold, before anything is written."""

    subject: str
    remedy: str = "Nothing was written. This is a fault in CLT; please report it."

    def require(self, holds: bool, fault: str) -> None:
        if not holds:
            raise InputError(f"{self.subject} is not valid: {fault}. {self.remedy}")


def _check(flow: RequestFlowIR) -> None:
    require = Validation("the run's request flow", "Run the case again.").require
    nodes, requests = flow.nodes, flow.requests
    ends = list(zip(flow.edges.column("source"), flow.edges.column("target")))
    require(all(0 <= a < len(nodes) and 0 <= b < len(nodes) for a, b in ends), "an edge names a missing node")
    require(all(source < target for source, target in ends), "an edge runs backwards, so there may be a cycle")
    named = [(index, rank) for index, rank in zip(nodes.column("request"), nodes.column("rank")) if index >= 0]
    require(sorted(named) == list(enumerate(requests.column("rank"))), "requests and nodes do not pair up")
    ranks = {*nodes.column("rank"), *requests.column("peer")}
    require(all(0 <= rank < flow.ranks for rank in ranks), "a node or a request names a missing rank")
    require(min(requests.column("bytes"), default=0) >= 0, "a request has a negative size")
