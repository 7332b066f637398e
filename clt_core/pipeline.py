"""Internal: from a bound case to a Run."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from clt_core.binding.bind import Binding
from clt_core.ir.run import Run
from clt_core.lowering.request_flow import request_flow
from clt_core.lowering.source_view import source_view
from clt_core.lowering.summary import summarise
from clt_core.lowering.trace import Lowering
from clt_core.machine.run.execution import Execution, Progress
from clt_core.machine.run.simulation import Simulation
from clt_core.machine.waits.decisions import Timing
from clt_core.plugin.registry import Registry
from clt_core.support.collector import collector_paused


def simulation_of(binding: Binding, registry: Registry, *, values: bool = False) -> Simulation:
    return Simulation(binding.kernel, binding.case, binding.dialect, registry, values=values)


@collector_paused()
def execute(simulation: Simulation, timing: Timing, progress: Progress | None = None) -> Run:
    """One execution, with no checks."""
    return lower(simulation, simulation.execute(timing, progress=progress))


@collector_paused()
def lower(simulation: Simulation, execution: Execution, *, failed_passes: bool = False) -> Run:
    """With `failed_passes`, the trace keeps those for the checks. Without, the execution's record is used up."""
    kernel, case = simulation.kernel, simulation.case
    lowering = Lowering(simulation, execution, failed_passes=failed_passes)
    trace, cores = lowering.trace(), lowering.core_executions()
    parts: dict[str, Callable[[], Any]] = {
        "static_kernel": lambda: kernel,
        "bound_case": lambda: case,
        "core_executions": lambda: cores,
        "trace": lambda: trace,
        "source_execution": functools.partial(source_view, case, trace),
        "request_flow": collector_paused()(functools.partial(request_flow, trace)),
    }
    return Run(summarise(kernel, execution, trace), parts)
