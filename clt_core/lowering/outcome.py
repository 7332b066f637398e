"""What lowering needs of a finished execution. The rest, such as memory and the cores' looks, can then be freed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from clt_core.ir.collective_trace import FinalRange, Mark, Term
from clt_core.lowering.revisions import Revisions
from clt_core.machine.memory.global_memory import Buffer
from clt_core.machine.memory.writes import HostWrite
from clt_core.machine.run.execution import Execution
from clt_core.values.content import SYMBOLIC, Computed, Input, Piece, Undefined
from clt_core.values.lanes import known_bytes
from clt_core.values.normal_form import reduced_lanes


class Outcome:
    """The record, and the rows that go with it. Actions still have their recorded numbers.

    With `failed_passes`, the trace is to keep those, for the checks.
    """

    def __init__(self, execution: Execution, *, failed_passes: bool) -> None:
        self.case, self.dialect, self.seed = execution.case, execution.dialect, execution.timing.seed
        self.status, self.verdict, self.diagnostics = execution.status, execution.verdict, tuple(execution.diagnostics)
        self.recorder = recorder = execution.recorder
        results, buffers = execution.wait_results, execution.memory.buffers
        dropped = recorder.withdrawn if failed_passes or not results.failed else recorder.withdrawn | results.failed
        waits = sorted((wait for wait in results.waits if wait.action not in dropped), key=lambda wait: wait.action)
        self.revisions = Revisions(recorder, waits, dropped, execution.fabric.unconfirmed)
        self.buffer_ranks, self.buffer_names = [each.rank for each in buffers], [each.name for each in buffers]
        self.waited_words = [  # with the fields of a Wait
            (wait.action, wait.buffer.rank, wait.buffer.name, offset, size, value, writer, -1, later, wait.refreshed)
            for wait in waits
            for offset, size, value, writer, later in wait.words
        ]
        self.marks = [Mark(each.action, each.reason, each.offset, each.size) for each in results.exempt]
        self.marks += [Mark(each.action, "repeats", each.offset, each.length) for each in recorder.repeats]
        expects = any(launch.expect for launch in self.case.launches)
        self.final_ranges = [] if expects else [row for buffer in buffers for row in _final_ranges(buffer)]
        self.cores = [
            (record.log, record.entry, record.status, record.steps, record.returned, record.path, record.values)
            for record in execution.records
        ]


def _final_ranges(buffer: Buffer) -> Iterator[FinalRange]:
    for start, end, source, shift, write in buffer.read(0, buffer.size) if buffer.size else ():
        if type(write) is not HostWrite:
            holds, details = _holding((source, start + shift, end - start))
            yield FinalRange(buffer.rank, buffer.name, start, end - start, holds, write.action, *details)


def _holding(piece: Piece) -> tuple[Any, tuple[Any, ...]]:
    source, offset, length = piece
    if type(source) is Input:
        return "input", ((Term(source.rank, source.region, offset, source.launch),),)
    if reduced := reduced_lanes(piece):
        op, dtype, lanes = reduced
        terms = tuple(Term(lane.rank, lane.region, at, lane.launch) for lane, at in lanes if type(lane) is Input)
        if len(terms) == len(lanes):
            return "reduction", (terms, op, dtype.name)
    if isinstance(source, (*SYMBOLIC, Computed)):
        return "computed", ()
    undefined = type(source) is Undefined or known_bytes([(source, offset, min(length, 1 << 16))]) is None
    return "undefined" if undefined else "concrete", ()
