"""Runs one command in a fresh process and says what it cost."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Failed(Exception):
    """A measured command did not succeed, so there is no figure."""


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_bytes: int
    output: str


def measure(command: Sequence[str | Path], folder: Path = ROOT) -> Cost:
    """A child's peak memory starts at its parent's, so this process must stay small: it never imports CLT."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        try:
            process = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
        except OSError as error:
            raise Failed(f"{command[0]}: {error.strerror}") from error
        try:
            _, status, usage = os.wait4(process.pid, 0)
        except BaseException:
            process.kill()
            process.wait()
            raise
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        printed = output.read().decode(errors="replace")
        if process.returncode:
            said = (errors.read().decode(errors="replace") or printed).strip()[-2000:]
            raise Failed(f"`{shlex.join(map(str, command))}` ended with status {process.returncode}\n{said}")
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss * _RSS_UNIT, printed)


def python(*arguments: str | Path) -> Cost:
    return measure([sys.executable, *arguments])


def clt(*arguments: str | Path) -> Cost:
    return python("-m", "clt_core", *arguments)
