"""What other cores can tell of one core's execution.

If two timings of a core have the same footprint, no other core's timing needs to be tried with both: a race or a hang
between two such variants would show with either one alone.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from clt_core.machine.memory.global_memory import Buffer
from clt_core.machine.memory.history import History
from clt_core.machine.memory.writes import Run, Write
from clt_core.machine.order.happens_before import Moment, Operation, Ordering
from clt_core.machine.waits.journal import Look
from clt_core.values.content import Concrete, Fill
from clt_core.values.spans import Span, joined

Footprint = Hashable


class GlobalAccess(NamedTuple):
    """`runs` have contents only if it is a write. A cache's write-back is a `flush` with no runs."""

    operation: Operation
    mode: str
    buffer: Buffer | None
    runs: list[Run]


def footprint_of(
    accesses: list[GlobalAccess], signals: list[Moment], looks: list[Look], watched: set[History], ordering: Ordering
) -> Footprint:
    """At each write that another core has `watched`, each signal, and the start and the return: which writes the
    core has seen by then, and which bytes it has still to finish with."""
    polls = {look.read.action for look in looks if look.steers}
    accesses = [access for access in accesses if access.operation.action not in polls]
    outputs: list[tuple[Moment, Hashable]] = [(signal, "signal") for signal in signals]
    for operation, mode, buffer, runs in accesses:
        if mode == "flush":
            outputs.append((operation, mode))
        elif isinstance(operation, Write) and buffer is not None:
            histories = [history for run in runs for history in buffer.histories_in(run.start, run.end)]
            if not watched.isdisjoint(histories):
                outputs.append(
                    (operation, (operation.name, mode, buffer.id, *((run.start, *run.content) for run in runs)))
                )
    at_outputs = [
        (
            what,
            _seen(look for look in looks if ordering.precedes(look.read, moment)),
            _bytes(access for access in accesses if not ordering.precedes(access.operation, moment)),
        )
        for moment, what in sorted(outputs, key=lambda output: output[0].action)
    ]
    return (*at_outputs, _seen(looks), _bytes(accesses))


def _seen(looks: Iterable[Look]) -> Hashable:
    return frozenset(
        (write.name, atom)
        for look in looks
        for word in look.steering_words()
        for write, atom in look.shown
        if word.holds((write, atom))
    )


def _bytes(accesses: Iterable[GlobalAccess]) -> Hashable:
    """Which bytes are read, and which data is written where, however the moves divide it."""
    spans: dict[Hashable, list[Span]] = {}
    for _, mode, buffer, runs in accesses:
        for start, end, content in runs if buffer else ():
            assert buffer is not None
            if not content:
                spans.setdefault((mode, buffer.id), []).append((start, end))
            for source, offset, size in content:
                # Constants that another core looks at are among the outputs, and the proof checks the rest.
                data = None if type(source) in (Concrete, Fill) else (source, offset - start)
                spans.setdefault((mode, buffer.id, data), []).append((start, start + size))
                start += size
    return frozenset((key, *joined(sorted(found))) for key, found in spans.items())
