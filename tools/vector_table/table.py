"""Reads the table into the families that one chip has."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from clt_core.plugin import read_yaml

TABLE: Mapping[str, Any] = read_yaml(Path(__file__).with_name("table.yaml"), None)
_OWN_PREFIX = "CLT."
_GENERATOR_KEYS = ("name", "suffix", "builtin", "types", "parameters", "scalars", "handler", "assumes", "only")


class Types(NamedTuple):
    """One form of a family: its `spelling` in the name, and the types of its sources and its destination."""

    spelling: str
    source: str
    result: str


@attrs.frozen
class Family:
    """`name` may hold one group of alternatives, such as `VC{MAX,MIN}`."""

    name: str
    symbol: str  # the name with the chip's prefix
    entry: Mapping[str, Any]
    types: list[Types]
    options: Mapping[str, Any]

    @property
    def parameters(self) -> str:
        return str(self.entry.get("parameters", self.entry.get("operands")))

    @property
    def returns(self) -> bool:
        return self.entry.get("handler") == "get_result"

    def alternatives(self) -> list[str]:
        found = re.search(r"\{(.*)\}", self.name)
        return found[1].split(",") if found else [""]


def with_alternative(name: str, alternative: str) -> str:
    return re.sub(r"\{.*\}", alternative, name)


def families(chip: str) -> Iterator[Family]:
    for entry in TABLE["families"]:
        groups = entry.get("types", {})
        types = (TABLE["groups"][groups] if isinstance(groups, str) else groups).get(chip, "")
        if entry.get("only", chip) == chip and (types or not groups):
            options = {key: value for key, value in entry.items() if key not in (*_GENERATOR_KEYS, *TABLE["chips"])}
            name = entry["name"]
            yield Family(
                name, symbol(name, chip), entry, list(map(_types, types.split())), options | entry.get(chip, {})
            )


def symbol(name: str, chip: str) -> str:
    return name if name.startswith(_OWN_PREFIX) else str(TABLE["chips"][chip]["prefix"]) + name


def _types(text: str) -> Types:
    spelling, renamed, pair = text.rpartition("=")
    source, _, result = pair.partition(">")
    return Types(spelling if renamed else pair.replace(">", "2"), source, result or source)


def conversions(chip: str) -> list[tuple[Types, list[str]]]:
    """Each pair of types with its roundings."""
    return [(_types(pair), [mode.strip("-") for mode in modes]) for pair, modes in TABLE["conversions"][chip].items()]


def layouts(chip: str) -> dict[str, Any]:
    added = TABLE["chips"][chip].get("fields", {})
    return {name: fields | added.get(name, {}) for name, fields in TABLE["unit"]["layouts"].items()}
