"""Tables in cases: their arithmetic, their files, and the functions that plugins add."""

import numpy as np
import pytest
from support.cases import arguments, bind_workload, region, unpack

from clt_core import InputError
from clt_core.plugin import Function, hookimpl, read_table_file
from clt_core.plugin.registry import Registry

COUNTS = np.array([[1, 2, 3], [40, 0, 60]])
ROWS = ((1, 2, 3), (40, 0, 60))


def words(workspace, expression, counts="[[1, 2, 3], [40, 0, 60]]", rank=0, **options):
    text = f'parameters: {{counts: {counts}}}\nregions: {{t: {{init: {{i32: "{expression}"}}}}}}'
    found = region(workspace.bind(text, **options), "t", rank)
    return unpack(found.init, f"{found.size // 4}i")


@pytest.mark.parametrize(
    ("expression", "wanted"),
    [
        ("counts", COUNTS),
        ("counts[rank]", COUNTS[1]),
        ("counts[rank][2]", COUNTS[1, 2]),
        ("[[5, 6], [7, 8]][rank][0]", 7),
        ("counts[0][1:]", COUNTS[0, 1:]),
        ("sum(counts[1][:2]) + sum(counts) + len(counts)", COUNTS[1, :2].sum() + COUNTS.sum() + 2),
        ("[min(counts), max(counts), max(counts[0], 7)]", [0, 60, 7]),
        ("prefix_sums(counts)", COUNTS.cumsum(axis=1) - COUNTS),
        ("prefix_sums(transpose(counts)[2])", [0, 3]),
        ("4 * counts - counts // 2", 4 * COUNTS - COUNTS // 2),
        ("align_up(counts, 32)", -(-COUNTS // 32) * 32),
        ("[sum(row) for row in counts]", COUNTS.sum(axis=1)),
        ("[i * i for i in range(1, 6) if i not in counts[0]]", [16, 25]),
        ("flatten(counts)[3]", 40),
    ],
)
def test_arithmetic_on_tables(workspace, expression, wanted):
    assert words(workspace, expression, rank=1) == np.ravel(wanted).tolist()


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("counts[2]", "a list of 2 has no entry 2"),
        ("counts[0][0][0]", "1 is not a table"),
        ("counts[0][1:9]", "no entries 1:9"),
        ("counts + [1]", "tables of 2 and 1 entries"),
        ("1 if counts else 2", "this is a table, where one number is needed"),
        ("transpose([[1], [2, 3]])", "rows differ in length"),
        ("max([])", "an empty table has no max"),
        ("sum(range(10 ** 12))", "past the limit of 4000000 on table entries"),
        ("prefix_sum(counts)", "did you mean 'prefix_sums'"),
    ],
)
def test_bad_arithmetic_on_tables(workspace, expression, cause):
    with pytest.raises(InputError, match=f"case.yaml:2: .*{cause}"):
        words(workspace, expression)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.json", b"[[1, 2, 3],\n [40, 0, 60.0]]\n"),
        ("a.JSON", "[[1, 2, 3], [40, 0, 60]]".encode("utf-16")),
        ("a.csv", b"1,2,3\n40,0,60"),
        ("a.csv", b'\xef\xbb\xbf"1", 2 ,3,,\r\n40,0,60,,\r\n,,,,\r\n\r\n'),
        ("a.csv", b"to 0;to 1;to 2\r1;2;3\r40;0;60\r"),
        ("a.csv", b"# from numpy.savetxt\n1.0e+00,2.0e+00,3.0e+00\n4.0e+01,0.0e+00,6.0e+01\n"),
        ("a.tsv", "1\t2\t3\r\n40\t0\t60\r\n".encode("utf-16")),
    ],
)
def test_a_table_is_the_same_however_it_was_saved(workspace, name, data):
    (workspace.folder / name).write_bytes(data)
    assert read_table_file(workspace.folder / name).values == ROWS
    assert words(workspace, "counts", name) == COUNTS.ravel().tolist()


@pytest.mark.parametrize("array", [COUNTS, np.asfortranarray(COUNTS), COUNTS.astype(">i2"), COUNTS.astype("f4")])
def test_a_npy_file_as_a_table_and_as_contents(workspace, array):
    np.save(workspace.folder / "a.npy", array)
    assert words(workspace, "counts", "[]", settings={"counts": str(workspace.folder / "a.npy")}) == [
        1,
        2,
        3,
        40,
        0,
        60,
    ]
    case = workspace.bind("regions: {all: {init: {file: a.npy}}, own: {init: {file: a.npy, row: rank}}}")
    code = {"i8": "q", "i2": "h", "f4": "f"}[array.dtype.str[1:]]
    assert (region(case, "all").size, region(case, "own").size) == (array.nbytes, array.nbytes // 2)
    assert unpack(region(case, "all").init, f"6{code}") == [1, 2, 3, 40, 0, 60]
    assert unpack(region(case, "own", 1).init, f"3{code}") == [40, 0, 60]


def test_an_offset_counts_in_the_npy_file_itself(workspace):
    np.save(workspace.folder / "a.npy", COUNTS.astype("u1"))
    assert unpack(region(workspace.bind("regions: {t: {init: {file: a.npy, offset: 131}}}"), "t").init, "3B") == [
        40,
        0,
        60,
    ]
    with pytest.raises(InputError, match="whose array begins at byte 128"):
        workspace.bind("regions: {t: {init: {file: a.npy, offset: 3}}}")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("b.csv", b"", "b.csv: is empty"),
        ("b.csv", b"1 2\n3 4\n", "b.csv:1: column 1 holds '1 2'.* by commas"),
        ("b.csv", b",0,1\n0,5,6\n", "b.csv:1: column 1 is empty"),
        ("b.csv", b"1,2\n#N/A,4\n", "b.csv:2: column 1 holds '#N/A'"),
        ("b.csv", b"1;2,5\n", "b.csv:1: column 2 holds '2,5'"),
        ("b.csv", b"1;2.000\n", "b.csv:1: 2.000 may have a decimal point or thousands"),
        ("b.json", b"```json\n[1]\n```", "b.json: begins with a Markdown fence"),
        ("b.csv", b"1,nan\n", "b.csv:1: column 2 holds 'nan'"),
        ("b.json", b"[[1, 2],\n[3, 4],]", "b.json:2: is not JSON"),
        ("b.json", b'{"counts": [1]}', "b.json: holds a mapping"),
        ("b.json", b'[[1, "2"]]', r"entry \[0\]\[1\] is '2'"),
        ("b.npy", b"PK\x03\x04", "b.npy: is not a whole array of numbers"),
    ],
)
def test_a_bad_table_names_its_place(workspace, name, data, cause):
    (workspace.folder / name).write_bytes(data)
    with pytest.raises(InputError, match=cause):
        words(workspace, "counts", name)


def test_an_array_of_objects_is_not_unpickled(tmp_path):
    np.save(tmp_path / "objects.npy", np.array([{}, []], dtype=object))
    with pytest.raises(InputError, match="is not a whole array of numbers"):
        read_table_file(tmp_path / "objects.npy")


class Host:
    def __init__(self):
        self.calls = 0

    def make(self, count):
        self.calls += 1
        if count > 9:
            raise InputError("too many")
        return {"rows": np.arange(2 * count).reshape(2, count)}

    @hookimpl
    def clt_functions(self):
        return [
            Function("make", self.make),
            Function("row", lambda made, rank: made["rows"][rank]),
            Function("packed", lambda made: made["rows"].astype("u1").tobytes()),
        ]


def test_a_plugins_functions_pass_objects_tables_and_bytes(workspace):
    host = Host()
    text = """parameters: {count: 3}
derived: {made: make(count)}
launches: 5
regions: {a: {init: {u16: "row(made, rank)"}, rewrite: true}, b: {init: {bytes: "${packed(made)}"}}}"""
    case = workspace.bind(text, registry=Registry([host]))
    assert unpack(region(case, "a", 1).init, "3H") == [3, 4, 5]
    assert unpack(region(case, "b").init, "6B") == [0, 1, 2, 3, 4, 5]
    assert host.calls == 1
    with pytest.raises(InputError, match=r"case.yaml:2: derived.made: too many"):
        workspace.bind(text, registry=Registry([host]), settings={"count": 10})


def test_values_are_shared_between_launches_only_if_they_do_not_depend_on_the_launch(workspace):
    case = workspace.bind("derived: {a: 10 * launch, b: a + rank}\nlaunches: 3\nargs: [b]", "number")
    assert [arguments(case, rank, launch) for launch in (1, 2, 3) for rank in (0, 1)] == [
        [10],
        [11],
        [20],
        [21],
        [30],
        [31],
    ]
    launches = bind_workload("hccl-c310-alltoall", launches=3).launches
    assert launches[2].ranks[1].arguments is launches[1].ranks[1].arguments


def test_regions_of_a_heap_lie_alike_on_every_rank(workspace):
    case = workspace.bind(
        "regions: {a: {size: 64 << 20 * rank, heap: h}, b: {size: 8, heap: h}, c: {size: 8}}", ranks=2
    )
    (distance,) = {region(case, "b", rank).address - region(case, "a", rank).address for rank in (0, 1)}
    assert distance >= (64 << 20) + (1 << 30)
    assert [region(case, name).heap for name in "abc"] == ["h", "h", None]


def test_profiles_extend_one_another(workspace):
    (workspace.folder / "base.yaml").write_text("id: base\nparameters: {a: 1, b: 2}\nargs: [10 * a + b]")
    (workspace.folder / "left.yaml").write_text("id: left\nextends: base.yaml\nparameters: {a: 3}")
    (workspace.folder / "right.yaml").write_text("id: right\nextends: base.yaml\nparameters: {b: 4}")
    (workspace.folder / "both.yaml").write_text("id: both\nextends: [left.yaml, right.yaml]")
    assert arguments(workspace.bind("profile: both.yaml", "number")) == [34]
    (workspace.folder / "base.yaml").write_text("id: base\nextends: both.yaml")
    with pytest.raises(InputError, match=r"base.yaml:2: extends: 'both.yaml' leads back"):
        workspace.bind("profile: both.yaml", "number")


@pytest.mark.parametrize(
    ("size", "wanted"), [("2**12", 4096), ("1024*4", 4096), ("ranks * 1KiB", 4096), ("4 KiB", 4096)]
)
def test_size_takes_arithmetic(size, wanted):
    assert bind_workload("hccl-c310-alltoall", size=size).launches[0].expect.size == wanted


@pytest.mark.parametrize(
    ("workload", "options", "cause"),
    [
        ("hccl-c310-allreduce-twoshot", {"size": "1TiB"}, "^with --size 1TiB: .*past the limit"),
        ("hccl-c310-allreduce-oneshot", {"dtype": "torch.float16"}, "'torch.float16' is not allowed.*int8, int16"),
        ("hccl-c310-allreduce-oneshot", {"settings": {"op": "min+max"}}, "'min\\+max' is not allowed.*sum, max, min"),
        ("alltoall", {}, "hccl-c310-alltoall, hccl-c310-alltoall-superkernel, hccl-c310-alltoallv, hcomm-c220-"),
    ],
)
def test_a_bad_option_is_named_with_what_would_do(workload, options, cause):
    with pytest.raises(InputError, match=cause):
        bind_workload(workload, **options)


def test_any_space_is_a_space(workspace):
    case = workspace.bind('size: "4\u00a0KiB"\nargs: ["size\u3000+\t2\u202fk\u00a0*\u00a0ranks"]', "number")
    assert arguments(case) == [8192]


@pytest.mark.parametrize("text", ["Routing\n\na,b\n1,2\n", "Routing\n1,2\n", "a,b\n-,ms\n1,2\n"])
def test_a_title_or_a_row_of_units_is_named(tmp_path, text):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=r"t\.csv:1: keep one line of column names"):
        read_table_file(tmp_path / "t.csv")


def test_columns_that_are_named_out_of_order_are_refused(workspace):
    case = "parameters: {counts: named.csv}\nargs: ['counts[0][1]']"
    (workspace.folder / "named.csv").write_text("rank 9,rank 10\n5,7\n")
    assert arguments(workspace.bind(case, "number")) == [7]
    (workspace.folder / "named.csv").write_text("rank 10,rank 9\n7,5\n")
    with pytest.raises(InputError, match="columns count from the left"):
        workspace.bind(case, "number")
