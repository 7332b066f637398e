"""What a read may see. This is the whole memory model; docs/waits.md explains it with an example.

For each atom, a read sees every write that happens before it, none that happens after it, and any of the others: the
*undecided* ones. If it sees a write, it also sees whatever happens before that write, in the same atom and in every
later read of its core. Atomic updates that are not ordered therefore land in any order. An atom is an aligned unit
that lands whole and is read whole; the dialect gives its size.

The model follows stateless model checking with awaits (GenMC; VSync, arXiv 2102.06590). It departs from them in having
no relaxed accesses to tell apart: all order comes from barriers, events and the writes that reads have seen.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import TypeAlias

from clt_core.machine.memory.history import History
from clt_core.machine.memory.writes import Stream, Write, stream_of
from clt_core.machine.order.happens_before import Operation, Ordering

Part: TypeAlias = tuple[Write, int]
"""One atom of one write."""


def undecided(history: History, read: Operation, made: int, ordering: Ordering, settled: int = 0) -> list[Part]:
    """The parts that `read` may or may not see, oldest first.

    `made` of the history's writes were made before the read, and the first `settled` are known to have landed.
    """
    parts = _not_before(history, read, range(settled, made), ordering) if settled < made else []
    return [*parts, *not_after(history, read, made, ordering)] if made < len(history.writes) else parts


def _not_before(history: History, read: Operation, earlier: range, ordering: Ordering) -> list[Part]:
    parts: list[Part] = []
    covered: set[tuple[int, int]] = set()  # by a plain write that happens before the read, which hides all older ones
    for index in reversed(earlier):
        write = history.writes[index]
        spans = history.spans_of(write)
        if covered.issuperset(spans):
            continue
        if ordering.precedes(write, read):
            if write.update is None:
                covered.update(spans)
                if len(covered) == len(history.spans):
                    break
        else:
            for atom in reversed(list(history.atoms_of(write))):
                if write.atoms == 1 or not ordering.precedes(write, read, atom):
                    parts.append((write, atom))
    return parts[::-1]


def not_after(history: History, read: Operation, made: int, ordering: Ordering) -> Iterator[Part]:
    """The undecided parts among the writes that this execution made after the read."""
    covered: set[tuple[int, int]] = set()
    behind: set[Stream] = set()  # a pipe starts its writes in order, so if one comes after the read, the rest do
    for index in range(made, len(history.writes)):
        write = history.writes[index]
        stream = stream_of(write)
        if stream not in behind and not ordering.precedes(read, write):
            yield from ((write, atom) for atom in history.atoms_of(write))
            continue
        if write.update is None and write.changed:  # any later write follows this one, or races with it
            covered.update(history.spans_of(write))
            if len(covered) == len(history.spans):
                return
        if stream is not None and stream not in behind:
            behind.add(stream)
            if all(each in behind or last <= index for each, last in history.last_of_stream.items()):
                return


def implies(seen: Part, other: Part, ordering: Ordering) -> bool:
    """Whether `other` has landed once `seen` has."""
    return seen == other or (other[0].action < seen[0].action and ordering.precedes(other[0], seen[0], other[1]))


def with_implied(pending: Iterable[Part], seen: set[Part], earlier: Collection[Part], ordering: Ordering) -> set[Part]:
    """`seen`, with the parts that it implies in the same atom, and those that `earlier` reads imply.

    `pending` has the oldest first.
    """
    shown = set(seen)
    newest = max([write.action for write, _ in (*seen, *earlier)], default=-1)
    for part in pending:
        if part[0].action > newest:
            break
        if part not in seen and (
            any(other[1] == part[1] and implies(other, part, ordering) for other in seen)
            or any(implies(other, part, ordering) for other in earlier)
        ):
            shown.add(part)
    return shown
