"""Arithmetic, logic and comparisons, lane by lane."""

from __future__ import annotations

import functools
from typing import Any

from clt_core.plugin import (
    DTYPES,
    CallSite,
    Content,
    Core,
    DType,
    Handler,
    IntrinsicFault,
    Register,
    Scalar,
    known,
    lanes,
    size_of,
    splat,
    to_content,
)
from clt_dav_c310.regbase.arrangements import every, spaced
from clt_dav_c310.regbase.control import float_overflow_rule, integers_saturate
from clt_dav_c310.regbase.masks import MERGING, UNDEFINED, ZEROING, Mask
from clt_dav_c310.regbase.operations import Compute, compute_lanewise, compute_masked, split_inactive
from clt_dav_c310.regbase.registers import Function, integers, lane_type, with_any_lanes, with_registers

_HALF, _FLOAT, _SHIFT_COUNT = DTYPES["float16"], DTYPES["float32"], DTYPES["int16"]
_REDUCTIONS = ("sum", "max", "min", "add_product", "multiply_add")
_LOGIC = ("and", "or", "xor", "not")
_CAN_SATURATE = ("sum", "subtract", "multiply")
_CAN_OVERFLOW = (*_CAN_SATURATE, "add_product", "multiply_add", "divide", "abs", "negate", "absolute_difference")
_SHIFTS = ("shift_left_signed", "shift_right_signed")
_FLUSH_SUBNORMALS = ("divide", "exp", "ln", "log2", "log10", "sqrt", "rsqrt", "reciprocal")
_EXPONENT_BITS = {"float16": 0x7C00, "bfloat16": 0x7F80, "float32": 0x7F800000}


def _flushed(dtype: DType, content: Content) -> Content:
    """A subnormal number becomes the zero of its sign."""
    exponent, sign = _EXPONENT_BITS[dtype.name], 1 << (8 * dtype.size - 1)

    def flush(bits: Any) -> Any:
        is_normal = (bits & exponent) != 0
        return (bits * is_normal) | (bits & sign)

    return lanes.apply_function("a flush to zero", flush, integers(dtype.size), [content])


def _saturating(op: str, dtype: DType) -> str:
    """What the saturating mode of integers does is documented only for some operations."""
    if op not in _CAN_SATURATE or dtype.size == 8:
        raise IntrinsicFault("CLT implements saturating integers only for sums, differences and products up to 32 bits")
    return f"saturating_{op}"


@functools.cache
def _on_vectors(op: str, dtype: DType, *, keeps_subnormals: bool = False) -> Compute:
    """The function on contents for one of the lane kit's operations, `add_product` or `absolute_difference`."""

    def apply(name: str, *operands: Content) -> Content:
        return lanes.apply(name, dtype, *operands)

    def add_product(total: Content, left: Content, right: Content) -> Content:
        return apply("multiply_add", left, right, total)

    def absolute_difference(left: Content, right: Content) -> Content:
        if dtype.kind == "float":
            return apply("abs", apply("subtract", left, right))
        return apply("subtract", apply("max", left, right), apply("min", left, right))

    def flushing(*operands: Content) -> Content:
        return _flushed(dtype, apply(op, *[_flushed(dtype, operand) for operand in operands]))

    if op == "add_product":
        return add_product
    if op == "absolute_difference":
        return absolute_difference
    if op in _FLUSH_SUBNORMALS and dtype.name in _EXPONENT_BITS and not keeps_subnormals:
        return flushing
    return functools.partial(apply, op)


def _with_scalar(function: Compute, op: str, dtype: DType, scalar: Scalar) -> Compute:
    """`function` with `scalar` in every lane of its last operand."""

    def on_vectors(*vectors: Content) -> Content:
        if op == "multiply":
            return lanes.scale(dtype, vectors[0], to_content(scalar, dtype.size))
        count = size_of(vectors[0]) // dtype.size
        if op in _SHIFTS:  # the count has 16 bits whatever the lanes have
            counts = splat(scalar, _SHIFT_COUNT.size, count)
            return function(*vectors, lanes.convert(_SHIFT_COUNT, integers(dtype.size, signed=True), counts))
        return function(*vectors, splat(scalar, dtype.size, count))

    return on_vectors


def _has_scalar(site: CallSite) -> bool:
    """It stands last before the predicate."""
    return site.parameters[-2].kind != "vector"


def _bind_arithmetic(site: CallSite) -> Function:
    """The arguments are vectors, then perhaps a scalar, then the predicate.

    In mode `m` a first vector gives the inactive lanes. It is an operand too if the operation `accumulates`.
    """
    options, dtype, has_scalar = site.options, lane_type(site), _has_scalar(site)
    mode, keeps_subnormals = options.get("mode", UNDEFINED), options.get("subnormals", False)

    def arithmetic(core: Core, *arguments: Any) -> Register:
        inactive, (*operands, predicate) = split_inactive(mode, arguments)
        if mode == MERGING and options.get("accumulates"):
            operands.insert(0, inactive)
        op = options["op"]
        if op in _CAN_OVERFLOW and integers_saturate(core, dtype):
            op = _saturating(op, dtype)
        function = _on_vectors(op, dtype, keeps_subnormals=keeps_subnormals)
        if has_scalar:
            function = _with_scalar(function, op, dtype, operands.pop())
        limited = list if op in _LOGIC else float_overflow_rule(core, dtype)

        def active(*contents: Content) -> Content:
            return limited(function(*contents))

        return compute_lanewise(core, active, operands, predicate, dtype.size, inactive, reduces=op in _REDUCTIONS)

    return with_any_lanes(site, arithmetic)


def _bind_compare(site: CallSite) -> Function:
    relation, dtype, has_scalar = site.options["relation"], lane_type(site), _has_scalar(site)
    on_vectors = functools.partial(lanes.compare, relation, dtype)

    def compare(core: Core, left: Register, right: Any, predicate: Register) -> Register:
        function = _with_scalar(on_vectors, relation, dtype, right) if has_scalar else on_vectors

        def compared(mask: Mask, *contents: Content) -> list[Content]:
            return [mask.predicate_where(function(*contents) if mask.extent else [])]

        (result,) = compute_masked(core, 1, compared, [left] if has_scalar else [left, right], predicate, dtype.size)
        return result

    return with_any_lanes(site, compare)


def _bind_wide_product(site: CallSite) -> Function:
    """Gives the low halves of the products, and their high halves."""
    dtype = lane_type(site)

    def halves(mask: Mask, left: Content, right: Content) -> list[Content]:
        return [mask.blend(lanes.apply(op, dtype, left, right), ZEROING) for op in ("multiply", "multiply_high")]

    def multiply(core: Core, left: Register, right: Register, predicate: Register) -> tuple[Register, ...]:
        return compute_masked(core, 2, halves, (left, right), predicate, dtype.size)

    return with_any_lanes(site, multiply)


def _bind_exponential_of_difference(site: CallSite) -> Function:
    """The result has floats. Of halves it takes the even lanes or the odd ones."""
    has_halves, exponential = lane_type(site) == _HALF, _on_vectors("exp", _FLOAT)

    def function(core: Core, left: Register, right: Register, predicate: Register, which: Scalar) -> Register:
        part = known(which, "the part of the vector")

        def as_floats(content: Content) -> Content:
            return lanes.convert(_HALF, _FLOAT, every(content, _HALF.size, 2, part)) if has_halves else content

        def active(first: Content, second: Content) -> Content:
            return exponential(lanes.apply("subtract", _FLOAT, as_floats(first), as_floats(second)))

        return compute_lanewise(core, active, (left, right), predicate, _FLOAT.size, ZEROING)

    return with_registers(site, function)


def _scale_to_halves(core: Core, vector: Register, factor: Scalar, predicate: Register, which: Scalar) -> Register:
    """The products of floats go to the even lanes of halves, or to the odd ones."""
    part, limited = known(which, "the part of the vector"), float_overflow_rule(core, _HALF)

    def active(source: Content) -> Content:
        products = lanes.scale(_FLOAT, source, to_content(factor, _FLOAT.size))
        return spaced(limited(lanes.convert(_FLOAT, _HALF, products, "away")), _HALF.size, 2, part)

    return compute_lanewise(core, active, [vector], predicate, _FLOAT.size, ZEROING)


HANDLERS = (
    Handler("c310_vector_binary", _bind_arithmetic),
    Handler("c310_vector_compare", _bind_compare),
    Handler("c310_vector_wide_product", _bind_wide_product),
    Handler("c310_vector_exponential_of_difference", _bind_exponential_of_difference),
    Handler("c310_vector_scale_to_halves", lambda site: with_registers(site, _scale_to_halves)),
)
