"""The figures that a person or a script reads first. They come from the record, so they need no trace to be built."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from itertools import chain, compress
from typing import Any

from clt_core.ir.diagnostic import Assumption
from clt_core.ir.run import CollectiveResult, Summary, Traffic
from clt_core.ir.static_kernel import StaticKernelIR
from clt_core.lowering.outcome import Outcome
from clt_core.lowering.revisions import overridden
from clt_core.machine.record.geometry import bursts
from clt_core.machine.record.recorder import ACCESS_WIDTH, ACTION_WIDTH, LOCAL, REQUEST_WIDTH
from clt_core.plugin.expectations import Collective


def summarise(kernel: StaticKernelIR, outcome: Outcome, collectives: Mapping[str, Collective]) -> Summary:
    case = outcome.case
    expectations = dict.fromkeys(launch.expect for launch in case.launches if launch.expect)
    names = dict.fromkeys(expect.collective for expect in expectations)
    figures = [
        figure
        for expect in expectations
        for figure in collectives[expect.collective].figures(expect, len(expect.members(case.ranks)[0]))
    ]
    first_core = [
        returned
        for log, _, status, _, returned, _, _ in outcome.cores
        if log.who.rank == log.who.block == log.who.sub_block == 0 and status == "returned"
    ]
    return Summary(
        case=case.name,
        artifact=kernel.artifact,
        dialect=case.dialect,
        status=outcome.status,
        ranks=case.ranks,
        launches=len(case.launches),
        seed=outcome.seed,
        checked=False,
        instructions=sum(steps for _, _, _, steps, *_ in outcome.cores),
        returned=first_core[-1] if first_core else None,
        actions=_actions(outcome),
        moved_bytes=_moved_bytes(outcome),
        traffic=_traffic(outcome),
        collective=CollectiveResult(", ".join(names) or None, outcome.verdict),
        assumptions=tuple(Assumption(*item) for item in sorted(outcome.recorder.assumptions.items())),
        diagnostics=(*kernel.diagnostics, *case.diagnostics, *outcome.diagnostics),
        figures=tuple(figure for at, figure in enumerate(figures) if figure not in figures[:at]),
    )


def _actions(outcome: Outcome) -> dict[str, int]:
    revisions, known = outcome.revisions, outcome.recorder.stamps.by_number
    stamps = outcome.recorder.actions[::ACTION_WIDTH]
    by_stamp = Counter(stamps)
    by_stamp.subtract(Counter(map(stamps.__getitem__, chain(revisions.dropped, revisions.overrides))))
    kinds: Counter[str] = Counter(notify_record=len(revisions.markers))
    for stamp, count in by_stamp.items():
        kinds[known[stamp].label[0]] += count
    kinds.update(overridden(known[stamps[action]].label, kind)[0] for action, (kind, _) in revisions.overrides.items())
    return dict(sorted((+kinds).items()))


def _moved_bytes(outcome: Outcome) -> dict[str, int]:
    recorder, dropped = outcome.recorder, outcome.revisions.dropped
    with memoryview(recorder.accesses) as rows:
        actions, kinds, places, _, lengths, shapes = (rows[field::ACCESS_WIDTH] for field in range(ACCESS_WIDTH))
        is_dropped = map(dropped.__contains__, actions)
        counts = Counter(compress(zip(is_dropped, kinds, lengths, shapes), map(LOCAL.__ne__, places)))
    moved = {"gm_to_local": 0, "local_to_gm": 0}
    for (is_out, kind, length, shape), count in counts.items():
        mode, path, _ = recorder.access_kinds.by_number[kind]
        if path == "dma" and not is_out:
            size = length * bursts(recorder.dimensions.by_number[shape])
            moved["gm_to_local" if mode == "read" else "local_to_gm"] += count * size
    return moved


def _traffic(outcome: Outcome) -> tuple[Traffic, ...]:
    recorder, revisions = outcome.recorder, outcome.revisions
    dropped, unconfirmed, waits = revisions.dropped, revisions.unconfirmed, revisions.releasers
    ranks, instances = [who.rank for who in recorder.instances], recorder.actions[1::ACTION_WIDTH]
    sorts = [
        [(kind.transport, kind.verb, kind.role(in_wait=in_wait)) for in_wait in (False, True)]
        for kind in recorder.request_kinds
    ]
    totals: dict[tuple[Any, ...], list[int]] = {}
    for action, kind, place, size in zip(*(recorder.requests[field::REQUEST_WIDTH] for field in (0, 1, 2, 4))):
        if action not in dropped and action not in unconfirmed:
            key = ranks[instances[action]], outcome.buffer_ranks[place], sorts[kind][action in waits]
            total = totals.setdefault(key, [0, 0])
            total[0] += 1
            total[1] += size
    return tuple(Traffic(rank, peer, *sort, *total) for (rank, peer, sort), total in sorted(totals.items()))
