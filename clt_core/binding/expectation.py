"""The collective that a launch should compute, and where each rank keeps its inputs and outputs."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import attrs

from clt_core.binding.arithmetic import as_integer, entries
from clt_core.binding.item import Item
from clt_core.binding.launches import LaunchPlan
from clt_core.binding.memory import Memory
from clt_core.binding.scope import Scope
from clt_core.errors import InputError, PluginError
from clt_core.ir.bound_case import Buffer, Expectation
from clt_core.ir.diagnostic import Diagnostic
from clt_core.plugin.expectations import Collective
from clt_core.support.yaml_input.spelling import brief, nearest, suggestion
from clt_core.values.dtypes import DTYPES

T = TypeVar("T")
Buffers = dict[str, Any]
"""The fields of one `RankLaunch` that hold its buffers."""

# A profile gives these whatever the collective, so one that has no use for them passes them over.
_COMMON_KEYS = ("collective", "group", "input", "output", "size", "dtype", "op", "root")


class Expectations:
    """Binds the `expect` of each launch, and keeps what there is to say about those that prove nothing."""

    def __init__(self, memory: Memory, collectives: Mapping[str, Collective]) -> None:
        self._memory, self._collectives = memory, collectives
        self._reasons: Counter[str] = Counter()
        self._is_empty: list[bool] = []

    def bind(self, plan: LaunchPlan) -> tuple[Expectation | None, Sequence[Buffers]]:
        scope = plan.scope()
        item = scope.chosen(plan.keys["expect"]) if "expect" in plan.keys else None
        if item is None or item.value is None or not plan.is_last_piece:
            return None, [{}] * scope.ranks
        if reason := item.get("unchecked"):
            if len(item.fields) > 1:
                raise reason.error("a result is either unchecked or expected; remove this key or the others")
            self._reasons[" ".join(scope.text(reason).split())] += 1
            return None, [{}] * scope.ranks
        expect, buffers = scope.once(("expect",), partial(self._bind, item, plan))
        if plan.context.numbers["operation"] == 1:  # a later one may start from an earlier result
            for rank, fields in enumerate(buffers):
                for buffer in fields.get("inputs", ()):
                    if buffer.size:
                        self._require_input(item[buffer.name], rank, buffer)
        self._is_empty.append(not any(each.size for fields in buffers for each in fields.get("outputs", ())))
        return expect, buffers

    def notes(self) -> Iterator[Diagnostic]:
        for reason, count in self._reasons.items():
            yield Diagnostic("unchecked_result", "note", f"the result was not checked: {reason}", count=count)
        if self._is_empty and all(self._is_empty):
            message = "there was nothing to prove: every output of the expected collective has 0 bytes"
            yield Diagnostic("nothing_to_prove", "warning", message)

    def _bind(self, item: Item, plan: LaunchPlan) -> tuple[Expectation, list[Buffers]]:
        scope = plan.scope()
        collective = self._collectives[scope.choice(item["collective"], self._collectives)]
        group = scope.chosen(item["group"]) if "group" in item.fields else None
        groups = _groups(group, scope) if group and group.value is not None else ()
        keys = _Keys(item, scope, len(groups[0]) if groups else scope.ranks)
        expect = _ask(collective, lambda: _as_stored(collective.read(keys), collective.id, groups))
        buffers: list[Buffers] = [{} for _ in range(scope.ranks)]
        for members in expect.members(scope.ranks):
            for position, rank in enumerate(members):
                for role, sizes_of in (("input", collective.inputs), ("output", collective.outputs)):
                    sizes = _ask(collective, partial(sizes_of, expect, position, len(members)))
                    found = {
                        name: self._find(keys, name, size, expect, plan.scope(rank)) for name, size in sizes.items()
                    }
                    buffers[rank][role] = found.get(role)
                    buffers[rank][f"{role}s"] = tuple(each or Buffer("", name=name) for name, each in found.items())
        keys.refuse_others(collective.id)
        return expect, buffers

    def _find(self, keys: _Keys, key: str, size: int, expect: Expectation, scope: Scope) -> Buffer | None:
        if not keys.has(key) and not size:
            return None
        named, rank = scope.chosen(keys.required(key)), scope.rank
        name = scope.region(named["region"] if named.fields else named)
        extra = scope.integer(named["offset"]) if "offset" in named.fields else 0
        launch = self._memory.launch_of(scope)
        if not size and self._memory.has(name) and not self._memory.exists(rank, name, launch):
            return None
        region, offset, room = scope.guarded(named, lambda: self._memory.locate(launch, rank, name))
        if size and extra + size > room:
            raise named.error(
                f"{expect.collective} of {expect.size} bytes on {keys.ranks} ranks needs {extra + size} bytes of "
                f"{name!r}, which has {room} on rank {rank}; enlarge the region (its size may be arithmetic, such as "
                "ranks * size)"
            )
        return Buffer(region, offset + extra, size, key)

    def _require_input(self, item: Item, rank: int, buffer: Buffer) -> None:
        """Nothing can be proved of bytes that the case does not mark as the caller's data."""
        position = buffer.offset
        written = self._memory.allocation(rank, buffer.region).init
        for segment in sorted((part for part in written if part.kind == "input"), key=lambda part: part.offset):
            if segment.offset <= position:
                position = max(position, segment.offset + segment.size)
        if position < buffer.offset + buffer.size:
            raise item.error(
                f"byte {position} of {buffer.region!r} on rank {rank} is not input; give the region `init: input`"
            )


def _ask(collective: Collective, question: Callable[[], T]) -> T:
    try:
        return question()
    except InputError:
        raise
    except Exception as error:
        raise PluginError(f"the collective {collective.id} raised {type(error).__name__}: {error}") from error


def _as_stored(expect: Expectation, name: str, groups: tuple[tuple[int, ...], ...]) -> Expectation:
    return attrs.evolve(expect, collective=name, state=json.loads(json.dumps(dict(expect.state))), groups=groups)


def _groups(item: Item, scope: Scope) -> tuple[tuple[int, ...], ...]:
    table = scope.table(item)
    rows = table if table and all(isinstance(row, tuple) for row in table) else (table,)
    groups = scope.guarded(item, lambda: tuple(tuple(map(as_integer, row)) for row in rows))
    for rank, count in Counter(entries(groups)).items():
        if not 0 <= rank < scope.ranks:
            raise item.error(f"there is no rank {rank}; ranks run from 0 to {scope.ranks - 1}")
        if count > 1:
            raise item.error(f"rank {rank} is listed {count} times; a rank takes part in one collective at a time")
    if not groups[0] or len(set(map(len, groups))) > 1:
        raise item.error("every group needs the same number of ranks, and at least one")
    return groups


class _Keys:
    """`clt_core.plugin.ExpectKeys`, which remembers what it was asked for."""

    def __init__(self, item: Item, scope: Scope, ranks: int) -> None:
        self.item, self._scope, self.ranks = item, scope, ranks
        self._asked = dict.fromkeys(_COMMON_KEYS)

    def has(self, key: str) -> bool:
        self._asked[key] = None
        return key in self.item.fields and self._scope.chosen(self.item[key]).value is not None

    def required(self, key: str) -> Item:
        if not self.has(key):
            for other in self.item.fields.keys() - self._asked.keys():  # a misspelling is the more useful report
                if nearest(other, [key]):
                    raise self.item[other].error(f"unknown key {brief(other)}; did you mean {key!r}?")
            raise self.item.error(f"the key {key!r} is missing; add it")
        return self.item[key]

    def value(self, key: str, default: Any = None) -> Any:
        return self._scope.value(self.required(key)) if self.has(key) or default is None else default

    def integer(self, key: str, default: int | None = None, low: int | None = 0, high: int | None = None) -> int:
        return self._scope.integer(self.required(key), low, high) if self.has(key) or default is None else default

    def choice(self, key: str, choices: Iterable[str], default: str | None = None) -> str:
        return self._scope.choice(self.required(key), choices) if self.has(key) or default is None else default

    def dtype(self, key: str = "dtype") -> str | None:
        return self.choice(key, DTYPES) if self.has(key) else None

    def table(self, key: str) -> tuple[Any, ...]:
        return self._scope.table(self.required(key))

    def error(self, key: str, message: str) -> InputError:
        return (self.item.get(key) or self.item).error(message)

    def refuse_others(self, collective: str) -> None:
        for key in sorted(self.item.fields.keys() - self._asked.keys()):
            if self._scope.chosen(self.item[key]).value is not None:
                raise self.item[key].error(f"unknown key {brief(key)} for {collective}; {suggestion(key, self._asked)}")
