"""The collective that a launch should compute, and where each rank keeps its input and output."""

from __future__ import annotations

from collections.abc import Iterable
from typing import get_args

from clt_core.binding.item import Item
from clt_core.binding.memory import Memory
from clt_core.binding.scope import Scope
from clt_core.ir.bound_case import Buffer, Collective, Expectation, ReduceOp, Segment
from clt_core.values.dtypes import DTYPES

_REDUCTIONS = ("allreduce", "reducescatter")
_SHARES_IN_INPUT = ("alltoall", "reducescatter")
_SHARES_IN_OUTPUT = ("allgather", "alltoall")


def read_expectation(item: Item, scope: Scope) -> Expectation:
    collective = scope.choice(item["collective"], get_args(Collective))
    size = scope.integer(item["size"])
    dtype = scope.choice(item["dtype"], DTYPES) if "dtype" in item.fields else None
    if dtype and size % DTYPES[dtype].size:
        raise item["size"].error(f"{size} bytes are not a whole number of {dtype}; change the size or the type")
    op: ReduceOp | None = None
    root = None
    if collective in _REDUCTIONS:
        if dtype is None or DTYPES[dtype].kind == "opaque":
            raise item.error(f"{collective} needs a `dtype` that can be computed with, such as int32 or float16")
        ops: tuple[ReduceOp, ...] = get_args(ReduceOp)
        op = scope.choice(item["op"], ops) if "op" in item.fields else "sum"
    if collective == "broadcast":
        root = scope.integer(item["root"], 0, scope.ranks - 1) if "root" in item.fields else 0
    return Expectation(collective, size, dtype, op, root)


def find_buffer(item: Item, role: str, expect: Expectation, scope: Scope, memory: Memory) -> Buffer | None:
    """One rank's `input` or `output`. Only the root of a broadcast needs an input."""
    named, rank = scope.chosen(item[role]), scope.rank
    name = scope.region(named["region"] if named.fields else named)
    extra = scope.integer(named["offset"]) if "offset" in named.fields else 0
    launch = scope.context.numbers["launch"]
    if role == "input" and expect.root not in (None, rank) and not memory.exists(rank, name, launch):
        return None
    region, offset, size = scope.guarded(named, lambda: memory.locate(launch, rank, name))
    needed = extra + _length(role, expect, scope.ranks)
    if needed > size:
        raise named.error(
            f"{expect.collective} of {expect.size} bytes on {scope.ranks} ranks needs {needed} bytes of {name!r}, "
            f"which has {size}; enlarge the region (its size may be arithmetic, such as ranks * size)"
        )
    return Buffer(region, offset + extra)


def _length(role: str, expect: Expectation, ranks: int) -> int:
    has_shares = expect.collective in (_SHARES_IN_INPUT if role == "input" else _SHARES_IN_OUTPUT)
    return expect.size * (ranks if has_shares else 1)


def require_input(item: Item, buffer: Buffer, written: Iterable[Segment], expect: Expectation, scope: Scope) -> None:
    """Nothing can be proved of bytes that the case does not mark as the caller's data."""
    if expect.root not in (None, scope.rank):
        return
    position = buffer.offset
    for segment in sorted((part for part in written if part.kind == "input"), key=lambda part: part.offset):
        if segment.offset <= position:
            position = max(position, segment.offset + segment.size)
    if position < buffer.offset + _length("input", expect, scope.ranks):
        raise item["input"].error(
            f"byte {position} of {buffer.region!r} on rank {scope.rank} is not input; give the region `init: input`"
        )
