"""A whole run: its summary and its six IRs."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import Any, Literal, Protocol

import attrs

from clt_core.errors import InputError
from clt_core.ir.bound_case import BoundCaseIR
from clt_core.ir.collective_trace import CollectiveTraceIR, Role, Status, Verdict
from clt_core.ir.core_execution import CoreExecutions
from clt_core.ir.diagnostic import Assumption, Diagnostic
from clt_core.ir.request_flow import RequestFlowIR
from clt_core.ir.source_execution import SourceExecutionIR
from clt_core.ir.static_kernel import Artifact, StaticKernelIR

PARTS = ("static_kernel", "bound_case", "core_executions", "trace", "source_execution", "request_flow")


@attrs.frozen
class Traffic:
    """Totals of one kind of request. In JSON, `rank` and `peer` are `from` and `to`."""

    rank: int
    peer: int
    transport: str
    verb: Literal["read", "write"]
    role: Role
    requests: int
    bytes: int


@attrs.frozen
class CollectiveResult:
    name: str | None
    verdict: Verdict


@attrs.frozen
class OpenTiming:
    """A choice that was neither shown not to matter nor explored, and how often it occurs at that site."""

    site: str
    reason: str
    count: int = 1


@attrs.frozen
class Timings:
    """What a check covers. With `all`, its findings and its verdict hold however fast or slow each core runs."""

    coverage: Literal["all", "partial"]
    executions: int
    open: tuple[OpenTiming, ...] = ()


@attrs.frozen
class Figure:
    """A series that a collective adds to the summary: one value, in `unit`, for each rank, expert or other `label`."""

    id: str
    title: str
    unit: str
    label: str
    values: tuple[float, ...]
    note: str = ""


@attrs.frozen
class Summary:
    """What `--json` prints. `diagnostics` holds those of every stage, checks included."""

    case: str
    artifact: Artifact
    dialect: str
    status: Status
    ranks: int
    launches: int
    seed: int
    checked: bool
    instructions: int
    returned: int | None
    actions: Mapping[str, int]
    moved_bytes: Mapping[str, int]
    traffic: tuple[Traffic, ...]
    collective: CollectiveResult
    assumptions: tuple[Assumption, ...]
    diagnostics: tuple[Diagnostic, ...]
    timings: Timings | None = None  # from a check
    figures: tuple[Figure, ...] = ()

    @property
    def ok(self) -> bool:
        """Complete, with no error that the case does not suppress: the command exits with 0."""
        return self.status == "complete" and not any(
            found.severity == "error" and found.suppressed is None for found in self.diagnostics
        )


class FinalContents(Protocol):
    def contents(self, region: str, rank: int, part: slice, dtype: str) -> bytes: ...
    def array(self, region: str, rank: int, part: slice, dtype: str) -> Any: ...


class Run:
    """The result of running a case. Each IR is built, or read from disk, when it is first used."""

    def __init__(
        self, summary: Summary, parts: Mapping[str, Callable[[], Any]], memory: FinalContents | None = None
    ) -> None:
        self.summary = summary
        self._memory = memory
        self._makers = parts
        self._parts: dict[str, Any] = {}

    def contents(self, region: str, rank: int = 0, part: slice = slice(None), *, dtype: str = "uint8") -> bytes:
        """What a region holds at the end. `part` counts elements of `dtype`. Raises InputError if a byte is unknown."""
        return self._final().contents(region, rank, part, dtype)

    def array(self, region: str, dtype: str, rank: int = 0, part: slice = slice(None)) -> Any:
        """The same as a numpy masked array, in which undefined and symbolic elements are masked."""
        return self._final().array(region, rank, part, dtype)

    def with_summary(self, summary: Summary) -> Run:
        return Run(summary, {part: functools.partial(getattr, self, part) for part in PARTS}, self._memory)

    def _final(self) -> FinalContents:
        if self._memory is None:
            raise InputError("a stored run does not keep the contents of memory; run the case again")
        return self._memory

    def _part(self, name: str) -> Any:
        if name not in self._parts:
            self._parts[name] = self._makers[name]()
        return self._parts[name]

    @property
    def static_kernel(self) -> StaticKernelIR:
        return self._part("static_kernel")  # type: ignore[no-any-return]

    @property
    def bound_case(self) -> BoundCaseIR:
        return self._part("bound_case")  # type: ignore[no-any-return]

    @property
    def core_executions(self) -> CoreExecutions:
        return self._part("core_executions")  # type: ignore[no-any-return]

    @property
    def trace(self) -> CollectiveTraceIR:
        return self._part("trace")  # type: ignore[no-any-return]

    @property
    def source_execution(self) -> SourceExecutionIR:
        return self._part("source_execution")  # type: ignore[no-any-return]

    @property
    def request_flow(self) -> RequestFlowIR:
        return self._part("request_flow")  # type: ignore[no-any-return]
