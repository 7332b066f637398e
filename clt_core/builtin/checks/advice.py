"""For two unordered actions, the barrier, event or flag that would order them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property

from clt_core.builtin.checks.analysis import Analysis
from clt_core.plugin.analysis import Pair

_POSTING = {"descriptor_write", "queue_head_update"}
_NEARBY = 128  # signals after the first action, and waits before the second, that are tried as the intended link


class Advisor:
    """Words the hint of each race. It knows every core's signals and waits."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    def hints(self, pairs: Sequence[Pair], *, either_way: bool = True) -> list[str]:
        """Between cores, a chain of flags is usually there and only one end of it is loose. Look for that first."""
        analysis = self._analysis
        links: list[tuple[Pair, Pair, Pair]] = []  # (race, the link that would do, the order that must exist already)
        for race in pairs:
            if not self._on_one_core(*race):
                for first, second in (race, race[::-1])[: 1 + either_way]:
                    links += [(race, (first, signal), (signal, second)) for signal in self._signals_after(first)]
                    links += [(race, (wait, second), (first, wait)) for wait in self._waits_before(second)]
        loose: dict[Pair, Pair] = {}
        for (race, link, _), exists in zip(links, analysis.order.finishes_before([link[2] for link in links])):
            if exists:
                loose.setdefault(race, link)
        return [self._loose_end(race, *loose[race]) if race in loose else self._new_link(*race) for race in pairs]

    def _on_one_core(self, first: int, second: int) -> bool:
        analysis = self._analysis
        pipes = {analysis.pipe[first], analysis.pipe[second]}
        return analysis.instance[first] == analysis.instance[second] and pipes <= set(analysis.trace.device.pipes)

    @cached_property
    def _signals_and_waits(self) -> tuple[dict[int, list[int]], dict[int, list[int]]]:
        analysis = self._analysis
        releasing = set(analysis.trace.waits.column("writer"))
        waiting = set(analysis.trace.waits.column("action"))
        signals: dict[int, list[int]] = {}
        waits: dict[int, list[int]] = {}
        for action, (kind, operation, instance) in enumerate(zip(analysis.kind, analysis.operation, analysis.instance)):
            if action in releasing or operation == "signal_cores" or kind == "doorbell_write":
                signals.setdefault(instance, []).append(action)
            elif action in waiting or operation == "wait_cores":
                waits.setdefault(instance, []).append(action)
        return signals, waits

    def _signals_after(self, action: int) -> list[int]:
        signals = self._signals_and_waits[0].get(self._analysis.instance[action], [])
        return signals[bisect_right(signals, action) :][:_NEARBY]

    def _waits_before(self, action: int) -> list[int]:
        waits = self._signals_and_waits[1].get(self._analysis.instance[action], [])
        return waits[: bisect_left(waits, action)][-_NEARBY:]

    def _loose_end(self, race: Pair, first: int, second: int) -> str:
        here, there = self._analysis.at(first, second), self._analysis.at(second, first)
        if first in race:
            cause = f"The signal at {there} is meant to order them, but can overtake the access at {here}."
        else:
            cause = f"The wait at {here} is meant to order them, but does not hold back the access at {there}."
        return f"{cause} {self._new_link(first, second)}"

    def _new_link(self, first: int, second: int) -> str:
        analysis = self._analysis
        one, other = analysis.actor(first), analysis.actor(second)
        source, destination = analysis.pipe[first], analysis.pipe[second]
        here, there = analysis.at(first, second), analysis.at(second, first)
        if "host" in (source, destination):
            host, device = (first, second) if source == "host" else (second, first)
            return self._with_host(host, device)
        if source == "queue":
            return (
                f"A doorbell only submits the transfer. Before {there}, wait for the transfer's "
                "completion entry, or for a flag that the same queue delivers after it."
            )
        if destination == "queue" and one == other:
            return f"Put an all-pipe barrier between {here} and the doorbell at {there}."
        between = f"between {here} and {there}"
        if one == other and source == destination:
            return f"Operations on one pipe may finish in any order: put a barrier on pipe {source} {between}."
        if one == other:
            return (
                f"Set and wait for an event from pipe {source} to pipe {destination} {between}; a buffer lock or an "
                "all-pipe barrier also does."
            )
        if one.rank == other.rank and {analysis.kind[first], analysis.kind[second]} & _POSTING:
            return (
                f"Blocks {one.block} and {other.block} post to the same queue, at {here} and {there}, with no lock. "
                "Let one block own each queue, or put a barrier of all blocks between the two posts."
            )
        flag = f"after {here} put a barrier on pipe {source} and set a flag, and wait for that flag before {there}"
        if one.rank == other.rank:
            return f"Put a barrier of all blocks {between}. Or {flag}."
        return f"Nothing links rank {one.rank} to rank {other.rank} here: {flag}. (Or the reverse, if that is meant.)"

    def _with_host(self, host: int, device: int) -> str:
        analysis = self._analysis
        owner, actor = analysis.actor(host), analysis.actor(device)
        at = analysis.at(device)
        launched = analysis.operation[host] == "launch"
        if actor.launch > owner.launch or (launched and actor.launch == owner.launch):
            return (
                f"Rank {owner.rank} may not have begun launch {actor.launch}. Before {at}, wait for a flag that it "
                "sets in this launch, or go through a staging buffer."
            )
        if analysis.pipe[device] == "queue":
            return (
                f"Returning does not wait for the transfer posted at {at}. Rank {owner.rank} must first wait for its "
                "completion entry, or for a flag or an acknowledgement that follows it."
            )
        return (
            f"Add a closing handshake: after {at} put a barrier on pipe {analysis.pipe[device]} and set a flag that "
            f"rank {owner.rank} waits for before it returns. Or go through a staging buffer."
        )
