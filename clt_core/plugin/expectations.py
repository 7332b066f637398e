"""What a kernel is expected to compute, and the functions that a plugin adds to the arithmetic of cases."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol

import attrs

from clt_core.errors import InputError
from clt_core.ir.bound_case import Expectation
from clt_core.ir.run import Figure
from clt_core.values.comparison import first_difference
from clt_core.values.content import Content, cut

Buffers = Mapping[str, Content]
"""One rank's buffers, by the key under `expect` that names each."""


class ExpectKeys(Protocol):
    """The keys under a case's `expect`, evaluated when asked for. A key that nothing asks for is refused.

    A key that is missing is an error, unless the call gives a default.
    """

    ranks: int  # that take part: all of them, or those of one `group`

    def has(self, key: str) -> bool: ...

    def value(self, key: str, default: Any = None) -> Any:
        """A number, text, a table, or whatever a plugin's function returned."""

    def integer(self, key: str, default: int | None = None, low: int | None = 0, high: int | None = None) -> int: ...

    def choice(self, key: str, choices: Iterable[str], default: str | None = None) -> str: ...

    def dtype(self, key: str = "dtype") -> str | None:
        """The name of an element type in `DTYPES`, or None if the key is missing."""

    def table(self, key: str) -> tuple[Any, ...]:
        """Numbers in nested tuples."""

    def error(self, key: str, message: str) -> InputError:
        """An error, for the caller to raise, that names the key's file and line."""


@attrs.frozen
class Mismatch:
    """A finding about one rank's result. `message` continues the words "after launch 2, rank 3's"."""

    rank: int
    message: str
    unproved: bool = False  # the result holds a value that CLT does not follow, so it may yet be right


class Collective:
    """What a case can name as `expect.collective`. A subclass sets `id` and overrides `results` or `judge`.

    By default each rank has an `input` and an `output` of `size` bytes. Ranks count from 0 within the case's `group`.
    """

    id: str

    def read(self, keys: ExpectKeys) -> Expectation:
        """What the other methods will need. `Expectation.state` may hold any plain JSON data."""
        return Expectation(self.id, keys.integer("size"), keys.dtype())

    def inputs(self, expect: Expectation, rank: int, ranks: int) -> Mapping[str, int]:
        """The bytes that a rank gives in each buffer. It needs no region for a buffer of 0 bytes."""
        return {"input": expect.size}

    def outputs(self, expect: Expectation, rank: int, ranks: int) -> Mapping[str, int]:
        """The bytes that a rank's host reads of each buffer."""
        return {"output": expect.size}

    def results(self, expect: Expectation, given: Sequence[Buffers]) -> Iterable[Buffers]:
        """What the outputs of each rank must hold.

        `given` has each rank's inputs, and its outputs as they were before: bytes to be left alone are cut from those.
        """
        raise NotImplementedError(f"the collective {self.id} must override `results` or `judge`")

    def judge(self, expect: Expectation, given: Sequence[Buffers], found: Sequence[Buffers]) -> Iterable[Mismatch]:
        """Compares the outputs that the hosts `found` with `results`."""
        for rank, (outputs, wanted) in enumerate(zip(found, self.results(expect, given), strict=True)):
            for name, content in outputs.items():
                if content:
                    yield from self._compare(rank, name, content, wanted[name], given[rank][name])

    def _compare(self, rank: int, name: str, found: Content, wanted: Content, before: Content) -> Iterator[Mismatch]:
        sizes = [sum(size for _, _, size in content) for content in (found, wanted)]
        if sizes[0] != sizes[1]:
            raise ValueError(f"`results` gives {sizes[1]} bytes for rank {rank}'s {name}, and `outputs` {sizes[0]}")
        if wrong := first_difference(found, wanted):
            start, length = wrong.offset, wrong.length
            is_kept = not first_difference(cut(before, start, length), cut(wanted, start, length))
            need = "must leave them as they were" if is_kept else f"needs {wrong.wanted}"
            message = f"{name} bytes {start} to {start + length - 1} hold {wrong.found}; {self.id} {need}"
            yield Mismatch(rank, message, wrong.unproved)

    def counted_bytes(self, expect: Expectation, ranks: int) -> tuple[float, float] | None:
        """The bytes that, divided by the time, give the algorithm bandwidth and the bus bandwidth."""
        return None

    def figures(self, expect: Expectation, ranks: int) -> Iterable[Figure]:
        """Figures for the summary of a run."""
        return ()

    def guess(self, found: Sequence[Content]) -> Iterable[Expectation]:
        """For a case with no `expect`: what a region with these contents on each rank might be the `output` of.

        `check` proves a guess before it suggests it. Each key of its `state` is suggested as a key of `expect`.
        """
        return ()


@attrs.frozen
class Function:
    """A function that the expressions of cases and profiles can call by `id`. It may raise InputError.

    It takes and returns numbers, text, bytes, tables (nested tuples), and objects that only its plugin understands.
    """

    id: str
    call: Callable[..., Any]
