"""Attributes each action to an invocation, a launch, a kernel program and a fragment."""

from __future__ import annotations

from collections.abc import Mapping
from fnmatch import fnmatchcase

import numpy as np

from clt_core.ir.arrays import column_of, numbers
from clt_core.ir.bound_case import BoundCaseIR
from clt_core.ir.collective_trace import CollectiveTraceIR
from clt_core.ir.source_execution import (
    Attribution,
    Fragment,
    Invocation,
    KernelLaunch,
    KernelProgram,
    SourceExecutionIR,
)
from clt_core.ir.table import Table
from clt_core.machine.record.recorder import Numbering


def source_view(case: BoundCaseIR, trace: CollectiveTraceIR) -> SourceExecutionIR:
    members: dict[tuple[int, int], list[int]] = {}
    for who in trace.instances:
        members.setdefault((who.launch, who.rank), []).append(who.id)
    programs: Numbering[str] = Numbering()
    launches: list[KernelLaunch] = []
    launch_of = [-1] * len(trace.instances)
    for invocation, launch in enumerate(case.launches):
        for rank, plan in enumerate(launch.ranks):
            instances = tuple(members.get((launch.number, rank), ()))
            for instance in instances:
                launch_of[instance] = len(launches)
            launches.append(KernelLaunch(len(launches), invocation, rank, programs[plan.entry], instances))

    fragments: Numbering[tuple[int, str]] = Numbering()
    named = _fragment_names(trace, case.source.fragments if case.source else {})
    entries: list[str] = []
    for site in trace.sites:
        entries.append(entries[site.caller] if site.caller >= 0 else site.frame.function)
    fragment_of = [
        fragments[programs[entry], name or site.frame.function]
        for site, entry, name in zip(trace.sites, entries, named)
    ]
    fragment_of.append(-1)  # for the host, whose site is -1
    instance_column = trace.actions.column("instance")
    columns = {
        "instance": instance_column,
        "launch": column_of(np.array(launch_of, np.int32)[numbers(instance_column)]),
        "fragment": column_of(np.array(fragment_of, np.int32)[numbers(trace.actions.column("site"))]),
    }
    return SourceExecutionIR(
        case.source,
        tuple(Invocation(number, launch.number, launch.expect) for number, launch in enumerate(case.launches)),
        tuple(KernelProgram(number, entry, trace.artifact.sha256) for entry, number in programs.items()),
        tuple(launches),
        tuple(Fragment(number, *key) for key, number in fragments.items()),
        Table(Attribution, columns),
    )


def _fragment_names(trace: CollectiveTraceIR, patterns: Mapping[str, tuple[str, ...]]) -> list[str]:
    """For each site, the fragment of the innermost function on its call chain that the binding names, if any."""
    names: list[str] = []
    for site in trace.sites:
        functions = [*(line.function for line in site.frame.source), site.frame.function]
        matches = (
            name
            for function in functions
            for name, globs in patterns.items()
            if any(fnmatchcase(function, glob) for glob in globs)
        )
        names.append(next(matches, names[site.caller] if site.caller >= 0 else ""))
    return names
