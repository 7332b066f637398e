"""Writes docs/mapping.csv from the tables of docs/mapping.md: `python -m tools.mapping_csv`."""

from __future__ import annotations

import csv
import io
import re
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "mapping.md"
_COLUMNS = ["Construct", "In the IR", "Becomes", "Also verified by"]


def mapping_csv(page: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["Group", *_COLUMNS])
    group, header = "", list[str]()
    for line in page.splitlines():
        cells = [_plain(cell) for cell in line.split("|")[1:-1]]
        if line.startswith("## "):
            group, header = line.removeprefix("## "), []
        elif cells and not header:
            header = cells
        elif cells and header == _COLUMNS and cells[0] != "---":
            writer.writerow([group, *cells])
    return text.getvalue()


def _plain(cell: str) -> str:
    return re.sub(r"\[(.*?)\]\(.*?\)", r"\1", cell).replace("`", "").strip()


if __name__ == "__main__":
    PAGE.with_suffix(".csv").write_text(mapping_csv(PAGE.read_text("utf-8")), "utf-8")
