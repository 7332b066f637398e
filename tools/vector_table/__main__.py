"""Writes the generated files. A test fails while one of them is stale."""

from __future__ import annotations

from pathlib import Path

from clt_core.plugin import write_atomically
from tools.vector_table import header, selectors
from tools.vector_table.table import TABLE

ROOT = Path(__file__).resolve().parents[2]


def generated() -> dict[Path, str]:
    dialects = {ROOT / own["selectors"]: selectors.text(chip) for chip, own in TABLE["chips"].items()}
    return {ROOT / header.PATH: header.text(), **dialects}


if __name__ == "__main__":
    for path, text in generated().items():
        write_atomically(path, text.encode())
