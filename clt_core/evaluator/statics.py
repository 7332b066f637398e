"""What is fixed before any core runs: the addresses of functions and globals, constants, and initial contents."""

from __future__ import annotations

from bisect import bisect_right
from typing import Any

from clt_core.errors import KernelFault
from clt_core.evaluator.bit_fields import poison
from clt_core.evaluator.body import Op
from clt_core.evaluator.composites import filled, packed, placed
from clt_core.evaluator.contract import AddressMap
from clt_core.evaluator.intrinsics import PURE_OPCODES
from clt_core.evaluator.operations import STACK_GUARD, build
from clt_core.evaluator.segments import FRESH, GUARD, HEADS, KNOWN, MOST_BYTES, Layout, Segment, align_up
from clt_core.ir.static_kernel import GlobalVariable, StaticKernelIR, Value
from clt_core.values.scalars import unknown
from clt_core.values.watched import Scalar


class Statics:
    """The private range holds, in order: an address for each function, the globals, and the stack."""

    def __init__(self, kernel: StaticKernelIR, addresses: AddressMap, undefined_fill: int | None) -> None:
        self.addresses = addresses
        self.fill = undefined_fill
        self.functions = {addresses.private_start + GUARD * n: name for n, name in enumerate(kernel.signatures, 1)}
        self.address_of = {name: address for address, name in self.functions.items()}
        self.constant_cells: dict[int, dict[int, Scalar]] = {size: {} for size in HEADS}
        self._variables: list[GlobalVariable] = []
        self._starts: list[int] = []
        self._images: dict[int, Segment] = {}
        end = addresses.private_start + GUARD * (len(self.functions) + 1)
        for variable in kernel.globals.values():
            if variable.address_space != addresses.local_space:
                start = self.address_of[variable.name] = align_up(end, max(variable.align, variable.type.align, GUARD))
                self._variables.append(variable)
                self._starts.append(start)
                end = start + min(variable.type.size, MOST_BYTES) + GUARD
        self.stack_base = align_up(end, 4096)
        self.stack_size = min(addresses.private_end - self.stack_base, MOST_BYTES)

    def undefined(self, width: int, origin: str) -> Scalar:
        if self.fill is None:
            return unknown(width, origin)
        return int.from_bytes(bytes([self.fill]) * (width // 8 + 1), "little") & (1 << width) - 1

    def value(self, constant: Value, where: str) -> Any:
        """`where` names the instruction that uses the constant."""
        match constant.kind:
            case "constant" | "metadata":
                return constant.bits
            case "zero":
                return filled(constant.type, lambda width: 0)
            case "undef":
                return filled(
                    constant.type, lambda width: self.undefined(width, constant.name or f"`undef` at {where}")
                )
            case "poison":
                return filled(constant.type, lambda width: poison(width, f"`poison` at {where}"))
            case "aggregate":
                return tuple([self.value(element, where) for element in constant.elements])
            case "bytes":
                return tuple(constant.data)
            case "global":
                address = self.address_of.get(constant.name)
                if address is None or address >> (constant.type.bits or 64):
                    return unknown(constant.type.bits or 64, f"the address of @{constant.name}, which a linker assigns")
                return address
        if constant.expression is not None and constant.expression.opcode in PURE_OPCODES:
            op = Op(constant.expression)
            return build(op, where, self.addresses)(None, *(self.value(operand, where) for operand in op.operands))
        return filled(constant.type, lambda width: unknown(width, f"a constant that is not modelled, at {where}"))

    def image_at(self, address: int) -> Segment | None:
        """The initial contents of the global at or before `address`."""
        index = bisect_right(self._starts, address) - 1
        if index >= 0 and index not in self._images:
            self._images[index] = self._image(self._variables[index], self._starts[index])
        return self._images.get(index)

    def _image(self, variable: GlobalVariable, base: int) -> Segment:
        size, name = variable.type.size, f"@{variable.name}"
        if size > MOST_BYTES:
            raise KernelFault("out_of_bounds", f"{name} has {size} bytes; a per-core global may have {MOST_BYTES}")
        layout = Layout()
        layout.add(size, 1, name if variable.initializer else f"{name}, which is defined outside the module")
        initializer = variable.initializer
        if variable.name == "__stack_chk_guard":
            initializer = initializer or Value("constant", variable.type, bits=STACK_GUARD)
        if initializer is None:
            return Segment(base, bytearray([FRESH]) * size, bytearray(), layout, variable.constant)
        image = Segment(base, bytearray([KNOWN]) * size, bytearray(size), layout, variable.constant)
        self._initialise(image, 0, initializer, name)
        return image

    def _initialise(self, image: Segment, at: int, constant: Value, name: str) -> None:
        type_ = constant.type
        if constant.kind == "bytes":
            image.put(at, constant.data)
        elif constant.kind == "aggregate" and (
            type_.kind != "vector" or type_.elements[0].bits == 8 * type_.elements[0].size
        ):
            for (offset, _), element in zip(placed(type_), constant.elements):
                self._initialise(image, at + offset, element, name)
        elif constant.kind != "zero":
            value = None if constant.kind in ("undef", "poison") else self.value(constant, name)
            value = packed(value, type_) if type(value) is tuple else value
            if isinstance(value, int):
                image.put(at, value.to_bytes(type_.store_size, "little"))
            else:
                image.state[at : at + type_.store_size] = bytes([FRESH]) * type_.store_size
