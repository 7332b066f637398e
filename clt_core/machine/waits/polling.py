"""Finds a core's waits as it runs: which values it takes from global memory, and which loops they decide."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any

from clt_core.evaluator.contract import Loop, Site
from clt_core.machine.memory.global_memory import Buffer
from clt_core.machine.order.ordering import HostWrite, Learnt, Write
from clt_core.machine.record.recorder import site_info
from clt_core.machine.waits.sightings import Read, Sighting, Word
from clt_core.machine.waits.waits import FoundWait
from clt_core.values.scalars import Scalar, Unknown, Watched

if TYPE_CHECKING:
    from clt_core.machine.run.core import Core

_MOST_OPEN = 4096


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
        self.found: list[tuple[Sighting, FoundWait]] = []  # waits of loops that are still running
        self._rivals: tuple[Sighting, ...] = ()
        self._glimpses: list[Write] = []  # behind open sightings that the core has branched on
        self._glimpsed: Learnt | None = None

    # What the core does

    def before_write(self, place: Any) -> None:
        """The core is about to change global memory or signal: the passes so far have borne fruit."""
        self._core.passes.epoch += 1
        if self.open:
            for sighting in list(self.open):
                if sighting.loops:
                    self.confirm(sighting, progress=True)
                elif not sighting.around:
                    self.close(sighting)
        self._core.passes.note_write(place)
        if self._core.parking.flags and not self._core.parking.proven_idle:
            self._core.parking.cancel()

    def sight(self, read: Read, offset: int, size: int, held: int) -> Scalar:
        """The scalar pipe loads a word that `read` fetched from `offset`, and that memory then held as `held`."""
        sighting = read.sightings.get((offset, size))
        if sighting is None:
            key = (read.buffer, offset, size)
            word = self._words.get(key) or self._words.setdefault(key, Word(*key))
            floor = max([seen.word.actions[seen.index] for seen in read.sightings.values() if seen.word], default=-1)
            if read.flags and word not in read.flags:
                # A word beside the flag keeps pace with it, even if it is loaded first.
                floor, word.step = max(floor, *[flag.upcoming() for flag in read.flags]), False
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
        if point.decides and CLOCK in condition.sightings:
            self._core.parking.clocked.update((context, loop) for loop in point.decides)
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
                if sighting.word:
                    read.flags = read.flags or {}
                    read.flags[sighting.word] = None
                if sighting.decided_at < 0:
                    sighting.decided_at = len(self._core.log)
                if point.stays is not None and condition.replay:
                    sighting.could_exit = len(loops) == 1 and len(sighting.path) == 1
                    read.tests = {**(read.tests or {}), site: (condition.replay, point.stays)}
                    if bool(condition.value) == point.stays and len(self.open) == 1:
                        self._core.parking.request([sighting], proven=False)
            elif read.updates and not sighting.loops:
                self.confirm(sighting, progress=False, running=False)
            elif point.enters is not None and not sighting.loops and bool(condition.value) == point.enters:
                self._core.passes.first_test, sighting.behind = (read, len(self._core.log)), False
            elif point.enters is not None and not sighting.loops:
                # The test that a compiler put before a polling loop is that loop's wait, passed at once.
                read.tests = {site: (condition.replay, point.enters)} if condition.replay else None
                self.confirm(sighting, progress=False, running=False).refreshed = True
        if any(sighting.loops for sighting in sightings):
            self._core.passes.last_decision = (
                site,
                condition.value,
                [sighting for sighting in sightings if sighting.loops],
            )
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
                    self.confirm(sighting, progress=self._core.passes.moved_data_after(sighting), running=False)
                else:
                    sighting.loops.discard(key)
        if self.found:
            self.found = [(seen, wait) for seen, wait in self.found if seen.loops != {key}]
            for seen, _ in self.found:
                seen.loops.discard(key)
        if key == self._core.parking.loop:
            self._core.parking.cancel()
        self._core.watching = bool(self.open or self.found or self._core.parking.loop)

    def finish(self, *, stuck: bool) -> None:
        for sighting in list(self.open):
            if sighting.loops:
                self.confirm(sighting, progress=False, running=False).stuck = stuck
            elif not stuck:
                self.close(sighting)

    # Sightings

    def _open(self, read: Read, key: Any, word: Word | None, value: int) -> Sighting:
        for old in list(self.open):
            outdated = old.read.epoch < read.epoch or not old.around or len(self.open) > _MOST_OPEN
            if outdated and not old.loops and old.read is not read:
                self.close(old)
        sighting = read.sightings[key] = Sighting(read, self._core.site, site_info(read.site).loops, word, value)
        if taught := self._world.lessons.wait_loops.get(read.site):
            sighting.loops, sighting.decided_at = set(taught), len(self._core.log)
        self.open.append(sighting)
        self._core.watching = True
        return sighting

    def retire(self, sighting: Sighting) -> None:
        sighting.open = False
        self.open.remove(sighting)
        if not self.open:
            self._glimpses, self._glimpsed = [], None
        self._core.watching = bool(self.open or self.found or self._core.parking.loop)

    def close(self, sighting: Sighting) -> None:
        """It was no wait. Such a read takes effect at issue, so it must not have been shown an older value."""
        self.retire(sighting)
        if sighting.behind and not sighting.read.waited:
            self._world.lessons.learn_plain_load(sighting.site)

    def confirm(self, sighting: Sighting, *, progress: bool, running: bool = True) -> FoundWait:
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
        if not word and not read.updates and self._passed_over_a_write(read):
            self._world.assume("computed_wait_sees_newest")
        self._world.waits.append(wait)
        self._world.lessons.waiting_loads.add(sighting.site)
        read.waited, read.fruitless = True, None
        if wait.releasers:
            core.learnt = self._world.ordering.learn(core.learnt, wait.releasers)
            core.waited()
            for write in wait.releasers:
                write.seen_by = write.seen_by or (core.rank, core.launch)
        if running:
            self.found.append((sighting, wait))
        self.retire(sighting)
        return wait

    def _passed_over_a_write(self, read: Read) -> bool:
        """Whether the read could have seen an older flag that a core wrote, and that did not yet have to land."""
        start, end = read.offset, read.offset + read.length
        return any(
            type(earlier) is not HostWrite and not self._world.ordering.precedes(earlier, read.moment)
            for write in read.writes
            for low, high, _, _, earlier in write.before or ()
            if low < end and high > start and not write.atomic
        )

    def add_glimpses(self, read: Read) -> None:
        """A read that follows a branch on a flag sees what came before that flag, though the wait is not yet over."""
        ordering, moment = self._world.ordering, read.moment
        if fresh := [write for write in self._glimpses if write.action >= 0]:
            self._glimpsed = ordering.learn(self._glimpsed, fresh)
        self._glimpses = []
        if self._glimpsed:
            read.moment = copy.copy(moment)
            read.moment.learnt = ordering.learn(self._glimpsed, [moment])
