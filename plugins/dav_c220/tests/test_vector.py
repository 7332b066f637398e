import math

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from support.intrinsics import ONES, core_of, get, put

from clt_core.plugin import DTYPES, IntrinsicFault, KernelFault, known_bytes, load_dialect
from clt_core.plugin.testing import RecordingCore, check_dialect
from clt_core.values.content import Input, Reduction, Scaled

FILL, DUPLICATE, BINARY = 72057628397666305, 72057628397731841, 72066424624972033
UNARY = 1 << 56 | 8 << 40 | 8 << 32 | 1 << 16 | 1


def bit_mode(low=ONES, high=ONES):
    return core_of("c220", CTRL=0, MASK0=low, MASK1=high)


def count_mode(count):
    return core_of("c220", CTRL=1 << 56, MASK0=count)


@pytest.mark.parametrize("examples", [1, pytest.param(20, marks=pytest.mark.matrix)])
def test_the_dialect_conforms(examples):
    check_dialect(core_of("c220").dialect, examples=examples)


def test_the_high_bits_of_a_repeat_stride_stand_apart():
    core = bit_mode(1, 0)
    core.call("MOVEV.s32", 0, 7, 2 << 56 | 0xA << 52 | 0xBC << 32 | 1)
    assert get(core, 0xABC * 32, "i", 2) == [7, None]


@pytest.mark.parametrize("config", [FILL, DUPLICATE])
def test_a_fill_covers_one_whole_repeat(config):
    core = bit_mode()
    core.call("MOVEV.s32", 64, 0x1_0000_0007, config)
    assert get(core, 60, "i", 66) == [None, *[7] * 64, None]


def test_a_fill_writes_only_the_lanes_of_the_mask():
    core = bit_mode(0b1101, 1 << 63)
    core.call("MOVEV.u16", 0, 9, FILL)
    assert [lane for lane, value in enumerate(get(core, 0, "H", 129)) if value == 9] == [0, 2, 3, 127]


def test_count_mode_ignores_the_repeat_and_costs_one_range():
    core = count_mode(40_001)
    core.call("MOVEV.s32", 0, 5, FILL & ~(0xFF << 56))
    assert len(core.read(0, 4 * 40_001)) == 1
    assert get(core, 4 * 40_000, "i", 2) == [5, None]


@pytest.mark.parametrize(("core", "config"), [(bit_mode(), 8 << 32 | 1), (bit_mode(0), FILL), (count_mode(0), FILL)])
def test_an_operation_without_lanes_does_nothing(core, config):
    core.call("MOVEV.s32", 0, 5, config)
    assert core.calls == []


@pytest.mark.parametrize(("registers", "what"), [({"MASK0": ONES}, "mask mode"), ({"CTRL": 0}, "vector mask")])
def test_a_mask_that_was_never_set_is_not_guessed(registers, what):
    with pytest.raises(KernelFault, match=what) as fault:
        core_of("c220", **registers).call("MOVEV.s32", 0, 5, FILL)
    assert fault.value.code == "path_underdetermined"


def test_operands_must_be_block_aligned():
    with pytest.raises(IntrinsicFault, match="misaligned"):
        bit_mode().call("VADD.s32", 0, 256, 516, BINARY)


def test_a_float_of_another_width_is_refused():
    with pytest.raises(IntrinsicFault, match="declared as i16"):
        bit_mode().call("MOVEV.f32", 0, 0, FILL, signature="void (local, i16, i64)")


@pytest.mark.parametrize(("name", "op"), [("VADD", "sum"), ("VMAX", "max"), ("VMIN", "min")])
def test_a_contiguous_reduction_of_inputs_is_one_provable_range(name, op):
    core, left, right = count_mode(10_000), Input(0, "x", 1), Input(1, "x", 1)
    core.write(0, [(left, 0, 40_000), (right, 0, 40_000)])
    core.call(f"{name}.f32", 0, 0, 40_000, BINARY)
    assert core.read(0, 40_000) == [(Reduction(op, DTYPES["float32"], ((left, 0), (right, 0))), 0, 40_000)]
    assert core.calls == [("compute", "V", True)]


@pytest.mark.parametrize(("name", "scalar", "copies"), [("VADDS", 0, True), ("VMULS", 1, True), ("VMULS", 2, False)])
def test_an_identity_keeps_symbolic_data(name, scalar, copies):
    core, data = count_mode(64), [(Input(0, "x", 1), 0, 256)]
    core.write(0, data)
    core.call(f"{name}.s32", 256, 0, scalar, UNARY)
    assert core.read(256, 256) == data if copies else isinstance(core.read(256, 256)[0][0], Scaled)


@pytest.mark.parametrize(
    ("name", "code", "scalar", "expected"),
    [
        ("VADDS.s16", "h", 32767, [32764, -32765]),
        ("VMULS.s32", "i", ONES, [3, -4]),
        ("VMAXS.f16", "e", 0x3C00, [1.0, 4.0]),
        ("VMINS.f32", "f", 0x3F800000, [-3.0, 1.0]),
    ],
)
def test_operations_with_a_scalar(name, code, scalar, expected):
    core = count_mode(2)
    put(core, 0, code, [-3, 4])
    core.call(name, 32, 0, scalar, UNARY)
    assert get(core, 32, code, 3) == [*expected, None]


OPERATIONS = {"VADD": np.add, "VSUB": np.subtract, "VMUL": np.multiply, "VMAX": np.maximum, "VMIN": np.minimum}
OPERANDS = st.tuples(st.integers(0, 24), st.sampled_from([1, 1, 1, 2, 3]), st.sampled_from([8, 8, 8, 0, 1, 16]))


@settings(max_examples=120, deadline=None)
@given(
    st.sampled_from(sorted(OPERATIONS)),
    st.sampled_from([2, 4]),
    st.lists(OPERANDS, min_size=3, max_size=3),
    st.integers(1, 3),
    st.one_of(st.just(2**128 - 1), st.integers(0, 2**128 - 1), st.integers(1, 128).map(lambda n: 2**n - 1)),
    st.none() | st.integers(1, 190),
)
def test_binary_operations_agree_with_a_lane_by_lane_model(name, size, operands, repeats, mask, count):
    """The operands may overlap in any way."""
    memory = np.random.default_rng(0).integers(-30_000, 30_000, 4096 // size).astype(f"<i{size}")
    core = bit_mode(mask & ONES, mask >> 64) if count is None else count_mode(count)
    put(core, 0, "hi"[size // 4], memory.tolist())
    config = int.from_bytes(bytes([o[1] for o in operands] + [o[2] for o in operands] + [0, repeats]), "little")
    core.call(f"{name}.s{8 * size}", *(32 * start for start, _, _ in operands), config)

    per_block = 32 // size
    lanes = 8 * per_block
    for repeat in range(repeats if count is None else math.ceil(count / lanes)):
        active = [n for n in range(lanes) if (mask >> n & 1 if count is None else repeat * lanes + n < count)]
        to, left, right = (
            [(start + repeat * stride + n // per_block * step) * per_block + n % per_block for n in active]
            for start, step, stride in operands
        )
        memory[to] = OPERATIONS[name](memory[left], memory[right])
    assert known_bytes(core.read(0, 4096)) == memory.tobytes()


def test_a_copy_with_a_source_block_stride_of_zero_broadcasts_a_block():
    core = bit_mode()
    put(core, 0, "I", range(8))
    core.call("VCOPY.u32", 256, 0, FILL)
    assert get(core, 256, "I", 64) == [*range(8)] * 8


def test_a_widening_conversion_reads_half_a_repeat():
    core = bit_mode()
    put(core, 0, "e", range(128))
    core.call("VCONV.f162f32.v220", 512, 0, 2 << 56 | 4 << 40 | 8 << 32 | 1 << 16 | 1)
    assert get(core, 512, "f", 129) == [*range(128), None]


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("r", [2, 4, -2, 2**31 - 1, 0]),
        ("a", [3, 4, -3, 2**31 - 1, 0]),
        ("f", [2, 3, -3, 2**31 - 1, 0]),
        ("c", [3, 4, -2, 2**31 - 1, 0]),
        ("z", [2, 3, -2, 2**31 - 1, 0]),
    ],
)
def test_rounding_to_integers(mode, expected):
    core = count_mode(5)
    put(core, 0, "f", [2.5, 3.5, -2.5, math.inf, math.nan])
    core.call(f"VCONV.f322s32{mode}.v220", 32, 0, UNARY)
    assert get(core, 32, "i", 5) == expected


def test_a_dialect_may_bind_the_handlers_of_the_first_release(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(
        "extends: ascend-dav-c220-vec/v1\n"
        "selectors:\n"
        "  - {match: MINUS, handler: c220_vector_binary, signature: 'void (local, local, local, i64)',\n"
        "     options: {op: subtract, dtype: uint32}}\n"
        "  - {match: DOWN, handler: c220_vector_convert, signature: 'void (local, local, i64)',\n"
        "     options: {from: float32, to: int32, rounding: f}}\n"
    )
    core = RecordingCore(load_dialect(path))
    core.registers.update(CTRL=1 << 56, MASK0=2)
    put(core, 0, "f", [2.5, -2.5])
    put(core, 32, "i", [1, 1])
    core.call("DOWN", 0, 0, UNARY)
    core.call("MINUS", 0, 0, 32, BINARY)
    assert get(core, 0, "i", 2) == [1, -4]
