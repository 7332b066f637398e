"""HTML elements. All text goes through `tag`, which escapes it."""

from __future__ import annotations

import html
from collections.abc import Iterable

from clt_core.plugin import printable

_UNITS = ("B", "KiB", "MiB", "GiB", "TiB", "PiB")


class Markup(str):
    """HTML that `tag` made, and so need not be escaped again."""


def tag(name: str, *children: str, kind: str = "", style: str = "", title: str = "") -> Markup:
    given = (("class", kind), ("style", style), ("title", printable(title)))
    attributes = "".join(f' {key}="{html.escape(text)}"' for key, text in given if text)
    body = "".join(child if isinstance(child, Markup) else html.escape(printable(child)) for child in children)
    return Markup(f"<{name}{attributes}>{body}</{name}>")


def section(title: str, *children: str, kind: str = "") -> Markup:
    return tag("section", tag("h2", title), *children, kind=kind)


def quiet(text: str) -> Markup:
    return tag("p", text, kind="quiet")


def bar_table(rows: Iterable[tuple[str, float, str, str]]) -> Markup:
    """Rows of a label, a bar's length from 0 to 1, its colour's class, and a figure."""
    cells = (
        tag("tr", tag("td", label), tag("td", tag("i", kind=kind, style=f"width:{share:.1%}")), tag("td", figure))
        for label, share, kind, figure in rows
    )
    return tag("table", *cells, kind="bars")


def size_text(size: int) -> str:
    power = min(max(size.bit_length() - 1, 0) // 10, len(_UNITS) - 1)
    return f"{size / 1024**power:.4g} {_UNITS[power]}"
