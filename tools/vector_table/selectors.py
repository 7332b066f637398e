"""The part of a dialect that holds the table's selectors."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from typing import Any

from ruamel.yaml import YAML

from tools.vector_table.table import TABLE, Family, conversions, families, layouts, symbol

_HEAD = "# Generated from tools/vector_table/table.yaml by `python -m tools.vector_table`. Do not edit.\n"
_WORDS = {"d": "local", "a": "local", "b": "local", "p": "local", "s": "scalar"}
_ALL_BITS = (1 << 64) - 1


def text(chip: str) -> str:
    own = TABLE["chips"][chip]
    selectors = [selector for family in families(chip) for selector in _selectors(family)] + [_conversion(chip)]
    registers: dict[str, Any] = {"DEQSCALE": {}} | {
        f"VA{number}.{pair}": {} for number in range(8) for pair in range(4)
    }
    unit = TABLE["unit"] | {"layouts": layouts(chip)}
    if "count" in own:
        unit["count"], registers[own["count"]] = own["count"], {"known": _ALL_BITS}
    if own["prefix"]:
        for selector in selectors:
            selector["assumes"] = list(dict.fromkeys([*selector.get("assumes", ()), "whole_vector_calls"]))
    spellings = {spelling: names[0] for spelling, names in TABLE["types"].items()} | TABLE["spellings"]
    return "".join(
        [
            f"{_HEAD}part: true\n",
            f"vector_unit:\n{_nested(unit, '  ')}",
            _dumped({"assumptions": TABLE["assumptions"]}, False),
            f"registers:\n{_nested(registers, '  ')}spellings:\n{_nested(spellings, '  ')}selectors:\n",
            *(_nested(selector, "- ") for selector in selectors),
        ]
    )


def _dumped(value: Any, flow: bool) -> str:
    yaml, stream = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style, yaml.width = flow, 100
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.representer.ignore_aliases = lambda data: True
    yaml.dump(value, stream)
    return "".join(f"{line.rstrip()}\n" for line in stream.getvalue().splitlines())


def _nested(value: Any, start: str) -> str:
    return start + "  ".join(_dumped(value, True).splitlines(keepends=True))


def _group(words: Iterable[str]) -> str:
    return f"{{{','.join(dict.fromkeys(words))}}}"


def _selectors(family: Family) -> Iterator[dict[str, Any]]:
    handler = family.entry.get("handler", "elementwise")
    words = ", ".join(_WORDS.get(letter, "i64") for letter in family.parameters)
    common = {
        "handler": f"vector_{handler}",
        "signature": f"{'i64' if family.returns else 'void'} ({words})",
    }
    assumes = {"assumes": family.entry["assumes"]} if family.entry.get("assumes") else {}
    forms: list[tuple[str, dict[str, str]]] = [] if family.types else [("", {})]
    if plain := [each.spelling for each in family.types if each.source == each.result]:
        forms.append((f".{_group(plain)}", {"type": "$2" if "{" in family.name else "$1"}))
    for each in family.types:
        if each.source != each.result:
            names = {"type": TABLE["types"][each.source][0], "result": TABLE["types"][each.result][0]}
            forms.append((f".{each.spelling}" if each.spelling else "", names))
    for spelling, types in forms:
        match = family.symbol + spelling + family.entry.get("suffix", "")
        yield {"match": match, **common, "options": {**family.options, **types}, **assumes}


def _conversion(chip: str) -> dict[str, Any]:
    pairs = [types for types, _ in conversions(chip)]
    types = _group(name for each in pairs for name in (each.source, each.result))
    return {
        "match": symbol(f"VCONV.{types}2{types}{{,r,a,f,c,z,o,h}}{{,.1}}{{,.v220}}", chip),
        "handler": "vector_elementwise",
        "signature": "void (local, local, i64)",
        "options": {"operands": "dac", "layout": "Unary", "formula": ["result", "a"]}
        | {"type": "$1", "result": "$2", "rounding": "$3"},
        "assumes": ["plain_vector_arithmetic"],
    }
