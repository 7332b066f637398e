import pytest
from hypothesis import given, strategies as st
from support.intrinsics import core_of

from clt_core.plugin import IntrinsicFault
from clt_core.plugin.testing import bursts_of, check_decoder
from clt_dav_c220.decoder import DECODER

LOAD, STORE, COPY = "gm_to_local", "local_to_gm", "local_to_local"


def decode(direction, *words, dtype="uint8"):
    return core_of("c220", MOV_PAD_VAL=0xAB).decode(DECODER.id, *words, direction=direction, dtype=dtype)


def pack(*fields):
    """An encoder that shares nothing with the decoder: (value, width) from the lowest bit, joined as text."""
    return int("".join(format(value, f"0{width}b") for value, width in reversed(fields)), 2)


def evenly(count, source_pitch, destination_pitch):
    return [(index * source_pitch, index * destination_pitch) for index in range(count)]


@pytest.mark.parametrize(
    ("direction", "words", "dtype", "length", "bursts", "right_pad"),
    [
        (COPY, [3377699720790080], "uint8", 128, evenly(4, 128, 512), 0),
        (STORE, [65552], "uint8", 32, [(0, 0)], 0),
        (LOAD, [16777232], "uint8", 8192, [(0, 0)], 0),
        (LOAD, [281492156710960], "uint8", 64, evenly(3, 192, 96), 0),
        (STORE, [262160, 0], "uint32", 4, [(0, 0)], 0),
        (LOAD, [262160, 0], "uint32", 4, [(0, 0)], 28),
        (STORE, [524304, 0], "uint32", 8, [(0, 0)], 0),
        (STORE, [2621472, 103079215104], "uint32", 40, evenly(2, 64, 64), 0),
        (LOAD, [18014398516035600, 0], "uint32", 100, [(0, 0)], 28),
    ],
)
def test_worked_descriptors(direction, words, dtype, length, bursts, right_pad):
    move = decode(direction, *words, dtype=dtype)
    assert (move.length, bursts_of(move), move.left_pad, move.right_pad) == (length, bursts, 0, right_pad)


def test_the_filler_is_the_pad_value_only_when_a_pad_count_is_given():
    assert decode(LOAD, 18014398516035600, 0, dtype="uint32").pad_value == 0xAB
    assert decode(LOAD, 262160, 0, dtype="uint32").pad_value is None


def unsigned(width, low=0):
    return st.integers(low, 2**width - 1)


@given(st.sampled_from([LOAD, STORE, COPY]), unsigned(4), unsigned(12), unsigned(16, 1), unsigned(16), unsigned(16))
def test_plain_round_trip(direction, sid, count, blocks, source_gap, destination_gap):
    move = decode(direction, pack((sid, 4), (count, 12), (blocks, 16), (source_gap, 16), (destination_gap, 16)))
    assert move.length == 32 * blocks
    assert bursts_of(move) == evenly(count, 32 * (blocks + source_gap), 32 * (blocks + destination_gap))


@given(st.sampled_from([1, 2, 4]), unsigned(12), unsigned(19, 1), unsigned(32), unsigned(32), *[st.integers(0, 32)] * 2)
def test_align_round_trip(element, count, elements, gm_gap, local_gap, left_bytes, right_bytes):
    length, left, right, dtype = element * elements, left_bytes // element, right_bytes // element, f"uint{8 * element}"
    shape = pack((0, 4), (count, 12), (length, 21), (0, 11), (left, 6), (right, 6))

    load = decode(LOAD, shape, pack((gm_gap, 32), (local_gap, 32)), dtype=dtype)
    written = (length + (left + right) * element + 31) // 32 * 32
    assert (load.length, load.left_pad, load.left_pad + length + load.right_pad) == (length, left * element, written)
    assert bursts_of(load) == evenly(count, length + gm_gap, written + 32 * local_gap)

    store = decode(STORE, shape, pack((local_gap, 32), (gm_gap, 32)), dtype=dtype)
    assert (store.length, store.left_pad, store.right_pad) == (length, 0, 0)
    assert bursts_of(store) == evenly(count, (length + 31) // 32 * 32 + 32 * local_gap, length + gm_gap)


@pytest.mark.parametrize(
    ("word", "message"), [(1 << 4 | 6 << 16, "whole number"), (1 << 4 | 4 << 16 | 9 << 48, "36 bytes on the left")]
)
def test_illegal_descriptors_fault(word, message):
    with pytest.raises(IntrinsicFault, match=message):
        decode(LOAD, word, 0, dtype="uint32")


@pytest.mark.parametrize(("direction", "words"), [(LOAD, 1), (STORE, 1), (COPY, 1), (LOAD, 2), (STORE, 2)])
def test_any_word_decodes_or_faults(direction, words):
    options = {"direction": direction, "dtype": "uint16"}
    check_decoder(DECODER, core_of("c220").dialect, options, words=words, examples=150)
