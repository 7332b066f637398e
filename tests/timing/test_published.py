"""Estimates against the hardware measurements whose sources docs/validation.md gives."""

import statistics
from pathlib import Path

import pytest

import clt_core

TILES = Path(__file__).with_name("tiles.yaml")
ALLGATHER, ALLREDUCE, REDUCESCATTER = (f"hcomm-c220-{c}-ldst" for c in ("allgather", "allreduce", "reducescatter"))
MOE = {"tokens": 128, "hidden": 7168, "topk": 8, "experts": 256}

# The system, the measured microseconds, the workload and its options.
SMALL = [
    ("a3", 5.4, ALLGATHER, {"ranks": 8, "size": "1KiB"}),
    ("a3", 6.1, REDUCESCATTER, {"ranks": 8, "size": "14KiB"}),
    ("a3", 12.5, ALLGATHER, {"ranks": 16, "size": "74KiB"}),
    ("a3", 166.9, ALLGATHER, {"ranks": 8, "size": "3584KiB"}),
    ("a2", 437, ALLREDUCE, {"ranks": 8, "size": 5504 * 1536 * 2}),
]
LARGE = [
    ("a3", 12.1, ALLREDUCE, {"ranks": 16, "size": "160KiB"}),
    ("a3", 177, ALLGATHER, {"ranks": 16, "size": "1290KiB"}),
    ("a3", 435, ALLGATHER, {"ranks": 16, "size": "5MiB"}),
    ("a3", 216, REDUCESCATTER, {"ranks": 16, "size": "1290KiB"}),
    ("a3", 809, REDUCESCATTER, {"ranks": 16, "size": "9011KiB"}),
    ("a3", 132, "mc2-c220-dispatch", {"ranks": 8, "settings": MOE | {"quantize": "int8"}}),
    ("a3", 126, "mc2-c220-combine", {"ranks": 8, "settings": MOE}),
]


@pytest.mark.parametrize("points", [SMALL, pytest.param(LARGE, marks=pytest.mark.matrix)], ids=["small", "large"])
def test_collectives_take_about_as_long_as_on_hardware(points):
    ratios = [
        clt_core.estimate_time(clt_core.run(workload, **options), system).time_us / measured
        for system, measured, workload, options in points
    ]
    assert all(0.5 <= ratio <= 2 for ratio in ratios), ratios
    assert statistics.median(abs(ratio - 1) for ratio in ratios) <= 0.3, ratios


@pytest.mark.parametrize(("tiles", "measured"), [(1, 0.73), (16, 11.6), (256, 186)])
def test_one_core_copies_a_peers_tiles_as_fast_as_on_an_a2(tiles, measured):
    run = clt_core.run(TILES, size=4096, settings={"tiles": tiles, "distance": 1})
    found = clt_core.estimate_time(run, "a2")
    assert found.time_us - found.critical_path_us["launch"] == pytest.approx(measured, rel=0.1)
