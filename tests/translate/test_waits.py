"""What the machine is told about watched values and loops, in the shapes that -O0 and -O2 give."""

import itertools

import pytest
from support.evaluation import NotingMachine, Seen, compiled, evaluate

from clt_core.values.watched import Watched

SOURCE = """
using flag = volatile __attribute__((address_space(1))) int *;
extern "C" {
void work(int);
#define OPAQUE __attribute__((noinline))
OPAQUE int peek(flag f) { return *f; }
OPAQUE bool is_set(flag f) { if (*f == 3) { work(1); return true; } work(0); return false; }
OPAQUE void note(int *where, int value) { *where = value; }
OPAQUE bool tired(int *tries) { return ++*tries > 100; }
struct State { int limit, done, scratch[4]; };
OPAQUE void escape(State *state) { work(state->limit); }

void poll(flag f, int n) { while (*f != 3) {} }
void poll_through_call(flag f, int n) { while (peek(f) < 3) {} }
void poll_through_branch(flag f, int n) { while (!is_set(f)) {} }
void poll_through_memory(flag f, int n) { int seen; do note(&seen, *f); while (seen != 3); }
void poll_and_count(flag f, int n) { int spins = 0; while (*f != 3) work(++spins); }
void poll_rotated(flag f, int n) { int v = *f; while (v != 3) { work(v); v = *f; } }
void poll_peeled(flag f, int n) { if (*f != 3) { work(0); do work(1); while (*f != 3); } }
void poll_with_timeout(flag f, int n) { for (int i = 0; i < n && *f != 3; ++i) {} }
void poll_with_trap(flag f, int n) { for (int i = 0; *f != 3; ++i) if (i > n) __builtin_trap(); }
void poll_with_hidden_timeout(flag f, int n) { int tries = 0; while (*f != 3 && !tired(&tries)) {} }
void progress(flag f, int n) {
  for (int done = 0; done < 3;) { int ready = *f; if (ready <= done) continue; work(ready); done = ready; }
}
void progress_by_chunks(flag f, int n) {
  for (int done = 0; done < 3;) for (int ready = *f; done < ready; ++done) work(done);
}
void progress_in_memory(flag f, int n) {
  State state; state.limit = 3; state.done = 0; escape(&state);
  while (state.done < state.limit) if (*f > state.done) { escape(&state); note(&state.done, state.done + 1); }
}
void each_peer(flag f, int n) { for (int peer = 0; peer < n; ++peer) if (peer != 1) while (*f < 3) {} }
void each_peer_in_memory(flag f, int n) {
  State state; state.limit = n;
  for (int peer = 0; peer < state.limit; ++peer) while (*f < 3) { state.scratch[peer & 3] = peer; escape(&state); }
}
void trip_counts(flag f, int n) { for (int peer = 0; peer < n; ++peer) for (int i = 0, m = *f; i < m; ++i) work(i); }
void assertion(flag f, int n) { for (int peer = 0; peer < n; ++peer) { if (*f > 100) __builtin_trap(); work(peer); } }
void choice(flag f, int n) { for (int peer = 0; peer < n; ++peer) if (*f == 2) work(peer); }
}"""
levels = pytest.mark.parametrize("level", ["-O0", "-O2"])


def rising_flag(entry, level, **options):
    """Runs a kernel on a flag that reads 0, 1, 2 ... and returns the machine and each load's innermost loops."""
    values, around = itertools.count(), {}

    def look():
        seen, site = Seen(), machine.site
        around[seen] = []
        while site.point:
            around[seen] += site.point.loops
            site = site.caller
        return Watched(next(values), (seen,), lambda value: value)

    machine = NotingMachine({64: look})
    machine.watching = True
    evaluate(compiled(SOURCE, level), 64, 5, entry=entry, machine=machine, **options)
    return machine, around


def decided(machine, around):
    """How far out each loop is, around a load, that a branch on the loaded value decides."""
    return {
        (around[seen].index(loop), loop.counted)
        for site, condition in machine.noted("branch")
        for seen in condition.sightings
        for loop in site.point.decides
        if loop in around[seen]
    }


@levels
@pytest.mark.parametrize("promote_allocas", [True, False])
@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("poll", {(0, False)}),
        ("poll_through_call", {(0, False)}),
        ("poll_through_branch", {(0, False)}),
        ("poll_through_memory", {(0, True)}),
        ("poll_and_count", {(0, False)}),
        ("poll_rotated", {(0, False)}),
        ("poll_peeled", {(0, False)}),
        ("poll_with_timeout", {(0, True)}),
        ("poll_with_trap", {(0, True)}),
        ("poll_with_hidden_timeout", {(0, True)}),
        ("progress", {(0, True)}),
        ("progress_by_chunks", {(0, True)}),
        ("progress_in_memory", {(0, True)}),
        ("each_peer", {(0, False)}),
        ("each_peer_in_memory", {(0, False)}),
        ("trip_counts", set()),
        ("assertion", set()),
        ("choice", set()),
    ],
)
def test_which_loops_a_flag_decides(entry, expected, level, promote_allocas):
    assert decided(*rising_flag(entry, level, promote_allocas=promote_allocas)) == expected


@levels
def test_a_poll_stays_until_it_leaves(level):
    machine, _ = rising_flag("poll", level)
    branches = machine.noted("branch")
    assert [bool(condition.value) == site.point.stays for site, condition in branches] == [True, True, True, False]
    site, condition = branches[0]
    assert [bool(condition.replay(value)) == site.point.stays for value in (2, 3, 4)] == [True, False, True]
    assert machine.notes[-1] == ("leave", site.caller, site.point.loops[0])


@levels
def test_a_peeled_test_belongs_to_its_loop(level):
    (guard, condition), (inside, _) = rising_flag("poll_peeled", level)[0].noted("branch")[:2]
    assert guard.point.enters is bool(condition.value)
    assert (guard.point.loops, guard.point.decides) == ((), inside.point.loops)


@levels
@pytest.mark.parametrize("entry", ["trip_counts", "progress_by_chunks", "choice"])
def test_the_guard_of_a_counting_loop_is_no_peeled_test(entry, level):
    branches = rising_flag(entry, level)[0].noted("branch")
    assert {site.point.enters for site, _ in branches} == {None}


def on_two_flags(body):
    flags = [Watched(value, (Seen(),), lambda other: other) for value in (7, 4)]
    machine = NotingMachine({0: flags[0], 8: flags[1]})
    text = f"""define i32 @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {{
      %a = load i32, ptr addrspace(1) %p
      %b = load i32, ptr addrspace(1) %q
      {body}
      ret i32 %r
    }}"""
    return flags, machine, lambda: evaluate(text, 0, 8, machine=machine)


@pytest.mark.parametrize(
    "body",
    ["%r = call i32 @llvm.smin.i32(i32 %a, i32 %b)", "%c = icmp slt i32 %a, %b\n%r = select i1 %c, i32 %a, i32 %b"],
)
def test_the_lesser_of_two_flags_is_watched_by_that_one_alone(body):
    flags, machine, run = on_two_flags(body)
    result = run()
    assert (result.value, result.sightings) == (4, flags[1].sightings)
    assert machine.noted("compare") == [tuple(flags)]


def test_sightings_unite_and_closed_ones_drop_out():
    flags, _, run = on_two_flags("%r = sub i32 %a, %b")
    assert (run().sightings, run().replay) == (flags[0].sightings + flags[1].sightings, None)
    flags[0].sightings[0].open = False
    assert (run().sightings, run().replay(9)) == (flags[1].sightings, 2**32 - 2)
    flags[1].sightings[0].open = False
    assert run() == 3


def test_a_select_is_watched_by_its_condition():
    flags, _, run = on_two_flags("%c = icmp eq i32 %a, 7\n%r = select i1 %c, i32 10, i32 20")
    assert (run().value, run().sightings, run().replay(0)) == (10, flags[0].sightings, 20)


def test_a_sighting_survives_beside_undefined_padding():
    body = "%s = alloca [2 x i32]\nstore i32 %a, ptr %s\n%both = load i64, ptr %s\n%r = trunc i64 %both to i32"
    flags, _, run = on_two_flags(body)
    assert (run().value, run().sightings) == (7, flags[0].sightings)


def test_leaving_nested_loops_reports_the_innermost_first():
    text = """declare void @work()
    define void @f() {
      br label %outer
    outer:
      br label %inner
    inner:
      call void @work()
      switch i8 2, label %inner [i8 1, label %outer  i8 2, label %done]
    done:
      ret void
    }"""
    machine, loops = NotingMachine(), []
    machine.watching = True
    evaluate(text, machine=machine, intrinsics={"work": lambda core: loops.extend(core.site.point.loops)})
    assert len(loops) == 2 and [loop for _, loop in machine.noted("leave")] == loops
