"""A brute-force judge of a bound case: concrete bytes, random schedules, and no idea of a wait or a race.

It shares the front end, binding, the translator, the intrinsics' handlers and the queue decoders with CLT, and nothing
of its pipes, memory, waits, trace or checks.
"""

from __future__ import annotations

import functools
import random
from collections import deque
from collections.abc import Iterator
from typing import Any, cast

import numpy as np

from clt_core.binding.bind import Binding
from clt_core.dialects.resolve import bind_intrinsic
from clt_core.errors import KernelFault
from clt_core.evaluator.contract import AddressMap, Intrinsic
from clt_core.evaluator.program import Program
from clt_core.ir.bound_case import Launch
from clt_core.plugin.registry import Registry
from tools.mutation.core import STEPS_PER_TURN, Core
from tools.mutation.fabric import Fabric
from tools.mutation.memory import COMBINE, Memory
from tools.mutation.timeline import Broken, Step, Timeline

_REPEATS_BEFORE_SLEEP = 2
_RETRIES_BEFORE_HANG = 8
MOST_STEPS = 60_000  # of one core: a mutant that spins without reading its flag is soon stopped


def _unmatched(core: Core, *arguments: Any) -> None:
    raise Broken("an intrinsic has no meaning")


class Oracle:
    def __init__(self, binding: Binding, registry: Registry) -> None:
        self.case, self.dialect, self.registry = binding.case, binding.dialect, registry
        dialect, base, fill = self.dialect, self.case.system_base, self.case.undefined_fill
        self.program = Program(
            binding.kernel,
            AddressMap(
                dialect.local_space,
                base + dialect.window_local,
                base + dialect.window_stack,
                base + dialect.window_size,
            ),
            lambda name, types, result: Intrinsic(*bind_intrinsic(dialect, registry, name, types, result, _unmatched)),
            call_depth=self.case.limits.call_depth,
            undefined_fill=fill,
        )
        size = dialect.local_size
        self.local_garbage = random.Random(0).randbytes(size) if fill is None else bytes([fill]) * size
        self.data = {launch.number: _inputs_and_outputs(launch) for launch in self.case.launches}

    def breaks(self, seeds: range) -> str | None:
        """How the first schedule to fail did so."""
        for seed in seeds:
            try:
                Schedule(self, seed).run()
            except (Broken, KernelFault) as error:
                return f"schedule {seed}: {error}"
        return None


def _inputs_and_outputs(launch: Launch) -> tuple[list[bytes], list[bytes]]:
    """Every rank's input, and the output that the collective's definition gives for it."""
    expect, ranks = launch.expect, len(launch.ranks)
    if expect is None or (expect.op and "int" not in (expect.dtype or "")):
        raise ValueError("the oracle needs an `expect`, and integers for a reduction, whose order then does not matter")
    size, shared_out = expect.size, expect.collective in ("alltoall", "reducescatter")
    generator = np.random.default_rng(launch.number)
    inputs = [generator.bytes(size * ranks if shared_out else size) for _ in range(ranks)]
    outputs = []
    for rank in range(ranks):
        parts = [data[rank * size : (rank + 1) * size] if shared_out else data for data in inputs]
        if expect.collective == "broadcast":
            outputs.append(parts[expect.root or 0])
        elif expect.op and expect.collective in ("allreduce", "reducescatter"):
            lanes = [np.frombuffer(part, expect.dtype) for part in parts]
            outputs.append(functools.reduce(COMBINE[expect.op], lanes).tobytes())
        else:
            outputs.append(b"".join(parts))
    return inputs, outputs


class Schedule:
    """One execution of every launch."""

    def __init__(self, oracle: Oracle, seed: int) -> None:
        self._oracle = oracle
        self.case, self.dialect, self.local_garbage = oracle.case, oracle.dialect, oracle.local_garbage
        self.timeline = Timeline(seed)
        self.memory = Memory(self.case, self.dialect.address_bits)
        self._cores: dict[int, list[Core]] = {}  # of each rank's current launch
        self._running: dict[Core, Iterator[Any]] = {}
        self._returned: dict[Core, Step] = {}
        self._asleep: dict[Core, None] = {}
        self._signals: dict[tuple[Core, str, int], deque[Step]] = {}
        self._ranks_left = self.case.ranks
        self._writes = 0

    def run(self) -> None:
        first = self.case.launches[0]
        for rank in range(self.case.ranks):
            self._write_inputs(first, rank)
        fabric = cast(Any, Fabric(self.case, self.memory, self.timeline))
        for protocol in self.case.protocols:
            self._oracle.registry.recognizers[protocol.recognizer].attach(protocol.state, fabric)
        for found in self.memory.named.values():
            found.watchers.append(self._written)
        for rank in range(self.case.ranks):
            self._launch(first, rank)
        retries = 0
        while retries < _RETRIES_BEFORE_HANG:
            writes = self._writes
            self.timeline.run()
            if not self._ranks_left:
                return
            retries = retries + 1 if writes == self._writes else 0
            for core in list(self._asleep):
                self._wake(core)
        raise Broken("it hangs")

    # Hosts

    def _write_inputs(self, launch: Launch, rank: int) -> None:
        plan = launch.ranks[rank]
        for write in plan.host_writes:
            self.memory.named[rank, write.region].fill(write.segment)
        assert plan.input
        self.memory.named[rank, plan.input.region].write(
            plan.input.offset, self._oracle.data[launch.number][0][rank], self
        )

    def _launch(self, launch: Launch, rank: int) -> None:
        plan = launch.ranks[rank]
        if launch.number > 1:
            self._write_inputs(launch, rank)
        cores = [Core(self, launch.number, rank, plan, number) for number in range(plan.blocks * plan.sub_blocks)]
        self._cores[rank] = cores
        for core in cores:
            self._running[core] = self._oracle.program.start(cast(Any, core), plan.entry, plan.arguments).generator
            self._returned[core] = Step(None, 0.0)
            self._resume(core)
        self.timeline.step([self._returned[core] for core in cores], lambda: self._finish(launch, rank))

    def _finish(self, launch: Launch, rank: int) -> None:
        plan = launch.ranks[rank]
        assert plan.input and plan.output
        inputs, outputs = self._oracle.data[launch.number]
        start = plan.output.offset
        if self.memory.named[rank, plan.output.region].data[start : start + len(outputs[rank])] != outputs[rank]:
            raise Broken(f"rank {rank}'s output is wrong after launch {launch.number}")
        # The caller reuses its input at once, whether or not a launch follows.
        self.memory.named[rank, plan.input.region].write(plan.input.offset, bytes(len(inputs[rank])), self)
        if launch.number == len(self.case.launches):
            self._ranks_left -= 1
        else:
            following = self.case.launches[launch.number]
            self.timeline.step([], lambda: self._launch(following, rank), self.timeline.delay(("host", rank)))

    # Cores

    def _resume(self, core: Core) -> None:
        self.timeline.step([core.pipes.scalar.gate], lambda: self._advance(core), core.delay())

    def _advance(self, core: Core) -> None:
        if core.repeats >= _REPEATS_BEFORE_SLEEP and not self._has_news(core):
            self._asleep[core] = None
            return
        if core.steps > MOST_STEPS:
            raise Broken("it spins for ever")
        core.step_limit = core.steps + STEPS_PER_TURN
        try:
            next(self._running[core])
        except StopIteration:
            del self._running[core]
            if self.case.write_back_at_return:
                core.flush(None)
            core.barrier(None)
            self.timeline.arm(self._returned[core], [core.pipes.scalar.gate])
        else:
            self._resume(core)

    @staticmethod
    def _has_news(core: Core) -> bool:
        return any(found.data[start : start + len(seen)] != seen for (_, found, start), seen in core.polled.items())

    def _written(self, offset: int, length: int, writer: object) -> None:
        self._writes += 1
        for core in [core for core in self._asleep if self._has_news(core)]:
            self._wake(core)

    def _wake(self, core: Core) -> None:
        del self._asleep[core]
        core.repeats = 0
        self._resume(core)

    def signal(self, core: Core, scope: str, flag: int, sent: Step) -> None:
        self._signals.setdefault((core, scope, flag), deque()).append(sent)
        members = [other for other in self._cores[core.rank] if scope == "launch" or other.block == core.block]
        if all(self._signals.get((member, scope, flag)) for member in members):
            everyone = [self._signals[member, scope, flag].popleft() for member in members]
            for member in members:
                member.pipes.flags.signal(flag, everyone)
