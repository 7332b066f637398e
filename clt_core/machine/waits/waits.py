"""Waits that have been found, and what the rest of the run did to their flags."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from itertools import accumulate, takewhile

import attrs

from clt_core.machine.memory.global_memory import Buffer
from clt_core.machine.memory.ranges import content_of
from clt_core.machine.order.ordering import HostWrite, Write
from clt_core.machine.waits.sightings import Replay
from clt_core.values.scalars import from_content

INITIAL_CONTENTS = -2
_NEARBY_WRITES = 4
_RIVALS = 256


@attrs.define(eq=False)
class FoundWait:
    """One word of one read that decided a loop."""

    action: int
    buffer: Buffer
    offset: int
    size: int
    value: int | None
    writer: Write | None  # whose value it saw, if it saw one word
    releasers: list[Write]
    fruitless: array[int] | None
    exits: tuple[tuple[Replay, bool], ...] = ()  # each way out of the loop, with the condition that stays
    path: tuple[tuple[Replay | None, int], ...] = ()
    counts_up: bool = False  # it measures progress, so a larger value does as well
    counted: bool = False  # its loop may also end by a count, so its passes may do real local work
    spun: bool = False  # it saw the write before, and that did not release it
    refreshed: bool = True
    stuck: bool = False
    void: bool = False  # a later pass showed this one to be fruitless
    unchanged: bool = False  # its writer stored the value that was there
    stale: int = -1
    overwriter: int = -1
    shares: dict[str, list[int]] | None = None  # see `_weigh_additions`

    def released_by(self, value: int | None) -> bool:
        if value is None or self.value is None:
            return False
        modulus = 1 << 8 * self.size
        later = 0 < (value - self.value) % modulus < modulus // 2  # counters wrap
        if value == self.value or (self.counts_up and later):
            return True
        if self.exits and not self.counts_up:
            return any(bool(replay(value)) != stays for replay, stays in self.exits)
        replays = [(replay, way) for replay, way in self.path if replay]
        if len(replays) < len(self.path) or not replays:  # not every test can be repeated: assume that it is "at least"
            return later and all(replay(value) == way for replay, way in replays)
        return all(replay(value) == way for replay, way in replays)


def settle(found: list[FoundWait], instance_of: Callable[[int], int]) -> list[FoundWait]:
    """The real waits: those on bytes that a core or a queue writes. Also finds the writes that endanger each."""
    by_word: dict[tuple[Buffer, int, int], list[FoundWait]] = {}
    for wait in found:
        by_word.setdefault((wait.buffer, wait.offset, wait.size), []).append(wait)
    real: set[FoundWait] = set()
    for (buffer, offset, size), waits in by_word.items():
        history = list(buffer.history(offset, size))[::-1]
        written = any(type(write) is not HostWrite for write, _ in history)
        real.update(wait for wait in waits if written or wait.stuck or wait.releasers)
        real.difference_update(_glances(waits, instance_of))
        if len(history) > 1 or history[0][0].action >= 0:
            values = [from_content(content_of(cells)) if size <= 16 else None for _, cells in history]
            known = [value if type(value) is int else None for value in values]
            _find_dangers(waits, [write.action for write, _ in history], known)
            _weigh_additions(waits, [write for write, _ in history], known)
    # A flag that is read in parts needs its write if one part does, though the write left another as it was.
    if unchanged := [wait for wait in found if wait.unchanged]:
        needed = {(wait.action, wait.writer) for wait in found if wait.stale == -1 and not wait.unchanged}
        for wait in unchanged:
            if (wait.action, wait.writer) in needed:
                wait.stale = -1
    return [wait for wait in found if wait in real]


def _glances(waits: list[FoundWait], instance_of: Callable[[int], int]) -> list[FoundWait]:
    """Reads of one word that a search passed over and never came back to. Nothing waited there, so they can race."""
    passed = [
        wait for wait in waits if wait.counted and not (wait.fruitless or wait.spun or wait.stuck) and _gave_up(wait)
    ]
    looks = Counter(instance_of(wait.action) for wait in waits) if passed else Counter()
    return [wait for wait in passed if looks[instance_of(wait.action)] == 1]


def _find_dangers(waits: list[FoundWait], actions: list[int], values: list[int | None]) -> None:
    # Past the next few writes, only one that lowers the value can stop a counter from releasing.
    drops = [
        index
        for index, (before, after) in enumerate(zip(values, values[1:]), 1)
        if before is None or after is None or after < before
    ]
    for wait in waits:
        if wait.writer is None or wait.stuck or wait.void or _gave_up(wait):
            continue
        after = bisect_right(actions, wait.writer.action)
        wait.unchanged = after >= 2 and values[after - 2] == wait.value
        # Bytes that are undefined, or that held data, may be anything.
        if after >= 2 and not wait.spun and (values[after - 2] is None or wait.released_by(values[after - 2])):
            wait.stale = actions[after - 2] if actions[after - 2] >= 0 else INITIAL_CONTENTS
        nearby = range(after, min(after + _NEARBY_WRITES, len(actions)))
        first_drop = bisect_right(drops, after + _NEARBY_WRITES - 1)
        for index in (*nearby, *drops[first_drop : first_drop + _NEARBY_WRITES]):
            if not wait.released_by(values[index]):
                wait.overwriter = actions[index]
                break


def _weigh_additions(waits: list[FoundWait], writes: list[Write], values: list[int | None]) -> None:
    """Where a counter's additions differ in size, which of a wait's releasers (by position) it could do without."""
    amounts = {
        write.action: after - before
        for write, before, after in zip(writes[1:], values, values[1:])
        if write.atomic and before is not None and after is not None
    }
    if len(set(amounts.values())) < 2:
        return
    actions = [write.action for write in writes]
    for wait in waits:
        counted = [amounts.get(action) for action in sorted(write.action for write in wait.releasers)]
        if wait.writer is None or wait.value is None or wait.counts_up or None in counted:
            continue
        start = bisect_right(actions, wait.writer.action)
        later = [amounts[action] for action in takewhile(amounts.__contains__, actions[start : start + _RIVALS])]
        stand_ins, modulus = {*later, *accumulate(later)}, 1 << 8 * wait.size
        wait.shares = {"spare": [], "needed": []}
        for position, amount in enumerate(counted):
            rest = wait.value - (amount or 0)
            if wait.released_by(rest % modulus):
                wait.shares["spare"].append(position)
            elif not any(wait.released_by((rest + other) % modulus) for other in stand_ins):
                wait.shares["needed"].append(position)


def _gave_up(wait: FoundWait) -> bool:
    """The loop ended for another reason, such as a time-out or a second flag."""
    value = wait.value
    return bool(wait.exits) and value is not None and all(bool(test(value)) == stays for test, stays in wait.exits)
