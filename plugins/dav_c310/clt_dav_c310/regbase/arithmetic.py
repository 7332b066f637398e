"""Arithmetic, logic and comparisons, lane by lane."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from clt_core.plugin import (
    DTYPES,
    CallSite,
    Content,
    Core,
    DType,
    Handler,
    Register,
    Scalar,
    known,
    known_bytes,
    lanes,
    size_of,
    splat,
    to_content,
)
from clt_dav_c310.regbase.control import arithmetic_saturates
from clt_dav_c310.regbase.masks import Mask, predicate_of, under_mask
from clt_dav_c310.regbase.registers import Function, integers, lane_type, on_lanes, with_registers
from clt_dav_c310.regbase.shuffles import spaced

Compute = Callable[..., Content]

_HALF, _FLOAT = DTYPES["float16"], DTYPES["float32"]
_REDUCTIONS = ("sum", "max", "min", "add_product", "multiply_add")
_MAY_OVERFLOW = ("sum", "subtract", "multiply", "add_product", "multiply_add", "divide", "exp")
_SHIFTS = ("shift_left", "shift_right")
_FLUSH_SUBNORMALS = ("divide", "exp", "ln", "sqrt", "rsqrt", "reciprocal")
_EXPONENT_BITS = {"float16": 0x7C00, "bfloat16": 0x7F80, "float32": 0x7F800000}


def _flushed(dtype: DType, content: Content) -> Content:
    exponent, sign = _EXPONENT_BITS[dtype.name], 1 << 8 * dtype.size - 1
    return lanes.apply_function(
        "a flush to zero", lambda bits: bits * (bits & exponent != 0) | bits & sign, integers(dtype.size), [content]
    )


def _saturated(content: Content) -> Content:
    """Of halves: infinity becomes the largest value, and NaN zero. What does not change keeps its symbolic form."""

    def clamp(bits: Any) -> Any:
        return (bits - (bits & 0x7FFF == 0x7C00)) * (bits & 0x7FFF <= 0x7C00)

    result: Content = []
    for piece in content:
        clamped = lanes.apply_function("a saturation", clamp, integers(2), [[piece]])
        result += [piece] if known_bytes(clamped) == known_bytes([piece]) else clamped
    return result


def _shifted(op: str, dtype: DType, content: Content, counts: Content) -> Content:
    """A negative count shifts the other way. The documentation leaves that open, but the vendor's library needs it."""

    def shift(numbers: Any, signed_counts: Any) -> Any:
        leftwards = signed_counts.astype(int).clip(-64, 64) * (1 if op == "shift_left" else -1)
        return numbers << leftwards.clip(0).astype(numbers.dtype) >> (-leftwards).clip(0).astype(numbers.dtype)

    count_type = integers(size_of(counts) * dtype.size // size_of(content), signed=True)
    return lanes.apply_function("a shift", shift, [dtype, count_type], [content, counts])


def _computation(op: str, dtype: DType, *, subnormals: bool) -> Compute:
    def plain(*operands: Content) -> Content:
        return lanes.apply(op, dtype, *operands)

    if op in _SHIFTS:
        return functools.partial(_shifted, op, dtype)
    if op == "add_product":
        return lambda total, left, right: lanes.apply("multiply_add", dtype, left, right, total)
    if op == "absolute_difference":
        if dtype.kind == "float":
            return lambda left, right: lanes.apply("abs", dtype, lanes.apply("subtract", dtype, left, right))
        return lambda *pair: lanes.apply("subtract", dtype, *[lanes.apply(end, dtype, *pair) for end in ("max", "min")])
    if op in _FLUSH_SUBNORMALS and dtype.name in _EXPONENT_BITS and not subnormals:
        return lambda *operands: _flushed(dtype, plain(*[_flushed(dtype, operand) for operand in operands]))
    return plain


def _with_scalar(contents: Sequence[Content], scalars: Sequence[Scalar], size: int, own: int = 0) -> list[Content]:
    """A scalar is repeated for each lane of `size` bytes. It has that size too, unless it has its `own`."""
    return [*contents, *[splat(scalar, own or size, size_of(contents[0]) // size) for scalar in scalars]]


def _bind_lanewise(site: CallSite) -> Function:
    """The operands are registers, then perhaps a scalar, then the predicate.

    In mode `m` a first register gives the inactive lanes. It is an operand too if the operation `accumulates`.
    """
    op, dtype, mode = site.options["op"], lane_type(site), site.options.get("mode", "x")
    compute = _computation(op, dtype, subnormals=site.options.get("subnormals", False))
    merges, size = mode == "m", dtype.size
    first = merges and not site.options.get("accumulates")
    end = sum(parameter.kind == "vector" for parameter in site.parameters[:-1])

    def lanewise(core: Core, *arguments: Any) -> Any:
        scalars = arguments[end:-1]
        saturates = op in _MAY_OVERFLOW and arithmetic_saturates(core, dtype)

        def made(mask: Mask, *contents: Content) -> list[Content]:
            operands, active = contents[merges:], []
            if mask.extent and scalars and op == "multiply":
                active = lanes.scale(dtype, operands[0], to_content(scalars[0], size))
            elif mask.extent:
                active = compute(*_with_scalar(operands, scalars, size, 2 * (op in _SHIFTS)))
            return [mask.over(_saturated(active) if saturates else active, contents[0] if merges else mode)]

        registers, kept = arguments[first:end], arguments[:merges]
        return under_mask(core, registers, arguments[-1], size, made, kept=kept, reduces=op in _REDUCTIONS)

    return on_lanes(site, lanewise)


def _bind_compare(site: CallSite) -> Function:
    relation, dtype = site.options["relation"], lane_type(site)
    end = 2 if site.parameters[1].kind == "vector" else 1

    def compare(core: Core, *arguments: Any) -> Any:
        def made(mask: Mask, *contents: Content) -> list[Content]:
            operands = _with_scalar(contents, arguments[end:-1], dtype.size)
            flags = lanes.compare(relation, dtype, *operands) if mask.extent else []
            return [predicate_of(mask.over(flags, "z", 1), dtype.size)]

        return under_mask(core, arguments[:end], arguments[-1], dtype.size, made)

    return on_lanes(site, compare)


def _bind_wide_product(site: CallSite) -> Function:
    dtype = lane_type(site)

    def made(mask: Mask, *pair: Content) -> list[Content]:
        return [mask.over(lanes.apply(op, dtype, *pair), "z") for op in ("multiply", "multiply_high")]

    return on_lanes(site, lambda core, left, right, on: under_mask(core, (left, right), on, dtype.size, made, count=2))


def _bind_exponential_of_difference(site: CallSite) -> Function:
    dtype, exponential = lane_type(site), _computation("exp", _FLOAT, subnormals=False)

    def widened(part: int, content: Content) -> Content:
        if dtype != _HALF:
            return content
        return lanes.convert(_HALF, _FLOAT, lanes.take(content, 2, range(part, size_of(content) // 2, 2)))

    def function(core: Core, left: Register, right: Register, predicate: Register, argument: Scalar) -> Any:
        as_floats = functools.partial(widened, known(argument, "the part of the vector"))

        def made(mask: Mask, *pair: Content) -> list[Content]:
            return [mask.over(exponential(lanes.apply("subtract", _FLOAT, *map(as_floats, pair))), "z")]

        return under_mask(core, (left, right), predicate, 4, made)

    return with_registers(site, function)


def _scale_to_halves(core: Core, vector: Register, factor: Scalar, predicate: Register, argument: Scalar) -> Any:
    part = known(argument, "the part of the vector")

    def made(mask: Mask, source: Content) -> list[Content]:
        products = lanes.apply("multiply", _FLOAT, *_with_scalar([source], [factor], 4))
        return [mask.over(spaced(lanes.convert(_FLOAT, _HALF, products, "away"), 2, 2, part), "z")]

    return under_mask(core, [vector], predicate, 4, made)


HANDLERS = (
    Handler("c310_vector_binary", _bind_lanewise),
    Handler("c310_vector_compare", _bind_compare),
    Handler("c310_vector_wide_product", _bind_wide_product),
    Handler("c310_vector_exponential_of_difference", _bind_exponential_of_difference),
    Handler("c310_vector_scale_to_halves", lambda site: with_registers(site, _scale_to_halves)),
)
