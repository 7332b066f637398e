"""Conversions and products of symbolic lanes, in a form that a proof can follow."""

from __future__ import annotations

import operator

from clt_core.values.content import Content, size_of
from clt_core.values.dtypes import DType
from clt_core.values.vectors import map_lanes


def convert_lanes(content: Content, source: DType, result: DType, rounding: str = "rint") -> Content:
    return map_lanes("a conversion", lambda number: number, source, [content], result)


def scale_lanes(content: Content, dtype: DType, factor: Content) -> Content:
    return multiply_lanes(dtype, content, factor * (size_of(content) // dtype.size))


def multiply_lanes(dtype: DType, left: Content, right: Content) -> Content:
    return map_lanes("a product", operator.mul, dtype, [left, right])
