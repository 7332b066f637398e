"""The outcome of an execution becomes CollectiveTraceIR and each core's CoreExecutionIR."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from typing import Any

import attrs
import numpy as np

from clt_core.ir.arrays import Numbers, coded, column_of, numbers
from clt_core.ir.collective_trace import (
    LOCAL_BUFFER,
    Access,
    CollectiveTraceIR,
    Device,
    Mark,
    Request,
    Site,
    SyncObject,
    Wait,
)
from clt_core.ir.core_execution import BlockName, CoreExecutionIR, CoreExecutions, PathRun
from clt_core.ir.diagnostic import Assumption
from clt_core.ir.static_kernel import Artifact
from clt_core.ir.table import Coded, Table
from clt_core.lowering.graph import Graph, indexes
from clt_core.lowering.outcome import Outcome
from clt_core.machine.record.recorder import ACCESS_WIDTH, ACTION_WIDTH, REQUEST_WIDTH, WHOLE_CACHE, Numbering


class Lowering:
    """Owns the step from one execution's record to its IRs."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome, self._recorder = outcome, outcome.recorder
        self._graph = Graph(outcome.recorder, outcome.revisions)
        self._number = self._graph.number
        self._is_wait = np.zeros(self._recorder.count, np.bool_)
        self._is_wait[indexes(outcome.revisions.releasers)] = True

    def trace(self, artifact: Artifact) -> CollectiveTraceIR:
        outcome, recorder, number = self._outcome, self._recorder, self._number.item
        dialect = outcome.dialect
        marks = (Mark(number(mark.action), mark.kind, mark.offset, mark.length) for mark in outcome.marks)
        return CollectiveTraceIR(
            artifact=artifact,
            device=Device(
                dialect.id,
                tuple(dialect.pipes.values()),
                dialect.scalar_pipe,
                dialect.in_order_pipes,
                dialect.cache_line,
                dialect.atom_size,
            ),
            ranks=outcome.case.ranks,
            seed=outcome.seed,
            status=outcome.status,
            verdict=outcome.verdict,
            instances=tuple(recorder.instances),
            sites=self._sites(),
            edges=self._graph.edges(),
            actions=self._graph.actions(),
            accesses=self._accesses(),
            sync_objects=self._sync_objects(),
            waits=self._waits(),
            requests=self._requests(),
            final_ranges=tuple(attrs.evolve(row, writer=number(row.writer)) for row in outcome.final_ranges),
            leftovers=tuple(recorder.leftovers),
            notes=tuple(
                attrs.evolve(note, action=number(note.action)) for note in recorder.notes if number(note.action) >= 0
            ),
            assumptions=tuple(Assumption(*item) for item in sorted(recorder.assumptions.items())),
            diagnostics=outcome.diagnostics,
            marks=Table.of(Mark, sorted((mark for mark in marks if mark.action >= 0), key=lambda mark: mark.action)),
        )

    def core_executions(self, blocks: Sequence[BlockName]) -> CoreExecutions:
        paths: Numbering[tuple[PathRun, ...]] = Numbering()
        numbered: dict[int, int] = {}  # cores that went the same way share one object, which is slow to hash
        cores = []
        for log, entry, status, steps, returned, path, values in self._outcome.cores:
            if id(path) not in numbered:
                numbered[id(path)] = paths[path]
            recorded = numbers(log.actions)
            ids = self._number[recorded].astype(np.int64)
            actions, waits = (array("q", ids[kept].tobytes()) for kept in (ids >= 0, self._is_wait[recorded]))
            cores.append(
                CoreExecutionIR(log.who.id, entry, status, steps, returned, numbered[id(path)], actions, waits, values)
            )
        return CoreExecutions(tuple(blocks), tuple(paths), tuple(cores))

    def _sites(self) -> tuple[Site, ...]:
        ids = {site: index for index, site in enumerate(self._recorder.sites)}
        return tuple(
            Site(index, site.point.frame, site.point.name, -1 if site.caller is None else ids.get(site.caller, -1))
            for site, index in ids.items()
            if site.point is not None
        )

    def _sync_objects(self) -> Table[SyncObject]:
        objects = self._recorder.sync_objects
        keys = ["{}>{}#{}".format(*key) if isinstance(key, tuple) else str(key) for _, key in objects]
        return Table(SyncObject, {"kind": [kind for kind, _ in objects], "key": keys})

    def _waits(self) -> Table[Wait]:
        columns = Table.empty_columns(Wait)
        for column, values in zip(columns.values(), zip(*self._outcome.waited_words)):
            column.extend(values)
        for name in ("action", "writer", "overwriter"):
            recorded = numbers(columns[name])
            columns[name] = column_of(np.where(recorded >= 0, self._number[recorded], recorded))
        return Table(Wait, columns)

    def _ranks_of(self, actions: Numbers) -> Numbers:
        ranks = np.array([who.rank for who in self._recorder.instances], np.int32)
        return ranks[numbers(self._recorder.actions)[1::ACTION_WIDTH][actions]]

    def _accesses(self) -> Table[Access]:
        outcome, recorder = self._outcome, self._recorder
        actions, kinds, places, offsets, lengths, shapes = numbers(recorder.accesses).reshape(-1, ACCESS_WIDTH).T
        kept = (self._number >= 0)[actions]
        actions, places = actions[kept], places[kept]
        owners = np.array([*outcome.buffer_ranks, -1, -1], np.int32)[places]
        names: Numbering[str] = Numbering()
        regions = np.array([names[name] for name in ("", LOCAL_BUFFER, *outcome.buffer_names)], np.int32)
        columns: dict[str, Any] = {
            "action": column_of(self._number[actions]),
            "owner": column_of(np.where(places >= 0, owners, self._ranks_of(actions))),
            "region": coded(names.by_number, regions[places - WHOLE_CACHE]),
            "offset": column_of(offsets[kept]),
            "length": column_of(lengths[kept]),
            "dimensions": coded(list(recorder.dimensions), shapes[kept]),
            **_parts(("mode", "path", "detail"), recorder.access_kinds, kinds[kept]),
        }
        return Table(Access, columns)

    def _requests(self) -> Table[Request]:
        outcome, recorder = self._outcome, self._recorder
        rows = numbers(recorder.requests).reshape(-1, REQUEST_WIDTH)
        is_kept = self._number >= 0
        is_kept[indexes(outcome.revisions.unconfirmed)] = False
        actions, kinds, places, offsets, sizes, addresses, shapes = rows[is_kept[rows[:, 0]]].T
        roles = [kind.role(in_wait=in_wait) for kind in recorder.request_kinds for in_wait in (False, True)]
        names: Numbering[str] = Numbering()
        regions = np.array([names[name] for name in outcome.buffer_names], np.int32)
        columns: dict[str, Any] = {
            **_parts(("transport", "verb", "role", "atomic", "queue", "wire"), recorder.request_kinds, kinds),
            "role": coded(roles, 2 * kinds + self._is_wait[actions]),
            "action": column_of(self._number[actions]),
            "rank": column_of(self._ranks_of(actions)),
            "peer": column_of(np.array(outcome.buffer_ranks, np.int32)[places]),
            "region": coded(names.by_number, regions[places]),
            "bytes": column_of(sizes),
            "offset": column_of(offsets),
            "remote_address": column_of(addresses),
            "dimensions": coded(list(recorder.dimensions), shapes),
        }
        return Table(Request, columns)


def _parts(names: tuple[str, ...], numbering: Iterable[tuple[Any, ...]], codes: Numbers) -> dict[str, Coded]:
    """A column for each part of the keys that these codes stand for."""
    keys = list(numbering)
    shared = coded(keys, codes).codes
    return {name: Coded([key[part] for key in keys], shared) for part, name in enumerate(names)}
