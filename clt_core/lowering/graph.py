"""The trace's actions and edges: fruitless passes are taken out, and each wait is tied to what released it."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Any

from clt_core.ir import collective_trace as ir
from clt_core.ir.collective_trace import Action, ActionKind, EdgeKind
from clt_core.ir.table import Table
from clt_core.machine.record.edges import (
    KIND_OF_CODE,
    ORDER_OF_CODE,
    Edge,
    after_finish,
    code_of,
    edge,
    is_data,
    rerouted,
    source_of,
    waits_for_finish,
)
from clt_core.machine.record.recorder import Recorder
from clt_core.machine.waits.results import FoundWait


class Graph:
    """Owns the trace's numbering of actions: `number` maps a recorded action to its id in the trace, or to -1."""

    def __init__(self, recorder: Recorder, waits: list[FoundWait], dropped: set[int], unconfirmed: set[int]) -> None:
        self._recorder, self._labels, self._dropped = recorder, recorder.labels, dropped
        self.number = array("i", [-1]) * recorder.count
        self._waits = {wait.action: wait for wait in waits}
        self._releases: dict[int, int] = {}  # the sync object of each write that released a wait by landing whole
        for wait in waits:
            for write, whole in wait.releasers.items():
                if whole and recorder.label_of(write.action)[0] != "host":
                    self._releases[write.action] = self._flag(wait)
        self._overrides: dict[int, tuple[ActionKind, int]] = {
            wait.action: ("notify_wait", self._flag(wait)) for wait in waits
        }
        self._overrides.update(recorder.relabelled)
        self._overrides.update((action, ("unknown_device_action", -1)) for action in unconfirmed)
        self._rows = array("i")  # label, instance, site, sync
        self._sources, self._targets, self._codes = array("i"), array("i"), bytearray()
        self._build()

    def _flag(self, wait: FoundWait) -> int:
        place = f"{wait.buffer.rank}/{wait.buffer.name}+{wait.words[0].offset}"
        return self._recorder.sync_objects["gm_polling_flag", place]

    def _build(self) -> None:
        recorder, number, rows, dropped = self._recorder, self.number, self._rows, self._dropped
        add_source, add_target, add_code = self._sources.append, self._targets.append, self._codes.append
        special = dropped | self._overrides.keys() | self._releases.keys()
        # What an edge from a dropped action stands for; for a wait, what an edge from its start stands for.
        stand_ins: dict[int, list[Edge]] = {}
        count = 0
        for action, (row, edges) in enumerate(zip(zip(*recorder.action_columns()), recorder.edge_lists())):
            for each in edges:
                if source_of(each) in stand_ins:
                    edges = _bypass(edges, stand_ins, dropped)
                    break
            plain = action not in special
            if not plain and (action in dropped or action in self._waits):
                edges = stand_ins[action] = [each for each in edges if not is_data(each)]
                if action in dropped:
                    continue
            number[action] = count
            for each in edges:
                add_source(number[source_of(each)])
                add_target(count)
                add_code(code_of(each))
            rows.extend(row)
            count += 1 if plain else self._finish_special(action, count)

    def _finish_special(self, action: int, number: int) -> int:
        """Give the row just added its final kind, release edges and marker. Returns how many rows it now has."""
        rows, labels = self._rows, self._labels
        kind, operation, pipe = labels.by_number[rows[-4]]
        if action in self._overrides:
            override, rows[-1] = self._overrides[action]
            keep = kind == "unknown_device_action" or (operation == "scalar_atomic" and override == "notify_wait")
            rows[-4] = labels[kind if keep else override, operation, pipe]
        for write, whole in self._waits[action].releasers.items() if action in self._waits else ():
            # A write of which only some atoms were seen is known to have started, and no more.
            source = self.number[write.action] + (whole and write.action in self._releases)
            self._add_edge(edge(source, self._release_kind(write.action, action), finished=whole), number)
        if action not in self._releases:
            return 1
        rows.extend((labels["notify_record", "flag", pipe], rows[-3], rows[-2], self._releases[action]))
        self._add_edge(after_finish(number), number + 1)
        return 2

    def _release_kind(self, writer: int, waiter: int) -> EdgeKind:
        recorder = self._recorder
        if recorder.label_of(writer)[0] == "queue_completion":
            return "queue_credit"
        return "sync" if recorder.instance_of(writer).rank == recorder.instance_of(waiter).rank else "remote_completion"

    def _add_edge(self, into: Edge, target: int) -> None:
        self._sources.append(source_of(into))
        self._targets.append(target)
        self._codes.append(code_of(into))

    def actions(self) -> Table[Action]:
        labels, rows = self._rows[0::4], self._rows
        columns: dict[str, Any] = {"instance": rows[1::4], "site": rows[2::4], "sync": rows[3::4]}
        for name, words in zip(("kind", "operation", "pipe"), zip(*self._labels)):
            columns[name] = list(map(words.__getitem__, labels))
        del rows[:]
        return Table(Action, columns)

    def edges(self) -> Table[ir.Edge]:
        kinds, orders = (list(map(words.__getitem__, self._codes)) for words in (KIND_OF_CODE, ORDER_OF_CODE))
        return Table(ir.Edge, {"source": self._sources, "target": self._targets, "kind": kinds, "order": orders})


def _bypass(edges: Sequence[Edge], stand_ins: dict[int, list[Edge]], dropped: set[int]) -> list[Edge]:
    """The same order, without going through dropped actions.

    A wait stands for its last pass, which starts after the releasing write. What was merely issued after the wait's
    read has no such guarantee, so it bypasses the wait too.
    """
    strongest: dict[int, Edge] = {}
    data = []
    for each in edges:
        source = source_of(each)
        if is_data(each):
            if source not in dropped:
                data.append(each)
            continue
        is_bypassed = source in stand_ins and (source in dropped or not waits_for_finish(each))
        for kept in [rerouted(each, inner) for inner in stand_ins[source]] if is_bypassed else [each]:
            if waits_for_finish(kept) >= waits_for_finish(strongest.setdefault(source_of(kept), kept)):
                strongest[source_of(kept)] = kept
    return data + list(strongest.values())
