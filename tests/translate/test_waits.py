"""What the machine is told about watched values and about a thread's state, in the shapes that -O0 and -O2 give."""

import pytest
from support.evaluation import NotingMachine, Sighting, compiled, evaluate, finish, program_of, start

from clt_core.values.watched import Watched, leaves_of, newly_steering, pin

SOURCE = """
using flag = volatile __attribute__((address_space(1))) int *;
extern "C" {
void work(int);
#define OPAQUE __attribute__((noinline))
OPAQUE int peek(flag f) { return *f; }
OPAQUE void note(int *where, int value) { *where = value; }
OPAQUE bool tired(int *tries) { return ++*tries > 100; }

void poll(flag f, int n) { while (*f != 3) {} }
void poll_through_call(flag f, int n) { while (peek(f) != 3) {} }
void poll_through_memory(flag f, int n) { int seen; do note(&seen, *f); while (seen != 3); }
void poll_with_timeout(flag f, int n) { for (int i = 0; i < n && *f != 3; ++i) {} }
void poll_counting_down(flag f, int n) { while (*f != 3 && --n > 0) {} }
void poll_with_trap(flag f, int n) { for (int i = 0; *f != 3; ++i) if (i > n) __builtin_trap(); }
int poll_and_tally(flag f, int n) { int spins = 0; while (*f != 3) ++spins; return spins * n; }
int poll_then_ask_if_late(flag f, int n) {
  unsigned tries = 0;
  while (*f != 3) if (++tries >= 5000) break;
  if (tries >= 5000) work(1);
  return 0;
}
void poll_and_report(flag f, int n) { int spins = 0; while (*f != 3) work(++spins); }
void poll_with_hidden_timeout(flag f, int n) { int tries = 0; while (*f != 3 && !tired(&tries)) {} }
}"""
levels = pytest.mark.parametrize("level", ["-O0", "-O2"])


def polled(entry, level, values):
    """Runs a kernel on a flag that reads these values. Gives the machine, and the thread's state before each load."""
    values, snapshots = iter(values), []

    def look():
        snapshots.append(thread.snapshot(machine.site))
        return Watched(next(values), Sighting())

    machine = NotingMachine({64: look})
    thread = start(program_of(compiled(SOURCE, level)), 64, 1000, entry=entry, machine=machine)
    finish(thread)
    return machine, snapshots


def value_given(formula, leaf_value):
    if type(formula) is not Watched:
        return formula
    if formula.function is None:
        return leaf_value
    return formula.function(*(value_given(operand, leaf_value) for operand in formula.operands))


@levels
@pytest.mark.parametrize("entry", ["poll", "poll_through_call", "poll_through_memory"])
def test_each_branch_on_a_flag_carries_the_kernels_own_test(entry, level):
    branches = polled(entry, level, [0, 1, 3])[0].noted("branch")
    assert [[leaf.value for leaf in leaves_of(condition)] for _, condition in branches] == [[0], [1], [3]]
    site, condition = branches[0]
    assert [value_given(condition, value) == condition.value for value in (2, 3, 4)] == [True, False, True]
    assert site.point.can_leave == site.point.loops != ()


@levels
@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("poll", (False, False)),
        ("poll_through_call", (False, False)),
        ("poll_through_memory", (False, False)),
        ("poll_with_timeout", (True, False)),
        ("poll_counting_down", (True, False)),
        ("poll_with_trap", (False, False)),
        ("poll_and_tally", (False, True)),
        ("poll_then_ask_if_late", (True, False)),
        ("poll_and_report", None),
        ("poll_with_hidden_timeout", None),
    ],
)
def test_whether_a_pass_comes_back_to_its_state_can_run_out_and_is_counted(entry, expected, level):
    *_, earlier, later = polled(entry, level, [0, 0, 0, 3])[1]
    found = later.recurrence(earlier)
    assert (found and (bool(found.running_out), found.tally)) == expected


def on_two_flags(body):
    flags = [Watched(value, Sighting()) for value in (7, 4)]
    machine = NotingMachine({0: flags[0], 8: flags[1]})
    text = f"""define i32 @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {{
      %a = load i32, ptr addrspace(1) %p
      %b = load i32, ptr addrspace(1) %q
      {body}
      ret i32 %r
    }}"""
    return flags, lambda: evaluate(text, 0, 8, machine=machine)


def test_a_result_rests_on_its_operands_until_they_are_pinned():
    flags, run = on_two_flags("%r = sub i32 %a, %b")
    assert (run().value, set(leaves_of(run()))) == (3, set(flags))
    pin(flags[0])
    assert (list(leaves_of(run())), value_given(run(), 9)) == ([flags[1]], 2**32 - 2)
    pin(flags[1])
    assert run() == 3


@pytest.mark.parametrize("has_steered", [False, True])
def test_a_value_made_before_its_source_was_pinned_stays_watched_until_that_has_steered(has_steered):
    flag = Watched(7, Sighting())

    def settle(machine):
        pin(flag)
        list(newly_steering(flag) if has_steered else ())

    text = """declare void @settle()
    define i32 @f(ptr addrspace(1) %p) {
      %a = load i32, ptr addrspace(1) %p
      %tag = add i32 %a, 1
      call void @settle()
      %r = mul i32 %tag, 2
      ret i32 %r
    }"""
    result = evaluate(text, 0, machine=NotingMachine({0: flag}), intrinsics={"settle": settle})
    assert result == 16 if has_steered else (result.value, list(leaves_of(result))) == (16, [flag])


def test_a_select_is_watched_by_its_condition():
    flags, run = on_two_flags("%c = icmp eq i32 %a, 7\n%r = select i1 %c, i32 10, i32 20")
    assert (run().value, list(leaves_of(run())), value_given(run(), 0)) == (10, flags[:1], 20)


def test_provenance_survives_beside_undefined_padding():
    body = "%s = alloca [2 x i32]\nstore i32 %a, ptr %s\n%both = load i64, ptr %s\n%r = trunc i64 %both to i32"
    flags, run = on_two_flags(body)
    assert (run().value, list(leaves_of(run())), value_given(run(), 5)) == (7, flags[:1], 5)
