"""Where a register's value came from: the actions that made it, and how much of each load behind it is used.

A load fills a whole register, and often reads past the end of its tensor. Those bytes cannot race with anything
unless some store takes lanes that depend on them, so use is passed back from each result to its operands. It is
measured from lane 0 in bytes of a vector, for predicates too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from clt_core.plugin import Content, Loaded, Register, size_of
from clt_dav_c310.regbase.registers import VECTOR_BYTES

Reach = Callable[[int], int]
"""Given how many bytes of a result are used, says how many bytes of an operand they depend on."""

Use = Callable[[int], None]
"""Is told how many bytes of some contents are used."""


def same_lanes(used: int) -> int:
    """The reach of an operation that works lane by lane."""
    return used


def all_lanes(used: int) -> int:
    """The reach of an operation in which any lane of the result may depend on any lane of the operand."""
    return VECTOR_BYTES if used else 0


class _Lineage:
    """The `use` of a register's contents. It knows the actions that made them, and passes use on to their sources."""

    __slots__ = ("_scale", "_sources", "_used", "makers")

    def __init__(self, makers: tuple[int, ...], sources: Sequence[tuple[Use, Reach]], size: int) -> None:
        self.makers, self._sources = makers, sources
        self._scale = VECTOR_BYTES // size  # a byte of a predicate stands for 8 bytes of a vector
        self._used = -1

    def __call__(self, length: int) -> None:
        pending: list[tuple[Use, int]] = [(self, length * self._scale)]
        while pending:  # an accumulator's chain is too long for recursion
            use, used = pending.pop()
            if not isinstance(use, _Lineage):
                use(used)
            elif (used := min(used, VECTOR_BYTES)) > use._used:
                use._used = used
                pending += [(source, reach(used)) for source, reach in use._sources]


def fill(
    register: Register, content: Content, makers: tuple[int, ...], sources: Iterable[tuple[Content, Reach]] = ()
) -> None:
    """Gives a register the content that the actions `makers` made from `sources`."""
    uses = [(source.use, reach) for source, reach in sources if isinstance(source, Loaded)]
    register.content = Loaded(content, _Lineage(makers, uses, size_of(content)))


def contents_of(register: Register) -> Content:
    """Reading or cutting the result counts as a use of it."""
    assert register.content is not None  # the vector pipe is in order, so an effect finds its operands filled
    return register.content


def peek(content: Content) -> Content:
    """The same bytes, to be read without counting as a use."""
    return content.plain if isinstance(content, Loaded) else content


def is_from_scalars(register: Register) -> bool:
    """Whether it is filled already, and owes nothing to any action."""
    return register.content is not None and type(register.content) is not Loaded


def makers_of(registers: Iterable[Register]) -> tuple[int, ...]:
    """The actions that filled these registers, each once."""
    uses = [register.content.use for register in registers if isinstance(register.content, Loaded)]
    return tuple(dict.fromkeys(maker for use in uses if isinstance(use, _Lineage) for maker in use.makers))
