"""Finds a core's waits as it runs, decides what each pass sees, and says when the core should be parked.

A pass runs from a read to the next read of the same bytes by the same instruction. See docs/architecture.md.
"""

from __future__ import annotations

import copy
from array import array
from typing import TYPE_CHECKING, Any

from clt_core.execution.contract import Loop, Site
from clt_core.execution.memory import Buffer
from clt_core.execution.ordering import HostWrite, Learnt, Write
from clt_core.execution.recorder import site_info
from clt_core.execution.sightings import LoopKey, Read, Sighting, Word
from clt_core.execution.waits import FoundWait
from clt_core.values.scalars import Scalar, Unknown, Watched

if TYPE_CHECKING:
    from clt_core.execution.core import Core

_MOST_OPEN = 4096
_LONGEST_PASS = 8192
_MOST_VAIN_WAITS = 256


def _same(value: int) -> int:
    return value


class Clock:
    """Stands among a value's sightings when it derives from the cycle counter."""

    open = True


CLOCK = Clock()


class Poller:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._world = core.world
        self.open: list[Sighting] = []
        self._words: dict[tuple[Buffer, int, int], Word] = {}
        self._last: dict[tuple[Site, Buffer, int], Read] = {}  # reads that a loop may repeat
        self._accesses: list[Any] = []  # the recent reads, and the places of the recent writes
        self._epoch = 0
        self._previous: Read | None = None  # the pass that the read being issued follows
        self._found: list[tuple[Sighting, FoundWait]] = []  # of loops that are still running
        self._rivals: tuple[Sighting, ...] = ()
        self._last_decision: tuple[Site, int, list[Sighting]] | None = None
        self._first_test: tuple[Read, int] | None = None  # a peeled test that failed, and where its pass ended
        self._glimpses: list[Write] = []  # behind open sightings that the core has branched on
        self._glimpsed: Learnt | None = None
        self._stepped_at = -1
        self._vain_waits = 0
        self.parked_on: list[Sighting] = []
        self.park_loop: LoopKey | None = None  # the loop that it is parked in, or was resumed in
        self.proven_idle = False  # a whole pass saw and did nothing new
        self.allowance = 0  # idle passes that the core may make before it parks again
        self.timed = False  # a loop's exit depended on the clock

    # What the core does

    def before_read(self, buffer: Buffer, offset: int) -> None:
        previous = self._last.get((self._core.site, buffer, offset))
        repeats = previous is not None and self._core.watching and self._end_pass(previous)
        self._previous = previous if repeats else None
        self._vain_waits = self._count_vain_waits(previous) if previous and previous.waited and not repeats else 0

    def take_previous(self) -> Read | None:
        previous, self._previous = self._previous, None
        return previous

    def after_read(self, read: Read) -> None:
        read.epoch, read.vain_waits = self._epoch, self._vain_waits
        if self.open and read.writes:
            self._add_glimpses(read)
        previous = self._previous
        if previous is not None:
            read.repeats, read.signature = True, previous.signature
            read.fruitless, read.tests, read.vain_waits = previous.fruitless, previous.tests, previous.vain_waits
        if site_info(read.site).loops:
            if previous is None and (self.open or self._first_test):
                self._absorb_first_test(read)
            if len(self._accesses) > 2 * _LONGEST_PASS:
                del self._accesses[:_LONGEST_PASS]
                self._last = {
                    (kept.site, kept.buffer, kept.offset): kept for kept in self._accesses if type(kept) is Read
                }
            self._last[read.site, read.buffer, read.offset] = read
            self._accesses.append(read)

    def before_write(self, place: Any) -> None:
        """The core is about to change global memory or signal: the passes so far have borne fruit."""
        self._epoch += 1
        if self.open:
            for sighting in list(self.open):
                if sighting.loops:
                    self._confirm(sighting, progress=True)
                elif not sighting.around:
                    self._close(sighting)
        if self._found or self.open:
            self._accesses.append(place)
        elif self._last:
            self._last.clear()
            self._accesses.clear()
        if self.parked_on and not self.proven_idle:
            self._unpark()

    def sight(self, read: Read, offset: int, size: int, held: int) -> Scalar:
        """The scalar pipe loads a word that `read` fetched from `offset`, and that memory then held as `held`."""
        sighting = read.sightings.get((offset, size))
        if sighting is None:
            key = (read.buffer, offset, size)
            word = self._words.get(key) or self._words.setdefault(key, Word(*key))
            floor = max([seen.word.actions[seen.index] for seen in read.sightings.values() if seen.word], default=-1)
            if self._core.site in self._world.lessons.plain_loads:
                floor = read.moment.action - 1
            newest = word.look(read.moment, self._world.ordering, floor)
            value = word.values[word.index]
            if newest < 0 or value is None:
                return held
            sighting = self._open(read, (offset, size), word, value)
            sighting.behind = value != held
        return Watched(sighting.value, (sighting,), _same) if sighting.open else sighting.value

    def sight_derived(self, reads: tuple[Read, ...], value: int | Unknown) -> Scalar:
        """The scalar pipe loads something that was computed from these reads, or a word that is only partly known."""
        bits = value.bits if isinstance(value, Unknown) else value
        found = [read.sightings.get(None) or self._open(read, None, None, bits) for read in reads if not read.waited]
        sightings = tuple(sighting for sighting in found if sighting.open)
        if isinstance(value, Unknown):
            value.sightings = sightings
            return value
        return Watched(value, sightings, None) if sightings else value

    def branch(self, site: Site, condition: Watched) -> None:
        point, context = site.point, site.caller
        assert point is not None and context is not None
        sightings = [seen for seen in condition.sightings if type(seen) is Sighting and seen.open]
        self.timed |= bool(point.decides) and CLOCK in condition.sightings
        for sighting in sightings:
            if not sighting.path:
                self._glimpses += [sighting.word.writes[sighting.index]] if sighting.word else sighting.read.writes
            sighting.path.setdefault(site, (condition.replay, condition.value))
            read = sighting.read
            running = sighting.around[sighting.left :]
            loops = [(context, loop) for loop in point.decides if (context, loop) in running]
            if loops and sighting.superseded:  # it decides the loop, but only in the pass after its own
                self._world.lessons.learn_wait_loop(read.site, loops[-1])
            if loops:
                sighting.loops.update(loops)
                if sighting.decided_at < 0:
                    sighting.decided_at = len(self._core.log)
                if point.stays is not None and condition.replay:
                    sighting.could_exit = len(loops) == 1 and len(sighting.path) == 1
                    read.tests = {**(read.tests or {}), site: (condition.replay, point.stays)}
                    if bool(condition.value) == point.stays and len(self.open) == 1:
                        self._park_unless_news([sighting], proven=False)
            elif point.enters is not None and not sighting.loops and bool(condition.value) == point.enters:
                self._first_test, sighting.behind = (read, len(self._core.log)), False
            elif point.enters is not None and not sighting.loops:
                # The test that a compiler put before a polling loop is that loop's wait, passed at once.
                read.tests = {site: (condition.replay, point.enters)} if condition.replay else None
                self._confirm(sighting, progress=False, running=False).refreshed = True
        if any(sighting.loops for sighting in sightings):
            self._last_decision = site, condition.value, [sighting for sighting in sightings if sighting.loops]
        if len(sightings) > 1:
            self._rivals = tuple(sightings)
        elif sightings and sightings[0] in self._rivals:
            for rival in self._rivals:  # the flag that lost a min or max had a say all the same
                rival.loops |= sightings[0].loops
                rival.decided_at = max(rival.decided_at, sightings[0].decided_at)

    def compare(self, left: Watched, right: Watched) -> None:
        self._rivals = tuple(seen for seen in left.sightings + right.sightings if type(seen) is Sighting)

    def leave_loop(self, context: Site, loop: Loop) -> None:
        key = (context, loop)
        for sighting in list(self.open):
            if key in sighting.around[sighting.left :]:
                sighting.left = sighting.around.index(key) + 1
                if sighting.loops == {key}:
                    self._confirm(sighting, progress=self._moved_data_after(sighting), running=False)
                else:
                    sighting.loops.discard(key)
        if self._found:
            self._found = [(seen, wait) for seen, wait in self._found if seen.loops != {key}]
            for seen, _ in self._found:
                seen.loops.discard(key)
        if key == self.park_loop:
            self._unpark()
        self._core.watching = bool(self.open or self._found or self.park_loop)

    def finish(self, *, stuck: bool) -> None:
        for sighting in list(self.open):
            if sighting.loops:
                self._confirm(sighting, progress=False, running=False).stuck = stuck
            elif not stuck:
                self._close(sighting)

    # Sightings

    def _open(self, read: Read, key: Any, word: Word | None, value: int) -> Sighting:
        for old in list(self.open):
            outdated = old.read.epoch < read.epoch or not old.around or len(self.open) > _MOST_OPEN
            if outdated and not old.loops and old.read is not read:
                self._close(old)
        sighting = read.sightings[key] = Sighting(read, self._core.site, site_info(read.site).loops, word, value)
        if taught := self._world.lessons.wait_loops.get(read.site):
            sighting.loops, sighting.decided_at = set(taught), len(self._core.log)
        self.open.append(sighting)
        self._core.watching = True
        return sighting

    def _retire(self, sighting: Sighting) -> None:
        sighting.open = False
        self.open.remove(sighting)
        if not self.open:
            self._glimpses, self._glimpsed = [], None
        self._core.watching = bool(self.open or self._found or self.park_loop)

    def _close(self, sighting: Sighting) -> None:
        """It was no wait. Such a read takes effect at issue, so it must not have been shown an older value."""
        self._retire(sighting)
        if sighting.behind and not sighting.read.waited:
            self._world.lessons.learn_plain_load(sighting.site)

    def _confirm(self, sighting: Sighting, *, progress: bool, running: bool = True) -> FoundWait:
        core, read, word = self._core, sighting.read, sighting.word
        releasers = [write for write in sighting.releasing() if write.action >= 0]
        wait = FoundWait(
            read.moment.action,
            read.buffer,
            *sighting.span,
            sighting.value if word else None,
            word.writes[sighting.index] if word else None,
            [write for write in releasers if type(write) is not HostWrite],
            read.fruitless,
            tuple(read.tests.values()) if read.tests and len(read.sightings) == 1 else (),
            tuple(sighting.path.values()),
            counts_up=progress,
            spun=bool(read.repeats and word and word.stepped_to == sighting.index),
            counted=any(loop.counted for _, loop in sighting.loops),
            refreshed=not read.cached or core.cache.invalidated_within(read, sighting.loops),
        )
        self._world.waits.append(wait)
        self._world.lessons.waiting_loads.add(sighting.site)
        read.waited, read.fruitless = True, None
        if wait.releasers:
            core.learnt = self._world.ordering.learn(core.learnt, wait.releasers)
            core.waited()
            for write in wait.releasers:
                write.seen_by = write.seen_by or (core.rank, core.launch)
        if running:
            self._found.append((sighting, wait))
        self._retire(sighting)
        return wait

    def _add_glimpses(self, read: Read) -> None:
        """A read that follows a branch on a flag sees what came before that flag, though the wait is not yet over."""
        ordering, moment = self._world.ordering, read.moment
        if fresh := [write for write in self._glimpses if write.action >= 0]:
            self._glimpsed = ordering.learn(self._glimpsed, fresh)
        self._glimpses = []
        if self._glimpsed:
            read.moment = copy.copy(moment)
            read.moment.learnt = ordering.learn(self._glimpsed, [moment])

    def _weigh(self, polls: list[Sighting]) -> None:
        """Work out which of several flags held the loop, so that the others are not seen further than needed.

        It is those behind the pass's last decision, those that went the same way there, and any that could have ended
        the loop alone. Of flags that were tested together, the lowest is taken to be late. A wrong choice only costs
        time: the rest move on when every core is parked.
        """
        if self._last_decision:
            site, way, together = self._last_decision
            lowest = min(sighting.value for sighting in together)
            for sighting in polls:
                same_way = site in sighting.path and sighting.path[site][1] == way
                late = sighting.value == lowest if sighting in together else same_way
                sighting.outvoted = not (late or sighting.could_exit)
                sighting.weighed = True

    def _absorb_first_test(self, read: Read) -> None:
        """A test of the same bytes just before a loop is a fruitless pass of that loop."""
        first, end = self._first_test or (self.open[-1].read, read.position)
        compiled, self._first_test = self._first_test is not None, None
        if first.buffer is read.buffer and first.offset == read.offset:
            tests = [sighting for sighting in first.sightings.values() if sighting.open]
            quiet = first.epoch == read.epoch
            outside = site_info(read.site).loops[0] not in site_info(first.site).loops
            written = quiet and outside and any(test.path for test in tests)
            if compiled or written:
                read.fruitless = self._core.log[first.position : read.position if quiet else end]
                for sighting in tests:
                    self._retire(sighting)

    # Passes

    def _since(self, read: Read) -> list[Any]:
        accesses = self._accesses
        for index in range(len(accesses) - 1, -1, -1):
            if accesses[index] is read:
                return accesses[index:]
        return [read]

    def _moved_data_after(self, sighting: Sighting) -> bool:
        return any(
            type(other) is Read and other.position >= sighting.decided_at and not other.sightings and not other.repeats
            for other in self._since(sighting.read)
        )

    def _end_pass(self, previous: Read) -> bool:
        """Judge the pass that began with `previous`. Returns whether a waiting loop is going round again."""
        accesses = self._since(previous)
        seen = [sighting for read in accesses if type(read) is Read for sighting in read.sightings.values()]
        polls = [sighting for sighting in seen if sighting.open and sighting.loops]
        own = [sighting for sighting in previous.sightings.values() if sighting.open]
        quiet = previous.epoch == self._epoch
        repeats = True
        fruitless = not self._moved_data_after(polls[0]) if polls else previous.in_fruitless_pass
        if fruitless and quiet and not previous.waited:
            self._discard_pass(previous, accesses, polls, own)
        elif polls or any(sighting.read is previous for sighting, _ in self._found):
            for sighting in polls:
                self._confirm(sighting, progress=True)
            self._compare_with_last_pass(previous, accesses, seen)
        elif quiet and any(sighting.path and sighting.left < len(sighting.around) for sighting in own):
            self._suspect(previous, own)
        elif quiet and own:
            self._give_another_pass(previous, own)
            return False
        else:
            repeats = False
        for sighting in own:
            if sighting.open:
                self._close(sighting)
        return repeats

    def _give_another_pass(self, previous: Read, own: list[Sighting]) -> None:
        """Nothing has branched on these yet, but the next pass still may."""
        for old in [old for old in self.open if old.superseded and old.read.site is previous.site]:
            self._close(old)
        for sighting in own:
            sighting.superseded = True

    def _count_vain_waits(self, previous: Read) -> int:
        """A wait that passes again and again, with nothing done in between, is part of a wait by an outer loop."""
        if previous.epoch != self._epoch or not all(
            type(read) is Read and read.waited for read in self._since(previous)
        ):
            return 0
        if previous.vain_waits == _MOST_VAIN_WAITS:
            around = site_info(previous.site).loops
            decided = [around.index(key) for seen in previous.sightings.values() for key in seen.loops]
            for outer in around[max(decided, default=-1) + 1 :][:1]:
                self._world.lessons.learn_wait_loop(previous.site, outer)
        return previous.vain_waits + 1

    def _discard_pass(self, previous: Read, accesses: list[Any], polls: list[Sighting], own: list[Sighting]) -> None:
        log = self._core.log
        end = accesses[1].position if len(accesses) > 1 else len(log)
        reads = [read for read in accesses if type(read) is Read]
        # One list serves the whole loop, so that whichever read ends up as its wait accounts for all the repeats.
        shared = next((read.fruitless for read in reads if read.fruitless is not None), array("i"))
        shared.extend(log[previous.position : end])
        first_judged = not previous.in_fruitless_pass
        for read in reads:
            if read.fruitless is not shared:
                shared.extend(read.fruitless or ())
                read.fruitless = shared
            read.in_fruitless_pass |= first_judged
        if len(polls) > 1 and any(sighting.loops and not sighting.weighed for sighting in own):
            self._weigh(polls)
        # Only from its first read does a pass show all the flags that could end the loop.
        self._step_or_park(previous, own, polls, may_park=first_judged)
        for sighting in own:
            self._retire(sighting)
        previous.sightings = {}  # they refer to each other, and the cycle collector is off

    def _step_or_park(self, previous: Read, own: list[Sighting], polls: list[Sighting], *, may_park: bool) -> None:
        if any(not sighting.outvoted and sighting.has_news() for sighting in own if sighting in polls):
            self.step(own)
            self._unpark()
        elif may_park and self._stepped_at < previous.position:
            self._park_unless_news(polls, proven=True)

    def step(self, sightings: list[Sighting]) -> None:
        self._stepped_at = len(self._core.log)
        for sighting in sightings:
            if sighting.word:
                sighting.word.step = True

    def _compare_with_last_pass(self, previous: Read, accesses: list[Any], seen: list[Sighting]) -> None:
        """A pass that saw the same and did the same as the one before it made no progress, whatever it wrote."""
        places = [(read.site, read.buffer, read.offset) if type(read) is Read else read for read in accesses]
        signature = (*places, *[sighting.value for sighting in seen])
        waits = [wait for sighting, wait in self._found if sighting.read is previous]
        if waits and signature == previous.signature:
            for wait in waits:
                wait.void = True
            polls = [sighting for sighting in seen if sighting.loops]
            self._step_or_park(previous, list(previous.sightings.values()), polls, may_park=True)
        self._found = [(sighting, wait) for sighting, wait in self._found if sighting.read is not previous]
        previous.signature = signature

    def _suspect(self, previous: Read, own: list[Sighting]) -> None:
        """A loop rereads and tests the same bytes, though the analysis of its exits did not lead to them."""
        branched = [sighting for sighting in own if sighting.path]
        if any(sighting.has_news() for sighting in branched):
            self._world.lessons.learn_wait_loop(previous.site, branched[0].around[branched[0].left])
        self._park_unless_news(branched, proven=True)

    # Parking

    def _park_unless_news(self, polls: list[Sighting], *, proven: bool) -> None:
        if proven:
            self.proven_idle = True
        elif self.park_loop:
            return  # it was woken or resumed in this loop; let it finish a pass
        if self.allowance:
            self.allowance -= 1
        elif not any(sighting.has_news() for sighting in polls if not sighting.outvoted):
            first = polls[0]
            deciding = [key for key in first.around if key in first.loops]
            self.park_loop = deciding[-1] if deciding else first.around[first.left]
            self.parked_on = polls
            self._core.step_limit = -1  # the next back edge yields

    def _unpark(self) -> None:
        self.parked_on, self.park_loop, self.allowance, self.proven_idle, self.timed = [], None, 0, False, False
