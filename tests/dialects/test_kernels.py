"""Intrinsics in small kernels, through the whole pipeline."""

import pytest
from support.intrinsics import DIALECTS, assumed, codes, run_kernel

DRAIN = "call void @.BARRIER(i64 6)"
LOAD = {
    "c220": "call void @.MOV.OUT.TO.UB.ALIGN.b8.V220(ub {at}, gm %in, i64 {size_16}, i64 0)",
    "c310": "call void @.MOV.OUT.TO.UB.ALIGN.V2.u8.DV(ub {at}, gm %in, i64 {size_25}, i64 0)",
}
STORE = {
    "c220": "call void @.MOV.UB.TO.OUT.ALIGN.b8.V220(gm %out, ub {at}, i64 {size_16}, i64 0)",
    "c310": "call void @.MOV.UB.TO.OUT.ALIGN.V2.DV(gm %out, ub {at}, i64 {size_25}, i64 0)",
}
both = pytest.mark.parametrize("chip", DIALECTS)


def move(template, size, at=0):
    return template.format(at=at, size_16=size << 16 | 16, size_25=size << 25 | 16) + f"\n{DRAIN}\n"


def inputs_in_output(run):
    """(offset in the output, length, offset in the input) of each range that holds input."""
    ranges = [found for found in run.trace.final_ranges if (found.region, found.holds) == ("out", "input")]
    return [(found.offset, found.length, found.terms[0].offset) for found in ranges]


@pytest.mark.parametrize(
    ("chip", "body", "returned"),
    [
        ("c220", "%r = call i64 @.GET.BLOCK.NUM()", 1),
        ("c310", "%r = call i64 @.SFF0(i64 -1)", 2**64 - 1),
        ("c220", "%r = call i64 @.GET.CTRL()", None),
        ("c220", "%a = call i64 @.GET.CTRL()\n%b = call i64 @.SBITSET1(i64 %a, i64 9)\n%r = and i64 %b, 960", 512),
        (
            "c310",
            "call void @.ST.DEV.u16(i64 -2, gm %out, i64 2)\n%r = call i64 @.LD.DEV.u32.GM(gm %out, i64 0)",
            0xFFFE0000,
        ),
        (
            "c310",
            "%a = call i64 @.atom.ADD.G.u64(gm %out, i64 5, i32 0)\n"
            "%r = call i64 @.atom.EXCH.G.u64(gm %out, i64 1, i32 0)",
            5,
        ),
        (
            "c220",
            "call void @.SET.CTRL(i64 0)\ncall void @.MOVEMASK(i64 0, i64 2)\n"
            f"store i64 0, ub 0\n{DRAIN}\ncall void @.MOVEV.f32(ub 0, float 1.0, i64 72057628397666305)\n{DRAIN}\n"
            "%r = load i64, ub 0",
            0x3F800000 << 32,
        ),
        (
            "c220",
            "call void @.SET.MOV.PAD.VAL(i64 4660)\n"
            f"call void @.MOV.OUT.TO.UB.ALIGN.b16.V220(ub 0, gm %out, i64 {1 << 48 | 2 << 16 | 16}, i64 0)\n{DRAIN}\n"
            "%r = load i64, ub 0",
            0x1234_1234_0000_1234,
        ),
        (
            "c310",
            f"call void @.MOV.OUT.TO.UB.ALIGN.V2.u8.DV(ub 32, gm %out, i64 {8 << 25 | 16}, i64 0)\n{DRAIN}\n"
            "%base = call i64 @.GET.SYS.VA.BASE()\n%at = add i64 %base, 524320\n%p = inttoptr i64 %at to ub\n"
            "%r = load i64, ub %p",
            0,
        ),
    ],
)
def test_returned_values(tmp_path, chip, body, returned):
    run = run_kernel(tmp_path, chip, f"{body}\nret i64 %r", result="i64", output=", init: zeros")
    assert (run.summary.status, codes(run), run.summary.returned) == ("complete", [], returned)


@pytest.mark.parametrize(
    ("chip", "body", "status", "code"),
    [
        ("c220", "call void @.BARRIER(i64 8)", "incomplete", "unknown_executed_device_intrinsic"),
        ("c220", "call void @.BARRIER(i64 6, i64 6)", "fault", "device_intrinsic_fault"),
        ("c310", "call void @.TRAP()", "fault", "device_intrinsic_fault"),
        ("c310", "call void @.BARRIER(i64 undef)", "fault", "path_underdetermined"),
        ("c220", move(LOAD["c220"], 64, 192 * 1024 - 32), "fault", "out_of_bounds"),
        ("c310", move(LOAD["c310"], 64, 256 * 1024 - 32), "fault", "out_of_bounds"),
        ("c310", "call void @.WAIT.FLAG.DEV.PIPE.IMM(i64 0, i64 14)", "deadlock", "deadlock"),
    ],
)
def test_failures(tmp_path, chip, body, status, code):
    run = run_kernel(tmp_path, chip, body)
    assert (run.summary.status, codes(run)) == (status, [code])


def test_a_bad_declaration_is_harmless_until_it_is_executed(tmp_path):
    body = "br i1 false, label %bad, label %good\nbad:\ncall void @.BARRIER()\nbr label %good\ngood:"
    assert run_kernel(tmp_path, "c220", body).summary.ok


@both
def test_an_odd_size_moves_exactly_its_bytes(tmp_path, chip):
    run = run_kernel(tmp_path, chip, move(LOAD[chip], 100) + move(STORE[chip], 100))
    assert (inputs_in_output(run), run.summary.moved_bytes) == ([(0, 100, 0)], {"gm_to_local": 100, "local_to_gm": 100})
    assert "atomics_off_at_entry" in assumed(run)


@both
def test_an_empty_move_leaves_no_action(tmp_path, chip):
    run = run_kernel(tmp_path, chip, move(STORE[chip], 0))
    assert run.summary.ok
    assert not any(run.summary.moved_bytes.values())
    assert "empty_move_does_nothing" in assumed(run)


def test_compact_mode_gathers_rows(tmp_path):
    gather = f"call void @.MOV.OUT.TO.UB.ALIGN.V2.u8.DV(ub 0, gm %in, i64 {12 << 25 | 3 << 4}, i64 {12 << 40 | 100})"
    run = run_kernel(tmp_path, "c310", f"{gather}\n{DRAIN}\n" + move(STORE["c310"], 36))
    assert inputs_in_output(run) == [(0, 12, 0), (12, 12, 100), (24, 12, 200)]


@pytest.mark.parametrize(
    ("chip", "copy"),
    [
        ("c220", f"v220(ub 256, ub 0, i64 {1 << 32 | 1 << 16 | 2 << 4})"),
        ("c310", f"v310(ub 256, ub 0, i64 {1 << 32 | 1 << 16 | 2})"),
    ],
)
def test_a_local_move_skips_its_gap(tmp_path, chip, copy):
    body = move(LOAD[chip], 96) + f"call void @.MOV.UB.TO.UB.{copy}\n{DRAIN}\n" + move(STORE[chip], 64, 256)
    assert inputs_in_output(run_kernel(tmp_path, chip, body)) == [(0, 32, 0), (32, 32, 64)]


@both
def test_an_atomic_store_reduces_and_a_mode_left_on_is_noted(tmp_path, chip):
    body = move(LOAD[chip], 64) + move(STORE[chip], 64) + "call void @.SET.CTRL(i64 64)\n" + move(STORE[chip], 64)
    trace = run_kernel(tmp_path, chip, body).trace
    assert [(r.holds, r.op, r.dtype, len(r.terms)) for r in trace.final_ranges] == [("reduction", "sum", "float32", 2)]
    assert [leftover.what for leftover in trace.leftovers] == ["atomic mode"]


@pytest.mark.parametrize(("name", "verdict"), [("VADD.f16", "proved"), ("VMAX.f16", "wrong"), ("VADD.s16", "wrong")])
def test_an_allreduce_on_the_c220_vector_unit(tmp_path, name, verdict):
    body = "%second = getelementptr i64, gm %peers, i64 1\n%a = load gm, gm %peers\n%b = load gm, gm %second\n"
    body += move(LOAD["c220"].replace("%in", "%a"), 1000) + move(LOAD["c220"].replace("%in", "%b"), 1000, 1024)
    body += f"call void @.SET.CTRL(i64 {1 << 56})\ncall void @.MOVEMASK(i64 0, i64 500)\n"
    body += f"call void @.{name}(ub 0, ub 0, ub 1024, i64 72066424624972033)\n{DRAIN}\n" + move(STORE["c220"], 1000)
    expect = "expect: {collective: allreduce, input: in, output: out, size: 1000, dtype: float16, op: sum}"
    assert run_kernel(tmp_path, "c220", body, ranks=2, extra=expect).summary.collective.verdict == verdict


def test_code_in_a_vector_scope_is_on_the_vector_pipe(tmp_path):
    body = (
        "br label %scope\nscope:\nstore i32 1, ub 0\nbr i1 false, label %scope, label %after, !llvm.loop !0\n"
        "after:\nstore i32 1, ub 64"
    )
    metadata = '!0 = distinct !{!0, !1}\n!1 = !{!"llvm.loop.aivector_scope"}\n'
    run = run_kernel(tmp_path, "c310", body, metadata=metadata)
    assert [action.pipe for action in run.trace.actions if action.operation == "scalar_store"] == ["V", "S"]
