"""Placement maps: which expert each slot of each rank holds. An expert in several slots has replicas."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import attrs

from clt_core.plugin import InputError, read_table_file, read_text
from clt_mc2.routing.columns import plain_name
from clt_mc2.routing.files import depth
from clt_mc2.routing.model import PADDING, Routing


def place(routing: Routing, file: str, layer: int) -> Routing:
    """The routing by slot, as the kernels see it. Token t of rank s takes replica (s + t) mod their number."""
    layers = _read(Path(file))
    slots = [
        _slots(each, routing, f"{file}: layer {at}" if len(layers) > 1 else file) for at, each in enumerate(layers)
    ]
    if len({sum(map(len, each)) for each in slots}) > 1:
        raise InputError(f"{file}: the layers differ in their number of slots; they share windows, so it must be one")
    replicas = slots[layer % len(slots)]

    def slot(expert: int, turn: int) -> int:
        return expert if expert == PADDING else replicas[expert][turn % len(replicas[expert])]

    batches = tuple(
        tuple(tuple(slot(expert, rank + token) for expert in ids) for token, ids in enumerate(batch))
        for rank, batch in enumerate(routing.batches)
    )
    return attrs.evolve(routing, batches=batches, experts=sum(map(len, replicas)))


def _read(path: Path) -> Any:
    """By layer, rank and slot."""
    if path.suffix.lower() == ".json" and (text := read_text(path)).lstrip().startswith("{"):
        return _from_vllm_ascend(path, text)
    table = read_table_file(path)
    if {"layer", "rank", "device"} & set(map(plain_name, table.header)):
        raise InputError(f"{path}: keep only the columns of expert ids, with one row for each rank in order")
    if depth(table.values) not in (2, 3):
        raise InputError(f"{path}: give the expert in each slot, with one row for each rank, perhaps by layer")
    return table.values if depth(table.values) == 3 else (table.values,)


def _from_vllm_ascend(path: Path, text: str) -> Any:
    try:
        layers = [
            tuple(tuple(device["device_expert"]) for device in _in_order(layer["device_list"], "device_id"))
            for layer in _in_order(json.loads(text)["layer_list"], "layer_id")
        ]
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: line {error.lineno}: this is not JSON: {error.msg}") from None
    except (KeyError, TypeError, AttributeError):
        layers = []
    if not layers:
        raise InputError(f"{path}: a map needs `layer_list`, with `device_list` and `device_expert` within it")
    return layers


def _in_order(entries: Any, key: str) -> list[Any]:
    return sorted(entries, key=lambda entry: entry.get(key, 0))


def _slots(rows: Any, routing: Routing, place: str) -> list[list[int]]:
    """The slots of each expert, numbered through the ranks that hold routed experts."""
    ranks = routing.ranks - routing.shared_ranks
    if depth(rows) != 2 or len(rows) != ranks:
        raise InputError(f"{place}: {ranks} ranks hold routed experts; give one row of expert ids for each")
    replicas: list[list[int]] = [[] for _ in range(routing.experts)]
    for number, row in enumerate(rows):
        if not isinstance(row, tuple) or len(row) != len(rows[0]):
            raise InputError(f"{place}: row {number} differs in length from row 0; every rank has as many slots")
        for at, expert in enumerate(row):
            if isinstance(expert, bool) or expert not in range(routing.experts):
                raise InputError(
                    f"{place}: row {number}: expert {expert!r} is out of range; ids run from 0 to {routing.experts - 1}"
                )
            replicas[int(expert)].append(number * len(row) + at)
    if [] in replicas:
        raise InputError(f"{place}: expert {replicas.index([])} is on no rank; place it, or lower `experts`")
    return replicas
