"""Happens-before and the conflict pairs, each against brute force on random traces."""

import itertools
import random

import pytest

from clt_core.analysis import clocks
from clt_core.analysis.happens_before import Order
from clt_core.builtin.checks.conflicts import Conflicts
from clt_core.ir.collective_trace import (
    Access,
    Action,
    CollectiveTraceIR,
    Device,
    Edge,
    Instance,
    Request,
    SyncObject,
    Wait,
)
from clt_core.ir.static_kernel import Artifact
from clt_core.ir.table import Table
from clt_core.plugin.analysis import spans

CORES = 4


def trace_of(actions, edges=(), accesses=()):
    return CollectiveTraceIR(
        Artifact("test", "", "text"),
        Device("test", ("S", "IN", "OUT"), "S", (), 64),
        CORES,
        0,
        "complete",
        "unchecked",
        tuple(Instance(core, 1, core, 0, 0) for core in range(CORES)),
        (),
        Table.of(Action, actions),
        Table.of(Access, accesses),
        Table.of(Edge, edges),
        Table.of(SyncObject),
        Table.of(Wait),
        Table.of(Request),
    )


def random_graph(rng, size):
    actions, edges, tails = [], [], {}
    for action in range(size):
        core, pipe = rng.randrange(CORES), rng.choice(["S", "IN", "IN", "OUT", "OUT", "queue"])
        if action and rng.random() < 0.1:
            writes = [earlier.id for earlier in actions if earlier.kind != "notify_record"]
            actions.append(Action(action, "notify_record", "", core, pipe, -1, -1))
            edges.append(Edge(rng.choice(writes), action, "sync", "completion"))
            continue
        operation = rng.choice(["move", "move", "set_event", "gather_cores"])
        own = [earlier.id for earlier in actions if earlier.instance == core]
        sources = set(rng.sample(own, min(len(own), rng.randrange(2))))
        if (core, pipe, operation) in tails and rng.random() < 0.9:
            sources.add(tails[core, pipe, operation])
        if action and rng.random() < 0.4:
            sources.add(rng.randrange(action))
        for source in sources:
            marker = actions[source].kind == "notify_record"
            order = "completion" if marker else rng.choice(["issue", "completion", "completion", "none"])
            edges.append(Edge(source, action, "program", order))
        tails[core, pipe, operation] = action
        actions.append(Action(action, "ldst_store", operation, core, pipe, -1, -1))
    return actions, edges


@pytest.mark.parametrize("budget", [clocks.BUDGET_BYTES, 64], ids=["one sweep", "many sweeps"])
@pytest.mark.parametrize("seed", range(12))
def test_order_is_the_closure_of_the_edges(seed, budget, monkeypatch):
    monkeypatch.setattr(clocks, "BUDGET_BYTES", budget)
    actions, edges = random_graph(random.Random(seed), 90)
    finished = [set() for _ in actions]
    for edge in edges:
        if edge.order != "none":
            finished[edge.target] |= finished[edge.source] | ({edge.source} if edge.order == "completion" else set())
    pairs = list(itertools.product([action for action in actions if action.kind != "notify_record"], repeat=2))
    ids = [(a.id, b.id) for a, b in pairs]
    order = Order(trace_of(actions, edges))
    assert order.finishes_before(ids) == [
        a.id in finished[b.id] or (a.id < b.id and a.instance == b.instance and a.pipe == b.pipe == "S")
        for a, b in pairs
    ]


def bytes_of(offset, length, dimensions):
    starts = [offset]
    for count, stride in dimensions:
        starts = [start + index * stride for index in range(count) for start in starts]
    return {start + byte for start in starts for byte in range(length)}


def random_shape(rng):
    dimensions = tuple((rng.randint(1, 3), rng.randint(0, 12)) for _ in range(rng.randrange(3)))
    return rng.randrange(40), rng.randint(1, 6), dimensions


def test_spans_cover_exactly_the_bytes_of_an_access():
    rng = random.Random(0)
    for shape in (random_shape(rng) for _ in range(500)):
        found = spans(*shape)
        assert [byte for start, end in found for byte in range(start, end)] == sorted(bytes_of(*shape))
        assert all(left[1] < right[0] for left, right in itertools.pairwise(found))


@pytest.mark.parametrize("seed", range(20))
def test_the_listed_conflicts_are_real_and_imply_all_others(seed):
    rng = random.Random(seed)
    modes = [("read", ""), ("read", ""), ("write", ""), ("atomic", "sum:int32"), ("atomic", "max:int32")]
    actions = [Action(action, "ldst_store", "move", 0, "OUT", -1, -1) for action in range(30)]
    accesses = []
    for action in actions:
        mode, detail = rng.choice(modes)
        accesses.append(Access(action.id, mode, "dma", rng.randrange(2), "data", *random_shape(rng), detail))
    real = {
        (a.action, b.action)
        for a, b in itertools.combinations(accesses, 2)
        if a.owner == b.owner
        and (a.mode == "write" or (a.mode, a.detail) != (b.mode, b.detail))
        and bytes_of(a.offset, a.length, a.dimensions) & bytes_of(b.offset, b.length, b.dimensions)
    }
    listed = set(Conflicts(trace_of(actions, accesses=accesses), {}).pairs)
    before = [set() for _ in actions]
    for first, second in sorted(listed, key=lambda pair: pair[1]):
        before[second] |= before[first] | {first}
    assert listed <= real
    assert all(first in before[second] for first, second in real)
