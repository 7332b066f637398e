"""Different operations on one communicator: each is proved, and no launch races with its neighbours."""

import itertools
import json

import pytest
from support.closed_forms import FORMS, KiB, MiB, Operation, expected_traffic, traced_traffic

import clt_core

C220_GATHER, C220_REDUCE, C220_ALLTOALL, GATHER, ONESHOT, TWOSHOT, ALLTOALL, SUPERKERNEL = FORMS
CORES = 8
STEPS = {
    "hcomm-c220-aiv/v1": [
        (C220_GATHER, 1004),
        (C220_REDUCE, 1004),
        (C220_REDUCE, 64 * KiB + 4),
        (C220_ALLTOALL, 1004),
        (C220_GATHER, 1 * MiB + 4),
        (C220_REDUCE, 16 * MiB + 4),
    ],
    "hccl-c310-aiv/v1": [
        (GATHER, 1004),
        (ONESHOT, 1004),
        (ALLTOALL, 1004),
        (TWOSHOT, 128 * KiB + 4),
        (GATHER, 512 * KiB),
        (ALLTOALL, 512 * KiB + 4),
        (GATHER, 512 * KiB + 4),
    ],
}


def assert_clean(summary):
    assert [found.message for found in summary.diagnostics if found.code != "unusual_launch"] == []
    assert (summary.status, summary.collective.verdict, summary.checked) == ("complete", "proved", True)


def check_sequence(folder, profile, steps, ranks, first_tag, schedules=1):
    case = {
        "profile": profile,
        "artifact": [{"workload": workload} for workload in dict(steps)],
        "ranks": ranks,
        "parameters": {"first_tag": first_tag, **({"cores": CORES} if "c310" in profile else {})},
        "launches": [{"parameters": {"collective": workload.split("-")[2]}, "size": size} for workload, size in steps],
    }
    (folder / "case.yaml").write_text(json.dumps(case))
    summary = clt_core.check(folder / "case.yaml", schedules=schedules).summary
    assert_clean(summary)
    operations = [Operation(workload, ranks, size, cores=CORES) for workload, size in steps]
    wraps = first_tag == 1 or first_tag + len(steps) > 1001
    assert traced_traffic(summary) == expected_traffic(operations, prologues=wraps)


@pytest.mark.parametrize("profile", STEPS)
def test_mixed_operations_across_the_wrap_of_the_tag(profile, tmp_path):
    check_sequence(tmp_path, profile, STEPS[profile][:5], ranks=2, first_tag=999)


@pytest.mark.matrix
@pytest.mark.parametrize("first_tag", [2, 3])
@pytest.mark.parametrize(
    ("profile", "first", "second"),
    [(profile, *pair) for profile, steps in STEPS.items() for pair in itertools.combinations(steps, 2)],
    ids=str,
)
def test_every_algorithm_before_and_after_every_other(profile, first, second, first_tag, tmp_path):
    check_sequence(tmp_path, profile, [first, second, first], ranks=3, first_tag=first_tag, schedules=3)


@pytest.mark.matrix
@pytest.mark.parametrize("mode", ["first", "steady"])
@pytest.mark.parametrize(
    ("workload", "size", "blocks", "settings"),
    [
        *((workload, size, None, {}) for steps in STEPS.values() for workload, size in steps),
        (C220_GATHER, 2 * MiB + 4, None, {"buffer_size": 1 * MiB}),
        (C220_GATHER, 2 * MiB + 4, 3, {"buffer_size": 1 * MiB}),
        (C220_REDUCE, 16 * MiB + 4, None, {"buffer_size": 7 * MiB}),
        (C220_REDUCE, 16 * MiB + 4, 3, {"buffer_size": 7 * MiB}),
        *((workload, 600 * KiB + 4, None, {"cores": 2}) for workload in (GATHER, ONESHOT, TWOSHOT, ALLTOALL)),
        *((workload, 1 * MiB + 4, None, {"buffer_size": 1 * MiB}) for workload in (GATHER, TWOSHOT, ALLTOALL)),
        (SUPERKERNEL, 1 * MiB + 4, None, {"buffer_size": 1 * MiB}),
        *((workload, 40_008, None, {"dtype": "int64"}) for workload in (ONESHOT, TWOSHOT)),
        *(
            (workload, size, None, {"in_place": True})
            for steps in STEPS.values()
            for workload, size in steps
            if "alltoall" not in workload
        ),
    ],
    ids=str,
)
def test_three_launches_are_race_free(workload, size, blocks, settings, mode):
    settings = {"mode": mode, **({"cores": CORES} if "c310" in workload else {}), **settings}
    run = clt_core.check(workload, ranks=3, size=size, blocks=blocks, launches=3, schedules=3, settings=settings)
    assert_clean(run.summary)
