"""The element-wise functions of the vendor's mathematical library, each as one operation."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from clt_core.errors import IntrinsicFault
from clt_core.kits import lanes
from clt_core.kits.vector_unit.unit import Function, Unit
from clt_core.plugin.device import CallSite, Core, LocalBuffer
from clt_core.values.content import Content
from clt_core.values.dtypes import DTYPES, DType
from clt_core.values.rounding import Array
from clt_core.values.scalars import to_content
from clt_core.values.splat import repeated
from clt_core.values.watched import Scalar

_TENSOR, _SCALAR = 0, 1
_KINDS = ("int", "uint", "float", "bfloat")


def _log_gamma(x: float) -> float:
    return math.inf if x <= 0 and x % 1 == 0 or x > 1e305 else math.lgamma(x)


def _sigmoid(x: Array) -> Any:
    return 1 / (1 + np.exp(-x))


def _power(base: Array, exponent: Array) -> Any:
    if base.dtype.kind not in "iu":
        return base.astype(np.float64) ** exponent.astype(np.float64)
    if np.any(exponent < 0):
        raise IntrinsicFault("an integer is raised to a negative power")
    return base**exponent


# These take float64, and the result is rounded once.
_REAL: dict[str, Function] = {
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "log", "log2", "log10")},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{name: getattr(np, name) for name in ("floor", "ceil", "trunc", "rint", "hypot", "fmod")},
    "erf": np.vectorize(math.erf, [float]),
    "erfc": np.vectorize(math.erfc, [float]),
    "lgamma": np.vectorize(_log_gamma, [float]),
    "frac": lambda x: x - np.trunc(x),
    "sigmoid": _sigmoid,
    "silu": lambda x: x * _sigmoid(x),
    "gelu": lambda x: x * _sigmoid(math.sqrt(8 / math.pi) * (x + 0.044715 * x**3)),
}
# These take the operands as they are.
_EXACT: dict[str, Function] = {
    **{name: getattr(np, name) for name in ("sign", "isfinite", "isinf", "isnan")},
    **{f"logical_{name}": getattr(np, f"logical_{name}") for name in ("and", "or", "xor", "not")},
    "power": _power,
    "clamp": lambda x, low, high: np.minimum(np.maximum(x, low), high),
}


def _dtype(code: int) -> DType:
    """The code is 16 times the kind, plus the size in bytes."""
    name = f"{_KINDS[code >> 4 & 3]}{8 * (code & 15)}"
    if name not in DTYPES:
        raise IntrinsicFault(f"there is no element type with the code {code}")
    return DTYPES[name]


def _computed(name: str, source: DType, result: DType, operands: list[Content]) -> Content:
    if name == "where":
        return lanes.select(source.size, operands[2], *operands[:2])
    if name not in _REAL and name not in _EXACT:
        return lanes.apply(name, source, *operands)

    def real(*numbers: Array) -> Any:
        return _REAL[name](*(each.astype(np.float64) for each in numbers))

    return lanes.apply_function(name, _EXACT.get(name, real), source, operands, result)


def bind_library(site: CallSite) -> Function:
    """Its arguments are the destination, the count, the codes of both types, the operands' forms and the operands.

    `forms` has two bits for each operand: 0 a tensor's address, 1 a scalar's bits, 2 an element's address.
    """
    unit, name = Unit(site), site.options["function"]
    arity = site.options["arity"]

    def issue(core: Core, to: Scalar, *arguments: Scalar) -> None:
        count, result_code, source_code, forms = unit.numbers(*arguments[:4])
        address, result, source = unit.address(core, to), _dtype(result_code), _dtype(source_code)
        unit.require_room(count, max(result.size, source.size))
        sizes = [source.size, source.size, 1 if name == "where" else source.size]
        given = [(forms >> 2 * index & 3, arguments[4 + index], sizes[index]) for index in range(arity)]
        places = [0 if form == _SCALAR else unit.address(core, value, size) for form, value, size in given]

        def operand(buffer: LocalBuffer, form: int, value: Scalar, size: int, at: int) -> Content:
            if form == _TENSOR:
                return list(buffer.read(at, count * size))
            return repeated(to_content(value, size) if form == _SCALAR else list(buffer.read(at, size)), count)

        def effect(buffer: LocalBuffer) -> None:
            operands = [operand(buffer, *each, at) for each, at in zip(given, places)]
            buffer.write(address, _computed(name, source, result, operands))

        if count:
            unit.issue(core, effect)

    return issue
