"""The values of symbolic lanes whose inputs the case supplies: bytes in, bytes out."""

from __future__ import annotations

import functools
from collections.abc import Sequence

import numpy as np

from clt_core.values.dtypes import DType
from clt_core.values.numeric import OPERATIONS
from clt_core.values.rounding import bits_type, converted, numpy_type


def convert(data: bytes, source: DType, result: DType, rounding: str) -> bytes:
    with np.errstate(all="ignore"):
        return converted(np.frombuffer(data, bits_type(source.size)), source, result, rounding).tobytes()


def combine(op: str, dtype: DType, operands: Sequence[bytes]) -> bytes:
    """From the left. An operand of one lane stands for that lane repeated."""
    with np.errstate(all="ignore"):
        result = functools.reduce(OPERATIONS[op], [np.frombuffer(data, numpy_type(dtype)) for data in operands])
    return bytes(result.tobytes())
