import itertools

import pytest
from hypothesis import given, strategies as st
from support.intrinsics import core_of

from clt_core.plugin import IntrinsicFault, KernelFault
from clt_core.plugin.testing import bursts_of, check_decoder
from clt_dav_c310.decoders import DECODERS

LOAD, STORE, COPY = "gm_to_local", "local_to_gm", "local_to_local"
ALIGN, ND = DECODERS


def decode(direction, *words, dtype="uint8", core=None):
    return (core or core_of("c310", MOV_PAD_VAL=0xAB)).decode(ALIGN.id, *words, direction=direction, dtype=dtype)


def word(*fields):
    """An encoder that shares nothing with the decoder: (highest bit, lowest bit, value), as a manual lists them."""
    bits = ["0"] * 64
    for high, low, value in fields:
        bits[63 - high : 64 - low] = format(value, f"0{high - low + 1}b")
    return int("".join(bits), 2)


def shape(count, length, left=0, right=0, constant=0, policy=0):
    return word((24, 4, count), (45, 25, length), (51, 46, left), (57, 52, right), (58, 58, constant), (63, 60, policy))


def strides(in_gm, in_local):
    return word((39, 0, in_gm), (60, 40, in_local))


@pytest.mark.parametrize("direction", [LOAD, STORE])
@pytest.mark.parametrize(
    ("words", "count", "length"),
    [
        ((288230377225461760, 35184372088864), 512, 32),
        ((288230376688582672, 17592186044432), 1, 16),
        ((4294967808, 140737488355456), 32, 128),
        ((274877906960, 0), 1, 8192),
    ],
)
def test_worked_descriptors(direction, words, count, length):
    move = decode(direction, *words)
    assert (move.length, bursts_of(move)) == (length, [(index * length,) * 2 for index in range(count)])
    assert move.right_pad + move.tail_pad == (16 if (direction, length) == (LOAD, 16) else 0)


@pytest.mark.parametrize(
    ("descriptor", "length", "bursts"),
    [
        (65537, 32, [(0, 0)]),
        (262146, 128, [(0, 0), (128, 128)]),
        (word((15, 0, 2), (31, 16, 1), (47, 32, 2), (63, 48, 4)), 32, [(0, 0), (96, 160)]),
    ],
)
def test_local_moves(descriptor, length, bursts):
    move = decode(COPY, descriptor)
    assert (move.length, bursts_of(move)) == (length, bursts)


def test_the_worked_loop_size_is_three_inner_by_two_outer():
    core = core_of("c310")
    core.call("SET.LOOP.SIZE.OUTTOUB", 4194307)
    core.call("SET.LOOP1.STRIDE.OUTTOUB", strides(100, 32))
    core.call("SET.LOOP2.STRIDE.OUTTOUB", strides(1000, 128))
    expected = [(0, 0), (100, 32), (200, 64), (1000, 128), (1100, 160), (1200, 192)]
    assert bursts_of(decode(LOAD, shape(1, 32), 0, core=core)) == expected
    assert bursts_of(decode(STORE, shape(1, 32), 0, core=core)) == [(0, 0)]


LEVELS = st.tuples(st.integers(1, 5), st.integers(0, 2**40 - 1), st.integers(0, 2**16 - 1).map(lambda n: 32 * n))


@given(st.booleans(), st.integers(1, 2**21 - 1), LEVELS, LEVELS, LEVELS, st.integers(0, 15))
def test_round_trip_with_loops(loads, length, burst, inner, outer, policy):
    core, suffix = core_of("c310"), "OUTTOUB" if loads else "UBTOOUT"
    core.call(f"SET.LOOP.SIZE.{suffix}", word((20, 0, inner[0]), (42, 21, outer[0])))
    core.call(f"SET.LOOP1.STRIDE.{suffix}", strides(*inner[1:]))
    core.call(f"SET.LOOP2.STRIDE.{suffix}", strides(*outer[1:]))
    move = decode(LOAD if loads else STORE, shape(burst[0], length, policy=policy), strides(*burst[1:]), core=core)
    gm_then_local = [
        tuple(k * outer[side] + j * inner[side] + i * burst[side] for side in (1, 2))
        for k, j, i in itertools.product(range(outer[0]), range(inner[0]), range(burst[0]))
    ]
    assert move.length == length
    assert bursts_of(move) == (gm_then_local if loads else [pair[::-1] for pair in gm_then_local])


@given(st.sampled_from([1, 2, 4]), st.integers(1, 1000), st.integers(0, 8), st.integers(0, 8), st.booleans())
def test_round_trip_with_padding(element, elements, left, right, constant):
    words = shape(2, element * elements, left, right, constant), strides(5000, 8192)
    move = decode(LOAD, *words, dtype=f"uint{8 * element}")
    written = ((left + elements + right) * element + 31) // 32 * 32
    assert (move.left_pad, move.left_pad + move.length + move.right_pad) == (left * element, written)
    assert move.pad_value == (0xAB if constant and written > move.length else None)


def test_compact_mode_fills_after_the_last_burst_only():
    core = core_of("c310")
    move = decode(LOAD, shape(3, 48), strides(64, 48), core=core)
    assert (bursts_of(move), move.right_pad, move.tail_pad) == ([(0, 0), (64, 48), (128, 96)], 0, 16)
    assert core.assumed == {"compact_filler"}


@pytest.mark.parametrize(("count", "assumed"), [(4095, set()), (4096, {"long_burst_count"})])
def test_a_count_above_the_documented_maximum_is_an_assumption(count, assumed):
    core = core_of("c310")
    assert len(bursts_of(decode(STORE, shape(count, 32), strides(32, 32), core=core))) == count
    assert core.assumed == assumed


@pytest.mark.parametrize(
    ("words", "registers", "message"),
    [
        ((shape(2, 32), strides(64, 48)), {}, "local stride 48"),
        ((shape(1, 32, right=33), 0), {}, "pad of 33 bytes"),
        ((shape(2, 8, left=1), strides(8, 8)), {}, "compact"),
        ((shape(1, 8, left=1), 0), {"LOOP_SIZE_OUTTOUB": 2 | 1 << 21, "LOOP1_STRIDE_OUTTOUB": 0}, "combined"),
        ((shape(1, 8), 0), {"LOOP_SIZE_OUTTOUB": 2 | 1 << 21, "LOOP1_STRIDE_OUTTOUB": 8 << 40}, "LOOP1, 8"),
        ((shape(1, 8), 0), {"LOOP_SIZE_OUTTOUB": 1 | 1 << 42}, "count of LOOP2"),
        ((shape(1, 8), 0), {"LOOP_SIZE_OUTTOUB": 2 | 1 << 21}, "stride of LOOP1 depends on"),
    ],
)
def test_illegal_descriptors_fault(words, registers, message):
    with pytest.raises(KernelFault, match=message):
        decode(LOAD, *words, core=core_of("c310", **registers))


def test_a_multi_dimensional_move_transposes():
    core = core_of("c310", PAD_CNT_NDDMA=0)
    core.call("SET.LOOP0.STRIDE.NDDMA", word((19, 0, 1), (59, 20, 2)))
    core.call("SET.LOOP4.STRIDE.NDDMA", word((19, 0, 3), (59, 20, 1)))
    words = word((23, 4, 3), (43, 24, 1), (63, 44, 1)), word((19, 0, 1), (39, 20, 2))
    move = core.decode(ND.id, *words, direction=LOAD, dtype="uint16")
    assert (move.length, bursts_of(move)) == (2, [(0, 0), (4, 2), (8, 4), (2, 6), (6, 8), (10, 10)])
    with pytest.raises(IntrinsicFault, match="padding"):
        core.decode(ND.id, words[0], words[1] | 1 << 40, direction=LOAD, dtype="uint16")


@pytest.mark.parametrize(
    ("decoder", "direction", "words"), [(ALIGN, LOAD, 2), (ALIGN, STORE, 2), (ALIGN, COPY, 1), (ND, LOAD, 2)]
)
def test_any_word_decodes_or_faults(decoder, direction, words):
    check_decoder(decoder, core_of("c310").dialect, {"direction": direction, "dtype": "uint16"}, words=words)
