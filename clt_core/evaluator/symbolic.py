"""The operations under which a scalar of symbolic input keeps its meaning, so that scalar kernels can be proved."""

from __future__ import annotations

from collections.abc import Sequence

from clt_core.evaluator.bit_fields import extract, join
from clt_core.evaluator.floats import FORMATS
from clt_core.evaluator.integers import Spec
from clt_core.values.algebra import convert_lanes, scale_lanes
from clt_core.values.content import ZEROS, Computed, Content, Reduction, cut, size_of
from clt_core.values.dtypes import DTYPES, DType
from clt_core.values.lanes import reduce_lanes
from clt_core.values.scalars import from_content, to_content
from clt_core.values.watched import Scalar, Unknown

_MOST_TERMS = 2048  # beyond any collective; a checksum over a whole buffer would cost quadratic time
_REDUCTIONS = {
    **dict.fromkeys(("add", "fadd"), "sum"),
    **dict.fromkeys(("smax", "umax", "maxnum", "maximum", "maximumnum"), "max"),
    **dict.fromkeys(("smin", "umin", "minnum", "minimum", "minimumnum"), "min"),
}


def symbolic_result(spec: Spec, operands: Sequence[Scalar]) -> Scalar | None:
    """None if the result is merely something computed from input."""
    opcode, width, target = spec.opcode, spec.source.bits, spec.result.bits
    first, last = operands[0], operands[-1]
    if width % 8 or target % 8:
        return None
    if opcode in _REDUCTIONS:
        return _reduced(spec, operands)
    if opcode in ("fpext", "fptrunc") and spec.source.text in FORMATS and spec.result.text in FORMATS:
        types = FORMATS[spec.source.text].dtype, FORMATS[spec.result.text].dtype
        return from_content(convert_lanes(to_content(first, width // 8), *types))
    if opcode == "fmul" and spec.source.text in FORMATS:
        value, factor = (last, first) if isinstance(first, int) else (first, last)
        dtype = FORMATS[spec.source.text].dtype
        return from_content(scale_lanes(to_content(value, dtype.size), dtype, to_content(factor, dtype.size)))
    if opcode == "trunc":
        return extract(first, 0, target)
    if opcode == "zext":
        return join([(first, width), (0, target - width)])
    if opcode == "sext" and isinstance(first, Unknown) and first.mask >> width - 1:
        return from_content([*to_content(first, width // 8), (Computed(first.origin), 0, (target - width) // 8)])
    if opcode in ("shl", "lshr") and isinstance(last, int) and last < width and not last % 8:
        size, by = width // 8, last // 8
        padded = [(ZEROS, 0, size), *to_content(first, size), (ZEROS, 0, size)]
        return from_content(cut(padded, size - by if opcode == "shl" else size + by, size))
    if opcode in ("and", "or"):
        return _bytewise(0xFF if opcode == "and" else 0, operands, width)
    return None


def _bytewise(neutral: int, operands: Sequence[Scalar], width: int) -> Scalar | None:
    """Masking and packing of whole bytes."""
    parts = []
    for shift in range(0, width, 8):
        left, right = (extract(operand, shift, 8) for operand in operands)
        if not (isinstance(left, int) and left in (0, 0xFF)):
            left, right = right, left
        if isinstance(left, int) and left in (0, 0xFF):
            parts.append((right if left == neutral else left, 8))
        elif isinstance(left, int) and isinstance(right, int):
            parts.append((left & right if neutral else left | right, 8))
        else:
            return None
    return join(parts)


def _reduced(spec: Spec, operands: Sequence[Scalar]) -> Scalar | None:
    size, op = spec.source.bits // 8, _REDUCTIONS[spec.opcode]
    left, right = (to_content(operand, size) for operand in operands)
    if sum(len(source.terms) for source, _, _ in left + right if type(source) is Reduction) > _MOST_TERMS:
        return None
    lane = size
    if spec.opcode == "add":  # C widens small integers first, but the low bytes of a sum need only low bytes
        lane = max(_unextended(left), _unextended(right))
    dtype = _dtype(spec, lane)
    if dtype is None:
        return None
    content = reduce_lanes(op, dtype, cut(left, 0, lane), cut(right, 0, lane))
    return from_content(content + ([(Computed("a sum of input data"), 0, size - lane)] if lane < size else []))


def _unextended(content: Content) -> int:
    """The size without the bytes that a zero or sign extension added."""
    value = from_content(content[-1:])
    while content and (type(content[-1][0]) is Computed or value == 0):
        content = content[:-1]
        value = from_content(content[-1:])
    return size_of(content)


def _dtype(spec: Spec, size: int) -> DType | None:
    if spec.source.kind == "float":
        return FORMATS[spec.source.text].dtype if spec.source.text in FORMATS else None
    return DTYPES.get(f"{'u' if spec.opcode[0] == 'u' else ''}int{8 * size}")
