"""Says, when no core can go on, who waits for what."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from clt_core.evaluator.contract import Site
from clt_core.ir.diagnostic import Diagnostic
from clt_core.machine.memory.ranges import content_of
from clt_core.machine.order.ordering import HostWrite
from clt_core.machine.record.recorder import stack_of
from clt_core.machine.run.core import Core
from clt_core.machine.run.host import CoreRecord, Host
from clt_core.machine.run.world import World
from clt_core.machine.waits.sightings import Sighting
from clt_core.values.content import Content
from clt_core.values.scalars import from_content

_SHOWN = 6


def describe_deadlock(world: World, hosts: list[Host], records: list[CoreRecord]) -> Diagnostic:
    """One place for each instruction at which cores wait."""
    groups: dict[object, list[Core]] = {}
    for host in hosts:
        for core in host.running:
            groups.setdefault(stack_of(_waiting_site(core)), []).append(core)
    places = []
    lines = []
    for cores in groups.values():
        for core in cores[:2]:
            lines.append(f"{_name(world, core.instance)} {_reason(world, hosts[core.rank], core)}")
        places.append(world.recorder.place(cores[0].instance, _waiting_site(cores[0]), "waits"))
        if len(cores) > 2:
            lines.append(f"at the same instruction: {_listed(_name(world, core.instance) for core in cores[2:])}")
    stuck = sum(len(host.running) for host in hosts)
    latest = {(who.rank, who.block, who.sub_block): who.id for who in world.recorder.instances}
    current = set(latest.values())
    done = [_name(world, record.instance) for record in records if record.instance in current]
    lines.append(f"finished: {_listed(done) if done else 'none'}")
    if world.scheduler.out_of_budget:
        lines.append("a loop that counts its passes was still going; --set limits.steps=N gives it longer")
    message = f"{stuck} {'core waits' if stuck == 1 else 'cores wait'} for ever:\n  " + "\n  ".join(lines)
    return Diagnostic("deadlock", "error", message, tuple(places))


def _waiting_site(core: Core) -> Site:
    if core.parking.flags and not core.stalled:
        return core.parking.flags[0].read.site
    held = [pipe.queue[0] for pipe in reversed(core.pipes.values()) if pipe.queue]
    return held[0][2] if held else core.site


def _reason(world: World, host: Host, core: Core) -> str:
    if core.parking.flags and not core.stalled:
        reasons = [_describe_flag(world, seen) for seen in core.parking.flags[-_SHOWN:]]
    else:
        reasons = [f"waits on pipe {pipe.name} for {pipe.waiting_for}" for pipe in core.pipes.values() if pipe.queue]
        for flag, absent in host.flags.missing():
            reasons.append(f"flag {flag} lacks the signal of {_listed(f'block {other.block}' for other in absent)}")
    return "; ".join(reasons)


def _describe_flag(world: World, seen: Sighting) -> str:
    buffer, (offset, size) = seen.read.buffer, seen.span
    writes = [
        f"{_value(content_of(cells))} by {_name(world, world.recorder.instance_of(write.action))}"
        for write, cells in islice(buffer.history(offset, size), _SHOWN + 1)
        if type(write) is not HostWrite
    ]
    earlier = "..., " if len(writes) > _SHOWN else ""
    so_far = f"written so far: {earlier}{', '.join(reversed(writes[:_SHOWN]))}" if writes else "nothing has written it"
    return f"polls rank {buffer.rank}'s {buffer.name} at byte {offset} and sees {_number(seen.value)}; {so_far}"


def _value(content: Content) -> str:
    value = from_content(content) if sum(piece[2] for piece in content) <= 8 else None
    return _number(value) if type(value) is int else "data"


def _number(value: int) -> str:
    return str(value) if value < 4096 else f"{value} ({value:#x})"


def _name(world: World, instance: int) -> str:
    who = world.recorder.instances[instance]
    sub_block = f".{who.sub_block}" if who.sub_block else ""
    launch = f" (launch {who.launch})" if len(world.case.launches) > 1 else ""
    return f"rank {who.rank} block {who.block}{sub_block}{launch}"


def _listed(names: Iterable[str]) -> str:
    every = list(names)
    return ", ".join(every[:_SHOWN]) + (f" and {len(every) - _SHOWN} more" if len(every) > _SHOWN else "")
