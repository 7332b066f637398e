"""Internal: finds the installed plugins and indexes what they provide."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Iterable, Mapping
from importlib import metadata
from typing import TYPE_CHECKING, Any

import pluggy

from clt_core.errors import PluginError
from clt_core.plugin import hookspecs

if TYPE_CHECKING:
    from clt_core.plugin.device import Decoder, Handler
    from clt_core.plugin.dialect import Dialect
    from clt_core.plugin.expectations import Collective, Function
    from clt_core.plugin.extensions import Check, Command, Compiler, Exporter, Mender, Profile, System, Workload
    from clt_core.plugin.queues import Recognizer
    from clt_core.plugin.starters import Starter

PLUGIN_GROUP = "clt"
COMMAND_GROUP = "clt.commands"
DISABLE_VARIABLE = "CLT_DISABLE_PLUGINS"


def entry_points(group: str) -> list[metadata.EntryPoint]:
    """A group's entry points, less those of the distributions that the user switched off."""
    disabled = {_normal(name) for name in os.environ.get(DISABLE_VARIABLE, "").split(",")}
    folders = tuple((folder, os.stat(folder).st_mtime_ns) for folder in sys.path if os.path.isdir(folder))
    points = _entry_points(group, folders)
    found = [point for point in points if _normal(distribution_of(point)) not in disabled]
    return sorted(found, key=lambda point: (distribution_of(point), point.name))


@functools.lru_cache(maxsize=2)
def _entry_points(group: str, folders: object) -> metadata.EntryPoints:
    """Reading them is slow, so it is done again only if the folders on the import path have changed."""
    return metadata.entry_points(group=group)


@functools.cache
def _name_and_version(distribution: metadata.Distribution) -> tuple[str, str]:
    fields = distribution.metadata
    return fields["Name"], fields["Version"]


def distribution_of(point: metadata.EntryPoint) -> str:
    return _name_and_version(point.dist)[0] if point.dist else point.name


def broken(distribution: str, error: BaseException) -> PluginError:
    return PluginError(
        f"the plugin {distribution} is broken or does not fit this version of CLT: {type(error).__name__}: {error}\n"
        f"Switch it off with {DISABLE_VARIABLE}={distribution}, or uninstall it."
    )


def _normal(name: str) -> str:
    return name.strip().lower().replace("_", "-")


class Registry:
    """Everything that a set of plugins provides, by id. `extra` adds plugin objects that are not installed."""

    def __init__(self, extra: Iterable[object] = (), *, group: str = PLUGIN_GROUP) -> None:
        self._manager = pluggy.PluginManager("clt")
        self._manager.add_hookspecs(hookspecs)
        self._distributions: dict[str, str] = {}
        self._indexes: dict[str, dict[str, Any]] = {}
        self._providers: dict[tuple[str, str], str] = {}
        self.versions: dict[str, str] = {}
        for point in entry_points(group):
            distribution = distribution_of(point)
            try:
                self._register(point.load(), f"{distribution}:{point.name}", distribution)
            except Exception as error:
                raise broken(distribution, error) from error
            self.versions[distribution] = _name_and_version(point.dist)[1] if point.dist else ""
        for number, plugin in enumerate(extra):
            name = getattr(plugin, "__name__", type(plugin).__name__)
            self._register(plugin, f"{name}:{number}", name)

    def _register(self, plugin: object, name: str, distribution: str) -> None:
        self._manager.register(plugin, name)
        self._manager.check_pending()
        self._distributions[name] = distribution

    def _index(self, kind: str) -> dict[str, Any]:
        if kind not in self._indexes:
            index: dict[str, Any] = {}
            for implementation in getattr(self._manager.hook, f"clt_{kind}").get_hookimpls():
                distribution = self._distributions[implementation.plugin_name]
                try:
                    provided = [(item.id, item) for item in implementation.function()]
                except Exception as error:
                    raise broken(distribution, error) from error
                for identifier, item in provided:
                    if index.setdefault(identifier, item) is not item:
                        raise PluginError(
                            f"{self._providers[kind, identifier]} and {distribution} both provide the {kind[:-1]} "
                            f"{identifier!r}. Switch one off with {DISABLE_VARIABLE}=NAME, or uninstall it."
                        )
                    self._providers[kind, identifier] = distribution
            self._indexes[kind] = dict(sorted(index.items()))
        return self._indexes[kind]

    def provider(self, kind: str, identifier: str) -> str:
        """The distribution behind an item; `kind` is a property's name, such as `dialects`."""
        self._index(kind)
        return self._providers[kind, identifier]

    @property
    def dialects(self) -> Mapping[str, Dialect]:
        return self._index("dialects")

    @property
    def handlers(self) -> Mapping[str, Handler]:
        return self._index("handlers")

    @property
    def decoders(self) -> Mapping[str, Decoder]:
        return self._index("decoders")

    @property
    def menders(self) -> Mapping[str, Mender]:
        return self._index("menders")

    @property
    def compilers(self) -> Mapping[str, Compiler]:
        return self._index("compilers")

    @property
    def profiles(self) -> Mapping[str, Profile]:
        return self._index("profiles")

    @property
    def workloads(self) -> Mapping[str, Workload]:
        return self._index("workloads")

    @property
    def collectives(self) -> Mapping[str, Collective]:
        return self._index("collectives")

    @property
    def functions(self) -> Mapping[str, Function]:
        return self._index("functions")

    @property
    def starters(self) -> Mapping[str, Starter]:
        return self._index("starters")

    @property
    def systems(self) -> Mapping[str, System]:
        return self._index("systems")

    @property
    def recognizers(self) -> Mapping[str, Recognizer]:
        return self._index("recognizers")

    @property
    def checks(self) -> Mapping[str, Check]:
        return self._index("checks")

    @property
    def exporters(self) -> Mapping[str, Exporter]:
        return self._index("exporters")

    @property
    def commands(self) -> Mapping[str, Command]:
        return self._index("commands")


@functools.cache
def installed() -> Registry:
    """The installed plugins. Nothing changes a registry once it is built, so one serves the whole process."""
    return Registry()


def installed_exporters() -> Mapping[str, Exporter]:
    return installed().exporters


def installed_systems() -> Mapping[str, System]:
    return installed().systems
