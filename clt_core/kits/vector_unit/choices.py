"""Operations that write or read one bit for each lane: comparing, selecting and keeping chosen lanes."""

from __future__ import annotations

import numpy as np

from clt_core.errors import IntrinsicFault
from clt_core.kits import lanes
from clt_core.kits.vector_unit.sources import Sources
from clt_core.kits.vector_unit.sweep import Sweep
from clt_core.kits.vector_unit.unit import Function, Unit
from clt_core.plugin.device import CallSite, Core, LocalBuffer
from clt_core.values.content import Content, cut
from clt_core.values.scalars import from_content, known
from clt_core.values.splat import repeated
from clt_core.values.watched import Scalar

COMPARE, KEPT = "compare", "kept"  # result registers
_BITS_IN_REGISTER, _OTHER_IN_REGISTER, _ADDRESS_IN_REGISTER = range(3)
_PATTERNS = {1: (2, 0), 2: (2, 1), 3: (4, 0), 4: (4, 1), 5: (4, 2), 6: (4, 3), 7: (1, 0)}  # period, lane that is kept


def bind_compare(site: CallSite) -> Function:
    """Bits go to `d`, packed whatever its strides, or else to the compare register. `masked` heeds the mask."""
    unit, options = Unit(site), site.options
    letters, dtype = options["operands"], unit.dtype()
    if "s" in letters:
        unit.require_scalar(letters.index("s"), dtype)

    def issue(core: Core, *values: Scalar) -> None:
        arguments = dict(zip(letters, values))
        fields = unit.fields(arguments["c"])
        to = unit.address(core, arguments["d"]) if "d" in arguments else None
        sources = Sources(unit, core, arguments, fields, dtype, dtype.size)
        sweep = unit.sweep(core, dtype.size, fields["repeats"], masked=options.get("masked", False))

        def effect(buffer: LocalBuffer) -> None:
            found = sources.read_all(buffer, sweep)
            left, right = (value.lanes(sweep.total) for value in (found["a"], found.get("b") or found["s"]))
            bits = lanes.pack(sweep.spread(lanes.compare(options["relation"], dtype, left, right), 1))
            if to is not None:
                buffer.write(to, bits)
            else:
                buffer.write_result(COMPARE, cut(bits, (sweep.repeats - 1) * sweep.lanes // 8, sweep.lanes // 8))

        if sweep.total:
            unit.issue(core, effect)

    return issue


def bind_select(site: CallSite) -> Function:
    """A set bit takes `a`. By the field `mode`, the compare register holds the bits, `b` or the bits' address."""
    unit = Unit(site)
    dtype = unit.dtype()

    def issue(core: Core, to: Scalar, a: Scalar, b: Scalar, config: Scalar) -> None:
        fields = unit.fields(config)
        mode = fields["mode"]
        if mode > _ADDRESS_IN_REGISTER:
            raise IntrinsicFault(f"there is no selection mode {mode}")
        tensors = {"a": a} if mode == _OTHER_IN_REGISTER else {"a": a, "b": b}
        bits_at = unit.address(core, b, 1) if mode == _OTHER_IN_REGISTER else 0
        written = unit.operand(core, to, dtype.size, fields, "d")
        sources = Sources(unit, core, tensors, fields, dtype, dtype.size)
        sweep = unit.sweep(core, dtype.size, fields["repeats"])

        def flags_of(buffer: LocalBuffer) -> Content:
            places = np.flatnonzero(sweep.active())
            if mode == _BITS_IN_REGISTER:
                return lanes.take(lanes.unpack(buffer.read_result(COMPARE, sweep.lanes // 8)), 1, places % sweep.lanes)
            address = bits_at
            if mode == _ADDRESS_IN_REGISTER:
                address = known(from_content(buffer.read_result(COMPARE, 4)), "the address of the selection's bits")
            return lanes.take(lanes.unpack(buffer.read(address, int(places[-1]) // 8 + 1)), 1, places)

        def effect(buffer: LocalBuffer) -> None:
            flags, done = flags_of(buffer), 0
            for access, read in sweep.steps(written, tuple(sources.operands.values())):
                found, count = sources.read(buffer, read), sum(length for _, length in access.runs) // dtype.size
                if mode == _OTHER_IN_REGISTER:
                    otherwise = repeated(buffer.read_result(COMPARE, dtype.size), count)
                else:
                    otherwise = found["b"].lanes(count)
                chosen = lanes.select(dtype.size, cut(flags, done, count), found["a"].lanes(count), otherwise)
                access.write(buffer, chosen)
                done += count

        if sweep.total:
            unit.issue(core, effect)

    return issue


def bind_compress(site: CallSite) -> Function:
    """Packs the chosen lanes of all repeats, and counts them. A bit mask is ignored, and a count is for each repeat."""
    unit = Unit(site)
    size = unit.dtype().size

    def issue(core: Core, to: Scalar, source: Scalar, bits: Scalar, config: Scalar) -> None:
        fields, count = unit.fields(config), unit.count(core)
        pattern, repeats, each = fields["pattern"], fields["repeats"], unit.width // size if count is None else count
        if pattern and pattern not in _PATTERNS:
            raise IntrinsicFault(f"there is no pattern {pattern} of lanes to keep; choose 1 to 7, or 0 for a tensor")
        unit.require_room(each, size)
        unit.require_room(each * repeats // unit.width, 1)
        address, operand = unit.address(core, to), unit.operand(core, source, size, fields, "a")
        bits_at = 0 if pattern else unit.address(core, bits)

        def flags_of(buffer: LocalBuffer) -> Content:
            if pattern:
                period, kept = _PATTERNS[pattern]
                return lanes.of_array(np.tile(np.arange(each) % period == kept, repeats))
            length, stride = -(-each // 8), fields["bits_repeat"] * unit.block
            rows = repeats if stride else 1
            packed = [piece for row in range(rows) for piece in buffer.read(bits_at + row * stride, length)]
            return lanes.take(
                lanes.unpack(packed), 1, (np.arange(repeats) % rows * 8 * length)[:, None] + np.arange(each)
            )

        def effect(buffer: LocalBuffer) -> None:
            kept: Content = []
            number = lanes.of_array(np.zeros(1, np.uint64))
            if each and repeats:
                content = Sweep.of_count(each * repeats, each).access(operand).read(buffer)
                kept, number = lanes.compress(content, size, flags_of(buffer))
            buffer.write(address, kept)
            buffer.write_result(KEPT, number)

        unit.issue(core, effect)

    return issue
