"""What the other installed plugins provide, asked while one of them is still being imported.

The registry cannot answer then: it is in the middle of loading the plugin that asks.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pluggy

from clt_core.plugin.registry import PLUGIN_GROUP, distribution_of, entry_points


class Neighbours:
    """Imports plugins one at a time, and only until an id is found. `failures` names those that could not be asked."""

    def __init__(self) -> None:
        self.failures: dict[str, str] = {}
        self._seen: dict[str, dict[str, Any]] = {}
        self._unseen: dict[str, Iterator[Any]] = {}

    def find(self, kind: str, identifier: str) -> Any:
        """The item of this kind (`handlers`, `decoders` or `dialects`), or None."""
        seen = self._seen.setdefault(kind, {})
        if identifier not in seen:
            for item in self._unseen.setdefault(kind, self._provided(kind)):
                seen[item.id] = item
                if item.id == identifier:
                    break
        return seen.get(identifier)

    def names(self, kind: str) -> list[str]:
        """Every id of this kind, once a `find` has failed."""
        return sorted(self._seen.get(kind, ()))

    def _provided(self, kind: str) -> Iterator[Any]:
        # The core's own come first: most dialects need no other plugin, and then none is imported.
        for point in sorted(entry_points(PLUGIN_GROUP), key=lambda point: distribution_of(point) != "clt-core"):
            try:
                manager = pluggy.PluginManager("clt")
                manager.register(point.load())
                items = [item for provided in getattr(manager.hook, f"clt_{kind}", list)() for item in provided]
            except Exception as error:  # the registry reports a broken plugin, under that plugin's own name
                self.failures[distribution_of(point)] = f"{type(error).__name__}: {error}"
            else:
                yield from items
