"""Binds a case's queue protocols: each recognizer adds its own regions and tables."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from clt_core.binding.arithmetic import ExpressionError, as_integer
from clt_core.binding.expressions import evaluate
from clt_core.binding.item import Item
from clt_core.binding.launches import LaunchPlan
from clt_core.binding.memory import Memory
from clt_core.binding.scope import Scope
from clt_core.binding.spec import CaseSpec, not_installed
from clt_core.errors import InputError, PluginError
from clt_core.ir.bound_case import BoundProtocol, Segment
from clt_core.plugin.dialect import Dialect
from clt_core.plugin.registry import Registry
from clt_core.support.yaml_input import read_yaml
from clt_core.support.yaml_input.spelling import integer_or_none


def bind_protocols(
    spec: CaseSpec, plans: Sequence[LaunchPlan], memory: Memory, dialect: Dialect, registry: Registry
) -> tuple[BoundProtocol, ...]:
    bound = []
    for name, (item, written) in spec.protocols.items():
        plan = next((plan for plan in plans if plan.scope().flag(written.get("when"), True)), None)
        if plan is None:
            continue
        identifier = dialect.protocols.get(name, name)
        if identifier not in registry.recognizers:
            named = [other for other, recognizer in dialect.protocols.items() if recognizer in registry.recognizers]
            raise PluginError(str(item.error(not_installed("protocol", name, [*named, *registry.recognizers]))))
        layout = _Layout(spec, plan, memory, item)
        options = {key: layout.option(value) for key, value in written.items() if key != "when"}
        try:
            state = registry.recognizers[identifier].bind(options, layout)
        except (InputError, ExpressionError) as error:
            raise spec.error(f"{error} (for protocols.{name} at {item.place})") from None
        bound.append(BoundProtocol(identifier, json.loads(json.dumps(state))))  # as a stored run will hold it
    return tuple(bound)


class _Parameters(Mapping[str, int | str | bool]):
    """Evaluated when read, so that an override that only a protocol reads counts as used."""

    def __init__(self, names: Sequence[str], scope: Scope) -> None:
        self._names = names
        self._scope = scope

    def __getitem__(self, name: str) -> int | str | bool:
        if name not in self._names:
            raise KeyError(name)
        value = self._scope.lookup(name)
        return str(value) if isinstance(value, float) else value

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


class _Layout:
    """`clt_core.plugin.Layout`, over the memory of the first launch that uses the protocol."""

    def __init__(self, spec: CaseSpec, plan: LaunchPlan, memory: Memory, item: Item) -> None:
        self.ranks = memory.ranks
        self.parameters: Mapping[str, int | str | bool] = _Parameters(list(spec.parameters), plan.scope())
        self.directory = Path() if spec.bundled else spec.path.parent
        self._plan = plan
        self._memory = memory
        self._item = item
        self._directories: dict[str, Path] = {}  # by the text of an option, should it be a path

    def option(self, item: Item) -> Any:
        item = self._plan.scope().chosen(item)
        if isinstance(item.value, dict):
            return {key: self.option(child) for key, child in item.fields.items()}
        if isinstance(item.value, list):
            return [self.option(child) for child in item.elements]
        value = self._plan.scope().expanded(item) if isinstance(item.value, str) else item.value
        if isinstance(value, str):
            self._directories[value] = item.directory
            if isinstance(item.source, str):  # the command line has only text
                number = integer_or_none(value)
                return {"true": True, "false": False}.get(value.lower(), value) if number is None else number
        return value

    def number(self, value: int | str) -> int:
        try:
            return as_integer(value if isinstance(value, int) else evaluate(str(value), self._plan.scope()))
        except ExpressionError as error:
            raise InputError(str(error)) from None

    def read(self, file: str, schema: str | Path) -> Any:
        return read_yaml(self._directories.get(file, self.directory) / str(file), schema)

    def add_region(self, name: str, size: int, *, rank: int | None = None, address: int | None = None) -> None:
        self._plan.context.budget.check("region_size", size, self._item)
        if size < 0 or rank is not None and not 0 <= rank < self.ranks:
            raise InputError(f"cannot add the region {name!r} of {size} bytes on rank {rank}")
        try:
            for owner in range(self.ranks) if rank is None else (rank,):
                self._memory.add(owner, name, size, address)
        except ExpressionError as error:
            raise InputError(f"{name}: {error}") from None

    def _locate(self, rank: int, name: str) -> tuple[str, int, int]:
        try:
            region, offset, size = self._memory.locate(self._plan.number, rank, name)
        except ExpressionError as error:
            raise InputError(str(error)) from None
        return region, offset, self._memory.allocation(rank, region).size if region == name else size

    def address(self, rank: int, region: str, *, seen_from: int | None = None) -> int:
        self._locate(rank, region)
        return self._memory.address(self._plan.number, rank, region, rank if seen_from is None else seen_from)

    def heaps(self) -> dict[str, list[str]]:
        return self._memory.heaps

    def size(self, rank: int, region: str) -> int:
        return self._locate(rank, region)[2]

    def write(self, rank: int, region: str, offset: int, data: bytes) -> None:
        self._put(rank, region, Segment("bytes", offset, len(data), bytes(data)))

    def fill(self, rank: int, region: str, offset: int, size: int, pattern: bytes) -> None:
        self._put(rank, region, Segment("fill", offset, size, bytes(pattern)))

    def _put(self, rank: int, name: str, segment: Segment) -> None:
        region, start, size = self._locate(rank, name)
        end = segment.offset + segment.size
        if not 0 <= segment.offset <= end <= size:
            raise InputError(f"bytes {segment.offset} to {end} lie outside the region {name!r}, which has {size}")
        if segment.size:
            placed = Segment(segment.kind, start + segment.offset, segment.size, segment.data)
            self._memory.allocation(rank, region).init.append(placed)
