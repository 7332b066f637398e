"""The summary as plain data: what `--json` prints and summary.json holds."""

from __future__ import annotations

from typing import Any

from clt_core.ir.run import Summary
from clt_core.store.codec import plain_converter
from clt_core.store.formats import SUMMARY


def summary_json(summary: Summary) -> dict[str, Any]:
    return {"format": SUMMARY.id, "version": SUMMARY.version, **plain_converter().unstructure(summary)}
