"""For a race, the quiet or the barrier that is missing, and between which of the user's calls."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from clt_core.plugin import Place, Run
from clt_core.plugin.analysis import Order, where
from clt_shmem.calls import Call, Stacks, library_call

_TRIED = 12  # actions of each place, and signals after each; the advice is only less exact beyond them
_QUIETS = {
    "roce": "aclshmemx_roce_quiet for that PE",
    "udma": "aclshmemx_udma_quiet for that PE",
    "sdma": "aclshmemx_sdma_quiet on the same core",
}


class _Side(NamedTuple):
    """One access of a race."""

    place: Place
    action: int
    call: Call | None

    def __str__(self) -> str:
        return str(self.call) if self.call else f"the access at {where(self.place.stack)}"

    @property
    def subject(self) -> str:
        """To begin a sentence."""
        return str(self.call) if self.call else f"The access at {where(self.place.stack)}"

    @property
    def is_host(self) -> bool:
        return not self.place.stack

    @property
    def engine(self) -> str | None:
        return self.call.engine if self.call and self.place.pipe == "queue" else None

    @property
    def quiet(self) -> str:
        if self.engine:
            return f"{_QUIETS[self.engine]} (aclshmem_quiet and aclshmem_barrier do not wait for {self.engine.upper()})"
        return "aclshmem_quiet"


class RaceAdvisor:
    """Owns one run's order, and its actions by core."""

    def __init__(self, run: Run) -> None:
        trace = run.trace
        self._order, self._stacks, self._scalar_pipe = Order(trace), Stacks(trace), trace.device.scalar_pipe
        self._site, self._pipe = trace.actions.column("site"), trace.actions.column("pipe")
        self._instance, self._operation = trace.actions.column("instance"), trace.actions.column("operation")
        self._instances: dict[object, int] = {
            (each.launch, each.rank, each.block, each.sub_block): each.id for each in trace.instances
        }
        self._actions: dict[int, list[int]] = defaultdict(list)
        self._signals: dict[int, list[int]] = defaultdict(list)
        releasing = set(trace.waits.column("writer"))
        for action, (instance, operation) in enumerate(zip(self._instance, self._operation)):
            self._actions[instance].append(action)
            if operation == "signal_cores" or (action in releasing and operation != "completion"):
                self._signals[instance].append(action)

    def advice(self, *places: Place) -> str | None:
        sides = self._unordered(*places)
        if sides is None:
            return None
        first, second = sides
        for one, other in (sides, sides[::-1]):
            if (signal := self._overtaking_signal(one, other)) and signal != one.call:
                return f"{signal} does not wait for {one}. Call {one.quiet} between the two."
        if first.is_host or second.is_host:
            return self._with_host(*(sides if first.is_host else sides[::-1]))
        if self._instance[first.action] == self._instance[second.action]:
            first, second = sorted(sides, key=lambda side: side.action)
            if first.call is None and second.call is None:
                return None
            if first.call == second.call:
                if "_nbi" not in str(first):
                    return None
                return f"{first} may still be at work when it is called again. Call {first.quiet} after it."
            if first.place.pipe == self._scalar_pipe:
                return f"Nothing makes {second} wait for {first}. Call aclshmem_quiet between the two."
            return f"{first.subject} may still be at work when {second} starts. Call {first.quiet} between the two."
        if first.call is None and second.call is None:
            return None
        if first.call == second.call:
            return (
                f"Two cores reach the same bytes through {first}. Give each its own bytes, or put a barrier between "
                "their calls."
            )
        quiets = "".join(f" Complete {side} with {side.quiet} first." for side in sides if side.engine)
        return f"Nothing orders {first} and {second}. Put a barrier, or a signal and its wait, between them.{quiets}"

    def _with_host(self, host: _Side, device: _Side) -> str:
        rank = host.place.rank
        starts = self._operation[host.action] == "launch"
        is_early = (device.place.launch or 0) + starts > (host.place.launch or 0)
        if is_early:
            return (
                f"PE {rank} may not have begun this launch. Start the kernel with a barrier, before {device}; or, if "
                "the host runs one before the kernel, say so with `host_barrier: before`."
            )
        if device.place.rank == rank:
            return f"The kernel returns while {device} is at work. Call {device.quiet} first."
        return (
            f"PE {rank} does not wait for {device}. End the kernel with {device.quiet} and a barrier; or, if the host "
            "runs the barrier, say so with `host_barrier: after`."
        )

    def _overtaking_signal(self, one: _Side, other: _Side) -> Call | None:
        """The first signal of the library that follows `one` on its core and precedes `other`, if it may overtake."""
        if one.is_host or one.place.pipe == self._scalar_pipe:
            return None
        later = [signal for signal in self._signals[self._instance[one.action]] if signal > one.action]
        calls = [(signal, call) for signal in later if (call := library_call(self._stacks[self._site[signal]]))]
        reaching = self._order.finishes_before([(signal, other.action) for signal, _ in calls[: _TRIED**2]])
        return next((call for (_, call), reaches in zip(calls, reaching) if reaches), None)

    def _unordered(self, first: Place, second: Place) -> tuple[_Side, _Side] | None:
        """A place stands for every pass of its line. These are two passes that nothing orders."""
        pairs = [(one, other) for one in self._at(first) for other in self._at(second) if one != other]
        ordered = self._order.finishes_before([(min(pair), max(pair)) for pair in pairs])
        for (one, other), is_ordered in zip(pairs, ordered):
            if not is_ordered:
                return _Side(first, one, library_call(first.stack)), _Side(second, other, library_call(second.stack))
        return None

    def _at(self, place: Place) -> list[int]:
        instance = self._instances.get((place.launch, place.rank, place.block, place.sub_block), -1)
        actions = [
            action
            for action in self._actions[instance]
            if self._pipe[action] == place.pipe and self._stacks[self._site[action]] == place.stack
        ]
        if not place.stack:  # a host writes at a launch's start, and reads at its end
            operation = "launch" if place.label.startswith("write") else "finish"
            return [action for action in actions if self._operation[action] == operation]
        return actions if len(actions) <= 2 * _TRIED else actions[:_TRIED] + actions[-_TRIED:]
