"""Where a register's value came from: the actions that made it, and how much of each load behind it is used.

A load fills a whole register, and often reads past the end of its tensor. Those bytes cannot race with anything
unless some store takes lanes that depend on them, so use is passed back from each result to its operands. It is
measured from lane 0 in bytes of a vector, for predicates too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from clt_core.plugin import Content, Loaded, Register, size_of

VECTOR_BYTES = 256

Reach = Callable[[int], int]
"""From the used bytes of a result to the bytes of an operand that they depend on."""

Use = Callable[[int], None]


def same(used: int) -> int:
    return used


def whole(used: int) -> int:
    return VECTOR_BYTES if used else 0


class Lineage:
    """The `use` of a register's contents."""

    __slots__ = ("_scale", "_sources", "_used", "makers")

    def __init__(self, makers: tuple[int, ...], sources: Sequence[tuple[Use, Reach]], size: int) -> None:
        self.makers, self._sources = makers, sources
        self._scale, self._used = VECTOR_BYTES // size, -1

    def __call__(self, length: int) -> None:
        self.demand(length * self._scale)

    def demand(self, used: int) -> None:
        pending: list[tuple[Use, int]] = [(self, used)]
        while pending:  # an accumulator's chain is too long for recursion
            use, used = pending.pop()
            if not isinstance(use, Lineage):
                use(used)
            elif (used := min(used, VECTOR_BYTES)) > use._used:
                use._used = used
                pending += [(source, reach(used)) for source, reach in use._sources]


def descended(content: Content, makers: tuple[int, ...], sources: Iterable[tuple[Content, Reach]]) -> Content:
    """A register's contents, made by these actions from these contents."""
    uses = [(source.use, reach) for source, reach in sources if isinstance(source, Loaded)]
    return Loaded(content, Lineage(makers, uses, size_of(content)))


def held(register: Register) -> Content:
    """The vector pipe is in order, so an effect on it always finds its operands filled. Reading the result uses it."""
    assert register.content is not None
    return register.content


def unused(content: Content) -> Content:
    """The same bytes, to be read without counting as a use."""
    return content.plain if isinstance(content, Loaded) else content


def makers_of(registers: Iterable[Register]) -> tuple[int, ...]:
    uses = [register.content.use for register in registers if isinstance(register.content, Loaded)]
    return tuple({maker: None for use in uses if isinstance(use, Lineage) for maker in use.makers})
