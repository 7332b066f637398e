"""Arithmetic, logic, comparisons and conversions, lane by lane."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

import numpy as np

from clt_core.errors import IntrinsicFault
from clt_core.kits.lanes.operation import Operation
from clt_core.values.algebra import convert_lanes, multiply_lanes, scale_lanes
from clt_core.values.arrays import Lanes, first_origin, is_symbolic, spread
from clt_core.values.content import Content, has_bytes, is_traced, size_of
from clt_core.values.dtypes import DTYPES, DType
from clt_core.values.lanes import REDUCTIONS, reduce_lanes
from clt_core.values.numeric import COMPARISONS, OPERATIONS, Function
from clt_core.values.rounding import HYBRID, ROUNDINGS, bits_type, converted, numbers_of, numpy_type
from clt_core.values.splat import repeated

_FLAG = DTYPES["uint8"]
_LOGIC = ("and", "or", "xor", "not")


def apply(op: str, dtype: DType, *operands: Content) -> Content:
    """`op` is `and`, `or`, `xor`, `not` or a key of `numeric.OPERATIONS`. Operands and result are of `dtype`."""
    return operation_for(op, dtype, len(operands))(*operands)


def apply_function(
    name: str,
    function: Function,
    dtype: DType | Sequence[DType],
    operands: Sequence[Content],
    result: DType | None = None,
) -> Content:
    """A pure numpy `function` that works lane by lane. Operands may differ in type; the result has the first's."""
    dtypes = [dtype] * len(operands) if isinstance(dtype, DType) else dtype
    return _numeric(name, function, dtypes, result or dtypes[0])(*operands)


def scale(dtype: DType, content: Content, factor: Content) -> Content:
    """Every lane times the one lane of `factor`. For a symbolic factor this is far cheaper than repeating it."""
    content, factor = list(content), list(factor)
    if any(is_symbolic(piece[0]) for piece in factor) and not is_traced(content + factor):
        return scale_lanes(content, dtype, factor)
    return apply("multiply", dtype, content, repeated(factor, size_of(content) // dtype.size))


def compare(relation: str, dtype: DType, left: Content, right: Content) -> Content:
    """Flags. `relation` is `eq`, `ne`, `lt`, `le`, `gt` or `ge`."""
    return _comparison(relation, dtype)(left, right)


def convert(
    source: DType, result: DType, content: Content, rounding: str = "even", saturate: bool | None = None
) -> Content:
    """`rounding` is `even`, `away`, `floor`, `ceiling`, `zero`, `odd` or `hybrid`. See `rounding.converted`."""
    return _conversion(source, result, rounding, saturate)(content)


@functools.cache
def operation_for(op: str, dtype: DType, operands: int) -> Operation:
    if op in _LOGIC:
        return Operation(op, functools.partial(_logic, op), [dtype.size] * operands, dtype.size)
    if op not in OPERATIONS or dtype.kind == "opaque":
        raise IntrinsicFault(f"there is no vector operation {op!r} on {dtype.name}")
    exact: Callable[..., Content | None] | None = None
    if op in REDUCTIONS:
        exact = functools.partial(reduce_lanes, op, dtype)
    elif op == "multiply":
        exact = functools.partial(multiply_lanes, dtype)
    elif op == "multiply_add":
        exact = functools.partial(_product_and_sum, dtype)
    elif op == "saturate":
        exact = _unless_supplied
    return _numeric(op, OPERATIONS[op], [dtype] * operands, dtype, exact)


@functools.cache
def _comparison(relation: str, dtype: DType) -> Operation:
    return _numeric("a comparison", COMPARISONS[relation], [dtype, dtype], _FLAG)


@functools.cache
def _conversion(source: DType, result: DType, rounding: str, saturate: bool | None) -> Operation:
    if rounding == HYBRID and (result.name != "hifloat8" or source.name not in ("float16", "bfloat16", "float32")):
        raise IntrinsicFault(f"hybrid rounding leads from a float to hifloat8, not from {source.name} to {result.name}")
    if rounding not in (*ROUNDINGS, HYBRID):
        raise IntrinsicFault(f"CLT cannot convert with the rounding {rounding!r}; it has {', '.join(ROUNDINGS)}")

    def kernel(lanes: Lanes) -> Lanes:
        return spread(converted(lanes.bits, source, result, rounding, saturate), [lanes])

    def exact(content: Content) -> Content | None:
        is_followed = source != result and all(
            each.name in DTYPES and each.kind != "opaque" for each in (source, result)
        )
        if not is_followed or (saturate not in (None, result.kind != "float") and not _unless_supplied(content)):
            return None
        return convert_lanes(content, source, result, rounding)

    return Operation("a conversion", kernel, [source.size], result.size, exact)


def _product_and_sum(dtype: DType, a: Content, b: Content, c: Content) -> Content:
    return apply("sum", dtype, c, apply("multiply", dtype, a, b))


def _unless_supplied(content: Content) -> Content | None:
    """A proof leaves overflow out of account, but values that a case supplies must come out exactly."""
    return None if any(has_bytes(piece[0]) for piece in content) else content


def _numeric(
    name: str,
    function: Function,
    dtypes: Sequence[DType],
    result: DType,
    exact: Callable[..., Content | None] | None = None,
) -> Operation:
    result_type, result_bits = numpy_type(result), bits_type(result.size)

    def kernel(*operands: Lanes) -> Lanes:
        with np.errstate(all="ignore"):
            numbers = function(*[numbers_of(operand.bits, dtype) for operand, dtype in zip(operands, dtypes)])
            return spread(numbers.astype(result_type, copy=False).view(result_bits), operands)

    return Operation(name, kernel, [dtype.size for dtype in dtypes], result.size, exact)


def _logic(op: str, left: Lanes, right: Lanes | None = None) -> Lanes:
    """Bit by bit, since a lane of a comparison's result may hold both known and undefined bits."""
    if right is None:
        return left._replace(bits=~left.bits)
    bits = {"and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor}[op](left.bits, right.bits)
    if left.unknown is None and right.unknown is None:
        return Lanes(bits)
    (left_unknown, left_marks), (right_unknown, right_marks) = left.filled(), right.filled()
    unknown = left_unknown | right_unknown
    if op == "and":
        unknown &= (left.bits | left_unknown) & (right.bits | right_unknown)
    elif op == "or":
        unknown &= ~bits
    return Lanes(bits, unknown, left_marks | right_marks, first_origin((left, right)))
