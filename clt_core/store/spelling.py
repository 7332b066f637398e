"""Rows of a table as JSON text, made by numpy many rows at a time.

Each field is first written at a fixed width and padded with NUL bytes, which JSON never holds; then those are deleted.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence

import numpy as np

from clt_core.ir.arrays import Numbers

_GROUP = 10_000  # four digits are looked up at once
Part = Numbers | bytes
"""Some text of each row: an array whose items are the bytes themselves, or bytes that all rows share."""


@functools.cache
def _digit_groups() -> tuple[Numbers, Numbers]:
    """For a number's last group and for the others: first those that lead the number, then those that keep zeros."""
    values = np.arange(_GROUP)[:, None] // [1000, 100, 10, 1]
    padded = (values % 10 + ord("0")).astype(np.uint8)
    others = np.concatenate([np.where(values > 0, padded, np.uint8(0)), padded])
    last = others.copy()
    last[0, 3] = ord("0")
    return last.view(np.uint32).ravel(), others.view(np.uint32).ravel()


def integer_parts(values: Numbers) -> list[Part]:
    low, high = int(values.min()), int(values.max())
    if low == high:
        return [b"%d" % low]
    parts: list[Part] = []
    rest: Numbers = np.abs(values.astype(np.int64)).view(np.uint64) if low < 0 else values
    rest = rest.astype(np.uint32 if max(high, -low) >> 32 == 0 else np.uint64)
    groups, others = _digit_groups()
    for _ in range((len(str(max(high, -low))) - 1) // 4):
        above = rest // _GROUP
        parts.append(groups.take((rest - above * _GROUP).astype(np.intp) + (above > 0) * _GROUP))
        rest, groups = above, others
    parts.append(groups.take(rest.astype(np.intp)))
    if low < 0:
        parts.append((values < 0) * np.uint8(ord("-")))
    return parts[::-1]


def word_parts(spellings: Numbers, codes: Numbers) -> list[Part]:
    """`spellings` is an array of bytes, which numpy pads with NUL."""
    return [spellings[codes[0]]] if codes.min() == codes.max() else [spellings.take(codes)]


def rows_text(fields: Sequence[list[Part]], count: int) -> bytes:
    """Each row begins with a line break and ends with a comma."""
    template, places = bytearray(b"\n["), []
    for parts in fields:
        for part in parts:
            if isinstance(part, bytes):
                template += part
            else:
                places.append((len(template), part))
                template += bytes(part.itemsize)
        template += b","
    template[-1:] = b"],"
    text = template * count
    for offset, part in places:
        np.ndarray(count, part.dtype, text, offset, (len(template),))[:] = part
    return bytes(text).translate(None, b"\0")
