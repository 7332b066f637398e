"""A finished simulation becomes CollectiveTraceIR and each core's CoreExecutionIR."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from itertools import compress
from typing import Any

import attrs

from clt_core.execution.memory import Buffer
from clt_core.execution.ordering import HostWrite
from clt_core.execution.recorder import ACCESS_WIDTH, LOCAL, WHOLE_CACHE, Numbering
from clt_core.execution.simulation import Simulation
from clt_core.ir.collective_trace import (
    LOCAL_BUFFER,
    Access,
    Action,
    CollectiveTraceIR,
    Device,
    FinalRange,
    Request,
    Site,
    SyncObject,
    Term,
    Wait,
)
from clt_core.ir.core_execution import CoreExecutionIR, CoreExecutions, PathRun
from clt_core.ir.diagnostic import Assumption
from clt_core.ir.table import Table
from clt_core.lowering.fruitless import fruitless_actions
from clt_core.lowering.graph import Graph
from clt_core.values.content import Computed, Input, Piece, Reduction, Undefined
from clt_core.values.lanes import known_bytes


class Lowering:
    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._world = world = simulation.world
        self._recorder = recorder = world.recorder
        logs = {record.instance: record.log for record in simulation.records}
        dropped = fruitless_actions(recorder, simulation.waits, logs)
        self._graph = Graph(recorder, simulation.waits, dropped, world.fabric.unconfirmed)
        self._number = self._graph.number
        self._waits = sorted((wait for wait in simulation.waits if not wait.void), key=lambda wait: wait.action)

    def trace(self) -> CollectiveTraceIR:
        simulation, recorder, number = self._simulation, self._recorder, self._number
        case, dialect = simulation.case, simulation.dialect
        actions = self._graph.actions()
        expects = any(launch.expect for launch in case.launches)
        return CollectiveTraceIR(
            artifact=simulation.kernel.artifact,
            device=Device(
                dialect.id,
                tuple(dialect.pipes.values()),
                dialect.scalar_pipe,
                dialect.in_order_pipes,
                dialect.cache_line,
            ),
            ranks=case.ranks,
            seed=simulation.seed,
            status=simulation.status,
            verdict=simulation.verdict,
            instances=tuple(recorder.instances),
            sites=tuple(
                Site(site.id, site.point.frame, site.point.name, -1 if site.caller is None else site.caller.id)
                for site in recorder.sites
                if site.point
            ),
            actions=actions,
            accesses=self._accesses(actions),
            edges=self._graph.edges(),
            sync_objects=Table.of(SyncObject, (SyncObject(0, *key) for key in recorder.sync_objects)),  # type: ignore[arg-type]
            waits=Table.of(Wait, self._wait_rows()),
            requests=self._requests(),
            final_ranges=()
            if expects
            else tuple(row for buffer in self._world.memory.buffers for row in self._final(buffer)),
            leftovers=tuple(recorder.leftovers),
            notes=tuple(
                attrs.evolve(note, action=number[note.action]) for note in recorder.notes if number[note.action] >= 0
            ),
            assumptions=tuple(Assumption(*item) for item in sorted(recorder.assumptions.items())),
            diagnostics=tuple(simulation.diagnostics),
        )

    def core_executions(self) -> CoreExecutions:
        number = self._number
        paths: Numbering[tuple[PathRun, ...]] = Numbering()
        waits = {wait.action for wait in self._waits}
        cores = tuple(
            CoreExecutionIR(
                record.instance,
                record.entry,
                record.status,  # type: ignore[arg-type]
                record.steps,
                record.returned,
                paths[record.path],
                array("q", [number[action] for action in record.log if number[action] >= 0]),
                array("q", [number[action] for action in record.log if action in waits]),
                record.values,
            )
            for record in self._simulation.records
        )
        return CoreExecutions(tuple(self._simulation.program.blocks), tuple(paths), cores)

    def _accesses(self, actions: Table[Action]) -> Table[Access]:
        recorder, buffers = self._recorder, self._world.memory.buffers
        raw = recorder.accesses
        numbers = array("i", map(self._number.__getitem__, raw[0::ACCESS_WIDTH]))
        keep = bytes([number >= 0 for number in numbers])
        manners, places, offsets, lengths, shapes = (
            array("q", compress(raw[field::ACCESS_WIDTH], keep)) for field in range(1, ACCESS_WIDTH)
        )
        owners = array("i", compress(numbers, keep))
        columns: dict[str, Any] = {"action": owners, "offset": offsets, "length": lengths}
        for name, words in zip(("mode", "path", "detail"), list(zip(*recorder.manners)) or [(), (), ()]):
            columns[name] = list(map(words.__getitem__, manners))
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
            writer = wait.writer.action if wait.writer else max((write.action for write in wait.releasers), default=-1)
            place = wait.buffer.rank, wait.buffer.name, wait.offset, wait.size
            dangers = final(writer), final(wait.stale), final(wait.overwriter)
            yield Wait(final(wait.action), *place, wait.value, *dangers, wait.refreshed)

    def _requests(self) -> Table[Request]:
        buffers, number = self._world.memory.buffers, self._number
        polls = {wait.action for wait in self._waits}
        withdrawn = self._world.fabric.unconfirmed
        rows = (
            Request(
                0,
                number[raw.action],
                raw.rank,
                buffers[raw.buffer].rank,
                raw.transport,
                raw.verb,  # type: ignore[arg-type]
                "payload" if raw.payload else "poll" if raw.action in polls and raw.verb == "read" else "control",
                raw.size,
                buffers[raw.buffer].name,
                raw.offset,
                raw.address & (1 << self._simulation.dialect.address_bits) - 1,
                raw.dimensions,
                raw.atomic,
                raw.queue,
                raw.wire,
            )
            for raw in self._recorder.requests
            if number[raw.action] >= 0 and raw.action not in withdrawn
        )
        return Table.of(Request, rows)

    def _final(self, buffer: Buffer) -> Iterator[FinalRange]:
        for start, end, source, shift, write in buffer.read(0, buffer.size) if buffer.size else ():
            if type(write) is not HostWrite:
                holds, details = _holding((source, start + shift, end - start))
                yield FinalRange(
                    buffer.rank, buffer.name, start, end - start, holds, self._number[write.action], *details
                )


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
