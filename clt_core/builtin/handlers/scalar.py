"""Handlers that touch no memory: launch geometry, registers, bit operations, and stand-ins for unlisted intrinsics."""

from __future__ import annotations

from collections.abc import Callable

from clt_core.builtin.handlers.operands import Function, known_below, need_parameters
from clt_core.plugin import CallSite, Core, IntrinsicFault, Scalar, Trap, Unknown, derive, handler, unknown

LAUNCH_VALUES = ("block", "blocks", "sub_block", "sub_blocks", "core_id", "system_base", "parameter_table")


def _result_mask(site: CallSite) -> int:
    return (1 << site.result.bits) - 1


@handler("int|ptr ()", required="value", choices={"value": LAUNCH_VALUES}, pure=True)
def launch_value(site: CallSite) -> Function:
    name, mask = site.options["value"], _result_mask(site)
    missing = unknown(site.result.bits, f"{site.name}, since the case gives no {name.replace('_', ' ')}")

    def read(core: Core) -> Scalar:
        value: int | None = getattr(core, name)
        return missing if value is None else value & mask

    return read


@handler("i64 ()", required="register", pure=True)
def get_register(site: CallSite) -> Function:
    name = site.options["register"]
    return lambda core: core.registers[name]


@handler("void (int, ...)", required="register", optional="argument", pure=True)
def set_register(site: CallSite) -> Function:
    name, index = site.options["register"], site.options.get("argument", 0)
    need_parameters(site, index + 1)
    if site.parameters[index].kind != "int":
        raise IntrinsicFault(f"the register's new value is a {site.parameters[index].text}, but must be an integer")
    return lambda core, *arguments: core.set_register(name, arguments[index])


def _operand_width(site: CallSite) -> int:
    if site.parameters[0].bits != site.result.bits:
        raise IntrinsicFault(f"it takes {site.parameters[0].text} and must return that too, not {site.result.text}")
    return site.result.bits


@handler("int (int, int)", required="to", pure=True)
def write_bit(site: CallSite) -> Function:
    width, to = _operand_width(site), int(bool(site.options["to"]))

    def with_bit(value: int | Unknown, shift: int) -> int | Unknown:
        others, bit = ~(1 << shift), to << shift
        if not isinstance(value, Unknown):
            return value & others | bit
        if value.poison:
            return value
        bits, mask = value.bits & others | bit, value.mask & others
        return Unknown(bits, mask, value.origin, payload=value.payload) if mask else bits

    def write(core: Core, value: Scalar, position: Scalar) -> Scalar:
        return derive(with_bit, value, known_below(position, width, "the bit's position"))  # type: ignore[no-any-return]

    return write


def _bit_search(site: CallSite, function: Callable[[int], int]) -> Function:
    """For a function that is monotonic in every bit: its result is known if both extremes of the operand agree."""
    everything = _result_mask(site)

    def search(value: int | Unknown) -> int | Unknown:
        if not isinstance(value, Unknown):
            return function(value)
        lowest = function(value.bits)
        if not value.poison and lowest == function(value.bits | value.mask & everything):
            return lowest
        return Unknown(0, everything, value.origin, poison=value.poison, payload=value.payload)

    return lambda core, value: derive(search, value)


@handler("int (int)", pure=True)
def find_first_zero(site: CallSite) -> Function:
    ones = (1 << _operand_width(site)) - 1
    return _bit_search(site, lambda bits: ones if bits == ones else (~bits & bits + 1).bit_length() - 1)


@handler("int (int)", pure=True)
def count_leading_zeros(site: CallSite) -> Function:
    width = _operand_width(site)
    return _bit_search(site, lambda bits: width - bits.bit_length())


@handler("int (int)", pure=True)
def count_ones(site: CallSite) -> Function:
    _operand_width(site)
    return _bit_search(site, int.bit_count)


@handler("i64 ()", pure=True)
def clock(site: CallSite) -> Function:
    return lambda core: core.clock()


@handler("void (...)")
def trap(site: CallSite) -> Function:
    def stop(core: Core, *arguments: object) -> None:
        raise Trap

    return stop


@handler("void (...)", pure=True)
def ignore(site: CallSite) -> Function:
    return lambda core, *arguments: None


@handler("int|ptr (...)", required="value", pure=True)
def constant(site: CallSite) -> Function:
    value = site.options["value"] & _result_mask(site)
    return lambda core, *arguments: value


@handler("scalar|ptr (...)", pure=True)
def unknown_value(site: CallSite) -> Function:
    value = unknown(site.result.bits, f"the result of {site.name}")
    return lambda core, *arguments: value


HANDLERS = (
    launch_value,
    get_register,
    set_register,
    write_bit,
    find_first_zero,
    count_leading_zeros,
    count_ones,
    clock,
    trap,
    ignore,
    constant,
    unknown_value,
)
