"""An exporter's options, which come as text from `--set` and as values from YAML or Python."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import attrs

from clt_core.builtin.timing.scenario import Scenario, make_scenario
from clt_core.plugin import InputError, Run, read_options

Form = TypeVar("Form")

_GIVEN_TO_ALL = ("force", "run_directory", "system")
WITHOUT_SYSTEM = "times simulated from this leave out launches, copies and all other local work; --system adds them"


@attrs.frozen
class _Forcing:
    force: bool = False


def own_options(form: type[Form], options: Mapping[str, Any], exporter: str) -> Form:
    try:
        return read_options(form, {key: value for key, value in options.items() if key not in _GIVEN_TO_ALL})
    except InputError as error:
        raise InputError(f"{exporter}: {error}") from None


def scenario_of(options: Mapping[str, Any]) -> Scenario | None:
    system = options.get("system")
    return system if system is None or isinstance(system, Scenario) else make_scenario(system)


def run_directory(options: Mapping[str, Any]) -> Path | None:
    """Where the run is stored, if it is."""
    return None if options.get("run_directory") is None else Path(options["run_directory"])


def require_complete(run: Run, options: Mapping[str, Any]) -> list[str]:
    """Refuses a trace that may lack requests, unless forced. Returns the warnings that such an export carries."""
    status = run.summary.status
    if status != "complete":
        if not read_options(_Forcing, {"force": options.get("force", False)}).force:
            raise InputError(
                f"{run_directory(options) or run.summary.case}: the trace is not complete (status: {status}), so "
                "requests may be missing. Mend what `clt run` reported, or export what was traced with --force."
            )
        return [f"forced: the trace is not complete (status: {status}), so requests may be missing"]
    errors = {found.code for found in run.summary.diagnostics if found.severity == "error" and not found.suppressed}
    return [f"the kernel has errors: {', '.join(sorted(errors))}"] if errors else []
