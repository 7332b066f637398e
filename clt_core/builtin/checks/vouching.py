"""What a flag vouches for: its own atom, and whatever happened before its write. Not the rest of that write."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from clt_core.builtin.checks.conflicts import spans_of
from clt_core.builtin.checks.lookup import Lookup
from clt_core.plugin.analysis import LOCAL_BUFFER, Access, Span, common


class Vouching:
    """Corrects the order of the conflicts in which a wait, or a write that a wait saw part of, has a part."""

    def __init__(self, lookup: Lookup, polled: dict[int, list[Span]]) -> None:
        self._lookup, self._trace, self._polled = lookup, lookup.trace, polled
        self._bases = {(region.rank, region.name): region.address for region in lookup.case.regions}

    def correct(self, pairs: Sequence[tuple[int, int]], ordered: list[bool]) -> None:
        """`pairs` are of access indexes, and `ordered` is what the trace's edges alone say of them."""
        action_of, accesses = self._lookup.action_of, self._trace.accesses
        doubtful = [
            number
            for number, (first, second) in enumerate(pairs)
            if (
                action_of[second] in self._words
                and accesses[second].region != LOCAL_BUFFER
                and accesses[second].mode == "read"
            )
            or (not ordered[number] and action_of[first] in self._partly_seen)
        ]
        writes_and_users = [(accesses[pairs[number][0]], accesses[pairs[number][1]]) for number in doubtful]
        into_waits = [(write.action, user.action) for write, user in writes_and_users if user.action in self._words]
        landed = dict(zip(into_waits, self._lookup.landed_before_waits(into_waits)))
        vouchers = [list(self._vouchers(*pair)) for pair in writes_and_users]
        questions = list({question for found in vouchers for _, question in found if question[0] != question[1]})
        answers = dict(zip(questions, self._lookup.order.finishes_before(questions)))
        for number, (write, user), found in zip(doubtful, writes_and_users, vouchers):
            vouched = {atom for atoms, question in found if answers.get(question, True) for atom in atoms}
            used = self._polled.get(user.action, spans_of(user)) if user.mode == "read" else spans_of(user)
            needed = self._atoms(write, common(spans_of(write), used))
            ordered[number] = landed.get((write.action, user.action), False) or vouched.issuperset(needed)

    def _vouchers(self, write: Access, user: Access) -> Iterator[tuple[set[int], tuple[int, int]]]:
        """Atoms of the write that have landed for the user, provided that one action is, or precedes, another."""
        for wait in self._partly_seen.get(write.action, ()):
            if wait < user.action:
                yield self._flag_atoms(wait, write.action, write), (wait, user.action)
        if user.action in self._words:  # one fetch reads its atoms in any order, so each needs a flag of its own
            for releaser in self._lookup.releasers(user.action):
                yield self._flag_atoms(user.action, releaser, write), (write.action, releaser)

    def _flag_atoms(self, wait: int, releaser: int, within: Access) -> set[int]:
        atoms: set[int] = set()
        for access in self._lookup.accesses(releaser):
            if access.mode != "read" and (access.owner, access.region) == (within.owner, within.region):
                atoms.update(self._atoms(access, common(spans_of(access), self._words[wait])))
        return atoms

    def _atoms(self, access: Access, ranges: Iterable[Span]) -> Iterator[int]:
        base, size = self._bases.get((access.owner, access.region), 0), self._trace.device.atom_size
        for start, end in ranges:
            yield from range((base + start) // size, (base + end - 1) // size + 1)

    @property
    def _words(self) -> dict[int, list[Span]]:
        return self._lookup.flag_words

    @cached_property
    def _partly_seen(self) -> dict[int, list[int]]:
        """For each write, the waits that some of its atoms released."""
        waits: dict[int, list[int]] = {}
        columns = map(self._trace.edges.column, ("source", "target", "kind", "order"))
        for source, target, kind, order in zip(*columns):
            if order == "issue" and kind != "program" and target in self._words:
                waits.setdefault(source, []).append(target)
        return waits
