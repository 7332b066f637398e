"""Hypothesis strategies for what a kernel can pass to an intrinsic."""

from __future__ import annotations

import functools
import operator
from typing import Any

from hypothesis import strategies as st

from clt_core.ir.llvm_types import Type
from clt_core.values.content import Content, Input, Undefined, concrete
from clt_core.values.scalars import Register
from clt_core.values.watched import Scalar, Unknown


@functools.cache
def words(width: int = 64) -> st.SearchStrategy[int]:
    """Any word. Many are a few small fields, as real descriptors are: uniform words would nearly all be refused."""
    ones = (1 << width) - 1
    field = st.builds(lambda value, shift: value << shift & ones, st.integers(1, 64), st.integers(0, width - 1))
    sparse = st.lists(field, min_size=1, max_size=4).map(lambda fields: functools.reduce(operator.or_, fields))
    return st.one_of(st.integers(0, min(ones, 15)), sparse, st.integers(0, ones), st.just(ones))


@functools.cache
def scalars(width: int = 64) -> st.SearchStrategy[Scalar]:
    """Words, of which some have unknown bits."""

    def scalar(bits: int, mask: int, die: int) -> Scalar:
        return Unknown(bits, mask, "a generated unknown") if mask and die == 7 else bits

    return st.builds(scalar, words(width), words(width), st.integers(0, 7))


def arguments(type_: Type) -> st.SearchStrategy[Any]:
    """Values of a parameter's type, in every form in which the machine passes them."""
    if type_.kind == "pointer":
        return st.integers(0, 64).map(lambda line: 64 * line) | scalars()
    if type_.kind == "struct":
        return st.tuples(*map(arguments, type_.elements))
    if type_.kind != "vector":
        return scalars(type_.bits)
    size = type_.store_size
    symbolic: list[Content] = [[(Input(0, "input", 1), 0, size)], [(Undefined("a generated unknown"), 0, size)]]
    contents = st.one_of(st.binary(min_size=size, max_size=size).map(concrete), st.sampled_from(symbolic))
    return contents.map(Register) | words(type_.elements[0].bits).map(lambda lane: (lane,) * type_.count)
