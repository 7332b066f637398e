"""From YAML text to JSON data, with the line of every value. Built from parser events, so limits apply early."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs
from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from clt_core.errors import InputError
from clt_core.support.yaml_input.spelling import brief, integer_or_none
from clt_core.support.yaml_input.text import UNDECODABLE, fence_line, limit

_FLOAT = re.compile(r"[-+]?(?:(?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)")
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_TEXT_TAGS = ("!", "tag:yaml.org,2002:str")
_PLAIN_TAGS = tuple(f"tag:yaml.org,2002:{name}" for name in ("int", "float", "bool", "null", "map", "seq"))
_DEEPEST = 150  # beyond this, Python's own stack is the limit


@attrs.define
class Node:
    value: Any
    line: int
    text: str = ""  # of a scalar, as written
    children: dict[str | int, Node] = attrs.field(factory=dict)
    weight: int = 1  # values in it, with aliases written out
    height: int = 0


def parse(text: str, path: Path) -> Node:
    try:
        return _Builder(YAML(typ="safe", pure=True).parse(text), path).document()
    except YAMLError as error:
        raise _syntax_error(error, text, path) from None
    except (AssertionError, ValueError, OverflowError) as error:  # how the parser refuses some directives and escapes
        raise InputError(f"{path}: is not valid YAML: {brief(str(error))}") from None


def _syntax_error(error: YAMLError, text: str, path: Path) -> InputError:
    if fence := fence_line(text):
        return InputError(f"{path}:{fence}: this is a Markdown code fence; delete it and the one that closes it")
    mark = getattr(error, "problem_mark", None)
    line = mark.line + 1 if mark else text.count("\n", 0, getattr(error, "position", 0)) + 1
    problem = getattr(error, "problem", None) or getattr(error, "reason", "")
    start = getattr(error, "context_mark", None)
    context = f" ({getattr(error, 'context', '')} from line {start.line + 1})" if start else ""
    return InputError(
        f"{path}:{line}: is not valid YAML: {problem}{context}; check the indentation and the brackets, "
        "and put quotes around a value that holds any of : , [ ] { } #"
    )


class _Builder:
    def __init__(self, stream: Iterator[Any], path: Path) -> None:
        self._stream = stream
        self._path = path
        self._anchors: dict[str, Node] = {}
        self._most_values = limit("CLT_MAX_YAML_VALUES")
        self._most_depth = min(limit("CLT_MAX_YAML_DEPTH"), _DEEPEST)

    def document(self) -> Node:
        found = []
        for event in self._stream:
            if isinstance(event, events.DocumentStartEvent):
                node = self._node(next(self._stream), 0)
                if node.value is not None:
                    found.append(node)
                if len(found) > 1:
                    raise self._error(node.line, "a second document starts here; keep one in each file")
        return found[0] if found else Node(None, 1)

    def _error(self, line: int, message: str) -> InputError:
        return InputError(f"{self._path}:{line}: {message}")

    def _node(self, event: Any, depth: int) -> Node:
        line = event.start_mark.line + 1
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error(line, f"the alias {brief(event.anchor)} has no finished anchor (&name) before it")
            node = attrs.evolve(self._anchors[event.anchor], line=line)
            self._check_depth(depth + node.height, line)
            return node
        self._check_depth(depth, line)
        if event.tag is not None and event.tag not in _TEXT_TAGS + _PLAIN_TAGS:
            raise self._error(line, f"the tag {brief(event.tag)} is not supported; remove it, or quote the value")
        if isinstance(event, events.ScalarEvent):
            node = self._scalar(event, line)
        elif isinstance(event, events.SequenceStartEvent):
            node = self._sequence(line, depth)
        else:
            node = self._mapping(line, depth)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _check_depth(self, depth: int, line: int) -> None:
        if depth > self._most_depth:
            raise self._error(
                line, f"is nested more than {self._most_depth} deep; to allow it, raise CLT_MAX_YAML_DEPTH"
            )

    def _scalar(self, event: Any, line: int) -> Node:
        # JSON writes a character beyond 16 bits as two escapes.
        text = event.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if UNDECODABLE in text:
            raise self._error(line, f"{brief(text)} is not UTF-8 or UTF-16; save the file as UTF-8")
        value: Any = text
        if event.tag in _PLAIN_TAGS or not (event.style or event.tag):
            if text.lower() in _WORDS:
                value = _WORDS[text.lower()]
            elif (number := integer_or_none(text)) is not None:
                value = number
            elif _FLOAT.fullmatch(text):
                value = float(text)
        return Node(value, line, text)

    def _add(self, parent: Node, key: str | int, child: Node) -> None:
        parent.children[key] = child
        parent.weight += child.weight
        parent.height = max(parent.height, child.height + 1)
        if parent.weight > self._most_values:
            raise self._error(
                child.line,
                f"holds more than {self._most_values} values once its aliases are written out; "
                "to allow it, raise CLT_MAX_YAML_VALUES",
            )

    def _sequence(self, line: int, depth: int) -> Node:
        node = Node(None, line)
        while not isinstance(event := next(self._stream), events.SequenceEndEvent):
            self._add(node, len(node.children), self._node(event, depth + 1))
        node.value = [child.value for child in node.children.values()]
        return node

    def _mapping(self, line: int, depth: int) -> Node:
        node = Node(None, line)
        merged: list[Node] = []
        while not isinstance(event := next(self._stream), events.MappingEndEvent):
            key = self._node(event, depth + 1)
            if isinstance(key.value, dict | list):
                raise self._error(key.line, "a key must be a name or a number; put quotes around a value with { or [")
            name = str(key.value) if type(key.value) is int else key.text
            child = attrs.evolve(self._node(next(self._stream), depth + 1), line=key.line)
            if name == "<<":
                merged += child.children.values() if isinstance(child.value, list) else [child]
            elif name in node.children:
                first = node.children[name].line
                raise self._error(key.line, f"the key {brief(name)} is repeated (first on line {first}); keep one")
            else:
                self._add(node, name, child)
        for source in merged:
            if not isinstance(source.value, dict):
                raise self._error(source.line, "<< takes a mapping or a list of mappings")
            for inherited, child in source.children.items():
                if inherited not in node.children:
                    self._add(node, inherited, child)
        node.value = {name: child.value for name, child in node.children.items()}
        return node
