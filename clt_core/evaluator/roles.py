"""What each branch of a function does for its loops. The machine needs this to tell a wait from other reads."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cached_property

from clt_core.evaluator.body import Body, Op
from clt_core.evaluator.contract import Loop, Point
from clt_core.evaluator.graphs import Cycle, postorder
from clt_core.evaluator.places import MemoryEffects, locate, on_stack
from clt_core.evaluator.slices import Slicer
from clt_core.ir.static_kernel import Value

Test = tuple[str, Hashable]  # something that is loaded, in this relation to this fixed operand
_NEGATED = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
_SWAPPED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}
_DEEPEST_EXPRESSION = 6
_READS = ("load", "memcpy", "memmove", "masked.load", "masked.gather")


class Roles:
    """`body` has its allocas promoted. Instructions are known by position, so any form of the function may ask."""

    def __init__(self, body: Body, effects: MemoryEffects) -> None:
        self._body = body
        self._effects = effects
        self._doomed = self._doomed_blocks()
        self._loops: dict[frozenset[int], Loop] = {}
        self._tags: dict[Cycle, list[str]] = {}
        self._deciders: dict[Cycle, set[int]] = {}
        self._guards: dict[int, tuple[Cycle, bool]] = {}
        self.polling: set[Cycle] = set()  # the loops that hold a call, or a load that may not be private
        for cycle in body.forest.cycles:
            self._study(cycle)

    def loop(self, cycle: Cycle) -> Loop:
        return self._loops[cycle.blocks]

    def left(self, source: int, target: int) -> list[Loop]:
        """The polling loops that an edge leaves, innermost first."""
        around = self._body.forest.around(source)
        return [self.loop(cycle) for cycle in around if target not in cycle.blocks and cycle in self.polling]

    def point(self, op: Op) -> Point:
        around = self._body.forest.around(op.block)
        frame, name = self._body.frame(op), op.callee or op.opcode
        loops = tuple(map(self.loop, around))
        tags = tuple(dict.fromkeys(tag for cycle in around for tag in self._tags[cycle]))
        if not op.is_branch:
            return Point(frame, name, loops, tags)
        decides = [cycle for cycle in around if op.block in self._deciders[cycle]]
        guarded, enters = self._guards.get(op.block, (None, None))
        stays = self._stays(op, around[0]) if decides and decides[0] is around[0] else None
        return Point(
            frame, name, loops, tags, tuple(map(self.loop, [guarded, *decides] if guarded else decides)), stays, enters
        )

    @cached_property
    def deciding_result(self) -> set[int]:
        """The blocks whose branch helps to choose the value returned."""
        terminators = [block.terminator for block in self._body.blocks.values()]
        returns = [op for op in terminators if op.opcode == "ret" and op.operands]
        if not returns or not any(op.is_branch for op in terminators):
            return set()
        slicer = Slicer(self._body, self._effects, self._body.blocks.keys(), (), self._doomed)
        return {op.block for op in slicer.slice(returns) if op.is_branch}

    def _doomed_blocks(self) -> set[int]:
        """Those from which every path ends in a trap or in `unreachable`, without passing a loop."""
        doomed: set[int] = set()
        for number, block in reversed(self._body.blocks.items()):
            if block.terminator.opcode != "ret" and doomed.issuperset(self._body.successors[number]):
                doomed.add(number)
        return doomed

    def _study(self, cycle: Cycle) -> None:
        body = self._body
        blocks = [body.blocks[number] for number in sorted(cycle.blocks)]
        latches = [block.terminator for block in blocks if not cycle.headers.isdisjoint(block.terminator.targets)]
        self._tags[cycle] = [tag for latch in latches for tag in latch.source.loop_tags]
        if any(self._may_poll(op) for block in blocks for op in block.ops):
            self.polling.add(cycle)
        exits = [block.terminator for block in blocks if not cycle.blocks.issuperset(block.terminator.targets)]
        # An assertion that fails ends a loop, but a value that passes it was not waited for.
        proper = [op for op in exits if set(op.targets) - cycle.blocks - self._doomed] or exits
        slicer = Slicer(body, self._effects, cycle.blocks, cycle.headers, self._doomed)
        self._deciders[cycle] = {op.block for op in slicer.slice(proper) if op.is_branch}
        self._loops[cycle.blocks] = Loop(self._is_counted(cycle, slicer, exits))
        if cycle in self.polling:
            self._find_guards(cycle, proper)

    def _may_poll(self, op: Op) -> bool:
        if op.opcode in _READS:
            return not on_stack(self._body, locate(self._body, op.operands[op.opcode.startswith("mem")], 1))
        return op.opcode == "call"

    def _is_counted(self, cycle: Cycle, slicer: Slicer, exits: list[Op]) -> bool:
        def carried(ops: list[Op]) -> list[Op]:
            return [op for op in ops if op.opcode == "phi" and op.block in cycle.headers]

        causes = slicer.slice(exits)
        if slicer.carries_memory or any(self._effects.of(self._body, op).writes_outside for op in causes):
            return True
        # A phi that only hands one pass's reading to the next, as in a rotated poll, accumulates nothing.
        handed = [
            definition
            for phi in carried(causes)
            for operand in phi.operands
            if (definition := self._body.definition(operand)) is not None and definition.block in cycle.blocks
        ]
        return bool(carried(slicer.slice(handed, without=set(exits))))

    @staticmethod
    def _stays(branch: Op, cycle: Cycle) -> bool | None:
        inside = [target in cycle.blocks for target in branch.targets]
        return inside[0] if branch.opcode == "br" and inside[0] != inside[1] else None

    def _find_guards(self, cycle: Cycle, exits: list[Op]) -> None:
        body = self._body
        staying = {
            test
            for branch in exits
            if (stays := self._stays(branch, cycle)) is not None
            for polled, test in self._tests(branch.operands[0], stays)
            if self._is_polled(polled, cycle)
        }
        edges = [(source, to) for to in cycle.headers for source in body.predecessors[to] if source not in cycle.blocks]
        seen = set(edges)
        for source, target in edges if staying else ():
            branch = body.blocks[source].terminator
            if branch.is_branch:
                enters = branch.targets[0] == target
                tests = self._tests(branch.operands[0], enters) if branch.opcode == "br" else ()
                is_own_exit = any(target not in other.blocks for other in body.forest.around(source))
                if is_own_exit or staying.isdisjoint(test for _, test in tests):
                    continue
                self._guards[source] = cycle, enters
            earlier = [(before, source) for before in body.predecessors[source] if (before, source) not in seen]
            if not any(before in cycle.blocks or body.forest.repeats(before, source) for before, _ in earlier):
                seen.update(earlier)
                edges += earlier

    def _tests(self, condition: Value, holds: bool, depth: int = 0) -> Iterator[tuple[Value, Test]]:
        """Each comparison in a condition, read both ways round, as it comes out when the condition is `holds`."""
        op = self._body.definition(condition)
        if op is None or depth > _DEEPEST_EXPRESSION:
            return
        if op.opcode == "icmp":
            predicate = op.source.predicate
            relation = predicate[-2:] if holds else _NEGATED[predicate[-2:]]
            left, right = op.operands
            yield left, self._test(relation, right)
            yield right, self._test(_SWAPPED[relation], left)
        elif op.opcode in ("and", "or", "select", "freeze", "phi", "xor"):
            negates = op.opcode == "xor" and op.operands[1].bits == 1
            for operand in op.operands:
                yield from self._tests(operand, holds != negates, depth + 1)
        else:
            yield condition, (str(holds), op.callee)

    def _test(self, relation: str, fixed: Value) -> Test:
        if fixed.kind == "constant" and relation in ("le", "ge"):  # compilers turn `<= 4` into `< 5`
            step = 1 if relation == "le" else -1
            return f"{relation[0]}t", (fixed.bits + step) % (1 << fixed.type.bits)
        return relation, self._expression(fixed, 0)

    def _expression(self, value: Value, depth: int) -> Hashable:
        """Equal for operands that are computed, or reloaded, in the same way."""
        op = self._body.definition(value)
        if value.kind in ("constant", "zero"):
            return value.bits
        if op is None or op.opcode in ("phi", "call", "alloca") or depth > _DEEPEST_EXPRESSION:
            return value
        return op.opcode, *(self._expression(operand, depth + 1) for operand in op.operands)

    def _is_polled(self, value: Value, cycle: Cycle) -> bool:
        def inside(values: list[Value]) -> list[Op]:
            return [op for op in map(self._body.definition, values) if op is not None and op.block in cycle.blocks]

        return any(map(self._may_poll, postorder(inside([value]), lambda op: inside(op.operands))))
