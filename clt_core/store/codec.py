"""Between the IR classes and plain data. Everything follows from the classes' own fields."""

from __future__ import annotations

import functools
import types
import typing
from array import array
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from clt_core.ir.diagnostic import SourceLine
from clt_core.ir.llvm_types import Type
from clt_core.ir.run import Traffic
from clt_core.ir.static_kernel import Value

RENAMED: Mapping[type, Mapping[str, str]] = {Traffic: {"rank": "from", "peer": "to"}}

_SCALARS = (int, str, bool, type(None))


@functools.cache
def field_types(cls: type) -> dict[str, Any]:
    hints = typing.get_type_hints(cls)
    return {field.name: hints[field.name] for field in attrs.fields(cls)}


def is_union(hint: Any) -> bool:
    return typing.get_origin(hint) in (typing.Union, types.UnionType)


def _exactly(value: Any, hint: Any) -> Any:
    """cattrs would convert `"7"` or `7.5` to 7; a damaged file must not pass for a sound one."""
    if type(value) is not hint and type(value) not in typing.get_args(hint):
        raise TypeError(f"expected {getattr(hint, '__name__', hint)}")
    return value


def _new_converter(*, omit_defaults: bool) -> cattrs.Converter:
    converter = cattrs.Converter(
        omit_if_default=omit_defaults, forbid_extra_keys=True, unstruct_collection_overrides={Sequence: list}
    )
    for scalar in (int, str, bool):
        converter.register_structure_hook(scalar, _exactly)
    converter.register_structure_hook_func(
        lambda hint: is_union(hint) and all(each in _SCALARS for each in typing.get_args(hint)), _exactly
    )
    converter.register_structure_hook_func(lambda hint: hint is object, lambda value, _: value)
    converter.register_structure_hook_func(lambda hint: hint == Sequence[int], lambda value, _: array("q", value))
    converter.register_unstructure_hook_func(lambda hint: hint == Sequence[int], list)
    converter.register_structure_hook(bytes, lambda value, _: bytes.fromhex(value))
    converter.register_unstructure_hook(bytes, bytes.hex)
    return converter


def _customise(converter: cattrs.Converter, cls: type, **fields: Any) -> None:
    converter.register_structure_hook(cls, make_dict_structure_fn(cls, converter, **fields))
    converter.register_unstructure_hook(
        cls, make_dict_unstructure_fn(cls, converter, _cattrs_omit_if_default=converter.omit_if_default, **fields)
    )


@functools.cache
def plain_converter() -> cattrs.Converter:
    converter = _new_converter(omit_defaults=False)
    for cls, names in RENAMED.items():
        _customise(converter, cls, **{name: override(rename=key) for name, key in names.items()})
    return converter


class KernelCodec:
    """The static kernel is bulky, so it leaves defaults out, names types by their text and numbers source lines."""

    def __init__(self) -> None:
        self.types: dict[str, Type] = {}  # each after its elements
        self.source_lines: list[SourceLine] = []
        self._line_numbers: dict[SourceLine, int] = {}
        self.converter = converter = _new_converter(omit_defaults=True)
        converter.register_unstructure_hook(Type, self._type_name)
        converter.register_structure_hook(Type, lambda text, _: self.types[text])
        converter.register_unstructure_hook(SourceLine, self._line_number)
        converter.register_structure_hook(SourceLine, lambda number, _: self._line(number))
        # JSON readers, Python's included, cannot take integers of any length.
        wide = override(
            unstruct_hook=lambda bits: hex(bits) if bits >> 64 else bits,
            struct_hook=lambda bits, _: int(bits, 16) if isinstance(bits, str) else _exactly(bits, int),
        )
        _customise(converter, Value, bits=wide)

    def _type_name(self, type: Type) -> str:
        if type.text not in self.types:
            for element in type.elements:
                self._type_name(element)
            self.types[type.text] = type
        return type.text

    def _line_number(self, line: SourceLine) -> int:
        number = self._line_numbers.setdefault(line, len(self.source_lines))
        if number == len(self.source_lines):
            self.source_lines.append(line)
        return number

    def _line(self, number: Any) -> SourceLine:
        if not 0 <= _exactly(number, int) < len(self.source_lines):
            raise ValueError(f"there is no source line {number}")
        return self.source_lines[int(number)]

    def shared_lists(self) -> dict[str, Any]:
        """What everything unstructured so far refers to."""
        in_full: Callable[[Type], Any] = make_dict_unstructure_fn(Type, self.converter, _cattrs_omit_if_default=True)
        return {
            "types": [in_full(each) for each in self.types.values()],
            "source_lines": [plain_converter().unstructure(line) for line in self.source_lines],
        }

    def take_shared_lists(self, document: dict[str, Any]) -> None:
        in_full = make_dict_structure_fn(Type, self.converter)
        for plain in document.pop("types"):
            type = in_full(plain, Type)
            self.types[type.text] = type
        self.source_lines = plain_converter().structure(document.pop("source_lines"), list[SourceLine])
