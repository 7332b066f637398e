"""Internal: from a bound case to a Run."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from clt_core.binding.bind import Binding
from clt_core.ir.core_execution import BlockName
from clt_core.ir.run import PARTS, Run
from clt_core.ir.static_kernel import StaticKernelIR
from clt_core.lowering.final_memory import FinalMemory
from clt_core.lowering.outcome import Outcome
from clt_core.lowering.summary import summarise
from clt_core.machine.run.execution import Execution, Progress
from clt_core.machine.run.simulation import Simulation
from clt_core.machine.waits.decisions import Timing
from clt_core.plugin.registry import Registry
from clt_core.support.collector import collector_paused


def simulation_of(binding: Binding, registry: Registry, *, values: bool = False) -> Simulation:
    return Simulation(binding.kernel, binding.case, binding.dialect, registry, values=values)


def count_actions(binding: Binding, registry: Registry) -> int:
    """Of one execution. One that does not complete says nothing of a whole run, and counts as none."""
    execution = simulation_of(binding, registry).execute(Timing(0))
    return execution.recorder.count if execution.status == "complete" else 0


@collector_paused()
def execute(simulation: Simulation, timing: Timing, progress: Progress | None = None) -> Run:
    """One execution, with no checks."""
    return lower(simulation, simulation.execute(timing, progress=progress))


@collector_paused()
def lower(simulation: Simulation, execution: Execution, *, failed_passes: bool = False) -> Run:
    """With `failed_passes`, the trace keeps those for the checks."""
    outcome = Outcome(execution, failed_passes=failed_passes)
    parts = _Parts(simulation.kernel, simulation.program.blocks, outcome)
    summary = summarise(simulation.kernel, outcome, simulation.registry.collectives)
    makers = {name: functools.partial(parts.get, name) for name in PARTS}
    return Run(summary, makers, FinalMemory(simulation.case, execution.memory))


class _Parts:
    """Builds a run's IRs when they are first asked for. A run of which only the summary is read never imports numpy."""

    def __init__(self, kernel: StaticKernelIR, blocks: Sequence[BlockName], outcome: Outcome) -> None:
        self._blocks = blocks
        self._outcome: Outcome | None = outcome
        self._built: dict[str, Any] = {"static_kernel": kernel, "bound_case": outcome.case}

    @collector_paused()
    def get(self, name: str) -> Any:
        built = self._built
        if name in built:
            return built[name]
        from clt_core.lowering.request_flow import request_flow
        from clt_core.lowering.source_view import source_view
        from clt_core.lowering.trace import Lowering

        if self._outcome is not None:
            lowering = Lowering(self._outcome)
            built["trace"] = lowering.trace(built["static_kernel"].artifact)
            built["core_executions"] = lowering.core_executions(self._blocks)
            self._outcome = None  # so that a large run does not hold both the record and the trace
            del lowering
        if name == "source_execution":
            return source_view(built["bound_case"], built["trace"])
        return request_flow(built["trace"]) if name == "request_flow" else built[name]
