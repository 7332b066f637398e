"""What the rest of an execution can tell of a group of cores: one core, or all those of one rank in one launch.

If two timings of a group have the same footprint, no other core's timing needs to be tried with both: a race or a hang
between two such variants would show with either one alone.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from clt_core.machine.memory.global_memory import Buffer
from clt_core.machine.memory.history import History
from clt_core.machine.memory.ranges import content_of
from clt_core.machine.memory.writes import Agent, Run, Write
from clt_core.machine.order.happens_before import OUTSIDE, Moment, Operation, Ordering
from clt_core.machine.waits.evaluation import comparable
from clt_core.machine.waits.journal import Look
from clt_core.values.content import Concrete, Fill, is_payload
from clt_core.values.scalars import plain_value
from clt_core.values.spans import Span, joined

Footprint = Hashable
_MOST_PAIRS = 40_000  # of an output and an access


class GlobalAccess(NamedTuple):
    """`runs` have contents only if it is a write. A cache's write-back is a `flush` with no runs."""

    operation: Operation
    mode: str
    buffer: Buffer | None
    runs: list[Run]


class Conduct(NamedTuple):
    """What a group of cores did. `signals` are those that cores outside it can wait for."""

    agents: set[Agent]
    accesses: list[GlobalAccess]
    signals: list[Moment]
    looks: list[Look]


class Audience(NamedTuple):
    """Who can tell what a group does: other cores, by the `histories` that they use, and the devices of queues."""

    histories: set[History]
    has_devices: bool
    rings: Callable[[Buffer, Run], bool]  # whether a device is told of this write


def footprint_of(conduct: Conduct, audience: Audience, ordering: Ordering) -> Footprint | None:
    """At each write that the audience can notice, each signal, and the return: which of their writes the group
    has seen by then, and which bytes it has still to finish with. Then what it leaves in the words that it tests.

    None if that would cost more than the executions that it could save.
    """
    looks, watched = conduct.looks, audience.histories
    polls = {look.read.action for look in looks if look.steers}
    accesses = [access for access in conduct.accesses if access.operation.action not in polls]
    outputs: list[tuple[Moment, Hashable]] = [(signal, "signal") for signal in conduct.signals]
    constants: list[Hashable] = []
    last_writes: dict[History, Write] = {}
    for operation, mode, buffer, runs in sorted(accesses, key=lambda access: access.operation.action):
        if mode == "flush":
            outputs.append((operation, mode))
        elif isinstance(operation, Write) and buffer is not None:
            histories = [history for run in runs for history in buffer.histories_in(run.start, run.end)]
            if not watched.isdisjoint(histories) or any(audience.rings(buffer, run) for run in runs):
                outputs.append((operation, (mode, buffer.id, _written(runs))))
            elif audience.has_devices:  # it may be a descriptor
                constants.append((buffer.id, _written(run for run in runs if not is_payload(run.content))))
            last_writes.update((history, operation) for history in histories if history not in watched)
    if len(outputs) * (len(looks) + len(accesses)) > _MOST_PAIRS:
        return None
    at_outputs = [
        (
            what,
            _seen((look for look in looks if ordering.precedes(look.read, moment)), conduct.agents),
            _bytes(access for access in accesses if not ordering.precedes(access.operation, moment)),
        )
        for moment, what in sorted(outputs, key=lambda output: output[0].action)
    ]
    left = frozenset(_left_by(write, history) for history, write in last_writes.items())
    return (*at_outputs, _seen(looks, conduct.agents), _bytes(accesses), left, *constants)


def _left_by(write: Write, history: History) -> Hashable:
    held = history.before(history.position_of(write) + 1, history.start, history.end)
    values = (plain_value(content_of(held.read(low, high - low))) for low, high in sorted(history.spans))
    return history.start, *(comparable(value) for value in values)


def _seen(looks: Iterable[Look], insiders: set[Agent]) -> Hashable:
    """Of another rank's flag, it is the value that counts, and not which of that rank's blocks wrote it."""
    own_rank = min(insiders)[1]
    return frozenset(
        (write.name, atom)
        if write.update is not None or write.name[0][1] == own_rank
        else (write.name[0][:2], look.buffer.id, atom, _written(write.runs))
        for look in looks
        for word in look.steering_words()
        for write, atom in look.shown
        if (write.name[0] not in insiders or write.instance == OUTSIDE) and word.holds((write, atom))
    )


def _written(runs: Iterable[Run]) -> Hashable:
    return tuple((run.start, *run.content) for run in runs)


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
