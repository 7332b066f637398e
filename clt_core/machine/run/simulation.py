"""Runs a bound case from its first launch to its last."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from clt_core.dialects.resolve import bind_intrinsic
from clt_core.errors import KernelFault
from clt_core.evaluator.contract import AddressMap, Intrinsic
from clt_core.evaluator.program import Program
from clt_core.ir.bound_case import BoundCaseIR
from clt_core.ir.collective_trace import Note, Status, Verdict
from clt_core.ir.diagnostic import Diagnostic
from clt_core.ir.llvm_types import Type
from clt_core.ir.static_kernel import StaticKernelIR
from clt_core.machine.memory.global_memory import GlobalMemory
from clt_core.machine.run.core import Core
from clt_core.machine.run.deadlock import describe_deadlock
from clt_core.machine.run.host import CoreRecord, Host
from clt_core.machine.run.lessons import Lessons, StartAgain
from clt_core.machine.run.proof import Snapshots, judge
from clt_core.machine.run.world import World
from clt_core.machine.waits.fruitless import fruitless_actions
from clt_core.machine.waits.skippable import executed_sites, skippable_sites
from clt_core.machine.waits.waits import FoundWait, settle
from clt_core.plugin.dialect import Dialect
from clt_core.plugin.registry import Registry
from clt_core.support.collector import collector_paused

Progress = Callable[[int, int, int], None]
"""Called with the cores that have finished, all cores, and the actions so far."""


class Simulation:
    world: World
    records: list[CoreRecord]
    waits: list[FoundWait]
    fruitless: set[int]
    status: Status
    verdict: Verdict
    diagnostics: list[Diagnostic]

    def __init__(
        self,
        kernel: StaticKernelIR,
        case: BoundCaseIR,
        dialect: Dialect,
        registry: Registry,
        *,
        seed: int = 0,
        values: bool = False,
        progress: Progress | None = None,
    ) -> None:
        self.kernel, self.case, self.dialect, self.seed = kernel, case, dialect, seed
        self._registry = registry
        self._progress = progress
        base = case.system_base
        self.program = Program(
            kernel,
            AddressMap(
                dialect.local_space,
                base + dialect.window_local,
                base + dialect.window_stack,
                base + dialect.window_size,
            ),
            self._resolve,
            call_depth=case.limits.call_depth,
            undefined_fill=case.undefined_fill,
            record_values=values,
        )

    @property
    def memory(self) -> GlobalMemory:
        return self.world.memory

    def _resolve(self, name: str, parameters: tuple[Type, ...], result: Type) -> Intrinsic:
        dialect = self.dialect

        def unmatched(core: Core, *arguments: Any) -> None:
            shown = ", ".join(str(value) if type(value) is int else "?" for value in arguments)
            if name.startswith(dialect.intrinsic_prefix):
                message = f"no selector of {dialect.id} matches {name}({shown})"
            else:
                message = f"{name} is called, but the module does not define it and {dialect.id} does not know it"
            hint = "Link its definition with --link, or give it a meaning in a dialect file that extends this one."
            core.unknown_action(core.pipes.scalar, name, "unknown_executed_device_intrinsic", message, hint)

        return Intrinsic(*bind_intrinsic(dialect, self._registry, name, parameters, result, unmatched))

    def run(self) -> Simulation:
        lessons = Lessons()
        with collector_paused():
            while True:
                self.world = World(self.case, self.dialect, lessons, self.seed)
                try:
                    self._attempt()
                except StartAgain:
                    self.world.recorder.forget_sites()
                else:
                    return self

    def _attempt(self) -> None:
        world, case, recorder = self.world, self.case, self.world.recorder
        snapshots = Snapshots()
        self.records = []
        hosts = [Host(world, self.program, rank, snapshots, self.records) for rank in range(case.ranks)]
        for host in hosts:
            host.write_first_launch()
        last_calls = [
            self._registry.recognizers[protocol.recognizer].attach(protocol.state, world.fabric)
            for protocol in case.protocols
        ]
        self._warn_of_shared_globals()
        faulty = self._run_cores(hosts)
        stuck = faulty is None and any(host.running for host in hosts)
        deadlock = [describe_deadlock(world, hosts, self.records)] if stuck else []
        for host in hosts:
            for core in list(host.running):
                core.poller.finish(stuck=True)
                host.retire(core, "fault" if core is faulty else "waiting" if core.steps else "not_started")
        if faulty is None:
            for last_call in last_calls:
                last_call()
        recorder.incomplete |= bool(world.fabric.unconfirmed)
        self.records.sort(key=lambda record: record.instance)
        self.waits = settle(world.waits, recorder.instance_of)
        logs = {record.instance: record.log for record in self.records}
        self.fruitless = fruitless_actions(recorder, self.waits, logs)
        world.lessons.learn_skippable(
            skippable_sites(recorder, self.waits, self.fruitless),
            needed=executed_sites(recorder, self.fruitless, world.lessons.skippable),
        )
        recorder.notes += [Note(wait.action, {"shares": wait.shares}) for wait in self.waits if wait.shares]
        self.status = (
            "fault" if faulty else "deadlock" if stuck else "incomplete" if recorder.incomplete else "complete"
        )
        self.verdict, findings = judge(case, snapshots, trustworthy=not recorder.incomplete)
        self.diagnostics = [*recorder.diagnostics(), *deadlock, *findings]

    def _warn_of_shared_globals(self) -> None:
        for name, variable in self.kernel.globals.items():
            if not variable.constant and variable.address_space not in (0, self.dialect.local_space):
                self.world.recorder.report(
                    "per_core_global",
                    f"@{name} is a variable in address space {variable.address_space}, and each core gets its own copy",
                    severity="warning",
                    hint="If the cores share it, pass that memory as an argument instead: this trace does not show it.",
                )

    def _run_cores(self, hosts: list[Host]) -> Core | None:
        """Returns the core that could not go on, if there is one: that ends the whole run."""
        scheduler, recorder, progress = self.world.scheduler, self.world.recorder, self._progress
        total = sum(plan.blocks * plan.sub_blocks for launch in self.case.launches for plan in launch.ranks)
        try:
            for host in hosts:
                host.start_next_launch()
            scheduler.run(
                lambda core, result: hosts[core.rank].core_returned(core, result),
                lambda: progress(len(self.records), total, recorder.count) if progress else None,
            )
        except KernelFault as fault:
            core = scheduler.current
            assert core is not None
            site = getattr(core, "site", None)
            name = site.point.name if site is not None and site.point else ""
            message = f"{name}: {fault.message}" if name.startswith(self.dialect.intrinsic_prefix) else fault.message
            recorder.report(fault.code, message, (recorder.place(core.instance, site),))
            return core
        return None
