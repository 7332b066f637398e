"""Parses types. Each is made once, so equal types of one module are the same object."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from clt_core.ir.llvm_types import Type
from clt_core.llvm.layout import FLOAT_BITS, DataLayout
from clt_core.llvm.tokens import Malformed, Tokens, accept, expect, take_address_space, take_group, tokenize
from clt_core.support.files import limit

NESTING_VARIABLE = "CLT_MAX_NESTING"
VOID = Type("void", "void")

_VALUELESS = ("label", "metadata", "token", "x86_amx")
_WORDS = frozenset(("void", "ptr", "target", "{", "[", "<", *_VALUELESS, *FLOAT_BITS))
_FRAMES_PER_LEVEL = 6


def starts_type(token: str) -> bool:
    return token in _WORDS or token[0] == "%" or (token[0] == "i" and token[1:].isdigit())


class TypeParser:
    """`definitions` has the text of each named struct; `stand_ins` replaced vendor types, so they have no layout."""

    def __init__(self, layout: DataLayout, definitions: Mapping[str, str], stand_ins: Iterable[str]) -> None:
        self.layout = layout
        self._definitions = definitions
        self._depth = 0
        self._heights: dict[str, int] = {}
        self._max_depth = limit(NESTING_VARIABLE, 128)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), self._max_depth * _FRAMES_PER_LEVEL + 200))
        self._pointers: dict[int, Type] = {}
        self._known = {word: Type("other", word) for word in (*_VALUELESS, *stand_ins)} | {"void": VOID}

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._check_depth(self._depth + 1)
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def _check_depth(self, depth: int) -> None:
        if depth > self._max_depth:
            raise Malformed(
                f"types or constants nest more than {self._max_depth} deep; set {NESTING_VARIABLE} to allow more"
            )

    def parse(self, tokens: Tokens) -> Type:
        token = tokens.pop()
        known = self._known.get(token)
        if known is not None:
            return known
        if token == "ptr":
            return self.pointer(take_address_space(tokens))
        if token in FLOAT_BITS:
            return self._known.setdefault(token, self.layout.floating(token))
        if token[0] == "i":
            return self.integer(int(token[1:]))
        with self.nested():
            return self._compound(token, tokens)

    def integer(self, bits: int) -> Type:
        return self._known.get(f"i{bits}") or self._known.setdefault(f"i{bits}", self.layout.integer(bits))

    def pointer(self, space: int) -> Type:
        return self._pointers.get(space) or self._pointers.setdefault(space, self.layout.pointer(space))

    def vector(self, count: int, element: Type) -> Type:
        text = f"<{count} x {element.text}>"
        return self._known.get(text) or self._add(self.layout.vector(text, count, element))

    def shaped_like(self, model: Type, element: Type) -> Type:
        """`element`, or a vector of it if `model` is a vector."""
        if model.text[:1] != "<":
            return element
        lanes = model.text[1:].split(" x ", 2)
        if lanes[0] == "vscale":
            return self._other(f"<vscale x {lanes[1]} x {element.text}>")
        return self.vector(int(lanes[0]), element)

    def struct(self, fields: list[Type], packed: bool = False, name: str = "") -> Type:
        body = f"{{ {', '.join(field.text for field in fields)} }}" if fields else "{}"
        text = name or (f"<{body}>" if packed else body)
        return self._known.get(text) or self._add(self.layout.struct(text, fields, packed))

    def _other(self, text: str) -> Type:
        return self._known.setdefault(text, Type("other", text))

    def _add(self, made: Type) -> Type:
        """A type that holds one without a layout has none either."""
        height = 1 + max((self._heights.get(element.text, 0) for element in made.elements), default=0)
        self._check_depth(height)
        self._heights[made.text] = height
        if any(element.kind == "other" for element in made.elements):
            made = Type("other", made.text, count=made.count, elements=made.elements)
        self._known[made.text] = made
        return made

    def _compound(self, token: str, tokens: Tokens, name: str = "") -> Type:
        if token[0] == "%":
            definition = tokenize(self._definitions[token])
            return self._compound(definition.pop(), definition, token)
        if token == "opaque":
            return self._other(name)
        if token == "target":
            return self._other(f"target({' '.join(take_group(tokens)).replace(' ,', ',')})")
        if token == "{":
            return self.struct(self._fields(tokens), False, name)
        if token == "<" and accept(tokens, "{"):
            fields = self._fields(tokens)
            expect(tokens, ">")
            return self.struct(fields, True, name)
        if token not in "[<":
            raise Malformed(f"expected a type, found {token!r}")
        scalable = accept(tokens, "vscale") and accept(tokens, "x")
        count = int(tokens.pop())
        expect(tokens, "x")
        element = self.parse(tokens)
        expect(tokens, "]" if token == "[" else ">")
        if scalable:
            return self._other(f"<vscale x {count} x {element.text}>")
        if token == "<":
            return self.vector(count, element)
        text = f"[{count} x {element.text}]"
        return self._known.get(text) or self._add(self.layout.array(text, count, element))

    def _fields(self, tokens: Tokens) -> list[Type]:
        fields = []
        while not accept(tokens, "}"):
            fields.append(self.parse(tokens))
            accept(tokens, ",")
        return fields
