"""A run laid out in time, for Perfetto and the report: slices in lanes, and arrows for waits."""

from __future__ import annotations

import heapq
from typing import Literal, NamedTuple

import attrs
import numpy as np

from clt_core.builtin.timing.columns import Flags, Integers, Words, integers
from clt_core.plugin.analysis import CollectiveTraceIR

Clock = Literal["logical", "estimated", "simulated"]
CATEGORIES = ("payload", "control", "poll", "wait", "local", "blocked")
WAIT, LOCAL, BLOCKED = map(CATEGORIES.index, ("wait", "local", "blocked"))


class Lane(NamedTuple):
    """Slices of one lane never overlap: actions that are in flight together take further `copy` numbers."""

    rank: int
    block: int
    sub_block: int
    pipe: str
    copy: int = 0

    @property
    def name(self) -> str:
        if self.block < 0:
            return "host"
        sub_block = f".{self.sub_block}" if self.sub_block else ""
        return f"block {self.block}{sub_block} {self.pipe}" + (f" #{self.copy + 1}" if self.copy else "")


@attrs.frozen(eq=False)
class Timeline:
    """Arrays by slice. Times are steps on the logical clock, and otherwise picoseconds.

    A slice's `action` is -1 where it marks a core that is blocked. `arrows` holds the slices that released waits, and
    those waits.
    """

    clock: Clock
    meaning: str
    lanes: list[Lane]
    lane: Integers
    start: Integers
    end: Integers
    category: Integers
    action: Integers
    critical: Flags
    arrows: tuple[Integers, Integers]


class Actions:
    """What a viewer says of each action. The arrays have one more element, for the action -1."""

    def __init__(self, trace: CollectiveTraceIR) -> None:
        self.trace = trace
        self.kind, self.operation, pipe = (Words.of(trace.actions, name) for name in ("kind", "operation", "pipe"))
        self.instance = integers(trace.actions.column("instance"))
        self.site = np.append(integers(trace.actions.column("site")), -1)
        self.launch = np.append(integers([who.launch for who in trace.instances])[self.instance], 0)
        pairs, pair_of = np.unique(self.instance * len(pipe.values) + pipe.codes, return_inverse=True)
        lanes = []
        for pair in pairs.tolist():
            who = trace.instances[pair // len(pipe.values)]
            lanes.append(Lane(who.rank, who.block, who.sub_block, pipe.values[pair % len(pipe.values)]))
        words = Words.distinct(lanes, pair_of)
        self.lanes: list[Lane] = words.values
        self.lane = words.codes
        self.waits = self.kind.among("notify_wait") | self.operation.among("wait_event", "wait_cores", "get_lock")

        requests, count = trace.requests, len(self.instance)
        made = integers(requests.column("action"))
        self.request, self.bytes = np.full(count + 1, -1), np.zeros(count + 1, np.int64)
        self.request[made], self.bytes[made] = np.arange(len(made)), integers(requests.column("bytes"))
        kinds = Words.together(requests, "role", "verb", "peer")
        self.category = np.where(self.waits, WAIT, LOCAL)
        self.category[made] = integers([CATEGORIES.index(role) for role, _, _ in kinds.values])[kinds.codes]

        self.names = [
            operation if kind == "barrier" else f"{kind} {operation}".strip()
            for kind in self.kind.values
            for operation in self.operation.values
        ]
        self.name = np.append(self.kind.codes * len(self.operation.values) + self.operation.codes, -1)
        self.name[made] = len(self.names) + kinds.codes
        for role, verb, peer in kinds.values:
            self.names.append(f"{role} {'write to' if verb == 'write' else 'read from'} rank {peer}")
        self.names.append("blocked for ever")


def site_names(trace: CollectiveTraceIR) -> dict[int, str]:
    """Each site's source line, with the outermost one too where it was inlined or called; else its line of IR."""
    names = {-1: ""}
    for site in trace.sites:
        frame, outermost = site.frame, site
        while 0 <= outermost.caller < outermost.id:
            outermost = trace.sites[outermost.caller]
        lines = dict.fromkeys(f"{line.file}:{line.line}" for line in (*frame.source[:1], *outermost.frame.source[-1:]))
        names[site.id] = " from ".join(lines) or f"{frame.function}, IR line {frame.ir_line}"
    return names


def spread(timeline: Timeline) -> Timeline:
    """Moves slices that overlap to copies of their lane."""
    order = np.lexsort((timeline.start, timeline.lane))
    copies = []
    current, running, free = -1, list[tuple[int, int]](), list[int]()
    for lane, start, end in zip(*(column[order].tolist() for column in (timeline.lane, timeline.start, timeline.end))):
        if lane != current:
            current, running, free = lane, [], []
        while running and running[0][0] <= start:
            heapq.heappush(free, heapq.heappop(running)[1])
        copies.append(heapq.heappop(free) if free else len(running))
        heapq.heappush(running, (end, copies[-1]))
    width, pairs = max(copies, default=0) + 1, np.empty(len(order), np.int64)
    pairs[order] = timeline.lane[order] * width + integers(copies)
    used, lane_of = np.unique(pairs, return_inverse=True)
    lanes = [timeline.lanes[pair // width]._replace(copy=pair % width) for pair in used.tolist()]
    return attrs.evolve(timeline, lanes=lanes, lane=lane_of)


def in_lane_order(timeline: Timeline) -> Timeline:
    """With only the lanes that are used, sorted."""
    used = np.flatnonzero(np.bincount(timeline.lane, minlength=1)).tolist()
    used.sort(key=timeline.lanes.__getitem__)
    number = np.zeros(len(timeline.lanes), np.int64)
    number[used] = np.arange(len(used))
    return attrs.evolve(timeline, lanes=[timeline.lanes[lane] for lane in used], lane=number[timeline.lane])
