"""What the ranks of one launch share, and the values worked out so far."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Protocol, TypeVar

from clt_core.binding.limits import Budget
from clt_core.binding.spec import Variable
from clt_core.plugin.expectations import Function

T = TypeVar("T")
_EVERY_RANK = -1
Known = dict[Hashable, dict[int | None, Any]]
"""Values by their key, and then by the rank that they hold for."""


class Addresses(Protocol):
    def has(self, region: str) -> bool: ...

    def resolve(self, scope: Any, region: str, rank: int | None) -> int: ...


class Context:
    """The names of one launch. It counts the reads of the rank, the piece and the launch's number, and so knows which
    values hold for other ranks, for the operation's other pieces, and for the launches that repeat this one.
    """

    def __init__(
        self,
        variables: Mapping[str, Variable],
        numbers: Mapping[str, int],
        budget: Budget,
        functions: Mapping[str, Function],
        *,
        repeated: Context | None = None,
        first_piece: Context | None = None,
    ) -> None:
        self.variables = variables
        self.numbers = numbers
        self.budget = budget
        self.functions = functions
        self.addresses: Addresses | None = None  # until the regions are placed
        self.rank_reads = 0
        self.evaluating: list[str] = []
        self._piece_reads = self._launch_reads = 0
        related = repeated or first_piece
        self._of_all_pieces: Known = related._of_all_pieces if related else {}
        self._of_this_piece: Known = repeated._of_this_piece if repeated else {}
        self._of_this_launch: Known = {}

    def number(self, name: str) -> int:
        self._piece_reads += name == "piece"
        self._launch_reads += name in ("launch", "operation")
        return self.numbers[name]

    def once(self, key: Hashable, rank: int | None, compute: Callable[[], T]) -> T:
        """Every rank, piece and launch gets the very same object, unless computing it reads which one it is."""
        for known in (self._of_all_pieces, self._of_this_piece, self._of_this_launch):
            if by_rank := known.get(key):
                whose = _EVERY_RANK if _EVERY_RANK in by_rank else rank
                if whose in by_rank:
                    self.rank_reads += whose != _EVERY_RANK
                    self._piece_reads += known is self._of_this_piece
                    self._launch_reads += known is self._of_this_launch
                    return by_rank[whose]  # type: ignore[no-any-return]
        rank_reads, piece_reads, launch_reads = self.rank_reads, self._piece_reads, self._launch_reads
        result = compute()
        if self._launch_reads != launch_reads:
            known = self._of_this_launch
        elif self._piece_reads != piece_reads:
            known = self._of_this_piece
        else:
            known = self._of_all_pieces
        known.setdefault(key, {})[_EVERY_RANK if self.rank_reads == rank_reads else rank] = result
        return result

    def shared_values(self, names: Iterable[str]) -> dict[str, Any]:
        """Those that have been evaluated, and are the same on every rank."""
        known = self._of_all_pieces | self._of_this_piece | self._of_this_launch
        return {name: known[name][_EVERY_RANK] for name in names if _EVERY_RANK in known.get(name, ())}
