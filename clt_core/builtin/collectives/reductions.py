"""The collectives that combine vectors of one size."""

from __future__ import annotations

from collections.abc import Iterable

from clt_core.builtin.collectives.copies import EqualShares, WholeVector
from clt_core.builtin.collectives.shares import Exchange, Share
from clt_core.plugin import Expectation


class Allreduce(Exchange):
    id = "allreduce"
    reduces = True

    def shares(self, expect: Expectation, rank: int, ranks: int) -> Iterable[Share]:
        return [Share(0, expect.size, None)]

    def counted_bytes(self, expect: Expectation, ranks: int) -> tuple[float, float]:
        return expect.size, expect.size * 2 * (ranks - 1) / ranks


class Reduce(WholeVector):
    id = "reduce"
    reduces = rooted = True

    def shares(self, expect: Expectation, rank: int, ranks: int) -> Iterable[Share]:
        return [Share(0, expect.size, None)] if rank == expect.root else ()


class ReduceScatter(EqualShares):
    id = "reducescatter"
    reduces = True

    def input_size(self, expect: Expectation, rank: int, ranks: int) -> int:
        return ranks * expect.size

    def shares(self, expect: Expectation, rank: int, ranks: int) -> Iterable[Share]:
        return [Share(0, expect.size, None, rank * expect.size)]


COLLECTIVES = (Allreduce(), Reduce(), ReduceScatter())
