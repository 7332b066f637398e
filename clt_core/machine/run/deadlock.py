"""Says, when no core can go on, who waits for what."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from clt_core.evaluator.contract import Site
from clt_core.ir.collective_trace import Instance
from clt_core.ir.diagnostic import Diagnostic
from clt_core.machine.memory.ranges import content_of
from clt_core.machine.memory.writes import HostWrite
from clt_core.machine.order.cross_core import CrossCoreFlags
from clt_core.machine.order.pipes import Pipes
from clt_core.machine.record.recorder import Recorder
from clt_core.machine.record.sites import stack_of
from clt_core.machine.waits.journal import Look, Word
from clt_core.values.content import Content, size_of
from clt_core.values.scalars import plain_value

_SHOWN = 6


class Stuck(NamedTuple):
    """A core that cannot go on: it polls with these `looks`, or else its pipes are blocked."""

    who: Instance
    site: Site
    looks: list[Look]
    pipes: Pipes
    flags: CrossCoreFlags

    def words(self) -> list[Word]:
        words = [word for look in self.looks for word in look.words.values()]
        return [word for word in words if word.steers] or words

    def waiting_site(self) -> Site:
        held = [pipe.queue[0].site for pipe in reversed(self.pipes.values()) if pipe.queue]
        return self.looks[0].site if self.looks else held[0] if held else self.site


def describe_deadlock(recorder: Recorder, stuck: list[Stuck], finished: list[Instance], *, gave_up: bool) -> Diagnostic:
    """One place for each instruction at which cores wait. `gave_up`: a loop that might end was still going."""
    wording = _Wording(recorder)
    groups: dict[object, list[Stuck]] = {}
    for core in stuck:
        groups.setdefault(stack_of(core.waiting_site()), []).append(core)
    places = []
    lines = []
    for cores in groups.values():
        lines += [f"{wording.name(core.who)} {wording.reason(core)}" for core in cores[:2]]
        places.append(recorder.place(cores[0].who, cores[0].waiting_site(), "waits"))
        if len(cores) > 2:
            lines.append(f"at the same instruction: {_listed(wording.name(core.who) for core in cores[2:])}")
    latest = set({(who.rank, who.block, who.sub_block): who for who in recorder.instances}.values())
    done = [wording.name(who) for who in finished if who in latest]
    lines.append(f"finished: {_listed(done) if done else 'none'}")
    if gave_up:
        lines.append("a loop that counts its passes was still going; --set limits.steps=N gives it longer")
    message = f"{len(stuck)} {'core waits' if len(stuck) == 1 else 'cores wait'} for ever:\n  " + "\n  ".join(lines)
    return Diagnostic("deadlock", "error", message, tuple(places))


class _Wording:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._several_launches = any(who.launch > 1 for who in recorder.instances)

    def name(self, who: Instance) -> str:
        sub_block = f".{who.sub_block}" if who.sub_block else ""
        launch = f" (launch {who.launch})" if self._several_launches else ""
        return f"rank {who.rank} block {who.block}{sub_block}{launch}"

    def reason(self, core: Stuck) -> str:
        if words := core.words():
            more = [f"and {len(words) - _SHOWN} more words"] if len(words) > _SHOWN else []
            return "; ".join([*map(self._flag, words[:_SHOWN]), *more])
        if core.looks:
            return f"reads rank {core.looks[0].buffer.rank}'s {core.looks[0].buffer.name} in an endless loop"
        reasons = [f"waits on pipe {pipe.name} for {pipe.waiting_for}" for pipe in core.pipes.values() if pipe.queue]
        if not reasons:
            return "polls its local buffer in a loop that fetches nothing new into it"
        for flag, absent in core.flags.missing():
            reasons.append(f"flag {flag} lacks the signal of {_listed(f'block {other.block}' for other in absent)}")
        return "; ".join(reasons)

    def _flag(self, word: Word) -> str:
        buffer, history, size = word.look.buffer, word.look.history, word.end - word.start
        written = [
            (index, write)
            for index, write in enumerate(history.writes)
            if type(write) is not HostWrite and write.overlaps(word.start, word.end)
        ]
        writes = [
            f"{_value(content_of(history.before(index + 1, word.start, word.end).read(word.start, size)))} "
            f"by {self.name(self._recorder.instance_of(write.action))}"
            for index, write in written[-_SHOWN:]
        ]
        earlier = "..., " if len(written) > _SHOWN else ""
        so_far = f"written so far: {earlier}{', '.join(writes)}" if writes else "nothing has written it"
        seen = _value(content_of(buffer.read(word.start, size)))
        return f"polls rank {buffer.rank}'s {buffer.name} at byte {word.start} and sees {seen}; {so_far}"


def _value(content: Content) -> str:
    value = plain_value(content) if size_of(content) <= 8 else None
    return "data" if type(value) is not int else str(value) if value < 4096 else f"{value} ({value:#x})"


def _listed(names: Iterable[str]) -> str:
    every = list(names)
    return ", ".join(every[:_SHOWN]) + (f" and {len(every) - _SHOWN} more" if len(every) > _SHOWN else "")
