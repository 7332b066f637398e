"""The arithmetic of case files: a small, bounded part of Python's expression syntax. Nothing is handed to `eval`."""

from __future__ import annotations

import ast
import functools
import operator
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol, TypeVar

from clt_core.binding.arithmetic import (
    BINARY,
    COMPARISONS,
    FUNCTIONS,
    UNARY,
    ExpressionError,
    Value,
    as_integer,
    as_number,
    as_table,
    bounded,
    entries,
    entrywise,
)
from clt_core.support.yaml_input.spelling import WITH_UNIT, brief, size_or_none

T = TypeVar("T")
_LONGEST = 2000
_DEEPEST = 60
_QUOTED_OR_SIZE = re.compile(rf"""('[^']*'|"[^"]*")|(?<![\w.])(?:{WITH_UNIT}|0[0-9]+)(?![\w.])""", re.I | re.ASCII)


class Names(Protocol):
    def lookup(self, name: str) -> Value: ...

    def with_indexes(self, **indexes: Value) -> Names: ...

    def region_named(self, word: str) -> str: ...

    def address(self, region: str, rank: int | None) -> int: ...

    def call(self, function: str, arguments: Sequence[Value]) -> Value:
        """A function that a plugin provides."""

    def spend_entries(self, count: int) -> None:
        """Counts the entries of a new table against the case's limit."""


Expression = Callable[[Names], Value]


def evaluate(text: str, names: Names) -> Value:
    try:
        return _compile(text)(names)
    except ZeroDivisionError:
        raise ExpressionError(f"{brief(text)} divides by zero") from None
    except OverflowError:
        raise ExpressionError(f"{brief(text)} gives a number that is too large") from None


def is_expression(text: str) -> bool:
    try:
        _compile(text)
    except (ExpressionError, OverflowError):
        return False
    return True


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


def _compare(test: Callable[[Any, Any], Any], left: Value, right: Value) -> bool:
    both_numbers = isinstance(left, int | float) and isinstance(right, int | float)
    if not both_numbers and not (isinstance(left, str) and isinstance(right, str)):
        raise ExpressionError(f"cannot compare {brief(left)} with {brief(right)}")
    return bool(test(left, right))


def _build(node: ast.expr, depth: int) -> Expression:
    if depth > _DEEPEST:
        raise ExpressionError(f"an expression may be {_DEEPEST} operations deep; name its parts under `derived`")

    def part(child: ast.expr) -> Expression:
        return _build(child, depth + 1)

    match node:
        case ast.Constant(value=int() | float() | str() as constant):
            bounded(constant)
            return lambda names: constant
        case ast.Name(id="true" | "false" as word):
            return lambda names: word == "true"
        case ast.Name(id=name):
            return lambda names: names.lookup(name)
        case ast.BinOp() if type(node.op) in BINARY:
            combine, left, right = BINARY[type(node.op)], part(node.left), part(node.right)
            return lambda names: entrywise(combine, left(names), right(names))
        case ast.UnaryOp():
            change, operand = UNARY[type(node.op)], part(node.operand)
            return lambda names: change(as_number(operand(names)))
        case ast.BoolOp():
            join, terms = all if isinstance(node.op, ast.And) else any, [part(term) for term in node.values]
            return lambda names: join(as_number(term(names)) for term in terms)
        case ast.IfExp():
            condition, then, otherwise = part(node.test), part(node.body), part(node.orelse)
            return lambda names: (then if as_number(condition(names)) else otherwise)(names)
        case ast.Compare(ops=[ast.In() | ast.NotIn() as test], comparators=[of]):
            members = of.elts if isinstance(of, ast.List | ast.Tuple) else [of]
            return _membership(part(node.left), [part(member) for member in members], isinstance(test, ast.In))
        case ast.Compare() if all(type(test) in COMPARISONS for test in node.ops):
            links = [(COMPARISONS[type(test)], part(side)) for test, side in zip(node.ops, node.comparators)]
            return _chain(part(node.left), links)
        case ast.Subscript(slice=ast.Slice(lower=low, upper=high, step=None)):
            return _slice(part(node.value), part(low) if low else None, part(high) if high else None)
        case ast.Subscript(value=ast.List(elts=listed)):  # only the entry that is picked is evaluated
            choices, position = [part(entry) for entry in listed], part(node.slice)
            return lambda names: _pick(choices, position(names))(names)
        case ast.Subscript():
            table, position = part(node.value), part(node.slice)
            return lambda names: _pick(as_table(table(names)), position(names))
        case ast.List():
            rows = [part(entry) for entry in node.elts]
            return lambda names: new_table((row(names) for row in rows), names)
        case ast.ListComp(generators=[ast.comprehension(target=ast.Name(id=name), iter=over, ifs=tests)]):
            return _comprehension(part(node.elt), name, part(over), [part(test) for test in tests])
        case ast.Call(func=ast.Name(id="range"), keywords=[]) if 1 <= len(node.args) <= 3:
            return _range([part(bound) for bound in node.args])
        case ast.Call(func=ast.Name(id="address"), args=[region, *owner], keywords=[]) if len(owner) <= 1:
            return _address(region.id if isinstance(region, ast.Name) else part(region), [part(o) for o in owner])
        case ast.Call(func=ast.Name(id=name), keywords=[]) if name not in ("address", "range"):
            return _call(name, [part(argument) for argument in node.args])
    if isinstance(node, ast.Tuple):
        raise ExpressionError("a comma is not part of a number; write 1024, 1_024 or 1.5")
    raise ExpressionError(
        "this is not arithmetic that a case allows; use numbers, names, operators, `a if test else b` and the "
        f"functions address(region, rank), range, {', '.join(FUNCTIONS)}"
    )


def _membership(item: Expression, members: list[Expression], wanted: bool) -> Expression:
    def test(names: Names) -> bool:
        value = item(names)
        return (
            any(_compare(operator.eq, value, each) for member in members for each in entries(member(names))) == wanted
        )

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


def _pick(table: Sequence[T], position: Value) -> T:
    if not 0 <= as_integer(position) < len(table):
        raise ExpressionError(f"a list of {len(table)} has no entry {position}")
    return table[int(position)]


def _slice(table: Expression, low: Expression | None, high: Expression | None) -> Expression:
    def part(names: Names) -> Value:
        rows = as_table(table(names))
        start, end = as_integer(low(names)) if low else 0, as_integer(high(names)) if high else len(rows)
        if not 0 <= start <= end <= len(rows):
            raise ExpressionError(f"a list of {len(rows)} has no entries {start}:{end}")
        return rows[start:end]

    return part


def new_table(rows: Iterable[Value], names: Names) -> tuple[Value, ...]:
    """Each row is counted as it comes, so that a table past the limit is never built."""
    table = []
    for row in rows:
        names.spend_entries(max(sum(1 for _ in entries(row)), 1))
        table.append(row)
    return tuple(table)


def _comprehension(entry: Expression, name: str, over: Expression, tests: list[Expression]) -> Expression:
    def table(names: Names) -> Value:
        values = as_table(over(names))
        names.spend_entries(len(values) * bool(tests))
        scopes = (names.with_indexes(**{name: value}) for value in values)
        kept = (scope for scope in scopes if all(as_number(test(scope)) for test in tests))
        return new_table(map(entry, kept), names)

    return table


def _range(bounds: list[Expression]) -> Expression:
    def table(names: Names) -> Value:
        numbers = [as_integer(bound(names)) for bound in bounds]
        if numbers[2:] == [0]:
            raise ExpressionError("a range cannot have a step of 0")
        names.spend_entries(len(range(*numbers)))
        return tuple(range(*numbers))

    return table


def _address(region: str | Expression, owner: list[Expression]) -> Expression:
    def address(names: Names) -> int:
        name = names.region_named(region) if isinstance(region, str) else str(region(names))
        return names.address(name, as_integer(owner[0](names)) if owner else None)

    return address


def _call(name: str, arguments: list[Expression]) -> Expression:
    if name not in FUNCTIONS:
        return lambda names: names.call(name, [argument(names) for argument in arguments])
    fewest, most, function = FUNCTIONS[name]
    if not fewest <= len(arguments) <= most:
        wanted = fewest if fewest == most else f"{fewest} to {most}"
        raise ExpressionError(f"{name} takes {wanted} arguments, not {len(arguments)}")
    return lambda names: bounded(function(*(argument(names) for argument in arguments)))
