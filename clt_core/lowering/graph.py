"""The trace's actions and edges: fruitless passes are taken out, and each wait is tied to what released it."""

from __future__ import annotations

from array import array
from typing import Any

from clt_core.ir.collective_trace import Action, ActionKind, Edge, EdgeKind
from clt_core.ir.table import Table
from clt_core.machine.record.recorder import (
    ACTION_WIDTH,
    COMPLETION,
    DATA,
    EDGE_KINDS,
    EDGE_MASK,
    EDGE_SHIFT,
    FINISHED,
    Recorder,
)
from clt_core.machine.waits.waits import FoundWait

_KIND_OF = [EDGE_KINDS[min(code >> 1, len(EDGE_KINDS) - 1)] for code in range(EDGE_MASK + 1)]
_ORDER_OF = ["none" if code == DATA else "completion" if code & FINISHED else "issue" for code in range(EDGE_MASK + 1)]


class Graph:
    """`number` maps a recorded action to its id in the trace, or to -1."""

    def __init__(self, recorder: Recorder, waits: list[FoundWait], dropped: set[int], unconfirmed: set[int]) -> None:
        self._recorder = recorder
        self._labels = recorder.labels
        self.number = array("i", [-1]) * recorder.count
        self._waits: dict[int, list[FoundWait]] = {}
        self._releases: dict[int, int] = {}  # the sync object of each write that released a wait
        for wait in waits:
            if not wait.void:
                self._waits.setdefault(wait.action, []).append(wait)
                self._releases.update((write.action, self._flag(wait)) for write in wait.releasers)
        self._overrides: dict[int, tuple[ActionKind, int]] = {
            action: ("notify_wait", self._flag(found[0])) for action, found in self._waits.items()
        }
        self._overrides.update(recorder.relabelled)
        self._overrides.update((action, ("unknown_device_action", -1)) for action in unconfirmed)
        self._rows = array("i")  # label, instance, site, sync
        self._sources, self._targets, self._codes = array("i"), array("i"), bytearray()
        self._build(dropped)
        del recorder.actions[:], recorder.edges[:]  # so that the record and the trace are never both held whole

    def _flag(self, wait: FoundWait) -> int:
        return self._recorder.sync_objects["gm_polling_flag", f"{wait.buffer.rank}/{wait.buffer.name}+{wait.offset}"]

    def _build(self, dropped: set[int]) -> None:
        recorder, number, rows = self._recorder, self.number, self._rows
        raw, raw_edges = recorder.actions, recorder.edges
        add_source, add_target, add_code = self._sources.append, self._targets.append, self._codes.append
        special = dropped | self._overrides.keys() | self._releases.keys()
        # What an edge from a dropped action stands for; for a wait, what an edge from its start stands for.
        stand_ins: dict[int, list[int]] = {}
        handed_on: dict[int, list[int]] = {}  # order that a wait's own fruitless passes put before its last one
        count = start = 0
        for action in range(recorder.count):
            at = action * ACTION_WIDTH
            end = raw[at + 4]
            edges: Any = raw_edges[start:end]
            start = end
            for edge in edges:
                if edge >> EDGE_SHIFT in stand_ins:
                    edges = _bypass(edges, stand_ins, dropped, handed_on)
                    break
            plain = action not in special
            if not plain:
                if action in dropped or action in self._waits:
                    edges = stand_ins[action] = [edge for edge in edges if edge & EDGE_MASK != DATA]
                if action in dropped:
                    continue
                edges = self._as_first_pass(action, edges, stand_ins, handed_on, dropped)
            number[action] = count
            for edge in edges:
                add_source(number[edge >> EDGE_SHIFT])
                add_target(count)
                add_code(edge & EDGE_MASK)
            rows.extend(raw[at : at + 4])
            count += 1 if plain else self._finish_special(action, count)

    def _as_first_pass(
        self,
        action: int,
        edges: list[int],
        stand_ins: dict[int, list[int]],
        handed_on: dict[int, list[int]],
        dropped: set[int],
    ) -> list[int]:
        """A wait begins with its first pass, which a barrier in the loop has not yet ordered."""
        first = min((min(wait.fruitless) for wait in self._waits.get(action, ()) if wait.fruitless), default=-1)
        if first not in dropped:
            return edges
        late = [edge for edge in edges if edge >> EDGE_SHIFT > first]
        handed_on[action] = [edge for edge in edges if edge not in late and edge not in stand_ins[first]]
        return stand_ins[first] + late

    def _finish_special(self, action: int, number: int) -> int:
        """Give the row just added its final kind, release edges and marker. Returns how many rows it now has."""
        rows, labels = self._rows, self._labels
        kind, operation, pipe = self._label(rows[-4])
        if action in self._overrides:
            override, rows[-1] = self._overrides[action]
            keep = kind == "unknown_device_action" or (operation == "scalar_atomic" and override == "notify_wait")
            rows[-4] = labels[kind if keep else override, operation, pipe]
        releasers = {write.action: None for wait in self._waits.get(action, ()) for write in wait.releasers}
        for writer in releasers:
            self._add_edge(
                self.number[writer] + 1, number, EDGE_KINDS.index(self._release_kind(writer, action)) << 1 | FINISHED
            )
        if action not in self._releases:
            return 1
        rows.extend((labels["notify_record", "flag", pipe], rows[-3], rows[-2], self._releases[action]))
        self._add_edge(number, number + 1, COMPLETION)
        return 2

    def _label(self, number: int) -> tuple[ActionKind, str, str]:
        return list(self._labels)[number]

    def _release_kind(self, writer: int, waiter: int) -> EdgeKind:
        recorder = self._recorder
        if self._label(recorder.actions[writer * ACTION_WIDTH])[0] == "queue_completion":
            return "queue_credit"
        ranks = [recorder.instances[recorder.instance_of(action)].rank for action in (writer, waiter)]
        return "sync" if ranks[0] == ranks[1] else "remote_completion"

    def _add_edge(self, source: int, target: int, code: int) -> None:
        self._sources.append(source)
        self._targets.append(target)
        self._codes.append(code)

    def actions(self) -> Table[Action]:
        labels, rows = self._rows[0::4], self._rows
        columns: dict[str, Any] = {"instance": rows[1::4], "site": rows[2::4], "sync": rows[3::4]}
        for name, words in zip(("kind", "operation", "pipe"), zip(*self._labels)):
            columns[name] = list(map(words.__getitem__, labels))
        del rows[:]
        return Table(Action, columns)

    def edges(self) -> Table[Edge]:
        kinds, orders = (list(map(words.__getitem__, self._codes)) for words in (_KIND_OF, _ORDER_OF))
        return Table(Edge, {"source": self._sources, "target": self._targets, "kind": kinds, "order": orders})


def _bypass(
    edges: list[int], stand_ins: dict[int, list[int]], dropped: set[int], handed_on: dict[int, list[int]]
) -> list[int]:
    """The same order, without going through dropped actions.

    A wait stands for its last pass, which starts after the releasing write. What was merely issued after the wait's
    read has no such guarantee, so it bypasses the wait too.
    """
    strongest: dict[int, int] = {}
    data = []
    for edge in edges:
        source, code = edge >> EDGE_SHIFT, edge & EDGE_MASK
        if code == DATA:
            if source not in dropped:
                data.append(edge)
            continue
        if source in stand_ins and (source in dropped or not code & FINISHED):
            replacements = [inner & ~EDGE_MASK | code & ~FINISHED | inner & FINISHED for inner in stand_ins[source]]
        else:
            replacements = [edge, *handed_on.get(source, ())]
        for kept in replacements:
            if kept & FINISHED >= strongest.setdefault(kept >> EDGE_SHIFT, kept) & FINISHED:
                strongest[kept >> EDGE_SHIFT] = kept
    return data + list(strongest.values())
