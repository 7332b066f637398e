"""Judges the passes of a core's loops: which came to nothing, and what the next one sees.

A pass runs from a read to the next read of the same bytes by the same instruction. See docs/architecture.md.
"""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING, Any

from clt_core.evaluator.contract import Site
from clt_core.machine.memory.global_memory import Buffer
from clt_core.machine.record.recorder import site_info
from clt_core.machine.waits.sightings import Read, Sighting

if TYPE_CHECKING:
    from clt_core.machine.run.core import Core
    from clt_core.machine.waits.polling import Poller

_LONGEST_PASS = 8192
_MOST_VAIN_WAITS = 256
_MOST_ONE_BY_ONE = 16  # flags; each then costs a pass over them all


class Passes:
    def __init__(self, core: Core, poller: Poller) -> None:
        self._core = core
        self._poller = poller
        self.epoch = 0  # how many global writes the core has made
        self.last_decision: tuple[Site, int, list[Sighting]] | None = None  # a branch, its way, and what decided it
        self.first_test: tuple[Read, int] | None = None  # a peeled test that failed, and where its pass ended
        self._last: dict[tuple[Site, Buffer, int], Read] = {}  # reads that a loop may repeat
        self._accesses: list[Any] = []  # the recent reads, and the places of the recent writes
        self._previous: Read | None = None  # the pass that the read being issued follows
        self._stepped_at = -1
        self._vain_waits = 0

    def before_read(self, buffer: Buffer, offset: int) -> None:
        previous = self._last.get((self._core.site, buffer, offset))
        repeats = previous is not None and self._core.watching and self._end_pass(previous)
        self._previous = previous if repeats else None
        self._vain_waits = self._count_vain_waits(previous) if previous and previous.waited and not repeats else 0

    def take_previous(self) -> Read | None:
        previous, self._previous = self._previous, None
        return previous

    def after_read(self, read: Read) -> None:
        read.epoch, read.vain_waits = self.epoch, self._vain_waits
        if self._poller.open and read.writes:
            self._poller.add_glimpses(read)
        previous = self._previous
        if previous is not None:
            read.repeats, read.signature, read.flags = True, previous.signature, previous.flags
            read.fruitless, read.tests, read.vain_waits = previous.fruitless, previous.tests, previous.vain_waits
        if site_info(read.site).loops:
            if previous is None and (self._poller.open or self.first_test):
                self._absorb_first_test(read)
            if len(self._accesses) > 2 * _LONGEST_PASS:
                del self._accesses[:_LONGEST_PASS]
                self._last = {
                    (kept.site, kept.buffer, kept.offset): kept for kept in self._accesses if type(kept) is Read
                }
            self._last[read.site, read.buffer, read.offset] = read
            self._accesses.append(read)

    def note_write(self, place: Any) -> None:
        if self._poller.found or self._poller.open:
            self._accesses.append(place)
        elif self._last:
            self._last.clear()
            self._accesses.clear()

    def _absorb_first_test(self, read: Read) -> None:
        """A test of the same bytes just before a loop is a fruitless pass of that loop."""
        first, end = self.first_test or (self._poller.open[-1].read, read.position)
        compiled, self.first_test = self.first_test is not None, None
        if first.buffer is read.buffer and first.offset == read.offset:
            tests = [sighting for sighting in first.sightings.values() if sighting.open]
            quiet = first.epoch == read.epoch
            outside = site_info(read.site).loops[0] not in site_info(first.site).loops
            written = quiet and outside and any(test.path for test in tests)
            if compiled or written:
                read.fruitless = self._core.log[first.position : read.position if quiet else end]
                for sighting in tests:
                    self._poller.retire(sighting)

    def _since(self, read: Read) -> list[Any]:
        accesses = self._accesses
        for index in range(len(accesses) - 1, -1, -1):
            if accesses[index] is read:
                return accesses[index:]
        return [read]

    def moved_data_after(self, sighting: Sighting) -> bool:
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
        quiet = previous.epoch == self.epoch
        repeats = True
        fruitless = not self.moved_data_after(polls[0]) if polls else previous.in_fruitless_pass
        if fruitless and quiet and not previous.waited:
            self._discard_pass(previous, accesses, polls, own)
        elif polls or any(sighting.read is previous for sighting, _ in self._poller.found):
            for sighting in polls:
                self._poller.confirm(sighting, progress=True)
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
                self._poller.close(sighting)
        return repeats

    def _give_another_pass(self, previous: Read, own: list[Sighting]) -> None:
        """Nothing has branched on these yet, but the next pass still may."""
        for old in [old for old in self._poller.open if old.superseded and old.read.site is previous.site]:
            self._poller.close(old)
        for sighting in own:
            sighting.superseded = True

    def _count_vain_waits(self, previous: Read) -> int:
        """A wait that passes again and again, with nothing done in between, is part of a wait by an outer loop."""
        if previous.epoch != self.epoch or not all(
            type(read) is Read and read.waited for read in self._since(previous)
        ):
            return 0
        if previous.vain_waits == _MOST_VAIN_WAITS:
            around = site_info(previous.site).loops
            decided = [around.index(key) for seen in previous.sightings.values() for key in seen.loops]
            for outer in around[max(decided, default=-1) + 1 :][:1]:
                self._core.world.lessons.learn_wait_loop(previous.site, outer)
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
            self._poller.retire(sighting)
        previous.sightings = {}  # they refer to each other, and the cycle collector is off

    def _weigh(self, polls: list[Sighting]) -> None:
        """Work out which of several flags held the loop, so that the others are not seen further than needed.

        It is those behind the pass's last decision, those that went the same way there, and any that could have ended
        the loop alone. Of flags that were tested together, the lowest is taken to be late. A wrong choice only costs
        time: the rest move on when every core is parked.
        """
        if self.last_decision:
            site, way, together = self.last_decision
            lowest = min(sighting.value for sighting in together)
            lagging = [sighting for sighting in together if sighting.value == lowest]
            if len(together) <= _MOST_ONE_BY_ONE:  # the loop may not need them all
                lagging = [sighting for sighting in lagging if sighting.has_news()][:1] or lagging
            for sighting in polls:
                same_way = site in sighting.path and sighting.path[site][1] == way
                late = sighting in lagging if sighting in together else same_way
                sighting.outvoted = not (late or sighting.could_exit)
                sighting.weighed = True

    def _step_or_park(self, previous: Read, own: list[Sighting], polls: list[Sighting], *, may_park: bool) -> None:
        if any(not sighting.outvoted and sighting.has_news() for sighting in own if sighting in polls):
            self.step([sighting for sighting in own if not sighting.outvoted])
            self._core.parking.cancel()
        elif may_park and self._stepped_at < previous.position:
            self._core.parking.request(polls, proven=True)

    def step(self, sightings: list[Sighting]) -> None:
        self._stepped_at = len(self._core.log)
        for sighting in sightings:
            if sighting.word:
                sighting.word.step = True

    def _compare_with_last_pass(self, previous: Read, accesses: list[Any], seen: list[Sighting]) -> None:
        """A pass that saw the same and did the same as the one before it made no progress, whatever it wrote."""
        places = [(read.site, read.buffer, read.offset) if type(read) is Read else read for read in accesses]
        signature = (*places, *[sighting.value for sighting in seen])
        waits = [wait for sighting, wait in self._poller.found if sighting.read is previous]
        if waits and signature == previous.signature:
            for wait in waits:
                wait.void = True
            polls = [sighting for sighting in seen if sighting.loops]
            self._step_or_park(previous, list(previous.sightings.values()), polls, may_park=True)
        self._poller.found = [
            (sighting, wait) for sighting, wait in self._poller.found if sighting.read is not previous
        ]
        previous.signature = signature

    def _suspect(self, previous: Read, own: list[Sighting]) -> None:
        """A loop rereads and tests the same bytes, though the analysis of its exits did not lead to them."""
        branched = [sighting for sighting in own if sighting.path]
        if any(sighting.has_news() for sighting in branched):
            self._core.world.lessons.learn_wait_loop(previous.site, branched[0].around[branched[0].left])
        self._core.parking.request(branched, proven=True)
