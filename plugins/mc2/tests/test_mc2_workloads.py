"""The four workloads: proved, clean, and with the traffic of the operators' closed forms."""

from collections import Counter
from itertools import permutations

import pytest
from hypothesis import example, given, settings, strategies as st

import clt_core
from clt_core.plugin import InputError

WORKLOADS = ["mc2-c220-dispatch", "mc2-c220-combine", "mc2-c310-ep-dispatch", "mc2-c310-ep-combine"]
EXAMPLE = [[[0, 2], [3, 2], [1, 0]], [[2, 1], [0, 3], [2, 3]]]
HIDDEN = 1024


def up(size, step):
    return -(-size // step) * step


def closed_form(workload, table, experts, rounds=1):
    """Requests and bytes by sender, receiver and role, from the rows n and the tokens u of each pair of ranks."""
    local, topk = experts // len(table), max(len(token) for batch in table for token in batch)
    form = {}
    for home, far in permutations(range(len(table)), 2):
        hits = [sum(expert // local == far for expert in token) for token in table[home]]
        n, u = sum(hits), sum(map(bool, hits))
        slot = up(2 * HIDDEN + 2 * up(4 * topk, 32) + 32, 512)
        payload, control = {
            "mc2-c220-dispatch": ((n, n * (2 * HIDDEN + 12)), (local, 32 * local)),
            "mc2-c220-combine": ((n, n * 2 * HIDDEN), (n, 32 * n)),
            "mc2-c310-ep-dispatch": ((u > 0, u * slot), (3 + (u == 0), 4 * local + 16 + 32 * (u == 0))),
            "mc2-c310-ep-combine": ((n, n * 2 * HIDDEN), (n, 8 * n)),
        }[workload]
        pair = (home, far) if workload.endswith("dispatch") else (far, home)
        for role, (requests, size) in (("payload", payload), ("control", control)):
            if requests:
                form[*pair, role] = (rounds * requests, rounds * size)
    return form


def assert_clean(run):
    summary = run.summary
    assert (summary.status, summary.collective.verdict) == ("complete", "proved"), summary.diagnostics
    assert not [
        found.message for found in summary.diagnostics if found.severity != "note" and found.code != "unusual_launch"
    ]


def routes_something(table):
    """With no token for any expert, CLT warns that there is nothing to prove."""
    return any(expert >= 0 for batch in table for token in batch for expert in token)


@st.composite
def routings(draw):
    ranks, local = draw(st.integers(2, 3)), draw(st.integers(1, 3))
    topk = draw(st.integers(1, min(3, ranks * local)))
    token = st.permutations([*range(ranks * local), -1]).map(lambda ids: list(ids[:topk]))
    table = draw(st.lists(st.lists(token, max_size=4), min_size=ranks, max_size=ranks).filter(routes_something))
    return table, ranks * local, draw(st.integers(1, 3))


def three_rounds(workload, routing, settings_for, traffic_of):
    table, experts, cores = routing
    run = clt_core.check(workload, ranks=len(table), launches=3, settings=settings_for(table, experts, cores=cores))
    assert_clean(run)
    assert traffic_of(run) == closed_form(workload, table, experts, rounds=3)


@pytest.mark.parametrize("workload", WORKLOADS)
@settings(max_examples=2, deadline=None, derandomize=True)
@given(routing=routings())
@example(routing=([[[0, 1], [3, 1]], [[2, 0]], []], 6, 2))  # rank 2 has an empty batch, and its experts are idle
@example(routing=([[[1], [1], [1]], [[1], [1]]], 2, 2))  # one hot expert
def test_three_rounds_are_proved_with_the_closed_forms(workload, routing, settings_for, traffic_of):
    three_rounds(workload, routing, settings_for, traffic_of)


@pytest.mark.matrix
@pytest.mark.parametrize("workload", WORKLOADS)
@settings(max_examples=60, deadline=None)
@given(routing=routings())
def test_many_more_routings(workload, routing, settings_for, traffic_of):
    three_rounds(workload, routing, settings_for, traffic_of)


@pytest.mark.parametrize(
    ("workload", "there", "back"),
    [
        ("mc2-c220-dispatch", (3, 3 * 2060), (2, 2 * 2060)),
        ("mc2-c220-combine", (2, 2 * 2048), (3, 3 * 2048)),
        ("mc2-c310-ep-dispatch", (1, 5120), (1, 5120)),
    ],
)
def test_the_worked_example(workload, there, back, settings_for, traffic_of):
    run = clt_core.run(workload, ranks=2, settings=settings_for(EXAMPLE, 4))
    assert_clean(run)
    assert (traffic_of(run)[0, 1, "payload"], traffic_of(run)[1, 0, "payload"]) == (there, back)
    loads = {figure.id: figure for figure in run.summary.figures}
    assert (loads["rank_load"].values, loads["expert_load"].values) == ((5, 7), (3, 2, 4, 3))
    assert "1.17" in loads["rank_load"].note and "1.33" in loads["expert_load"].note


@pytest.mark.parametrize("family", ["mc2-c220", "mc2-c310-ep"])
def test_layers_with_different_routings_share_their_windows(family, settings_for, traffic_of):
    layers = [EXAMPLE, [[], [[2, 3]]], [[[0, 1], [3, -1]], [[1, 0]]]]
    settings = settings_for(layers, 4, operator="layer", layers=3)
    run = clt_core.check(f"{family}-dispatch", ranks=2, dtype="float16", settings=settings)
    assert_clean(run)
    moved = Counter()
    for table in layers:
        for step in ("dispatch", "combine"):
            moved.update({key: size for key, (_, size) in closed_form(f"{family}-{step}", table, 4).items()})
    assert {key: size for key, (_, size) in traffic_of(run).items()} == moved


def test_shared_experts_get_every_active_token(traffic_of):
    shape = {"tokens": 3, "padding": 1, "topk": 1, "experts": 2, "shared_experts": 1, "shared_ranks": 2, "cores": 3}
    run = clt_core.check("mc2-c220-dispatch", settings={**shape, "operator": "layer", "shared_input": True})
    assert_clean(run)
    traffic = traffic_of(run)
    assert traffic[2, 0, "payload"][0] - traffic[2, 0, "control"][0] == 2 - 1  # two tokens and a note; rows have flags
    assert run.summary.figures[0].values[:2] == (4, 4)


def test_int8_records_carry_a_scale(settings_for, traffic_of):
    settings = settings_for(EXAMPLE, 4, quantize="int8", hidden=7168, totals_form="running")
    run = clt_core.check("mc2-c220-dispatch", ranks=2, settings=settings)
    assert_clean(run)
    assert traffic_of(run)[0, 1, "payload"] == (3, 3 * 7212)


@pytest.mark.parametrize("routing", ["uniform", "zipf", "hot", "grouped"])
def test_generated_routings_run(routing):
    run = clt_core.run("mc2-c310-ep-dispatch", settings={"routing": routing, "tokens": 3, "topk": 2, "cores": 2})
    assert_clean(run)
    assert sum(run.summary.figures[0].values) == 4 * 3 * 2


@pytest.mark.parametrize(
    ("settings", "text"),
    [
        ({"engine": "aicpu"}, "does not issue the traffic.*AI CPU"),
        ({"engine": "ccu"}, "does not issue the traffic.*CCU"),
        ({"operator": "matmul_all_reduce"}, "fused matmul does not issue its traffic"),
        ({"experts": 6}, "6 experts cannot be spread evenly over 4 ranks"),
        ({"topk": 5, "experts": 4}, "cannot choose 5 different experts"),
        ({"padding": 1, "mask": "none"}, "needs mask=token"),
        ({"buffer_size": "1MiB", "tokens": 64}, "need a `buffer_size` of"),
        ({"routing": "zipff"}, "zipf"),
        ({"skew": 2}, "would change nothing"),
    ],
)
def test_what_cannot_run_is_refused_with_the_reason(settings, text):
    with pytest.raises(InputError, match=text):
        clt_core.run("mc2-c220-dispatch", settings=settings)


def test_an_empty_batch_on_any_rank_is_a_launch_that_the_ep_host_refuses(settings_for):
    run = clt_core.run("mc2-c310-ep-dispatch", ranks=2, settings=settings_for([[[0, 1]], []], 2))
    (found,) = run.summary.diagnostics
    assert (found.code, found.severity) == ("unusual_launch", "warning")
    assert "no tokens" in found.message
