"""`moe_combine`: every token ends as the sum of the rows that its experts made of it, each with its weight."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial, reduce

from clt_core.plugin import (
    DTYPES,
    Content,
    Expectation,
    Mismatch,
    convert_lanes,
    first_difference,
    reduce_lanes,
    scale_lanes,
)
from clt_mc2.expectations.buffers import Buffers, Wrong, entry, listed_rows, require_equal, split
from clt_mc2.expectations.exchange import WORD, Exchange, Plan
from clt_mc2.expectations.sums import SumWording
from clt_mc2.routing.model import Routing, Row

_WIDE = DTYPES["float32"]


class Combine(Exchange):
    """The sum is in float32. Shared experts have no weight, and a token that went nowhere is not checked."""

    id = "moe_combine"
    optional_buffers = ("weights", "shared_input", "sources", "row_weights", "returned_weights")
    buffer_pairs = (("returned_weights", "row_weights"), ("row_weights", "returned_weights"))

    def inputs(self, expect: Expectation, rank: int, ranks: int) -> Mapping[str, int]:
        plan = Plan.of(expect)
        sizes = {
            "input": plan.rows[rank] * expect.size,
            "weights": plan.tokens[rank] * plan.topk * WORD,
            "shared_input": plan.tokens[rank] * expect.size,
        }
        return plan.present(sizes)

    def outputs(self, expect: Expectation, rank: int, ranks: int) -> Mapping[str, int]:
        plan = Plan.of(expect)
        sizes = {
            "output": plan.tokens[rank] * expect.size,
            "returned_weights": plan.tokens[rank] * plan.topk * WORD,
            # These two are only read. As outputs they need not be symbolic, and may come from a dispatch.
            "sources": plan.rows[rank] * plan.source_words * WORD,
            "row_weights": plan.rows[rank] * WORD,
        }
        return plan.present(sizes)

    def judge(self, expect: Expectation, given: Sequence[Buffers], found: Sequence[Buffers]) -> Iterator[Mismatch]:
        judge = _Judge(expect, given)
        for rank in range(len(found)):
            try:
                judge.find_rows(rank)
            except Wrong as wrong:
                yield Mismatch(rank, f"{wrong}; combine was given that table", unproved=True)
                return
        for rank, outputs in enumerate(found):
            mismatches = list(judge.tokens(rank, outputs))
            yield from sorted(mismatches, key=lambda mismatch: mismatch.unproved)[:1]


class _Judge:
    def __init__(self, expect: Expectation, given: Sequence[Buffers]) -> None:
        self._expect, self._given = expect, given
        self._plan = Plan.of(expect)
        self._routing = Routing.from_json(self._plan.routing)
        self._dtype = DTYPES[expect.dtype or ""]
        self._places: dict[Row, tuple[int, int]] = {}  # the rank that holds each row, and its number there

    def find_rows(self, rank: int) -> None:
        plan, rows = self._plan, self._routing.rows_on(rank)
        if plan.any_order and rows:
            rows = listed_rows(self._routing, rank, self._given[rank]["sources"], plan.source_words, any_order=True)
        self._places.update({row: (rank, number) for number, row in enumerate(rows)})

    def tokens(self, rank: int, found: Buffers) -> Iterator[Mismatch]:
        returned = split(found.get("returned_weights", []), WORD)
        for token, content in enumerate(split(found.get("output", []), self._expect.size)):
            rows = [Row(rank, token, choice) for choice in self._routing.choices_of(rank, token)]
            try:
                if rows:
                    self._check_sum(rows, content)
                for row in (row for row in rows if returned and row.choice < self._plan.topk):
                    holder, number = self._places[row]
                    what = f"weight of token {token} for {self._routing.expert_name(row)}"
                    due = entry(self._given[holder]["row_weights"], number, WORD)
                    require_equal(returned[token * self._plan.topk + row.choice], due, what)
            except Wrong as wrong:
                yield Mismatch(rank, str(wrong), wrong.unproved)
                if not wrong.unproved:
                    return

    def _check_sum(self, rows: list[Row], found: Content) -> None:
        rank, token, _ = rows[0]
        terms = list(map(self._term, rows))
        if shared := self._given[rank].get("shared_input"):
            terms.append(convert_lanes(entry(shared, token, self._expect.size), self._dtype, _WIDE))
        wanted = convert_lanes(reduce(partial(reduce_lanes, "sum", _WIDE), terms), _WIDE, self._dtype)
        if difference := first_difference(found, wanted):
            wording = SumWording(self._routing, self._given, self._places, self._expect.size)
            raise Wrong(wording.of(rows, difference, wanted), difference.unproved)

    def _term(self, row: Row) -> Content:
        holder, number = self._places[row]
        wide = convert_lanes(entry(self._given[holder]["input"], number, self._expect.size), self._dtype, _WIDE)
        weights = self._given[row.source].get("weights")
        if not weights or row.choice >= self._plan.topk:
            return wide
        return scale_lanes(wide, _WIDE, entry(weights, row.token * self._plan.topk + row.choice, WORD))
