"""The bits of the control register that say whether results saturate. See the assumption `plain_vector_arithmetic`."""

from __future__ import annotations

from clt_core.plugin import Core, DType, IntrinsicFault

_FLOATS_OVERFLOW, _INTEGERS_SATURATE, _CONVERSIONS_WRAP, _FOR_ALL_INSTRUCTIONS = 48, 53, 59, 60
_NAN_SURVIVES = 50


def _bit(core: Core, bit: int) -> bool | None:
    """None unless the kernel has set or cleared it."""
    control = core.registers["CTRL"]
    if isinstance(control, int):
        return bool(control >> bit & 1)
    return None if getattr(control, "mask", -1) >> bit & 1 else bool(getattr(control, "bits", 0) >> bit & 1)


def conversion_saturates(core: Core, result: DType, asked: bool) -> bool:
    """`asked` is the instruction's own switch."""
    if _bit(core, _FOR_ALL_INSTRUCTIONS) is False:
        return asked
    if result.kind in ("signed", "unsigned"):
        return not _bit(core, _CONVERSIONS_WRAP)
    overflows = _bit(core, _FLOATS_OVERFLOW)
    return asked if overflows is None else not overflows


def nan_survives_saturation(core: Core) -> bool:
    return bool(_bit(core, _NAN_SURVIVES))


def arithmetic_saturates(core: Core, dtype: DType) -> bool:
    if dtype.kind != "float" and _bit(core, _INTEGERS_SATURATE):
        raise IntrinsicFault("CTRL bit 53 is set, and CLT does not model saturating integer arithmetic")
    is_set = dtype.name == "float16" and _bit(core, _FLOATS_OVERFLOW) is False
    return is_set and _bit(core, _FOR_ALL_INSTRUCTIONS) is not False
