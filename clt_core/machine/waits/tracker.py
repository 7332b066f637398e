"""How a core reads shared memory in one execution.

A look sees the oldest values that it may. If the core then comes back to that look in the same state, the pass was
idle: it is undone, and the core sleeps until there are writes that would make the pass go another way. The next pass
sees just those. So a wait leaves one pass in the trace, and depends on the oldest writes that release it.
"""

from __future__ import annotations

import enum
from collections.abc import Callable, Iterable, Set
from typing import Any, Protocol

import attrs

from clt_core.evaluator.contract import Recurrence, Site
from clt_core.machine.memory.global_memory import Buffer
from clt_core.machine.memory.history import History
from clt_core.machine.memory.writes import WriteName, agent_of
from clt_core.machine.order.happens_before import Operation, Ordering
from clt_core.machine.order.pipes import Pipe, Pipes
from clt_core.machine.record.recorder import CoreLog
from clt_core.machine.record.sites import site_info
from clt_core.machine.waits.checkpoints import Checkpoint, Checkpoints
from clt_core.machine.waits.clock import Clock
from clt_core.machine.waits.decisions import Decision, Script
from clt_core.machine.waits.foresight import Forecast, Misjudged, Poll, poll_of
from clt_core.machine.waits.journal import IdlePass, Journal, Look, Test, looks_in
from clt_core.machine.waits.release import Release
from clt_core.machine.waits.visibility import Part, undecided, with_implied
from clt_core.values.watched import Watched

_LOOKS_IN_A_TURN = 16  # that see nothing new, after which a busy loop lets the other cores run
_PATIENCE = 256  # such looks, after which even a busy loop is shown the next write
_TRIES_OF_A_SITE = 64  # looks that never steer, after which the site is taken to read data and gets no checkpoints
_PASSES_AT_A_BOUND = 6
_PASSES_TO_EXPIRE = 2000  # for a loop whose count CLT cannot make leap
_LONGEST_LEAP = 1 << 56

Place = tuple[History, int]
_FORGOTTEN_PASSES: Any = (None,)  # it says only that there were some
_NOTHING: Set[Part] = frozenset()


class Blocked(enum.Enum):
    """Why a core sleeps. When all do, the scheduler resumes them in this order, except for those on a `FLAG`."""

    REPEATING = "it rereads a flag in a loop whose state changes, which may end the loop"
    DECISION = "the timing being explored needs another core to go first"
    TIMED = "its passes are idle, but a count or the clock can end them"
    ECHOING = "its passes rewrite what memory holds already"
    FLAG = "its passes are idle"


class Sleeper(Protocol):
    """The scheduler's side of a core."""

    def wake(self) -> None: ...
    def pause(self) -> None:
        """Lets the other cores have a turn."""

    def block(self, reason: Blocked) -> int:
        """Returns 0 when woken. If all cores sleep and this one is resumed, returns how many passes it may make."""


@attrs.define
class Shared:
    """What the trackers of one execution share. Looks at the sites in `newest` see memory as it is."""

    ordering: Ordering
    script: Script
    newest: set[Site]
    keeps_idle_passes: bool = True  # only a search for other timings looks into them
    polls: dict[Site, Poll | None] | None = None  # the first idle pass at each site; None if there is no foresight
    foreseen_actions: int = 0  # of the passes that were left out
    steering: set[Site] = attrs.field(factory=set)
    spun: set[Site] = attrs.field(factory=set)  # those that an idle pass has read at
    tries: dict[Site, int] = attrs.field(factory=dict)
    advances: int = 0  # how often a core has gone beyond the part of a buffer that it had used


@attrs.define
class _Expiry:
    """A wait that is being made to run out, from the look `index` on."""

    index: int
    looks: int  # in one pass
    leap: int = 4


class Tracker:
    """Owns one core's waiting: which writes it is ready to see, its checkpoints, and its recent looks."""

    def __init__(
        self,
        shared: Shared,
        log: CoreLog,
        pipes: Pipes,
        checkpoints: Checkpoints,
        sleeper: Sleeper,
        hurried: set[object],
    ) -> None:
        self._shared, self._script, self._log, self._pipes = shared, shared.script, log, pipes
        self._checkpoints, self._sleeper, self._hurried = checkpoints, sleeper, hurried
        self.agent = agent_of(log.who)
        self._scripted = self.agent in self._script.agents
        self.journal = Journal(pipes, shared.steering)
        self.clock = Clock()
        self.reads = self.writes = self.effects = 0
        self.waiting_on: list[Look] = []  # the looks of the pass in which it sleeps
        self.gave_up: Look | None = None  # a look that was forced to keep its wait waiting, unless that has since ended
        self._ready: set[Part] = set()  # the pending parts that a look sees
        self._untested: list[tuple[Look, set[Part]]] = []  # looks that saw such parts, and have not steered yet
        self._recent: dict[Place, list[tuple[Look, int]]] = {}  # since its last progress, with their journal positions
        self._data_reads: dict[Site, tuple[Buffer, int]] = {}
        self._reached: dict[Buffer, list[int]] = {}  # its lowest and highest offsets
        self._earlier_looks: dict[tuple[History, Pipe], list[Look]] = {}
        self._streaks: dict[Place, int] = {}
        self._allowance = 0  # repeated looks that it may make before it sleeps again
        self._blind = False  # and these are shown nothing new
        self._rehearsing = False  # decisions do not apply to this pass
        self._expiry: _Expiry | None = None
        self._has_looked = False  # since its last progress
        self._last_site: Site | None = None  # of a look
        self._forecast: Forecast | None = None  # that no pass has confirmed yet

    # What the core does

    def is_scripted(self) -> bool:
        """Whether a decision is waiting for the core's next read."""
        return self._scripted and self._script.find(self.agent, self.reads, "see") is not None

    def read_data(self, buffer: Buffer, offset: int) -> None:
        """A read of bytes on which nothing can branch. Data from a new place is progress."""
        self.reads += 1
        self._reach(buffer, offset)
        if self._recent and self._data_reads.get(self._log.site) != (buffer, offset):
            self._recent = {}
        self._data_reads[self._log.site] = buffer, offset

    def wrote_data(self, buffer: Buffer, start: int) -> WriteName:
        """`next_write` and `had_effect` in one, for a write that changes memory and that no decision can hold back."""
        self._reach(buffer, start)
        self.writes += 1
        self.had_effect(progress=True)
        return self.agent, self.writes - 1

    def next_write(self, buffer: Buffer, start: int, end: int) -> WriteName:
        """Its name. The core sleeps while a decision puts another core's atomic update first."""
        name = self.agent, self.writes
        self._reach(buffer, start)
        while decision := self._script.holder(name, buffer.id, start, end, self._sleeper.wake):
            if self._sleeper.block(Blocked.DECISION):
                self._script.drop(decision)
        return name

    def had_effect(self, *, progress: bool) -> None:
        """The core wrote global memory, or met other cores. No pass that did so can be undone."""
        self.effects += 1
        if progress and self._has_looked:
            self._has_looked = False
            self._checkpoints.clear()
            self._recent = {}
            self._allowance, self._blind, self._rehearsing, self._expiry = 0, False, False, None
            self._hurried.clear()

    def finish(self, *, returned: bool) -> None:
        """Its rank's later launches know all that the core has seen. Noting that saves them long searches."""
        if self._forecast is not None:
            raise Misjudged
        for look in looks_in(self.journal.events) if returned else ():
            for write, _ in [part for word in look.steering_words() for part in word.sources()] if look.shown else ():
                if write.atoms == 1 and write.seen_by is None:
                    write.seen_by = self._log.who.rank, self._log.who.launch

    def tested(self, condition: Watched, site: Site) -> None:
        self.journal.tested(condition, site)
        if self._forecast is not None:
            self._confirm(self._forecast)

    def read_clock(self, steps: int) -> Watched:
        if self._scripted and (late := self._script.take(self.agent, self.clock.readings, "late")):
            self.clock.ahead += late.cycles
        return self.clock.read(steps, self._log.site, len(self._log.actions))

    def look(self, pipe: Pipe, buffer: Buffer, offset: int, extent: int, atomic: str = "") -> Look:
        """The core's next action reads bytes that may be a flag. It may sleep first."""
        if self._forecast is not None:
            raise Misjudged
        site, self._has_looked = self._log.site, True
        self._reach(buffer, offset)
        look = Look(self.journal, site, buffer, offset, buffer.history(offset, offset + extent))
        look.atomic, place = atomic, (look.history, offset)
        checkpoint = self._checkpoints.take() if self._may_wait_at(site) else None
        if checkpoint and (recurrence := self._checkpoints.recurrence((site, place), checkpoint)):
            checkpoint = self._end_idle_pass(look, *recurrence) or checkpoint
        elif self._recent.get(place):
            self._repeat(look, *self._recent[place][-1])
        elif checkpoint and self._shared.polls and (poll := self._shared.polls.get(site)):
            self._leave_out_idle_pass(look, pipe, checkpoint, poll)
        self._last_site = site
        decision = self._await_decision(look) if self._scripted else None
        if atomic:
            self.next_write(buffer, offset, offset + extent)
        self._see(look, pipe, decision)
        if checkpoint:
            checkpoint.look, checkpoint.events = look, len(self.journal.events)
            self._checkpoints.keep((site, place), checkpoint)
            checkpoint.readings = self.clock.readings
        self._recent.setdefault(place, []).append((look, len(self.journal.events)))
        self.journal.events.append(look)
        self.reads += 1
        return look

    def _reach(self, buffer: Buffer, offset: int) -> None:
        reached = self._reached.get(buffer)
        if reached is None:
            self._reached[buffer] = [offset, offset]
        elif offset > reached[1]:
            reached[1] = offset
        elif offset < reached[0]:
            reached[0] = offset
        else:
            return
        self._shared.advances += 1

    def _may_wait_at(self, site: Site) -> bool:
        if not site_info(site).loops:
            return False
        tries = self._shared.tries[site] = self._shared.tries.get(site, 0) + 1
        return tries < _TRIES_OF_A_SITE or site in self._shared.steering

    # What a look sees

    def _see(self, look: Look, pipe: Pipe, decision: Decision | None) -> None:
        history, ordering = look.history, self._shared.ordering
        if decision is None and not look.atomic:
            self._be_fair(look)
        look.read = self._pipes.next_operation(pipe, Operation)
        look.index, look.position, look.effects = self.reads, len(self._log.actions), self.effects
        look.made = len(history.writes)
        earlier = self._earlier_looks.setdefault((history, pipe), [])
        look.pending = pending = undecided(history, look.read, look.made, ordering, _settled_by(earlier))
        earlier.append(look)
        look.hurried = self._expiry is not None and self.reads < self._expiry.index + self._expiry.looks
        if not pending or look.atomic or (decision is None and self._sees_newest(look)):
            look.shown = set(pending) if pending else _NOTHING
        elif decision is None and self._ready.isdisjoint(pending) and not self._untested:
            look.shown = _NOTHING
        else:
            if decision is None:
                chosen = self._ready.intersection(pending)
            else:
                chosen = {part for part in pending if (part[0].name, part[1]) in decision.parts}
            shown = look.shown = with_implied(pending, chosen, self._seen_untested(look.read), ordering)
            if chosen:
                self._untested.append((look, chosen))
            if chosen and decision is None:  # the rest of a write that has begun to land is shown, but not relied on
                begun = {write for write, _ in chosen}
                shown.update(part for part in pending if part[0] in begun)
        if look.shown:
            self._streaks.pop((history, look.offset), None)
            if self.gave_up is not None and self.gave_up.history is history:
                self.gave_up = None
        elif decision is not None and look.repeats:
            self.gave_up = look

    def _sees_newest(self, look: Look) -> bool:
        """Writes that only repeat the value tell the read nothing, so it must not come to depend on them."""
        return look.site in self._shared.newest and any(write.changed for write, _ in look.pending)

    def _seen_untested(self, read: Operation) -> list[Part]:
        """A core learns of a write when it tests the value, but later reads must agree with it from the start."""
        self._untested = [(look, parts) for look, parts in self._untested if not look.steers]
        precedes = self._shared.ordering.precedes
        return [part for look, parts in self._untested if precedes(look.read, read) for part in parts]

    def _be_fair(self, look: Look) -> None:
        """Every write is seen in the end, even by a loop that does something new in each pass."""
        place = look.history, look.offset
        streak = self._streaks[place] = self._streaks.get(place, 0) + 1
        if streak > _LOOKS_IN_A_TURN and not self._allowance and look.site in self._shared.steering:
            self._sleeper.pause()
            if streak > _PATIENCE:
                read = self._pipes.next_operation(self._pipes.scalar, Operation)
                pending = undecided(look.history, read, len(look.history.writes), self._shared.ordering)
                unseen = [part for part in pending if part not in self._ready]
                self._ready.update(part for part in unseen if part[0] is unseen[0][0])

    def _await_decision(self, look: Look) -> Decision | None:
        script, agent = self._script, self.agent
        if script.take(agent, self.reads, "spin") or script.find(agent, self.reads, "expire"):
            self._rehearsing = True
        elif self._expiry is not None:
            self._rehearsing = self.reads < self._expiry.index + self._expiry.looks
        decision = None if self._rehearsing else script.find(agent, self.reads, "see")
        if decision is None:
            return None
        names = {name for name, _ in decision.parts}
        is_here = decision.place == (look.buffer.id, look.offset)
        while is_here and not names <= {write.name for write in look.history.writes}:
            is_here = not self._sleep([look.history], Blocked.DECISION)
        if is_here:
            return script.take(agent, self.reads, "see")
        script.drop(decision)
        return None

    # Waiting

    def _end_idle_pass(self, look: Look, checkpoint: Checkpoint, recurrence: Recurrence) -> Checkpoint | None:
        """The core is back at `checkpoint`. Returns it, if the pass has been undone."""
        anchor = checkpoint.look
        events = self.journal.events[checkpoint.events :]
        timed = bool(recurrence.running_out) or (
            self.clock.readings > checkpoint.readings and any(map(_is_deadline, events))
        )
        actions = self._log.actions[anchor.position :]
        idle = IdlePass(anchor, events, actions, self._pipes.scalar.head, timed, recurrence.tally)
        look.idle_passes, self._rehearsing = [*anchor.idle_passes, idle], False
        self._hurried.clear()
        release = Release(events)
        self.journal.spun_on(release.looks)
        self._shared.spun.update(each.site for each in release.looks)
        if anchor.effects != self.effects or self._script.take(self.agent, anchor.index, "linger"):
            idle.kept, look.idle_passes, look.repeats = True, [idle], anchor.repeats + 1
            if anchor.effects != self.effects and not self.is_scripted():
                self._wait(release, Blocked.REPEATING if timed else Blocked.ECHOING)
            return None
        self._undo(checkpoint, idle, release.looks)
        look.repeats = anchor.repeats
        if self._shared.polls is not None and look.site not in self._shared.polls and checkpoint.thread.loop:
            self._shared.polls[look.site] = poll_of(events, actions, self._log.recorder, repeated=True)
        self._wait_idly(idle, release, recurrence)
        if not self._shared.keeps_idle_passes and all(type(value) is int for value in recurrence.carried):
            look.idle_passes = _FORGOTTEN_PASSES
            for undone in release.looks:
                undone.forget()
        return checkpoint

    def _undo(self, checkpoint: Checkpoint, idle: IdlePass, looks: list[Look]) -> None:
        anchor = checkpoint.look
        self._checkpoints.rewind(checkpoint)
        self._log.withdraw(anchor.position)
        idle.events = self.journal.rewind(checkpoint.events, anchor.index)
        self.clock.rewind(checkpoint.readings)
        self.reads = anchor.index
        self._untested = [(look, parts) for look, parts in self._untested if look.index < anchor.index]
        for look in looks:
            look.is_undone = True
            self._streaks.pop((look.history, look.offset), None)
            recent = self._recent.get((look.history, look.offset))
            while recent and recent[-1][0].index >= anchor.index:
                recent.pop()

    def _wait_idly(self, idle: IdlePass, release: Release, recurrence: Recurrence) -> None:
        script, index, looks = self._script, idle.anchor.index, release.looks
        expiry = self._expiry if self._expiry is not None and self._expiry.index == index else None
        self._expiry, self._allowance, self._blind = None, 0, False
        if idle.timed and expiry is None and (decision := script.take(self.agent, index, "expire")):
            expiry = _Expiry(index, looks[-1].index + 1 - index)
            self.gave_up = None if decision.unaided else idle.anchor
        elif expiry is None and any(script.find(self.agent, look.index, "see") for look in looks):
            return
        can_expire = idle.timed and (expiry is None or expiry.leap < _LONGEST_LEAP)
        if not (can_expire and expiry):
            if not self._wait(release, Blocked.TIMED if can_expire else Blocked.FLAG):
                return
            script.followed.append(Decision(self.agent, index, "expire", unaided=True))
        self._expiry = expiry = expiry or _Expiry(index, looks[-1].index + 1 - index)
        self._hurried.update(recurrence.running_out)
        self._allowance, self._blind = _PASSES_AT_A_BOUND * len(looks), True
        expiry.leap *= 4
        self.clock.ahead += expiry.leap

    def _repeat(self, look: Look, previous: Look, position: int) -> None:
        """The core reads a flag again with nothing done in between, but in another state."""
        if not previous.steers or any(word.sources() for word in previous.steering_words()):
            return  # no flag, or a wait that has just ended
        look.repeats = previous.repeats + 1
        if self._scripted and self._script.take(self.agent, previous.index, "expire"):
            self._allowance, self._blind, self._rehearsing, self.gave_up = _PASSES_TO_EXPIRE, True, False, previous
        is_first_pass = look.site is not previous.site and not previous.repeats and site_info(look.site).loops
        if is_first_pass or self.is_scripted():
            return  # a loop that follows a first test outside it gets a pass, which may well be idle
        release = Release(self.journal.events[position:])
        if self._allowance:
            self._allowance -= 1
            if not self._blind:
                self._ready.update(release.find())
        elif self._ready.isdisjoint(release.unseen()):
            self._blind = False
            self._wait(release, Blocked.REPEATING)

    def _wait(self, release: Release, reason: Blocked) -> bool:
        """Sleeps until the pass would go another way. Returns True if it is resumed instead, since all cores sleep."""
        self.waiting_on = release.looks
        passes = 0
        while not (parts := release.find()) and not passes:
            passes = self._sleep(release.histories, reason)
        self.waiting_on = []
        if not parts and reason is Blocked.REPEATING:  # its tests may differ from pass to pass
            parts = release.unseen()[:1]
            self._allowance = 0 if parts else (passes - 1) * len(release.looks)
        self._ready.update(parts)
        return not parts

    def _sleep(self, histories: Iterable[History], reason: Blocked) -> int:
        wake: Callable[[], None] = self._sleeper.wake
        for history in histories:
            history.sleepers += (wake,)
        passes = self._sleeper.block(reason)
        for history in histories:
            if history.sleepers:
                history.sleepers = tuple(other for other in history.sleepers if other is not wake)
        return passes

    # Foresight

    def _leave_out_idle_pass(self, look: Look, pipe: Pipe, checkpoint: Checkpoint, poll: Poll) -> None:
        """If the pass that `look` begins would be idle, this does what would follow it."""
        history, repeats = look.history, self._checkpoints.thread.loop_test(checkpoint.thread)
        is_counter = history.writes and history.writes[-1].update  # a forecast follows only plain writes
        if repeats is None or is_counter or not self._begins_afresh(look):
            return
        read, settled = self._pipes.next_operation(pipe, Operation), self._earlier_looks.get((history, pipe), [])
        pending = undecided(history, read, len(history.writes), self._shared.ordering, _settled_by(settled))
        forecast = Forecast(poll, look, checkpoint, repeats)
        if not self._ready.isdisjoint(pending) or not forecast.first_pass_fails(pending):
            return
        self._forecast = forecast
        self._shared.foreseen_actions += 1 + len(poll.stamps)
        while forecast.must_sleep():
            self._sleep([history], Blocked.FLAG)
        if forecast.release is None:  # the pass is made after all
            self._forecast = None
            self._shared.foreseen_actions -= 1 + len(poll.stamps)
            return
        self._checkpoints.thread.count_pass(checkpoint.thread)
        self._ready.add(forecast.release)
        look.idle_passes = _FORGOTTEN_PASSES

    def _begins_afresh(self, look: Look) -> bool:
        """Whether the look is the first of a new wait, and sees the oldest values."""
        last, site = self._last_site, look.site
        if last is not None and last is not site and site_info(site).loops[0] in site_info(last).loops:
            return False
        if self._allowance or self._expiry or self._hurried or site in self._shared.newest:
            return False
        return (look.history, look.offset) not in self._streaks and all(each.steers for each, _ in self._untested)

    def _confirm(self, forecast: Forecast) -> None:
        """After the first test that follows a pass which was left out."""
        checkpoint, self._forecast = forecast.checkpoint, None
        look, events = checkpoint.look, self.journal.events[checkpoint.events :]
        made = poll_of(events, self._log.actions[look.position :], self._log.recorder, repeated=False)
        counts = self.reads - 1, self.effects, self.clock.readings
        if made != forecast.poll or counts != (look.index, look.effects, checkpoint.readings):
            raise Misjudged
        if not self._checkpoints.unchanged_since(checkpoint) or not forecast.agrees_with(events):
            raise Misjudged


def _settled_by(earlier: list[Look]) -> int:
    """How many writes had landed for the last of these looks. What an undone pass knew is forgotten."""
    while earlier and earlier[-1].is_undone:
        earlier.pop()
    if not earlier:
        return 0
    look = earlier[-1]
    return look.history.position_of(look.pending[0][0]) if look.pending else look.made


def _is_deadline(event: object) -> bool:
    """Whether this is a test of the clock that can end a wait other than by a trap."""
    if type(event) is not Test or event.site is None or (event.site.point and event.site.point.guards_trap):
        return False
    reading = event.latest_clock()
    return reading is not None and not reading.sleeps
