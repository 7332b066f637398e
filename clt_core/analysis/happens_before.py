"""Happens-before over a trace's edges, exactly, in time that grows with the actions.

Either kind of edge orders the starts of its two actions, so starts form a plain DAG. An action finishes before `b`
starts if one of its `completion` successors reaches `b` in that DAG. The starts on one pipe of one core are a chain
(a lane), so "what reaches this action" is one id for each lane. Each action keeps that for its own core's few lanes,
which answers most questions. The rest go to `CrossCoreClocks` in a batch.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence

from clt_core.analysis.clocks import CrossCoreClocks
from clt_core.ir.collective_trace import CollectiveTraceIR

Pair = tuple[int, int]

# These wait for their pipe's earlier work and hold up none of its later work, so they form a lane of their own.
_ASIDE = frozenset(("set_event", "release_lock", "signal_cores"))


class Order:
    """Owns the happens-before order of one trace. Ask many questions in one call: each call may cost a pass over
    every edge between cores."""

    def __init__(self, trace: CollectiveTraceIR) -> None:
        actions, device = trace.actions, trace.device
        self._instance: Sequence[int] = actions.column("instance")
        self._pipe: Sequence[str] = actions.column("pipe")
        self._in_order = {device.scalar_pipe, *device.in_order}
        used = set(zip(self._pipe, actions.column("operation")))
        used = {(pipe, name) for pipe, name in used if pipe in device.pipes and name != "gather_cores"}
        lanes = sorted({(pipe, name in _ASIDE) for pipe, name in used})
        self._slots = {(pipe, name): lanes.index((pipe, name in _ASIDE)) for pipe, name in used}
        self._width = len(lanes)
        self._lane = array("q")
        self._clock: list[tuple[int, ...]] = []  # by slot; empty for an action outside its core's lanes
        self._anchor = array("q")  # the action whose cross-core clock this one shares, or -1
        self._tails = [-1] * (len(trace.instances) * self._width)
        self._completions: dict[int, list[int]] = {}
        self._has_issue_edge = bytearray(len(actions))
        self._clocks = CrossCoreClocks(self._lanes_behind)
        self._read_edges(trace)

    def finishes_before(self, pairs: Sequence[Pair]) -> list[bool]:
        """For each (a, b), whether a has finished when b starts, in every schedule."""
        instance, pipe, in_order = self._instance, self._pipe, self._in_order
        answers = [False] * len(pairs)
        open_questions: list[tuple[int, int, int, int]] = []
        for index, (first, second) in enumerate(pairs):
            if first >= second:
                continue
            if instance[first] == instance[second] and pipe[first] == pipe[second] and pipe[first] in in_order:
                answers[index] = True
            else:
                witnesses = self._completions.get(first, ()) if self._has_issue_edge[first] else (first,)
                answers[index] = self._any_reaches(witnesses, second, index, open_questions)
        return self._settle(answers, open_questions)

    def _any_reaches(
        self, sources: Sequence[int], target: int, index: int, open_questions: list[tuple[int, int, int, int]]
    ) -> bool:
        lane, clock = self._lane, self._clock[target]
        first_lane = self._instance[target] * self._width
        for source in sources:
            slot = lane[source] - first_lane
            if clock[slot] >= source if 0 <= slot < len(clock) else source <= target and lane[source] == lane[target]:
                return True
        anchor = self._anchor[target]
        for source in sources:
            if source < anchor:
                open_questions.append((anchor, lane[source], source, index))
        return False

    def _settle(self, answers: list[bool], open_questions: list[tuple[int, int, int, int]]) -> list[bool]:
        for index in self._clocks.confirmed(open_questions):
            answers[index] = True
        return answers

    def _lanes_behind(self, action: int) -> list[Pair]:
        """(lane, newest id) for what reaches an action without leaving its core."""
        clock = self._clock[action]
        if not clock:
            return [(self._lane[action], action)]
        first_lane = self._instance[action] * self._width
        return [(first_lane + slot, newest) for slot, newest in enumerate(clock) if newest >= 0]

    def _read_edges(self, trace: CollectiveTraceIR) -> None:
        edges = zip(*(trace.edges.column(name) for name in ("source", "target", "order")))
        edge = next(edges, None)
        # A release marker is no part of its pipe's chain, and there is one for every flag: look through it.
        markers: dict[int, list[tuple[int, str]]] = {}
        completions, has_issue_edge = self._completions, self._has_issue_edge
        columns = zip(trace.actions.column("kind"), trace.actions.column("operation"))
        for action, (kind, operation) in enumerate(columns):
            incoming: list[tuple[int, str]] = []
            while edge is not None and edge[1] == action:
                source, _, order = edge
                if source in markers:
                    incoming += markers[source] if order != "none" else ()
                elif order != "none":
                    incoming.append((source, order))
                edge = next(edges, None)
            if kind == "notify_record":
                markers[action] = incoming
                self._place(action, [], None)
                continue
            for source, order in incoming:
                if order == "issue":
                    has_issue_edge[source] = 1
                else:
                    completions.setdefault(source, []).append(action)
            self._place(action, [source for source, _ in incoming], self._slots.get((self._pipe[action], operation)))

    def _place(self, action: int, sources: list[int], slot: int | None) -> None:
        """Give an action its lane, its clock within the core and its anchor."""
        if slot is None or not self._place_on_pipe(action, sources, slot):
            tails, lanes = self._tails, self._lane
            lane = next((lanes[s] for s in sources if not self._clock[s] and tails[lanes[s]] == s), len(tails))
            tails[lane : lane + 1] = (action,)
            lanes.append(lane)
            self._clock.append(())
            self._anchor.append(action)
            self._clocks.add(action, {self._anchor[source] for source in sources}, sources)

    def _place_on_pipe(self, action: int, sources: list[int], slot: int) -> bool:
        """False if the edges do not put the action after the previous one on its pipe."""
        clocks, anchors, instances = self._clock, self._anchor, self._instance
        instance = instances[action]
        merged: list[int] = []
        foreign: list[int] = []
        for source in sources:
            clock = clocks[source]
            if not clock or instances[source] != instance:
                foreign.append(source)
            else:
                merged = [a if a > b else b for a, b in zip(merged, clock)] if merged else list(clock)
        merged = merged or [-1] * self._width
        lane = instance * self._width + slot
        if merged[slot] != self._tails[lane]:
            return False
        merged[slot] = self._tails[lane] = action
        inherited = {anchors[source] for source in sources}
        anchor = max(inherited, default=-1)
        if foreign or (len(inherited) > 1 and not self._covers(anchor, inherited)):
            anchor = action
            self._clocks.add(action, inherited, foreign)
        self._lane.append(lane)
        clocks.append(tuple(merged))
        anchors.append(anchor)
        return True

    def _covers(self, newest: int, anchors: set[int]) -> bool:
        clock = self._clock[newest]
        return all(anchor < 0 or clock[self._lane[anchor] % self._width] >= anchor for anchor in anchors)
