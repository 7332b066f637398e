"""Every workload is proved, and sends exactly what its algorithm's closed form says."""

import itertools

import pytest
from support.closed_forms import FORMS, KiB, MiB, Operation, expected_traffic, traced_traffic

import clt_core

C220_GATHER, C220_REDUCE, C220_ALLTOALL, GATHER, ONESHOT, TWOSHOT, ALLTOALL, SUPERKERNEL = FORMS
matrix = pytest.mark.matrix


def run(op, /, mode="steady", launches=1, artifact=None, **settings):
    settings = {"mode": mode, "buffer_size": op.buffer_size, **settings}
    if "c310" in op.workload:
        settings["cores"] = op.cores
    return clt_core.run(
        op.workload,
        ranks=op.ranks,
        size=op.size,
        dtype=op.dtype,
        launches=launches,
        artifact=artifact,
        settings=settings,
    ).summary


def assert_as_described(op, /, mode="steady", launches=1, **others):
    summary = run(op, mode, launches, **others)
    assert [found.message for found in summary.diagnostics if found.severity == "error"] == []
    assert (summary.status, summary.collective.verdict) == ("complete", "proved")
    assert traced_traffic(summary) == expected_traffic([op] * launches, prologues=mode == "first")


def name(value):
    if not isinstance(value, Operation):
        return None
    changed = [
        f"{key}={getattr(value, key)}"
        for key in ("cores", "buffer_size")
        if getattr(value, key) != getattr(Operation, key)
    ]
    return "-".join([value.workload, f"{value.ranks}ranks", f"{value.size}B", value.dtype, *changed])


def threshold_sizes(workload, ranks):
    """The float32 sizes on each side of every threshold, and one in each range that is no multiple of 32."""
    last_below = {
        C220_GATHER: [700 * KiB],
        C220_REDUCE: [64 * KiB, 16 * MiB - 4],
        C220_ALLTOALL: [],
        GATHER: [512 * KiB - 4, 512 * KiB],
        ONESHOT: [(128 if ranks <= 8 else 512) * KiB - 4],
        TWOSHOT: [(128 if ranks <= 8 else 512) * KiB - 4],
        ALLTOALL: [512 * KiB, *([2 * MiB - 4] if ranks == 8 else [])],
        SUPERKERNEL: [512 * KiB],
    }[workload]
    largest = {C220_ALLTOALL: [512 * KiB - 32, 512 * KiB - 4], C220_REDUCE: [16 * MiB + 20]}.get(workload, [])
    return sorted({4, 1004, 4 * KiB, *last_below, *(size + 4 for size in last_below), *largest})


EACH_ALGORITHM = [
    Operation(C220_GATHER, 3, 700 * KiB),
    Operation(C220_GATHER, 3, 700 * KiB + 4),
    Operation(C220_GATHER, 2, 2 * MiB + 6, "float16", buffer_size=1 * MiB),
    Operation(C220_REDUCE, 3, 64 * KiB),
    Operation(C220_REDUCE, 3, 64 * KiB + 4),
    Operation(C220_REDUCE, 2, 16 * MiB + 20),
    Operation(C220_REDUCE, 3, 16 * MiB + 4, buffer_size=8 * MiB),
    Operation(C220_ALLTOALL, 3, 512 * KiB - 1, "int8"),
    Operation(GATHER, 3, 512 * KiB - 4, cores=8),
    Operation(GATHER, 3, 512 * KiB, cores=10),
    Operation(GATHER, 2, 512 * KiB + 4, cores=6),
    Operation(GATHER, 3, 512 * KiB + 4, cores=2),
    Operation(ONESHOT, 3, 100 * KiB + 4),
    Operation(ONESHOT, 3, 17 * KiB + 8, "int64"),
    Operation(TWOSHOT, 3, 1 * MiB + 4, cores=12),
    Operation(TWOSHOT, 3, 1 * MiB + 4, cores=4),
    Operation(ALLTOALL, 3, 512 * KiB),
    Operation(ALLTOALL, 3, 512 * KiB + 4, cores=6),
    Operation(ALLTOALL, 3, 1004, cores=2),
    Operation(SUPERKERNEL, 3, 100 * KiB + 4),
    Operation(SUPERKERNEL, 3, 800 * KiB + 4, cores=3, buffer_size=1 * MiB),
]


@pytest.mark.parametrize("op", EACH_ALGORITHM, ids=name)
def test_each_algorithm(op):
    assert_as_described(op)


@pytest.mark.parametrize("workload", FORMS)
def test_unoptimised_first_launch_and_the_next(workload, unoptimised):
    op = Operation(workload, 2, 1004, cores=6)
    assert_as_described(op, "first", 2, artifact=unoptimised(workload))


@pytest.mark.parametrize("size", [512 * KiB, pytest.param(512 * KiB + 4, marks=matrix)])
@pytest.mark.parametrize("ranks", [2, *(pytest.param(ranks, marks=matrix) for ranks in (3, 8, 16))])
def test_c220_alltoall_moves_nothing_from_512_kib(ranks, size):
    summary = run(Operation(C220_ALLTOALL, ranks, size))
    assert (summary.status, summary.collective.verdict, summary.traffic) == ("complete", "wrong", ())
    assert any(found.severity == "warning" and "512 KiB" in found.message for found in summary.diagnostics)


@matrix
@pytest.mark.parametrize("level", ["O2", "O0"])
@pytest.mark.parametrize(
    "op",
    [
        Operation(workload, ranks, size)
        for workload, ranks in itertools.product(FORMS, (2, 3, 8, 16))
        for size in threshold_sizes(workload, ranks)
    ],
    ids=name,
)
def test_both_sides_of_every_threshold(op, level, unoptimised):
    assert_as_described(op, artifact=unoptimised(op.workload) if level == "O0" else None)


@matrix
@pytest.mark.parametrize("level", ["O2", "O0"])
@pytest.mark.parametrize("op", [Operation(w, ranks, 1004) for w in FORMS for ranks in (2, 3, 8, 16)], ids=name)
def test_first_launch(op, level, unoptimised):
    assert_as_described(op, "first", artifact=unoptimised(op.workload) if level == "O0" else None)


@matrix
@pytest.mark.parametrize("op", EACH_ALGORITHM, ids=name)
def test_three_launches_from_the_first(op):
    assert_as_described(op, "first", 3)


@matrix
@pytest.mark.parametrize(
    "op",
    [
        # Fewer blocks than ranks, and each side of two blocks for each rank.
        *(Operation(w, 8, 600 * KiB + 4, cores=c) for w in (GATHER, TWOSHOT, ALLTOALL) for c in (1, 3, 8, 15, 16, 18)),
        *(Operation(ONESHOT, 8, 1004, cores=cores) for cores in (1, 3, 8)),
        # Ping-pong ends where all shares together pass 8 MiB.
        *(Operation(w, 17, size, cores=17) for w in (GATHER, ALLTOALL) for size in (493_444, 493_448)),
    ],
    ids=name,
)
def test_thresholds_in_blocks_and_ranks(op):
    assert_as_described(op)


REDUCED = ["int8", "int16", "int32", "float16", "bfloat16", "float32"]
COPIED = [*REDUCED, "int64", "uint8", "uint16", "uint32", "uint64"]
C310_COPIED = [*COPIED, "float8_e4m3", "float8_e5m2", "float8_e8m0", "hifloat8"]
DTYPES = {
    **dict.fromkeys([C220_GATHER, C220_ALLTOALL], (*COPIED, "float64")),
    **dict.fromkeys([GATHER, ALLTOALL], C310_COPIED),
    **dict.fromkeys([ONESHOT, TWOSHOT], (*REDUCED, "int64")),
    C220_REDUCE: REDUCED,
    SUPERKERNEL: COPIED,
}


@matrix
@pytest.mark.parametrize("op", [Operation(w, 3, 1000, dtype, cores=8) for w in FORMS for dtype in DTYPES[w]], ids=name)
def test_every_element_type(op):
    for operation in ("sum", "max", "min") if "allreduce" in op.workload else (None,):
        assert_as_described(op, **({"op": operation} if operation else {}))
