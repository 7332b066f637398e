"""The mutants of a kernel, and how they are applied: between an intrinsic's handler and the core that runs it.

A mutant changes one call site under one chain of calls, on every core, and acts alike on CLT and on the oracle.
"""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import attrs

from clt_core.builtin.checks.analysis import analysis_of
from clt_core.evaluator.contract import Site
from clt_core.findings.wording import call_chain
from clt_core.ir.collective_trace import Wait
from clt_core.plugin import Atomic, CallSite, Frame, Handler, LocalBuffer, Move, Run, concrete
from clt_core.plugin.registry import Registry

Chain = tuple[Frame, ...]
SHIFT = 32  # bytes: the least that keeps a move aligned

_DELETIONS = {
    "barrier": "barrier", "barrier_all": "barrier", "fence": "barrier", "signal_cores": "barrier",
    "wait_cores": "barrier", "set_event": "event", "wait_event": "event", "get_lock": "lock", "release_lock": "lock",
    "flush": "flush",
}  # fmt: skip
_OPENERS = {"wait_event": "set_event", "release_lock": "get_lock", "wait_cores": "signal_cores"}
_SHIFTS = {"global offset": "offset", "local offset": "offset", "longer": "length", "shorter": "length"}


@attrs.frozen(eq=False)
class Mutant:
    """`seen` holds, for a deleted wait, the words that each core's waits there saw in the unchanged kernel."""

    family: str
    change: str
    chains: tuple[Chain, ...]
    seen: Mapping[tuple[int, ...], list[list[tuple[int, bytes]]]] = attrs.field(factory=dict)

    def __str__(self) -> str:
        places = (" < ".join(f"{at} {name[:40]}" for at, name in call_chain(chain)) for chain in self.chains)
        return f"{self.change} at {' and '.join(places)}"


def mutants_of(run: Run) -> Iterator[Mutant]:
    """From what a run of the unchanged kernel executed."""
    analysis, trace = analysis_of(run), run.trace
    chain_of = functools.cache(analysis.stack)
    waits: dict[int, list[Wait]] = {}
    for wait in trace.waits:
        waits.setdefault(wait.action, []).append(wait)
    changes: dict[tuple[str, str, tuple[Chain, ...]], dict[Any, Any]] = {}
    last: dict[tuple[str, int, int], Chain] = {}
    for action in trace.actions:
        chain, operation = chain_of(action.site), action.operation
        if operation in _DELETIONS:
            changes[_DELETIONS[operation], f"delete {operation}", (chain,)] = {}
            last[operation, action.instance, action.sync] = chain
            # Half of a pair mostly just hangs. Without both halves the order is lost in silence.
            if opener := last.get((_OPENERS.get(operation, ""), action.instance, action.sync)):
                changes[_DELETIONS[operation], f"delete {_OPENERS[operation]} and {operation}", (opener, chain)] = {}
        elif operation in ("gm_to_local", "local_to_gm"):
            for change, family in _SHIFTS.items():
                changes[family, change, (chain,)] = {}
            if action.id in waits:
                start = next(each.offset for each in analysis.accesses(action.id) if each.mode == "read")
                words = [
                    (wait.offset - start, wait.value.to_bytes(wait.length, "little"))
                    for wait in waits[action.id]
                    if wait.value is not None
                ]
                seen = changes.setdefault(("wait", "delete wait", (chain,)), {})
                seen.setdefault(_identity(trace.instances[action.instance]), []).append(words)
    for (family, change, chains), seen in changes.items():
        yield Mutant(family, change, chains, seen)


def _identity(core: Any) -> tuple[int, ...]:
    return core.launch, core.rank, core.block, core.sub_block


class MutatingRegistry(Registry):
    """The installed plugins, whose handlers see a mutated core at the call sites of the current mutant."""

    def __init__(self) -> None:
        super().__init__()
        self._mutant: Mutant | None = None
        self._hit: dict[Site, bool] = {}
        self._passes: Counter[Any] = Counter()
        self._handlers = {
            name: handler if handler.pure else attrs.evolve(handler, bind=functools.partial(self._bind, handler))
            for name, handler in super().handlers.items()
        }

    @property
    def handlers(self) -> Mapping[str, Handler]:
        return self._handlers

    def choose(self, mutant: Mutant | None) -> None:
        self._mutant, self._hit, self._passes = mutant, {}, Counter()

    def _bind(self, handler: Handler, site: CallSite) -> Callable[..., Any]:
        function = handler.bind(site)

        @functools.wraps(function)
        def call(core: Any, *arguments: Any) -> Any:
            mutant = self._mutant
            if mutant is not None:
                hit = self._hit.get(core.site)
                if hit is None:
                    hit = self._hit[core.site] = _chain(core.site) in mutant.chains
                if hit and mutant.family in _DELETIONS.values():
                    return None
                if hit:
                    core = _MutatedCore(core, mutant, self._passes)
            return function(core, *arguments)

        return call


def _chain(site: Site | None) -> Chain:
    frames = []
    while site is not None and site.point is not None:
        frames.append(site.point.frame)
        site = site.caller
    return tuple(frames)


class _MutatedCore:
    def __init__(self, core: Any, mutant: Mutant, passes: Counter[Any]) -> None:
        self._core, self._mutant, self._passes = core, mutant, passes

    def __getattr__(self, name: str) -> Any:
        return getattr(self._core, name)

    def move(
        self, pipe: str, direction: str, destination: int, source: int, move: Move, atomic: Atomic | None = None
    ) -> None:
        core, change = self._core, self._mutant.change
        if seen := self._mutant.seen.get(_identity(core)):
            self._pass_at_once(pipe, core.local_offset(destination), seen)
            return
        if change.endswith("offset"):
            if (change == "global offset") == (direction == "gm_to_local"):
                source += SHIFT
            else:
                destination += SHIFT
        elif change in _SHIFTS:
            move = attrs.evolve(move, length=move.length + (SHIFT if change == "longer" else -SHIFT))
        if move.length > 0:
            core.move(pipe, direction, destination, source, move, atomic)

    def _pass_at_once(self, pipe: str, destination: int, seen: list[list[tuple[int, bytes]]]) -> None:
        """The loop is handed the value that ends it, without a look at global memory."""
        words = seen[min(self._passes[self._core], len(seen) - 1)]
        self._passes[self._core] += 1

        def effect(local: LocalBuffer) -> None:
            for offset, data in words:
                local.write(destination + offset, concrete(data))

        self._core.compute(pipe, effect)
