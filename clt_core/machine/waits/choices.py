"""The choices that one execution made, and the other timings that they leave to be explored."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import attrs

from clt_core.evaluator.contract import Site
from clt_core.ir.collective_trace import Instance
from clt_core.ir.diagnostic import Place
from clt_core.machine.memory.writes import OutsideWrite, Write, agent_of
from clt_core.machine.order.happens_before import Operation, Ordering
from clt_core.machine.record.recorder import CoreLog
from clt_core.machine.waits.contests import contests_in
from clt_core.machine.waits.decisions import Decision
from clt_core.machine.waits.evaluation import Evaluation, Values
from clt_core.machine.waits.failed_passes import repeats_the_last_pass
from clt_core.machine.waits.independence import Judge, Rival
from clt_core.machine.waits.journal import ClockReading, Event, IdlePass, Look, Test, Word, looks_in
from clt_core.machine.waits.paths import Path, Slot, decision_tree
from clt_core.machine.waits.visibility import Part, not_after
from clt_core.values.watched import Watched

MOST_REPEATS = 12  # passes that differ from one another, after which a wait's further passes are not told apart
_WORK_OF_A_CORE = 2_000_000  # operations that its contests may evaluate, besides the allowance of each
_WORK_OF_A_CONTEST = 2_000
_UNSETTLED_WORK_OF_A_SITE = 500_000  # after which only its small contests are judged, on their own allowance
_PARTS_OF_A_SMALL_CONTEST = 16
_COMMUTING = ("sum", "max", "min", "and", "or", "xor")
ASSUMPTIONS = {
    "own_requests_complete_in_time": "A queue completes its rank's own requests before the wait for them times out.",
}


class Overwrite(NamedTuple):
    """A wait would go on for ever if a later write to this word landed before the waiter looked."""

    word: Word
    waiter: Place
    writer: Place


@attrs.define(eq=False)
class Alternative:
    """Another timing: `forced` takes the place of this core's decisions from read `index` on.

    Whatever happens after one of the `pivots` may go otherwise too. Alternatives of one `kind` are much alike.
    """

    who: Instance
    index: int
    forced: list[Decision]
    pivots: list[Operation]
    site: Site
    reason: str
    kind: tuple[object, ...]
    overwrite: Overwrite | None = None


class Unexplored(NamedTuple):
    who: Instance
    site: Site
    reason: str


@attrs.define
class Choices:
    """`made` holds the decisions that bring this execution about again, each with the operations that it follows."""

    made: list[tuple[Decision, list[Operation]]] = attrs.field(factory=list)
    alternatives: list[Alternative] = attrs.field(factory=list)
    unexplored: list[Unexplored] = attrs.field(factory=list)
    work: int = 0  # the operations that it took to find them
    unsettled_work: Counter[Site] = attrs.field(factory=Counter)  # those spent on contests that were not settled


class ChoiceFinder:
    """Adds what one core's journal holds to an execution's choices."""

    def __init__(self, choices: Choices, log: CoreLog, ordering: Ordering) -> None:
        self._choices, self._log, self._ordering, self._who = choices, log, ordering, log.who
        self._agent = agent_of(log.who)

    def find(self, events: list[Event], followed: list[Decision], *, reads_clock: bool) -> None:
        looks = looks_in(events)
        for decision in followed:
            if decision.kind not in ("see", "spin"):
                before = [look.read for look in looks if decision.kind == "late" or look.index <= decision.index]
                self._choices.made.append((decision, list(before[-1:])))
        if reads_clock:
            self._late_clocks(events, followed)
        if not any(look.steers or look.atomic or look.idle_passes for look in looks):
            return
        tree = decision_tree(events, reads_clock=reads_clock)
        self._contests(tree, {decision.index for decision in followed if decision.kind == "see"})
        self._idle_passes(tree, followed)
        for look in looks:
            if look.atomic:
                self._atomic_orders(look)

    def _add(self, look: Look, forced: list[Decision], reason: str, *kind: object) -> Alternative:
        alternative = Alternative(
            self._who, look.index, forced, [look.read], look.site, reason, (look.site, reason, *kind)
        )
        self._choices.alternatives.append(alternative)
        return alternative

    def _leave(self, site: Site, reason: str) -> None:
        self._choices.unexplored.append(Unexplored(self._who, site, reason))

    # What looks see

    def _contests(self, tree: Path, forced: set[int]) -> None:
        contests = contests_in(tree, self._ordering)
        work_left = _WORK_OF_A_CORE + _WORK_OF_A_CONTEST * len(contests)
        # If the work runs out, let it not be at the looks that ended a wait.
        for contest in sorted(contests, key=lambda each: not any(chain.seen for chain in each.chains)):
            site = contest.chains[0].slot.look.site
            allowance = work_left
            if self._choices.unsettled_work[site] > _UNSETTLED_WORK_OF_A_SITE:
                is_small = sum(len(chain.parts) for chain in contest.chains) <= _PARTS_OF_A_SMALL_CONTEST
                allowance = min(work_left, _WORK_OF_A_CONTEST) if is_small else 0
            judge = Judge(contest, self._ordering, allowance)
            rivals, complete = judge.verdict()
            work_left -= judge.work
            self._choices.work += judge.work
            if rivals or not complete:
                self._choices.unsettled_work[site] += judge.work
            if not complete:
                self._leave(site, "its flags can be seen in too many combinations")
            # A settled contest comes out the same again by itself, unless it took a decision to get there.
            if rivals or not complete or any(chain.slot.look.index in forced for chain in contest.chains):
                for slot, parts in judge.seen_by_slot().items():
                    after = [slot.look.read, *(write for write, _ in parts)]
                    self._choices.made += [(decision, after) for decision in self._seeing(slot, parts)]
            for rival in rivals:
                self._rival(rival)

    def _seeing(self, slot: Slot, parts: Iterable[Part]) -> Iterator[Decision]:
        look = slot.look
        if look.idle_passes and slot.taken and _is_first_pass(look):
            yield Decision(self._agent, look.index, "spin")
        names = frozenset((write.name, atom) for write, atom in parts)
        yield Decision(self._agent, look.index, "see", (look.buffer.id, look.offset), names)

    def _rival(self, rival: Rival) -> None:
        slot = min((chain.slot for chain, _ in rival.changed), key=lambda each: each.look.index, default=None)
        if slot is None:
            return
        look = slot.look
        if look.repeats > MOST_REPEATS or (look.repeats == MOST_REPEATS and not rival.sees[slot]):
            self._leave(
                look.site, "each pass of this wait leaves the core in another state, so they cannot all be tried"
            )
            if look.repeats == MOST_REPEATS:
                self._add(look, [Decision(self._agent, look.index - 1, "expire")], "the wait may give up")
            return
        forced = [decision for each, parts in rival.sees.items() for decision in self._seeing(each, parts)]
        is_older = any(count < chain.seen for chain, count in rival.changed)
        reason = {
            "another path": f"the read may see {'older' if is_older else 'later'} writes, and go another way",
            "other writes": "other writes may release the wait",
            "overwritten": "a later write may hold the wait again",
        }[rival.kind]
        alternative = self._add(look, forced, reason, rival.fork and rival.fork.test.site, look.repeats)
        if rival.kind == "overwritten":
            later = [(chain.slot, chain.parts[count - 1]) for chain, count in rival.changed if count > chain.seen]
            alternative.overwrite = self._overwrite(*later[-1]) if later else None

    def _overwrite(self, slot: Slot, part: Part) -> Overwrite:
        recorder = self._log.recorder
        word = next(word for word in slot.words() if word.holds(part))
        return Overwrite(word, recorder.place_of(slot.look.read.action), recorder.place_of(part[0].action))

    def _atomic_orders(self, look: Look) -> None:
        """An atomic update sees all that has landed, so its choice is its place among the word's other writes."""
        if not look.steers and look.write is not None and look.atomic.partition(":")[0] in _COMMUTING:
            return
        history, end = look.history, look.cells[-1][1]
        earlier = [part for part in look.pending if part[0].overlaps(look.offset, end)]
        others = [
            write
            for write in history.writes[look.made :]
            if write.name[0] != self._agent
            and write.overlaps(look.offset, end)
            and (write.rank != self._who.rank or write.launch == self._who.launch)
        ]
        later = [part for part in not_after(history, look.read, look.made, self._ordering) if part[0] in others]

        def placed(parts: list[Part], ahead_of: Iterable[Write]) -> Decision:
            names = frozenset((write.name, atom) for write, atom in parts)
            place = look.buffer.id, look.offset
            return Decision(self._agent, look.index, "see", place, names, frozenset(write.name for write in ahead_of))

        if earlier or others:
            self._choices.made.append((placed(earlier, others), [look.read, *(write for write, _ in earlier)]))
        for count in range(len(earlier)):
            overtaken = [each for each, _ in earlier[count:]]
            forced = [placed(earlier[:count], [*overtaken, *others])]
            self._add(look, forced, "the atomic update may come earlier").pivots += overtaken
        for part in later:
            forced = [placed([*earlier, part], [write for write in others if write.action > part[0].action])]
            self._add(look, forced, "the atomic update may come later")

    # What idle passes leave open

    def _idle_passes(self, tree: Path, followed: list[Decision]) -> None:
        for path in (tree, *tree.branches()):
            for slot in path.items:
                if isinstance(slot, Slot) and slot.idle_passes:
                    self._idle_passes_at(slot, {decision[1:3] for decision in followed})

    def _idle_passes_at(self, slot: Slot, followed: set[tuple[object, ...]]) -> None:
        look, passes = slot.look, slot.idle_passes
        undone = [idle for idle in passes if not idle.kept]
        if any(idle.tally for idle in passes):
            self._leave(look.site, "the kernel goes on to use the number of this wait's passes")
        if any(idle.timed for idle in passes) and (look.index, "expire") not in followed:
            if self._awaits_own_queue(passes):
                self._log.recorder.assumptions.update(ASSUMPTIONS)
            elif slot.taken and any(idle.timed for idle in undone):
                self._add(look, [Decision(self._agent, look.index, "expire")], "the wait may time out")
            else:
                self._leave(look.site, "the wait may time out, in a loop that CLT cannot make do so")
        is_undone = slot.taken and len(undone) == len(passes)
        if is_undone and not all(repeats_the_last_pass(idle, look, self._log) for idle in undone):
            self._add(look, [Decision(self._agent, look.index, "linger")], "its idle passes do work of their own")

    def _awaits_own_queue(self, passes: Sequence[IdlePass]) -> bool:
        """Whether only its own rank's queues write what the wait reads. No peer can be late for that."""
        histories = {look.history for idle in passes for look in looks_in(idle.events)}
        writers = {
            (type(write), write.rank)
            for history in histories
            for write in history.writes
            if type(write) is OutsideWrite or (type(write) is Write and write.name[0][1:] != self._agent[1:])
        }
        return writers == {(OutsideWrite, self._who.rank)}

    def _late_clocks(self, events: list[Event], followed: list[Decision]) -> None:
        """A test of the clock that no wait repeats, such as one after a wait."""
        done = {decision.index for decision in followed if decision.kind == "late"}
        look = None
        for event in events:
            if isinstance(event, Look):
                look = event
                continue
            reading = event.latest_clock() if event.site is not None and not (look and look.hurried) else None
            if reading is None or reading.sleeps or reading.index in done:
                continue
            assert event.site is not None and event.site.point is not None
            cycles = 0 if event.site.point.guards_trap else _leap_that_changes(event, reading)
            if cycles:
                done.add(reading.index)
                forced = [Decision(self._agent, reading.index, "late", cycles=cycles)]
                reason = "the clock may be further on"
                index, pivots = (look.index + 1, [look.read]) if look else (0, [])
                self._choices.alternatives.append(
                    Alternative(self._who, index, forced, list(pivots), event.site, reason, (event.site, reason))
                )


def _is_first_pass(look: Look) -> bool:
    """Whether the first pass from this look was undone as a whole, before any pass within it."""
    first = look.idle_passes[0]
    return not first.kept and not any(inner.idle_passes for inner in looks_in(first.events))


def _leap_that_changes(test: Test, reading: ClockReading) -> int:
    for cycles in (1 << bits for bits in range(2, 60)):

        def leaf_values(leaf: Watched, cycles: int = cycles) -> Values | None:
            return frozenset([leaf.value + cycles]) if leaf.observation is reading else None

        if Evaluation(leaf_values).differs(test.formula):
            return cycles
    return 0
