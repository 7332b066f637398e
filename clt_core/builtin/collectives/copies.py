"""The collectives that copy shares of one size. Their bandwidths are counted as nccl-tests counts them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from clt_core.builtin.collectives.shares import Exchange, Share, whole_elements
from clt_core.plugin import Content, Expectation, ExpectKeys, size_of


class EqualShares(Exchange):
    """One rank sends or receives a share for every rank, and all but its own cross a link."""

    def counted_bytes(self, expect: Expectation, ranks: int) -> tuple[float, float]:
        return expect.size * ranks, expect.size * (ranks - 1)


class WholeVector(Exchange):
    """One copy of the vector crosses the busiest link."""

    def counted_bytes(self, expect: Expectation, ranks: int) -> tuple[float, float]:
        return expect.size, expect.size


class Allgather(EqualShares):
    id = "allgather"

    def shares(self, expect: Expectation, rank: int, ranks: int) -> Iterable[Share]:
        return [Share(sender * expect.size, expect.size, sender) for sender in range(ranks)]


class Gather(Allgather):
    id = "gather"
    rooted = True

    def shares(self, expect: Expectation, rank: int, ranks: int) -> Iterable[Share]:
        return super().shares(expect, rank, ranks) if rank == expect.root else ()


class Alltoall(EqualShares):
    id = "alltoall"

    def input_size(self, expect: Expectation, rank: int, ranks: int) -> int:
        return ranks * expect.size

    def shares(self, expect: Expectation, rank: int, ranks: int) -> Iterable[Share]:
        return [Share(sender * expect.size, expect.size, sender, rank * expect.size) for sender in range(ranks)]


class Scatter(EqualShares):
    id = "scatter"
    rooted = True

    def input_size(self, expect: Expectation, rank: int, ranks: int) -> int:
        return ranks * expect.size if rank == expect.root else 0

    def shares(self, expect: Expectation, rank: int, ranks: int) -> Iterable[Share]:
        return [Share(0, expect.size, expect.root, rank * expect.size)]


class Broadcast(WholeVector):
    id = "broadcast"
    rooted = True

    def input_size(self, expect: Expectation, rank: int, ranks: int) -> int:
        return expect.size if rank == expect.root else 0

    def shares(self, expect: Expectation, rank: int, ranks: int) -> Iterable[Share]:
        return [Share(0, expect.size, expect.root)]


class SendRecv(Broadcast):
    """The `root` sends to its `peer`, which is the next rank unless the case says otherwise."""

    id = "sendrecv"

    def read_shape(self, keys: ExpectKeys, unit: int) -> tuple[int, dict[str, Any]]:
        last = keys.ranks - 1
        peer = keys.integer("peer", (keys.integer("root", 0, 0, last) + 1) % keys.ranks, 0, last)
        return whole_elements(keys, "size", keys.integer("size"), unit), {"peer": peer}

    def shares(self, expect: Expectation, rank: int, ranks: int) -> Iterable[Share]:
        return super().shares(expect, rank, ranks) if rank == expect.state["peer"] else ()

    def guess_shapes(self, found: Sequence[Content]) -> Iterable[tuple[int, dict[str, Any]]]:
        longest = max(found, key=size_of)
        return [(size_of(longest), {"peer": found.index(longest)})]


COLLECTIVES = (Allgather(), Gather(), Alltoall(), Scatter(), Broadcast(), SendRecv())
