"""Synchronisation that must come in pairs, and state that a kernel must put back before it returns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from clt_core.builtin.checks.analysis import Analysis, Tally
from clt_core.plugin import Diagnostic, Place
from clt_core.plugin.analysis import Instance, Leftover, listed

_FAULTS = {
    "set twice": (
        "event_set_twice",
        "{who} sets the event {key} again with no wait in between; it is one bit, so a set is lost",
        ("the second set", "the first set"),
        "Wait for the event before setting it again, or use another event id.",
    ),
    "never consumed": (
        "event_not_consumed",
        "{who} sets the event {key} and returns without waiting for it; it stays raised for the core's next kernel",
        ("the set",),
        "Wait for the event before returning, or skip this set on the last pass.",
    ),
    "nested": (
        "unbalanced_lock",
        "{who} takes the buffer lock {key} while it holds it",
        ("the second get", "the first get"),
        "Release the lock, on the pipe that took it, before taking it again.",
    ),
    "two holders": (
        "unbalanced_lock",
        "{who} takes the buffer lock {key} while another pipe holds it; a get waits only for releases issued before it",
        ("the second get", "the first get"),
        "Release the lock on the first pipe before the second one takes it.",
    ),
    "not held": (
        "unbalanced_lock",
        "{who} releases the buffer lock {key}, which that pipe does not hold",
        ("the release",),
        "Take the lock on the same pipe first.",
    ),
    "never released": (
        "unbalanced_lock",
        "{who} takes the buffer lock {key} and returns holding it",
        ("the get",),
        "Release the lock, on the pipe that took it, before returning.",
    ),
}


def find_unpaired(analysis: Analysis) -> Iterator[Diagnostic]:
    yield from _events_and_locks(analysis)
    yield from _barriers(analysis)
    yield from _leftovers(analysis)


def _events_and_locks(analysis: Analysis) -> Iterator[Diagnostic]:
    syncs = analysis.trace.actions.column("sync")
    tally: Tally[tuple[str, tuple[int, ...]]] = Tally()

    def fault(name: str, *actions: int) -> None:
        tally.add((name, *map(analysis.source, actions)), (name, actions))

    raised: dict[tuple[int, int], int] = {}
    held: dict[tuple[int, int, str], int] = {}
    for action, (operation, instance, sync) in enumerate(zip(analysis.operation, analysis.instance, syncs)):
        if operation == "set_event":
            if (instance, sync) in raised:
                fault("set twice", action, raised[instance, sync])
            raised[instance, sync] = action
        elif operation == "wait_event":
            raised.pop((instance, sync), None)
        elif operation == "get_lock":
            lock = (instance, sync, analysis.pipe[action])
            if lock in held:
                fault("nested", action, held[lock])
            held[lock] = action
            for pipe in analysis.trace.device.pipes:
                if pipe != lock[2] and (instance, sync, pipe) in held:
                    fault("two holders", action, held[instance, sync, pipe])
        elif operation == "release_lock" and held.pop((instance, sync, analysis.pipe[action]), None) is None:
            fault("not held", action)
    for name, left in (("never consumed", list(raised.values())), ("never released", list(held.values()))):
        for action in left:
            if analysis.instance[action] in analysis.returns:
                fault(name, action)
    for (name, actions), count in tally:
        code, message, labels, hint = _FAULTS[name]
        key = analysis.trace.sync_objects[syncs[actions[0]]].key
        places = tuple(map(analysis.place, actions, labels))
        yield Diagnostic(code, "error", message.format(who=analysis.by(actions[0]), key=key), places, count, hint)


def _barriers(analysis: Analysis) -> Iterator[Diagnostic]:
    """Signals that no gather took, since some core of the scope sent fewer."""
    trace = analysis.trace
    syncs = trace.actions.column("sync")
    signals = [action for action, operation in enumerate(analysis.operation) if operation == "signal_cores"]
    gathered = {
        edge.source
        for action, operation in enumerate(analysis.operation)
        if operation == "gather_cores"
        for edge in analysis.edges_into(action)
    }
    sent = Counter((analysis.instance[action], syncs[action]) for action in signals)
    cores: dict[tuple[int, int], list[Instance]] = {}
    for instance in trace.instances:
        if instance.block >= 0:
            cores.setdefault((instance.launch, instance.rank), []).append(instance)
    yield from _flags_left_raised(analysis, [action for action in signals if action in gathered])
    tally: Tally[tuple[int, list[Instance]]] = Tally()
    for action in signals:
        if action not in gathered:
            actor, sync = analysis.actor(action), syncs[action]
            behind = [core for core in cores[actor.launch, actor.rank] if sent[core.id, sync] < sent[actor.id, sync]]
            # A core that is stuck elsewhere may only be late; the deadlock report tells that story.
            if missing := [core for core in behind if core.id in analysis.returns]:
                tally.add(analysis.source(action), (action, missing))
    for (action, missing), count in tally:
        names = [f"{core.block}.{core.sub_block}" if core.sub_block else core.block for core in missing]
        yield Diagnostic(
            "barrier_mismatch",
            "error",
            f"{analysis.by(action)} enters the barrier on cross-core flag {trace.sync_objects[syncs[action]].key}, "
            f"but block{'s' * (len(names) > 1)} {listed(names)} of that rank returned without entering it as often",
            (analysis.place(action, "the signal"), analysis.place(analysis.returns[missing[0].id], "returned")),
            count,
            "Every block must pass the same barriers, even one with no work: move the early return after them.",
        )


def _flags_left_raised(analysis: Analysis, gathered: list[int]) -> Iterator[Diagnostic]:
    """A barrier's flag rises on every core that signalled, whether or not that core waits."""
    syncs = analysis.trace.actions.column("sync")
    taken = Counter(
        (analysis.instance[action], syncs[action])
        for action, operation in enumerate(analysis.operation)
        if operation == "wait_cores"
    )
    tally: Tally[int] = Tally()
    for action in gathered:
        flag = (analysis.instance[action], syncs[action])
        taken[flag] -= 1
        if taken[flag] < 0 and flag[0] in analysis.returns:
            tally.add(analysis.source(action), action)
    for action, count in tally:
        yield Diagnostic(
            "event_not_consumed",
            "warning",
            f"{analysis.by(action)} signals cross-core flag {analysis.trace.sync_objects[syncs[action]].key} more "
            "often than it waits for it; the flag stays raised for the core's next kernel",
            (analysis.place(action, "the signal"),),
            count,
            "Wait for the flag once for each signal, on every block.",
        )


def _leftovers(analysis: Analysis) -> Iterator[Diagnostic]:
    tally: Tally[Leftover] = Tally()
    for leftover in analysis.trace.leftovers:
        tally.add((leftover.site, leftover.what), leftover)
    for leftover, count in tally:
        core = analysis.trace.instances[leftover.instance]
        place = Place(
            "last set", core.launch, core.rank, core.block, core.sub_block, None, analysis.stack(leftover.site)
        )
        yield Diagnostic(
            "mode_left_on",
            "error",
            f"rank {core.rank}, block {core.block} returns with a control register changed ({leftover.what}); the "
            "core's next kernel inherits it",
            (place,),
            count,
            "Switch the mode off again on every path to the return.",
        )
