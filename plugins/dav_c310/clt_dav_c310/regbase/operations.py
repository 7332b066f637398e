"""Issuing work that makes registers from registers, and touches no memory.

A handler gives a function on contents. It runs when the vector pipe gets to it, which may be later than the call.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from clt_core.plugin import Content, Core, LocalBuffer, Register, cut
from clt_dav_c310.regbase.lineage import (
    Reach,
    all_lanes,
    contents_of,
    fill,
    is_from_scalars,
    makers_of,
    peek,
    same_lanes,
)
from clt_dav_c310.regbase.masks import MERGING, Mask
from clt_dav_c310.regbase.registers import PIPE, round_up

Compute = Callable[..., Content]
ComputeSeveral = Callable[..., Sequence[Content]]


def compute(core: Core, function: Compute, *operands: tuple[Register, Reach]) -> Register:
    """The register that `function` makes of the operands' contents."""
    (result,) = compute_several(core, 1, lambda *contents: [function(*contents)], *operands)
    return result


def compute_several(
    core: Core, count: int, function: ComputeSeveral, *operands: tuple[Register, Reach], reduces: bool = False
) -> tuple[Register, ...]:
    """`count` registers. Those that come from scalars alone are made at once, and leave no action."""
    registers, reaches = zip(*operands)
    if not reduces and all(map(is_from_scalars, registers)):
        return tuple(map(Register, function(*map(contents_of, registers))))
    results = tuple(Register() for _ in range(count))

    def effect(buffer: LocalBuffer) -> None:
        action = buffer.describe(makers=makers_of(registers))
        sources = list(map(contents_of, registers))
        for result, content in zip(results, function(*map(peek, sources)), strict=True):
            fill(result, content, (action,), zip(sources, reaches))

    core.compute(PIPE, effect, reduces=reduces)
    return results


def compute_masked(
    core: Core,
    count: int,
    function: ComputeSeveral,
    operands: Sequence[Register],
    predicate: Register,
    size: int,
    *,
    uncut: Sequence[Register] = (),
    phase: int = 0,
    across_lanes: bool = False,
    reduces: bool = False,
) -> tuple[Register, ...]:
    """`count` registers from `function(mask, *operands, *uncut)`, in which the operands end at the mask's extent.

    A lane of a result depends on the same lane of each operand, unless the operation works `across_lanes`.
    """
    extent = 0

    def with_mask(bits: Content, *contents: Content) -> Sequence[Content]:
        nonlocal extent
        mask = Mask(core, bits, size, phase)
        extent = mask.extent
        shortened = [cut(content, 0, extent) for content in contents[: len(operands)]]
        return function(mask, *shortened, *contents[len(operands) :])

    def active_lanes(used: int) -> int:
        return extent if across_lanes and used else min(round_up(used, size), extent)

    sources = [
        (predicate, all_lanes if across_lanes else same_lanes),
        *[(operand, active_lanes) for operand in operands],
        *[(register, same_lanes) for register in uncut],
    ]
    return compute_several(core, count, with_mask, *sources, reduces=reduces)


def compute_lanewise(
    core: Core,
    function: Compute,
    operands: Sequence[Register],
    predicate: Register,
    size: int,
    inactive: Register | str,
    *,
    phase: int = 0,
    reduces: bool = False,
) -> Register:
    """`function` gives the active lanes. The others come from the register `inactive`, or are as that mode says."""
    merged = [inactive] if isinstance(inactive, Register) else []

    def blended(mask: Mask, *contents: Content) -> list[Content]:
        active = function(*contents[: len(operands)]) if mask.extent else []
        return [mask.blend(active, inactive if isinstance(inactive, str) else contents[-1])]

    (result,) = compute_masked(core, 1, blended, operands, predicate, size, uncut=merged, phase=phase, reduces=reduces)
    return result


def split_inactive(mode: str, arguments: Sequence[Any]) -> tuple[Register | str, Sequence[Any]]:
    """What gives the inactive lanes, and the other arguments. A merging intrinsic takes an extra first register."""
    return (arguments[0], arguments[1:]) if mode == MERGING else (mode, arguments)
