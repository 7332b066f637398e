"""Reads a dialect from YAML, and checks everything that can be checked without a module."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import attrs

from clt_core.dialects.neighbours import Neighbours
from clt_core.dialects.resolve import ALIAS, selectors_for
from clt_core.dialects.selectors import SelectorReader, require_member
from clt_core.plugin.device import Decoder, Handler
from clt_core.plugin.dialect import ControlRegister, Dialect, Selector
from clt_core.support.providers import install_advice, package_for
from clt_core.support.yaml_input import KeyPath, YamlFile, read_yaml, suggestion

_PLAIN_KEYS = ("id", "intrinsic_prefix", "data_layout", "scalar_pipe", "cache_line", "atom_size", "address_bits")
_GROUPED_KEYS = {
    "local_buffer": {"address_space": "local_space", "size": "local_size"},
    "window": {"local": "window_local", "stack": "window_stack", "size": "window_size"},
}


def load_dialect(path: str | Path, *, handlers: Iterable[Handler] = (), decoders: Iterable[Decoder] = ()) -> Dialect:
    """Read a dialect, or a file that `extends` an installed one. Raises InputError, with the file and the line.

    Pass the handlers and decoders of the calling plugin. Any other must come from the core or an installed plugin.
    """
    file = read_yaml(path, "dialect")
    handlers, decoders = tuple(handlers), tuple(decoders)
    sources = _Sources(file, handlers, decoders)
    base: Dialect | None = sources.find("dialects", file["extends"], ["extends"]) if "extends" in file else None
    if file.get("part"):
        raise file.error(["part"], "this is only a part of a dialect; name the file that includes it")
    fields = _fields(file, base)
    if base and fields.get("id", base.id) != base.id:
        fields.setdefault("aliases", ())  # the chip's names go on meaning the dialect that it extends
    dialect = attrs.evolve(base, **fields) if base else Dialect(selectors=(), **fields)
    files = [file, *(_part(file, index) for index in range(len(file.get("include", ()))))]
    for part in files[1:]:
        dialect = attrs.evolve(dialect, **_fields(part, dialect))
    selectors: list[tuple[YamlFile, int, Selector]] = []
    for each in files:
        _check_references(each, dialect)
        reader = SelectorReader(each, dialect, _Sources(each, handlers, decoders).find, extends=base is not None)
        selectors += [(each, index, reader.read(index)) for index in range(len(each.get("selectors", ())))]
        dialect = attrs.evolve(dialect, assumptions={**dialect.assumptions, **reader.assumptions})
    dialect = attrs.evolve(dialect, selectors=(*(selector for _, _, selector in selectors), *dialect.selectors))
    for each, index, selector in selectors:
        if selector.handler == ALIAS and not selectors_for(dialect, selector.options["to"], aliases=False):
            message = f"no selector with a handler matches {selector.options['to']}; `clt plugins` lists them"
            raise each.error(["selectors", index, "options", "to"], message)
    return dialect


def _part(file: YamlFile, index: int) -> YamlFile:
    part = read_yaml(file.path.parent / file["include"][index], "dialect")
    if not part.get("part") or "include" in part or "extends" in part:
        raise file.error(["include", index], "an included file says `part: true`, and has no `include` or `extends`")
    return part


class _Sources:
    def __init__(self, file: YamlFile, handlers: Iterable[Handler], decoders: Iterable[Decoder]) -> None:
        self._file = file
        self._own: dict[str, dict[str, Any]] = {
            "handlers": {handler.id: handler for handler in handlers},
            "decoders": {decoder.id: decoder for decoder in decoders},
            "dialects": {},
        }
        self._neighbours = Neighbours()

    def find(self, kind: str, identifier: str, keys: KeyPath) -> Any:
        if item := self._own[kind].get(identifier) or self._neighbours.find(kind, identifier):
            return item
        names = sorted({*self._own[kind], *self._neighbours.names(kind), *[ALIAS] * (kind == "handlers")})
        package = package_for("dialect", identifier) if kind == "dialects" else None
        is_absent = package and not any(package_for("dialect", name) == package for name in names)
        remedy = install_advice(package) if package and is_absent else suggestion(identifier, names)
        failures = "".join(f" ({name} could not be loaded: {why})" for name, why in self._neighbours.failures.items())
        raise self._file.error(keys, f"no installed plugin provides the {kind[:-1]} {identifier!r}{failures}; {remedy}")


def _fields(file: YamlFile, base: Dialect | None) -> dict[str, Any]:
    fields = {key: file[key] for key in _PLAIN_KEYS if key in file}
    fields |= {key: tuple(file[key]) for key in ("target_cpus", "in_order_pipes", "aliases") if key in file}
    for group, names in _GROUPED_KEYS.items():
        fields |= {names[key]: value for key, value in file.get(group, {}).items()}
    tables: dict[str, Mapping[Any, Any]] = {
        "pipes": {int(number): name for number, name in file.get("pipes", {}).items()},
        "registers": {name: ControlRegister(**entry) for name, entry in file.get("registers", {}).items()},
        "assumptions": {name: " ".join(text.split()) for name, text in file.get("assumptions", {}).items()},
        "scopes": file.get("scopes", {}),
        "vector_unit": file.get("vector_unit", {}),
        "protocols": file.get("protocols") or {},
    }
    return fields | {key: {**getattr(base, key, {}), **table} for key, table in tables.items()}


def _check_references(file: YamlFile, dialect: Dialect) -> None:
    pipes = list(dialect.pipes.values())
    if len(set(pipes)) < len(pipes):
        raise file.error(["pipes"], "two pipes have the same name; rename one")
    require_member(file, ["scalar_pipe"], "pipe", dialect.scalar_pipe, pipes)
    for index, pipe in enumerate(dialect.in_order_pipes):
        require_member(file, ["in_order_pipes", index], "pipe", pipe, pipes)
    for tag, pipe in dialect.scopes.items():
        require_member(file, ["scopes", tag], "pipe", pipe, pipes)
    for name, register in dialect.registers.items():
        if register.assumption:
            keys = ["registers", name, "assumption"]
            require_member(file, keys, "assumption", register.assumption, dialect.assumptions)
        if register.value & ~register.known:
            raise file.error(["registers", name, "value"], "sets bits that are not in `known`; add them there")
    if not dialect.window_local + dialect.local_size <= dialect.window_stack < dialect.window_size:
        raise file.error(["window"], "the local buffer and then the stack must fit in the window, in that order")
