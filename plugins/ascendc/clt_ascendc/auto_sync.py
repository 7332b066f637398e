"""The vendor compiler's automatic events. Those around a tensor's accessors are in `basic/tensor.h`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from clt_core.plugin import Diagnostic, Place, Run

IN_ROUTE = ", automatic events"
_VECTOR_CALL = re.compile(r"^  (?:\w+ )?call void @llvm\.hivm\.(?:V[A-Z]|MOVEV\.|S\.V).*?(, !dbg !\d+)?$", re.MULTILINE)
_BARRIER = "@llvm.hivm.BARRIER"
_PIPE_V = 1


def order_vector_work(module: str) -> str:
    """A barrier on the vector pipe orders nothing else, so one after every operation hides no other race."""
    module, count = _VECTOR_CALL.subn(rf"\g<0>\n  call void {_BARRIER}(i64 {_PIPE_V})\1", module)
    if count and not re.search(rf"^declare .*{_BARRIER}\(", module, re.MULTILINE):
        module += f"declare void {_BARRIER}(i64)\n"
    return module


def advise(found: Diagnostic, run: Run) -> str | None:
    """Names the option where it is off and would have ordered the two accesses of a race."""
    if found.code != "data_race" or len({(place.rank, place.block) for place in found.places}) != 1:
        return None
    route = run.summary.artifact.route
    if IN_ROUTE in route or "local buffer" not in found.message or not any(map(_is_accessor, found.places)):
        return None
    return (
        f"{found.hint} If your build has --cce-auto-sync on, as the vendor's projects do by default, its compiler "
        "adds this event: say so with `compile: {auto_sync: true}`."
    )


def _is_accessor(place: Place) -> bool:
    lines = (line for frame in place.stack for line in frame.source)
    return any(
        line.file == "ascendc/basic/tensor.h" and line.function.startswith(("GetValue", "SetValue")) for line in lines
    )
