"""Runs commands in fresh processes and says what they cost."""

from __future__ import annotations

import math
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

ROOT = Path(__file__).resolve().parent.parent
_TURN = 0.25  # seconds
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Failed(Exception):
    """A measured command did not succeed, so there is no figure."""


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_bytes: int
    output: str


class _Child:
    """A command that has been started. Its peak memory starts at its parent's, so this process never imports CLT."""

    def __init__(self, command: Sequence[str | Path], folder: Path, stack: ExitStack) -> None:
        self._command, self._started = command, time.perf_counter()
        self._output, self._errors = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(2))  # noqa: SIM115
        try:
            self.process = subprocess.Popen(
                command, cwd=folder, stdin=subprocess.DEVNULL, stdout=self._output, stderr=self._errors
            )
        except OSError as error:
            raise Failed(f"{command[0]}: {error.strerror}") from error
        stack.callback(self._end)

    def _end(self) -> None:
        if self.process.returncode is None:
            self.process.kill()
            self.process.wait()

    def cost(self) -> Cost | None:
        """Waits until it ends, or is stopped; then there is no cost yet."""
        _, status, usage = os.wait4(self.process.pid, os.WUNTRACED)
        if os.WIFSTOPPED(status):
            return None
        wall = time.perf_counter() - self._started
        self.process.returncode = code = os.waitstatus_to_exitcode(status)
        self._output.seek(0)
        self._errors.seek(0)
        printed = self._output.read().decode(errors="replace")
        if code:
            said = (self._errors.read().decode(errors="replace") or printed).strip()[-2000:]
            raise Failed(f"`{shlex.join(map(str, self._command))}` ended with status {code}\n{said}")
        return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss * _RSS_UNIT, printed)

    def take_turn(self) -> Cost | None:
        os.kill(self.process.pid, signal.SIGCONT)
        time.sleep(_TURN)
        os.kill(self.process.pid, signal.SIGSTOP)
        return self.cost()


def measure(command: Sequence[str | Path], folder: Path = ROOT) -> Cost:
    with ExitStack() as stack:
        child = _Child(command, folder, stack)
        while (cost := child.cost()) is None:
            pass
        return cost


def side_by_side(commands: Sequence[tuple[Sequence[str | Path], Path]], repeats: int) -> list[Cost]:
    """The mean cost of each command, in its folder, when they take turns until each has run `repeats` times or more.

    A shared machine's speed can change by a third within seconds, and in this way that falls on all of them alike.
    """
    costs: list[list[Cost]] = [[] for _ in commands]
    running: dict[int, _Child] = {}
    with ExitStack() as stack:
        while min(map(len, costs)) < repeats:
            for number, (command, folder) in enumerate(commands):
                if number not in running:
                    running[number] = _Child(command, folder, stack)
                if cost := running[number].take_turn():
                    costs[number].append(cost)
                    del running[number]
    return [
        replace(each[0], cpu_seconds=fmean(cost.cpu_seconds for cost in each), wall_seconds=math.nan) for each in costs
    ]


def python(*arguments: str | Path) -> Cost:
    return measure([sys.executable, *arguments])


def clt(*arguments: str | Path) -> Cost:
    return python("-m", "clt_core", *arguments)
