"""Compares each rank's output, range by range, with what the expected collective makes of the inputs."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from functools import reduce

import attrs

from clt_core.ir.bound_case import BoundCaseIR, Expectation, Launch
from clt_core.ir.collective_trace import Verdict
from clt_core.ir.diagnostic import Diagnostic, Place
from clt_core.values.content import (
    Computed,
    Content,
    Input,
    Piece,
    Reduction,
    Source,
    Undefined,
    aligned,
    cut,
    merged,
    size_of,
)
from clt_core.values.dtypes import DTYPES
from clt_core.values.lanes import known_bytes, reduce_lanes, reduction_of

_SHOWN_BYTES = 16
_SHOWN_TERMS = 6
_ROUNDING = {"float16": 2**-10, "bfloat16": 2**-7, "float32": 2**-23, "float64": 2**-52}


@attrs.define
class Snapshots:
    """By (launch, rank): the input as the launch found it, and the output as its host read it."""

    inputs: dict[tuple[int, int], Content] = attrs.field(factory=dict)
    outputs: dict[tuple[int, int], Content] = attrs.field(factory=dict)
    finished: set[tuple[int, int]] = attrs.field(factory=set)


def buffer_sizes(expect: Expectation, ranks: int) -> tuple[int, int]:
    """Bytes of one rank's input and of its output."""
    return (
        expect.size * (ranks if expect.collective in ("alltoall", "reducescatter") else 1),
        expect.size * (ranks if expect.collective in ("alltoall", "allgather") else 1),
    )


def judge(case: BoundCaseIR, snapshots: Snapshots, *, trustworthy: bool) -> tuple[Verdict, list[Diagnostic]]:
    """`trustworthy` is false if an unknown action may have changed memory."""
    launches = [launch for launch in case.launches if launch.expect]
    if not launches:
        return "unchecked", []
    if not trustworthy:
        return "unproved", []
    verdict: Verdict = "proved"
    notes: list[Diagnostic] = []
    for launch in launches:
        if any((launch.number, rank) not in snapshots.finished for rank in range(case.ranks)):
            return "unproved", notes
        differences = list(_differences(launch, case.ranks, snapshots))
        wrong = [found for found in differences if found.code == "wrong_result"]
        if wrong:
            return "wrong", [attrs.evolve(wrong[0], count=len(wrong))]
        if differences and not notes:
            verdict, notes = "unproved", [attrs.evolve(differences[0], count=len(differences))]
    return verdict, notes


def _differences(launch: Launch, ranks: int, snapshots: Snapshots) -> Iterator[Diagnostic]:
    expect = launch.expect
    assert expect is not None
    inputs = [snapshots.inputs.get((launch.number, rank), []) for rank in range(ranks)]
    same_everywhere = expect.collective in ("allgather", "allreduce", "broadcast")
    shared = _expected(expect, inputs, 0) if same_everywhere else []
    for rank in range(ranks):
        found = snapshots.outputs.get((launch.number, rank))
        if found is None:
            continue
        wanted = shared if same_everywhere else _expected(expect, inputs, rank)
        place = (Place("output read by the host", launch.number, rank, pipe="host"),)
        where = f"after launch {launch.number}, rank {rank}'s output"
        size = buffer_sizes(expect, ranks)[1]
        if size_of(found) != size or size_of(wanted) != size:
            yield Diagnostic(
                "wrong_result", "error", f"{where} or an input is smaller than the collective needs", place
            )
            continue
        yield from _first_difference(expect, ranks, merged(found), wanted, where, place)


def _expected(expect: Expectation, inputs: list[Content], rank: int) -> Content:
    if expect.collective == "broadcast":
        return inputs[expect.root or 0]
    if expect.collective in ("alltoall", "reducescatter"):
        inputs = [cut(content, rank * expect.size, expect.size) for content in inputs]
    if expect.collective in ("allgather", "alltoall"):
        return [piece for content in inputs for piece in content]
    op, dtype = expect.op or "sum", DTYPES[expect.dtype or "float32"]
    if all(len(content) == 1 and type(content[0][0]) is Input for content in inputs):
        return [reduction_of(op, dtype, [content[0][:2] for content in inputs], expect.size)]
    return reduce(lambda total, term: reduce_lanes(op, dtype, total, term), inputs)


def _first_difference(
    expect: Expectation, ranks: int, found: Content, wanted: Content, where: str, place: tuple[Place, ...]
) -> Iterator[Diagnostic]:
    position = 0
    unproved = None
    for got, due in aligned(found, wanted):
        length = got[2]
        if not _same(got, due):
            skip = _equal_prefix(expect, ranks, got, due)
            if skip < length:
                got, due = cut([got], skip, length)[0], cut([due], skip, length)[0]
                span = f"bytes {position + skip} to {position + length - 1}"
                text = f"{where} {span} hold {describe(got)}; {expect.collective} needs {describe(due)}"
                if type(got[0]) is not Computed:
                    yield Diagnostic("wrong_result", "error", text, place)
                    return
                unproved = unproved or Diagnostic("unproved_result", "error", text, place)
        position += length
    if unproved:
        yield unproved


def _same(got: Piece, due: Piece) -> bool:
    return got == due and type(got[0]) not in (Undefined, Computed) or _same_modulo_sign(got, due)


def _same_modulo_sign(got: Piece, due: Piece) -> bool:
    """A wrapping sum has the same bits whether its lanes are called signed or unsigned."""
    left, right = got[0], due[0]
    if type(left) is not Reduction or type(right) is not Reduction:
        return False
    integers = {left.dtype.kind, right.dtype.kind} <= {"signed", "unsigned"} and left.dtype.size == right.dtype.size
    return integers and left.op == right.op == "sum" and left.terms == right.terms and got[1] == due[1]


def _equal_prefix(expect: Expectation, ranks: int, got: Piece, due: Piece) -> int:
    """How many bytes agree by value, where the case supplied the data. Float sums may differ by rounding."""
    left, right = known_bytes([got]), known_bytes([due])
    if left is None or right is None:
        return 0
    if left == right:
        return len(left)
    dtype = DTYPES[expect.dtype] if expect.dtype in _ROUNDING and expect.op == "sum" else DTYPES["uint8"]
    for at in range(0, len(left), dtype.size):
        first, second = left[at : at + dtype.size], right[at : at + dtype.size]
        if first != second:
            numbers = [dtype.decode(int.from_bytes(data, "little")) for data in (first, second)]
            if not math.isclose(*numbers, rel_tol=_ROUNDING.get(dtype.name, 0) * ranks):
                return at
    return len(left)


def describe(piece: Piece) -> str:
    source, offset, length = piece
    if type(source) is Reduction:
        terms = Counter(_describe_term(term, offset + shift) for term, shift in source.terms)
        shown = [text if count == 1 else f"{count} times {text}" for text, count in terms.items()]
        more = f" and {len(shown) - _SHOWN_TERMS} more" if len(shown) > _SHOWN_TERMS else ""
        listed = ", ".join(shown[:_SHOWN_TERMS]) + more
        return f"the {source.dtype.name} {source.op} of {len(source.terms)} terms ({listed})"
    if isinstance(source, (Input, Undefined, Computed)):
        return _describe_term(source, offset)
    data = known_bytes([(source, offset, min(length, _SHOWN_BYTES))])
    return "partly undefined bytes" if data is None else f"the constant bytes {data.hex(' ')}"


def _describe_term(source: Source, offset: int) -> str:
    if type(source) is Input:
        return f"rank {source.rank}'s {source.region} from byte {offset} (launch {source.launch})"
    if type(source) is Undefined:
        return f"undefined data ({source.origin})"
    if type(source) is Computed:
        return f"a value that CLT does not follow ({source.origin})"
    return "a partial result" if type(source) is Reduction else "a constant"
