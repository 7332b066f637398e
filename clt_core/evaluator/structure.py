"""Lays a control-flow graph out as Python loops and `if`s.

A block is written where the last edge into it has been: inside its branch's arm if it has no other, else after the
arms. The variable `to` names the block that control is heading for, wherever more than one is possible.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Protocol

from clt_core.evaluator.body import Body
from clt_core.evaluator.graphs import Cycle, LoopForest

# CPython allows 20 nested loops and `try`s, and 100 levels of indentation.
_DEEPEST_LOOP = 15
_DEEPEST_INDENT = 40
Pending = Counter[int]  # blocks that control may be heading for, with the number of edges written to each


class BlockWriter(Protocol):
    def block(self, number: int) -> list[str]:
        """The block's statements. After a conditional branch `c` holds its truth; after a switch, its arm's index."""

    def edge(self, source: int, target: int) -> list[str]: ...


class Structure:
    """Owns one function's loop forest, and decides where each of its blocks is written."""

    def __init__(self, body: Body, writer: BlockWriter) -> None:
        self._body = body
        self._writer = writer
        self._forest = body.forest
        if any(len(cycle.nest) > _DEEPEST_LOOP for cycle in body.forest.cycles):
            self._forest = LoopForest(body.successors, _DEEPEST_LOOP)
        self._lines: list[tuple[int, str | int]] = []  # a number stands for an assignment to `to`
        self._tested: set[int] = set()

    def lines(self) -> list[str]:
        self._sequence(Counter({0: 0}), None, 1, finish=True)
        return [
            " " * depth + (line if isinstance(line, str) else f"to = {line}" if line in self._tested else "pass")
            for depth, line in self._lines
        ]

    def _write(self, depth: int, lines: list[str]) -> None:
        self._lines += [(depth, line) for line in lines]

    def _inner(self, block: int, loop: Cycle | None) -> Cycle | None:
        """The loop directly inside `loop` that holds `block`."""
        return next((cycle for cycle in self._forest.around(block) if cycle.parent is loop), None)

    def _ready(self, pending: Pending, loop: Cycle | None) -> list[int]:
        """A block, or the headers of an inner loop, to which every edge has been written."""
        for block in pending:
            if loop is None or block in loop.blocks and block not in loop.headers:
                inner = self._inner(block, loop)
                entries, inside = (sorted(inner.headers), inner.blocks) if inner else ([block], frozenset())
                predecessors = self._body.predecessors
                if all(pending[to] == sum(source not in inside for source in predecessors[to]) for to in entries):
                    return entries
        return []

    def _sequence(self, pending: Pending, loop: Cycle | None, depth: int, *, finish: bool = False) -> Pending:
        """Writes whatever is ready, and returns what control may be heading for after that."""
        while (finish or depth < _DEEPEST_INDENT) and (entries := self._ready(pending, loop)):
            inner = self._inner(entries[0], loop)

            def write(at: int, entry: int = entries[0], inner: Cycle | None = inner) -> Pending:
                return self._loop(inner, at) if inner else self._block(entry, loop, at)

            pending = self._guarded(pending, entries, write, loop, depth)
        return pending

    def _guarded(
        self, pending: Pending, entries: list[int], write: Callable[[int], Pending], loop: Cycle | None, depth: int
    ) -> Pending:
        if len(pending) == len(entries):
            return write(depth)
        self._tested.update(pending)
        self._write(depth, [f"if to == {entries[0]}:" if len(entries) == 1 else f"if to in {tuple(entries)}:"])
        others = Counter({block: count for block, count in pending.items() if block not in entries})
        return others + self._sequence(write(depth + 1), loop, depth + 1)

    def _loop(self, loop: Cycle, depth: int) -> Pending:
        self._write(depth, ["while True:"])
        headers = sorted(loop.headers)
        self._tested.update(headers if len(headers) > 1 else ())
        pending = self._headers(headers, loop, depth + 1)
        pending = self._sequence(pending, loop, depth + 1, finish=True)
        repeats = tuple(block for block in pending if block in loop.headers)
        if len(repeats) < len(pending):
            self._tested.update(pending if repeats else ())
            self._write(depth + 1, [f"if to not in {repeats}: break" if repeats else "break"])
        successors = self._body.successors
        return Counter(to for block in sorted(loop.blocks) for to in successors[block] if to not in loop.blocks)

    def _headers(self, headers: list[int], loop: Cycle, depth: int) -> Pending:
        if len(headers) == 1:
            return self._sequence(self._block(headers[0], loop, depth), loop, depth)
        half = len(headers) // 2
        self._write(depth, [f"if to < {headers[half]}:"])
        pending = self._headers(headers[:half], loop, depth + 1)
        self._write(depth, ["else:"])
        return pending + self._headers(headers[half:], loop, depth + 1)

    def _block(self, number: int, loop: Cycle | None, depth: int) -> Pending:
        self._write(depth, self._writer.block(number))
        targets = self._body.successors[number]
        if len(targets) < 2:
            return self._edge(number, targets[0], loop, depth) if targets else Counter()
        if self._body.blocks[number].terminator.opcode == "br":
            return self._choice("c", number, targets[:1], targets[1:], 0, loop, depth)
        return self._arms(number, targets, 0, loop, depth)

    def _arms(self, source: int, targets: list[int], first: int, loop: Cycle | None, depth: int) -> Pending:
        if len(targets) == 1:
            return self._sequence(self._edge(source, targets[0], loop, depth), loop, depth)
        half = len(targets) // 2
        return self._choice(f"c < {first + half}", source, targets[:half], targets[half:], first, loop, depth)

    def _choice(
        self, test: str, source: int, yes: list[int], no: list[int], first: int, loop: Cycle | None, depth: int
    ) -> Pending:
        # An arm runs other blocks, which reuse the borrowed variables and `c`; but no arm runs after another.
        self._write(depth, [f"if {test}:"])
        pending = self._arms(source, yes, first, loop, depth + 1)
        self._write(depth, ["else:"])
        return pending + self._arms(source, no, first + len(yes), loop, depth + 1)

    def _edge(self, source: int, target: int, loop: Cycle | None, depth: int) -> Pending:
        self._write(depth, self._writer.edge(source, target))
        self._lines.append((depth, target))
        if loop is not None and (target in loop.headers or target not in loop.blocks):
            self._write(depth, ["continue" if target in loop.headers else "break"])
            return Counter()
        return Counter({target: 1})
