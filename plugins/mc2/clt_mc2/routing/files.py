"""Reads routing tables and load vectors, and refuses a bad one with its row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import attrs
import numpy as np

from clt_core.plugin import InputError, read_table_file
from clt_mc2.routing.columns import Columns, plain_name
from clt_mc2.routing.generators import from_loads
from clt_mc2.routing.model import PADDING, Routing, Shape


class _Token(NamedTuple):
    ids: Any  # as written
    line: int | None = None


_Layer = list[list[_Token]]  # by rank


def depth(table: Any) -> int:
    """How deep its lists are nested."""
    return 1 + max(map(depth, table), default=0) if isinstance(table, tuple) else 0


def read_routing(shape: Shape, file: str, layer: int) -> Routing:
    """A file with several layers starts again from its first when they are used up."""
    table = read_table_file(Path(file))
    try:
        if not table.values:
            raise InputError("the table is empty")
        if table.header:
            layers = _by_columns(Columns(table.header), table.values, table.lines, shape)
        else:
            layers = _by_position(table.values, table.lines, shape)
        shape = _for_all_layers(shape, layers)
        routings = [_checked(each, shape, f"layer {at}, " if len(layers) > 1 else "") for at, each in enumerate(layers)]
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    return routings[layer % len(routings)]


def _by_position(values: Any, lines: Sequence[int], shape: Shape) -> list[_Layer]:
    dimensions = depth(values)
    if dimensions == 2 and any(values):
        return [_split_evenly([_Token(*pair) for pair in zip_longest(values, lines)], shape)]
    if dimensions not in (2, 3, 4):
        raise InputError(
            f"the table has {dimensions} dimensions; give expert ids by rank, token and choice. "
            "One number for each expert is a load vector, for the parameter `loads`"
        )
    layers = values if dimensions == 4 else (values,)
    return [[list(map(_Token, _listed(batch, "rank", at))) for at, batch in enumerate(_listed(each, "layer", number))]
            for number, each in enumerate(layers)]  # fmt: skip


def _listed(value: Any, what: str, number: int) -> tuple[Any, ...]:
    if not isinstance(value, tuple):
        raise InputError(f"{what} {number} is the single number {value!r}, where a list is needed")
    return value


def _split_evenly(rows: list[_Token], shape: Shape) -> _Layer:
    """Rows that name no rank: one for each token, or, where tokens and topk say so, one for each rank."""
    topk, tokens = shape.topk or 0, shape.tokens or 0
    if (
        tokens > 1
        and len(rows) == shape.ranks
        and all(depth(row.ids) and len(row.ids) == tokens * topk for row in rows)
    ):
        return [[_Token(ids[at : at + topk], line) for at in range(0, len(ids), topk)] for ids, line in rows]
    each, rest = divmod(len(rows), shape.ranks)
    if rest or shape.tokens not in (None, each):
        wanted = "equal batches" if shape.tokens is None else f"batches of {shape.tokens} tokens"
        raise InputError(
            f"{len(rows)} rows are not {wanted} on {shape.ranks} ranks; "
            "change --ranks, or say which rank each row belongs to in a column `rank`"
        )
    return [rows[rank * each : (rank + 1) * each] for rank in range(shape.ranks)]


def _by_columns(columns: Columns, rows: Any, lines: Sequence[int], shape: Shape) -> list[_Layer]:
    found: dict[int, dict[int, dict[int, dict[int, _Token]]]] = {}
    tokens = [_Token(columns.ids(row, line), line) for row, line in zip(rows, lines)]
    if not columns.indexes:
        return [_split_evenly(tokens, shape)]
    for row, line, token in zip(rows, lines, tokens):
        index = {name: _whole(row[at], f"line {line}") for name, at in columns.indexes.items()}
        if min(index.values()) < 0:
            raise InputError(f"line {line}: a layer, rank, token or choice is negative")
        if index["rank"] >= shape.ranks:
            raise InputError(f"line {line}: there is no rank {index['rank']} among {shape.ranks}; change --ranks")
        batch = found.setdefault(index.get("layer", 0), {}).setdefault(index["rank"], {})
        parts = batch.setdefault(index.get("token", len(batch)), {})
        if earlier := parts.get(index.get("choice", 0)):
            raise InputError(f"line {line}: gives the same token and choice as line {earlier.line}; remove one")
        parts[index.get("choice", 0)] = token
    return [[list(_joined(found[layer].get(rank, {}), rank)) for rank in range(shape.ranks)] for layer in sorted(found)]


def _joined(batch: dict[int, dict[int, _Token]], rank: int) -> Iterator[_Token]:
    for token in range(len(batch)):
        if token not in batch:
            raise InputError(f"rank {rank} has no row for token {token}; number each rank's tokens from 0, with no gap")
        parts = [part for _, part in sorted(batch[token].items())]
        yield _Token(tuple(expert for part in parts for expert in part.ids), parts[0].line)


def _whole(value: Any, place: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float) or not float(value).is_integer():
        raise InputError(f"{place}: {value!r} is not a whole number")
    return int(value)


def _for_all_layers(shape: Shape, layers: list[_Layer]) -> Shape:
    """The layers share their windows, so they need one topk and one bound on the batch."""
    batches = [batch for layer in layers for batch in layer]
    topk = shape.topk or next((len(row.ids) for batch in batches for row in batch if depth(row.ids) and row.ids), 0)
    if not topk:
        raise InputError("no token has a list of choices, so the table does not show topk; give --set topk=N")
    return attrs.evolve(
        shape, topk=topk, tokens=max(map(len, batches), default=0) if shape.tokens is None else shape.tokens
    )


def _checked(layer: _Layer, shape: Shape, prefix: str) -> Routing:
    if len(layer) != shape.ranks:
        raise InputError(
            f"{prefix}the table has {len(layer)} ranks and the case {shape.ranks}; give --ranks {len(layer)}"
        )
    topk, most = shape.topk or 0, shape.tokens or 0
    batches = []
    for rank, batch in enumerate(layer):
        if len(batch) > most:
            raise InputError(f"{prefix}rank {rank} has {len(batch)} tokens, and `tokens` is {most}; raise it")
        places = (f"{prefix}rank {rank}, token {token}" for token in range(len(batch)))
        batches.append(tuple(_checked_ids(row, topk, shape.experts, place) for row, place in zip(batch, places)))
    if shape.experts is None:
        raise InputError("a table does not show how many experts there are; give --set experts=N")
    return Routing(tuple(batches), topk, shape.experts, most, shape.shared_experts, shape.shared_ranks)


def _checked_ids(row: _Token, topk: int, experts: int | None, place: str) -> tuple[int, ...]:
    if row.line is not None:
        place = f"line {row.line} ({place})"
    ids = tuple(_whole(value, place) for value in (row.ids if isinstance(row.ids, tuple) else (row.ids,)))
    if len(ids) != topk:
        raise InputError(
            f"{place}: the row has {len(ids)} expert ids, and topk is {topk}; pad a short row with {PADDING}, "
            "and name any columns `rank` and `token` in a header"
        )
    for choice, expert in enumerate(ids):
        if expert < PADDING or experts is not None and expert >= experts:
            known = f"ids run from 0 to {experts - 1}" if experts else "ids start at 0"
            raise InputError(f"{place}: expert {expert} is out of range; {known}, and {PADDING} is padding")
        if expert != PADDING and expert in ids[:choice]:
            raise InputError(f"{place}: expert {expert} is repeated; a token's experts must differ")
    return ids


def read_loads(shape: Shape, seed: int, layer: int, file: str) -> Routing:
    """Draws from counts by expert, by layer and expert, or by step, layer and expert. The steps are added up."""
    table = read_table_file(Path(file))
    try:
        loads = np.array(table.values, dtype=np.float64)
    except ValueError:
        raise InputError(f"{file}: the rows differ in length; give one load for each expert in every row") from None
    names = list(map(plain_name, table.header))
    if {"expert", "layer", "rank", "step"} & set(names):
        if "expert" not in names or loads.shape[1:] != (2,) or len(names) != 2:
            raise InputError(f"{file}: keep the column `expert` and one of loads, or only a column for each expert")
        experts, loads = loads.T if names[0] == "expert" else loads.T[::-1]
        if sorted(experts) != list(range(len(experts))):
            raise InputError(f"{file}: the column `expert` must name each expert once, counting from 0")
        loads = loads[np.argsort(experts)]
    elif loads.ndim == 2 and loads.shape[1] == 1:
        loads = loads[:, 0]
    elif table.lines and len(loads) > 1 and (_counts_up(loads[0]) and not names or _counts_up(loads[:, 0])):
        raise InputError(
            f"{file}: the first row or column counts 0, 1 and so on, as the numbers of experts or layers do; "
            "remove it, or head two columns `expert,load`. If these are loads, save them as .json"
        )
    if not 1 <= loads.ndim <= 3 or not loads.size:
        raise InputError(f"{file}: give one load for each expert, perhaps by layer, or by step and layer")
    if (bad := np.argwhere(~(np.isfinite(loads) & (loads >= 0)))).size:
        raise InputError(f"{file}: expert {bad[0][-1]} has the load {loads[tuple(bad[0])]}; give a number from 0 up")
    layers = np.atleast_2d(loads.sum(axis=0) if loads.ndim == 3 else loads)
    if shape.experts not in (None, layers.shape[1]):
        raise InputError(f"{file}: there are loads for {layers.shape[1]} experts, and `experts` is {shape.experts}")
    return from_loads(shape, seed, layer, layers[layer % len(layers)])


def _counts_up(numbers: Any) -> bool:
    return np.array_equal(numbers, np.arange(len(numbers)))
