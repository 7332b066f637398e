"""The sources of an operation that has a tensor `a`, and perhaps a tensor `b` or a scalar `s`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from clt_core.kits import lanes
from clt_core.kits.vector_unit.access import Access
from clt_core.kits.vector_unit.formulas import Value
from clt_core.kits.vector_unit.sweep import Operand, Sweep
from clt_core.kits.vector_unit.unit import Fields, Unit
from clt_core.plugin.device import Core, LocalBuffer
from clt_core.values.content import Content
from clt_core.values.dtypes import DType
from clt_core.values.scalars import to_content
from clt_core.values.watched import Scalar

SCALAR = "scalar"
"""The result register that stands in for `a` or `b` if the field `scalar_source` is 1 or 2."""


def is_packed(dtype: DType) -> bool:
    """Whether two elements share a byte."""
    return dtype.name == "int4" or dtype.name.startswith("float4")


class Sources:
    """Decoded when the operation is issued, and read when it runs. `size` is that of a lane in memory."""

    def __init__(
        self, unit: Unit, core: Core, arguments: Mapping[str, Scalar], fields: Fields, dtype: DType, size: int
    ) -> None:
        self._dtype = dtype
        self._replaced = (None, "a", "b", None)[fields["scalar_source"]]
        self._scalar = to_content(arguments["s"], dtype.size) if "s" in arguments else None
        self.operands: dict[str, Operand] = {
            name: unit.operand(core, arguments[name], size, fields, name)
            for name in "ab"
            if name in arguments and name != self._replaced
        }

    def read(self, buffer: LocalBuffer, accesses: Sequence[Access]) -> dict[str, Value]:
        """`accesses` are those of `operands`, in order."""
        dtype, values = self._dtype, {}
        for name, access in zip(self.operands, accesses):
            content: Content = access.read(buffer)
            values[name] = Value(lanes.unpack(content, 4) if is_packed(dtype) else content, dtype)
        if self._scalar is not None:
            values["s"] = Value(self._scalar, dtype, True)
        if self._replaced:
            values[self._replaced] = Value(buffer.read_result(SCALAR, dtype.size), dtype, True)
        return values

    def read_all(self, buffer: LocalBuffer, sweep: Sweep) -> dict[str, Value]:
        return self.read(buffer, [sweep.access(operand) for operand in self.operands.values()])
