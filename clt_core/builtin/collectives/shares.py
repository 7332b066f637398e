"""What the built-in collectives have in common: each output is made of shares of the inputs."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from clt_core.plugin import (
    DTYPES,
    Collective,
    Content,
    Expectation,
    ExpectKeys,
    Input,
    convert_lanes,
    cut,
    reduce_lanes,
    scale_lanes,
    size_of,
    to_content,
)

Given = Sequence[Mapping[str, Content]]
_EXACT = DTYPES["float64"]


class Share(NamedTuple):
    """`size` bytes of an output from `at`: those of the `sender`'s input from `start`, or the reduction of all."""

    at: int
    size: int
    sender: int | None
    start: int = 0


class Exchange(Collective):
    """A collective that is defined by `input_size` and `shares`. Bytes between the shares are left alone."""

    reduces = False
    rooted = False

    def input_size(self, expect: Expectation, rank: int, ranks: int) -> int:
        return expect.size

    def shares(self, expect: Expectation, rank: int, ranks: int) -> Iterable[Share]:
        raise NotImplementedError

    def read_shape(self, keys: ExpectKeys, unit: int) -> tuple[int, dict[str, Any]]:
        """The expectation's `size` and `state`. Sizes must be multiples of `unit`."""
        return whole_elements(keys, "size", keys.integer("size"), unit), {}

    def read(self, keys: ExpectKeys) -> Expectation:
        dtype = keys.dtype()
        size, state = self.read_shape(keys, DTYPES[dtype].size if dtype else 1)
        root = keys.integer("root", 0, 0, keys.ranks - 1) if self.rooted else None
        if not self.reduces:
            return Expectation(self.id, size, dtype, None, root, state)
        if dtype is None or DTYPES[dtype].kind == "opaque":
            raise keys.error("", f"{self.id} needs a `dtype` that can be computed with, such as int32 or float16")
        op: Any = keys.choice("op", ("sum", "max", "min", "avg"), "sum")
        state |= _read_factors(keys, dtype, op)
        return Expectation(self.id, size, dtype, "sum" if op == "avg" else op, root, state)

    def inputs(self, expect: Expectation, rank: int, ranks: int) -> dict[str, int]:
        sizes = {"input": self.input_size(expect, rank, ranks)}
        if weight := expect.state.get("weight_dtype"):
            sizes["weight"] = DTYPES[str(weight)].size
        return sizes

    def outputs(self, expect: Expectation, rank: int, ranks: int) -> dict[str, int]:
        ends = (share.at + share.size for share in self.shares(expect, rank, ranks) if share.size)
        return {"output": max(ends, default=0)}

    def results(self, expect: Expectation, given: Given) -> Iterator[dict[str, Content]]:
        reduced = functools.cache(functools.partial(_reduced, expect, given))
        for rank, own in enumerate(given):
            output: Content = []
            end = 0
            for at, size, sender, start in sorted(self.shares(expect, rank, len(given)), key=lambda share: share.at):
                if size:
                    output += cut(own["output"], end, at - end) if at > end else ()
                    output += reduced(start, size) if sender is None else cut(given[sender]["input"], start, size)
                    end = at + size
            yield {"output": output}

    def guess(self, found: Sequence[Content]) -> Iterator[Expectation]:
        longest = max(found, key=size_of)
        first: Any = longest[0][0]
        if self.reduces == isinstance(first, Input):
            return
        dtype, op = (first.dtype.name, first.op) if self.reduces else (None, None)
        # The root either sends the first bytes or gets the most.
        roots = {found.index(longest), *([] if self.reduces else [first.rank])} if self.rooted else {None}
        for size, state in self.guess_shapes(found):
            for root in roots:
                yield Expectation(self.id, size, dtype, op, root, state)

    def guess_shapes(self, found: Sequence[Content]) -> Iterable[tuple[int, dict[str, Any]]]:
        longest = max(map(size_of, found))
        return [(size, {}) for size in {longest, longest // len(found)}]


def whole_elements(keys: ExpectKeys, key: str, size: int, unit: int) -> int:
    if size % unit:
        raise keys.error(key, f"{size} bytes are not a whole number of {keys.dtype()}; change the size or the type")
    return size


def _read_factors(keys: ExpectKeys, dtype: str, op: str) -> dict[str, Any]:
    is_float = DTYPES[dtype].kind == "float"
    if op == "avg" and not is_float:
        raise keys.error("op", f"an average of {dtype} is not defined; use a float type, or sum")
    scale = keys.value("scale", 1)
    if not isinstance(scale, int | float) or not is_float and scale % 1:
        raise keys.error(
            "scale", f"a sum of {dtype} cannot be scaled by this; give a {'' if is_float else 'whole '}number"
        )
    factors: dict[str, Any] = {"scale": scale / keys.ranks if op == "avg" else scale}
    if keys.has("weight"):
        factors["weight_dtype"] = (keys.dtype("weight_dtype") if is_float else None) or dtype
    return {key: value for key, value in factors.items() if value != 1}


def _reduced(expect: Expectation, given: Given, start: int, size: int) -> Content:
    dtype = DTYPES[str(expect.dtype)]
    terms = [cut(own["input"], start, size) for own in given]
    scale: Any = expect.state.get("scale")
    weight = expect.state.get("weight_dtype")
    # A factor such as a third must not be rounded more coarsely here than the kernel may round it.
    working = _EXACT if dtype.kind == "float" and (weight or scale is not None) else dtype
    terms = [convert_lanes(term, dtype, working) for term in terms]
    if weight:
        weights = (convert_lanes(own["weight"], DTYPES[str(weight)], working) for own in given)
        terms = [scale_lanes(term, working, factor) for term, factor in zip(terms, weights)]
    while len(terms) > 1:  # as a tree, since each step sorts the terms so far
        pairs = zip(terms[::2], terms[1::2])
        terms = [reduce_lanes(str(expect.op), working, *pair) for pair in pairs] + terms[len(terms) // 2 * 2 :]
    total = (
        terms[0] if scale is None else scale_lanes(terms[0], working, to_content(working.encode(scale), working.size))
    )
    return convert_lanes(total, working, dtype)
