"""What a symbolic lane comes to in exact arithmetic: a weighted sum of input lanes.

Two lanes with one normal form differ only by rounding and overflow, whatever the order and the types of their steps.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable
from typing import Any, NamedTuple

from clt_core.values.content import Converted, Fill, Input, Piece, Reduction, Scaled, Source
from clt_core.values.dtypes import DType
from clt_core.values.lanes import known_bytes
from clt_core.values.precision import holds, rounding_error


class Lane(NamedTuple):
    """A lane that is not taken apart any further."""

    source: Source
    offset: int
    dtype: DType


class Extremum(NamedTuple):
    op: str
    operands: frozenset[Hashable]


class Term(NamedTuple):
    """`value` moves on with the lane's position; the symbolic `factors`, each with its power, do not."""

    value: Lane | Extremum
    factors: frozenset[tuple[Hashable, int]] = frozenset()


Terms = dict[Term, float]


class NormalForm:
    """The `terms` of the lane at `offset`, with their coefficients, and the `types` that it was computed in."""

    def __init__(self, source: Reduction | Converted | Scaled, offset: int) -> None:
        self.dtype = source.dtype
        self.types: set[DType] = set()
        self.steps = 0  # roundings on the way, at most
        self._constant_error = 0.0
        self.terms = self._expand(source, offset - offset % source.dtype.size, source.dtype)

    def agrees_with(self, wanted: NormalForm) -> bool:
        """The same sum, with no step in a type that is coarser than all those of `wanted`."""
        tolerance = self._constant_error + wanted._constant_error
        return (
            self.dtype == wanted.dtype
            and self.terms.keys() == wanted.terms.keys()
            and all(math.isclose(self.terms[term], wanted.terms[term], rel_tol=tolerance) for term in self.terms)
            and not self.coarser_than(wanted)
        )

    def coarser_than(self, wanted: NormalForm) -> list[DType]:
        return [dtype for dtype in self.types if not any(holds(dtype, other) for other in wanted.types)]

    def _expand(self, source: Source, offset: int, dtype: DType) -> Terms:
        if not isinstance(source, Reduction | Converted | Scaled) or source.dtype != dtype or offset % dtype.size:
            return {Term(Lane(source, offset % len(source.pattern) if type(source) is Fill else offset, dtype)): 1}
        self.types.add(dtype)
        self.steps += 1
        if isinstance(source, Converted):
            return self._expand(source.source, source.source_offset(offset), source.source_dtype)
        if isinstance(source, Scaled):
            return self._scale(self._expand(source.source, offset + source.shift, dtype), *source.factor, dtype)
        self.steps += len(source.terms)
        parts = [self._expand(term, offset + shift, dtype) for term, shift in source.terms]
        if source.op != "sum":
            return {Term(Extremum(source.op, frozenset().union(*(_operands(source.op, part) for part in parts)))): 1}
        total: Terms = {}
        for part in parts:
            for term, coefficient in part.items():
                total[term] = total.get(term, 0) + coefficient
        return {term: coefficient for term, coefficient in total.items() if coefficient}

    def _scale(self, terms: Terms, factor: Source, offset: int, dtype: DType) -> Terms:
        if type(factor) is Fill:
            self._constant_error += rounding_error(dtype) / 2
            constant = dtype.decode(int.from_bytes(known_bytes([(factor, offset, dtype.size)]) or b"", "little"))
            return {term: coefficient * constant for term, coefficient in terms.items() if constant}
        by = Counter([frozenset(self._expand(factor, offset, dtype).items())])
        return {
            Term(term.value, frozenset((Counter(dict(term.factors)) + by).items())): coefficient
            for term, coefficient in terms.items()
        }


def _operands(op: str, terms: Terms) -> frozenset[Hashable]:
    """A conversion keeps the order of values, so a maximum of converted maxima is one maximum."""
    for term, coefficient in terms.items():
        inner = term.value
        if len(terms) == coefficient == 1 and not term.factors and isinstance(inner, Extremum) and inner.op == op:
            return inner.operands
    return frozenset([frozenset(terms.items())])


class Summand(NamedTuple):
    """The lane of `source` at `offset`, times `coefficient`, times the lane at each (source, offset) of `factors`."""

    source: Source
    offset: int
    coefficient: float = 1
    factors: tuple[tuple[Source, int], ...] = ()


def summands(piece: Piece) -> list[Summand]:
    """The terms of a piece's first lane, whatever its conversions. Empty if it is not a weighted sum of lanes."""
    source, offset, _ = piece
    if not isinstance(source, Reduction | Converted | Scaled):
        return [Summand(source, offset)] if type(source) is Input else []
    found = []
    for term, coefficient in NormalForm(source, offset).terms.items():
        factors = [_single_lane(factor) for factor, power in term.factors for _ in range(power)]
        lanes = tuple((lane.source, lane.offset) for lane in factors if lane)
        if not isinstance(term.value, Lane) or len(lanes) < len(factors):
            return []
        found.append(Summand(term.value.source, term.value.offset, coefficient, lanes))
    return found


def _single_lane(terms: Any) -> Lane | None:
    match list(terms):
        case [(Term(Lane() as lane, factors), 1)] if not factors:
            return lane
    return None


def reduced_lanes(piece: Piece) -> tuple[str, DType, list[tuple[Source, int]]] | None:
    """The operation, the type and the lanes of a piece that only reduces lanes of its own type, in any wider one."""
    source, offset, _ = piece
    if not isinstance(source, Reduction | Converted):
        return None
    form = NormalForm(source, offset)
    op, lanes = "sum", list[Lane | None]()
    for term, coefficient in form.terms.items():
        if isinstance(term.value, Extremum) and len(form.terms) == coefficient == 1 and not term.factors:
            op, lanes = term.value.op, list(map(_single_lane, term.value.operands))
        elif isinstance(term.value, Lane) and isinstance(coefficient, int) and 0 < coefficient < form.steps:
            lanes += [None] if term.factors else [term.value] * coefficient
        else:
            return None
    found = [
        (lane.source, lane.offset + offset % lane.dtype.size) for lane in lanes if lane and lane.dtype == form.dtype
    ]
    is_exact = all(holds(dtype, form.dtype) for dtype in form.types)
    return (op, form.dtype, found) if len(found) == len(lanes) > 1 and is_exact else None
