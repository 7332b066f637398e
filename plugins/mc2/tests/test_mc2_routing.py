"""Routing files, generators and placement maps."""

import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, strategies as st

from clt_core.plugin import InputError
from clt_mc2 import tensors
from clt_mc2.routing import batches, generators
from clt_mc2.routing.files import read_loads, read_routing
from clt_mc2.routing.model import Routing, Shape
from clt_mc2.routing.placement import place

EXAMPLE = (((0, 2), (3, 2), (1, 0)), ((2, 1), (0, 3), (2, 3)))
SHAPE = Shape(ranks=2, experts=4)


@pytest.fixture
def saved(tmp_path):
    def save(name, contents):
        path = tmp_path / name
        if name.endswith(".npy"):
            np.save(path, contents)
        else:
            path.write_text(contents if isinstance(contents, str) else json.dumps(contents))
        return str(path)

    return save


def shares(routing):
    chosen = Counter(expert for batch in routing.batches for token in batch for expert in token)
    return np.array([chosen[expert] for expert in range(routing.experts)]) / chosen.total()


def test_the_tensors_of_the_worked_example():
    routing = Routing(EXAMPLE, 2, 4, 3)
    rows = [" ".join("".join(map(str, row)) for row in routing.rows_on(rank)) for rank in (0, 1)]
    assert rows == ["000 021 110 020 101", "001 011 100 120 010 111 121"]
    assert [tensors.counts(routing, rank) for rank in (0, 1)] == [[2, 3, 4, 5], [2, 4, 5, 7]]
    assert [tensors.totals(routing, rank) for rank in (0, 1)] == [[3, 2], [4, 3]]
    assert tensors.positions(routing, 0) == [0, 0, 0, 1, 0, 1]
    assert tensors.token_counts(routing, 0) == [2, 2]


def test_a_shared_rank_serves_the_sources_of_its_place_in_the_group():
    routing = Routing((((0,),),) * 6, 1, 2, 1, shared_experts=2, shared_ranks=4)
    assert routing.rows_on(1) == [(1, 0, 1), (3, 0, 1), (5, 0, 1)]
    assert routing.rows_on(2) == [(0, 0, 2), (2, 0, 2), (4, 0, 2)]


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("nested.json", EXAMPLE),
        ("flat.json", EXAMPLE[0] + EXAMPLE[1]),
        ("small.npy", np.array(EXAMPLE, np.int16)),
        ("floats.npy", np.array(EXAMPLE, np.float32)),
        ("turned.csv", "expert_1,rank_id,expert_0\n2,0,0\n2,0,3\n0,0,1\n1,1,2\n3,1,0\n3,1,2\n"),
        ("plain.csv", "0,2\n3,2\n1,0\n2,1\n0,3\n2,3\n"),
        ("ranks.csv", "rank,e0,e1\n0,0,2\n1,2,1\n0,3,2\n1,0,3\n0,1,0\n1,2,3\n"),
        ("tokens.csv", "Token;Rank;a;b\r\n2;0;1;0\r\n0;0;0;2\r\n1;0;3;2\r\n0;1;2;1\r\n1;1;0;3\r\n2;1;2;3\r\n"),
        (
            "long.csv",
            "rank,token,choice,expert\n"
            + "".join(f"{s},{t},{k},{EXAMPLE[s][t][k]}\n" for k in (1, 0) for s in (0, 1) for t in range(3)),
        ),
    ],
)
def test_every_form_of_a_table_gives_the_same_routing(saved, name, contents):
    assert read_routing(SHAPE, saved(name, contents), 0).batches == EXAMPLE


def test_a_row_for_each_rank_needs_the_shape(saved):
    file = saved("wide.csv", "0,2,3,2,1,0\n2,1,0,3,2,3\n")
    assert read_routing(Shape(2, 3, 2, 4), file, 0).batches == EXAMPLE


def test_layers_share_one_bound_and_start_again(saved):
    file = saved("layers.json", [[[[0, 1]], []], EXAMPLE])
    routings = [read_routing(SHAPE, file, layer) for layer in range(3)]
    assert [routing.batches for routing in routings] == [(((0, 1),), ()), EXAMPLE, (((0, 1),), ())]
    assert {routing.most_tokens for routing in routings} == {3}


@pytest.mark.parametrize(
    ("name", "contents", "text"),
    [
        ("a.json", [[[0, 1]], [[0, 1], [2, 4]]], "rank 1, token 1: expert 4 is out of range"),
        ("a.json", [[[0, -2]], []], "rank 0, token 0: expert -2 is out of range"),
        ("a.json", [[[0, 1]], [[3, 3]]], "rank 1, token 0: expert 3 is repeated"),
        ("a.json", [[[0, 1]], [[3]]], "rank 1, token 0: the row has 1 expert ids"),
        ("a.json", [[[0, 1.5]], []], "rank 0, token 0: 1.5 is not a whole number"),
        ("a.json", [[[0, 1]]] * 3, "has 3 ranks and the case 2"),
        ("a.json", [5, 1, 1, 1], "load vector"),
        ("a.json", [EXAMPLE, [[[0, 1]], [[1, 1]]]], "layer 1, rank 1, token 0"),
        ("a.csv", "0,1\n2,2\n", r"line 2 \(rank 1, token 0\): expert 2 is repeated"),
        ("a.csv", "0,1\n1,2\n2,3\n", "3 rows are not equal batches on 2 ranks"),
        ("a.csv", "rank,a\n0,1\n2,1\n", "line 3: there is no rank 2"),
        ("a.csv", "rank,token,a\n0,0,1\n0,0,2\n", "line 3: gives the same token and choice as line 2"),
        ("a.csv", "rank,token,a\n0,1,1\n", "rank 0 has no row for token 0"),
        ("a.csv", "rank,e0,e1,step\n0,0,1,2\n", "column 'step' is neither"),
        ("a.csv", "rank,e0,e1\n0,0\n1,1\n", "line 2: there are 2 values under 3 column names"),
        ("a.csv", "token,a\n0,1\n1,2\n", "no column `rank`"),
    ],
)
def test_a_bad_table_is_refused_with_its_row(saved, name, contents, text):
    with pytest.raises(InputError, match=text):
        read_routing(SHAPE, saved(name, contents), 0)


def test_the_number_of_experts_is_never_guessed(saved):
    with pytest.raises(InputError, match="--set experts="):
        read_routing(Shape(2), saved("a.json", EXAMPLE), 0)


@pytest.mark.parametrize(
    ("table", "mask", "kept"),
    [
        ([[0, 1]], "none", 1),
        ([[0, 1], [-1, -1]], "token", 1),
        ([[-1, -1], [0, 1]], "choice", 2),
        ([[0, -1]], "choice", 1),
    ],
)
def test_padding_picks_the_mask(table, mask, kept):
    routing = Routing((tuple(map(tuple, table)),), 2, 2, 2)
    assert (batches.least_mask(routing), len(batches.trimmed(routing).batches[0])) == (mask, kept)


@given(st.lists(st.integers(1, 10**6), min_size=1, max_size=12), st.data())
def test_a_drawn_token_never_repeats_an_expert(loads, data):
    topk = data.draw(st.integers(1, len(loads)))
    routing = generators.from_loads(Shape(1, 20, topk), 0, 0, np.array(loads, float))
    assert all(len(set(token)) == topk for token in routing.batches[0])


def test_loads_are_met_and_capped_at_one_choice_of_each_token(saved):
    file = saved("loads.csv", "expert,load\n1,3\n0,100\n2,1\n3,0\n")
    assert shares(read_loads(Shape(2, 1000, 2), 0, 0, file)) == pytest.approx([0.5, 0.375, 0.125, 0], abs=0.02)


@pytest.mark.parametrize("contents", ["0,1,2\n50,30,20\n", "0,50\n1,30\n2,20\n", "id,n\n0,50\n1,30\n"])
def test_the_numbers_of_experts_are_not_taken_for_loads(saved, contents):
    with pytest.raises(InputError, match="counts 0, 1 and so on"):
        read_loads(Shape(2, 4, 1), 0, 0, saved("loads.csv", contents))


def test_the_steps_of_recorded_loads_are_added_up(saved):
    file = saved("loads.npy", np.array([[[1, 0], [1, 0]], [[1, 0], [0, 3]]]))
    assert shares(read_loads(Shape(2, 1000, 1), 0, 1, file)) == pytest.approx([0.25, 0.75], abs=0.03)


def test_the_generators_have_their_distributions():
    shape = Shape(4, 500, 2, 16)
    assert shares(generators.uniform(shape, 0, 0)) == pytest.approx([1 / 16] * 16, abs=0.015)
    harmonic = 1 / np.arange(1, 17)
    assert sorted(shares(generators.zipf(shape, 0, 0, 1)))[::-1] == pytest.approx(harmonic / harmonic.sum(), abs=0.015)
    assert shares(generators.hot(shape, 0, 0, 2, 0.7))[8:12].sum() == pytest.approx(0.7, abs=0.02)
    grouped = generators.grouped(Shape(4, 50, 4, 16), 0, 0, 4, 2)
    assert max(len({expert // 4 for expert in token}) for batch in grouped.batches for token in batch) == 2


def test_seed_and_layer_decide_the_routing():
    drawn = [generators.uniform(Shape(2), *key).batches for key in ((0, 0), (0, 0), (1, 0), (0, 1))]
    assert drawn[0] == drawn[1] and len(set(drawn)) == 3


@pytest.mark.parametrize(
    "contents",
    [
        [[0, 1, 2], [3, 2, 0]],
        {
            "layer_list": [
                {
                    "device_list": [
                        {"device_id": 1, "device_expert": [3, 2, 0]},
                        {"device_id": 0, "device_expert": [0, 1, 2]},
                    ]
                }
            ]
        },
    ],
)
def test_replicas_take_turns(saved, contents):
    placed = place(Routing(EXAMPLE, 2, 4, 3), saved("map.json", contents), 0)
    assert placed.experts == 6
    assert placed.batches == (((0, 2), (3, 4), (1, 0)), ((4, 1), (0, 3), (4, 3)))


@pytest.mark.parametrize(
    ("contents", "text"),
    [
        ([[0, 1], [2, 2]], "expert 3 is on no rank"),
        ([[0, 1], [2, 4]], "row 1: expert 4 is out of range"),
        ([[0, 1, 2], [3]], "row 1 differs in length"),
        ([[0, 1, 2, 3]], "2 ranks hold routed experts"),
        ({"layers": []}, "layer_list"),
    ],
)
def test_a_bad_placement_is_refused(saved, contents, text):
    with pytest.raises(InputError, match=text):
        place(Routing(EXAMPLE, 2, 4, 3), saved("map.json", contents), 0)
