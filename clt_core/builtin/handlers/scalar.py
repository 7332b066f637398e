"""Handlers that touch no memory: launch geometry, registers, bit operations, and stand-ins for unlisted intrinsics."""

from __future__ import annotations

from collections.abc import Callable

from clt_core.dialects.neutral import Function, known_below, need_parameters, neutral
from clt_core.errors import IntrinsicFault
from clt_core.plugin.device import CallSite, Core
from clt_core.values.scalars import Scalar, Unknown, Watched, unknown

LAUNCH_VALUES = ("block", "blocks", "sub_block", "sub_blocks", "core_id", "system_base", "parameter_table")


def _result_mask(site: CallSite) -> int:
    return (1 << site.result.bits) - 1


@neutral("int|ptr ()", required="value", pure=True)
def launch_value(site: CallSite) -> Function:
    name, mask = site.options["value"], _result_mask(site)
    missing = unknown(site.result.bits, f"{site.name}, since the case gives no {name.replace('_', ' ')}")

    def read(core: Core) -> Scalar:
        value: int | None = getattr(core, name)
        return missing if value is None else value & mask

    return read


@neutral("i64 ()", required="register", pure=True)
def get_register(site: CallSite) -> Function:
    name = site.options["register"]
    return lambda core: core.registers[name]


@neutral("void (int, ...)", required="register", optional="argument", pure=True)
def set_register(site: CallSite) -> Function:
    name, index = site.options["register"], site.options.get("argument", 0)
    need_parameters(site, index + 1)
    if site.parameters[index].kind != "int":
        raise IntrinsicFault(f"the register's new value is a {site.parameters[index].text}, but must be an integer")
    return lambda core, *arguments: core.set_register(name, arguments[index])


def _derived(value: int | Watched, function: Callable[[int], int]) -> Scalar:
    """A flag's value stays tied to the read that saw it, so that a loop that tests the result is still a wait."""
    if not isinstance(value, Watched):
        return function(value)
    replay = value.replay
    return Watched(function(value.value), value.sightings, replay and (lambda seen: function(replay(seen))))


def _settled(bits: int, source: Unknown) -> Scalar:
    return Watched(bits, source.sightings, None) if source.sightings else bits


def _operand_width(site: CallSite) -> int:
    if site.parameters[0].bits != site.result.bits:
        raise IntrinsicFault(f"it takes {site.parameters[0].text} and must return that too, not {site.result.text}")
    return site.result.bits


@neutral("int (int, int)", required="to", pure=True)
def write_bit(site: CallSite) -> Function:
    width, to = _operand_width(site), int(bool(site.options["to"]))

    def write(core: Core, value: Scalar, position: Scalar) -> Scalar:
        shift = known_below(position, width, "the bit's position")
        others, bit = ~(1 << shift), to << shift
        if not isinstance(value, Unknown):
            return _derived(value, lambda bits: bits & others | bit)
        if value.poison:
            return value
        bits, mask = value.bits & others | bit, value.mask & others
        if mask:
            return Unknown(bits, mask, value.origin, payload=value.payload, sightings=value.sightings)
        return _settled(bits, value)

    return write


def _bit_search(site: CallSite, function: Callable[[int], int]) -> Function:
    """For a function that is monotonic in every bit: its result is known if both extremes of the operand agree."""
    everything = _result_mask(site)

    def search(core: Core, value: Scalar) -> Scalar:
        if not isinstance(value, Unknown):
            return _derived(value, function)
        lowest = function(value.bits)
        if not value.poison and lowest == function(value.bits | value.mask & everything):
            return _settled(lowest, value)
        return Unknown(0, everything, value.origin, poison=value.poison, payload=value.payload)

    return search


@neutral("int (int)", pure=True)
def find_first_zero(site: CallSite) -> Function:
    ones = (1 << _operand_width(site)) - 1
    return _bit_search(site, lambda bits: ones if bits == ones else (~bits & bits + 1).bit_length() - 1)


@neutral("int (int)", pure=True)
def count_leading_zeros(site: CallSite) -> Function:
    width = _operand_width(site)
    return _bit_search(site, lambda bits: width - bits.bit_length())


@neutral("int (int)", pure=True)
def count_ones(site: CallSite) -> Function:
    _operand_width(site)
    return _bit_search(site, int.bit_count)


@neutral("i64 ()", pure=True)
def clock(site: CallSite) -> Function:
    return lambda core: core.clock()


@neutral("void (...)")
def trap(site: CallSite) -> Function:
    def stop(core: Core, *arguments: object) -> None:
        raise IntrinsicFault("the kernel stopped itself with a trap")

    return stop


@neutral("void (...)", pure=True)
def ignore(site: CallSite) -> Function:
    return lambda core, *arguments: None


@neutral("int|ptr (...)", required="value", pure=True)
def constant(site: CallSite) -> Function:
    value = site.options["value"] & _result_mask(site)
    return lambda core, *arguments: value


@neutral("scalar|ptr (...)", pure=True)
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
