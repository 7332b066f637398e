"""The path of one core: cheap to extend, small to keep, and run-length coded at the end."""

from __future__ import annotations

import hashlib
import zlib
from array import array

from clt_core.ir.core_execution import PathRun

Path = tuple[PathRun, ...]
_CHUNK = 1024  # entries kept uncompressed
_LONGEST_PERIOD = 512
_CANDIDATES = 6
_SHORTEST_RUN = 4


class PathLog:
    __slots__ = ("_chunks", "_recent")

    def __init__(self) -> None:
        self._chunks: list[bytes] = []
        self._recent = array("I")

    def take(self, trail: list[int]) -> None:
        """Moves the entries out of `trail`."""
        self._recent.fromlist(trail)
        trail.clear()
        if len(self._recent) > _CHUNK:
            self._chunks.append(zlib.compress(self._recent, 1))
            self._recent = array("I")

    def path(self, coded: dict[bytes, Path]) -> Path:
        """`coded` remembers paths by digest, so that cores which went the same way share the work and the result."""
        entries = array("I", b"".join(map(zlib.decompress, self._chunks))) + self._recent
        digest = hashlib.blake2b(entries).digest()
        if digest not in coded:
            coded[digest] = run_length_code(entries)
        return coded[digest]


def run_length_code(entries: array[int]) -> Path:
    # As text, so that searching and comparing run at the speed of C.
    letters = {block: chr(number) for number, block in enumerate(set(entries))}
    text = "".join(map(letters.__getitem__, entries))
    runs = []
    plain = position = 0
    while position < len(text):
        period, repeat = _repetition(text, position)
        if repeat:
            if plain < position:
                runs.append(PathRun(tuple(entries[plain:position])))
            runs.append(PathRun(tuple(entries[position : position + period]), repeat))
            plain = position = position + period * repeat
        else:
            position += 1
    if plain < len(text):
        runs.append(PathRun(tuple(entries[plain:])))
    return tuple(runs)


def _repetition(text: str, start: int) -> tuple[int, int]:
    """The period and the count of a repetition that begins at `start`, or a count of 0."""
    again = start
    opening = text[start : start + 2]
    for _ in range(_CANDIDATES):
        again = text.find(opening, again + 1, start + _LONGEST_PERIOD)
        if again < 0:
            break
        unit = text[start:again]
        if text.startswith(unit, again):
            repeat = step = 1
            while step:
                if text.startswith(unit * step, start + repeat * len(unit)):
                    repeat, step = repeat + step, step * 2
                else:
                    step //= 2
            if repeat * len(unit) >= _SHORTEST_RUN:
                return len(unit), repeat
    return 0, 0
