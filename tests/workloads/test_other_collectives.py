"""The rooted, uneven and point-to-point workloads are proved and clean, and their payload is their closed form's."""

import itertools
import json
from collections import Counter

import pytest
from support.closed_forms import ELEMENT_BYTES, KiB, MiB, ceil_div, cut

import clt_core

C310 = [f"hccl-c310-{name}" for name in ("reducescatter", "broadcast", "scatter", "reduce", "sendrecv", "alltoallv")]
C220 = [f"hcomm-c220-{name}-ldst" for name in ("reducescatter", "broadcast", "alltoallv")]
SCATTERING, BROADCAST, SCATTER, REDUCE, SENDRECV, ALLTOALLV = C310
C220_SCATTERING, C220_BROADCAST, C220_ALLTOALLV = C220
ROOTED = [BROADCAST, SCATTER, REDUCE, SENDRECV, C220_BROADCAST]
CORES = 8
matrix = pytest.mark.matrix


def rest_in_last(count, pieces):
    return [count // pieces + (count % pieces if index == pieces - 1 else 0) for index in range(pieces)]


def reduce_slices(count, ranks, cores):
    if cores <= ranks or count < cores:
        return rest_in_last(count, ranks)
    group = cores // (ranks + 1)
    return cut(count, group * ceil_div(count, ranks * group), ranks)


def broadcast_elements(r, p, count, size, ranks, root, cores):
    blocks = min(cores, ranks) if size <= 512 * KiB and ranks <= 16 else cores
    if blocks >= ranks > 8 and (size > 512 * KiB or (size == 512 * KiB and ranks > 16)):
        slices = [count // ranks + (owner < count % ranks) for owner in range(ranks)]
        return 0 if r == root else slices[p] + slices[r] * (p == root), 0
    group = 2 if blocks >= 2 * ranks else 1
    piece = sum(rest_in_last(count, ranks * group)[p * group : (p + 1) * group])
    return piece, piece * (r == root)


def relayed_bytes(r, p, size, ranks, root):
    """Chunks of 190 KiB go to the other ranks in turn. Each reads its own from the root, the rest from their relay."""
    if r == root or size <= 190 * KiB:
        return size * (p == root)
    relays = [rank for rank in range(ranks) if rank != root]
    return sum(cut(size, 190 * KiB, ceil_div(size, 190 * KiB))[relays.index(r if p == root else p) :: ranks - 1])


def payload(workload, r, p, ranks, size, element, root=0, cores=CORES, counts=None, peer=None, **_):
    """The bytes that rank r reads from and writes to rank p."""
    count = size // element if size else 0
    if workload in (SCATTERING, C220_SCATTERING):
        return size, 0
    if workload in (ALLTOALLV, C220_ALLTOALLV):
        return counts[p][r] * element, 0
    if workload == SCATTER:
        return 0, size * (r == root)
    if workload == SENDRECV:
        return size * (p == root and r == ((root + 1) % ranks if peer is None else peer)), 0
    if workload == REDUCE:
        piece = reduce_slices(count, ranks, cores)[p] * element
        return piece * (r == root), piece
    if workload == BROADCAST:
        return tuple(part * element for part in broadcast_elements(r, p, count, size, ranks, root, cores))
    return relayed_bytes(r, p, size, ranks, root), 0


def assert_right(workload, ranks, size=None, dtype="int16", launches=1, **settings):
    settings = {"cores": CORES, **settings} if "c310" in workload else settings
    given = {name: json.dumps(value) if name == "counts" else value for name, value in settings.items()}
    options = {"ranks": ranks, "size": size, "dtype": dtype, "launches": launches, "settings": given}
    # A progress counter has more timings than any search covers, and each costs a whole run.
    summary = clt_core.check(workload, explore=4 if ranks < 8 else 1, **options).summary
    assert [found.message for found in summary.diagnostics if found.code != "unusual_launch"] == []
    assert (summary.status, summary.collective.verdict) == ("complete", "proved")
    wanted = Counter()
    for r, p in itertools.permutations(range(ranks), 2):
        for verb, moved in zip(
            ("read", "write"), payload(workload, r, p, ranks, size, ELEMENT_BYTES[dtype], **settings)
        ):
            wanted[r, p, verb] = launches * moved
    assert {(row.rank, row.peer, row.verb): row.bytes for row in summary.traffic if row.role == "payload"} == +wanted


def uneven(ranks, most):
    """Zeros here and there; rank 1 sends nothing, and the last rank gets nothing."""
    return [
        [(s * 5 + r * 3 + 1) % 4 * most // 3 * (s != 1 and r != ranks - 1) for r in range(ranks)] for s in range(ranks)
    ]


@pytest.mark.parametrize(
    ("workload", "ranks", "size", "settings"),
    [
        (SCATTERING, 3, 1002, {}),
        (SCATTERING, 2, 200_002, {"cores": 1, "in_place": True}),
        (BROADCAST, 3, 1002, {"root": 2}),
        (BROADCAST, 2, 512 * KiB + 2, {"root": 1}),
        (SCATTER, 3, 1002, {"root": 1, "cores": 2}),
        (REDUCE, 3, 1002, {"root": 2}),
        (REDUCE, 3, 10, {"root": 1, "cores": 6}),
        (SENDRECV, 3, 1002, {"root": 2, "peer": 1, "cores": 2, "mode": "first"}),
        (ALLTOALLV, 3, None, {"counts": uneven(3, 501), "gap": 3, "cores": 6}),
        (ALLTOALLV, 2, None, {"counts": [[7, 300_001], [0, 5]], "buffer_size": MiB, "cores": 4}),
        (C220_SCATTERING, 3, 1002, {}),
        pytest.param(C220_SCATTERING, 2, 2 * MiB + 2, {}, marks=matrix),
        (C220_BROADCAST, 3, 1002, {"root": 1}),
        (C220_BROADCAST, 3, 400_002, {"root": 1}),
        (C220_ALLTOALLV, 3, None, {"counts": uneven(3, 501), "gap": 3}),
        (C220_ALLTOALLV, 2, None, {"counts": [[7, 300_001], [0, 5]], "buffer_size": MiB, "matrix": True}),
    ],
    ids=str,
)
def test_each_algorithm(workload, ranks, size, settings):
    assert_right(workload, ranks, size, launches=2, **settings)


@pytest.mark.parametrize("workload", [ALLTOALLV, C220_ALLTOALLV])
def test_a_file_of_counts_gives_the_ranks(workload, tmp_path):
    (tmp_path / "counts.csv").write_text("1,2,3\n4,0,6\n7,8,9\n")
    summary = clt_core.run(workload, dtype="int8", settings={"counts": str(tmp_path / "counts.csv")}).summary
    read = {(row.peer, row.rank): row.bytes for row in summary.traffic if row.role == "payload"}
    assert (summary.collective.verdict, read) == (
        "proved",
        {(0, 1): 2, (0, 2): 3, (1, 0): 4, (1, 2): 6, (2, 0): 7, (2, 1): 8},
    )


@pytest.mark.parametrize("workload", [ALLTOALLV, C220_ALLTOALLV])
@pytest.mark.parametrize(
    ("counts", "options", "cause"),
    [
        ("[[1, 2], [3, 4]]", {"ranks": 3}, "counts has 2 rows, and 3 ranks"),
        ("[[0, 1], [5, 2], [3, 4]]", {}, "the first row of counts numbers the columns"),
        ("[[0, 2], [5, 2], [3, 4]]", {}, "row 0 of counts has 2 entries"),
        ("[[1, 2], [3]]", {}, "row 1 of counts has 1 entries"),
        ("[1, 2]", {}, "row 0 of counts has 1 entries"),
        ("[[1, 2], [3, -4]]", {}, "row 1 of counts holds a negative number"),
        ("[[1, 2.5], [3, 4]]", {}, "row 0 of counts holds a negative number or a fraction"),
        ("[[1, 2], [3, 4]]", {"size": 64}, "--size 64 would change nothing"),
        ("unevn", {}, "did you mean 'uneven'"),
    ],
)
def test_bad_counts_are_refused(workload, counts, options, cause):
    with pytest.raises(clt_core.InputError, match=cause):
        clt_core.run(workload, settings={"counts": counts}, **options)


@matrix
@pytest.mark.parametrize(
    ("workload", "ranks", "root"),
    [(workload, ranks, root) for workload in ROOTED for ranks in (2, 3, 8, 16) for root in range(ranks)],
)
def test_every_root(workload, ranks, root):
    assert_right(workload, ranks, 1001, "int8", root=root, **({"cores": 2 + root % 3} if "c310" in workload else {}))


@matrix
@pytest.mark.parametrize("size", [2, 1002, 190 * KiB + 2, 512 * KiB + 2])
@pytest.mark.parametrize("ranks", [2, 3, 8, 16])
@pytest.mark.parametrize("workload", [*ROOTED, SCATTERING, C220_SCATTERING])
def test_odd_sizes_with_the_hosts_blocks(workload, ranks, size):
    settings = {"root": ranks - 1} if workload in ROOTED else {}
    assert_right(workload, ranks, size, **settings, **({"cores": 56} if "c310" in workload else {}))


@matrix
@pytest.mark.parametrize(("ranks", "size"), [(3, 2 * MiB + 2), (8, 2 * MiB + 2), (16, MiB + 2), (16, 2 * MiB + 2)])
def test_c220_reducescatter_past_half_its_staging_and_in_rounds(ranks, size):
    assert_right(C220_SCATTERING, ranks, size)


@matrix
@pytest.mark.parametrize("most", [3, 501, 100_001])
@pytest.mark.parametrize("ranks", [2, 3, 8, 16])
@pytest.mark.parametrize("workload", [ALLTOALLV, C220_ALLTOALLV])
def test_uneven_and_zero_counts(workload, ranks, most):
    settings = {"cores": 56} if "c310" in workload else {}
    assert_right(workload, ranks, counts=uneven(ranks, most), launches=2, **settings)


@matrix
@pytest.mark.parametrize("mode", ["first", "steady"])
@pytest.mark.parametrize(
    ("workload", "ranks", "size", "settings"),
    [
        *((workload, 3, size, {}) for workload in [*ROOTED, SCATTERING, C220_SCATTERING] for size in (1002, 600_002)),
        *((workload, 3, 1002, {"in_place": True}) for workload in (SCATTER, REDUCE, SCATTERING, C220_SCATTERING)),
        *((workload, 3, 1002, {"cores": 1}) for workload in C310[:-1]),
        (BROADCAST, 9, 600_002, {"cores": 9, "root": 4}),
        (C220_SCATTERING, 3, 2 * MiB + 2, {"buffer_size": 3 * MiB}),
        *(
            (workload, 3, None, {"counts": uneven(3, 400_001), "buffer_size": MiB})
            for workload in (ALLTOALLV, C220_ALLTOALLV)
        ),
        (ALLTOALLV, 3, None, {"counts": uneven(3, 400_001), "buffer_size": MiB, "cores": 2}),
    ],
    ids=str,
)
def test_three_launches(workload, ranks, size, settings, mode):
    assert_right(workload, ranks, size, launches=3, mode=mode, **settings)


@matrix
@pytest.mark.parametrize("op", ["sum", "max", "min"])
@pytest.mark.parametrize("dtype", ["int8", "int32", "float16", "bfloat16", "float32"])
@pytest.mark.parametrize("workload", [SCATTERING, REDUCE, C220_SCATTERING])
def test_every_reduction(workload, dtype, op):
    assert_right(workload, 3, 1004, dtype, op=op)


@matrix
@pytest.mark.parametrize("workload", [SCATTERING, BROADCAST, SCATTER, REDUCE, SENDRECV])
def test_an_operation_that_the_host_splits(workload):
    summary = clt_core.check(workload, ranks=2, size=MiB + 4, settings={"buffer_size": MiB, "cores": 4}).summary
    assert summary.launches > 1
    assert (summary.collective.verdict, summary.diagnostics) == ("proved", ())


@matrix
@pytest.mark.parametrize(
    ("profile", "workloads"),
    [
        ("hccl-c310-aiv/v1", [*C310[:4], ALLTOALLV, "hccl-c310-allgather"]),
        ("hcomm-c220-aiv/v1", [*C220, "hcomm-c220-allgather-ldst", "hcomm-c220-allreduce-ldst"]),
    ],
)
@pytest.mark.parametrize("size", [1004, 800_004])
def test_every_collective_before_and_after_every_other(profile, workloads, size, tmp_path):
    order = [workload for pair in itertools.combinations(workloads, 2) for workload in (*pair, pair[0])]
    case = {
        "profile": profile,
        "artifact": [{"workload": workload} for workload in workloads],
        "ranks": 3,
        "size": size,
        "parameters": {"cores": 6, "root": 1, "counts": "uneven"},
        "launches": [{"parameters": {"collective": workload.split("-")[2]}} for workload in order],
    }
    (tmp_path / "case.yaml").write_text(json.dumps(case))
    summary = clt_core.check(tmp_path / "case.yaml", explore=4).summary
    assert (summary.collective.verdict, summary.diagnostics) == ("proved", ())
