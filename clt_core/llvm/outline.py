"""Finds where everything is in the text that LLVM printed, without parsing any function's body."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

import attrs

from clt_core.llvm.metadata import Metadata
from clt_core.llvm.tokens import NAME, name_of, string_of

_FUNCTION = re.compile(r"\n(define|declare|attributes) (.*)")
_HEADER = re.compile(rf'((?:[^"@]+|"[^"]*")*+)@({NAME})(\(.*)')
_TARGET = re.compile(r'target (triple|datalayout) = (".*")')
_TYPE = re.compile(rf"(%{NAME}) = type (.*)")
_GLOBAL = re.compile(rf"@({NAME}) = (.*)")
_ALIAS = re.compile(r"(?:[a-z_()]+ )*?alias (.*)")
_GROUP = re.compile(r"^attributes (#\d+) = \{(.*)\}", re.MULTILINE)
_STRING_ATTRIBUTE = re.compile(r'("[^"]*")(?:=("[^"]*"))?')
_STRING = re.compile(r'(@"[^"]*")|"[^"]*"')
_USE = re.compile(rf"@({NAME}\(?)")


@attrs.frozen
class Statement:
    text: str
    line: int


@attrs.frozen
class FunctionText:
    """`before` and `after` are the header on either side of the name. The body is `text[start:end]`."""

    before: str
    after: str
    line: int
    start: int
    end: int
    defined: bool


class Outline:
    """`variables` holds what follows each `=`, and `aliases` what follows the word `alias`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.targets = {"triple": "", "datalayout": ""}
        self.types: dict[str, str] = {}
        self.variables: dict[str, Statement] = {}
        self.aliases: dict[str, Statement] = {}
        self.functions: dict[str, FunctionText] = {}
        first = _FUNCTION.search(text)
        self._read_preamble(text[: first.start()] if first else text)
        rest = text[self._read_functions() :]
        self.metadata = Metadata(rest)
        self.attribute_groups = {
            group: {string_of(key): string_of(value or '""') for key, value in _STRING_ATTRIBUTE.findall(body)}
            for group, body in _GROUP.findall(rest)
        }

    def _read_preamble(self, preamble: str) -> None:
        for number, line in enumerate(preamble.split("\n"), 1):
            if found := _GLOBAL.match(line):
                if alias := _ALIAS.match(found[2]):
                    self.aliases[name_of(found[1])] = Statement(alias[1], number)
                else:
                    self.variables[name_of(found[1])] = Statement(found[2], number)
            elif found := _TYPE.match(line):
                self.types[found[1]] = found[2]
            elif found := _TARGET.match(line):
                self.targets[found[1]] = string_of(found[2])

    def _read_functions(self) -> int:
        """Returns where the last one ends."""
        text, end, counted, line = self.text, 0, 0, 1
        # LLVM does not escape the names of attributes, so what follows the first group may look like anything.
        while (found := _FUNCTION.search(text, end)) and found[1] != "attributes":
            line += text.count("\n", counted, found.end())
            counted = end = found.end()
            defined = found[1] == "define"
            if defined:
                end = text.index("\n}\n", end)
            if header := _HEADER.match(found[2]):
                self.functions[name_of(header[2])] = FunctionText(header[1], header[3], line, counted, end, defined)
        return end

    def uses(self, name: str) -> tuple[tuple[str, ...], dict[str, int]]:
        """The functions and variables that a function or an initialiser names, and its direct calls by callee."""
        function = self.functions.get(name)
        text = self.text[function.start : function.end] if function else self.variables[name].text
        spellings = _USE.findall(_STRING.sub(lambda found: found[1] or "", text) if '"' in text else text)
        references: dict[str, None] = {}
        calls: dict[str, int] = {}
        for spelling, count in Counter(spellings).items():
            called = spelling[-1] == "("
            for target in self.resolve(name_of(spelling[:-1] if called else spelling)):
                references[target] = None
                if called and target in self.functions:
                    calls[target] = calls.get(target, 0) + count
        return tuple(references), calls

    def resolve(self, name: str) -> Iterable[str]:
        """The functions and variables behind a name, which may be an alias."""
        if name in self.functions or name in self.variables:
            return (name,)
        pending = [name]
        for alias in pending:
            if alias in self.aliases:
                named = dict.fromkeys(name_of(found) for found in _USE.findall(self.aliases[alias].text))
                pending += [found for found in named if found not in pending]
        return [found for found in pending if found in self.functions or found in self.variables]
