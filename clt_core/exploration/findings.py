"""The findings that only a comparison of timings can make."""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from clt_core.evaluator.contract import Site
from clt_core.findings.wording import where, who
from clt_core.ir.collective_trace import Instance
from clt_core.ir.diagnostic import Diagnostic, Place
from clt_core.ir.run import Timings
from clt_core.machine.memory.writes import agent_of
from clt_core.machine.run.execution import Execution
from clt_core.machine.waits.choices import Alternative
from clt_core.machine.waits.journal import Test, looks_in
from clt_core.machine.waits.one_off import one_off_words
from clt_core.machine.waits.visibility import not_after


def time_outs(execution: Execution) -> list[tuple[Instance, Site]]:
    """The waits that gave up though their flag could still have come."""
    found = [(record.log.who, record.gave_up.site) for record in execution.records if record.gave_up]
    records = {agent_of(record.log.who): record for record in execution.records}
    for decision in execution.waits.script.followed:
        record = records[decision.agent]
        if decision.kind == "expire" and not decision.unaided:
            sites = [look.site for look in looks_in(record.events) if look.index == decision.index]
        elif decision.kind == "late":
            readings = (event.latest_clock() for event in record.events if type(event) is Test)
            sites = [reading.site for reading in readings if reading and reading.index == decision.index]
        else:
            continue
        found += [(record.log.who, site) for site in sites[:1]]
    return found


def unsafe_timeout(wait: Place, consequences: Sequence[Diagnostic]) -> Diagnostic:
    first = consequences[0]
    return Diagnostic(
        "unsafe_timeout",
        "error",
        f"the wait by {who(wait)} can give up before its flag arrives, and the kernel carries on into "
        f"{first.code}: {first.message}",
        (wait, *first.places),
        hint="When the wait runs out, stop with a trap or wait again. A slow peer is not a failed one.",
    )


def overwritten_flag(alternative: Alternative, count: int) -> Diagnostic:
    assert alternative.overwrite is not None
    word, waiter, writer = alternative.overwrite
    buffer = word.look.buffer
    flag = f"the flag in bytes [{word.start}, {word.end}) of rank {buffer.rank}'s {buffer.name}"
    at = where(writer.stack, waiter.stack)
    if (waiter.launch, waiter.rank, waiter.block) == (writer.launch, writer.rank, writer.block):
        hint = f"Let the wait finish first: put an all-pipe barrier before the write at {at}."
    else:
        hint = (
            f"Have the waiter acknowledge the flag, and wait for that before the write at {at}; "
            "or use values that only rise, and wait for >=; or give each use a flag of its own."
        )
    return Diagnostic(
        "data_race",
        "error",
        f"{flag} may be overwritten by {who(writer)} before {who(waiter)} sees "
        f"{f'the value {word.value()}' if type(word.value()) is int else 'its value'}; the new value would not "
        "release that wait, which would then hang",
        (attrs.evolve(waiter, label=f"wait on {flag}"), attrs.evolve(writer, label="the write that can hide it")),
        count,
        hint,
    )


def racy_reads(execution: Execution) -> list[Diagnostic]:
    """For an execution that went wrong: the values that a core read once and used, and that could differ."""
    recorder, found = execution.recorder, {}
    looks = [look for record in execution.records for look in looks_in(record.events)]
    for word in one_off_words(looks, execution.waits.spun):
        look = word.look
        parts = [*look.pending, *not_after(look.history, look.read, look.made, execution.waits.ordering)]
        write = next((part[0] for part in parts if word.holds(part) and part[0].changed), None)
        if write is None or look.site in found:
            continue
        reader, writer = recorder.place_of(look.read.action), recorder.place_of(write.action)
        named = f"bytes [{word.start}, {word.end}) of rank {look.buffer.rank}'s {look.buffer.name}"
        found[look.site] = Diagnostic(
            "data_race",
            "error",
            f"{named}: nothing orders the write by {who(writer)} and the read by {who(reader)}, and the kernel uses "
            "whichever value it reads",
            (attrs.evolve(writer, label=f"write of {named}"), attrs.evolve(reader, label=f"read of {named}")),
            hint=f"Put a barrier or a flag between the write at {where(writer.stack, reader.stack)} and the read at "
            f"{where(reader.stack, writer.stack)}, so that the read always sees the same value.",
        )
    return list(found.values())


def partial_coverage(timings: Timings) -> Diagnostic:
    first = timings.open[0]
    return Diagnostic(
        "partial_coverage",
        "error",
        f"not every timing was covered, as --require-all-timings asks: at {first.site}, {first.reason}",
        hint="Allow more executions with --explore N, or check a case with fewer ranks and blocks.",
    )
