"""Finds the collective that a run's data flow computes: each installed collective guesses, and each guess is proved."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence

import attrs

from clt_core.plugin import (
    DTYPES,
    Collective,
    Content,
    Expectation,
    Input,
    installed_collectives,
    merged,
    reduce_lanes,
    size_of,
)
from clt_core.plugin.analysis import FinalRange, joined

Groups = tuple[tuple[int, ...], ...]


@attrs.frozen
class Match:
    """The region `output`, from `start`, holds this collective of the region `source` from `source_start`."""

    expect: Expectation
    source: str
    source_start: int
    output: str
    start: int
    last_writer: int

    def keys(self) -> dict[str, object]:
        """What a case would write under `expect`."""
        expect = self.expect
        keys = {
            "collective": expect.collective,
            "input": _buffer(self.source, self.source_start),
            "output": _buffer(self.output, self.start),
            "size": None if "sizes" in expect.state else expect.size,
            "dtype": expect.dtype,
            "op": expect.op,
            "root": expect.root,
            **expect.state,
            "group": json.dumps(expect.groups if len(expect.groups) > 1 else expect.groups[0])
            if expect.groups
            else None,
        }
        return {key: value for key, value in keys.items() if value is not None}


def _buffer(region: str, offset: int) -> str:
    return f"{{region: {region}, offset: {offset}}}" if offset else region


def simplest_match(region: str, by_rank: Sequence[Sequence[FinalRange]], launch: int) -> Match | None:
    """The data must start at one offset on all ranks, have no gaps, and all come from one region's last contents."""
    everything = [found for ranges in by_rank for found in ranges]
    extents = [joined(sorted((found.offset, found.offset + found.length) for found in ranges)) for ranges in by_rank]
    starts = {start for extent in extents for start, _ in extent}
    origins = {(term.region, term.launch) for found in everything for term in found.terms}
    if len(starts) != 1 or len(origins) != 1 or (origin := origins.pop())[1] != launch:
        return None
    source_start = min(term.offset for found in everything for term in found.terms)
    everyone, parts = (tuple(range(len(by_rank))),), _groups(everything)
    if not parts and len(by_rank) > 1:
        return None
    last_writer = max(found.writer for found in everything)
    matches = [
        Match(attrs.evolve(expect, groups=groups), origin[0], source_start, region, min(starts), last_writer)
        for groups in dict.fromkeys([(), parts if parts != everyone and len(set(map(len, parts))) == 1 else ()])
        for expect in _proved(
            [_Flow(by_rank, group, *origin, source_start, origin[0] == region) for group in groups or everyone]
        )
    ]
    return min(matches, key=lambda match: (str(match.keys()).count(","), match.expect.collective), default=None)


def _groups(everything: Sequence[FinalRange]) -> Groups:
    """The sets of several ranks between which data moves."""
    group_of: dict[int, set[int]] = {}
    for ranks in {frozenset([found.rank, *(term.rank for term in found.terms)]) for found in everything}:
        group = group_of.get(min(ranks), set())
        if not ranks <= group:
            group = group.union(*(group_of.get(rank, {rank}) for rank in ranks))
            group_of.update(dict.fromkeys(group, group))
    return tuple(sorted({tuple(sorted(group)) for group in group_of.values() if len(group) > 1}))


class _Flow:
    """What one group's ranks hold in a region. Ranks count from 0 within the group."""

    def __init__(
        self,
        by_rank: Sequence[Sequence[FinalRange]],
        group: Sequence[int],
        source: str,
        launch: int,
        source_start: int,
        in_place: bool,
    ) -> None:
        self._inputs = {rank: Input(position, source, launch) for position, rank in enumerate(group)}
        self._start = source_start
        found = [self._content(by_rank[rank]) for rank in group]
        longest = max(map(size_of, found))
        # In place, a rank that is sent nothing, such as the root of a broadcast, keeps its input.
        self.found = [held or self._input(rank, longest * in_place) for rank, held in zip(group, found)]

    def _input(self, rank: int, size: int) -> Content:
        return [(self._inputs[rank], self._start, size)] if size else []

    def _content(self, ranges: Sequence[FinalRange]) -> Content:
        content: Content = []
        for found in sorted(ranges, key=lambda found: found.offset):
            terms: list[Content] = [[(self._inputs[term.rank], term.offset, found.length)] for term in found.terms]
            while len(terms) > 1:
                terms.append(reduce_lanes(found.op, DTYPES[found.dtype], terms.pop(0), terms.pop(0)))
            content += terms[0]
        return merged(content)

    def computes(self, collective: Collective, expect: Expectation) -> bool:
        ranks = len(self.found)
        given: list[Mapping[str, Content]] = []
        for position, (rank, held) in enumerate(zip(self._inputs, self.found)):
            inputs = collective.inputs(expect, position, ranks)
            if inputs.keys() != {"input"} or collective.outputs(expect, position, ranks) != {"output": size_of(held)}:
                return False
            given.append({"input": self._input(rank, inputs["input"]), "output": []})
        return not any(collective.judge(expect, given, [{"output": held} for held in self.found]))


def _proved(flows: Sequence[_Flow]) -> Iterator[Expectation]:
    for collective in installed_collectives().values():
        for expect in collective.guess(flows[0].found):
            if all(flow.computes(collective, expect) for flow in flows):
                yield expect
