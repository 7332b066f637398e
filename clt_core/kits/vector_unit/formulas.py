"""What an element-wise intrinsic computes, written in its selector as a nested list such as `[sum, a, b]`.

The first item is an operation of the lane kit or a conversion: an element type, `result` for the destination's type, or
`whole` to round a float to a whole number. Any other item is an operand's letter, a number, or another list.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from clt_core.kits import lanes
from clt_core.values.content import Content, concrete
from clt_core.values.dtypes import TYPES, DType
from clt_core.values.splat import repeated

_NARROW_FLOATS = 2  # bytes; wider ones never saturate


class Value(NamedTuple):
    """A `uniform` content is a single lane that stands for all."""

    content: Content
    dtype: DType
    uniform: bool = False

    def lanes(self, count: int) -> Content:
        return repeated(self.content, count) if self.uniform else self.content


class Rules(NamedTuple):
    """How one call rounds and overflows."""

    result: DType
    rounding: str
    saturate_floats: bool
    wrap_conversions: bool


def words_of(formula: Any) -> Iterator[str]:
    if isinstance(formula, list):
        for item in formula:
            yield from words_of(item)
    elif isinstance(formula, str):
        yield formula


def evaluate(formula: Any, operands: Mapping[str, Value], count: int, rules: Rules) -> Value:
    if isinstance(formula, str):
        return operands[formula]
    op, *items = formula
    values: list[Value] = []
    for item in items:
        is_number = isinstance(item, (int, float))
        values.append(_constant(item, values[0].dtype) if is_number else evaluate(item, operands, count, rules))
    first = values[0]
    if op == "result" or op in TYPES or op == "whole":
        return _converted(first, first.dtype if op == "whole" else TYPES.get(op, rules.result), op, rules)
    uniform = all(value.uniform for value in values)
    if op == "multiply" and values[1].uniform and not uniform:
        content = lanes.scale(first.dtype, first.content, values[1].content)
    else:
        content = lanes.apply(op, first.dtype, *[value.lanes(1 if uniform else count) for value in values])
    if rules.saturate_floats and first.dtype.name == "float16" and op not in ("and", "or", "xor", "not"):
        content = lanes.apply("saturate", first.dtype, content)
    return Value(content, first.dtype, uniform)


def _constant(number: float, dtype: DType) -> Value:
    return Value(concrete(dtype.encode(number).to_bytes(dtype.size, "little")), dtype, True)


def _converted(value: Value, dtype: DType, op: str, rules: Rules) -> Value:
    if dtype == value.dtype and op != "whole":
        return value
    if dtype.kind in ("signed", "unsigned"):
        saturate = not rules.wrap_conversions
    else:
        saturate = rules.saturate_floats and dtype.size <= _NARROW_FLOATS
    return Value(lanes.convert(value.dtype, dtype, value.content, rules.rounding, saturate), dtype, value.uniform)
