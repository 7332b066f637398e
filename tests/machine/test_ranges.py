"""Range arithmetic against plain bytes and numpy."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from clt_core.machine.memory.ranges import Ranges, content_of
from clt_core.machine.record.geometry import footprint, offsets, simplified
from clt_core.plugin import DTYPES, Move, concrete, cut, known_bytes, reduce_lanes
from clt_core.values.content import ZEROS, Fill, Input, Undefined, merged

SIZE = 64
spans = st.integers(0, SIZE - 1).flatmap(lambda start: st.tuples(st.just(start), st.integers(1, SIZE - start)))


@given(st.lists(st.tuples(spans, spans, st.binary(min_size=SIZE, max_size=SIZE), st.booleans())))
def test_ranges_behave_as_bytes_and_remember_their_writers(steps):
    ranges, model, writers = Ranges(SIZE, ZEROS, -1), bytearray(SIZE), [-1] * SIZE
    for number, ((start, length), (source, available), data, copies) in enumerate(steps):
        length = min(length, available)
        content = content_of(ranges.read(source, length)) if copies else concrete(data[:length])
        model[start : start + length] = model[source : source + length] if copies else data[:length]
        writers[start : start + length] = [number] * length
        ranges.write(start, content, number)
    cells = ranges.read(0, SIZE)
    assert known_bytes(content_of(cells)) == bytes(model)
    assert [writer for start, end, _, _, writer in cells for _ in range(start, end)] == writers


@st.composite
def operands(draw):
    """Pieces of every kind whose values are known, cut without regard to lanes."""
    content = []
    for _ in range(draw(st.integers(1, 4))):
        data = draw(st.binary(min_size=SIZE, max_size=SIZE))
        rank = int.from_bytes(data)  # inputs with different values must be different inputs
        source = draw(st.sampled_from([Input(rank, "input", 1, data), concrete(data)[0][0], Fill(data[:2]), ZEROS]))
        content.append((source, *draw(spans)))
    return cut(content * SIZE, 0, SIZE)


@pytest.mark.parametrize(("op", "function"), [("sum", np.add), ("max", np.maximum), ("min", np.minimum)])
@given(st.lists(operands(), min_size=2, max_size=4), st.sampled_from(["int8", "uint16", "int32", "int64"]))
def test_reductions_have_the_values_that_numpy_gives(op, function, terms, dtype):
    total, expected = terms[0], np.frombuffer(known_bytes(terms[0]), dtype)
    for term in terms[1:]:
        total = reduce_lanes(op, DTYPES[dtype], total, term)
        expected = function(expected, np.frombuffer(known_bytes(term), dtype))
    assert known_bytes(total) == expected.tobytes()


@given(st.permutations(range(5)), st.integers(1, 15))
def test_a_symbolic_sum_does_not_depend_on_order_or_chunking(order, lanes):
    def total(ranks, start, length):
        result = [(ZEROS, 0, length)]
        for rank in ranks:
            result = reduce_lanes("sum", DTYPES["float32"], result, [(Input(rank, "input", 1), start, length)])
        return result

    split = 4 * lanes
    assert merged(total(order, 0, split) + total(order[::-1], split, SIZE - split)) == total(range(5), 0, SIZE)


def test_an_undefined_term_makes_the_sum_undefined():
    ((source, _, length),) = reduce_lanes(
        "sum", DTYPES["int32"], [(Undefined("x"), 0, 8)], [(Input(0, "input", 1), 0, 8)]
    )
    assert (source, length) == (Undefined("x"), 8)


@given(st.integers(1, 4), st.lists(st.tuples(st.integers(1, 3), st.integers(0, 8), st.integers(0, 8)), max_size=3))
def test_merging_bursts_moves_the_same_bytes(length, dimensions):
    def addresses(run, shape):
        return [start + byte for start in offsets(shape) for byte in range(run)]

    move = Move(length, tuple(row[:2] for row in dimensions), tuple(row[::2] for row in dimensions))
    short = simplified(move)
    assert addresses(short.length, short.source) == addresses(length, move.source)
    assert addresses(short.length, short.destination) == addresses(length, move.destination)
    assert addresses(*footprint(length, move.source)) == addresses(length, move.source)
