"""What the ranks of one launch share, and the values worked out so far."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Protocol, TypeVar

from clt_core.binding.limits import Budget
from clt_core.binding.spec import Variable
from clt_core.plugin.expectations import Function

T = TypeVar("T")
_EVERY_RANK = -1


class Addresses(Protocol):
    def has(self, region: str) -> bool: ...

    def resolve(self, scope: Any, region: str, rank: int | None) -> int: ...


class Context:
    """The names of one launch. It counts the reads of the rank and of the launch's number, and so knows which values
    hold for other ranks, and for the launches that repeat this one.
    """

    def __init__(
        self,
        variables: Mapping[str, Variable],
        numbers: Mapping[str, int],
        budget: Budget,
        functions: Mapping[str, Function],
        repeated: Context | None = None,
    ) -> None:
        self.variables = variables
        self.numbers = numbers
        self.budget = budget
        self.functions = functions
        self.addresses: Addresses | None = None  # until the regions are placed
        self.rank_reads = 0
        self.evaluating: list[str] = []
        self._launch_reads = 0
        self._own: dict[tuple[Hashable, int | None], Any] = {}
        self._lasting: dict[tuple[Hashable, int | None], Any] = repeated._lasting if repeated else {}

    def number(self, name: str) -> int:
        self._launch_reads += name in ("launch", "operation")
        return self.numbers[name]

    def once(self, key: Hashable, rank: int | None, compute: Callable[[], T]) -> T:
        """Every rank and launch gets the very same object, unless computing it reads the rank or the launch."""
        for known in (self._lasting, self._own):
            for whose in (_EVERY_RANK, rank):
                if (key, whose) in known:
                    self.rank_reads += whose != _EVERY_RANK
                    self._launch_reads += known is self._own
                    return known[key, whose]  # type: ignore[no-any-return]
        rank_reads, launch_reads = self.rank_reads, self._launch_reads
        result = compute()
        known = self._lasting if self._launch_reads == launch_reads else self._own
        known[key, _EVERY_RANK if self.rank_reads == rank_reads else rank] = result
        return result

    def shared_values(self, names: Iterable[str]) -> dict[str, Any]:
        """Those that have been evaluated, and are the same on every rank."""
        known = self._lasting | self._own
        return {name: known[name, _EVERY_RANK] for name in names if (name, _EVERY_RANK) in known}
