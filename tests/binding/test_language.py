"""Arithmetic, parameters and overrides."""

import pytest
from support.cases import C220, C310, arguments, region

from clt_core.binding.bind import Overrides, bind
from clt_core.errors import InputError
from clt_core.ir.bound_case import Expectation, Limits, SourceBinding, Suppression
from clt_core.plugin.registry import Registry, installed

SCALED = """\
size: 1KiB
dtype: int32
parameters: {spare: 0}
regions:
  input: {size: size, init: input}
  output: {size: ranks * size + spare}
args: [{address: input}, {address: output}, rank, size / sizeof(dtype)]
expect: {collective: All_Gather, input: input, output: output, size: size, dtype: dtype}"""


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2 + 3 * 4", 14),
        ("4 KiB + 1M - 0x10 + 1_000", 4096 + 1048576 - 16 + 1000),
        ("(1 << 16) | rank + 2 ^ 1", 65538),
        ("7 // 2 + 7 % 4 + 2 ** 5 + 8 / 2", 42),
        ("-1", 2**64 - 1),
        ("~0xff & 0xfff", 0xF00),
        ("ceil_div(10, 4) + align_up(33, 32) + align_down(33, 32)", 99),
        ("min(ranks, 9, 5) * max(1, abs(-3))", 6),
        ("10 if 0 <= rank < ranks and not blocks > 1 else 1 / 0", 10),
        ("[5, 6, 7][rank]", 6),
        ("(0 < " * 50 + "1" + " < 2)" * 50, 1),
        ("starts_with(entry, 'num')", 1),
        ("rank in [0, 2] or launch != launches", 0),
        ("sizeof('half') + sizeof('INT64_T')", 10),
        ("1 if '4k' == '4096' else 010", 10),
    ],
)
def test_arithmetic(workspace, text, value):
    assert arguments(workspace.bind(f'args: ["{text}"]', "number"), rank=1) == [value]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rnaks", r"case.yaml:1: args\[0\]: there is no name 'rnaks'; did you mean 'ranks'"),
        ("7 / 2", "not a whole number; round down with //"),
        ("1 // (ranks - 2)", "divides by zero"),
        ("9 ** 9 ** 9", "a shift or a power"),
        ("(2 ** 200) ** 200", "too large"),
        ("'a' * 9", "is text"),
        ("__import__('os')", "there is no function '__import__'"),
        ("rank.real", "not arithmetic"),
        ("[x for x in [1] for y in [1]][0]", "not arithmetic"),
        ("1,024", "a comma is not part of a number"),
        ("max(1", "brackets do not match"),
        ("[1][rank]", "has no entry 1"),
        ("-" * 500 + "1", "operations deep"),
        ("index", "only beside a `count`"),
        ("2 ** 64", "does not fit parameter 0, of type i64"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_arithmetic(workspace, text, message):
    with pytest.raises(InputError, match=message):
        workspace.bind(f'args: ["{text}"]', "number")


def test_overrides_rescale_a_case(workspace):
    case = workspace.bind(
        SCALED, "copy", ranks=3, size="4k", dtype="FP16", blocks=5, launches=2, settings={"spare": "ranks"}
    )
    assert region(case, "output", 2).size == 3 * 4096 + 3
    assert arguments(case, rank=2, launch=2)[2:] == [2, 2048]
    assert [[rank.blocks for rank in launch.ranks] for launch in case.launches] == [[5] * 3] * 2
    assert case.launches[1].expect == Expectation("allgather", 4096, "float16")
    assert case.parameters == {"size": 4096, "dtype": "float16", "spare": 3}


def test_a_value_that_reaches_the_rank_through_other_names_differs_by_rank(workspace):
    text = "derived: {next: (rank + 1) % ranks, twice: 2 * next}\nblocks: 1 + next\nargs: [twice + blocks]"
    case = workspace.bind(text, "number", ranks=3)
    assert [arguments(case, rank)[0] for rank in range(3)] == [4, 7, 1]


@pytest.mark.parametrize(
    ("text", "overrides", "message"),
    [
        ("", {"size": "1M"}, "--size 1M would change nothing, since the case has no parameter 'size'"),
        ("dtype: int8", {"dtype": "int32"}, "--dtype int32 would change nothing"),
        ("launches: [{blocks: 2}]", {"blocks": 4}, "--blocks 4 would change nothing"),
        ("launches: [{}]", {"launches": 4}, "cannot apply to a list of launches"),
        ("", {"settings": {"compile.optimize": 0}}, "would change nothing"),
        ("parameters: {chunk: 1}", {"settings": {"chunks": 2}}, r"did you mean 'chunk'\?"),
        ("", {"settings": {"limits.step": 2}}, r"did you mean 'limits.steps'\?"),
        ("", {"ranks": 2, "settings": {"ranks": 3}}, "sets the same thing"),
        ("", {"ranks": 0}, "--ranks 0: must be at least 1"),
        ("", {"ranks": 5000}, "--set limits.ranks=N"),
        ("", {"blocks": 5000}, "--set limits.blocks=N"),
        ("", {"launches": 10**9}, "--set limits.launches=N"),
        ("regions: {a: {size: 1T}}", {}, "--set limits.region_size=N"),
        ("regions: {a: {init: {u8: 0, count: 1G}}}", {}, "--set limits.table_entries=N"),
        ("regions: {a: {size: 9G, init: {fill: 1, as_input: true}}}", {}, "--set limits.host_data=N"),
        ("derived: {a: b, b: a + 1}\nblocks: a", {}, "'a' is defined by itself: blocks -> a -> b -> a"),
        ("parameters: {rank: 1}", {}, "built-in name"),
        ("parameters: {n: {min: 1}}\nblocks: n", {}, "the parameter 'n' has no value"),
        ("parameters: {n: {default: 1, max: 4}}\nblocks: n", {"settings": {"n": 5}}, "--set n=5: must be at most 4"),
        ("ranks: rank", {}, "cannot depend on `rank`"),
        ("launches: [{parameters: {sise: 1}}]\nsize: 1", {}, r"case.yaml:1: .* did you mean 'size'\?"),
        ("blocks: {match: rank, cases: {0: 1}}", {}, "there is no case for 1"),
        ("regions: {a: {size: max(1, 2)}}", {}, "put quotes around a value that holds a comma"),
        ("version: 2", {}, "this case has format version 2"),
        ("args: []", {"profile": "hccl-c310-aiv/v1"}, "cannot apply while the case has its own `args`"),
        ("blocks: FILL_IN\nregions: {a: {size: FILL_IN}}", {}, r":1: blocks: replace FILL_IN.*\n.*:2: regions.a.size"),
        ("artifact: gone.ll", {}, "case.yaml:1: artifact: there is no file"),
        ("entry: nohting", {}, "Did you mean nothing"),
        ("suppress: [{code: data_race}]", {}, "the key 'reason' is missing"),
        ("core_ids: 25\nblocks: 2", {}, "each needs its own id"),
    ],
)
def test_refusals(workspace, text, overrides, message):
    with pytest.raises(InputError, match=message):
        workspace.bind(text, **overrides)


def test_entries_and_arguments_by_rank_and_by_launch(workspace):
    case = workspace.bind(
        """\
regions: {data: {size: 8}}
entry: {match: rank, cases: {0: number}, otherwise: pointer}
args: {match: rank == 0, cases: {true: [launch * 10]}, otherwise: [{address: data, rank: 0, offset: 4}]}
launches:
  - {repeat: 2}
  - {entry: nothing, args: [], blocks: 3, sub_blocks: 2}"""
    )
    entries = [[rank.entry for rank in launch.ranks] for launch in case.launches]
    assert entries == [["number", "pointer"], ["number", "pointer"], ["nothing", "nothing"]]
    assert arguments(case, 0, launch=2) == [20]
    assert arguments(case, 1) == [region(case, "data", 0).peer_address + 4]
    assert (case.launches[2].ranks[1].blocks, case.launches[2].ranks[1].sub_blocks) == (3, 2)


def test_the_artifact_option_replaces_the_module_of_every_launch(workspace):
    case = workspace.bind("launches: [{artifact: gone.ll}, {}]", artifact=workspace.folder / "kernel.ll")
    assert [launch.ranks[0].entry for launch in case.launches] == ["nothing"] * 2


def test_settings_of_the_machine(workspace):
    case = workspace.bind(
        """\
blocks: 3
core_ids: 25 + 2 * index
system_base: 0x4000_0000
undefined_fill: 0xAA
remote_scalar_access: yes
regions: {table: {size: 64}}
parameter_table: {address: table, offset: 8}
source: {project: demo, revision: 1234567, fragments: {copy: ["copy*", move], sync: wait}}
suppress: [{code: data_race, site: "a.cpp:7", reason: one value}]
limits: {call_depth: 9}""",
        settings={"limits.steps": "1k", "automatic_cache_maintenance": "true"},
    )
    assert (case.core_ids, case.system_base, case.undefined_fill) == ((25, 27, 29), 1 << 30, 0xAA)
    assert case.remote_scalar_access and case.automatic_cache_maintenance
    assert case.launches[0].ranks[1].parameter_table == region(case, "table", 1).address + 8
    assert case.source == SourceBinding("demo", "", "1234567", {"copy": ("copy*", "move"), "sync": ("wait",)})
    assert case.suppressions == (Suppression("data_race", "a.cpp:7", "one value"),)
    assert case.limits == Limits(steps=1024, call_depth=9)


def test_the_dialect_follows_the_target_cpu_unless_that_names_no_chip(workspace):
    assert workspace.bind("", "for_c310", dialect=None).dialect == C310
    assert workspace.bind("", "for_host", dialect=C220).dialect == C220
    with pytest.raises(InputError, match=f"target-cpu 'dav-c310-vec', which needs the dialect {C310}, not {C220}"):
        workspace.bind("", "for_c310", dialect=C220)
    with pytest.raises(InputError, match="does not settle the chip; add `dialect:`"):
        workspace.bind("", "for_host", dialect=None)


def test_a_dialect_may_be_a_file(workspace):
    (workspace.folder / "more.yaml").write_text(f"extends: {C220}\nid: mine/v1\ncache_line: 128")
    assert bind(workspace.write("dialect: more.yaml"), Overrides(), installed()).dialect.cache_line == 128


@pytest.mark.parametrize(
    ("package", "text"),
    [
        ("clt-dav-c310", "entry: for_c310"),
        ("clt-dav-c310", f"dialect: {C310}"),
        ("clt-dav-c310", f"dialect: {C220}\nentry: for_c310"),
        ("clt-dav-c310", "profile: hccl-c310-aiv/v1"),
        ("clt-dav-c310", "artifact: {workload: hccl-c310-alltoall}"),
        ("clt-hcomm-urma", f"dialect: {C220}\nprotocols: {{hcomm.aiv_urma: {{}}}}"),
        ("clt-c310-ctp", f"dialect: {C310}\nprotocols: {{hcomm_c310_ctp_v1: {{}}}}"),
        ("clt-ascendc", "artifact: source.cpp"),
    ],
)
def test_a_missing_plugin_is_named(workspace, monkeypatch, package, text):
    monkeypatch.setenv("CLT_DISABLE_PLUGINS", package)
    (workspace.folder / "source.cpp").touch()
    with pytest.raises(InputError, match=f"(install|package) {package}"):
        workspace.bind(text, dialect=None, registry=Registry())


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("hccl-c310-altoall", r"did you mean 'hccl-c310-alltoall'\?"),
        ("a/b.yaml", "no such file"),
        ("kernel.ll", "clt init"),
    ],
)
def test_bad_targets(workspace, monkeypatch, target, message):
    monkeypatch.chdir(workspace.folder)
    with pytest.raises(InputError, match=message):
        bind(target, Overrides(), installed())


def test_values_are_shared_only_by_the_ranks_pieces_and_launches_that_they_hold_for(workspace):
    case = workspace.bind(
        "launches: 2\npieces: 3\nderived: {base: 10 * piece, own: base + rank}\n"
        "args: [{pointer: base}, {pointer: own}, 100 * operation + base, launch + own]",
        "copy",
    )
    for launch in range(1, 7):
        operation, piece = divmod(launch + 2, 3)
        for rank in range(2):
            own = 10 * piece + rank
            assert arguments(case, rank, launch) == [10 * piece, own, 100 * operation + 10 * piece, launch + own]
