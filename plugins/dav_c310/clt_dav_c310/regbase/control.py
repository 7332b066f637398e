"""The bits of the control register that say whether results saturate.

A bit that the kernel has not written is not known. The assumption `plain_vector_arithmetic` says what holds then.
"""

from __future__ import annotations

import functools
from collections.abc import Callable

from clt_core.plugin import Content, Core, DType, lanes

_FLOATS_OVERFLOW = 48
_NAN_SURVIVES = 50
_INTEGERS_SATURATE = 53
_CONVERSIONS_WRAP = 59
_BITS_DECIDE = 60  # if it is clear, each conversion's own switch decides, and arithmetic does not saturate


def _bit(core: Core, bit: int) -> bool | None:
    """None unless the kernel has set or cleared it."""
    control = core.registers["CTRL"]
    if isinstance(control, int):
        return bool(control >> bit & 1)
    unknown_bits, known_bits = getattr(control, "mask", -1), getattr(control, "bits", 0)
    return None if unknown_bits >> bit & 1 else bool(known_bits >> bit & 1)


def conversion_saturates(core: Core, result: DType, asked: bool) -> bool:
    """`asked` is the instruction's own switch."""
    if _bit(core, _BITS_DECIDE) is False:
        return asked
    if result.kind in ("signed", "unsigned"):
        return not _bit(core, _CONVERSIONS_WRAP)
    overflows = _bit(core, _FLOATS_OVERFLOW)
    return asked if overflows is None else not overflows


def nan_survives_saturation(core: Core) -> bool:
    return bool(_bit(core, _NAN_SURVIVES))


def integers_saturate(core: Core, dtype: DType) -> bool:
    return dtype.kind != "float" and bool(_bit(core, _INTEGERS_SATURATE))


def float_overflow_rule(core: Core, dtype: DType) -> Callable[[Content], Content]:
    """What becomes of the results of arithmetic. Among the floats only `half` ever saturates."""
    if dtype.name == "float16" and _bit(core, _BITS_DECIDE) is not False and _bit(core, _FLOATS_OVERFLOW) is False:
        return functools.partial(lanes.apply, "saturate", dtype)
    return list
