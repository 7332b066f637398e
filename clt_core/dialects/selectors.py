"""Reads the selectors of a dialect file."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from clt_core.dialects.patterns import Capture, alternatives, group_count
from clt_core.dialects.resolve import ALIAS
from clt_core.dialects.signatures import parse_signature
from clt_core.plugin.device import Handler
from clt_core.plugin.dialect import Dialect, Selector
from clt_core.support.yaml_input import KeyPath, YamlFile, suggestion
from clt_core.values.dtypes import DTYPES

_CAPTURE = re.compile(r"\$([0-9]{1,3})")


def require_member(file: YamlFile, keys: KeyPath, what: str, name: object, names: Collection[str]) -> None:
    if not isinstance(name, str) or name not in names:
        raise file.error(keys, f"there is no {what} {name!r}; {suggestion(str(name), names)}")


class SelectorReader:
    """`assumptions` gains one for each selector that an extension adds, so that a trace shows what it relied on."""

    def __init__(
        self, file: YamlFile, dialect: Dialect, find: Callable[[str, str, KeyPath], Any], *, extends: bool
    ) -> None:
        self._extends = extends
        self._file = file
        self._dialect = dialect
        self._find = find
        self._names: dict[str, Collection[str]] = {
            "pipe": list(dialect.pipes.values()),
            "register": dialect.registers,
            "dtype": DTYPES,
        }
        self.assumptions: dict[str, str] = {}

    def read(self, index: int) -> Selector:
        keys: KeyPath = ("selectors", index)
        entry = self._file["selectors"][index]
        pattern, handler = self._symbol(entry["match"]), entry["handler"]
        options = self._options(keys, entry, self._parsed((*keys, "match"), group_count, pattern))
        if handler == ALIAS:
            self._check_option_names(keys, options, ("to",), ())
            options["to"] = self._symbol(str(options["to"]))
        elif (found := self._find("handlers", handler, (*keys, "handler"))) and found.optional is not None:
            # A decoder reads options of its own from the same mapping.
            self._check_option_names(keys, options, found.required, options if "decoder" in entry else found.optional)
            self._check_option_values(keys, found, pattern, options)
        if "decoder" in entry:
            self._find("decoders", entry["decoder"], (*keys, "decoder"))
        elif handler == "move":
            raise self._file.error(keys, "the key 'decoder' is missing; a move needs one to read its descriptor")
        if "signature" in entry:
            options["signature"] = self._parsed((*keys, "signature"), parse_signature, entry["signature"]).text
        if assumes := self._assumes(keys, entry, pattern):
            options["assumes"] = assumes
        constraints = {int(argument): tuple(allowed) for argument, allowed in entry.get("when", {}).items()}
        return Selector(pattern, handler, options, entry.get("decoder"), constraints)

    def _symbol(self, name: str) -> str:
        prefix = self._dialect.intrinsic_prefix
        return name[1:] if name.startswith("@") else prefix + name.removeprefix(prefix)

    def _parsed(self, keys: KeyPath, parse: Callable[[str], Any], text: str) -> Any:
        try:
            return parse(text)
        except ValueError as error:
            raise self._file.error(keys, str(error)) from None

    def _options(self, keys: KeyPath, entry: Mapping[str, Any], groups: int) -> dict[str, Any]:
        options = dict(entry.get("options", {}))
        for name, value in options.items():
            if isinstance(value, str) and (found := _CAPTURE.fullmatch(value)):
                if not 1 <= int(found[1]) <= groups:
                    raise self._file.error((*keys, "options", name), f"the pattern has {groups} groups, so no {value}")
                options[name] = Capture(int(found[1]), self._file.get("spellings", {}))
        return options

    def _check_option_names(
        self, keys: KeyPath, options: Mapping[str, Any], required: Collection[str], optional: Collection[str]
    ) -> None:
        for name in options:
            require_member(self._file, (*keys, "options", name), "option", name, [*required, *optional])
        for name in required:
            if name not in options:
                raise self._file.error((*keys, "options"), f"this handler needs the option {name!r}; add it")

    def _check_option_values(self, keys: KeyPath, handler: Handler, pattern: str, options: Mapping[str, Any]) -> None:
        """The schema checks shapes; this checks the names, which depend on the rest of the dialect."""
        keys = (*keys, "options")
        for name, value in options.items():
            choices = handler.choices.get(name, self._names.get(name))
            if choices is not None:
                for candidate in _possible_values(pattern, value):
                    require_member(self._file, (*keys, name), name, candidate, choices)
        if handler.id == "constant" and not isinstance(options["value"], int):
            raise self._file.error((*keys, "value"), "a constant must be a whole number")
        atomic = options.get("atomic", {})
        if atomic:
            require_member(self._file, (*keys, "atomic"), "register", atomic["register"], self._dialect.registers)
            for dtype in atomic["dtypes"].values():
                require_member(self._file, (*keys, "atomic", "dtypes"), "dtype", dtype, DTYPES)
        for assumption in filter(None, (options.get("empty"), atomic.get("assumes"))):
            require_member(self._file, keys, "assumption", assumption, self._dialect.assumptions)

    def _assumes(self, keys: KeyPath, entry: Mapping[str, Any], pattern: str) -> tuple[str, ...]:
        names = tuple(entry.get("assumes", ()))
        for name in names:
            require_member(self._file, (*keys, "assumes"), "assumption", name, self._dialect.assumptions)
        if "assumes" in entry or not self._extends:
            return names
        name = f"added_selector:{pattern}"
        self.assumptions[name] = (
            f"{pattern} behaves as {self._file.path.name} says; the dialect that it extends does not."
        )
        return (name,)


def _possible_values(pattern: str, value: Any) -> list[Any]:
    if not isinstance(value, Capture):
        return [value]
    if "*" in pattern:
        return []
    return [value.spellings.get(word, word) for word in alternatives(pattern, value.group)]
