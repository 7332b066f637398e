"""One-sided requests as the sends and receives of two-sided formats, whose dependencies stay inside a rank.

A write is a send and a receive that nothing gates. A read is a one-byte request and its reply. Where an event on one
rank gates work on another, a one-byte message carries the news: the acknowledgement of a write, or a signal.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal

import attrs

from clt_core.builtin.export.local_work import LocalWork
from clt_core.plugin.analysis import Graph, Predecessor, Request, Validation, counted, crosses_network, totals

Purpose = Literal["payload", "control", "poll", "read_request", "ack", "signal", "join", "local_work"]
_UNLABELLED = ("ldst", "urma")  # the transports of UnifiedBus itself
_ADDED = {
    "read_request": "one-byte messages added to ask for reads",
    "ack": "one-byte messages added to acknowledge writes whose completion the sender waits for",
    "signal": "one-byte messages added to carry other dependencies between ranks",
}


@attrs.frozen
class Operation:
    """`after` holds earlier operations of the same rank. A `join` has no peer, size or tag, and takes `ticks`."""

    id: int
    rank: int
    kind: Literal["send", "recv", "join"]
    purpose: Purpose
    after: tuple[Predecessor, ...] = ()
    peer: int = -1
    bytes: int = 0
    tag: int = 0
    request: int = -1
    ticks: int = 0
    transport: str = ""  # for its label; the formats themselves have only one

    @property
    def label(self) -> str:
        request = f"_request{self.request}" if self.request >= 0 else ""
        transport = f"_{self.transport}" if self.transport else ""
        return f"n{self.id}_{self.purpose}{transport}{request}"


class Schedule:
    """Every rank's operations, in one topological order. Without `issue_order`, all dependencies are on completion.

    `work` becomes joins that take a whole number of ticks, each of `tick` ns.
    """

    def __init__(self, graph: Graph, *, issue_order: bool, work: LocalWork | None = None, tick: int = 1) -> None:
        self._work, self._tick = work, tick
        self.graph = graph
        self.operations: list[Operation] = []
        self._issue_order = issue_order
        self._transports = {
            request.id: re.sub(r"\W", "_", request.transport, flags=re.ASCII)
            for request in graph.requests
            if request.transport not in _UNLABELLED
        }
        self._tags: Counter[tuple[int, int]] = Counter()
        self._news: dict[tuple[Predecessor, int], Predecessor] = {}
        # For each node, the event that stands for its start and for its finish; None is the start of time.
        self._started: list[Predecessor | None] = []
        self._finished: list[Predecessor | None] = []
        for node in range(len(graph)):
            self._lower(node)
        if work is not None:
            self._end_with(work.tail)
        validate(self.operations, graph.requests)

    def by_rank(self) -> list[list[Operation]]:
        ranks: list[list[Operation]] = [[] for _ in range(self.graph.ranks)]
        for operation in self.operations:
            ranks[operation.rank].append(operation)
        return ranks

    def notes(self) -> list[str]:
        sent = Counter[str](operation.purpose for operation in self.operations if operation.kind == "send")
        queued = sum(request.transport != "ldst" for request in self.graph.requests)
        counts = {text: sent[purpose] for purpose, text in _ADDED.items()}
        counts["queued requests became ordinary messages; the format has one transport"] = queued
        return self.graph.notes() + counted(counts)

    def _lower(self, node: int) -> None:
        rank, request = self.graph.rank[node], self.graph.transfer(node)
        found = ((self._finished if done else self._started)[source] for source, done in self.graph.before[node])
        events = list(dict.fromkeys(event for event in found if event is not None))
        started: Predecessor | None
        finished: Predecessor | None
        if request is None and self.graph.kind[node] == "join" and len(events) == 1:
            # Left where it happens: a flag's arrival need not travel to its writer and back to reach its waiter.
            started = finished = events[0]
        elif request is None:
            started = finished = self._join(rank, events)
        elif self._work is not None:
            started = self._pause(rank, events, self._work.ready[node], self._work.start[node], request.id)
            _, finished = self._transfer(request, () if started is None else (started,))
        elif self._issue_order:
            started, finished = self._transfer(request, self._heard_at(rank, events))
        else:
            started = self._join(rank, events)
            _, finished = self._transfer(request, () if started is None else (started,))
        self._started.append(started)
        self._finished.append(finished)

    def _end_with(self, tails: list[tuple[float, float]]) -> None:
        """Each rank's work after its last request."""
        graph = self.graph
        awaited = {
            source
            for rank, sources in zip(graph.rank, graph.before)
            for source, done in sources
            if done and graph.rank[source] == rank
        }
        last: list[list[Predecessor]] = [[] for _ in tails]
        for node, event in enumerate(self._finished):
            if event is not None and node not in awaited:
                last[graph.rank[node]].append(event)
        for rank, (events, tail) in enumerate(zip(last, tails)):
            self._pause(rank, events, *tail, -1)

    def _pause(
        self, rank: int, events: Iterable[Predecessor], start: float, end: float, request: int
    ) -> Predecessor | None:
        # Rounding both ends, and not the length, keeps the errors of a chain from adding up.
        ticks = round(end / self._tick) - round(start / self._tick)
        if not ticks:
            return self._join(rank, events)
        after = self._heard_at(rank, events)
        number = len(self.operations)
        self.operations.append(Operation(number, rank, "join", "local_work", after, request=request, ticks=ticks))
        return number, True

    def _transfer(self, request: Request, after: tuple[Predecessor, ...]) -> tuple[Predecessor, Predecessor]:
        rank, peer = request.rank, request.peer
        if request.verb == "write":
            first, last = self._message(rank, peer, request.role, after, request.bytes, request.id)
        else:
            first, asked = self._message(rank, peer, "read_request", after, 1, request.id)
            _, last = self._message(peer, rank, request.role, ((asked, True),), request.bytes, request.id)
        return (first, False), (last, True)

    def _join(self, rank: int, events: Iterable[Predecessor]) -> Predecessor | None:
        after = self._heard_at(rank, events)
        if len(after) <= 1:
            return after[0] if after else None
        self.operations.append(Operation(len(self.operations), rank, "join", "join", after))
        return len(self.operations) - 1, True

    def _heard_at(self, rank: int, events: Iterable[Predecessor]) -> tuple[Predecessor, ...]:
        """The events of `rank` that tell it that these have happened."""
        heard: dict[int, bool] = {}
        for event in events:
            source = self.operations[event[0]]
            if source.rank != rank:
                if (event, rank) not in self._news:
                    is_ack = source.kind == "recv" and source.peer == rank and source.request >= 0
                    _, arrived = self._message(source.rank, rank, "ack" if is_ack else "signal", (event,), 1, -1)
                    self._news[event, rank] = arrived, True
                event = self._news[event, rank]
            heard[event[0]] = event[1] or heard.get(event[0], False)
        return tuple(heard.items())

    def _message(
        self, sender: int, receiver: int, purpose: Purpose, after: tuple[Predecessor, ...], size: int, request: int
    ) -> tuple[int, int]:
        send, tag = len(self.operations), self._tags[sender, receiver]
        self._tags[sender, receiver] += 1
        shared = size, tag, request, 0, self._transports.get(request, "")
        self.operations.append(Operation(send, sender, "send", purpose, after, receiver, *shared))
        self.operations.append(Operation(send + 1, receiver, "recv", purpose, (), sender, *shared))
        return send, send + 1


def validate(operations: list[Operation], requests: list[Request]) -> None:
    """Closed, acyclic, matched and conserving. The simulators pass over most such faults in silence."""
    require = Validation("the schedule of messages").require
    in_flight: dict[tuple[int, int, int], int] = {}
    seen: set[tuple[int, int, int]] = set()
    for position, operation in enumerate(operations):
        require(operation.id == position, "operations are misnumbered")
        for source, _ in operation.after:
            require(0 <= source < position, "a dependency is missing or may close a cycle")
            require(operations[source].rank == operation.rank, "a dependency leaves its rank")
        if operation.kind == "send":
            channel = operation.rank, operation.peer, operation.tag
            require(channel not in seen, "two sends share a tag")
            require(operation.bytes > 0 and operation.rank != operation.peer, "a send is empty or goes nowhere")
            seen.add(channel)
            in_flight[channel] = operation.bytes
        elif operation.kind == "recv":
            size = in_flight.pop((operation.peer, operation.rank, operation.tag), None)
            require(size == operation.bytes, "a receive has no earlier send of its size")
    require(not in_flight, "a send has no receive")
    sent = totals(
        ((send.request, send.rank, send.peer), send.bytes)
        for send in operations
        if send.kind == "send" and send.purpose not in _ADDED
    )
    wanted = totals(
        ((r.id, r.rank, r.peer) if r.verb == "write" else (r.id, r.peer, r.rank), r.bytes)
        for r in requests
        if crosses_network(r)
    )
    require(sent == wanted, "its bytes are not those of the requests")
