"""Handlers that touch memory: data moves, cache maintenance, uncached accesses and scalar atomics."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from typing import Any

from clt_core.builtin.handlers.operands import Function, bit_field, need_parameters
from clt_core.plugin import (
    DTYPES,
    Atomic,
    CallSite,
    Core,
    DType,
    IntrinsicFault,
    Move,
    Scalar,
    Underdetermined,
    Unknown,
    handler,
    known,
    require_signature,
)

MOVE_SIGNATURES = {
    "gm_to_local": "void (local, global, ...)",
    "local_to_gm": "void (global, local, ...)",
    "local_to_local": "void (local, local, ...)",
}
_ADDRESSES = (1 << 64) - 1


@handler(
    "void (ptr, ptr, ...)",
    required="direction pipe",
    optional="local_alignment aligned_global atomic empty",
    choices={"direction": MOVE_SIGNATURES},
)
def move(site: CallSite) -> Function:
    options = site.options
    direction, pipe, alignment = options["direction"], options["pipe"], options.get("local_alignment", 1)
    require_signature(site, MOVE_SIGNATURES[direction])
    if site.decoder is None or any(word.kind != "int" for word in site.parameters[2:]):
        raise IntrinsicFault("a move needs a decoder, and its descriptor words must be integers")
    decode = site.decoder.decode
    atomic_mode = _atomic_reader(options["atomic"]) if "atomic" in options else None
    loads, stores = direction == "gm_to_local", direction == "local_to_gm"
    aligned_global = options.get("aligned_global", False) and (loads or stores)

    def issue(core: Core, to: Scalar, from_: Scalar, *descriptor: Scalar) -> None:
        try:
            words = tuple([known(word, "the move's descriptor") for word in descriptor])
        except Underdetermined:
            filled = _without_unused_bits(descriptor, lambda trial: decode(trial, options, core))
            if filled is None:
                raise
            words = filled
        decoded = decode(words, options, core)
        if not decoded.length or (decoded.source and not all(count for count, _ in decoded.source)):
            if "empty" not in options:
                raise IntrinsicFault("the move is empty: its length or one of its counts is 0")
            core.assume(options["empty"])
            return
        destination, source = known(to, "the move's destination"), known(from_, "the move's source")
        if not stores and destination % alignment:
            raise _misaligned("local destination", core.local_offset(destination), alignment)
        if not loads and source % alignment:
            raise _misaligned("local source", core.local_offset(source), alignment)
        if aligned_global and (in_gm := source if loads else destination) % decoded.element_size:
            raise _misaligned("global address", in_gm, decoded.element_size)
        atomic = atomic_mode(core) if atomic_mode else None
        if atomic:
            _check_whole_lanes(destination, decoded, atomic.dtype)
        core.move(pipe, direction, destination, source, decoded, atomic)

    return issue


def _without_unused_bits(
    descriptor: tuple[Scalar, ...], decode: Callable[[tuple[int, ...]], Move]
) -> tuple[int, ...] | None:
    """The words with their unknown bits cleared, if none of those changes the move: the gap of a single burst, say."""
    if any(isinstance(word, Unknown) and word.poison for word in descriptor):
        return None
    masks = [word.mask if isinstance(word, Unknown) else 0 for word in descriptor]
    words = tuple([known(word, "", ~mask) for word, mask in zip(descriptor, masks)])
    trials = [tuple([word | mask for word, mask in zip(words, masks)])] + [
        (*words[:index], words[index] | 1 << bit, *words[index + 1 :])
        for index, mask in enumerate(masks)
        for bit in range(mask.bit_length())
        if mask >> bit & 1
    ]
    try:
        move = decode(words)
        return words if all(decode(trial) == move for trial in trials) else None
    except IntrinsicFault:
        return None


def _misaligned(what: str, address: int, alignment: int) -> IntrinsicFault:
    return IntrinsicFault(f"the {what} {address:#x} is misaligned: it must be a multiple of {alignment}")


def _check_whole_lanes(address: int, decoded: Move, dtype: DType) -> None:
    if address % dtype.size:
        raise _misaligned(f"destination of the atomic {dtype.name} move", address, dtype.size)
    strides = [stride for count, stride in decoded.destination if count > 1]
    if any(size % dtype.size for size in (decoded.length, *strides)):
        raise IntrinsicFault(f"the length and the strides of an atomic {dtype.name} move must be whole elements")


def _atomic_reader(layout: Mapping[str, Any]) -> Callable[[Core], Atomic | None]:
    """Reads the atomic mode from its register. A dtype field of 0 means that moves are plain."""
    register, assumption = layout["register"], layout.get("assumes")
    dtype_mask, dtype_shift = bit_field(layout["dtype_bits"])
    op_mask, op_shift = bit_field(layout["op_bits"])
    dtypes = {int(code): DTYPES[name] for code, name in layout["dtypes"].items()}
    ops = {int(code): name for code, name in layout["ops"].items()}
    what = f"the atomic mode in {register}"

    def read(core: Core) -> Atomic | None:
        value = core.registers[register]
        dtype = known(value, what, dtype_mask) >> dtype_shift
        if not dtype:
            return None
        op = known(value, what, op_mask) >> op_shift
        if dtype not in dtypes or op not in ops:
            raise IntrinsicFault(f"{what} has type {dtype} and operation {op}, which cannot be decoded")
        if assumption:
            core.assume(assumption)
        return Atomic(ops[op], dtypes[dtype])

    return read


@handler("void (ptr, int, ...)")
def flush_cache(site: CallSite) -> Function:
    cached = site.parameters[0].address_space != site.dialect.local_space

    def flush(core: Core, pointer: Scalar, entire: Scalar, *kind: Scalar) -> None:
        if known(entire, "whether the whole cache is flushed"):
            core.flush(None)
        elif cached:
            core.flush(known(pointer, "the line to flush"))

    return flush


def _address_reader(site: CallSite) -> Callable[[Scalar, Scalar], int]:
    """From a pointer and the signed byte offset in the last argument to an address."""
    sign, limit = 1 << site.parameters[-1].bits - 1, 1 << site.options.get("offset_bits", 64) - 1

    def address_of(pointer: Scalar, argument: Scalar) -> int:
        offset = (known(argument, "the offset") ^ sign) - sign
        if not -limit <= offset < limit:
            raise IntrinsicFault(f"the offset is {offset}, but must be from {-limit} to {limit - 1}")
        return known(pointer, "the address") + offset & _ADDRESSES

    return address_of


def _held_in(site: CallSite, bits: int) -> DType:
    dtype = DTYPES[site.options["dtype"]]
    if bits < 8 * dtype.size:
        raise IntrinsicFault(f"its value is declared with {bits} bits, too few for {dtype.name}")
    return dtype


@handler("scalar (global, int)", required="dtype", optional="offset_bits")
def load_uncached(site: CallSite) -> Function:
    address_of, size = _address_reader(site), _held_in(site, site.result.bits).size
    return lambda core, pointer, offset: core.load_uncached(address_of(pointer, offset), size)


@handler("void (scalar, global, int)", required="dtype", optional="offset_bits")
def store_uncached(site: CallSite) -> Function:
    address_of, size = _address_reader(site), _held_in(site, site.parameters[0].bits).size
    return lambda core, value, pointer, offset: core.store_uncached(address_of(pointer, offset), size, value)


_ON_NUMBERS: dict[str, Callable[[Any, Any], Any]] = {"sum": operator.add, "max": max, "min": min}
_ON_BITS: dict[str, Callable[..., int]] = {
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "exchange": lambda old, new: new,
    "compare_exchange": lambda old, expected, new: new if old == expected else old,
}
ATOMIC_OPS = (*_ON_NUMBERS, *_ON_BITS)


@handler("scalar (ptr, scalar, ...)", required="op dtype", optional="hints", choices={"op": ATOMIC_OPS})
def scalar_atomic(site: CallSite) -> Function:
    op, dtype = site.options["op"], _held_in(site, site.result.bits)
    count = 2 if op == "compare_exchange" else 1
    need_parameters(site, 1 + count + site.options.get("hints", 0))
    if any(value.bits != 8 * dtype.size for value in (site.result, *site.parameters[1 : 1 + count])):
        raise IntrinsicFault(f"its operands and its result must have the size of {dtype.name}")
    local = site.parameters[0].address_space == site.dialect.local_space
    combine = _ON_BITS.get(op) or (lambda old, new: dtype.encode(_ON_NUMBERS[op](dtype.decode(old), dtype.decode(new))))

    def update(core: Core, pointer: Scalar, *arguments: Scalar) -> Scalar:
        address = known(pointer, "the atomic's address")
        if address % dtype.size:
            raise _misaligned("atomic's address", address, dtype.size)
        operands = [known(operand, "the atomic's operand") for operand in arguments[:count]]
        return core.update_atomically(address, dtype, op, lambda old: combine(old, *operands), local=local)

    return update


HANDLERS = (move, flush_cache, load_uncached, store_uncached, scalar_atomic)
