"""Questions that an extraction asks of a finished run: which lines did this, and under which calls."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from clt_core.plugin import Frame, Place, Run

_LOCAL_BUFFER = "<local>"
_CALLS = (
    "WriteNbi|ReadNbi|WriteWithNotifyNbi|WriteValueNbi|WriteReduceNbi|AtomicFAA|AtomicCAS|Commit|Drain|PostSend|PollCq"
)
# Only prefixes are stable: compilers disagree on the rest of a mangled name.
_MANGLED = re.compile(
    rf"_ZN7AscendC(?:(?:5Hcomm|9HcommImpl)ILNS_12CommProtocolE4EE\d+({_CALLS})[IE]|\d+(HcommUrmaFill\w+?Ctx)[IE])"
)
_PLAIN = re.compile(rf"(?:({_CALLS})|(HcommUrmaFill\w+Ctx))(?:<|$)")


def library_call(symbol: str) -> str | None:
    """The CTP routine that a linker name, or a name in debug information, stands for."""
    found = _MANGLED.match(symbol) or _PLAIN.match(symbol)
    return (found[1] or found[2]) if found else None


class Witnesses:
    """Owns the indexes into one run's trace that those questions need."""

    def __init__(self, run: Run) -> None:
        self.trace = run.trace
        self._lines = run.static_kernel.text.splitlines()
        self._access_actions = self.trace.accesses.column("action")
        # (instance, offset): the scalar stores to the 8 local bytes from there, in order
        self._local_stores: dict[tuple[int, int], list[tuple[int, int, int]]] = {}
        instances = self.trace.actions.column("instance")
        for access in self.trace.accesses:
            if access.region == _LOCAL_BUFFER and access.mode == "write" and access.path == "scalar":
                end = access.offset + access.length
                for word in range(access.offset - access.offset % 8, end, 8):
                    stores = self._local_stores.setdefault((instances[access.action], word), [])
                    stores.append((access.action, access.offset, end))

    def stack(self, action: int) -> tuple[Frame, ...]:
        frames, site = [], self.trace.actions[action].site
        while site >= 0:
            frames.append(self.trace.sites[site].frame)
            site = self.trace.sites[site].caller
        return tuple(frames)

    def place(self, action: int) -> Place:
        instance = self.trace.instances[self.trace.actions[action].instance]
        return Place("", instance.launch, instance.rank, instance.block, instance.sub_block, None, self.stack(action))

    def of(self, role: str, actions: Iterable[int]) -> list[dict[str, Any]]:
        return [self.at(role, self.stack(action), action) for action in actions]

    def at(self, role: str, stack: Sequence[Frame], action: int | None = None) -> dict[str, Any]:
        frame = stack[0]
        names = [name for each in stack for name in (*(line.function for line in each.source), each.function)]
        return {
            "role": role,
            "action": action,
            "function": frame.function,
            "line": frame.ir_line,
            "instruction": self._lines[frame.ir_line - 1].strip(),
            "call_lines": [caller.ir_line for caller in stack[1:]],
            "source": [f"{line.file}:{line.line}" for each in stack for line in each.source],
            "symbols": list(dict.fromkeys(filter(None, map(library_call, names)))),
        }

    def builders(self, writers: Iterable[int], region: str, start: int, end: int) -> list[int]:
        """The scalar stores that gave bytes of a ring their values: in the ring itself, or where a copy found them."""
        found: set[int] = set()
        for writer in writers:
            accesses = self._accesses(writer)
            target = next(access for access in accesses if access.region == region)
            low, high = max(start, target.offset), min(end, target.offset + target.length)
            staged = next((access for access in accesses if access.region == _LOCAL_BUFFER), None)
            if low < high and (staged is None or staged.dimensions or target.dimensions):
                found.add(writer)
            elif low < high and staged:
                shift = staged.offset - target.offset
                found.update(self._last_local_stores(writer, low + shift, high + shift))
        return sorted(found)

    def _last_local_stores(self, copy: int, start: int, end: int) -> Iterator[int]:
        instance = self.trace.actions[copy].instance
        for word in range(start - start % 8, end, 8):
            stores = self._local_stores.get((instance, word), [])
            wanted = set(range(max(word, start), min(word + 8, end)))
            for position in range(bisect_left(stores, (copy,)) - 1, -1, -1):
                action, low, high = stores[position]
                if covered := {byte for byte in wanted if low <= byte < high}:
                    wanted -= covered
                    yield action
                if not wanted:
                    break

    def _accesses(self, action: int) -> list[Any]:
        first = bisect_left(self._access_actions, action)
        return self.trace.accesses[first : bisect_left(self._access_actions, action + 1, first)]
