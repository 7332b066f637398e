"""Says how a token's sum is wrong, in terms of tokens, experts and weights."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence

from clt_core.plugin import Content, Difference, Summand, cut, describe, summands
from clt_mc2.expectations.buffers import Buffers, Origins
from clt_mc2.expectations.exchange import WORD
from clt_mc2.routing.model import Routing, Row

_SHOWN_TERMS = 3


class SumWording:
    """Names the terms of a sum by the inputs that they come from."""

    def __init__(
        self, routing: Routing, given: Sequence[Buffers], places: Mapping[Row, tuple[int, int]], row_bytes: int
    ) -> None:
        self._routing, self._row_bytes = routing, row_bytes
        self._rows = {place: row for row, place in places.items()}
        self._inputs, self._weights = Origins(given, "input"), Origins(given, "weights")

    def of(self, rows: list[Row], difference: Difference, wanted: Content) -> str:
        """`rows` are the token's own, and `wanted` is their sum."""
        start = difference.offset
        token = f"token {rows[0].token}" + (f", from byte {start}," if start else "")
        found = [self._term(term, start) for term in summands(difference.piece)]
        due = [self._term(term, start) for term in summands(cut(wanted, start, difference.length)[0])]
        lacking, extra = [term for term in due if term not in found], [term for term in found if term not in due]
        if difference.unproved or not found or not (lacking or extra):
            experts = ", ".join(map(self._routing.expert_name, rows))
            return f"{token} must be the float32 sum of its rows from {experts}, but it holds {difference.found}"
        if lacking and extra:
            return f"{token} lacks {_listed(lacking)}; in its place it holds {_listed(extra)}"
        return f"{token} lacks {_listed(lacking)}" if lacking else f"{token} also holds {_listed(extra)}"

    def _term(self, term: Summand, start: int) -> str:
        text = describe((term.source, term.offset, 1))
        if origin := self._inputs.find(term.source, term.offset):
            number, offset = divmod(origin[1], self._row_bytes)
            row = self._rows[origin[0], number]
            text = f"{self._routing.expert_name(row)}'s row for rank {row.source}'s token {row.token}"
            text += f" from byte {offset}" if offset != start else ""
        weights = sorted(self._weight(*factor) for factor in term.factors)
        return " times ".join(([] if term.coefficient == 1 else [f"{term.coefficient:g}"]) + [text, *weights])

    def _weight(self, source: Hashable, offset: int) -> str:
        origin = self._weights.find(source, offset)
        if origin is None:
            return "a value that is no weight"
        token, choice = divmod(origin[1] // WORD, self._routing.topk)
        return f"the weight of rank {origin[0]}'s token {token}, choice {choice}"


def _listed(terms: list[str]) -> str:
    more = f", and {len(terms) - _SHOWN_TERMS} more terms" if len(terms) > _SHOWN_TERMS else ""
    return ", and ".join(terms[:_SHOWN_TERMS]) + more
