"""A value from a case, a profile or the command line, which remembers where it was written."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clt_core.errors import InputError
from clt_core.support.yaml_input import YamlFile


class Item:
    """`source` is a file, or the text of a command-line option. `used` turns true when binding reads the value."""

    __slots__ = ("elements", "fields", "keys", "source", "used", "value")

    def __init__(self, value: Any, source: YamlFile | str, keys: tuple[str | int, ...] = ()) -> None:
        self.value = value
        self.source = source
        self.keys = keys
        self.used = False
        self.fields: dict[str, Item] = {}
        self.elements: list[Item] = []
        if isinstance(value, dict):
            self.fields = {key: Item(child, source, (*keys, key)) for key, child in value.items()}
        elif isinstance(value, list):
            self.elements = [Item(child, source, (*keys, index)) for index, child in enumerate(value)]

    def __getitem__(self, key: str) -> Item:
        if key not in self.fields:
            raise self.error(f"the key {key!r} is missing; add it")
        return self.fields[key]

    def get(self, key: str) -> Item | None:
        return self.fields.get(key)

    def listed(self) -> list[Item]:
        """The elements of a list; any other value stands for a list of one, and nothing for an empty list."""
        return self.elements if isinstance(self.value, list) or self.value is None else [self]

    def walk(self) -> Iterator[Item]:
        yield self
        for child in (*self.fields.values(), *self.elements):
            yield from child.walk()

    @property
    def directory(self) -> Path:
        """What a relative path in this value starts from."""
        return Path() if isinstance(self.source, str) else self.source.path.parent

    @property
    def place(self) -> str:
        return self.source if isinstance(self.source, str) else f"{self.source.path}:{self.source.line(self.keys)}"

    def error(self, message: str) -> InputError:
        if isinstance(self.source, str):
            return InputError(f"{self.source}: {message}")
        return self.source.error(self.keys, message)
