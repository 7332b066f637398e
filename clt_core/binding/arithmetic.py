"""The values of a case's expressions, and the operators and functions on them."""

from __future__ import annotations

import ast
import itertools
import operator
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from clt_core.support.yaml_input.spelling import brief, suggestion
from clt_core.values.dtypes import DTYPES

Value: TypeAlias = Any
"""A number, text, a truth value, a table (nested tuples), or the bytes or object that a plugin's function returned."""

MOST_BITS = 256
_DTYPE_ALIASES = {
    **{f"{sign}{bits}": f"{name}{bits}" for sign, name in (("i", "int"), ("u", "uint")) for bits in (8, 16, 32, 64)},
    **{f"{short}{bits}": f"float{bits}" for short in ("f", "fp") for bits in (16, 32, 64)},
    "half": "float16",
    "float": "float32",
    "double": "float64",
    "bf16": "bfloat16",
    "bfp16": "bfloat16",
}


class ExpressionError(Exception):
    """The caller knows the file and line, and adds them."""


def dtype_name(word: str) -> str:
    """CLT's name for an element type that may be spelt as in C (`half`, `int32_t`) or briefly (`bf16`)."""
    folded = word.strip().lower().removesuffix("_t")
    return folded if folded in DTYPES else _DTYPE_ALIASES.get(folded, word)


def as_number(value: Value) -> int | float:
    if isinstance(value, int | float):
        return value
    if isinstance(value, tuple):
        raise ExpressionError("this is a table, where one number is needed; pick an entry, as in counts[rank]")
    found = f"{brief(value)} is text" if isinstance(value, str) else f"this is a {type(value).__name__} object"
    raise ExpressionError(f"{found}, where a number is needed")


def as_integer(value: Value) -> int:
    number = as_number(value)
    if isinstance(number, float) and not number.is_integer():
        raise ExpressionError(f"{number} is not a whole number")
    return int(number)


def as_table(value: Value) -> tuple[Value, ...]:
    if not isinstance(value, tuple):
        raise ExpressionError(f"{brief(value)} is not a table; write a list, or name a .json, .csv or .npy file")
    return value


def entries(value: Value) -> Iterator[Value]:
    """All that a table holds, row after row; any other value alone."""
    if not isinstance(value, tuple):
        yield value
        return
    for entry in value:
        if isinstance(entry, tuple):
            yield from entries(entry)
        else:
            yield entry


def bounded(value: Value) -> Value:
    if isinstance(value, int) and value.bit_length() > MOST_BITS:
        raise OverflowError
    return value


def entrywise(combine: Callable[[Any, Any], Any], left: Value, right: Value) -> Value:
    """Two tables combine entry by entry, and a number combines with every entry."""
    if isinstance(left, tuple) and isinstance(right, tuple):
        if len(left) != len(right):
            raise ExpressionError(f"tables of {len(left)} and {len(right)} entries cannot be combined")
        return tuple(entrywise(combine, *pair) for pair in zip(left, right))
    if isinstance(left, tuple):
        return tuple(entrywise(combine, entry, right) for entry in left)
    if isinstance(right, tuple):
        return tuple(entrywise(combine, left, entry) for entry in right)
    return bounded(combine(as_number(left), as_number(right)))


def _divide(left: Any, right: Any) -> Any:
    if isinstance(left, float) or isinstance(right, float):
        return left / right
    if left % right:
        raise ExpressionError(f"{left} / {right} is not a whole number; round down with //, or up with ceil_div(a, b)")
    return left // right


def _small(exponent: Any) -> int:
    if not 0 <= as_integer(exponent) <= MOST_BITS:
        raise ExpressionError(f"a shift or a power must be from 0 to {MOST_BITS}, not {exponent}")
    return int(exponent)


def _on_integers(function: Callable[..., int]) -> Callable[..., int]:
    return lambda *values: function(*map(as_integer, values))


def _on_entries(function: Callable[[int, int], int]) -> Callable[[Value, Value], Value]:
    return lambda left, right: entrywise(_on_integers(function), left, right)


def _sizeof(value: Value) -> int:
    name = dtype_name(str(value))
    if name not in DTYPES:
        raise ExpressionError(f"{brief(value)} is not an element type; {suggestion(name, DTYPES)}")
    return DTYPES[name].size


def _extreme(choose: Callable[..., Any]) -> Callable[..., Any]:
    def extreme(*values: Value) -> Any:
        if len(values) == 1 and not isinstance(values[0], tuple):
            raise ExpressionError(f"{choose.__name__} takes 2 to 16 arguments, or one table")
        found = choose(map(as_number, entries(values)), default=None)
        if found is None:
            raise ExpressionError(f"an empty table has no {choose.__name__}")
        return found

    return extreme


def _prefix_sums(table: Value) -> tuple[Value, ...]:
    """For each entry, the sum of those before it in its row."""
    if any(isinstance(row, tuple) for row in as_table(table)):
        return tuple(map(_prefix_sums, table))
    return tuple(itertools.accumulate(map(as_number, table), initial=0))[:-1]


def _transpose(table: Value) -> tuple[Value, ...]:
    if len({len(as_table(row)) for row in as_table(table)}) > 1:
        raise ExpressionError("a table whose rows differ in length cannot be transposed")
    return tuple(zip(*table))


BINARY: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: _divide,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: lambda base, exponent: base ** _small(exponent),
    ast.LShift: lambda value, count: as_integer(value) << _small(count),
    ast.RShift: lambda value, count: as_integer(value) >> _small(count),
    ast.BitAnd: _on_integers(operator.and_),
    ast.BitOr: _on_integers(operator.or_),
    ast.BitXor: _on_integers(operator.xor),
}
UNARY: dict[type, Callable[[Any], Any]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: _on_integers(operator.invert),
    ast.Not: operator.not_,
}
COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
# name: (fewest arguments, most, function)
FUNCTIONS: dict[str, tuple[int, int, Callable[..., Any]]] = {
    "min": (1, 16, _extreme(min)),
    "max": (1, 16, _extreme(max)),
    "abs": (1, 1, lambda value: abs(as_number(value))),
    "ceil_div": (2, 2, _on_entries(lambda value, divisor: -(-value // divisor))),
    "align_up": (2, 2, _on_entries(lambda value, unit: -(-value // unit) * unit)),
    "align_down": (2, 2, _on_entries(lambda value, unit: value // unit * unit)),
    "sizeof": (1, 1, _sizeof),
    "starts_with": (2, 2, lambda text, start: str(text).startswith(str(start))),
    "len": (1, 1, lambda value: len(value if isinstance(value, bytes) else as_table(value))),
    "sum": (1, 1, lambda table: sum(map(as_number, entries(as_table(table))))),
    "prefix_sums": (1, 1, _prefix_sums),
    "transpose": (1, 1, _transpose),
    "flatten": (1, 1, lambda value: tuple(entries(value))),
    "is_table": (1, 1, lambda value: isinstance(value, tuple)),
}
