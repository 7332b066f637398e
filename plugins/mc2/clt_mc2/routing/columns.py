"""What the header of a CSV routing table says about its columns."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from clt_core.plugin import InputError

_INDEXES = ("layer", "rank", "token", "choice")
_NUMBERED = re.compile(r"(\D*)(\d+)")


def plain_name(name: str) -> str:
    """`Rank ID` and `rank_idx` are both `rank`."""
    return re.sub(r"[ _-]?(id|idx|index)$", "", name.strip().lower())


class Columns:
    """`indexes` has the position of each column that places a row. The others hold expert ids.

    If those are numbered, as `e0` and `e1`, their numbers give the order of the choices.
    """

    def __init__(self, header: Sequence[str]) -> None:
        names = list(map(plain_name, header))
        self._width = len(names)
        self.indexes = {name: names.index(name) for name in _INDEXES if name in names}
        self._ids = [at for at in range(len(names)) if at not in self.indexes.values()]
        if self.indexes and "rank" not in names:
            raise InputError("the table has no column `rank`; add it, or keep only the columns of expert ids")
        if "choice" in names and "token" not in names:
            raise InputError("the column `choice` needs a column `token`; add it")
        numbered = {at: match for at in self._ids if (match := _NUMBERED.fullmatch(names[at]))}
        stem = next((match[1] for match in numbered.values()), None)
        for at in self._ids:
            is_stray = (
                at not in numbered or numbered[at][1] != stem
                if numbered
                else "expert" in names and names[at] != "expert"
            )
            if is_stray or names[at] in _INDEXES or re.search("weight|score|prob", names[at]):
                raise InputError(
                    f"the column {header[at]!r} is neither expert ids nor one of {', '.join(_INDEXES)}; remove it"
                )
        if numbered:
            self._ids.sort(key=lambda at: int(numbered[at][2]))

    def ids(self, row: Sequence[Any], line: int) -> tuple[Any, ...]:
        if len(row) != self._width:
            raise InputError(
                f"line {line}: there are {len(row)} values under {self._width} column names; padding is -1"
            )
        return tuple(row[at] for at in self._ids)
