"""Calls, faults, step counts, paths, suspension and awkward shapes of code."""

import inspect
import linecache
from array import array

import pytest
from hypothesis import given, strategies as st
from support.evaluation import NotingMachine, evaluate, finish, program_of, start

from clt_core.errors import KernelFault
from clt_core.evaluator.contract import Intrinsic
from clt_core.evaluator.paths import run_length_code
from clt_core.ir.core_execution import SsaValue

COUNT_TO = """define i64 @f(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 %next
}"""


def named_path(program, thread):
    return [([program.blocks[block].block for block in run.blocks], run.repeat) for run in thread.path()]


def test_steps_and_path_of_a_loop():
    program, machine = program_of(COUNT_TO), NotingMachine()
    thread = start(program, 5000, machine=machine)
    assert finish(thread) == 5000
    assert machine.steps == 1 + 4 * 5000 + 1
    assert named_path(program, thread) == [(["loop"], 4999), (["done"], 1)]


def test_a_loop_yields_past_the_limit_and_its_path_is_the_same():
    program, machine = program_of(COUNT_TO), NotingMachine()
    machine.step_limit = 100
    interrupted, whole = start(program, 5000, machine=machine), start(program, 5000)
    next(interrupted.generator)
    assert (machine.steps, machine.site.point.frame.block) == (101, "loop")
    assert finish(interrupted) == finish(whole)
    interrupted.release()
    assert interrupted.path() == whole.path()


@given(st.lists(st.tuples(st.lists(st.integers(0, 5), max_size=6), st.integers(1, 40))))
def test_run_length_coding_loses_nothing(runs):
    entries = [block for blocks, repeat in runs for block in blocks * repeat]
    assert [block for run in run_length_code(array("I", entries)) for block in run.blocks * run.repeat] == entries


def test_values_on_request():
    thread = start(program_of(COUNT_TO, record_values=True), 3)
    finish(thread)
    expected = {"n": "3", "i": "2", "next": "3", "more": "0"}
    assert set(thread.values()) == {SsaValue("f", name, value) for name, value in expected.items()}


CALLS = """
@table = constant [3 x ptr] [ptr @double, ptr @triangle, ptr @outside]
declare i64 @outside(i64)
define i64 @double(i64 %n) {
  %twice = shl i64 %n, 1
  ret i64 %twice
}
define i64 @triangle(i64 %n) {
  %last = icmp eq i64 %n, 0
  br i1 %last, label %done, label %deeper
deeper:
  %less = sub i64 %n, 1
  %rest = call i64 @triangle(i64 %less)
  %sum = add i64 %rest, %n
  ret i64 %sum
done:
  ret i64 0
}
define i64 @endless(i64 %self) {
  %pointer = inttoptr i64 %self to ptr
  %result = call i64 %pointer(i64 %self)
  ret i64 %result
}
define i64 @begin_endless() {
  %result = call i64 @endless(i64 ptrtoint (ptr @endless to i64))
  ret i64 %result
}
define i64 @f(i64 %which, i64 %n) {
  %slot = getelementptr ptr, ptr @table, i64 %which
  %callee = load ptr, ptr %slot
  %result = call i64 %callee(i64 %n)
  ret i64 %result
}"""


def test_indirect_calls():
    program = program_of(CALLS, {"outside": lambda machine, n: -n})
    assert [finish(start(program, which, 10)) for which in range(3)] == [20, 55, 2**64 - 10]
    thread = start(program, 0, 1)
    finish(thread)
    assert [program.blocks[block].function for block in thread.path()[0].blocks] == ["double"]
    assert not inspect.isgeneratorfunction(program._linker.function("double"))


@pytest.mark.parametrize("limit", [10, 3000])
def test_recursion_stops_at_the_limit(limit):
    assert evaluate(CALLS, limit - 1, entry="triangle", call_depth=limit) == limit * (limit - 1) // 2
    for entry, arguments in (("triangle", [limit]), ("begin_endless", [])):
        machine = NotingMachine()
        with pytest.raises(KernelFault, match=r"more than \d+ deep.*limits\.call_depth") as caught:
            evaluate(CALLS, *arguments, entry=entry, call_depth=limit, machine=machine)
        assert caught.value.code == "call_depth_limit"
        assert machine.site.point.name in ("triangle", "call")


def test_a_stalled_intrinsic_suspends_the_whole_chain():
    text = """declare void @wait()
    declare i32 @ask()
    define void @inner() {
      call void @wait()
      ret void
    }
    define i32 @f() {
      call void @inner()
      %answer = call i32 @ask()
      ret i32 %answer
    }"""
    machine = NotingMachine()
    intrinsics = {"wait": lambda core: setattr(core, "stalled", True), "ask": Intrinsic(lambda core: None, pure=True)}
    thread = start(program_of(text, intrinsics), machine=machine)
    next(thread.generator)
    assert (machine.site.point.name, machine.site.caller.point.name) == ("wait", "inner")
    with pytest.raises(StopIteration) as stop:
        next(thread.generator)
    assert stop.value.value.mask == 2**32 - 1 and "ask" in stop.value.value.origin


@pytest.mark.parametrize(
    ("body", "code", "words"),
    [
        ("%r = udiv i32 1, %zero", "undefined_behaviour", "division by zero"),
        ("%r = srem i32 undef, %zero", "undefined_behaviour", "division by zero"),
        ("%r = sdiv i32 -2147483648, %minus", "undefined_behaviour", "lowest value"),
        ("%r = udiv <2 x i8> <i8 1, i8 1>, <i8 1, i8 0>", "undefined_behaviour", "division by zero"),
        ("unreachable\nnext:", "undefined_behaviour", "unreachable"),
        ("call void @llvm.assume(i1 false)", "undefined_behaviour", "assume"),
        ("call void null()", "undefined_behaviour", "no function"),
        ("call void @f(i32 1, i32 2)", "undefined_behaviour", "defined as"),
        ("call void @llvm.trap()", "trap", "llvm.trap"),
        ("%r = load i8, ptr undef", "path_underdetermined", "address of a load depends on `undef`"),
        ("switch i32 %poison, label %next []\nnext:", "path_underdetermined", "poison from %poison in f.*shift"),
        ("br i1 %thawed, label %next, label %next\nnext:", "path_underdetermined", "%poison"),
    ],
)
def test_a_fault_names_its_instruction(body, code, words):
    text = f"""define void @f(i32 %zero) {{
      %minus = sub i32 %zero, 1
      %poison = shl i32 1, %minus
      %frozen = freeze i32 %poison
      %thawed = trunc i32 %frozen to i1
      {body}
      ret void
    }}"""
    machine = NotingMachine()
    with pytest.raises(KernelFault, match=words) as caught:
        evaluate(text, 0, machine=machine)
    assert (caught.value.code, machine.site.point.frame.index) == (code, 4)


def test_poison_that_is_not_chosen_or_is_frozen_does_no_harm():
    text = """define i8 @f(i8 %x) {
      %poison = add nuw i8 %x, 255
      %frozen = freeze i8 %poison
      %none = and i8 %frozen, 0
      %either = select i1 undef, i8 6, i8 7
      %three = lshr i8 %either, 1
      %sum = add i8 %none, %three
      %result = select i1 true, i8 %sum, i8 %poison
      ret i8 %result
    }"""
    assert evaluate(text, 1) == 3


@pytest.mark.parametrize(
    ("body", "reports"),
    [
        ("%r = atomicrmw add ptr addrspace(1) null, i32 1 seq_cst", 1),
        ("store atomic i32 1, ptr addrspace(1) null release, align 4", 1),
        ('%r = call i32 asm sideeffect "mov $0, 1", "=r"()', 1),
        ("%r = va_arg ptr null, i32", 1),
        ('call void asm sideeffect "", "~{memory}"()', 0),
    ],
)
def test_effects_that_are_not_modelled_are_reported_and_the_run_goes_on(body, reports):
    machine = NotingMachine()
    assert evaluate(f"define i8 @f() {{\n{body}\nret i8 1\n}}", machine=machine) == 1
    assert len(machine.noted("unsupported")) == reports


def test_names_from_the_module_never_reach_the_source():
    name = r'"\22\27\0A);raise SystemExit#marker"'
    text = f"""@"marker g" = global i8 5
    declare void @"marker\\0Aoutside"()
    define i8 @{name}(i8 %{name}) {{
      br label %"marker b"
    "marker b":
      call void @"marker\\0Aoutside"()
      %"marker m" = load i8, ptr @"marker g"
      %m = add i8 %{name}, %"marker m"
      ret i8 %m
    }}
    define i8 @f(i8 %t) {{
      %context = call i8 @{name}(i8 %t)
      ret i8 %context
    }}"""
    for record_values in (False, True):
        program = program_of(text, record_values=record_values)
        assert finish(start(program, 2)) == 7
        for function in {block.function for block in program.blocks}:
            source = "".join(linecache.getlines(program._linker.function(function).__code__.co_filename))
            assert "return" in source and "marker" not in source


def counting(blocks):
    """A function whose blocks, given as (name, terminator), each add 1 to its result; `%sum.NAME` is the new sum."""
    lines = ["define i32 @f(i32 %x) {", "%total = alloca i32", "store i32 0, ptr %total", f"br label %{blocks[0][0]}"]
    for name, terminator in blocks:
        lines += [f"{name}:", f"%old.{name} = load i32, ptr %total", f"%sum.{name} = add i32 %old.{name}, 1"]
        lines += [f"store i32 %sum.{name}, ptr %total", terminator]
    return "\n".join([*lines, "end:", "%result = load i32, ptr %total", "ret i32 %result", "}"])


def test_loops_nested_deeper_than_python_allows():
    depth = 30
    heads = [(f"h{n}", f"br label %{f'h{n + 1}' if n + 1 < depth else f't{n}'}") for n in range(depth)]
    tails = [
        (f"t{n}", f"%c{n} = icmp ult i32 %sum.t{n}, {100 * (depth - n)}\nbr i1 %c{n}, label %h{n}, label %{out}")
        for n, out in enumerate(["end", *(f"t{n}" for n in range(depth - 1))])
    ]

    total, level = depth, depth - 1
    while level >= 0:
        total += 1
        total, level = (total + depth - level, depth - 1) if total < 100 * (depth - level) else (total, level - 1)
    assert evaluate(counting(heads + tails), 0) == total


def test_branches_nested_deeper_than_python_allows():
    depth = 400
    down = [(f"d{n}", f"%c{n} = icmp eq i32 %x, {n}\nbr i1 %c{n}, label %u{n}, label %d{n + 1}") for n in range(depth)]
    up = [(f"u{n}", f"br label %{f'u{n - 1}' if n else 'end'}") for n in range(depth)]
    program = program_of(counting([*down, (f"d{depth}", "br label %end"), *up]))
    assert [finish(start(program, x)) for x in (0, 39, 399, 400)] == [2, 80, 800, 401]


def test_a_large_switch_that_falls_through():
    size = 300
    cases = " ".join(f"i32 {3 * n}, label %c{n}" for n in range(size))
    arms = [(f"c{n}", f"br label %{f'c{n + 1}' if n + 1 < size else 'end'}") for n in range(size)]
    program = program_of(counting([("top", f"switch i32 %x, label %end [{cases}]"), *arms]))
    assert [finish(start(program, x)) for x in (0, 1, 3 * 299)] == [301, 1, 2]
