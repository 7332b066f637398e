"""Atomics that a card carries out at a peer, and which of them met on one word in no fixed order."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import attrs

from clt_core.plugin import Content, EvidenceError, Fabric, Location, concrete, known_bytes
from clt_shmem.wire.card import Add, Swap


class Effect(NamedTuple):
    """Updates of one `op` do not race. `function` is None for a plain sum, which also works on symbolic words."""

    op: str
    operand: Content
    function: Callable[[int], int] | None


def effect_of(atomic: Add | Swap, width: int) -> Effect:
    if isinstance(atomic, Swap):
        operand = concrete(atomic.value.to_bytes(width, "little"))
        return Effect(_swap_name(atomic, (1 << 8 * width) - 1), operand, lambda old: swapped(old, atomic))
    if not atomic.boundary:
        return Effect("sum", atomic.operand, None)
    addend = known_word(atomic.operand, "operand")
    op = "xor" if atomic.boundary == (1 << 8 * width) - 1 else "field_sum"
    return Effect(op, atomic.operand, lambda old: added(old, addend, atomic.boundary))


def known_word(content: Content, what: str) -> int:
    data = known_bytes(content)
    if data is None:
        raise EvidenceError("path_underdetermined", f"its {what} is undefined or symbolic")
    return int.from_bytes(data, "little")


def swapped(old: int, swap: Swap) -> int:
    return old if (old ^ swap.compare) & swap.compare_mask else old & ~swap.mask | swap.value & swap.mask


def added(old: int, addend: int, boundary: int) -> int:
    return ((old & ~boundary) + (addend & ~boundary)) ^ ((old ^ addend) & boundary)


def _swap_name(swap: Swap, full: int) -> str:
    if swap.compare_mask:
        return "compare_and_swap"
    if swap.mask == full:
        return "swap"
    return "and" if not swap.value & swap.mask else "or" if swap.value & swap.mask == swap.mask else "swap"


@attrs.define
class Visit:
    """One atomic on a word."""

    action: int
    is_contended: bool = False
    is_fetched: bool = False  # the kernel read the old value


class Contention:
    """Owns the visits to each word. A run takes them in one order, and the old values depend on which."""

    def __init__(self, fabric: Fabric) -> None:
        self._fabric = fabric
        self._latest: dict[Location, dict[str, Visit]] = {}  # by queue, the newest last
        self._visits: list[Visit] = []

    def newest(self, word: Location) -> int | None:
        return next((visit.action for visit in reversed(self._latest.get(word, {}).values())), None)

    def visited(self, word: Location, queue: str, action: int, doorbell: int) -> Visit:
        latest, visit = self._latest.setdefault(word, {}), Visit(action)
        latest.pop(queue, None)
        for other in latest.values():
            if not self._fabric.precedes(other.action, doorbell):
                other.is_contended = visit.is_contended = True
        latest[queue] = visit
        self._visits.append(visit)
        return visit

    def finish(self) -> None:
        for visit in self._visits:
            if visit.is_contended and visit.is_fetched:
                reason = "the old value of a queued atomic is used, and other orders of its rivals were not tried"
                self._fabric.leave_unexplored(visit.action, reason)
