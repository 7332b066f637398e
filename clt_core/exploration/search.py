"""The options of a check."""

from __future__ import annotations

import attrs

from clt_core.errors import InputError


@attrs.frozen
class Search:
    """How far to look: the seeds to start from, and the most executions to spend on other timings."""

    schedules: int = 1
    explore: int | None = None
    require_all_timings: bool = False

    def __attrs_post_init__(self) -> None:
        if self.schedules < 1:
            raise InputError(f"--schedules is {self.schedules}; give 1 or more")
        if self.explore is not None and self.explore < 0:
            raise InputError(f"--explore is {self.explore}; give 0 or more")
