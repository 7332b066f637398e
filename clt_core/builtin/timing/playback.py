"""Plays a trace in time. Transfers that are on one resource at once share it equally.

Each resource serves its transfers on its own, and a transfer has passed when the slowest has served it. A resource
counts the service that each of its transfers has had, so an arrival or a departure costs one step of a heap, however
many share it. Actions that share nothing need no event: their times follow as soon as their predecessors' are known.
"""

from __future__ import annotations

import math
from collections import deque
from heapq import heappop, heappush

import numpy as np

from clt_core.builtin.timing.costs import Costs
from clt_core.builtin.timing.precedence import Precedence

_SAME_TIME = 1e-6  # ns
_SEGMENT = 64 * 1024  # bytes; an engine serves its queues to one peer in turn, this much from each
_MOST_SEGMENTS = 32  # a larger request has longer segments, so that its bytes do not decide how long we compute


class Playback:
    """Times by action, in ns: its `start`, when it had `passed` and let go of its pipe, and its `finish`.

    `cause` is the edge that let it start last, or -1. `slowest` is the resource that held a transfer up, if one did.
    """

    def __init__(self, costs: Costs, edges: Precedence) -> None:
        actions, resources = len(costs.hold), len(costs.resources)
        order = np.argsort(edges.source, kind="stable")
        self.edges = edges = Precedence(edges.source[order], edges.target[order], edges.done[order], edges.delay[order])
        self._first: list[int] = np.searchsorted(edges.source, np.arange(actions + 1)).tolist()
        tail = costs.latency + costs.wire
        self._target: list[int] = edges.target.tolist()
        self._lag: list[float] = (edges.delay + edges.done * tail[edges.source]).tolist()
        waiting = np.bincount(edges.target, minlength=actions)
        self._waiting: list[int] = waiting.tolist()
        self._hold: list[float] = costs.hold.tolist()
        self._size: list[int] = costs.size.tolist()
        self._route, self._turns = costs.route, costs.turns
        self._lines: dict[int, deque[int]] = {}  # of transfers that take turns; the first is under way
        self._unsent = {action: self._size[action] for action in costs.turns}
        self._start, self._passed = [0.0] * actions, [0.0] * actions
        self.cause = [-1] * actions
        self.slowest: dict[int, int] = {}
        self.busy, self.bytes = [0.0] * resources, [0] * resources
        # (time, action) is a transfer's arrival, and (time, ~resource) the next departure from that resource.
        self._events: list[tuple[float, int]] = []
        self._sharing: list[list[tuple[float, int]]] = [[] for _ in range(resources)]  # (service at its end, action)
        self._service, self._since, self._due = [0.0] * resources, [0.0] * resources, [math.inf] * resources
        self._ahead: dict[int, int] = {}  # by transfer under way, the resources that have yet to serve it

        self._play(np.flatnonzero(waiting == 0).tolist())
        self.start, self.passed = np.array(self._start), np.array(self._passed)
        self.finish = self.passed + tail

    def _play(self, roots: list[int]) -> None:
        for action in roots:
            self._passed[action] = self._hold[action]
            if self._route[action]:
                heappush(self._events, (0.0, action))
        self._release([action for action in roots if not self._route[action]])
        events, due = self._events, self._due
        while events:
            now, subject = heappop(events)
            if subject < 0:
                if due[~subject] == now:
                    self._depart(~subject, now)
            elif subject in self._turns:
                self._join_line(subject, now)
            else:
                self._arrive(subject, self._size[subject], now)

    def _join_line(self, action: int, now: float) -> None:
        line = self._lines.setdefault(self._turns[action], deque())
        line.append(action)
        if len(line) == 1:
            self._send_segment(action, now)

    def _send_segment(self, action: int, now: float) -> None:
        size = min(self._unsent[action], max(_SEGMENT, self._size[action] // _MOST_SEGMENTS))
        self._unsent[action] -= size
        self._arrive(action, size, now)

    def _end_turn(self, action: int, now: float) -> bool:
        """Whether that segment was the transfer's last."""
        line, is_last = self._lines[self._turns[action]], not self._unsent[action]
        line.popleft()
        if not is_last:
            line.append(action)
        if line:
            self._send_segment(line[0], now)
        return is_last

    def _release(self, actions: list[int]) -> None:
        """These have passed. So has everything that follows from them without sharing a resource."""
        first, target, lag, waiting, cause = self._first, self._target, self._lag, self._waiting, self.cause
        start, passed, hold, route = self._start, self._passed, self._hold, self._route
        for action in actions:
            now = passed[action]
            for edge in range(first[action], first[action + 1]):
                later, allowed = target[edge], now + lag[edge]
                if allowed >= start[later]:
                    start[later], cause[later] = allowed, edge
                waiting[later] -= 1
                if not waiting[later]:
                    passed[later] = start[later] + hold[later]
                    if route[later]:
                        heappush(self._events, (start[later], later))
                    else:
                        actions.append(later)

    def _arrive(self, action: int, size: int, now: float) -> None:
        route, service, since = self._route[action], self._service, self._since
        self._ahead[action] = len(route)
        for resource, per_byte in route:
            sharing = self._sharing[resource]
            served = service[resource] + (now - since[resource]) / len(sharing) if sharing else 0.0
            service[resource], since[resource] = served, now
            heappush(sharing, (served + size * per_byte, action))
            self.busy[resource] += size * per_byte
            self.bytes[resource] += size
            due = now + (sharing[0][0] - served) * len(sharing)
            if due < self._due[resource]:  # an event that comes too early finds nothing to do, and sets the next
                self._due[resource] = due
                heappush(self._events, (due, ~resource))

    def _depart(self, resource: int, now: float) -> None:
        sharing, ahead = self._sharing[resource], self._ahead
        served = self._service[resource] + (now - self._since[resource]) / len(sharing)
        self._service[resource], self._since[resource] = served, now
        slack = _SAME_TIME + now * 1e-14  # or rounding could set the same event for ever
        gone = []
        while sharing and sharing[0][0] <= served + slack:
            action = heappop(sharing)[1]
            ahead[action] -= 1
            if not ahead[action]:
                del ahead[action]
                gone.append(action)
                if now > self._passed[action]:
                    self._passed[action], self.slowest[action] = now, resource
        self._due[resource] = due = now + (sharing[0][0] - served) * len(sharing) if sharing else math.inf
        if sharing:
            heappush(self._events, (due, ~resource))
        if self._turns:
            gone = [action for action in gone if action not in self._turns or self._end_turn(action, now)]
        if gone:
            self._release(gone)
