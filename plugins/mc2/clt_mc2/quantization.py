"""Int8 dispatch. A row's scale depends on all its elements, so it is checked on known values, not symbolically."""

from __future__ import annotations

from typing import Any

import ml_dtypes
import numpy as np

from clt_core.plugin import InputError

_ELEMENTS: dict[str, Any] = {"float16": np.float16, "bfloat16": ml_dtypes.bfloat16, "float32": np.float32}
_LARGEST = 127
_SLACK = 0.5 + 2**-4  # half a step, and what a conversion through float16 may add


def sample_tokens(tokens: int, hidden: int, dtype: str, rank: int, layer: int) -> bytes:
    """Normally distributed tokens, which differ by rank and layer."""
    if dtype not in _ELEMENTS:
        raise InputError(f"tokens of {dtype} cannot be quantised; use one of {', '.join(_ELEMENTS)}")
    values = np.random.RandomState([rank, layer]).standard_normal(tokens * hidden)
    return values.astype(_ELEMENTS[dtype]).tobytes()


def fault(token: bytes, dtype: str, row: bytes, scale: bytes) -> str | None:
    """How a row and its scale differ from the token with its largest magnitude brought to 127, if they do."""
    values = np.frombuffer(token, _ELEMENTS[dtype]).astype(np.float64)
    step = np.abs(values).max() / _LARGEST
    exact, found = values / (step or 1), np.frombuffer(row, np.int8)
    if (wrong := np.flatnonzero(~(np.abs(found - exact) <= _SLACK))).size:
        return f"has {found[wrong[0]]} as element {wrong[0]}, where the token quantises to {exact[wrong[0]]:.0f}"
    found_step = np.frombuffer(scale, np.float32)[0]
    return None if np.isclose(found_step, step, rtol=1e-5, atol=0) else f"has the scale {found_step:g}, not {step:g}"
