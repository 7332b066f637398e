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
    first_signals: dict[int, int] = {}  # the trace does not say which core it was, but it was that core's first
    for operation, core, site in zip(*map(trace.actions.column, ("operation", "instance", "site"))):
        if operation == "signal_cores":
            first_signals.setdefault(core, site)
    stacks, sites = Stacks(trace), dict.fromkeys(first_signals.values())
    label = "the first cross-core signal" if len(sites) == 1 else "the first cross-core signal of some cores"
    message = "a core signals the others before it has set the cross-core base address, and the build does not set it"
    places = tuple(Place(label, stack=stacks[site]) for site in sites)
    yield Diagnostic(_CODE, "error", message, places, hint=HINTS[_CODE])
