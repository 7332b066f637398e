"""Floating-point operations on bit patterns, rounded to nearest even. Every NaN computed is the quiet, positive one."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable

from clt_core.evaluator.integers import Exact, Poison, Spec, signed
from clt_core.values.dtypes import DTYPES


class Format:
    def __init__(self, dtype: str, fraction: int) -> None:
        self.dtype = DTYPES[dtype]
        self.decode = self.dtype.decode
        self.fraction = fraction
        self.sign = 1 << 8 * self.dtype.size - 1
        self.infinity = self.sign - (1 << fraction)
        self.nan = self.infinity | 1 << fraction - 1
        self.lowest_exponent = 1 - (self.infinity >> fraction + 1) - fraction  # of the last bit of a subnormal

    def encode(self, number: float) -> int:
        if number != number:
            return self.nan
        if self.dtype.name == "bfloat16" and number and math.isfinite(number):
            return self.round(*_dyadic(number))  # going through float32 would round twice
        return self.dtype.encode(number)

    def round(self, mantissa: int, exponent: int) -> int:
        """The value nearest to mantissa * 2**exponent."""
        if not mantissa:
            return 0
        size = abs(mantissa)
        last = max(size.bit_length() + exponent - self.fraction - 1, self.lowest_exponent)
        dropped = last - exponent
        kept = size << -dropped if dropped <= 0 else size + (1 << dropped - 1) - 1 + (size >> dropped & 1) >> dropped
        magnitude = min((last - self.lowest_exponent << self.fraction) + kept, self.infinity)
        return magnitude | (self.sign if mantissa < 0 else 0)

    def classify(self, bits: int) -> int:
        """The position of the value's class in the mask of `llvm.is.fpclass`."""
        size = bits & self.sign - 1
        if size > self.infinity:
            return 1 if size >= self.nan else 0
        distance = (size > 0) + (size >> self.fraction > 0) + (size == self.infinity)
        return 5 - distance if bits & self.sign else 6 + distance


FORMATS = {
    "half": Format("float16", 10),
    "bfloat": Format("bfloat16", 7),
    "float": Format("float32", 23),
    "double": Format("float64", 52),
}


def _dyadic(number: float) -> tuple[int, int]:
    numerator, denominator = number.as_integer_ratio()
    return numerator, 1 - denominator.bit_length()


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _integral(function: Callable[[float], int]) -> Callable[[float], float]:
    return lambda a: math.copysign(function(a), a) if math.isfinite(a) else a


def _half_away(a: float) -> int:
    return math.trunc(a) + (int(math.copysign(1, a)) if abs(a - math.trunc(a)) >= 0.5 else 0)


def _extreme(choose: Callable[..., float], keeps_nan: bool) -> Callable[[float, float], float]:
    def apply(a: float, b: float) -> float:
        if a != a or b != b:
            return math.nan if keeps_nan else b if a != a else a
        return choose(a, b, key=lambda number: (number, math.copysign(1, number)))

    return apply


def _logarithm(function: Callable[[float], float]) -> Callable[[float], float]:
    return lambda a: function(a) if a else -math.inf


def _power(a: float, b: float) -> float:
    if a < 0 and math.isfinite(a) and math.isfinite(b) and b % 1:
        return math.nan
    try:
        return math.pow(a, b)
    except (OverflowError, ValueError):
        return math.copysign(math.inf, a) if b % 2 == 1 else math.inf


# Computing in double and rounding again is exact for + - * / and sqrt of the narrower formats.
ARITHMETIC: dict[str, Callable[..., float]] = {
    "fadd": operator.add,
    "fsub": operator.sub,
    "fmul": operator.mul,
    "fdiv": _divide,
    "frem": math.fmod,
    "sqrt": math.sqrt,
    "fpext": float,
    "fptrunc": float,
    "canonicalize": float,
    "floor": _integral(math.floor),
    "ceil": _integral(math.ceil),
    "ftrunc": _integral(math.trunc),
    "round": _integral(_half_away),
    **dict.fromkeys(("rint", "nearbyint", "roundeven"), _integral(round)),
    **dict.fromkeys(("minnum", "minimumnum"), _extreme(min, False)),
    **dict.fromkeys(("maxnum", "maximumnum"), _extreme(max, False)),
    "minimum": _extreme(min, True),
    "maximum": _extreme(max, True),
    "pow": _power,
    "exp": math.exp,
    "exp2": math.exp2,
    "log": _logarithm(math.log),
    "log2": _logarithm(math.log2),
    "log10": _logarithm(math.log10),
    "sin": math.sin,
    "cos": math.cos,
}
TO_INTEGER: dict[str, Callable[[float], int]] = {
    **dict.fromkeys(("fptosi", "fptoui", "fptosi.sat", "fptoui.sat"), math.trunc),
    **dict.fromkeys(("lround", "llround"), _half_away),
    **dict.fromkeys(("lrint", "llrint"), round),
}
_ORDERS = {"eq": "=", "gt": ">", "ge": ">=", "lt": "<", "le": "<=", "ne": "<>", "rd": "<=>", "no": ""}


def float_operation(spec: Spec) -> Exact | None:
    """None for a format or an operation that is not modelled."""
    function = _unflagged(spec)
    if function is None or not {"nnan", "ninf", "fast"} & set(spec.flags) or spec.source.text not in FORMATS:
        return function
    nans, infinities = (bool({flag, "fast"} & set(spec.flags)) for flag in ("nnan", "ninf"))
    source, result = FORMATS[spec.source.text], FORMATS.get(spec.result.text)
    count = 1 if spec.opcode in ("ldexp", "powi", "is.fpclass") else 3

    def checked(*operands: int) -> int:
        value = function(*operands)
        for number in (*map(source.decode, operands[:count]), result.decode(value) if result else 0):
            if nans and math.isnan(number) or infinities and math.isinf(number):
                raise Poison(f"{number} in `{spec.opcode}` with fast-math flags")
        return value

    return checked


def _unflagged(spec: Spec) -> Exact | None:
    opcode, sign = spec.opcode, 1 << spec.source.bits - 1
    if opcode in ("fneg", "fabs", "copysign"):
        by_sign: dict[str, Exact] = {
            "fneg": lambda a: a ^ sign,
            "fabs": lambda a: a & ~sign,
            "copysign": lambda a, b: a & ~sign | b & sign,
        }
        return by_sign[opcode]
    source, result = FORMATS.get(spec.source.text), FORMATS.get(spec.result.text)
    if source and result:
        return _arithmetic(opcode, source, result)
    if result and opcode in ("sitofp", "uitofp"):
        return lambda a: result.round(signed(a, spec.source.bits) if opcode == "sitofp" else a, 0)
    if source and opcode in TO_INTEGER:
        return _to_integer(opcode, source, spec.result.bits)
    if source and opcode == "fcmp":
        return _comparison(spec.predicate, source)
    if source and opcode == "is.fpclass":
        return lambda a, classes: classes >> source.classify(a) & 1
    return None


def _arithmetic(opcode: str, source: Format, result: Format) -> Exact | None:
    decode, encode = source.decode, result.encode
    if opcode == "fma":
        return lambda a, b, c: _fused(result, decode(a), decode(b), decode(c))
    if opcode == "fmuladd":  # LLVM leaves it to the target whether to fuse
        return lambda a, b, c: encode(decode(encode(decode(a) * decode(b))) + decode(c))
    if opcode == "ldexp":
        return lambda a, by: _scaled(result, decode(a), signed(by, 32))
    if opcode == "powi":
        return lambda a, by: encode(_power(decode(a), signed(by, 32)))
    function = ARITHMETIC.get(opcode)
    if function is None:
        return None

    def apply(*operands: int) -> int:
        try:
            return encode(function(*map(decode, operands)))
        except ValueError:
            return result.nan
        except OverflowError:
            return result.infinity

    return apply


def _scaled(result: Format, a: float, by: int) -> int:
    if not a or not math.isfinite(a):
        return result.encode(a)
    mantissa, exponent = _dyadic(a)
    return result.round(mantissa, exponent + max(-5000, min(by, 5000)))


def _fused(result: Format, a: float, b: float, c: float) -> int:
    if not (a and b and math.isfinite(a) and math.isfinite(b)):
        return result.encode(a * b + c)
    if not math.isfinite(c):
        return result.encode(c)
    (first, first_exponent), (second, second_exponent), (addend, exponent) = map(_dyadic, (a, b, c))
    low = min(first_exponent + second_exponent, exponent)
    return result.round((first * second << first_exponent + second_exponent - low) + (addend << exponent - low), low)


def _to_integer(opcode: str, source: Format, width: int) -> Exact:
    full = (1 << width) - 1
    low = 0 if opcode.startswith("fptoui") else -(1 << width - 1)

    def apply(a: int) -> int:
        number = source.decode(a)
        whole = TO_INTEGER[opcode](number) if math.isfinite(number) else number
        if low <= whole <= low + full:
            return int(whole) & full
        if not opcode.endswith(".sat"):
            raise Poison(f"`{opcode}` of {number}, which does not fit {width} bits")
        return 0 if number != number else (low if number < 0 else low + full) & full

    return apply


def _comparison(predicate: str, source: Format) -> Exact:
    accepted = {"true": "<=>?", "false": ""}.get(predicate)
    if accepted is None:
        accepted = _ORDERS[predicate[1:]] + ("?" if predicate[0] == "u" else "")

    def apply(a: int, b: int) -> int:
        left, right = source.decode(a), source.decode(b)
        return int(("<" if left < right else ">" if left > right else "=" if left == right else "?") in accepted)

    return apply
