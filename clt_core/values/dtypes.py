"""Element types, and arithmetic on their bit patterns."""

from __future__ import annotations

import math
import struct
from typing import Literal

import attrs


@attrs.frozen
class DType:
    """An element type, such as float16: its name, its size in bytes, and how its bits stand for numbers."""

    name: str
    size: int
    kind: Literal["signed", "unsigned", "float", "opaque"]  # opaque: can be copied, not computed with

    def decode(self, bits: int) -> int | float:
        if self.kind == "float":
            if self.name == "bfloat16":
                return DTYPES["float32"].decode(bits << 16)
            return float(struct.unpack(_FLOAT_CODES[self.size], bits.to_bytes(self.size, "little"))[0])
        sign = 1 << 8 * self.size - 1
        return (bits ^ sign) - sign if self.kind == "signed" else bits

    def encode(self, number: int | float) -> int:
        """Integers wrap; floats round to nearest even."""
        if self.kind != "float":
            return int(number) & (1 << 8 * self.size) - 1
        if self.name == "bfloat16":
            wide = DTYPES["float32"].encode(number)
            return 0x7FC0 if math.isnan(number) else wide + 0x7FFF + (wide >> 16 & 1) >> 16
        try:
            return int.from_bytes(struct.pack(_FLOAT_CODES[self.size], number), "little")
        except OverflowError:
            return self.encode(math.copysign(math.inf, number))


_FLOAT_CODES = {2: "<e", 4: "<f", 8: "<d"}

DTYPES: dict[str, DType] = {
    dtype.name: dtype
    for dtype in (
        *(DType(f"int{8 * size}", size, "signed") for size in (1, 2, 4, 8)),
        *(DType(f"uint{8 * size}", size, "unsigned") for size in (1, 2, 4, 8)),
        *(DType(f"float{8 * size}", size, "float") for size in (2, 4, 8)),
        DType("bfloat16", 2, "float"),
        *(DType(name, 1, "opaque") for name in ("float8_e4m3", "float8_e5m2", "float8_e8m0", "hifloat8")),
    )
}

TYPES: dict[str, DType] = {
    **DTYPES,
    # Memory holds these two to a byte. As lanes they are unpacked, each into the low half of a byte.
    "int4": DType("int4", 1, "signed"),
    "float4_e2m1": DType("float4_e2m1", 1, "opaque"),
    "float4_e1m2": DType("float4_e1m2", 1, "opaque"),
}
