"""The vector handlers that the first release named. A user's dialect may still bind them, with their own options."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import attrs

from clt_core.plugin import CallSite, Handler, vector_handlers

_ROUNDINGS = {"a": "away", "f": "floor", "c": "ceiling", "z": "zero", "o": "odd"}


def handlers(vector_unit: Callable[[], Mapping[str, Any]]) -> list[Handler]:
    elementwise = next(each for each in vector_handlers() if each.id == "vector_elementwise")

    def handler(name: str, operands: str, formula: Callable[[Mapping[str, Any]], Any]) -> Handler:
        def bind(site: CallSite) -> Callable[..., Any]:
            given = site.options
            options = {
                "operands": operands,
                "layout": "Binary" if "b" in operands else "Unary",
                "formula": formula(given),
                "type": given.get("dtype") or given["from"],
                "result": given.get("dtype") or given["to"],
                "count_per_repeat": name == "copy",
                "rounding": _ROUNDINGS.get(given.get("rounding", "")),
            }
            dialect = attrs.evolve(site.dialect, vector_unit=vector_unit())
            return elementwise.bind(attrs.evolve(site, options=options, dialect=dialect))

        return Handler(f"c220_vector_{name}", bind)

    return [
        handler("fill", "dsc", lambda options: "s"),
        handler("copy", "dac", lambda options: "a"),
        handler("convert", "dac", lambda options: ["result", "a"]),
        handler("binary", "dabc", lambda options: [options["op"], "a", "b"]),
        handler("with_scalar", "dasc", lambda options: [options["op"], "a", "s"]),
    ]
