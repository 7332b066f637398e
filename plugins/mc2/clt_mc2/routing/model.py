"""A routing, and what follows from it: the rows that each rank receives, and their order."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any, NamedTuple

import attrs

from clt_core.plugin import InputError

PADDING = -1
Batch = tuple[tuple[int, ...], ...]
"""One rank's expert ids, by token and choice."""


class Row(NamedTuple):
    """One copy of a token. Shared expert `i` counts as choice `topk + i`."""

    source: int
    token: int
    choice: int


@attrs.frozen
class Shape:
    """What the case says of a routing. None leaves a number to the file, or to the generator's default."""

    ranks: int
    tokens: int | None = None
    topk: int | None = None
    experts: int | None = None
    shared_experts: int = 0
    shared_ranks: int = 0

    def __attrs_post_init__(self) -> None:
        experts, ranks = self.shared_experts, self.shared_ranks
        if ranks >= self.ranks:
            raise InputError(f"shared_ranks is {ranks}, which leaves none of {self.ranks} ranks to the routed experts")
        if bool(experts) != bool(ranks) or experts and ranks % experts:
            raise InputError(
                f"{experts} shared experts cannot be spread evenly over {ranks} ranks; "
                "make shared_ranks a multiple of shared_experts, or leave both at 0"
            )

    @property
    def expert_ranks(self) -> int:
        return self.ranks - self.shared_ranks


@attrs.frozen(eq=False, slots=False)
class Routing:
    """Every rank's choices in one layer.

    The first `shared_ranks` ranks hold the shared experts, and the others hold equal runs of the routed ones.
    `most_tokens` is the batch for which the windows are laid out.
    """

    batches: tuple[Batch, ...]
    topk: int
    experts: int
    most_tokens: int
    shared_experts: int = 0
    shared_ranks: int = 0

    def as_json(self) -> dict[str, Any]:
        return {**attrs.asdict(self, recurse=False), "batches": [list(map(list, batch)) for batch in self.batches]}

    @classmethod
    def from_json(cls, state: Mapping[str, Any]) -> Routing:
        return cls(**{**state, "batches": tuple(tuple(map(tuple, batch)) for batch in state["batches"])})

    @property
    def ranks(self) -> int:
        return len(self.batches)

    @property
    def local_experts(self) -> int:
        """Of a rank that holds routed experts."""
        local, rest = divmod(self.experts, self.ranks - self.shared_ranks)
        if rest:
            raise InputError(
                f"{self.experts} experts cannot be spread evenly over {self.ranks - self.shared_ranks} ranks; "
                "change `experts` or the ranks, or give some ranks to shared experts with `shared_ranks`"
            )
        return local

    def experts_on(self, rank: int) -> int:
        return 1 if rank < self.shared_ranks else self.local_experts

    def choices_of(self, source: int, token: int) -> list[int]:
        """The choices that send the token somewhere. A token with no routed expert has no shared one either."""
        routed = [choice for choice, expert in enumerate(self.batches[source][token]) if expert != PADDING]
        return routed and [*routed, *range(self.topk, self.topk + self.shared_experts)]

    def destination(self, row: Row) -> tuple[int, int]:
        """The rank that receives the row, and the expert's number on that rank."""
        if row.choice >= self.topk:
            group = self.shared_ranks // self.shared_experts
            return (row.choice - self.topk) * group + row.source % group, 0
        rank, local = divmod(self.batches[row.source][row.token][row.choice], self.local_experts)
        return self.shared_ranks + rank, local

    @functools.cached_property
    def arrivals(self) -> list[list[list[Row]]]:
        """By rank and local expert, the rows in the order of their source and token."""
        arrivals: list[list[list[Row]]] = [[[] for _ in range(self.experts_on(rank))] for rank in range(self.ranks)]
        for source, batch in enumerate(self.batches):
            for token in range(len(batch)):
                for choice in self.choices_of(source, token):
                    row = Row(source, token, choice)
                    rank, local = self.destination(row)
                    arrivals[rank][local].append(row)
        return arrivals

    def rows_on(self, rank: int) -> list[Row]:
        return [row for rows in self.arrivals[rank] for row in rows]

    def expert_name(self, row: Row) -> str:
        if row.choice >= self.topk:
            return f"shared expert {row.choice - self.topk}"
        return f"expert {self.batches[row.source][row.token][row.choice]}"

    def row_name(self, row: Row) -> str:
        return f"rank {row.source}'s token {row.token} for {self.expert_name(row)}"
