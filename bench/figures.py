"""What a row of the benchmark is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench.processes import Cost


@dataclass(frozen=True)
class Setting:
    folder: Path  # empty, and removed after the row
    repeats: int
    quick: bool

    def fastest(self, command: Callable[[], Cost]) -> Cost:
        return min((command() for _ in range(self.repeats)), key=lambda cost: cost.cpu_seconds)


@dataclass(frozen=True)
class Figure:
    """`cost` is that of the whole process in which it was measured."""

    work: str
    measured: str
    target: str = ""
    met: bool | None = None
    cost: Cost | None = None
