"""The arithmetic of case files: a small, bounded part of Python's expression syntax. Nothing is handed to `eval`."""

from __future__ import annotations

import ast
import functools
import operator
import re
import warnings
from collections.abc import Callable
from typing import Any, Protocol

from clt_core.support.yaml_input.spelling import WITH_UNIT, brief, size_or_none, suggestion
from clt_core.values.dtypes import DTYPES

Value = int | float | str | bool
_LONGEST = 2000
_DEEPEST = 60
_MOST_BITS = 256
_QUOTED_OR_SIZE = re.compile(rf"""('[^']*'|"[^"]*")|(?<![\w.])(?:{WITH_UNIT}|0[0-9]+)(?![\w.])""", re.I | re.ASCII)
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


class Names(Protocol):
    def lookup(self, name: str) -> Value: ...

    def region_named(self, word: str) -> str: ...

    def address(self, region: str, rank: int | None) -> int: ...


Expression = Callable[[Names], Value]


def dtype_name(word: str) -> str:
    """CLT's name for an element type that may be spelt as in C (`half`, `int32_t`) or briefly (`bf16`)."""
    folded = word.strip().lower().removesuffix("_t")
    return folded if folded in DTYPES else _DTYPE_ALIASES.get(folded, word)


def as_number(value: Value) -> int | float:
    if isinstance(value, str):
        raise ExpressionError(f"{brief(value)} is text, where a number is needed")
    return value


def as_integer(value: Value) -> int:
    number = as_number(value)
    if isinstance(number, float) and not number.is_integer():
        raise ExpressionError(f"{number} is not a whole number")
    return int(number)


def _divide(left: Any, right: Any) -> Any:
    if isinstance(left, float) or isinstance(right, float):
        return left / right
    if left % right:
        raise ExpressionError(f"{left} / {right} is not a whole number; round down with //, or up with ceil_div(a, b)")
    return left // right


def _small(exponent: Any) -> int:
    if not 0 <= as_integer(exponent) <= _MOST_BITS:
        raise ExpressionError(f"a shift or a power must be from 0 to {_MOST_BITS}, not {exponent}")
    return int(exponent)


def _on_integers(function: Callable[..., int]) -> Callable[..., int]:
    return lambda *values: function(*map(as_integer, values))


def _sizeof(value: Value) -> int:
    name = dtype_name(str(value))
    if name not in DTYPES:
        raise ExpressionError(f"{brief(value)} is not an element type; {suggestion(name, DTYPES)}")
    return DTYPES[name].size


_BINARY: dict[type, Callable[[Any, Any], Any]] = {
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
_UNARY: dict[type, Callable[[Any], Any]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: _on_integers(operator.invert),
    ast.Not: operator.not_,
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
# name: (fewest arguments, most, function)
_FUNCTIONS: dict[str, tuple[int, int, Callable[..., Any]]] = {
    "min": (2, 16, lambda *values: min(map(as_number, values))),
    "max": (2, 16, lambda *values: max(map(as_number, values))),
    "abs": (1, 1, lambda value: abs(as_number(value))),
    "ceil_div": (2, 2, _on_integers(lambda value, divisor: -(-value // divisor))),
    "align_up": (2, 2, _on_integers(lambda value, unit: -(-value // unit) * unit)),
    "align_down": (2, 2, _on_integers(lambda value, unit: value // unit * unit)),
    "sizeof": (1, 1, _sizeof),
    "starts_with": (2, 2, lambda text, start: str(text).startswith(str(start))),
}


def evaluate(text: str, names: Names) -> Value:
    try:
        return _compile(text)(names)
    except ZeroDivisionError:
        raise ExpressionError(f"{brief(text)} divides by zero") from None
    except OverflowError:
        raise ExpressionError(f"{brief(text)} gives a number that is too large") from None


@functools.lru_cache(maxsize=4096)
def _compile(text: str) -> Expression:
    if len(text) > _LONGEST:
        raise ExpressionError(f"an expression may have {_LONGEST} characters; name its parts under `derived`")
    source = _QUOTED_OR_SIZE.sub(_literal, " ".join(text.split()))
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        remedy = "write a number, a size such as 4KiB, or arithmetic such as ranks * size"
        if text.count("(") != text.count(")"):
            remedy = "its brackets do not match (inside [ ] or { }, put quotes around an expression with a comma)"
        raise ExpressionError(f"cannot read {brief(text)}; {remedy}") from None
    return _build(tree.body, 0)


def _literal(found: re.Match[str]) -> str:
    if found[1]:
        return found[0]
    size = size_or_none(found[0])
    if size is None:
        raise ExpressionError(f"{brief(found[0])} is not a whole number of bytes")
    return str(size)


def _bounded(value: Any) -> Any:
    if isinstance(value, int) and value.bit_length() > _MOST_BITS:
        raise OverflowError
    return value


def _compare(test: Callable[[Any, Any], Any], left: Value, right: Value) -> bool:
    if isinstance(left, str) != isinstance(right, str):
        raise ExpressionError(f"cannot compare {brief(left)} with {brief(right)}")
    return bool(test(left, right))


def _build(node: ast.expr, depth: int) -> Expression:
    if depth > _DEEPEST:
        raise ExpressionError(f"an expression may be {_DEEPEST} operations deep; name its parts under `derived`")

    def part(child: ast.expr) -> Expression:
        return _build(child, depth + 1)

    match node:
        case ast.Constant(value=int() | float() | str() as constant):
            _bounded(constant)
            return lambda names: constant
        case ast.Name(id="true" | "false" as word):
            return lambda names: word == "true"
        case ast.Name(id=name):
            return lambda names: names.lookup(name)
        case ast.BinOp() if type(node.op) in _BINARY:
            combine, left, right = _BINARY[type(node.op)], part(node.left), part(node.right)
            return lambda names: _bounded(combine(as_number(left(names)), as_number(right(names))))
        case ast.UnaryOp():
            change, operand = _UNARY[type(node.op)], part(node.operand)
            return lambda names: change(as_number(operand(names)))
        case ast.BoolOp():
            join, terms = all if isinstance(node.op, ast.And) else any, [part(term) for term in node.values]
            return lambda names: join(as_number(term(names)) for term in terms)
        case ast.IfExp():
            condition, then, otherwise = part(node.test), part(node.body), part(node.orelse)
            return lambda names: (then if as_number(condition(names)) else otherwise)(names)
        case ast.Compare(ops=[ast.In() | ast.NotIn() as test], comparators=[ast.List(elts=of) | ast.Tuple(elts=of)]):
            return _membership(part(node.left), [part(member) for member in of], isinstance(test, ast.In))
        case ast.Compare() if all(type(test) in _COMPARISONS for test in node.ops):
            links = [(_COMPARISONS[type(test)], part(side)) for test, side in zip(node.ops, node.comparators)]
            return _chain(part(node.left), links)
        case ast.Subscript(value=ast.List(elts=entries)):
            table, position = [part(entry) for entry in entries], part(node.slice)
            return lambda names: _pick(table, as_integer(position(names)))(names)
        case ast.Call(func=ast.Name(id="address"), args=[region, *owner], keywords=[]) if len(owner) <= 1:
            return _address(region.id if isinstance(region, ast.Name) else part(region), [part(o) for o in owner])
        case ast.Call(func=ast.Name(id=name), keywords=[]) if name != "address":
            return _call(name, [part(argument) for argument in node.args])
    if isinstance(node, ast.Tuple):
        raise ExpressionError("a comma is not part of a number; write 1024, 1_024 or 1.5")
    raise ExpressionError(
        "this is not arithmetic that a case allows; use numbers, names, operators, `a if test else b` and the "
        f"functions address(region, rank), {', '.join(_FUNCTIONS)}"
    )


def _membership(item: Expression, members: list[Expression], wanted: bool) -> Expression:
    def test(names: Names) -> bool:
        value = item(names)
        return any(_compare(operator.eq, value, member(names)) for member in members) == wanted

    return test


def _chain(first: Expression, links: list[tuple[Callable[[Any, Any], Any], Expression]]) -> Expression:
    def test(names: Names) -> bool:
        left = first(names)
        for comparison, side in links:
            right = side(names)
            if not _compare(comparison, left, right):
                return False
            left = right
        return True

    return test


def _pick(table: list[Expression], position: int) -> Expression:
    if not 0 <= position < len(table):
        raise ExpressionError(f"a list of {len(table)} has no entry {position}")
    return table[position]


def _address(region: str | Expression, owner: list[Expression]) -> Expression:
    def address(names: Names) -> int:
        name = names.region_named(region) if isinstance(region, str) else str(region(names))
        return names.address(name, as_integer(owner[0](names)) if owner else None)

    return address


def _call(name: str, arguments: list[Expression]) -> Expression:
    if name not in _FUNCTIONS:
        raise ExpressionError(f"there is no function {brief(name)}; {suggestion(name, [*_FUNCTIONS, 'address'])}")
    fewest, most, function = _FUNCTIONS[name]
    if not fewest <= len(arguments) <= most:
        wanted = fewest if fewest == most else f"{fewest} to {most}"
        raise ExpressionError(f"{name} takes {wanted} arguments, not {len(arguments)}")
    return lambda names: _bounded(function(*(argument(names) for argument in arguments)))
