"""Accesses that overlap, of which one writes, and that nothing orders."""

from __future__ import annotations

from collections.abc import Iterator

from clt_core.builtin.checks.advice import Advisor
from clt_core.builtin.checks.analysis import Analysis, Tally, name_bytes
from clt_core.builtin.checks.conflicts import spans_of
from clt_core.builtin.checks.flags import early_releases
from clt_core.plugin import Diagnostic
from clt_core.plugin.analysis import LOCAL_BUFFER, Access, Launch, Region, Span, common, joined, spans

_VERBS = {"read": "read", "write": "write", "atomic": "atomic update"}


def find_races(analysis: Analysis) -> Iterator[Diagnostic]:
    accesses, action_of, source = analysis.trace.accesses, analysis.action_of, analysis.source
    tally: Tally[tuple[int, int]] = Tally()
    seen: set[tuple[int, int]] = set()
    for first_index, second_index, ordered in analysis.conflicts:
        if not ordered and (actions := (action_of[first_index], action_of[second_index])) not in seen:
            seen.add(actions)
            tally.add(frozenset(map(source, actions)), (first_index, second_index))
    races = [(accesses[first], accesses[second], count) for (first, second), count in tally]
    pairs = [(first.action, second.action) for first, second, _ in races]
    early, explained = early_releases(analysis, pairs)
    yield from early
    for (first, second, count), pair, hint in zip(races, pairs, Advisor(analysis).hints(pairs)):
        yield _race(analysis, first, second, count, explained.get(pair, hint))
    yield from _after_return(analysis, tally)


def _label(access: Access) -> str:
    return f"{_VERBS[access.mode]} of {name_bytes(access.owner, access.region, spans_of(access))}"


def _doing(analysis: Analysis, access: Access) -> str:
    verb = _VERBS[access.mode]
    if access.path == "host":
        moment = "before" if access.mode == "write" else "after"
        actor = analysis.actor(access.action)
        return f"the {verb} by rank {actor.rank}'s host {moment} launch {actor.launch}"
    return f"the {'queued ' * (access.path == 'queue')}{verb} by {analysis.by(access.action)}"


def _race(analysis: Analysis, first: Access, second: Access, count: int, hint: str) -> Diagnostic:
    overlap = common(spans_of(first), spans_of(second))
    for access in (first, second):
        if access.mode == "read" and access.region != LOCAL_BUFFER and access.action in analysis.polled:
            overlap = common(overlap, analysis.polled[access.action]) or overlap
            hint = f"The wait fetches these bytes with its flag, and the kernel uses them. {hint}"
    shared = name_bytes(first.owner, first.region, overlap)
    is_tolerated = analysis.case.tolerate_unfenced_scalar_stores and _is_unfenced_store(analysis, first, second)
    return Diagnostic(
        "unfenced_scalar_store" if is_tolerated else "data_race",
        "warning" if is_tolerated else "error",
        f"{shared}: nothing makes {_doing(analysis, first)} finish before {_doing(analysis, second)} starts",
        (analysis.place(first.action, _label(first)), analysis.place(second.action, _label(second))),
        count,
        hint,
    )


def _is_unfenced_store(analysis: Analysis, first: Access, second: Access) -> bool:
    """The scalar pipe stores to the local buffer, and then issues a move that takes those bytes."""
    is_store = (first.region, first.mode) == (LOCAL_BUFFER, "write")
    by_scalar_pipe = analysis.pipe[first.action] == analysis.trace.device.scalar_pipe
    return is_store and by_scalar_pipe and (second.path, second.mode) == ("dma", "read")


def _after_return(analysis: Analysis, reported: Tally[tuple[int, int]]) -> Iterator[Diagnostic]:
    """Once a rank has returned, its caller may free or reuse its input and output, whether or not a launch follows."""
    trace, action_of = analysis.trace, analysis.action_of
    finishes = {
        (analysis.actor(action).launch, analysis.actor(action).rank): action
        for action, operation in enumerate(analysis.operation)
        if operation == "finish"
    }
    owned = {launch.number: _callers_bytes(launch, analysis.case.regions) for launch in analysis.case.launches}
    last_piece: dict[int, int] = {}  # the host may split one operation into several launches
    for launch in reversed(analysis.case.launches):
        last_piece[launch.number] = launch.number if launch.last_piece else last_piece[launch.number + 1]
    suspects: list[tuple[int, int]] = []
    for index, (action, path, owner, region) in enumerate(
        zip(action_of, *map(trace.accesses.column, ("path", "owner", "region")))
    ):
        actor = analysis.actor(action)
        if (owner != actor.rank or path == "queue") and (
            ranges := owned[last_piece[actor.launch]].get((owner, region))
        ):
            finish = finishes.get((last_piece[actor.launch], owner))
            access = trace.accesses[index]
            if finish is not None and access.mode != "flush" and common(spans_of(access), ranges):
                suspects.append((index, finish))
    tally: Tally[tuple[int, int]] = Tally()
    for (index, finish), ordered in zip(
        suspects, analysis.order.finishes_before([(action_of[index], finish) for index, finish in suspects])
    ):
        key = frozenset((analysis.source(action_of[index]), analysis.source(finish)))
        if not ordered and key not in reported:
            tally.add(key, (index, finish))
    late = [(trace.accesses[index], finish, count) for (index, finish), count in tally]
    hints = Advisor(analysis).hints([(access.action, finish) for access, finish, _ in late], either_way=False)
    for (access, finish, count), hint in zip(late, hints):
        yield Diagnostic(
            "data_race",
            "error",
            f"{name_bytes(access.owner, access.region, spans_of(access))}: rank {access.owner} may already have "
            f"returned, and its caller reused them, during {_doing(analysis, access)}",
            (analysis.place(access.action, _label(access)), analysis.place(finish, "the caller gets its buffers back")),
            count,
            hint,
        )


def _callers_bytes(launch: Launch, regions: tuple[Region, ...]) -> dict[tuple[int, str], list[Span]]:
    ranges: dict[tuple[int, str], list[Span]] = {}
    for region in regions:
        for segment in region.init:
            if segment.kind == "input":
                ranges.setdefault((region.rank, region.name), []).extend(spans(segment.offset, segment.size, ()))
    for rank, part in enumerate(launch.ranks):
        # A later launch may have inputs that the first did not.
        for write in part.host_writes:
            if write.segment.kind == "input":
                ranges.setdefault((rank, write.region), []).extend(spans(write.segment.offset, write.segment.size, ()))
        for buffer in (*part.inputs, *part.outputs):
            ranges.setdefault((rank, buffer.region), []).extend(spans(buffer.offset, buffer.size, ()))
    return {key: joined(sorted(found)) for key, found in ranges.items()}
