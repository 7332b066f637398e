"""Draws routings. The same seed and layer always give the same one."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.random import RandomState  # numpy promises that its stream never changes
from numpy.typing import NDArray

from clt_core.plugin import InputError
from clt_mc2.routing.model import Routing, Shape

DEFAULT_TOKENS, DEFAULT_TOPK, DEFAULT_LOCAL_EXPERTS = 8, 4, 4
MOST_CHOICES = 1 << 24
Loads = NDArray[np.float64]


def uniform(shape: Shape, seed: int, layer: int) -> Routing:
    return from_loads(shape, seed, layer, np.ones(_experts(shape)))


def zipf(shape: Shape, seed: int, layer: int, skew: float) -> Routing:
    """The n-th most popular expert has a load of 1 / n ** skew. Which expert that is depends on seed and layer."""
    if not isinstance(skew, int | float) or not 0 <= skew <= 16:
        raise InputError(f"skew is {skew!r}; give a number from 0 (uniform) to 16")
    places = RandomState([seed, layer, 1]).permutation(_experts(shape)) + 1.0
    return from_loads(shape, seed, layer, places**-skew)


def hot(shape: Shape, seed: int, layer: int, rank: int, share: float) -> Routing:
    """One rank's experts get `share` of all choices, or as many as they can: a token names an expert only once."""
    if not shape.shared_ranks <= rank < shape.ranks:
        raise InputError(
            f"hot_rank is {rank}; the routed experts are on ranks {shape.shared_ranks} to {shape.ranks - 1}"
        )
    if not isinstance(share, int | float) or not 0 < share <= 1:
        raise InputError(f"hot_share is {share!r}; give a fraction above 0 and at most 1")
    experts = _experts(shape)
    is_hot = np.arange(experts) * shape.expert_ranks // experts == rank - shape.shared_ranks
    others = max(1 - share, 1e-12) / max(experts - is_hot.sum(), 1)
    return from_loads(shape, seed, layer, np.where(is_hot, share / max(is_hot.sum(), 1), others))


def grouped(shape: Shape, seed: int, layer: int, groups: int, group_topk: int) -> Routing:
    """Each token picks `group_topk` of `groups` equal runs of experts, and then its experts among those."""
    experts, topk = _experts(shape), _topk(shape, _experts(shape))
    size, rest = divmod(experts, groups)
    if rest or group_topk > groups:
        raise InputError(
            f"a token cannot pick {group_topk} of {groups} equal groups of {experts} experts; change `groups`"
        )
    if group_topk * size < topk:
        raise InputError(f"{group_topk} groups hold {group_topk * size} experts, fewer than topk; raise `group_topk`")
    members = np.arange(experts).reshape(groups, size)
    random = RandomState([seed, layer])
    return _drawn(shape, experts, lambda: random.permutation(random.permutation(members)[:group_topk].ravel())[:topk])


def from_loads(shape: Shape, seed: int, layer: int, loads: Loads) -> Routing:
    """Each expert's expected share of the choices is its share of the loads, up to one choice of every token."""
    topk = _topk(shape, len(loads))
    if np.count_nonzero(loads) < topk:
        raise InputError(f"only {np.count_nonzero(loads)} experts have any load, and a token needs {topk}; lower topk")
    chances = _chances(loads, topk)
    used = np.flatnonzero(chances)
    random = RandomState([seed, layer])

    def draw() -> NDArray[np.intp]:
        # Systematic sampling: lay the chances end to end, and take the experts under `topk` points that are 1 apart.
        order = random.permutation(used)
        points = random.uniform(1e-9, 1 - 1e-9) + np.arange(topk)
        return random.permutation(order[np.searchsorted(np.cumsum(chances[order]), points)])

    return _drawn(shape, len(loads), draw)


def _chances(loads: Loads, topk: int) -> Loads:
    """How likely a token is to choose each expert. They add up to `topk`, and none is above 1."""
    chances = np.zeros(len(loads))
    while (certain := chances >= 1).sum() < topk:
        rest = np.where(certain, 0, loads)
        chances = np.where(certain, 1, rest / rest.sum() * (topk - certain.sum()))
        if chances.max() <= 1:
            break
    return np.minimum(chances, 1)


def _drawn(shape: Shape, experts: int, draw: Callable[[], NDArray[np.intp]]) -> Routing:
    tokens, topk = DEFAULT_TOKENS if shape.tokens is None else shape.tokens, _topk(shape, experts)
    if shape.ranks * tokens * topk > MOST_CHOICES:
        raise InputError(
            f"{shape.ranks} ranks of {tokens} tokens make more than {MOST_CHOICES} choices; lower `tokens`"
        )
    batches = tuple(tuple(tuple(draw().tolist()) for _ in range(tokens)) for _ in range(shape.ranks))
    return Routing(batches, topk, experts, tokens, shape.shared_experts, shape.shared_ranks)


def _experts(shape: Shape) -> int:
    return shape.experts or DEFAULT_LOCAL_EXPERTS * shape.expert_ranks


def _topk(shape: Shape, experts: int) -> int:
    topk = shape.topk or min(DEFAULT_TOPK, experts)
    if topk > experts:
        raise InputError(f"a token cannot choose {topk} different experts among {experts}; lower topk")
    return topk
