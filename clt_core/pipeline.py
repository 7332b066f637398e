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
from clt_core.machine.run.simulation import Progress, Simulation
from clt_core.plugin.registry import Registry
from clt_core.support.collector import collector_paused


def execute(
    binding: Binding, registry: Registry, seed: int = 0, *, values: bool = False, progress: Progress | None = None
) -> Run:
    kernel, case = binding.kernel, binding.case
    with collector_paused():
        simulation = Simulation(kernel, case, binding.dialect, registry, seed=seed, values=values, progress=progress)
        lowering = Lowering(simulation.run())
        trace, cores = lowering.trace(), lowering.core_executions()
        summary = summarise(simulation, trace)
    parts: dict[str, Callable[[], Any]] = {
        "static_kernel": lambda: kernel,
        "bound_case": lambda: case,
        "core_executions": lambda: cores,
        "trace": lambda: trace,
        "source_execution": functools.partial(source_view, case, trace),
        "request_flow": collector_paused()(functools.partial(request_flow, trace)),
    }
    return Run(summary, parts)
