"""An exporter's options, which come as text from `--set` and as values from YAML or Python."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from clt_core.plugin import InputError, Run

_GIVEN_TO_ALL = ("force", "run_directory")


def refuse_unknown(options: Mapping[str, Any], known: Collection[str], exporter: str) -> None:
    for key in options:
        if key not in known and key not in _GIVEN_TO_ALL:
            near = difflib.get_close_matches(key, known, 1)
            advice = f"Did you mean {near[0]!r}?" if near else f"Its options: {', '.join(known) or 'none'}."
            raise InputError(f"{exporter} has no option {key!r}. {advice}")


def integer(value: object, where: str, low: int = 0, high: int = 2**31 - 1) -> int:
    text = str(value).strip().lower().replace("_", "")
    # A spreadsheet writes whole numbers as 3.0 or 3E+00.
    found = re.fullmatch(r"(0x[0-9a-f]{1,16})|\+?[0-9]{1,20}(\.0+|(\.[0-9]{1,20})?e\+?[0-9]{1,2})?", text)
    number = None if found is None else int(text, 16) if found[1] else Decimal(text)
    if number is None or not low <= number <= high or number != int(number):
        raise InputError(f"{where}: expected a whole number from {low} to {high}, found {value!r}")
    return int(number)


def choice(value: object, where: str, choices: Collection[str]) -> str:
    for known in choices:
        if known.lower() == str(value).strip().lower():
            return known
    raise InputError(f"{where}: expected one of {', '.join(choices)}, found {value!r}")


def switch(options: Mapping[str, Any], key: str) -> bool:
    return choice(options.get(key, False), key, ("true", "false", "yes", "no", "1", "0")) in ("true", "yes", "1")


def run_directory(options: Mapping[str, Any]) -> Path | None:
    """Where the run is stored, if it is."""
    return None if options.get("run_directory") is None else Path(options["run_directory"])


def require_complete(run: Run, options: Mapping[str, Any]) -> list[str]:
    """Refuses a trace that may lack requests, unless forced. Returns the warnings that such an export carries."""
    status = run.summary.status
    if status != "complete":
        if not switch(options, "force"):
            raise InputError(
                f"{run_directory(options) or run.summary.case}: the trace is not complete (status: {status}), so "
                "requests may be missing. Mend what `clt run` reported, or export what was traced with --force."
            )
        return [f"forced: the trace is not complete (status: {status}), so requests may be missing"]
    errors = {found.code for found in run.summary.diagnostics if found.severity == "error" and not found.suppressed}
    return [f"the kernel has errors: {', '.join(sorted(errors))}"] if errors else []
