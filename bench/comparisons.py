"""Whole commands, in processor time, side by side with the release."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.figures import Figure, Setting
from bench.processes import Cost, measure
from bench.release import COMMIT, release_python

Command = Sequence[str]
_CLT = ("-m", "clt_core")
_LOAD = ("-c", "import clt_core; clt_core.load_run('run').trace")


class _Side:
    """One version of CLT, with a working folder of its own."""

    def __init__(self, python: Path, folder: Path) -> None:
        self._python, self._folder = python, folder
        folder.mkdir()

    def cost(self, command: Command) -> Cost:
        return measure([self._python, *command], self._folder)


def _sides(setting: Setting, first: Command) -> tuple[_Side, _Side]:
    """The release and this version, after a `first` command that is not measured and fills their caches."""
    sides = _Side(release_python(), setting.folder / "release"), _Side(Path(sys.executable), setting.folder / "now")
    for side in sides:
        side.cost(first)
    return sides


def _best(sides: Sequence[_Side], command: Command, repeats: int) -> list[Cost]:
    """The sides take turns, so that a busy spell does not fall on one alone."""
    rounds = [[side.cost(command) for side in sides] for _ in range(repeats)]
    return [min(costs, key=lambda cost: cost.cpu_seconds) for costs in zip(*rounds)]


def _speed(work: str, then: Cost, now: Cost, target: float) -> Figure:
    gain = then.cpu_seconds / now.cpu_seconds
    measured = f"{gain:.2f} x as fast ({COMMIT} takes {then.cpu_seconds:.2f} s and {then.peak_bytes >> 20} MiB)"
    return Figure(work, measured, f"{target:g} x", gain >= target, now)


@dataclass(frozen=True)
class Run:
    """A row for one `clt run`. It is to be `target` times as fast, and to take at most that share of the `memory`."""

    workload: str
    ranks: int
    size: str
    target: float
    writes: bool = True
    memory: float | None = None
    once: bool = False  # it takes too long to repeat

    def command(self, *, small: bool) -> Command:
        ranks, size = (2, "4KiB") if small else (self.ranks, self.size)
        return [*_CLT, "run", self.workload, "--ranks", str(ranks), "--size", size, *["--out", "run"] * self.writes]

    def __call__(self, setting: Setting) -> Iterator[Figure]:
        sides, command = _sides(setting, self.command(small=True)), self.command(small=setting.quick)
        then, now = _best(sides, command, 1 if self.once else setting.repeats)
        work = " ".join(command[len(_CLT) :])
        yield _speed(work, then, now, self.target)
        if self.memory is not None:
            share = now.peak_bytes / then.peak_bytes
            yield Figure(f"{work}: memory", f"{share:.2f} x", f"at most {self.memory:g} x", share <= self.memory)


def readers(stored: Run, setting: Setting) -> Iterator[Figure]:
    """What reads a stored run. Each side reads the one that it wrote itself."""
    sides = _sides(setting, stored.command(small=setting.quick))
    for work, command in (
        ("report", (*_CLT, "report", "run", "--out", "report.html")),
        ("export perfetto", (*_CLT, "export", "perfetto", "run", "--out", "perfetto.json")),
        ("loading the trace", _LOAD),
    ):
        then, now = _best(sides, command, setting.repeats)
        yield _speed(f"{work}, of {stored.workload}", then, now, 3)
