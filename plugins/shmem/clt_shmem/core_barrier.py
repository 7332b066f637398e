"""SHMEM leaves it to the kernel to set the address through which the cores of a C220 signal each other."""

from __future__ import annotations

from collections.abc import Iterator

from clt_core.plugin import Diagnostic, Place, Run
from clt_shmem.calls import Stacks
from clt_shmem.codes import HINTS
from clt_shmem.host import bound_host

_CODE = "cross_core_base_unset"
_PRESET = "cross_core_base_preset"  # what a dialect assumes when a core signals without having set the address


def find_unset_base(run: Run) -> Iterator[Diagnostic]:
    host = bound_host(run.bound_case.protocols)
    if host is None or host["build_sets_ffts_base"] or all(each.name != _PRESET for each in run.summary.assumptions):
        return
    trace = run.trace
    site = next(action.site for action in trace.actions if action.operation == "signal_cores")
    message = "a core signals the others before it has set the cross-core base address, and the build does not set it"
    place = Place("the kernel's first cross-core signal", stack=Stacks(trace)[site])
    yield Diagnostic(_CODE, "error", message, (place,), hint=HINTS[_CODE])
