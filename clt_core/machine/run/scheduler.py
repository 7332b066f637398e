"""Chooses which core runs next, parks the ones that poll, and decides when nothing more can happen."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from clt_core.errors import KernelFault
from clt_core.ir.bound_case import BoundCaseIR
from clt_core.machine.memory.global_memory import Buffer, Listeners
from clt_core.machine.record.recorder import Recorder
from clt_core.machine.waits.parking import has_news

if TYPE_CHECKING:
    from clt_core.machine.run.core import Core

STEPS_PER_ACTION = 20  # or an endless loop of moves would fill memory long before it met the step limit
_SLICES = (20, 300, 100_000)  # instructions in one turn; a random schedule uses them all, the others the last
_PROBE_PASSES = 12  # enough to see a loop that alternates between a few buffers come back to one state
_SHARED_PASSES = 4096
_RESUMED_STEPS_PER_ACTION = 50  # what an action costs a resumed loop: it takes as long as that many instructions
_LARGEST_LEAP = 1 << 60


class Scheduler:
    def __init__(self, case: BoundCaseIR, recorder: Recorder, seed: int) -> None:
        self._limits = case.limits
        self._recorder = recorder
        self._random = random.Random(seed) if seed else None
        chosen = seed // 4 % case.ranks
        self._ahead = chosen if seed % 4 == 1 else None
        self._behind = chosen if seed % 4 == 2 else None
        self._adversarial = seed % 4 in (1, 2)
        self._queues: tuple[deque[Core], ...] = (deque(), deque(), deque())
        self._ready: set[Core] = set()
        self.parked: dict[Core, list[tuple[Buffer, int, int]]] = {}
        self._listeners: dict[Buffer, Listeners[Core]] = {}
        self._results: dict[Core, Any] = {}  # of cores that have returned, and wait for their pipes
        self._probes: dict[Core, list[object]] = {}
        self._spinning: set[Core] = set()
        self._budget = self._limits.steps
        self.out_of_budget = False
        self.current: Core | None = None

    def wake(self, core: Core, *, last: bool = False) -> None:
        for buffer, start, end in self.parked.pop(core, ()):
            self._listeners[buffer].remove(start, end, core)
        core.parking.flags = []
        if core not in self._ready:
            self._ready.add(core)
            # A core that used up its slice goes last, or an adversarial schedule would starve what it waits for.
            self._queues[2 if last or core.rank == self._behind else 0 if core.rank == self._ahead else 1].append(core)

    def written(self, buffer: Buffer, offset: int, length: int) -> None:
        listeners = self._listeners.get(buffer)
        if listeners:
            for core in listeners.overlapping(offset, offset + length):
                # Two cores that send the same flag in every pass would otherwise wake each other for ever.
                if any(flag.has_news() for flag in core.parking.flags):
                    self._forget_idling(core)
                    self.wake(core)

    def run(self, finished: Callable[[Core, Any], None], tick: Callable[[], None]) -> None:
        """Until no core can go on. A KernelFault is `current`'s."""
        while True:
            queue = next(filter(None, self._queues), None)
            if queue is None:
                if not self._resume_parked():
                    return
                continue
            if self._random:
                queue.rotate(self._random.randrange(min(len(queue), 64)))
            core = self.current = queue.popleft()
            self._ready.remove(core)
            self._turn(core, finished)
            tick()

    def _turn(self, core: Core, finished: Callable[[Core, Any], None]) -> None:
        pipes = core.pipes
        steps, actions = core.steps, self._recorder.count
        if pipes.held:
            pipes.drain()
        if not core.stalled and core not in self._results:
            jittery = self._random and not self._adversarial
            core.step_limit = core.steps + (self._random.choice(_SLICES) if self._random and jittery else _SLICES[-1])
            try:
                next(core.thread.generator)
            except StopIteration as stop:
                self._results[core] = stop.value
                core.poller.finish(stuck=False)
                pipes.submit(pipes.scalar, pipes.barrier_all, "return")
            else:
                if core in self._probes and core.parking.proven_idle:
                    self._budget -= core.steps - steps + _RESUMED_STEPS_PER_ACTION * (self._recorder.count - actions)
                self._suspend(core)
        if core in self._results and not core.stalled:
            self._forget_idling(core)
            self._budget = self._limits.steps
            finished(core, self._results.pop(core))

    def _suspend(self, core: Core) -> None:
        core.thread.compact()
        parking = core.parking
        if self._recorder.count > self._limits.actions:
            raise KernelFault(
                "action_limit",
                f"the run passed {self._limits.actions} actions; raise that with --set limits.actions=N",
            )
        if core.stalled:
            return
        if parking.flags and not has_news(parking.flags):
            spans = self.parked[core] = []
            for seen in parking.flags:
                offset, length = seen.span
                spans.append((seen.read.buffer, offset, offset + length))
                self._listeners.setdefault(seen.read.buffer, Listeners()).add(offset, offset + length, core)
        elif core.effort - core.waited_at > self._limits.steps and not parking.allowance:
            raise KernelFault(
                "step_limit",
                f"the core ran {self._limits.steps} instructions without waiting on anything "
                f"(each action counts as {STEPS_PER_ACTION}); if that is meant, raise it with --set limits.steps=N",
            )
        else:
            self.wake(core, last=core.step_limit >= 0 and self._adversarial)

    def _forget_idling(self, core: Core) -> None:
        if self._probes:
            self._probes.pop(core, None)
            self._spinning.discard(core)

    def _resume_parked(self) -> bool:
        """Every core waits. Wake those that may yet get on; False if none may."""
        return self._resume_uncertain() or self._resume_counting()

    def _resume_uncertain(self) -> bool:
        """Those that were parked before a whole pass had been idle, or that have a write still to see."""
        woken = False
        for core in list(self.parked):
            parking = core.parking
            unseen = [seen for seen in parking.flags if seen.has_news()]
            if unseen or not parking.proven_idle:
                core.passes.step(unseen)
                self.wake(core)
                woken = True
        return woken

    def _resume_counting(self) -> bool:
        """Loops that may also end by a counter or the clock get more and more passes, within one shared budget."""
        candidates = [core for core in self.parked if core not in self._spinning and core.parking.may_end_by_itself()]
        woken = False
        for core in candidates:
            probes = self._probes.setdefault(core, [])
            passes = 1 if len(probes) < _PROBE_PASSES else 4 ** (len(probes) - _PROBE_PASSES + 1)
            state = (core.thread.fingerprint(), core.local_changes) if passes == 1 else len(probes)
            if core.parking.timed:
                core.clock_skew = min(16 * core.clock_skew + 1, _LARGEST_LEAP)
                passes = 1 if core.clock_skew < _LARGEST_LEAP else passes
            elif state in probes:
                self._spinning.add(core)
                continue
            if passes > _SHARED_PASSES and woken:
                continue  # long runs go to one core at a time, so that one of them can reach its end
            if self._budget <= 0:
                self.out_of_budget = True
                break
            passes = min(passes, 2 * _SHARED_PASSES)
            probes.append(state)
            core.parking.allowance = passes - 1
            core.waited()
            self.wake(core)
            woken = True
        return woken
