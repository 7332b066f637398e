"""Has the expected collective judge each launch's outputs, and turns what it finds into a verdict."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import attrs

from clt_core.errors import PluginError
from clt_core.ir.bound_case import BoundCaseIR, Expectation, Launch
from clt_core.ir.collective_trace import Verdict
from clt_core.ir.diagnostic import Diagnostic, Place
from clt_core.plugin.expectations import Buffers, Collective, Mismatch
from clt_core.values.content import Content, Undefined


@attrs.define
class Snapshots:
    """By (launch, rank): the buffers as the operation found them, and the outputs as its host read them."""

    given: dict[tuple[int, int], dict[str, Content]] = attrs.field(factory=dict)
    found: dict[tuple[int, int], dict[str, Content]] = attrs.field(factory=dict)


_NOTHING_WRITTEN = (
    "No rank's output holds anything. Check that this is the file for this chip: a source whose template arguments, "
    "macros or tiling key select none of its code builds an empty kernel."
)


def judge(
    case: BoundCaseIR, snapshots: Snapshots, *, trustworthy: bool, collectives: Mapping[str, Collective]
) -> tuple[Verdict, list[Diagnostic]]:
    """`trustworthy` is false if an unknown action may have changed memory."""
    expected = [(launch, launch.expect) for launch in case.launches if launch.expect]
    if not expected:
        return "unchecked", []
    if not trustworthy:
        return "unproved", []
    verdict: Verdict = "proved"
    notes: list[Diagnostic] = []
    for launch, expect in expected:
        if any((launch.number, rank) not in snapshots.found for rank in range(case.ranks)):
            return "unproved", notes
        collective = collectives[expect.collective]
        differences = [
            _diagnostic(launch.number, group[mismatch.rank], mismatch)
            for group in expect.members(case.ranks)
            for mismatch in _mismatches(collective, launch, expect, group, snapshots)
        ]
        wrong = [found for found in differences if found.code == "wrong_result"]
        if wrong:
            hint = _NOTHING_WRITTEN if _wrote_nothing(launch, snapshots) else wrong[0].hint
            return "wrong", [attrs.evolve(wrong[0], count=len(wrong), hint=hint)]
        if differences and not notes:
            verdict, notes = "unproved", [attrs.evolve(differences[0], count=len(differences))]
    return verdict, notes


def _wrote_nothing(launch: Launch, snapshots: Snapshots) -> bool:
    outputs = (snapshots.found[launch.number, rank].get("output", ()) for rank in range(len(launch.ranks)))
    sources = [source for content in outputs for source, _, _ in content]
    return bool(sources) and all(type(source) is Undefined for source in sources)


def _mismatches(
    collective: Collective, launch: Launch, expect: Expectation, group: tuple[int, ...], snapshots: Snapshots
) -> list[Mismatch]:
    given = [snapshots.given[launch.number, rank] for rank in group]
    found = [snapshots.found[launch.number, rank] for rank in group]
    try:
        mismatches = list(collective.judge(expect, given, found))
    except Exception as error:
        raise PluginError(f"the collective {collective.id} raised {type(error).__name__}: {error}") from error
    return mismatches or list(_undefined_inputs(launch, group, given))


def _undefined_inputs(launch: Launch, group: tuple[int, ...], given: Sequence[Buffers]) -> Iterator[Mismatch]:
    """An operation may start from an earlier one's result. Faithful copies of undefined bytes prove nothing."""
    for position, rank in enumerate(group):
        for buffer in launch.ranks[rank].inputs:
            for source, _, _ in given[position][buffer.name]:
                if type(source) is Undefined:
                    yield Mismatch(position, f"{buffer.name} held undefined data ({source.origin})")
                    return


def _diagnostic(launch: int, rank: int, mismatch: Mismatch) -> Diagnostic:
    return Diagnostic(
        "unproved_result" if mismatch.unproved else "wrong_result",
        "error",
        f"after launch {launch}, rank {rank}'s {mismatch.message}",
        (Place("output read by the host", launch, rank, pipe="host"),),
    )
