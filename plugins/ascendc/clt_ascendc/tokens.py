"""The tokens of the user's part of a preprocessed file, and edits to it that keep every line in its place."""

from __future__ import annotations

import codecs
import functools
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_LINE_MARKER = re.compile(r'^# (\d+) "(.*)".*\n', re.MULTILINE)
_TOKEN = re.compile(
    r"""^\#.*
    | (?:u8|[uUL])?R"(?P<fence>[^(\s]*)\((?s:.*?)\)(?P=fence)"
    | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'
    | \d[\w.']* | \w+ | <<< | << | :: | -> | [<>=!]= | \S""",
    re.MULTILINE | re.VERBOSE,
)
# Line markers stay in removed code, as do the pragmas that act beyond it.
_NOT_LAYOUT = re.compile(r"^(#(?: \d|pragma (?:pack|\w+ diagnostic|GCC visibility)).*)|.+", re.MULTILINE)
_CLOSER = {"(": ")", "[": "]", "{": "}"}


class Passage(NamedTuple):
    """The characters `start` to `end`, which follow one line marker."""

    marker: str
    file: str
    line: int
    start: int
    end: int


def passages(text: str) -> Iterator[Passage]:
    markers = list(_LINE_MARKER.finditer(text))
    for marker, end in zip(markers, [*(marker.start() for marker in markers[1:]), len(text)]):
        yield Passage(marker[0], _unescaped(marker[2]), int(marker[1]), marker.end(), end)


class Tokens:
    """`words[i]` is a token, and an empty one follows the last. CLT's own headers, under `skipped`, have none."""

    def __init__(self, text: str, skipped: str) -> None:
        self.text = text
        self.words: list[str] = []
        self._offsets: list[int] = []
        self._passages = list(passages(text))
        self._starts = [passage.start for passage in self._passages]
        own = []
        for passage in self._passages:
            if passage.file.startswith(skipped):
                own.append(text[passage.start : passage.end])
                continue
            for token in _TOKEN.finditer(text, passage.start, passage.end):
                if token[0][0] != "#":
                    self.words.append(token[0])
                    self._offsets.append(token.start())
        self.own_text = "".join(own)
        self.count = len(self.words)
        self.words.append("")
        self._offsets.append(len(text))
        self._partner = self._pair_brackets()

    def _pair_brackets(self) -> dict[int, int]:
        partner, opened = {}, []
        for index, word in enumerate(self.words):
            if word in _CLOSER:
                opened.append(index)
            elif opened and word == _CLOSER[self.words[opened[-1]]]:
                partner[opened.pop()] = index
        return partner

    def after(self, index: int) -> int:
        """The index past this token, or past the whole bracket that it opens."""
        if self.words[index] in _CLOSER:
            return self._partner.get(index, self.count - 1) + 1
        return min(index + 1, self.count)

    def after_angles(self, index: int) -> int:
        """The index past the template arguments that open here, or past the `<` alone if it is a comparison."""
        depth, at = 0, index
        while self.words[at] not in (";", "}", ")", ""):
            opens = self.words[at] == "<" and (at == index or self.words[at - 1].isidentifier())
            depth += opens - (self.words[at] == ">")
            at = self.after(at)
            if not depth:
                return at
        return index + 1

    def spelling(self, start: int, end: int) -> str:
        """These tokens as they were written, on one line."""
        pieces = []
        for index in range(start, end):
            touches = self._offsets[index] + len(self.words[index]) == self._offsets[index + 1]
            pieces.append(self.words[index] + ("" if touches or index == end - 1 else " "))
        return "".join(pieces)

    def place(self, index: int) -> tuple[str, int]:
        """The file and line of a token."""
        offset = self._offsets[index]
        passage = self._passages[bisect_right(self._starts, offset) - 1]
        return passage.file, passage.line + self.text.count("\n", passage.start, offset)

    def find(self, word: str, file: str, line: int) -> list[int]:
        return [at for at, each in enumerate(self.words) if each == word and self.place(at) == (file, line)]

    def is_ours(self, word: str) -> bool:
        """Whether CLT's headers, as far as the file includes them, have this word."""
        return word in self._own_words

    @functools.cached_property
    def _own_words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", self.own_text))

    def edited(self, edits: Iterable[tuple[int, int, str]]) -> str:
        """The text with each range of tokens replaced. A range inside another is ignored; an empty one inserts."""
        pieces, done = [], 0
        for start, end, replacement in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
            first = self._offsets[start]
            if first < done:
                continue
            last = self._offsets[end - 1] + len(self.words[end - 1]) if end > start else first
            pieces += [self.text[done:first], replacement, _NOT_LAYOUT.sub(r"\1", self.text[first:last])]
            done = last
        return "".join([*pieces, self.text[done:]])


@functools.cache
def _unescaped(path: str) -> str:
    """A line marker spells its file as a C string, with octal escapes for bytes outside ASCII."""
    return codecs.decode(path.encode(), "unicode_escape").encode("latin-1").decode(errors="replace")
