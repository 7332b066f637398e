"""A core's control registers."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, MutableMapping
from typing import NamedTuple

from clt_core.errors import IntrinsicFault
from clt_core.evaluator.contract import Site
from clt_core.plugin.dialect import Dialect
from clt_core.values.watched import Scalar, Unknown, pin, plain

_ALL_BITS = (1 << 64) - 1
_LONGEST_PASS = 1 << 16


class SavedRegisters(NamedTuple):
    values: dict[str, tuple[Scalar, int]]
    writes: int
    fetched: list[tuple[str, Scalar, int]]
    fetches: int


class Registers(MutableMapping[str, Scalar]):
    """Owns the values. A register takes its entry value when first read, and only then does the trace rely on it.

    While the core may be in a wait, `fetched` lists each read: the name, the value, and which write that was.
    `version` is a new object whenever a value changes, so no two cores and no two states share one.
    """

    def __init__(self, dialect: Dialect, assume: Callable[[str], None]) -> None:
        self._dialect, self._assume = dialect, assume
        self._values: dict[str, tuple[Scalar, int]] = {}
        self._writes = 0
        self.version = object()
        self._last_set: dict[str, Site] = {}
        self.fetched: list[tuple[str, Scalar, int]] | None = None

    def __getitem__(self, name: str) -> Scalar:
        value, write = self._values.get(name) or self._at_entry(name)
        if self.fetched is not None:
            self.fetched.append((name, value, write))
            if len(self.fetched) > _LONGEST_PASS:
                self.fetched = None
        return value

    def __setitem__(self, name: str, value: Scalar) -> None:
        if type(value) is not int:
            pin(value)
            value = plain(value)
        if name not in self._values or self._values[name][0] != value:
            self.version = object()
        self._writes += 1
        self._values[name] = value, self._writes

    def __delitem__(self, name: str) -> None:
        self.version = object()
        del self._values[name]

    def __contains__(self, name: object) -> bool:
        return name in self._values or name in self._dialect.registers

    def __iter__(self) -> Iterator[str]:
        return iter({**self._dialect.registers, **self._values})

    def __len__(self) -> int:
        return len(self._dialect.registers.keys() | self._values.keys())

    def get(self, name: str, default: Scalar | None = None) -> Scalar | None:  # type: ignore[override]
        return self[name] if name in self else default  # noqa: SIM401

    def _at_entry(self, name: str) -> tuple[Scalar, int]:
        if name not in self._dialect.registers:
            raise IntrinsicFault(f"{self._dialect.id} declares no register {name}")
        entry = self._dialect.registers[name]
        if entry.assumption:
            self._assume(entry.assumption)
        self._values[name] = _entry_value(name, entry.value, _ALL_BITS & ~entry.known), 0
        return self._values[name]

    def write(self, name: str, value: Scalar, site: Site) -> None:
        self[name] = value
        self._last_set[name] = site

    def unrestored(self) -> Iterator[tuple[Site, str]]:
        for name, site in self._last_set.items():
            entry = self._dialect.registers.get(name)
            if entry and entry.restore and name in self._values:
                bits, unknown = _bits(self._values[name][0])
                if (bits ^ entry.value) & entry.restore & ~unknown:
                    yield site, entry.restore_meaning or f"{name} changed"

    def save(self) -> SavedRegisters:
        if self.fetched is None:
            self.fetched = []
        return SavedRegisters(self._values.copy(), self._writes, self.fetched, len(self.fetched))

    def unchanged_since(self, saved: SavedRegisters) -> bool:
        """Whether every known bit that was read since, as it then was, is so again."""
        if saved.fetched is not self.fetched:
            return False
        for name, value, write in saved.fetched[saved.fetches :]:
            if write <= saved.writes:
                (then, unknown_then), (now, unknown_now) = _bits(value), _bits(self._values[name][0])
                if (then ^ now | unknown_now) & ~unknown_then:
                    return False
        return True

    def restore(self, saved: SavedRegisters) -> None:
        self._values, self.version = saved.values.copy(), object()
        del saved.fetched[saved.fetches :]


@functools.cache
def _entry_value(name: str, value: int, unknown: int) -> Scalar:
    return Unknown(value, unknown, f"{name} at kernel entry") if unknown else value


def _bits(value: Scalar) -> tuple[int, int]:
    return (value.bits, value.mask) if isinstance(value, Unknown) else (plain(value), 0)
