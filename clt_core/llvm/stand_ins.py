"""Finds the functions that use a vendor's type, for which a mender put a stock one of another size."""

from __future__ import annotations

import re
from collections.abc import Mapping

from clt_core.llvm.outline import Outline
from clt_core.llvm.tokens import NAME

_WORD = re.compile(rf'[%@]{NAME}|"[^"]*"|[-\w.$!\\]+:?')


class StandIns:
    """Works on the text, so that a whole module can be surveyed without parsing it. A mere pointer is no use."""

    def __init__(self, outline: Outline, replaced: Mapping[str, str]) -> None:
        self._outline = outline
        self._holds = {word: {name} for word, name in replaced.items()}  # by word: the vendor types inside it
        self._variables: dict[str, set[str]] = {}
        if not replaced:
            return
        pending = dict(outline.types)
        while found := {name: held for name, text in pending.items() if (held := self._held_by(text))}:
            self._holds |= found
            pending = {name: text for name, text in pending.items() if name not in found}
        self._variables = {name: held for name, each in outline.variables.items() if (held := self._held_by(each.text))}

    def _held_by(self, text: str) -> set[str]:
        if not any(word in text for word in self._holds):
            return set()
        return {name for word in self._holds.keys() & _WORD.findall(text) for name in self._holds[word]}

    def objection(self, name: str) -> str:
        """Why a function cannot be executed; empty if it can."""
        if not self._holds:
            return ""
        function = self._outline.functions[name]
        held = self._held_by(f"{function.before} {function.after}{self._outline.text[function.start : function.end]}")
        for reference in self._outline.uses(name)[0] if self._variables else ():
            held |= self._variables.get(reference, set())
        return f"it uses {' and '.join(sorted(held))}, which stock LLVM cannot represent" if held else ""
