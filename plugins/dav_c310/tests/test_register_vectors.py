import pytest
from hypothesis import given, settings, strategies as st
from support.intrinsics import assumed, codes, core_of, get, put, run_kernel

from clt_core.plugin import IntrinsicFault, KernelFault, Register, from_content
from clt_core.plugin.testing import check_dialect
from clt_core.values.content import Computed, Input


def lanes_on(predicate, size):
    bits = from_content(predicate.content)
    return [bit // size for bit in range(256) if bits >> bit & 1]


def load(core, address):
    return core.call("vldsx1.v64i32", address, 0, 0, 0)


def store(core, vector, address, predicate=None):
    core.call("vstsx1.v64i32", vector, address, 0, 2, 0, predicate or core.call("pset.b32", 0))


@pytest.mark.parametrize("examples", [1, pytest.param(20, marks=pytest.mark.matrix)])
def test_the_dialect_conforms(examples):
    check_dialect(core_of("c310").dialect, examples=examples)


@pytest.mark.parametrize(
    ("name", "pattern", "size", "count"),
    [("b8", 0, 1, 256), ("b16", 3, 2, 3), ("b32", 5, 4, 8), ("b8", 9, 1, 128), ("b32", 9, 4, 64), ("b16", 15, 2, 0)],
)
def test_predicate_patterns(name, pattern, size, count):
    core = core_of("c310")
    assert lanes_on(core.call(f"pset.{name}", pattern), size) == [*range(count)]
    assert lanes_on(core.call(f"pge.{name}", pattern, 0), size) == [*range(count)]


@pytest.mark.parametrize(("count", "lanes", "left"), [(0, 0, 0), (5, 5, 0), (64, 64, 0), (100, 64, 36)])
def test_the_first_lanes_and_the_count_that_is_left(count, lanes, left):
    predicate, remaining = core_of("c310").call("plt.b32.v300", count)
    assert (lanes_on(predicate, 4), remaining) == ([*range(lanes)], left)


def test_predicates_interleave_and_back():
    core = core_of("c310")
    low, high = core.call("pintlv.b32", core.call("plt.b32.v300", 34)[0], core.call("pset.b32", 1))
    assert (lanes_on(low, 4), lanes_on(high, 4)) == ([0, 1, *range(2, 64, 2)], [0, 2])
    assert [lanes_on(half, 4) for half in core.call("pdintlv.b32", low, high)] == [[*range(34)], [0]]


def test_a_masked_store_at_a_signed_byte_offset():
    core = core_of("c310")
    put(core, 0, "i", range(72))
    vector = core.call("vldsx1.v64i32", 64, 2**32 - 32, 0, 0)
    core.call("vstsx1.v64i32", vector, 512, 32, 2, 0, core.call("pset.b32", 3))
    assert get(core, 540, "i", 5) == [None, 8, 9, 10, None]


@pytest.mark.parametrize(("distribution", "code"), [(1, "b"), (2, "h"), (3, "i")])
def test_a_broadcast_load_and_a_single_store(distribution, code):
    core, size = core_of("c310"), 1 << distribution - 1
    put(core, 0, code, [1, -2])
    vector = core.call("vldsx1.v64i32", 0, size, distribution, 0)
    store(core, vector, 256)
    core.call("vstsx1.v64i32", vector, 512, size, distribution + 2, 0, core.call("pset.b8", 0))
    assert get(core, 256, code, 256 // size) == [-2] * (256 // size)
    assert get(core, 512, code, 3) == [None, -2, None]


def test_plain_tuples_stand_for_registers():
    core = core_of("c310")
    core.call("vstsx1.v256i8", tuple(range(256)), 0, 0, 0, 0, (0b101,) + (0,) * 31)
    assert get(core, 0, "B", 4) == [0, None, 2, None]


def test_a_misaligned_load_faults_and_an_unlisted_distribution_is_not_guessed():
    with pytest.raises(IntrinsicFault, match="misaligned"):
        load(core_of("c310"), 16)
    with pytest.raises(KernelFault, match="no selector"):
        core_of("c310").call("vldsx1.v64i32", 0, 0, 21, 0)


def test_fills():
    core = core_of("c310")
    store(core, core.call("vdups.z.v64i32", 7, core.call("pset.b32", 2), 1), 0)
    store(core, core.call("vbr.v128f16", 0x3C00), 256)
    assert get(core, 0, "i", 64) == [7, 7] + [0] * 62
    assert get(core, 256, "e", 128) == [1.0] * 128


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        ("vadd.s.x.v64i32", "i", [2, -1]),
        ("vadd.v64f32.x", "f", [2.0, -1.0]),
        ("vsub.u.x.v64i32", "i", [-8, 3]),
        ("vmul.s.x.v64f32", "f", [-15.0, -2.0]),
        ("vmax.s.x.v128i16", "h", [5, 1]),
        ("vmax.u.x.v128i16", "h", [-3, -2]),
        ("vmin.s.x.v256i8", "b", [-3, -2]),
        ("vmin.v64u32.x", "i", [5, 1]),
        ("vmax.s.x.v128f16", "e", [5.0, 1.0]),
        ("vmin.s.x.v32i64", "q", [-3, -2]),
    ],
)
def test_arithmetic_leaves_inactive_lanes_undefined(name, code, expected):
    core, size = core_of("c310"), {"b": 1, "h": 2, "e": 2, "q": 8}.get(code, 4)
    put(core, 0, code, [-3, 1, 9])
    put(core, 256, code, [5, -2, 9])
    store(core, core.call(name, load(core, 0), load(core, 256), core.call("plt.b8.v300", 2 * size)[0]), 512)
    assert get(core, 512, code, 3) == [*expected, None]
    assert "inactive_lanes_undefined" in core.assumed
    assert ("native_64_bit_lanes" in core.assumed) == (size == 8)


WIDE = st.integers(0, 2**64 - 1) | st.sampled_from([2**32 - 1, 2**64 - 1, 1])


@settings(max_examples=25, deadline=None)
@given(st.lists(st.tuples(WIDE, WIDE), min_size=1, max_size=64), st.booleans())
def test_a_carry_chain_adds_64_bit_numbers(pairs, spilled):
    core = core_of("c310")
    for address, numbers in zip((0, 512), zip(*pairs)):
        put(core, address, "Q", numbers)
    active, _ = core.call("plt.b32.v300", len(pairs))
    left, right = (core.call("vdintlv.v64i32", load(core, at), load(core, at + 256)) for at in (0, 512))
    low, carry = core.call("vaddc.v64u32", left[0], right[0], active)
    carry = Register(list(carry.content)) if spilled else carry
    high, overflow = core.call("vaddcs.v64u32", left[1], right[1], carry, active)
    for address, half in zip((1024, 1280), core.call("vintlv.v64i32", low, high)):
        store(core, half, address)
    assert get(core, 1024, "Q", len(pairs)) == [(a + b) % 2**64 for a, b in pairs]
    assert lanes_on(overflow, 4) == [lane for lane, (a, b) in enumerate(pairs) if a + b >= 2**64]


def test_a_carry_that_lost_its_history_proves_nothing():
    core = core_of("c310")
    data, active = Register([(Input(0, "x", 1), 0, 256)]), core.call("pset.b32", 0)
    _, carry = core.call("vaddc.v64u32", data, data, active)
    high, _ = core.call("vaddcs.v64u32", data, data, Register(list(carry.content)), active)
    assert [type(source) for source, _, _ in high.content] == [Computed]


GATHER = """
%second = getelementptr i64, gm %peers, i64 1
%from0 = load gm, gm %peers
%from1 = load gm, gm %second
call void @.MOV.OUT.TO.UB.ALIGN.V2.u32.DV(ub 0, gm %from0, i64 {shape}, i64 0)
call void @.MOV.OUT.TO.UB.ALIGN.V2.u32.DV(ub 512, gm %from1, i64 {shape}, i64 0)
call void @.SET.FLAG.IMM(i64 4, i64 1, i64 0)
call void @.WAIT.FLAG.IMM(i64 4, i64 1, i64 0)
{body}
call void @.mem.bar.vst.vld()
call void @.SET.FLAG.IMM(i64 1, i64 5, i64 0)
call void @.WAIT.FLAG.IMM(i64 1, i64 5, i64 0)
call void @.MOV.UB.TO.OUT.ALIGN.V2.DV(gm %out, ub 1024, i64 {shape}, i64 0)
call void @.BARRIER(i64 6)
"""
WIDE_LANES = """
%first = call {P, i32} @.plt.b32.v300(i32 50)
%on = extractvalue {P, i32} %first, 0
%a = call <32 x i64> @.vldsx1.v32i64(ub 0, i32 0, i32 0, i32 0)
%b = call <32 x i64> @.vldsx1.v32i64(ub 0, i32 512, i32 0, i32 0)
%c = call <32 x i64> @.vOP.s.x.v32i64(<32 x i64> %a, <32 x i64> %b, P %on)
call void @.vstsx1.v32i64(<32 x i64> %c, ub 1024, i32 0, i32 2, i32 0, P %on)
"""
CARRY_CHAIN = """
%first = call {P, i32} @.plt.b32.v300(i32 50)
%on = extractvalue {P, i32} %first, 0
%a = call {V, V} @.vldsx2.v64i32(ub 0, i32 0, i32 19, i32 0)
%b = call {V, V} @.vldsx2.v64i32(ub 0, i32 512, i32 19, i32 0)
%a0 = extractvalue {V, V} %a, 0
%a1 = extractvalue {V, V} %a, 1
%b0 = extractvalue {V, V} %b, 0
%b1 = extractvalue {V, V} %b, 1
%low = call {V, P} @.vaddc.v64s32(V %a0, V %b0, P %on)
%carry = extractvalue {V, P} %low, 1
%high = call {V, P} @.vaddcs.v64s32(V %a1, V %b1, P %carry, P %on)
%c0 = extractvalue {V, P} %low, 0
%c1 = extractvalue {V, P} %high, 0
%c = call {V, V} @.vintlv.v64i32(V %c0, V %c1)
%masks = call {P, P} @.pintlv.b32(P %on, P %on)
%d0 = extractvalue {V, V} %c, 0
%d1 = extractvalue {V, V} %c, 1
%on0 = extractvalue {P, P} %masks, 0
%on1 = extractvalue {P, P} %masks, 1
call void @.vstsx1.v64i32(V %d0, ub 1024, i32 0, i32 2, i32 0, P %on0)
call void @.vstsx1.v64i32(V %d1, ub 1024, i32 256, i32 2, i32 0, P %on1)
""".replace("V", "<64 x i32>")
# The vector pipe waits for a flag that the scalar pipe raises only after it has issued all the vector work.
BLOCKED = f"call void @.WAIT.FLAG.IMM(i64 0, i64 1, i64 3){CARRY_CHAIN}call void @.SET.FLAG.IMM(i64 0, i64 1, i64 3)"


@pytest.mark.parametrize(
    ("body", "size", "op", "verdict"),
    [
        (WIDE_LANES.replace("OP", "add"), 200, "sum", "proved"),
        (WIDE_LANES.replace("OP", "max"), 200, "max", "proved"),
        (WIDE_LANES.replace("OP", "min"), 200, "max", "wrong"),
        (WIDE_LANES.replace("OP", "add"), 208, "sum", "wrong"),
        (CARRY_CHAIN, 400, "sum", "proved"),
        (CARRY_CHAIN.replace("v64s32", "v64u32"), 400, "sum", "proved"),
        (BLOCKED, 400, "sum", "proved"),
    ],
    ids=["add", "max", "wrong op", "lane left out", "carry chain", "unsigned carry chain", "blocked pipe"],
)
def test_an_int64_allreduce(tmp_path, body, size, op, verdict):
    expect = f"expect: {{collective: allreduce, input: in, output: out, size: {size}, dtype: int64, op: {op}}}"
    kernel = GATHER.format(shape=1 << 4 | size << 25, body=body)
    run = run_kernel(tmp_path, "c310", kernel, ranks=2, size=size, extra=expect)
    assert (run.summary.collective.verdict, codes(run)) == (verdict, ["wrong_result"] * (verdict == "wrong"))
    assert {"predicate_bit_per_byte", "vector_accesses_in_order", "single_loops_at_entry"} <= assumed(run)
    assert {action.pipe for action in run.trace.actions if action.operation == "vector"} == {"V"}
