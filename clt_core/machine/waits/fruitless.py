"""Which recorded actions belong to passes of a wait that came to nothing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from clt_core.machine.record.recorder import ACTION_WIDTH, Recorder
from clt_core.machine.waits.waits import FoundWait

_ALWAYS = {"gm_to_local", "scalar_load", "table_loads", "barrier", "barrier_all", "fence", "flush"}
_LOCAL_WORK = {"scalar_store", "vector", "local_to_local"}
_PARTNERS = {
    "set_event": "wait_event",
    "wait_event": "set_event",
    "get_lock": "release_lock",
    "release_lock": "get_lock",
}


def fruitless_actions(recorder: Recorder, waits: list[FoundWait], logs: Mapping[int, Sequence[int]]) -> set[int]:
    actions, labels = recorder.actions, list(recorder.labels)
    fruitful = {wait.action for wait in waits if not wait.void}
    dropped = {wait.action for wait in waits if wait.void} - fruitful
    writers = {write.action for wait in waits for write in wait.releasers}
    paired: dict[int, set[int]] = {}
    for wait in {id(wait.fruitless): wait for wait in waits}.values():  # the flags of one loop share their list
        for action in wait.fruitless or ():
            kind, operation, _ = labels[actions[action * ACTION_WIDTH]]
            if kind == "unknown_device_action" or action in fruitful or action in writers:
                continue
            if operation in _PARTNERS:
                paired.setdefault(actions[action * ACTION_WIDTH + 1], set()).add(action)
            elif operation in _ALWAYS or (operation in _LOCAL_WORK and not wait.counted):
                dropped.add(action)
    for instance, candidates in paired.items():
        dropped.update(_in_pairs(recorder, logs[instance], candidates))
    return dropped


def _in_pairs(recorder: Recorder, log: Sequence[int], candidates: set[int]) -> list[int]:
    """Events and locks go only two by two, so that what is left still alternates as the kernel made it."""
    actions, labels = recorder.actions, list(recorder.labels)
    first, last = min(candidates), max(candidates)
    waiting: dict[tuple[int, str], tuple[int, str]] = {}
    pairs: list[int] = []
    for action in log:
        if first <= action <= last:
            _, operation, pipe = labels[actions[action * ACTION_WIDTH]]
            if operation in _PARTNERS:
                key = actions[action * ACTION_WIDTH + 3], pipe if operation.endswith("lock") else ""
                earlier = waiting.pop(key, None)
                if action not in candidates:
                    continue
                if earlier and earlier[1] == _PARTNERS[operation]:
                    pairs += (earlier[0], action)
                else:
                    waiting[key] = action, operation
    return pairs
