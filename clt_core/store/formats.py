"""The files of a run, their format versions, and the way from an older version to the present one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import attrs

from clt_core.errors import InputError
from clt_core.ir.bound_case import BoundCaseIR
from clt_core.ir.collective_trace import CollectiveTraceIR
from clt_core.ir.core_execution import CoreExecutions
from clt_core.ir.request_flow import RequestFlowIR
from clt_core.ir.run import Summary
from clt_core.ir.source_execution import SourceExecutionIR
from clt_core.ir.static_kernel import StaticKernelIR

Document = dict[str, Any]
"""A file's top-level keys with plain data, or with `Columns` for a table."""


@attrs.frozen
class Seal:
    """Of a file's contents, uncompressed and with plain newlines."""

    bytes: int
    sha256: str


@attrs.frozen
class Manifest:
    """The files that belong to a run. `counts` has the lengths of the trace's lists that other files point into."""

    files: Mapping[str, Seal]
    counts: Mapping[str, int]


@attrs.frozen
class Format:
    """`migrations[n]` turns a document of version n + 1 into the next version, so adding one raises the version."""

    name: str
    holds: type
    migrations: tuple[Callable[[Document], Document], ...] = ()

    @property
    def id(self) -> str:
        return f"clt.{self.name}"

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    @property
    def file(self) -> str:
        return f"{self.name}.json"

    def require_readable(self, header: Document, label: str) -> None:
        version = header.get("version")
        if header.get("format") != self.id or type(version) is not int or version < 1:
            raise InputError(f"{label}: this is not a {self.id} file. Give a folder that `clt run --out` wrote.")
        if version > self.version:
            raise InputError(
                f"{label}: this is {self.id} version {version}, and this CLT reads up to version {self.version}. "
                "Upgrade CLT, or run the case again."
            )

    def migrate(self, document: Document) -> Document:
        """The present version's keys, without `format` and `version`."""
        del document["format"]
        for migration in self.migrations[document.pop("version") - 1 :]:
            document = migration(document)
        return document


MANIFEST = Format("manifest", Manifest)
SUMMARY = Format("summary", Summary)
PART_FORMATS = {
    each.name: each
    for each in (
        Format("static_kernel", StaticKernelIR),
        Format("bound_case", BoundCaseIR),
        Format("core_executions", CoreExecutions),
        Format("trace", CollectiveTraceIR),
        Format("source_execution", SourceExecutionIR),
        Format("request_flow", RequestFlowIR),
    )
}
FORMATS = (MANIFEST, SUMMARY, *PART_FORMATS.values())

KERNEL_TEXT = "static_kernel.ll"
KERNEL_TEXT_TRAILER = "; clt.kernel_text version 1\n"
"""It comes last so that the IRs' line numbers count in the file as it is."""


RUN_FILES = frozenset([KERNEL_TEXT, *(format.file for format in FORMATS)])
"""The names in a run's folder, which no other output should take."""
