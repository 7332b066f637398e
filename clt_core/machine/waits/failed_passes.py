"""Passes of a wait that came to nothing: what they did, and which of their actions the trace can do without."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clt_core.machine.record.edges import is_data, source_of, waits_for_finish
from clt_core.machine.record.recorder import LOCAL, CoreLog, Recorder
from clt_core.machine.waits.journal import IdlePass, Look

_ONLY_ORDERS = {"barrier", "barrier_all", "fence", "set_event", "wait_event", "flush", "table_loads"}
_READS = {"gm_to_local", "scalar_load"}
_LOCAL_WORK = {"scalar_store", "vector", "local_to_local"}
_PARTNERS = {
    "set_event": "wait_event",
    "wait_event": "set_event",
    "get_lock": "release_lock",
    "release_lock": "get_lock",
}


def repeats_the_last_pass(idle: IdlePass, look: Look, log: CoreLog) -> bool:
    """Whether an undone pass can race only where the last pass, which begins with `look`, races too.

    It must touch the local buffer only as the last pass does, and leave nothing in flight for the next pass to meet.
    """
    recorder, kept = log.recorder, log.actions
    shared = _common_length(recorder, idle.actions, kept[look.position : look.position + len(idle.actions)])
    rest = idle.actions[shared:]
    lead_in = _common_length(recorder, rest[::-1], kept[max(look.position - len(rest), 0) : look.position][::-1])
    own = [action for action in rest[: len(rest) - lead_in] if recorder.label_of(action)[1] not in _ONLY_ORDERS]
    if own:
        known = {use for action in idle.actions[:shared] for use in _local_uses(recorder, action)}
        if any(recorder.label_of(action)[1] in _PARTNERS for action in own):
            return False
        if not all(known.issuperset(_local_uses(recorder, action)) for action in own):
            return False
    finished = _finished_at_end(recorder, idle)
    return all(
        action in finished or recorder.label_of(action)[1] not in _READS | _LOCAL_WORK
        for action in idle.actions[: len(idle.actions) - lead_in]
    )


def _common_length(recorder: Recorder, first: Sequence[int], second: Sequence[int]) -> int:
    same = [recorder.site_of(one) is recorder.site_of(other) for one, other in zip(first, second)]
    return same.index(False) if False in same else len(same)


def _local_uses(recorder: Recorder, action: int) -> Iterator[tuple[object, ...]]:
    return ((recorder.label_of(action)[2], *access) for access in recorder.accesses_of(action) if access[1] == LOCAL)


def _finished_at_end(recorder: Recorder, idle: IdlePass) -> set[int]:
    first = idle.actions[0]
    finished: set[int] = set()
    visited: set[int] = set()
    edges = [idle.end]
    while edges:
        edge = edges.pop()
        source = source_of(edge)
        if source >= first and not is_data(edge):
            if waits_for_finish(edge):
                finished.add(source)
            if source not in visited:
                visited.add(source)
                edges += recorder.edges_of(source)
    # A scalar store to the local buffer is ordered before the scalar pipe's later work without having finished.
    return finished | {action for action in visited if recorder.label_of(action)[1] == "scalar_store"}


class FailedPasses(NamedTuple):
    """Passes that changed the core's state, and so could not be undone, but that wrote and kept nothing."""

    actions: set[int]
    successors: dict[Look, Look]  # each look that is among them, with the next look at the same bytes


def failed_passes(looks: list[Look], log: CoreLog) -> FailedPasses:
    found = FailedPasses(set(), {})
    latest: dict[object, int] = {}
    failed: list[tuple[int, Look]] = []
    for number, look in enumerate(looks):
        previous = latest.get((look.history, look.offset))
        if previous is not None and _is_retried(looks[previous], look, adjacent=previous == number - 1):
            failed.append((previous, look))
        latest[look.history, look.offset] = number
    if not failed:
        return found
    recorder = log.recorder
    users: dict[int, list[int]] = {}
    for action in log.actions[min(looks[number].position for number, _ in failed) :]:
        for edge in filter(is_data, recorder.edges_of(action)):
            users.setdefault(source_of(edge), []).append(action)
    for number, successor in sorted(failed, key=lambda pair: -pair[0]):
        actions = log.actions[looks[number].position : looks[number + 1].position]
        unused = _unused(recorder, actions, users, found.actions)
        if all(action in unused for action in actions if recorder.label_of(action)[1] in _READS):
            found.actions.update(unused)
            found.successors[looks[number]] = successor
    return found


def _is_retried(look: Look, successor: Look, *, adjacent: bool) -> bool:
    if not look.steers or look.effects != successor.effects or not (successor.repeats or successor.shown):
        return False
    saw_something = any(word.sources() for word in look.steering_words())
    return not saw_something or (
        adjacent and successor.site is look.site and bool(successor.shown) and _is_spinning(look)
    )


def _is_spinning(look: Look) -> bool:
    return bool(look.repeats) and not look.idle_passes


def _unused(recorder: Recorder, actions: Sequence[int], users: dict[int, list[int]], gone: set[int]) -> set[int]:
    unused = set(_in_pairs(recorder, actions))
    for action in reversed(actions):
        kind, operation, _ = recorder.label_of(action)
        is_spare = operation in _ONLY_ORDERS | _READS | _LOCAL_WORK and operation not in _PARTNERS
        if (
            is_spare
            and kind != "unknown_device_action"
            and all(user in unused or user in gone for user in users.get(action, ()))
        ):
            unused.add(action)
    return unused


def _in_pairs(recorder: Recorder, actions: Sequence[int]) -> Iterator[int]:
    """Events and locks go only two by two, so that what is left still alternates as the kernel made it."""
    waiting: dict[tuple[int, str], tuple[int, str]] = {}
    for action in actions:
        _, operation, pipe = recorder.label_of(action)
        if operation in _PARTNERS:
            key = recorder.sync_of(action), pipe if operation.endswith("lock") else ""
            earlier = waiting.pop(key, None)
            if earlier and earlier[1] == _PARTNERS[operation]:
                yield from (earlier[0], action)
            else:
                waiting[key] = action, operation
