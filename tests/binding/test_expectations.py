"""Every built-in collective, written out here as the moves that define it: proved, refuted and inferred."""

import json
import re
from pathlib import Path

import pytest

import clt_core
from clt_ascendc import compile_source
from clt_core.plugin import Collective, Expectation, counted_bytes, hookimpl
from clt_core.plugin.registry import Registry

SIZES = [[32, 64, 0], [96, 32, 32], [0, 64, 128]]
PARTS = [64, 0, 96]
EVERYONE = range(3)


def summed(start, size):
    return [[sender, start, 0, size, sender > 0] for sender in EVERYONE] if size else []


# The keys of each collective, and for a rank its moves: sender, from, to, bytes, add.
COLLECTIVES = {
    "allgather": ({"size": 64}, lambda r: [[s, 0, 64 * s, 64, 0] for s in EVERYONE]),
    "gather": ({"size": 64, "root": 2}, lambda r: [[s, 0, 64 * s, 64, 0] for s in EVERYONE if r == 2]),
    "alltoall": ({"size": 64}, lambda r: [[s, 64 * r, 64 * s, 64, 0] for s in EVERYONE]),
    "scatter": ({"size": 64, "root": 1}, lambda r: [[1, 64 * r, 0, 64, 0]]),
    "broadcast": ({"size": 64, "root": 1}, lambda r: [[1, 0, 0, 64, 0]]),
    "sendrecv": ({"size": 64, "root": 2, "peer": 1}, lambda r: [[2, 0, 0, 64, 0]] if r == 1 else []),
    "allreduce": ({"size": 64, "dtype": "int32"}, lambda r: summed(0, 64)),
    "reduce": ({"size": 64, "dtype": "int32", "root": 1}, lambda r: summed(0, 64 * (r == 1))),
    "reducescatter": ({"size": 64, "dtype": "int32"}, lambda r: summed(64 * r, 64)),
    "reducescatterv": ({"sizes": PARTS, "dtype": "int32"}, lambda r: summed(sum(PARTS[:r]), PARTS[r])),
    "allgatherv": ({"sizes": PARTS}, lambda r: [[s, 0, sum(PARTS[:s]), PARTS[s], 0] for s in EVERYONE if PARTS[s]]),
    "alltoallv": (
        {"sizes": SIZES},
        lambda r: [
            [s, sum(SIZES[s][:r]), sum(row[r] for row in SIZES[:s]), SIZES[s][r], 0] for s in EVERYONE if SIZES[s][r]
        ],
    ),
}


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    path = tmp_path_factory.mktemp("pull") / "pull.ll"
    path.write_text(compile_source(Path(__file__).with_name("pull.cpp"), "c220"))
    return path


@pytest.fixture
def check(kernel, tmp_path, monkeypatch):
    def check(moves, expect=None, ranks=3, plugins=(), extra="", **keys):
        case = {
            "artifact": str(kernel),
            "dialect": "ascend-dav-c220-vec/v1",
            "ranks": ranks,
            "host_barrier": "both",
            "derived": {"plan": [[[int(word) for word in row] for row in moves(rank)] for rank in range(ranks)]},
            "regions": {
                "input": {"size": 512, "init": "input"},
                "output": {"size": 512},
                "inputs": {"init": {"addresses": "input"}},
                "plan_table": {"size": 512, "init": {"u32": "plan[rank]"}},
            },
            "args": [{"address": "inputs"}, {"address": "output"}, {"address": "plan_table"}, "len(plan[rank])"],
            **({"expect": {"input": "input", "output": "output", **expect}} if expect else {}),
            **keys,
        }
        lines = [f"{key}: {json.dumps(value)}" for key, value in case.items()]
        (tmp_path / "case.yaml").write_text("\n".join([*lines, extra]))
        if plugins:
            monkeypatch.setattr("clt_core.api.installed", lambda: Registry(plugins))
        return clt_core.check(tmp_path / "case.yaml").summary

    return check


def outcome(summary):
    return summary.collective.verdict, [found.code for found in summary.diagnostics]


@pytest.mark.parametrize("name", COLLECTIVES)
def test_the_definition_is_proved_and_every_move_matters(check, name):
    keys, moves = COLLECTIVES[name]
    assert outcome(check(moves, {"collective": name, **keys}, launches=2)) == ("proved", [])
    rank = max(EVERYONE, key=lambda rank: len(moves(rank)))
    *kept, last = moves(rank)
    for changed in ([], [[last[0], last[1] + 32, *last[2:]]], [[(last[0] + 1) % 3, *last[1:]]]):
        summary = check(lambda r, rows=kept + changed: rows if r == rank else moves(r), {"collective": name, **keys})
        assert outcome(summary) == ("wrong", ["wrong_result"])
        assert f"rank {rank}'s output" in summary.diagnostics[0].message


@pytest.mark.parametrize(
    ("name", "moves", "ranks"),
    [
        *((name, moves, 3) for name, (_, moves) in COLLECTIVES.items()),
        ("allreduce", lambda r: [[r % 2, 0, 0, 64, 0], [r % 2 + 2, 0, 0, 64, 1]], 4),
        ("allgather", lambda r: [[1, 32, 64, 64, 0], [3, 32, 128, 64, 0]] if r % 2 else [], 4),
    ],
)
def test_with_no_expect_the_collective_is_inferred_and_its_line_is_proved(check, name, moves, ranks):
    summary = check(moves, ranks=ranks)
    assert outcome(summary) == ("unchecked", ["inferred_collective"])
    (note,) = summary.diagnostics
    assert note.message.startswith("the result was not checked")
    again = check(moves, ranks=ranks, extra=note.hint[note.hint.index("expect:") :])
    assert (again.collective.name, *outcome(again)) == (name, "proved", [])


def test_bytes_between_displaced_shares_must_stay_as_they_were(check):
    expect = {"collective": "allgatherv", "sizes": [32, 32], "displacements": [96, 0]}
    shares = [[0, 0, 96, 32, 0], [1, 0, 0, 32, 0]]
    assert outcome(check(lambda r: shares, expect, ranks=2)) == ("proved", [])
    (wrong,) = check(lambda r: [shares[0], [1, 0, 0, 64, 0]], expect, ranks=2).diagnostics
    assert "bytes 32 to 63 hold rank 1's input from byte 32" in wrong.message
    assert wrong.message.endswith("allgatherv must leave them as they were")


def test_a_root_counts_within_its_group(check):
    expect = {"collective": "broadcast", "size": 64, "root": 1, "group": [[3, 0], [1, 2]]}
    assert outcome(check(lambda r: [[[0, 2, 2, 0][r], 0, 0, 64, 0]], expect, ranks=4)) == ("proved", [])
    (wrong,) = check(lambda r: [[[0, 2, 2, 3][r], 0, 0, 64, 0]], expect, ranks=4).diagnostics
    assert wrong.message.startswith("after launch 1, rank 3's output bytes 0 to 63 hold rank 3's input")


def test_a_term_twice_is_a_sum_scaled_by_two(check):
    expect = {"collective": "allreduce", "size": 64, "dtype": "int32", "scale": 2}
    assert outcome(check(lambda r: summed(0, 64) + [[s, 0, 0, 64, 1] for s in EVERYONE], expect)) == ("proved", [])
    assert outcome(check(lambda r: summed(0, 64), expect)) == ("wrong", ["wrong_result"])


@pytest.mark.parametrize(("barrier", "races"), [("both", False), ("before", True), ("after", True), ("none", True)])
def test_only_both_host_barriers_order_reads_of_a_peers_input(check, barrier, races):
    keys, moves = COLLECTIVES["allgather"]
    _, codes = outcome(check(moves, {"collective": "allgather", **keys}, launches=2, host_barrier=barrier))
    assert ("data_race" in codes) == races


def test_a_kernel_that_continues_an_operation_keeps_its_input(check):
    keys, moves = COLLECTIVES["allgather"]
    rest = [{"address": "inputs"}, {"address": "output"}, {"address": "plan_table", "offset": 20}, 2]
    first = {"args": [*rest[:2], {"address": "plan_table"}, 1]}
    expect = {"collective": "allgather", **keys}
    assert outcome(check(moves, expect, launches=[first, {"args": rest, "continues": True}])) == ("proved", [])
    assert check(moves, expect, launches=[{**first, "expect": None}, {"args": rest}]).collective.verdict == "wrong"


def test_a_host_that_gets_no_notify_is_a_deadlock(check):
    summary = check(lambda r: [], wait_for_notifies="rank == 1")
    assert summary.status == "deadlock"
    assert "rank 1's host waits for 1 notifies, and got 0" in summary.diagnostics[0].message


def test_a_result_that_proves_nothing_says_so(check):
    assert outcome(check(lambda r: [], {"collective": "allgather", "size": 0})) == ("proved", ["nothing_to_prove"])
    summary = check(COLLECTIVES["gather"][1], extra="expect: {unchecked: the host does the rest}")
    assert outcome(summary) == ("unchecked", ["unchecked_result"])
    assert summary.diagnostics[0].message == "the result was not checked: the host does the rest"


class Shift(Collective):
    id = "shift"

    def read(self, keys):
        return Expectation(self.id, keys.integer("size"), state={"by": keys.integer("by", 1)})

    def results(self, expect, given):
        return [{"output": given[rank - expect.state["by"]]["input"]} for rank in range(len(given))]

    @hookimpl
    def clt_collectives(self):
        return [self]


def test_a_plugin_adds_a_collective(check):
    def moves(rank):
        return [[(rank + 1) % 3, 0, 0, 64, 0]]

    assert outcome(check(moves, {"collective": "shift", "size": 64, "by": 2}, plugins=[Shift()])) == ("proved", [])
    (wrong,) = check(moves, {"collective": "shift", "size": 64}, plugins=[Shift()]).diagnostics
    assert wrong.message.endswith("shift needs rank 2's input from byte 0 (launch 1)")


@pytest.mark.parametrize(
    ("expect", "cause"),
    [
        ({"collective": "alltoallv", "size": 64}, "the key 'sizes' is missing"),
        ({"collective": "alltoallv", "szies": SIZES}, "unknown key 'szies'; did you mean 'sizes'"),
        ({"collective": "alltoallv", "sizes": SIZES[:2]}, "3 ranks need a matrix of 3 rows, and this has 2"),
        ({"collective": "alltoallv", "sizes": [[1, 2, 3], [1, 2], [1, 2, 3]]}, "row 1 has 2 entries"),
        ({"collective": "allgatherv", "sizes": [1, -2, 3]}, "entry 1 of this list is -2"),
        ({"collective": "allgatherv", "sizes": [4, 6, 4], "dtype": "int32"}, "6 bytes are not a whole number of int32"),
        ({"collective": "allgatherv", "sizes": PARTS, "displacements": [0, 0, 32]}, "ranks 0 and 2 overlap at byte 32"),
        ({"collective": "allgatherv", "sizes": [1, 2, 600]}, "needs 603 bytes of 'output', which has 512"),
        ({"collective": "allgather", "size": 4, "peer": 1}, "unknown key 'peer' for allgather"),
        ({"collective": "reduce", "size": 4}, "reduce needs a `dtype`"),
        ({"collective": "reduce", "size": 4, "dtype": "int32", "op": "avg"}, "an average of int32"),
        ({"collective": "gather", "size": 4, "root": 2, "group": [0, 2]}, "from 0 to 1, not 2"),
        ({"collective": "gather", "size": 4, "group": [0, 3]}, "there is no rank 3"),
        ({"collective": "gather", "size": 4, "group": [[0, 1], [1, 2]]}, "rank 1 is listed 2 times"),
        ({"collective": "gather", "size": 4, "group": [[0, 1], [2]]}, "the same number of ranks"),
    ],
)
def test_bad_keys_are_refused_with_their_line(check, expect, cause):
    with pytest.raises(clt_core.InputError, match=rf"case.yaml:\d+: expect.*{cause}"):
        check(lambda r: [], expect)


@pytest.mark.parametrize(
    ("name", "state", "counted"),
    [
        *((name, {}, (400, 300)) for name in ("allgather", "gather", "scatter", "alltoall", "reducescatter")),
        *((name, {}, (100, 100)) for name in ("broadcast", "reduce", "sendrecv")),
        ("allreduce", {}, (100, 150)),
        ("alltoallv", {"sizes": [[100] * 4] * 4}, (400, 300)),
        ("allgatherv", {"sizes": [100, 10, 0, 1]}, (111, 111)),
        ("not_installed", {}, None),
    ],
)
def test_bandwidth_is_counted_as_nccl_tests_counts_it(name, state, counted):
    assert counted_bytes(Expectation(name, 100, state=state), 4) == counted
    assert counted_bytes(Expectation(name, 100, state=state, groups=((0, 2, 4, 6),)), 8) == counted


def test_the_core_names_its_collectives_only_where_it_defines_them():
    core = Path(clt_core.__file__).parent
    names = re.compile(r"all_?gather|allreduce|all_?to_?all|reduce_?scatter|sendrecv", re.IGNORECASE)
    files = (path for path in core.rglob("*") if path.suffix in (".py", ".md", ".js", ".html", ".json"))
    naming = {path.parent.relative_to(core).as_posix() for path in files if names.search(path.read_text("utf-8"))}
    assert naming == {"builtin/collectives"}
