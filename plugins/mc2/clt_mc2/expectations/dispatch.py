"""`moe_dispatch`: every rank ends with one row for each choice of its experts, and with tables that describe them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from clt_core.plugin import Content, Expectation, Mismatch, describe, first_difference, known_bytes
from clt_mc2 import tensors
from clt_mc2.expectations.buffers import (
    Buffers,
    Origins,
    Wrong,
    entry,
    integers,
    listed_rows,
    require_equal,
    shown,
    split,
)
from clt_mc2.expectations.exchange import WORD, Exchange, Plan
from clt_mc2.routing.model import Routing, Row


class Dispatch(Exchange):
    """Rows are grouped by local expert. Within a group they go by source and token, or as `sources` lists them."""

    id = "moe_dispatch"
    optional_buffers = ("sources", "counts", "totals", "token_counts", "positions", "scales", "weights", "row_weights")
    buffer_pairs = (("row_weights", "weights"), ("weights", "row_weights"))

    def row_bytes(self, expect: Expectation) -> int:
        plan = Plan.of(expect)
        return plan.hidden if "scales" in plan.buffers else expect.size

    def inputs(self, expect: Expectation, rank: int, ranks: int) -> Mapping[str, int]:
        return {"input": Plan.of(expect).tokens[rank] * expect.size}

    def outputs(self, expect: Expectation, rank: int, ranks: int) -> Mapping[str, int]:
        plan = Plan.of(expect)
        rows, choices = plan.rows[rank], plan.tokens[rank] * plan.topk
        sizes = {
            "output": rows * self.row_bytes(expect),
            "sources": rows * plan.source_words * WORD,
            "counts": plan.experts[rank] * ranks * WORD,
            "totals": plan.experts[rank] * 2 * WORD,
            "token_counts": ranks * WORD,
            "positions": choices * WORD,
            "scales": rows * WORD,
            "row_weights": rows * WORD,
            "weights": choices * WORD,  # only read; as an output it need not be symbolic
        }
        return plan.present(sizes)

    def judge(self, expect: Expectation, given: Sequence[Buffers], found: Sequence[Buffers]) -> Iterator[Mismatch]:
        judge = _Judge(expect, given, self.row_bytes(expect))
        for rank, outputs in enumerate(found):
            for check in (judge.rows, judge.tables):
                try:
                    check(rank, outputs)
                except Wrong as wrong:
                    yield Mismatch(rank, str(wrong), wrong.unproved)
                    if not wrong.unproved:
                        break


class _Judge:
    def __init__(self, expect: Expectation, given: Sequence[Buffers], row_bytes: int) -> None:
        self._expect, self._given, self._row_bytes = expect, given, row_bytes
        self._plan = Plan.of(expect)
        self._routing = Routing.from_json(self._plan.routing)

    def rows(self, rank: int, found: Buffers) -> None:
        plan, routing = self._plan, self._routing
        if not plan.rows[rank]:
            return
        rows = self._listed(rank, found) if plan.any_order else routing.rows_on(rank)
        scales, weights = (split(found.get(name, []), WORD) for name in ("scales", "row_weights"))
        unproved = None
        for number, (row, content) in enumerate(zip(rows, split(found["output"], self._row_bytes), strict=True)):
            what = f"row {number} must be {routing.row_name(row)}, but"
            try:
                if scales:
                    self._quantized(row, content, scales[number], what)
                else:
                    self._copied(row, content, what)
                if weights and row.choice < plan.topk:
                    due = entry(self._given[row.source]["weights"], row.token * plan.topk + row.choice, WORD)
                    require_equal(weights[number], due, f"weight of row {number}, {routing.row_name(row)},")
            except Wrong as wrong:
                if not wrong.unproved:
                    raise
                unproved = unproved or wrong  # a later row may be wrong outright
        if unproved:
            raise unproved

    def _listed(self, rank: int, found: Buffers) -> list[Row]:
        plan = self._plan
        return listed_rows(self._routing, rank, found["sources"], plan.source_words, any_order=plan.any_order)

    def _token(self, row: Row) -> Content:
        return entry(self._given[row.source]["input"], row.token, self._expect.size)

    def _copied(self, row: Row, content: Content, what: str) -> None:
        difference = first_difference(content, self._token(row))
        if difference is None:
            return
        arrived = difference.found
        if origin := Origins(self._given, "input").find(*difference.piece[:2]):
            token, start = divmod(origin[1], self._expect.size)
            arrived = f"rank {origin[0]}'s token {token}" + (
                f" from byte {start}" if start != difference.offset else ""
            )
        where = "it holds" if difference.length == self._row_bytes else f"from byte {difference.offset} it holds"
        raise Wrong(f"{what} {where} {arrived}", difference.unproved)

    def _quantized(self, row: Row, content: Content, scale: Content, what: str) -> None:
        from clt_mc2 import quantization  # it needs numpy, and every command loads this module

        token, data, step = (known_bytes(part) for part in (self._token(row), content, scale))
        if token is None:
            raise Wrong(f"{what} a quantised row can be checked only if the input has known values", unproved=True)
        if data is None or step is None:
            part, piece = ("it", content) if data is None else ("its scale", scale)
            raise Wrong(f"{what} {part} holds {next(describe(each) for each in piece if not known_bytes([each]))}")
        if fault := quantization.fault(token, self._expect.dtype or "", data, step):
            raise Wrong(f"{what} it {fault}")

    def tables(self, rank: int, found: Buffers) -> None:
        plan, routing = self._plan, self._routing
        if found.get("sources") and not plan.any_order:
            self._listed(rank, found)

        def expert(local: int) -> str:
            if rank < routing.shared_ranks:
                return "its shared expert"
            return f"expert {(rank - routing.shared_ranks) * routing.local_experts + local}"

        def check(name: str, tensor: Callable[[Routing, int], list[int]], label: Callable[[int], str]) -> None:
            if not found.get(name):
                return
            numbers = integers(found[name], 2 * WORD if name == "totals" else WORD)
            for at, (number, due) in enumerate(zip(numbers, tensor(routing, rank), strict=True)):
                if number != due:
                    raise Wrong(f"{name} hold {shown(number)} for {label(at)}, and the routing makes it {due}")

        ranks = routing.ranks
        check(
            "counts", tensors.counts, lambda at: f"the rows up to those from rank {at % ranks} to {expert(at // ranks)}"
        )
        check("totals", tensors.running_totals if plan.running_totals else tensors.totals, expert)
        check("token_counts", tensors.token_counts, lambda at: f"the tokens from rank {at}")
        check("positions", tensors.positions, lambda at: f"token {at // plan.topk}, choice {at % plan.topk}")
