"""Executes a bound case, as often as asked, each time under a given timing."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from clt_core.dialects.resolve import bind_intrinsic, selectors_for
from clt_core.errors import KernelFault
from clt_core.evaluator.contract import AddressMap, Intrinsic
from clt_core.evaluator.program import Program
from clt_core.ir.bound_case import BoundCaseIR
from clt_core.ir.llvm_types import Type
from clt_core.ir.static_kernel import StaticKernelIR
from clt_core.machine.memory.global_memory import TableWritten
from clt_core.machine.record.recorder import Recorder
from clt_core.machine.run.core import Core
from clt_core.machine.run.execution import Execution, Progress
from clt_core.machine.run.fabric import DeviceFabric
from clt_core.machine.run.lessons import Lessons
from clt_core.machine.run.shortcuts import Shortcuts
from clt_core.machine.waits.decisions import Timing
from clt_core.machine.waits.foresight import Misjudged
from clt_core.machine.waits.journal import looks_in
from clt_core.plugin.dialect import Dialect
from clt_core.plugin.registry import Registry
from clt_core.support.collector import collector_paused


class Simulation:
    """Owns the translated kernel, which all executions of a case share."""

    def __init__(
        self, kernel: StaticKernelIR, case: BoundCaseIR, dialect: Dialect, registry: Registry, *, values: bool = False
    ) -> None:
        self.kernel, self.case, self.dialect, self.registry = kernel, case, dialect, registry
        self._shortcuts = Shortcuts()
        base = case.system_base
        addresses = AddressMap(
            dialect.local_space, base + dialect.window_local, base + dialect.window_stack, base + dialect.window_size
        )
        self.program = Program(
            kernel,
            addresses,
            self._resolve,
            call_depth=case.limits.call_depth,
            undefined_fill=case.undefined_fill,
            record_values=values,
        )

    @collector_paused()
    def execute(
        self,
        timing: Timing,
        *,
        thorough: bool = False,
        progress: Progress | None = None,
        usual_actions: int | None = None,
    ) -> Execution:
        lessons = Lessons()
        devices = [
            functools.partial(self._attach, protocol.recognizer, protocol.state) for protocol in self.case.protocols
        ]
        while True:
            execution = Execution(
                self.case, self.dialect, self.program, timing, lessons, thorough=thorough, usual_actions=usual_actions
            )
            self._warn_of_shared_globals(execution.recorder)
            try:
                execution.run(devices, self.registry.collectives, progress)
            except TableWritten as written:
                lessons.written_tables.add(written.table)
                continue
            except Misjudged:
                lessons.foresight = False
                continue
            finally:
                execution.recorder.forget_sites()
                self._shortcuts.forget()
            looks = (look for record in execution.records for look in looks_in(record.events))
            if not lessons.learn_data_reads(looks, execution.waits.steering, execution.waits.spun):
                return execution

    def _attach(self, name: str, state: Any, fabric: DeviceFabric) -> Callable[[], None]:
        recognizer = self.registry.recognizers[name]
        return recognizer.attach(state, fabric.for_transport(recognizer.transport))

    def _resolve(self, name: str, parameters: tuple[Type, ...], result: Type) -> Intrinsic:
        dialect = self.dialect

        def unmatched(core: Core, *arguments: Any) -> None:
            if (missing := name.removeprefix("clt.not_implemented.")) != name:  # how a compiler plugin marks a gap
                raise KernelFault("not_implemented", f"the kernel calls what is not implemented: {missing}")
            shown = ", ".join(str(value) if type(value) is int else "?" for value in arguments)
            if name.startswith(dialect.intrinsic_prefix):
                message = f"no selector of {dialect.id} matches {name}({shown})"
            else:
                message = f"{name} is called, but the module does not define it and {dialect.id} does not know it"
            hint = "Link its definition with --link, or give it a meaning in a dialect file that extends this one."
            core.unknown_action(name, "unknown_executed_device_intrinsic", message, hint)

        function, pure = bind_intrinsic(dialect, self.registry, name, parameters, result, unmatched)
        handlers = {selector.handler for selector in selectors_for(dialect, name)}
        return self._shortcuts.around(Intrinsic(function, pure), handlers, parameters, result)

    def _warn_of_shared_globals(self, recorder: Recorder) -> None:
        for name, variable in self.kernel.globals.items():
            if not variable.constant and variable.address_space not in (0, self.dialect.local_space):
                recorder.report(
                    "per_core_global",
                    f"@{name} is a variable in address space {variable.address_space}, and each core gets its own copy",
                    severity="warning",
                    hint="If the cores share it, pass that memory as an argument instead: this trace does not show it.",
                )
