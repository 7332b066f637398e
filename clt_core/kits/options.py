"""The one validator for the options that a case or a command line gives to a plugin."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeVar, get_args, get_origin

import attrs
import cattrs

from clt_core.errors import InputError
from clt_core.support.yaml_input.spelling import brief, parse_size, same_name, suggestion, truth_or_none

T = TypeVar("T")


class _Invalid(InputError):
    """Its message already names the option."""


def read_options(form: type[T], given: Mapping[str, Any], number: Callable[[Any], int] | None = None) -> T:
    """`given`, as an instance of the attrs class `form`. Raises InputError, which names the option at fault.

    A field is an `int`, `bool`, `str`, `Literal`, another such class, or a list or an optional of these. An `int` may
    have the metadata `range: (lowest, highest)`. `number` reads integers: give `Layout.number` to allow arithmetic.
    """
    converter = cattrs.Converter(detailed_validation=False)
    converter.register_structure_hook(int, lambda value, _: (number or _size)(_single(value, "a whole number")))
    converter.register_structure_hook(str, lambda value, _: str(_single(value, "text")))
    converter.register_structure_hook(bool, lambda value, _: _truth(value))
    converter.register_structure_hook_func(_is_a(Literal), _choice)
    converter.register_structure_hook_func(attrs.has, lambda value, kind: _instance(converter, value, kind))
    converter.register_structure_hook_func(
        _is_a(list),
        lambda value, kind: [converter.structure(each, get_args(kind)[0]) for each in _listed(value)],
    )
    return converter.structure(given, form)


def _is_a(generic: object) -> Callable[[object], bool]:
    return lambda kind: get_origin(kind) is generic


def _instance(converter: cattrs.Converter, given: object, form: Any) -> Any:
    fields: dict[str, Any] = attrs.fields_dict(attrs.resolve_types(form))
    if not isinstance(given, Mapping):
        raise InputError(f"expected the keys {', '.join(fields)}, found {brief(given)}")
    for key in given:
        if key not in fields:
            raise InputError(f"unknown option {brief(key)}; {suggestion(str(key), fields)}")
    values = {}
    for name, field in fields.items():
        if name not in given:
            if field.default is attrs.NOTHING:
                raise InputError(f"the option {name!r} is missing; add it")
            continue
        try:
            value = values[name] = converter.structure(given[name], field.type)
            if isinstance(value, int) and "range" in field.metadata:
                _check_range(value, *field.metadata["range"])
        except InputError as error:
            raise _Invalid(f"{name}{'.' if isinstance(error, _Invalid) else ': '}{error}") from None
    return form(**values)


def _check_range(value: int, lowest: int, highest: int) -> None:
    if not lowest <= value <= highest:
        raise InputError(f"expected a whole number from {lowest} to {highest}, found {value}")


def _single(value: object, what: str) -> int | float | str:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        raise InputError(f"expected {what}, found {brief(value)}")
    return value


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _size(value: Any) -> int:
    return value if isinstance(value, int) else parse_size(str(value))


def _truth(value: object) -> bool:
    truth = truth_or_none(str(value))
    if truth is None:
        raise InputError(f"expected true or false, found {brief(value)}")
    return truth


def _choice(value: object, kind: Any) -> str:
    found = same_name(str(value), get_args(kind))
    if found is None:
        raise InputError(f"expected one of {', '.join(get_args(kind))}, found {brief(value)}")
    return found
