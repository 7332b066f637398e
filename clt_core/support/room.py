"""Refuses a run that cannot fit in memory or in its limit on actions, before it is tried."""

from __future__ import annotations

import os
import resource

from clt_core.errors import InputError
from clt_core.support.yaml_input.spelling import parse_size

MEMORY_VARIABLE = "CLT_MAX_MEMORY"
# Lower bounds, so that nothing that would fit is refused.
_BYTES_PER_RUNNING_CORE = 8 << 10
_BYTES_PER_ACTION = 100
_ACTIONS_PER_CORE = 2


def require_room_for_cores(ranks: int, cores: int, at_once: int, most_actions: int) -> None:
    """`cores` are those of all launches, and `at_once` those of the largest."""
    what = f"{ranks} ranks with {cores:,} cores in all their launches"
    require_room(what, cores * _ACTIONS_PER_CORE, most_actions, at_once * _BYTES_PER_RUNNING_CORE)


def require_room(what: str, actions: int, most_actions: int, other_bytes: int = 0) -> None:
    size, memory = actions * _BYTES_PER_ACTION + other_bytes, memory_allowed()
    options = []
    if actions > most_actions:
        options.append(f"--set limits.actions={2 * actions} (it is {most_actions})")
    if size > memory:
        options.append(f"more than the {gib(memory)} that CLT may use here, which {MEMORY_VARIABLE} sets")
    if options:
        raise InputError(
            f"this run cannot fit: {what} make at least {actions:,} actions and take at least {gib(size)}. "
            f"Try fewer ranks, blocks or launches, or a smaller size. To run it as it is takes "
            f"{' and '.join(options)}."
        )


def memory_allowed() -> int:
    if MEMORY_VARIABLE in os.environ:
        return parse_size(os.environ[MEMORY_VARIABLE], MEMORY_VARIABLE)
    installed = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    cap = resource.getrlimit(resource.RLIMIT_AS)[0]
    return installed if cap == resource.RLIM_INFINITY else min(cap, installed)


def gib(size: int) -> str:
    return f"{size / (1 << 30):,.1f} GiB"
