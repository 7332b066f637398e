"""Accesses in one vector function that overlap, of which one writes, and that no memory barrier orders.

The vector pipe finishes one function before it starts the next, which is all that the trace's edges say. Within a
function, an access is in order with an earlier one only through a barrier of the right kinds, through registers that
carry the result of one to the other, or because both load or store the same variable.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import attrs

from clt_core.plugin import Diagnostic, Frame, Place, Run
from clt_core.plugin.analysis import LOCAL_BUFFER, Access, CollectiveTraceIR, Span, common, source_key, spans, where
from clt_dav_c310.regbase.registers import PIPE
from clt_dav_c310.regbase.vector_functions import BARRIER, BEGIN, END, VARIABLES

_KINDS = {("vector", "read"): "vld", ("vector", "write"): "vst", ("scalar", "read"): "ld", ("scalar", "write"): "st"}
_GROUPS = {"v": ("vld", "vst"), "s": ("ld", "st")}
_WORDS = {"vld": "vector load", "vst": "vector store", "ld": "scalar load", "st": "scalar store"}
_BUCKET = 256


@attrs.frozen
class _Step:
    """The accesses of one action."""

    action: int
    kind: str
    bytes: list[Span]


class _Function:
    """Owns the order within one run of one vector function. A set of its steps is the bits of an integer."""

    def __init__(self) -> None:
        self._steps: list[_Step] = []
        self._behind: dict[int, int] = {}  # by action that fills a register: the steps that are done once it has
        self._by_variable: dict[str, int] = {}
        self._started = dict.fromkeys(_WORDS, 0)  # by kind: its steps so far, and those behind them
        self._fenced = dict.fromkeys(_WORDS, 0)  # by kind: what its later steps wait for
        self._readers: dict[int, int] = {}  # by bucket of bytes
        self._writers: dict[int, int] = {}

    def barrier(self, between: str) -> None:
        earlier, later = between.split(".")
        for kind in _GROUPS[earlier[1]] if later == "all" else [later]:
            for source in _GROUPS[earlier[0]] if later == "all" else [earlier]:
                self._fenced[kind] |= self._started[source]

    def compute(self, action: int, sources: Sequence[int]) -> None:
        self._behind[action] = self._after(sources)

    def access(self, step: _Step, sources: Sequence[int], variables: Sequence[str]) -> _Step | None:
        """Returns the newest earlier step that conflicts with this one and may not have finished."""
        # Scalar accesses keep their order, and a scalar load finishes before anything later is issued.
        done = self._after(sources) | self._fenced[step.kind] | self._started["ld"]
        if step.kind in _GROUPS["s"]:
            done |= self._started["st"]
        for variable in variables:
            done |= self._by_variable.get(variable, 0)
        own, writes, suspects = 1 << len(self._steps), step.kind.endswith("st"), 0
        table = self._writers if writes else self._readers
        for bucket in {at for start, end in step.bytes for at in range(start // _BUCKET, -(-end // _BUCKET))}:
            suspects |= self._writers.get(bucket, 0) | (self._readers.get(bucket, 0) if writes else 0)
            table[bucket] = table.get(bucket, 0) | own
        self._steps.append(step)
        self._started[step.kind] |= done | own
        self._by_variable.update(dict.fromkeys(variables, done | own))
        if not writes:
            self._behind[step.action] = done | own
        suspects &= ~done
        while suspects:
            newest = suspects.bit_length() - 1
            if common(self._steps[newest].bytes, step.bytes):
                return self._steps[newest]
            suspects ^= 1 << newest
        return None

    def _after(self, sources: Sequence[int]) -> int:
        done = 0
        for source in sources:
            done |= self._behind.get(source, 0)
        return done


def find_missing_barriers(run: Run) -> Iterator[Diagnostic]:
    trace = run.trace
    if BEGIN not in trace.actions.column("operation"):
        return
    examples: dict[object, list[tuple[_Step, _Step]]] = {}
    sites = trace.actions.column("site")
    for pair in _unordered(trace):
        examples.setdefault((sites[pair[0].action], sites[pair[1].action]), []).append(pair)
    by_line: dict[object, list[tuple[_Step, _Step]]] = {}
    for pairs in examples.values():
        by_line.setdefault(tuple(source_key(_stack(trace, step)) for step in pairs[0]), []).extend(pairs)
    for pairs in by_line.values():
        yield _finding(trace, *pairs[0], len(pairs))


def _unordered(trace: CollectiveTraceIR) -> Iterator[tuple[_Step, _Step]]:
    sources: dict[int, list[int]] = {}
    pipes = trace.actions.column("pipe")
    for source, target, kind in zip(*map(trace.edges.column, ("source", "target", "kind"))):
        if kind == "data" and pipes[target] == PIPE:
            sources.setdefault(target, []).append(source)
    accesses: dict[int, list[Access]] = {}
    for index, (action, region) in enumerate(zip(*map(trace.accesses.column, ("action", "region")))):
        if region == LOCAL_BUFFER and pipes[action] == PIPE:
            accesses.setdefault(action, []).append(trace.accesses[index])

    running: dict[int, list[_Function]] = {}  # by core; a function within another is part of it
    for action, (instance, operation) in enumerate(zip(*map(trace.actions.column, ("instance", "operation")))):
        if operation == BEGIN:
            nested = running.setdefault(instance, [])
            nested.append(nested[0] if nested else _Function())
        elif pipes[action] == PIPE and (nested := running.get(instance, [])):
            function, own = nested[0], accesses.get(action)
            if operation == END:
                nested.pop()
            elif operation.startswith(BARRIER):
                function.barrier(operation.removeprefix(BARRIER))
            elif not own:
                function.compute(action, sources.get(action, ()))
            elif kind := _KINDS.get((own[0].path, own[-1].mode)):
                touched = [
                    span for each in own if each.length for span in spans(each.offset, each.length, each.dimensions)
                ]
                step, detail = _Step(action, kind, sorted(touched)), own[0].detail
                variables = detail.removeprefix(VARIABLES).split(",") if detail.startswith(VARIABLES) else []
                if earlier := function.access(step, sources.get(action, ()), variables):
                    yield earlier, step


def _stack(trace: CollectiveTraceIR, step: _Step) -> tuple[Frame, ...]:
    frames, site = [], trace.actions[step.action].site
    while site >= 0:
        frames.append(trace.sites[site].frame)
        site = trace.sites[site].caller
    return tuple(frames)


def _finding(trace: CollectiveTraceIR, first: _Step, second: _Step, count: int) -> Diagnostic:
    core = trace.instances[trace.actions[first.action].instance]
    one, other = (
        Place(_WORDS[step.kind], core.launch, core.rank, core.block, core.sub_block, PIPE, _stack(trace, step))
        for step in (first, second)
    )
    start, end = common(first.bytes, second.bytes)[0]
    kinds = (_WORDS[step.kind].replace("vector", "vec").replace(" ", "_").upper() for step in (first, second))
    return Diagnostic(
        "data_race",
        "error",
        f"bytes [{start}, {end}) of the local buffer: within one vector function, nothing makes the {one.label} "
        f"finish before the {other.label} starts",
        (one, other),
        count,
        f"Put LocalMemBar<{', '.join(f'MemType::{kind}' for kind in kinds)}>() between "
        f"{where(one.stack, other.stack)} and {where(other.stack, one.stack)}.",
    )
