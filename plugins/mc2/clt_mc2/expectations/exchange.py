"""What the expectations of dispatch and combine share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, cast

import attrs

from clt_core.plugin import DTYPES, Collective, Expectation, ExpectKeys, Figure
from clt_mc2 import tensors
from clt_mc2.routing.model import Routing

WORD = 4


@attrs.frozen
class Plan:
    """An expectation's state. `buffers` lists the optional keys that the case gives.

    `tokens`, `rows` and `experts` count by rank, so that sizes need no routing.
    """

    hidden: int
    topk: int
    tokens: list[int]
    rows: list[int]
    experts: list[int]
    buffers: list[str]
    source_words: int
    any_order: bool
    running_totals: bool
    routing: Mapping[str, Any]

    @classmethod
    def of(cls, expect: Expectation) -> Plan:
        return cls(**cast(Mapping[str, Any], expect.state))

    def present(self, sizes: Mapping[str, int]) -> dict[str, int]:
        return {name: size for name, size in sizes.items() if name in ("input", "output", *self.buffers)}


class Exchange(Collective):
    """A collective that moves one row for each choice of a routing. `size` is the bytes of one token."""

    optional_buffers: tuple[str, ...]
    buffer_pairs: tuple[tuple[str, str], ...]  # the first is of no use without the second

    def read(self, keys: ExpectKeys) -> Expectation:
        routing = keys.value("routing")
        if not isinstance(routing, Routing):
            raise keys.error("routing", "this is not a routing; make one with moe_read, moe_uniform or the like")
        if routing.ranks != keys.ranks:
            raise keys.error("routing", f"the routing has {routing.ranks} ranks, and {keys.ranks} take part")
        dtype = keys.choice("dtype", ("float16", "bfloat16", "float32"))
        plan = Plan(
            hidden=keys.integer("hidden", low=1),
            topk=routing.topk,
            tokens=list(map(len, routing.batches)),
            rows=[sum(tensors.totals(routing, rank)) for rank in range(routing.ranks)],
            experts=list(map(routing.experts_on, range(routing.ranks))),
            buffers=[name for name in self.optional_buffers if keys.has(name)],
            source_words=keys.integer("source_words", 3, low=3),
            any_order=keys.choice("order", ("sorted", "any"), "sorted") == "any",
            running_totals=keys.choice("totals_form", ("running", "plain"), "plain") == "running",
            routing=routing.as_json(),
        )
        if plan.any_order and "sources" not in plan.buffers:
            raise keys.error("order", "rows in any order need `sources`, the table that says which row is which")
        for first, second in self.buffer_pairs:
            if keys.has(first) and not keys.has(second):
                raise keys.error(first, f"`{first}` is checked against `{second}`; add that key")
        return Expectation(self.id, plan.hidden * DTYPES[dtype].size, dtype, state=attrs.asdict(plan, recurse=False))

    def row_bytes(self, expect: Expectation) -> int:
        """Of a row at its expert."""
        return expect.size

    def counted_bytes(self, expect: Expectation, ranks: int) -> tuple[float, float]:
        """The rows of a mean rank, and those of them that change ranks."""
        routing = Routing.from_json(Plan.of(expect).routing)
        rows = [row.source != rank for rank in range(ranks) for row in routing.rows_on(rank)]
        return len(rows) * self.row_bytes(expect) / ranks, sum(rows) * self.row_bytes(expect) / ranks

    def figures(self, expect: Expectation, ranks: int) -> Iterator[Figure]:
        plan = Plan.of(expect)
        routing = Routing.from_json(plan.routing)
        by_expert = [rows for rank in range(routing.shared_ranks, ranks) for rows in tensors.totals(routing, rank)]
        for label, loads in (("rank", plan.rows), ("expert", by_expert)):
            note = f"imbalance {max(loads) * len(loads) / sum(loads):.2f} (largest over mean)" if any(loads) else ""
            yield Figure(f"{label}_load", f"Load on each {label}", "rows", label, tuple(loads), note)
