"""The points of a sweep, from lists and ranges."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterator, Sequence

import attrs

from clt_core.errors import InputError
from clt_core.support.yaml_input import parse_size

MOST_POINTS = 10_000
_LARGEST = 1 << 63
_RANGE = re.compile(r"(?P<first>[^:]+?)\.\.(?P<last>[^:]+)(?::\s*(?P<kind>[x*+]?)(?P<step>.+))?")


@attrs.frozen
class Point:
    """None leaves the value to the case."""

    ranks: int | None = None
    blocks: int | None = None
    size: int | None = None


def grid(ranks: Sequence[str], blocks: Sequence[str], sizes: Sequence[str]) -> list[Point]:
    axes: list[Sequence[int | None]] = [
        parse_axis(option, texts) or [None]
        for option, texts in (("--ranks", ranks), ("--blocks", blocks), ("--size", sizes))
    ]
    if (count := math.prod(map(len, axes))) > MOST_POINTS:
        raise InputError(f"this sweep has {count:,} points, and the limit is {MOST_POINTS:,}; take larger steps")
    return list(itertools.starmap(Point, itertools.product(*axes)))


def parse_axis(option: str, texts: Sequence[str]) -> list[int]:
    """In ascending order, each value once."""
    values: set[int] = set()
    for term in (term.strip() for text in texts for term in text.split(",")):
        for value in _values(option, term):
            values.add(value)
            if len(values) > MOST_POINTS:
                raise InputError(f"{option} {term}: that is more than {MOST_POINTS:,} values; take larger steps")
    return sorted(values)


def _values(option: str, term: str) -> Iterator[int]:
    def number(text: str, lowest: int = 0 if option == "--size" else 1) -> int:
        try:
            value = parse_size(text.strip())
        except InputError:
            forms = "4KiB,1MiB or 1KiB..1MiB:x4" if option == "--size" else "2,4,8 or 2..64"
            steps = "1KiB..8KiB:+1KiB" if option == "--size" else "2..8:+1"
            raise InputError(f"{option} {term!r}: cannot read {text!r}; write {forms} or {steps}") from None
        if not lowest <= value < _LARGEST:
            raise InputError(f"{option} {term}: {text.strip()} must be at least {lowest}, and below 2**63")
        return value

    found = _RANGE.fullmatch(term)
    if found is None:
        yield number(term)
        return
    value, last = number(found["first"]), number(found["last"])
    if value > last:
        raise InputError(f"{option} {term}: the range runs backwards; put the smaller end first")
    if found["kind"] in ("+", ""):
        yield from range(value, last + 1, number(found["step"], 1))
        return
    factor = number(found["step"] or "2", 2)
    if value == 0:
        raise InputError(f"{option} {term}: a range that multiplies cannot start at 0; list 0 apart, as in 0,32..1KiB")
    while value <= last:
        yield value
        value *= factor
