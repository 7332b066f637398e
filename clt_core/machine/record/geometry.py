"""The shape of a strided move."""

from __future__ import annotations

import attrs

from clt_core.ir.collective_trace import Dimensions
from clt_core.plugin.device import Move


def simplified(move: Move) -> Move:
    """The same move, with bursts that are adjacent on both sides merged."""
    length = move.length
    source: list[tuple[int, int]] = []
    destination: list[tuple[int, int]] = []
    for (count, source_stride), (_, destination_stride) in zip(move.source, move.destination, strict=True):
        if count == 1:
            continue
        if not source and source_stride == destination_stride == length and not (move.left_pad or move.right_pad):
            length *= count
        else:
            source.append((count, source_stride))
            destination.append((count, destination_stride))
    return attrs.evolve(move, length=length, source=tuple(source), destination=tuple(destination))


def footprint(length: int, dimensions: Dimensions) -> tuple[int, Dimensions]:
    """One side's geometry in its shortest form."""
    kept: list[tuple[int, int]] = []
    for count, stride in dimensions:
        if count == 1:
            continue
        if not kept and stride == length:
            length *= count
        elif kept and stride == kept[-1][0] * kept[-1][1]:
            kept[-1] = (kept[-1][0] * count, kept[-1][1])
        else:
            kept.append((count, stride))
    return length, tuple(kept)


def extent(length: int, dimensions: Dimensions) -> int:
    return length + sum((count - 1) * stride for count, stride in dimensions)


def bursts(dimensions: Dimensions) -> int:
    total = 1
    for count, _ in dimensions:
        total *= count
    return total


def offsets(dimensions: Dimensions) -> list[int]:
    """Where each burst starts, in the order of the move."""
    starts = [0]
    for count, stride in dimensions:
        starts = [step * stride + start for step in range(count) for start in starts]
    return starts
