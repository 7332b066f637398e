"""Shows how far a long run has got, on standard error."""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clt_core.machine.run.execution import Progress

_SECONDS_BEFORE_A_BAR = 1.0
_SECONDS_BETWEEN_LINES = 10.0


@contextlib.contextmanager
def progress_shown() -> Iterator[Progress]:
    """A bar on a terminal, and a line now and then in a log. A short run shows neither."""
    with contextlib.ExitStack() as stack:
        yield _Bar(stack) if sys.stderr.isatty() else _Lines()


class _Lines:
    def __init__(self) -> None:
        self._due = time.monotonic() + _SECONDS_BETWEEN_LINES

    def __call__(self, finished: int, cores: int, actions: int) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _SECONDS_BETWEEN_LINES
            print(f"clt: {_text(finished, cores, actions)}", file=sys.stderr, flush=True)


class _Bar:
    def __init__(self, stack: contextlib.ExitStack) -> None:
        self._stack, self._due = stack, time.monotonic() + _SECONDS_BEFORE_A_BAR
        self._bar: Any = None

    def __call__(self, finished: int, cores: int, actions: int) -> None:
        if time.monotonic() < self._due and not (self._bar and finished == cores):
            return
        self._due = time.monotonic() + 0.1
        if self._bar is None:
            from rich.console import Console
            from rich.progress import Progress as Bar

            self._bar = self._stack.enter_context(Bar(console=Console(stderr=True), transient=True))
            self._task = self._bar.add_task("")
        self._bar.update(self._task, completed=finished, total=cores, description=_text(finished, cores, actions))


def _text(finished: int, cores: int, actions: int) -> str:
    return f"{finished} of {cores} cores, {actions:,} actions" + (", building the trace" if finished == cores else "")
