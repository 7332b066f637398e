"""The trace's actions and edges. Whole columns are copied at once; only the rows around waits are taken one by one."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Sequence, Set
from typing import Any

import numpy as np

from clt_core.ir import collective_trace as ir
from clt_core.ir.arrays import Numbers, coded, column_of, numbers
from clt_core.ir.collective_trace import Action
from clt_core.ir.table import Coded, Table
from clt_core.lowering.revisions import Revisions, overridden
from clt_core.machine.record.edges import (
    AFTER_FINISH,
    CODE,
    DATA,
    KIND_OF_CODE,
    ORDER_OF_CODE,
    SHIFT,
    Edge,
    edge,
    rerouted,
    waits_for_finish,
)
from clt_core.machine.record.recorder import ACTION_WIDTH, Label, Numbering, Recorder


def indexes(actions: Collection[int]) -> Numbers:
    return np.fromiter(actions, np.int64, len(actions))


class Graph:
    """Owns the trace's numbering of actions: `number` maps a recorded action to its id in the trace, or to -1."""

    def __init__(self, recorder: Recorder, revisions: Revisions) -> None:
        self._recorder, self._revisions = recorder, revisions
        self._copies = np.ones(recorder.count, np.int8)  # a write with a marker becomes two rows
        self._copies[indexes(revisions.markers)] = 2
        self._copies[indexes(revisions.dropped)] = 0
        self.number = np.where(self._copies, np.cumsum(self._copies, dtype=np.int32) - self._copies, np.int32(-1))

    def actions(self) -> Table[Action]:
        recorder, revisions = self._recorder, self._revisions
        rows = numbers(recorder.actions).reshape(-1, ACTION_WIDTH)
        stamps, instances = (np.repeat(rows[:, field].view(np.int32), self._copies) for field in range(2))
        labels: Numbering[Label] = Numbering()
        by_stamp = [(labels[label], site, sync) for label, site, sync in recorder.stamps.by_number]
        label, site, sync = (part[stamps] for part in np.array(by_stamp, np.int32).reshape(-1, 3).T)

        marked = self.number[indexes(revisions.markers)] + 1
        label[marked] = [labels["notify_record", "flag", labels.by_number[old][2]] for old in label[marked].tolist()]
        sync[marked] = list(revisions.markers.values())
        changed, overrides = self.number[indexes(revisions.overrides)], revisions.overrides.values()
        label[changed] = [
            labels[overridden(labels.by_number[old], kind)]
            for old, (kind, _) in zip(label[changed].tolist(), overrides)
        ]
        sync[changed] = [each for _, each in overrides]

        columns: dict[str, Any] = {"instance": column_of(instances), "site": column_of(site), "sync": column_of(sync)}
        codes = coded(labels.by_number, label).codes
        for part, name in enumerate(("kind", "operation", "pipe")):
            columns[name] = Coded([words[part] for words in labels], codes)
        return Table(Action, columns)

    def edges(self) -> Table[ir.Edge]:
        recorder, number = self._recorder, self.number
        recorded = numbers(recorder.edges)
        counts = np.diff(numbers(recorder.actions)[ACTION_WIDTH - 1 :: ACTION_WIDTH], prepend=np.uint32(0))
        targets = np.repeat(np.arange(recorder.count, dtype=np.int32), counts)
        sources, codes = (recorded >> np.uint64(SHIFT)).astype(np.int32), recorded.astype(np.uint8) & CODE
        revised = self._rows_to_revise(sources, targets)
        is_copied = (~revised & (number >= 0))[targets]
        sources = number[sources[is_copied]]
        targets, codes = number[targets[is_copied]], codes[is_copied]

        into, made = self._revised_edges(np.flatnonzero(revised).tolist())
        order = np.argsort(into, kind="stable")
        into, made = into[order].astype(np.int32), made[order]
        places = np.searchsorted(targets, into)
        kinds = coded(KIND_OF_CODE, np.insert(codes, places, made & CODE))
        return Table(
            ir.Edge,
            {
                "source": column_of(np.insert(sources, places, made >> SHIFT)),
                "target": column_of(np.insert(targets, places, into)),
                "kind": kinds,
                "order": Coded(ORDER_OF_CODE, kinds.codes),
            },
        )

    def _rows_to_revise(self, sources: Numbers, targets: Numbers) -> Numbers:
        """Waits, dropped actions, and those that follow either. An undone pass counts only if something follows it."""
        revised, withdrawn = self.number < 0, np.zeros(len(self.number), np.bool_)
        revised[indexes(self._revisions.releasers)] = True
        revised[targets[revised[sources]]] = True
        withdrawn[indexes(self._recorder.withdrawn)] = True
        return revised & ~withdrawn if withdrawn[targets[withdrawn[sources]]].all() else revised

    def _revised_edges(self, actions: list[int]) -> tuple[Numbers, Numbers]:
        """The targets and the edges of these actions, of waits' releases and of markers, numbered as in the trace."""
        revisions, number, edges_of = self._revisions, self.number, self._recorder.edges_of
        dropped, releasers, markers = revisions.dropped, revisions.releasers, revisions.markers
        # What an edge from a dropped action stands for; for a wait, what an edge from its start stands for.
        stand_ins: dict[int, list[Edge]] = {}
        targets, edges, from_markers = array("q"), array("q"), array("q")
        for action in actions:
            found = edges_of(action)
            for each in found:
                if each >> SHIFT in stand_ins:
                    found = _bypass(found, stand_ins, dropped)
                    break
            if action in releasers or action in dropped:
                found = stand_ins[action] = [each for each in found if each & CODE != DATA]
                if action in dropped:
                    continue
            edges.extend(list(found))
            for write, kind, whole in releasers.get(action, ()):
                if whole and write in markers:
                    from_markers.append(len(edges))
                edges.append(edge(write, kind, finished=whole))
            targets.extend([action] * (len(edges) - len(targets)))
        sources = number[numbers(edges) >> SHIFT].astype(np.int64)
        sources[numbers(from_markers)] += 1
        marked = number[indexes(markers)].astype(np.int64)
        made = sources << SHIFT | numbers(edges) & CODE, marked << SHIFT | AFTER_FINISH
        return np.concatenate([number[numbers(targets)], marked + 1]), np.concatenate(made)


def _bypass(edges: Sequence[Edge], stand_ins: dict[int, list[Edge]], dropped: Set[int]) -> list[Edge]:
    """The same order, without going through dropped actions.

    A wait stands for its last pass, which starts after the releasing write. What was merely issued after the wait's
    read has no such guarantee, so it bypasses the wait too.
    """
    strongest: dict[int, Edge] = {}
    data = []
    for each in edges:
        source = each >> SHIFT
        if each & CODE == DATA:
            if source not in dropped:
                data.append(each)
            continue
        is_bypassed = source in stand_ins and (source in dropped or not waits_for_finish(each))
        for kept in [rerouted(each, inner) for inner in stand_ins[source]] if is_bypassed else [each]:
            held = strongest.setdefault(kept >> SHIFT, kept)
            if held != kept and waits_for_finish(kept) >= waits_for_finish(held):
                strongest[kept >> SHIFT] = kept
    return data + list(strongest.values())
