"""Tells a file's device code from its host code, which CLT neither compiles nor has the headers for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from clt_ascendc.declarations import Declaration, declarations
from clt_ascendc.tokens import Tokens

_WORD = re.compile(r"\w+")


class HostCode:
    """Device code is what is marked `__aicore__` or the like, and whatever that names, directly or not.

    A function with no mark belongs to the host. It is kept only if device code calls it and the device has no
    function of that name. Going by names keeps a little too much, which `blame` corrects from the compiler's errors.
    """

    def __init__(self, tokens: Tokens, found: Sequence[Declaration], outlines: Mapping[Declaration, str]) -> None:
        self._tokens, self._found = tokens, found
        self.outlines = dict(outlines)
        self.blamed: set[str] = set()
        self._blamed_members: list[Declaration] = []
        self._kept: set[Declaration] = set()
        self._by_name: dict[str, list[Declaration]] = defaultdict(list)
        for each in found:
            for name in each.names:
                self._by_name[name].append(each)

    def edits(self, also_named: str) -> Iterator[tuple[int, int, str]]:
        """What removes the host code. `also_named` is further device code, which is not in the file."""
        self._kept = self._device_code(also_named)
        for each in self._found:
            if each not in self._kept:
                yield each.start, each.end, self.outlines.get(each, "")
        for member in self._blamed_members:
            yield member.start, member.end, ""

    def _device_code(self, also_named: str) -> set[Declaration]:
        pending = [each for each in self._found if each.is_device]
        kept = set(pending)
        named: set[str] = set()
        called: set[str] = set()
        fresh = {"operator", *_WORD.findall(" ".join([also_named, *self.outlines.values()]))}
        while pending or fresh:
            for each in pending:
                calls = self._calls(each) - called
                fresh |= each.words - named | calls
                called |= calls
            named |= fresh
            candidates = {each for name in fresh for each in self._by_name.get(name, ()) if each not in kept}
            pending, fresh = [each for each in candidates if self._serves_device(each, called)], set()
            kept.update(pending)
        known = named | {name for each in self._found for name in each.scope} | {"using", "namespace", "static_assert"}
        for each in self._found:
            unknown = (word for word in each.words - known if word.isidentifier() and not self._tokens.is_ours(word))
            if each.kind == "nameless" and next(unknown, None) is None:
                kept.add(each)
        return kept

    def _calls(self, each: Declaration) -> set[str]:
        words = self._tokens.words
        return {
            words[at]
            for at in range(each.start, each.end)
            if words[at + 1] in ("(", "<") and words[at - 1] not in (".", "->")
        }

    def _serves_device(self, each: Declaration, called: Collection[str]) -> bool:
        if each in self.outlines or not self.blamed.isdisjoint(each.names):
            return False
        if each.kind != "function" or "constexpr" in self._tokens.words[each.head : each.name_at]:
            return True
        name = each.names[0]
        if self._tokens.words[each.start : each.head] == ["template", "<", ">"] and "<<<" not in each.words:
            return True  # without a specialisation, its template would take its place unseen
        if name not in called or "<<<" in each.words or any(other.is_device for other in self._by_name[name]):
            return False
        return f" {name}(" not in self._tokens.own_text

    def blame(self, places: Collection[tuple[str, int]]) -> bool:
        """Takes the unmarked code at these files and lines for host code. Returns whether there was any."""

        def is_hit(each: Declaration) -> bool:
            (file, first), (_, last) = self._tokens.place(each.start), self._tokens.place(each.end - 1)
            return any(file == where and first <= line <= last for where, line in places)

        outlines = list(filter(is_hit, self.outlines))
        for each in outlines:
            del self.outlines[each]
        names: set[str] = set()
        members: list[Declaration] = []
        for each in filter(is_hit, self._kept):
            hit = [member for member in self._host_methods(each) if is_hit(member)]
            members += hit
            if not hit and not each.is_device:
                names.update(each.names)  # all of one name, or another overload would take its place unseen
        self.blamed |= names
        self._blamed_members += members
        return bool(outlines or names or members)

    def _host_methods(self, each: Declaration) -> Iterator[Declaration]:
        if each.kind == "type" and each.body is not None:
            done = {member.start for member in self._blamed_members}
            for member in declarations(self._tokens, each.body + 1, self._tokens.after(each.body) - 1):
                # Without its constructor, an object would be left uninitialised in silence.
                is_method = member.kind == "function" and member.names[0] not in each.names
                if is_method and not member.is_device and member.start not in done:
                    yield member
