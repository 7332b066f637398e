"""Accesses in one vector function that overlap, of which one writes, and that no memory barrier orders.

The vector pipe finishes one function before it starts the next, which is all that the trace's edges say. Within a
function, an access is in order with an earlier one only through a barrier of the right kinds, through registers that
carry the result of one to the other, or because both load or store the same variable.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import attrs

from clt_core.plugin import Diagnostic, Frame, Place, Run
from clt_core.plugin.analysis import LOCAL_BUFFER, Access, CollectiveTraceIR, Span, common, source_key, spans, where
from clt_dav_c310.regbase.registers import PIPE
from clt_dav_c310.regbase.vector_functions import BARRIER, BEGIN, END, VARIABLES

# The kinds of access, as the barriers' names spell them.
_KINDS = {("vector", "read"): "vld", ("vector", "write"): "vst", ("scalar", "read"): "ld", ("scalar", "write"): "st"}
_GROUPS = {"v": ("vld", "vst"), "s": ("ld", "st")}
_STORES = ("vst", "st")
_WORDS = {"vld": "vector load", "vst": "vector store", "ld": "scalar load", "st": "scalar store"}
_MEM_TYPES = {"vld": "VEC_LOAD", "vst": "VEC_STORE", "ld": "SCALAR_LOAD", "st": "SCALAR_STORE"}
_BUCKET = 256  # bytes; a step is compared only with those that touch one of its buckets


@attrs.frozen
class _Step:
    """The accesses of one action, and the variables that it loads or stores."""

    action: int
    kind: str
    bytes: list[Span]
    variables: Sequence[str]


_Pair = tuple[_Step, _Step]


class _Function:
    """Owns the order within one run of one vector function. A set of its steps is the bits of an integer."""

    def __init__(self) -> None:
        self._steps: list[_Step] = []
        self._behind: dict[int, int] = {}  # by action that fills a register: the steps that are done once it has
        self._by_variable: dict[str, int] = {}  # the last step on it, and those behind that one
        self._started = dict.fromkeys(_WORDS, 0)  # by kind: its steps so far, and those behind them
        self._fenced = dict.fromkeys(_WORDS, 0)  # by kind: what its later steps wait for
        self._readers: dict[int, int] = {}  # by bucket
        self._writers: dict[int, int] = {}

    def barrier(self, between: str) -> None:
        """`between` names two kinds, as in `vst.vld`, or two groups, as in `vs.all`."""
        first, second = between.split(".")
        earlier, later = (_GROUPS[first[0]], _GROUPS[first[1]]) if second == "all" else ([first], [second])
        for source, target in itertools.product(earlier, later):
            self._fenced[target] |= self._started[source]

    def compute(self, action: int, sources: Sequence[int]) -> None:
        """Work on the registers that the actions `sources` filled."""
        self._behind[action] = self._behind_all(sources)

    def access(self, step: _Step, sources: Sequence[int]) -> _Step | None:
        """Returns the newest earlier step that conflicts with this one and may not have finished."""
        done = self._done_before(step, sources)
        suspects = self._neighbours(step) & ~done
        self._add(step, done)
        while suspects:
            newest = suspects.bit_length() - 1
            if common(self._steps[newest].bytes, step.bytes):
                return self._steps[newest]
            suspects ^= 1 << newest
        return None

    def _behind_all(self, sources: Sequence[int]) -> int:
        done = 0
        for source in sources:
            done |= self._behind.get(source, 0)
        return done

    def _done_before(self, step: _Step, sources: Sequence[int]) -> int:
        # Scalar accesses keep their order, and a scalar load finishes before anything later is issued.
        done = self._behind_all(sources) | self._fenced[step.kind] | self._started["ld"]
        if step.kind in _GROUPS["s"]:
            done |= self._started["st"]
        for variable in step.variables:
            done |= self._by_variable.get(variable, 0)
        return done

    def _neighbours(self, step: _Step) -> int:
        """The earlier steps that share a bucket with it, where one of the two writes."""
        found = 0
        for bucket in _buckets(step):
            found |= self._writers.get(bucket, 0)
            if step.kind in _STORES:
                found |= self._readers.get(bucket, 0)
        return found

    def _add(self, step: _Step, done: int) -> None:
        own = 1 << len(self._steps)
        self._steps.append(step)
        users = self._writers if step.kind in _STORES else self._readers
        for bucket in _buckets(step):
            users[bucket] = users.get(bucket, 0) | own
        self._started[step.kind] |= done | own
        self._by_variable.update(dict.fromkeys(step.variables, done | own))
        if step.kind not in _STORES:
            self._behind[step.action] = done | own


def _buckets(step: _Step) -> set[int]:
    return {bucket for start, end in step.bytes for bucket in range(start // _BUCKET, (end - 1) // _BUCKET + 1)}


def find_missing_barriers(run: Run) -> Iterator[Diagnostic]:
    """One finding for each pair of source lines."""
    trace = run.trace
    if BEGIN not in trace.actions.column("operation"):
        return
    sites = trace.actions.column("site")
    by_site: dict[object, list[_Pair]] = {}
    for earlier, later in _unordered(trace):
        by_site.setdefault((sites[earlier.action], sites[later.action]), []).append((earlier, later))
    by_line: dict[object, list[_Pair]] = {}
    for pairs in by_site.values():
        lines = tuple(source_key(_stack(trace, step)) for step in pairs[0])
        by_line.setdefault(lines, []).extend(pairs)
    for pairs in by_line.values():
        yield _finding(trace, *pairs[0], len(pairs))


def _unordered(trace: CollectiveTraceIR) -> Iterator[_Pair]:
    sources, steps = _register_sources(trace), _steps(trace)
    running: dict[int, list[_Function]] = {}  # by core; a function within another is part of it
    columns = map(trace.actions.column, ("instance", "pipe", "operation"))
    for action, (core, pipe, operation) in enumerate(zip(*columns)):
        nested = running.setdefault(core, [])
        if operation == BEGIN:
            nested.append(nested[0] if nested else _Function())
        elif pipe != PIPE or not nested:
            continue
        elif operation == END:
            nested.pop()
        elif operation.startswith(BARRIER):
            nested[0].barrier(operation.removeprefix(BARRIER))
        elif action not in steps:
            nested[0].compute(action, sources.get(action, ()))
        elif earlier := nested[0].access(steps[action], sources.get(action, ())):
            yield earlier, steps[action]


def _register_sources(trace: CollectiveTraceIR) -> dict[int, list[int]]:
    """By action on the vector pipe: the actions that filled its operands."""
    pipes = trace.actions.column("pipe")
    sources: dict[int, list[int]] = {}
    for source, target, kind in zip(*map(trace.edges.column, ("source", "target", "kind"))):
        if kind == "data" and pipes[target] == PIPE:
            sources.setdefault(target, []).append(source)
    return sources


def _steps(trace: CollectiveTraceIR) -> dict[int, _Step]:
    """By action on the vector pipe that loads or stores."""
    pipes = trace.actions.column("pipe")
    by_action: dict[int, list[Access]] = {}
    for index, (action, region) in enumerate(zip(*map(trace.accesses.column, ("action", "region")))):
        if region == LOCAL_BUFFER and pipes[action] == PIPE:
            by_action.setdefault(action, []).append(trace.accesses[index])
    steps = {}
    for action, accesses in by_action.items():
        if kind := _KINDS.get((accesses[0].path, accesses[-1].mode)):
            touched = [spans(each.offset, each.length, each.dimensions) for each in accesses if each.length]
            detail = accesses[0].detail
            variables = detail.removeprefix(VARIABLES).split(",") if detail.startswith(VARIABLES) else []
            steps[action] = _Step(action, kind, sorted(itertools.chain(*touched)), variables)
    return steps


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
    return Diagnostic(
        "data_race",
        "error",
        f"bytes [{start}, {end}) of the local buffer: within one vector function, nothing makes the {one.label} "
        f"finish before the {other.label} starts",
        (one, other),
        count,
        f"Put LocalMemBar<MemType::{_MEM_TYPES[first.kind]}, MemType::{_MEM_TYPES[second.kind]}>() between "
        f"{where(one.stack, other.stack)} and {where(other.stack, one.stack)}.",
    )
