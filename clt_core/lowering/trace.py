"""A finished simulation becomes CollectiveTraceIR and each core's CoreExecutionIR."""

from __future__ import annotations

from array import array
from collections.abc import Container, Iterable, Iterator
from itertools import chain, compress
from typing import Any

import attrs

from clt_core.ir.collective_trace import (
    LOCAL_BUFFER,
    Access,
    Action,
    CollectiveTraceIR,
    Device,
    FinalRange,
    Mark,
    Request,
    Site,
    SyncObject,
    Term,
    Wait,
)
from clt_core.ir.core_execution import CoreExecutionIR, CoreExecutions, PathRun
from clt_core.ir.diagnostic import Assumption
from clt_core.ir.table import Table
from clt_core.lowering.graph import Graph
from clt_core.machine.memory.global_memory import Buffer
from clt_core.machine.memory.writes import HostWrite
from clt_core.machine.record.recorder import LOCAL, WHOLE_CACHE, Numbering
from clt_core.machine.run.execution import Execution
from clt_core.machine.run.simulation import Simulation
from clt_core.values.content import Computed, Input, Piece, Reduction, Undefined
from clt_core.values.lanes import known_bytes


class Lowering:
    """Owns the step from one execution's record to its IRs. Unless it keeps `failed_passes`, it uses the record up."""

    def __init__(self, simulation: Simulation, execution: Execution, *, failed_passes: bool) -> None:
        self._simulation, self._execution, self._is_last = simulation, execution, not failed_passes
        self._recorder = recorder = execution.recorder
        results = execution.wait_results
        dropped = recorder.withdrawn if failed_passes else recorder.withdrawn | results.failed
        self._waits = sorted(
            (wait for wait in results.waits if wait.action not in dropped), key=lambda wait: wait.action
        )
        self._graph = Graph(recorder, self._waits, dropped, execution.fabric.unconfirmed)
        self._number = self._graph.number

    def trace(self) -> CollectiveTraceIR:
        simulation, execution, recorder, number = self._simulation, self._execution, self._recorder, self._number
        case, dialect = simulation.case, simulation.dialect
        site_ids = {site: index for index, site in enumerate(recorder.sites)}
        actions = self._graph.actions()
        accesses, requests = self._accesses(actions), self._requests(actions)
        if self._is_last:
            recorder.free_rows()
        expects = any(launch.expect for launch in case.launches)
        return CollectiveTraceIR(
            artifact=simulation.kernel.artifact,
            device=Device(
                dialect.id,
                tuple(dialect.pipes.values()),
                dialect.scalar_pipe,
                dialect.in_order_pipes,
                dialect.cache_line,
                dialect.atom_size,
            ),
            ranks=case.ranks,
            seed=execution.timing.seed,
            status=execution.status,
            verdict=execution.verdict,
            instances=tuple(recorder.instances),
            sites=tuple(
                Site(
                    site_ids[site],
                    site.point.frame,
                    site.point.name,
                    site_ids.get(site.caller, -1) if site.caller else -1,
                )
                for site in recorder.sites
                if site.point
            ),
            actions=actions,
            accesses=accesses,
            edges=self._graph.edges(),
            sync_objects=Table.of(SyncObject, (_sync_object(*key) for key in recorder.sync_objects)),
            waits=Table.of(Wait, self._wait_rows()),
            requests=requests,
            final_ranges=()
            if expects
            else tuple(row for buffer in self._execution.memory.buffers for row in self._final(buffer)),
            leftovers=tuple(recorder.leftovers),
            notes=tuple(
                attrs.evolve(note, action=number[note.action]) for note in recorder.notes if number[note.action] >= 0
            ),
            assumptions=tuple(Assumption(*item) for item in sorted(recorder.assumptions.items())),
            diagnostics=tuple(execution.diagnostics),
            marks=Table.of(Mark, self._marks()),
        )

    def core_executions(self) -> CoreExecutions:
        number = self._number
        paths: Numbering[tuple[PathRun, ...]] = Numbering()
        waits = {wait.action for wait in self._waits}
        cores = tuple(
            CoreExecutionIR(
                record.log.who.id,
                record.entry,
                record.status,
                record.steps,
                record.returned,
                paths[record.path],
                array("q", (number[action] for action in record.log.actions if number[action] >= 0)),
                array("q", [number[action] for action in record.log.actions if action in waits]),
                record.values,
            )
            for record in self._execution.records
        )
        return CoreExecutions(tuple(self._simulation.program.blocks), tuple(paths), cores)

    def _accesses(self, actions: Table[Action]) -> Table[Access]:
        recorder, buffers = self._recorder, self._execution.memory.buffers
        raw_actions, kinds, places, offsets, lengths, shapes = self._kept(recorder.access_columns(), ())
        owners = array("i", map(self._number.__getitem__, raw_actions))
        columns: dict[str, Any] = {"action": owners, "offset": offsets, "length": lengths}
        columns.update(_spelt(("mode", "path", "detail"), recorder.access_kinds, kinds))
        columns["dimensions"] = list(map(list(recorder.dimensions).__getitem__, shapes))
        names = {LOCAL: LOCAL_BUFFER, WHOLE_CACHE: "", **{buffer.id: buffer.name for buffer in buffers}}
        columns["region"] = list(map(names.__getitem__, places))
        buffer_ranks = [buffer.rank for buffer in buffers]
        instance_ranks, instances = [who.rank for who in recorder.instances], actions.column("instance")
        columns["owner"] = array(
            "i",
            [
                buffer_ranks[place] if place >= 0 else instance_ranks[instances[action]]
                for action, place in zip(owners, places)
            ],
        )
        return Table(Access, columns)

    def _wait_rows(self) -> Iterator[Wait]:
        def final(action: int) -> int:
            return self._number[action] if action >= 0 else action

        for wait in self._waits:
            for word in wait.words:
                place = wait.buffer.rank, wait.buffer.name, word.offset, word.size
                writers = final(word.writer), -1, final(word.overwriter)
                yield Wait(final(wait.action), *place, word.value, *writers, wait.refreshed)

    def _marks(self) -> list[Mark]:
        number = self._number
        marks = [
            Mark(number[each.action], each.reason, each.offset, each.size)
            for each in self._execution.wait_results.exempt
        ]
        marks += [Mark(number[each.action], "repeats", each.offset, each.length) for each in self._recorder.repeats]
        return sorted((mark for mark in marks if mark.action >= 0), key=lambda mark: mark.action)

    def _kept(self, columns: Iterator[array[int]], unwanted: Container[int]) -> list[array[int]]:
        """The rows of the actions that the trace keeps, with each column as narrow as its values allow."""
        actions = next(columns)
        keep = bytes([self._number[action] >= 0 and action not in unwanted for action in actions])
        kept = []
        for values in chain([actions], columns):
            try:
                kept.append(array("i", compress(values, keep)))
            except OverflowError:
                kept.append(array("q", compress(values, keep)))
        return kept

    def _requests(self, actions: Table[Action]) -> Table[Request]:
        recorder, buffers = self._recorder, self._execution.memory.buffers
        rows = self._kept(recorder.request_columns(), self._execution.fabric.unconfirmed)
        raw_actions, kinds, places, offsets, sizes, addresses, shapes = rows
        numbers = array("i", map(self._number.__getitem__, raw_actions))
        columns: dict[str, Any] = {"action": numbers, "bytes": sizes, "offset": offsets, "remote_address": addresses}
        columns.update(_spelt(("transport", "verb", "role", "atomic", "queue", "wire"), recorder.request_kinds, kinds))
        polls = {wait.action for wait in self._waits}
        columns["role"] = [
            "payload" if payload else "poll" if verb == "read" and action in polls else "control"
            for payload, verb, action in zip(columns["role"], columns["verb"], raw_actions)
        ]
        instances = actions.column("instance")
        columns["rank"] = array("i", [recorder.instances[instances[action]].rank for action in numbers])
        columns["peer"] = array("i", [buffers[place].rank for place in places])
        columns["region"] = [buffers[place].name for place in places]
        columns["dimensions"] = list(map(list(recorder.dimensions).__getitem__, shapes))
        return Table(Request, columns)

    def _final(self, buffer: Buffer) -> Iterator[FinalRange]:
        for start, end, source, shift, write in buffer.read(0, buffer.size) if buffer.size else ():
            if type(write) is not HostWrite:
                holds, details = _holding((source, start + shift, end - start))
                yield FinalRange(
                    buffer.rank, buffer.name, start, end - start, holds, self._number[write.action], *details
                )


def _spelt(names: tuple[str, ...], numbering: Iterable[tuple[Any, ...]], numbers: array[int]) -> dict[str, list[Any]]:
    """A column for each part of the keys that these numbers stand for."""
    keys = list(numbering)
    return {name: list(map([key[part] for key in keys].__getitem__, numbers)) for part, name in enumerate(names)}


def _sync_object(kind: Any, key: str | int | tuple[str, str, int]) -> SyncObject:
    return SyncObject(0, kind, "{}>{}#{}".format(*key) if isinstance(key, tuple) else str(key))


def _holding(piece: Piece) -> tuple[Any, tuple[Any, ...]]:
    source, offset, length = piece
    if type(source) is Input:
        return "input", ((Term(source.rank, source.region, offset, source.launch),),)
    if type(source) is Reduction:
        inputs = [(term, shift) for term, shift in source.terms if type(term) is Input]
        if len(inputs) < len(source.terms):
            return "computed", ()
        terms = tuple(Term(term.rank, term.region, offset + shift, term.launch) for term, shift in inputs)
        return "reduction", (terms, source.op, source.dtype.name)
    if type(source) is Computed:
        return "computed", ()
    undefined = type(source) is Undefined or known_bytes([(source, offset, min(length, 1 << 16))]) is None
    return "undefined" if undefined else "concrete", ()
