"""A dialect's `vector_unit`, as one intrinsic sees it: config words, mask registers and element types."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from clt_core.errors import IntrinsicFault, KernelFault
from clt_core.kits.vector_unit.sweep import Operand, Sweep
from clt_core.plugin.device import CallSite, Core, LocalBuffer
from clt_core.values.dtypes import TYPES, DType
from clt_core.values.scalars import known
from clt_core.values.watched import Scalar, Unknown

Function: TypeAlias = Callable[..., Any]
Fields: TypeAlias = Mapping[str, int]
"""A config word's fields by name. One that the layout lacks is 0."""

_MOST_REPEATS = 1 << 13  # more than a buffer has blocks, unless every repeat stride is 0
_MOST_CONFIGS = 1 << 10
_WORD = 64


class Unit:
    """Decodes an intrinsic's arguments, and issues its effect on the vector pipe."""

    def __init__(self, site: CallSite) -> None:
        self._unit, self._site = site.dialect.vector_unit, site
        if not self._unit:
            raise IntrinsicFault(f"the dialect {site.dialect.id} does not describe a `vector_unit`")
        self.options = site.options
        self.pipe: str = self._unit["pipe"]
        self.block: int = self._unit["block"]
        self.width: int = self.block * self._unit["blocks"]
        self._layout = self._unit["layouts"][site.options["layout"]] if "layout" in site.options else {}
        self._decoded: dict[int, Fields] = {}

    def dtype(self, option: str = "type") -> DType:
        name = self.options.get(option, self.options["type"])
        if name not in TYPES:
            raise IntrinsicFault(f"there is no element type {name!r}")
        return TYPES[name]

    def require_scalar(self, index: int, dtype: DType) -> None:
        scalar = self._site.parameters[index]
        if scalar.bits < 8 * dtype.size or (scalar.kind == "float" and scalar.bits != 8 * dtype.size):
            raise IntrinsicFault(f"its scalar is declared as {scalar.text}, which does not hold {dtype.name}")

    def fields(self, config: Scalar) -> Fields:
        word = known(config, "the vector operation's config word")
        if word not in self._decoded:
            if len(self._decoded) > _MOST_CONFIGS:
                self._decoded.clear()
            fields = self._decoded[word] = defaultdict(int)
            for name, parts in self._layout.items():
                for high, low in reversed(parts):
                    fields[name] = fields[name] << high - low + 1 | word >> low & (2 << high - low) - 1
        return self._decoded[word]

    def address(self, core: Core, pointer: Scalar, alignment: int = 0) -> int:
        """Aligned to a block, unless `alignment` says otherwise."""
        offset, alignment = core.local_offset(known(pointer, "the vector operand's address")), alignment or self.block
        if offset % alignment:
            raise IntrinsicFault(f"the vector operand {offset:#x} is misaligned: it must be a multiple of {alignment}")
        return offset

    def operand(self, core: Core, pointer: Scalar, size: int, fields: Fields, name: str) -> Operand:
        """Its strides are the fields `<name>_block` and `<name>_repeat`. Blocks are adjacent if there is no field."""
        block_stride = fields[f"{name}_block"] if f"{name}_block" in self._layout else 1
        strides = block_stride * self.block, fields[f"{name}_repeat"] * self.block
        return Operand(self.address(core, pointer), size, self.block, *strides)

    def count(self, core: Core) -> int | None:
        """The number of elements, or None if the mask has a bit for each lane."""
        registers, unit = core.registers, self._unit
        if "count" in unit and (count := known(registers[unit["count"]], "the vector element count")):
            return count - 1
        name, bit = unit["count_mode"]
        if known(registers[name], f"the mask mode in {name}", 1 << bit):
            return known(registers[unit["mask"][0]], "the vector element count", 0xFFFFFFFF)
        return None

    def sweep(self, core: Core, size: int, repeats: int, *, masked: bool = True) -> Sweep:
        """For elements of `size` bytes. A count is that of all repeats, unless the option `count_per_repeat` is set."""
        lanes, count = self.width // size, self.count(core)
        if count is None and masked and repeats:
            mask = self._mask(core, lanes)
            sweep = Sweep(repeats if mask else 0, lanes, mask, mask)
        elif count and self.options.get("count_per_repeat"):
            self.require_room(count, size)
            sweep = Sweep.of_count(repeats * count, count)
        else:
            sweep = Sweep.of_count(repeats * lanes if count is None else count, lanes)
        if sweep.repeats > _MOST_REPEATS:
            raise IntrinsicFault(f"it asks for {sweep.repeats} repeats, more than the local buffer can hold")
        return sweep if masked else sweep.unmasked()

    def _mask(self, core: Core, lanes: int) -> int:
        mask, names, full = 0, self._unit["mask"], (1 << lanes) - 1
        for index, name in enumerate(names[: -(-lanes // _WORD)]):
            mask |= known(core.registers[name], "the vector mask", full >> index * _WORD) << index * _WORD
        if lanes > _WORD * len(names):
            raise IntrinsicFault(f"a mask has too few bits for {lanes} lanes; give an element count")
        return mask

    def numbers(self, *values: Scalar) -> list[int]:
        """Sizes and strides, which are not packed in a config word."""
        return [known(value, "the vector operation's shape") for value in values]

    def require_room(self, count: int, size: int) -> None:
        """Before anything of that size is built."""
        if count * size > self._site.dialect.local_size:
            raise KernelFault("out_of_bounds", f"a vector operation on {count * size} bytes overruns the local buffer")

    def mode(self, core: Core, name: str) -> bool:
        """Whether the kernel has turned on one of the unit's `modes`. One that it has left alone counts as off."""
        if name not in self._unit.get("modes", ()):
            return False
        register, bits, value = self._unit["modes"][name]
        held = core.registers[register]
        return not (isinstance(held, Unknown) and held.mask & bits) and known(held, name, bits) == value

    def issue(self, core: Core, effect: Callable[[LocalBuffer], None], *, reduces: bool = False) -> None:
        core.compute(self.pipe, effect, reduces=reduces)
