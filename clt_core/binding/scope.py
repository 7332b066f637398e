"""Evaluates a case's values for one launch and one rank."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from clt_core.binding.arithmetic import FUNCTIONS, ExpressionError, Value, as_integer, as_number, as_table, dtype_name
from clt_core.binding.context import Context
from clt_core.binding.expressions import evaluate, is_expression, new_table
from clt_core.binding.item import Item
from clt_core.binding.spec import BUILT_IN_NAMES, existing_file
from clt_core.binding.tables import TABLE_SUFFIXES, read_by_position
from clt_core.errors import InputError
from clt_core.support.yaml_input.spelling import brief, nearest, size_or_none, suggestion, truth_or_none
from clt_core.values.dtypes import DTYPES

T = TypeVar("T")
_LONGEST_CHAIN = 40
_WORD = re.compile(r"[^\W\d]\w*")
_PLACEHOLDER = re.compile(r"\$\{([^{}]*)\}")


class Scope:
    """The names that a value may use, and the readers that turn what a case wrote into what a key needs."""

    def __init__(self, context: Context, rank: int | None = None, indexes: dict[str, Value] | None = None) -> None:
        self.context = context
        self._rank = rank
        self._indexes = indexes or {}

    def with_indexes(self, /, **indexes: Value) -> Scope:
        return Scope(self.context, self._rank, {**self._indexes, **indexes})

    @property
    def rank(self) -> int:
        if self._rank is None:
            raise ExpressionError("this value is the same for every rank, so it cannot depend on `rank`")
        self.context.rank_reads += 1
        return self._rank

    @property
    def ranks(self) -> int:
        return self.context.numbers["ranks"]

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.context.once(key, self._rank, compute)

    # Names, as expressions see them

    def knows(self, name: str) -> bool:
        return name in BUILT_IN_NAMES or name in self.context.variables or name in self._indexes

    def lookup(self, name: str) -> Value:
        context = self.context
        if name in self._indexes:
            return self._indexes[name]
        if name == "rank":
            return self.rank
        if name in context.numbers:
            return context.number(name)
        if name not in context.variables:
            raise ExpressionError(self._unknown(name))
        return self.once(name, lambda: Scope(context, self._rank)._define(name))

    def _unknown(self, name: str) -> str:
        if name in BUILT_IN_NAMES:
            return f"`{name}` has no value yet where this is needed"
        if name == "index":
            return "`index` has a value only beside a `count`"
        if self.context.addresses and self.context.addresses.has(name):
            return f"{name!r} is a region; for its address write {{address: {name}}}"
        return f"there is no name {brief(name)}; {suggestion(name, self._names())}"

    def _names(self) -> list[str]:
        return list(dict.fromkeys([*self._indexes, *BUILT_IN_NAMES, *self.context.variables]))

    def region_named(self, word: str) -> str:
        """A region, or a name whose value is one."""
        addresses = self.context.addresses
        return word if addresses and addresses.has(word) or not self.knows(word) else str(self.lookup(word))

    def address(self, region: str, rank: int | None) -> int:
        if self.context.addresses is None:
            raise ExpressionError("this is needed before the regions have addresses, so it cannot use one")
        return self.context.addresses.resolve(self, region, rank)

    def call(self, function: str, arguments: Sequence[Value]) -> Value:
        functions = self.context.functions
        if function not in functions:
            known = [*FUNCTIONS, "address", "range", *functions]
            raise ExpressionError(f"there is no function {brief(function)}; {suggestion(function, known)}")
        try:
            return _as_value(functions[function].call(*arguments))
        except InputError as error:
            raise ExpressionError(str(error)) from None
        except Exception as error:
            raise ExpressionError(f"the function {function} raised {type(error).__name__}: {error}") from None

    def spend_entries(self, count: int) -> None:
        self.context.budget.spend("table_entries", count, None)

    def _define(self, name: str) -> Value:
        evaluating = self.context.evaluating
        if name in evaluating:
            raise ExpressionError(f"{name!r} is defined by itself: {' -> '.join([*evaluating, name])}")
        variable = self.context.variables[name]
        if len(evaluating) >= _LONGEST_CHAIN:
            raise ExpressionError(f"more than {_LONGEST_CHAIN} names are defined one by the other; join some")
        if variable.value is None:
            raise ExpressionError(f"the parameter {name!r} has no value; set it under `parameters` or with --set")
        evaluating.append(name)
        try:
            return self._declared(name, self.chosen(variable.value), variable.declaration)
        finally:
            evaluating.pop()

    def _declared(self, name: str, item: Item, declaration: Item | None) -> Value:
        rules = declaration.fields if declaration else {}
        kind = rules["type"].value if "type" in rules else None
        if "choices" in rules:
            choices = [choice.value for choice in rules["choices"].elements]
            is_file = kind in ("path", "table") and _matching(item.value, dict.fromkeys(map(_shown, choices))) is None
            if not is_file or _WORD.fullmatch(str(item.value)) and not (item.directory / item.value).is_file():
                return self.choice(item, choices)
        if name in BUILT_IN_NAMES or "min" in rules or "max" in rules:
            low, high = (self.integer(rules[key], None) if key in rules else None for key in ("min", "max"))
            return self.integer(item, 1 if name in BUILT_IN_NAMES else low, high)
        match kind:
            case "table":
                return self.table(item)
            case "text":
                return self.text(item)
            case "path":
                return str(existing_file(item, self.text(item)).absolute())
            case "flag":
                return self.flag(item)
        if name == "dtype" and isinstance(item.value, str) and not _can_compute(item.value):
            return self.choice(item, DTYPES)
        value = self.value(item)
        return dtype_name(value) if name == "dtype" and isinstance(value, str) else value

    # Values, as the keys of a case need them

    def guarded(self, item: Item, compute: Callable[[], T]) -> T:
        try:
            return compute()
        except ExpressionError as error:
            raise item.error(str(error)) from None
        except RecursionError:
            raise item.error("this is defined through too many nested expressions; simplify them") from None

    def chosen(self, item: Item) -> Item:
        """The item itself, or the case that its `match` selects."""
        while "match" in item.fields:
            subject, cases = self._computed(self.chosen(item["match"])), item["cases"].fields
            key = _matching(subject, cases)
            if key is None and "otherwise" not in item.fields:
                raise item.error(
                    f"there is no case for {brief(subject)}, only {', '.join(cases)}; add it or `otherwise`"
                )
            item = item["otherwise"] if key is None else cases[key]
        item.used = True
        return item

    def _scalar(self, item: Item) -> Value:
        if not isinstance(item.value, int | float | str):
            raise item.error(f"expected one value, found {brief(item.value)}")
        return item.value

    def _computed(self, item: Item) -> Value:
        written = self._scalar(item)
        if not isinstance(written, str):
            return written
        return self.guarded(item, lambda: evaluate(written, self))

    def value(self, item: Item) -> Value:
        """A number, a table or text. A single word that names nothing stands for itself."""
        item = self.chosen(item)
        written = item.value
        if isinstance(written, list):
            return self.guarded(item, lambda: new_table(map(self.value, item.elements), self))
        if isinstance(written, str):
            if written.strip().lower().endswith(TABLE_SUFFIXES):
                return self._file_table(item)
            if "${" in written:
                return self.expanded(item)
            if _WORD.fullmatch(written) and not self.knows(written):
                return {"true": True, "false": False}.get(written.lower(), written)
        return self._computed(item)

    def table(self, item: Item) -> tuple[Value, ...]:
        item = self.chosen(item)
        if isinstance(item.value, str) and not _can_compute(item.value):
            return self._file_table(item)
        return self.guarded(item, lambda: as_table(self.value(item)))

    def _file_table(self, item: Item) -> tuple[Value, ...]:
        path = existing_file(item, self.text(item).strip())

        def read() -> tuple[Value, ...]:
            try:
                return new_table(read_by_position(path), self)
            except (InputError, ExpressionError) as error:
                raise item.error(str(error)) from None

        return self.once(path, read)

    def number(self, item: Item) -> int | float:
        item = self.chosen(item)
        value = self.expanded(item) if isinstance(item.value, str) and "${" in item.value else self._computed(item)
        if isinstance(value, str) and (close := nearest(value, self._names())):
            raise item.error(f"{brief(value)} is text, where a number is needed; did you mean {close!r}?")
        return self.guarded(item, lambda: as_number(value))

    def integer(self, item: Item, low: int | None = 0, high: int | None = None) -> int:
        number = self.guarded(item, lambda: as_integer(self.number(item)))
        if low is not None and number < low or high is not None and number > high:
            bounds = (
                f"at least {low}" if high is None else f"at most {high}" if low is None else f"from {low} to {high}"
            )
            raise item.error(f"must be {bounds}, not {number}")
        return number

    def flag(self, item: Item | None, default: bool = False) -> bool:
        if item is None:
            return default
        item = self.chosen(item)
        if isinstance(item.value, str) and not self.knows(item.value):
            truth = truth_or_none(item.value)
            if truth is not None:
                return truth
        return bool(self.number(item))

    def expanded(self, item: Item) -> Value:
        """Text with each `${expression}` filled in. If that is all there is, the expression's own value."""
        written = self._scalar(item)
        if not isinstance(written, str):
            return written
        if "${" in _PLACEHOLDER.sub("", written):
            raise item.error("a ${ is not closed; write ${expression}")
        if whole := _PLACEHOLDER.fullmatch(written):
            return self.guarded(item, lambda: evaluate(whole[1], self))
        text = self.guarded(item, lambda: _PLACEHOLDER.sub(lambda part: _shown(evaluate(part[1], self)), written))
        if len(text) > max(len(written), 1 << 16):
            raise item.error("this text grows past 65536 characters; shorten it")
        return text

    def text(self, item: Item) -> str:
        return _shown(self.expanded(self.chosen(item)))

    def choice(self, item: Item, choices: Iterable[T]) -> T:
        """One of `choices`, written in any letter case, or computed."""
        item = self.chosen(item)
        by_key = {_shown(choice): choice for choice in choices}
        value = self._scalar(item)
        is_word = re.fullmatch(r"[\w-]*", str(value)) and not self.knows(str(value))
        if not is_word and _matching(value, by_key) is None and _can_compute(str(value)):
            try:
                value = self.value(item)
            except InputError:
                if "${" in str(value) or any(map(self.knows, _WORD.findall(str(value)))):
                    raise  # it is meant as arithmetic
        key = _matching(value, by_key)
        if key is None:
            close = nearest(str(value), by_key)
            remedy = f"did you mean {close!r}? The choices are" if close else "use one of"
            raise item.error(f"{brief(value)} is not allowed here; {remedy} {', '.join(by_key)}")
        return by_key[key]

    def region(self, item: Item) -> str:
        name = self.text(item)
        return self.guarded(item, lambda: self.region_named(name))


def _can_compute(text: str) -> bool:
    return "${" in text or is_expression(text)


def _as_value(result: Any) -> Value:
    """Lists and numpy's arrays become tables, and numpy's scalars numbers."""
    result = result.tolist() if hasattr(result, "__array_interface__") else result
    return tuple(map(_as_value, result)) if type(result) in (list, tuple) else result


def _shown(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _folded(text: str) -> str:
    size = size_or_none(text)
    return re.sub(r"[-_ ]", "", dtype_name(text)).casefold() if size is None else str(size)


def _matching(value: Value, keys: Mapping[str, object]) -> str | None:
    """`TwoShot` matches `twoshot` and `two_shot`, `half` matches `float16`, and 4096 matches `4KiB`."""
    text = _shown(value)
    if text in keys:
        return text
    folded = _folded(text)
    return next((key for key in keys if _folded(key) == folded), None)
