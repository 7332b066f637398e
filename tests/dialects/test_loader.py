import pytest
from support.intrinsics import DIALECTS, assumed, codes, run_kernel

from clt_core.dialects.patterns import match, sample_names
from clt_core.plugin import InputError, KernelFault, load_dialect
from clt_core.plugin.testing import RecordingCore


def extension(folder, *selectors, head=""):
    path = folder / "mine.yaml"
    path.write_text(f"extends: {DIALECTS['c220']}\n{head}\nselectors:\n" + "".join(f"  - {s}\n" for s in selectors))
    return path


@pytest.mark.parametrize(
    ("pattern", "name", "groups"),
    [
        ("A.{b8,b16}.*", "A.b16.x.y", ("b16", "x.y")),
        ("A{,.1}", "A", ("",)),
        ("A.{b8,b16}", "A.b32", None),
        ("A.B", "AxB", None),
        ("A", "A.B", None),
        ("*.[x]", "q.[x]", ("q",)),
    ],
)
def test_patterns(pattern, name, groups):
    found = match(pattern, name)
    assert (found and found.groups()) == groups
    assert all(match(pattern, sample) for sample in sample_names(pattern))


@pytest.mark.parametrize(
    ("selector", "message"),
    [
        ("{match: X, handler: barier}", r"selectors\[0\].handler: .* handler 'barier'; did you mean 'barrier'"),
        (
            "{match: X, handler: move, decoder: c220_normal, options: {direction: gm_to_local, pipe: V}}",
            "'c220_normal_v1'",
        ),
        ("{match: X, handler: move, options: {direction: gm_to_local, pipe: V}}", "'decoder' is missing"),
        ("{match: X, handlr: ignore}", "did you mean 'handler'"),
        ("{match: X, handler: constant}", "needs the option 'value'"),
        ("{match: X, handler: constant, options: {value: many}}", "whole number"),
        ("{match: X, handler: fixed_barrier, options: {pip: V}}", "did you mean 'pipe'"),
        ("{match: X, handler: fixed_barrier, options: {pipe: MTE4}}", "no pipe 'MTE4'"),
        ("{match: X, handler: get_register, options: {register: CTL}}", "did you mean 'CTRL'"),
        ("{match: X, handler: launch_value, options: {value: __class__}}", "no value '__class__'"),
        ("{match: X, handler: set_event, options: {events: many}}", "expected a whole number"),
        ("{match: 'X.{uint8,u9}', handler: load_uncached, options: {dtype: $1}}", "no dtype 'u9'"),
        ("{match: X, handler: load_uncached, options: {dtype: $1}}", "has 0 groups"),
        ("{match: 'X.{a', handler: ignore}", "braces"),
        ("{match: X, handler: ignore, signature: void (long)}", "'long' is not a type"),
        ("{match: X, handler: ignore, assumes: [luck]}", "no assumption 'luck'"),
        ("{match: X, handler: ignore, when: {first: [1]}}", "first"),
        ("{match: X, handler: alias, options: {to: X}}", "no selector with a handler matches llvm.hivm.X"),
    ],
)
def test_a_mistake_is_refused_with_its_line(tmp_path, selector, message):
    with pytest.raises(InputError, match=rf"mine.yaml:4: .*{message}"):
        load_dialect(extension(tmp_path, selector))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends: ascend-dav-c220-vec/v2", "did you mean 'ascend-dav-c220-vec/v1'"),
        ("version: 2\nid: x", "format version 2, newer than 1"),
        ("version: 1\nid: x", "'target_cpus' is missing"),
        ("extends: ascend-dav-c220-vec/v1\nin_order_pipes: [W]", "no pipe 'W'"),
        ("extends: ascend-dav-c220-vec/v1\nlocal_buffer: {size: 1MiB}", "must fit in the window"),
        ("extends: ascend-dav-c220-vec/v1\nregisters: {R: {value: 1}}", "not in `known`"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_dialect(tmp_path / "mine.yaml")


def test_a_base_that_is_not_installed_names_its_package(tmp_path, monkeypatch):
    monkeypatch.setenv("CLT_DISABLE_PLUGINS", "clt-dav-c220")
    with pytest.raises(InputError, match="install clt-dav-c220"):
        load_dialect(extension(tmp_path))


def test_an_extension_changes_only_what_it_names(tmp_path):
    head = "local_buffer: {size: 184KiB}\npipes: {7: MTE4}\nregisters: {CTRL: {known: 0xFFFFFFFFFFFFFFFF}}"
    dialect = load_dialect(extension(tmp_path, "{match: BARRIER, when: {0: [7]}, handler: barrier}", head=head))
    core = RecordingCore(dialect)
    for pipe in (7, 6):
        core.call("BARRIER", pipe)
    assert (dialect.id, dialect.local_size, dialect.local_space) == (DIALECTS["c220"], 184 * 1024, 6)
    assert (core.calls, core.call("GET.CTRL")) == ([("barrier", "MTE4"), ("barrier", None)], 0)


def test_an_alias_keeps_the_constraints_of_both(tmp_path):
    selector = "{match: WAIT, when: {0: [5, 7]}, handler: alias, options: {to: BARRIER}}"
    core = RecordingCore(load_dialect(extension(tmp_path, selector)))
    core.call("WAIT", 5)
    for pipe in (4, 7):
        with pytest.raises(KernelFault, match="no selector"):
            core.call("WAIT", pipe)
    assert (core.calls, core.assumed) == ([("barrier", "MTE3")], {"added_selector:llvm.hivm.WAIT"})


UNLISTED = """
call void @.PREFETCH.L2(i64 1)
call void @log(i64 1)
%count = call i32 @.GET.LANES()
%junk = call i64 @.GET.TEMPERATURE()
call void @.FULL.STOP(i64 6)
ret i32 %count
"""


def test_unlisted_intrinsics_need_no_plugin(tmp_path):
    plain = run_kernel(tmp_path, "c220", UNLISTED, result="i32")
    assert (plain.summary.status, set(codes(plain))) == ("incomplete", {"unknown_executed_device_intrinsic"})
    extension(
        tmp_path,
        "{match: llvm.hivm.PREFETCH.*, handler: ignore}",
        "{match: '@log', handler: ignore}",
        "{match: GET.LANES, handler: constant, options: {value: -1}}",
        "{match: GET.TEMPERATURE, handler: unknown_value}",
        "{match: FULL.STOP, handler: alias, options: {to: BARRIER}}",
        "{match: NEVER.CALLED, handler: ignore}",
    )
    run = run_kernel(tmp_path, "c220", UNLISTED, result="i32", dialect="mine.yaml")
    assert (run.summary.status, run.summary.returned, codes(run)) == ("complete", 2**32 - 1, [])
    assert len([name for name in assumed(run) if name.startswith("added_selector:")]) == 5
    assert "barrier_all" in [action.operation for action in run.trace.actions]
