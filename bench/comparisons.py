"""Whole commands, in processor time, side by side with the release."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.figures import Figure, Setting
from bench.processes import Cost, measure, side_by_side
from bench.release import COMMIT, release_python

Command = Sequence[str]
_CLT = ("-m", "clt_core")
_LOAD = ("-c", "import clt_core; clt_core.load_run('run').trace")


def _sides(setting: Setting, first: Command) -> list[tuple[Path, Path]]:
    """The interpreter and folder of the release and of this version, after a `first` command that fills the caches."""
    sides = [(release_python(), setting.folder / "release"), (Path(sys.executable), setting.folder / "now")]
    for python, folder in sides:
        folder.mkdir()
        measure([python, *first], folder)
    return sides


def _compared(sides: list[tuple[Path, Path]], command: Command, repeats: int) -> list[Cost]:
    return side_by_side([([python, *command], folder) for python, folder in sides], repeats)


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
    launches: int = 1

    def command(self, *, small: bool) -> Command:
        ranks, size = (2, "4KiB") if small else (self.ranks, self.size)
        command = [*_CLT, "run", self.workload, "--ranks", str(ranks), "--size", size]
        if self.launches > 1 and not small:
            command += ["--launches", str(self.launches)]
        return [*command, "--out", "run"] if self.writes else command

    def __call__(self, setting: Setting) -> Iterator[Figure]:
        sides, command = _sides(setting, self.command(small=True)), self.command(small=setting.quick)
        then, now = _compared(sides, command, 1 if self.once else setting.repeats)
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
        then, now = _compared(sides, command, setting.repeats)
        yield _speed(f"{work}, of {stored.workload}", then, now, 3)
