"""A function in the form that analysis and translation work on: numbered blocks, generic intrinsics as opcodes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import attrs

from clt_core.evaluator.composites import SCALAR_KINDS
from clt_core.evaluator.graphs import LoopForest, postorder, reversed_graph
from clt_core.evaluator.intrinsics import generic_opcode
from clt_core.ir.diagnostic import Frame
from clt_core.ir.static_kernel import Function, Instruction, Value


class Op:
    """An instruction, which stands at `index` in block number `block`. A direct call's operands omit its `callee`."""

    __slots__ = ("block", "callee", "index", "opcode", "operands", "result", "source", "targets", "type")

    def __init__(self, source: Instruction, block: int = 0, index: int = 0) -> None:
        self.source = source
        self.block = block
        self.index = index
        self.opcode = source.opcode
        self.type = source.type
        self.result = source.result
        self.operands = list(source.operands)
        self.targets: list[int] = []
        self.callee: str | None = None

    @property
    def is_branch(self) -> bool:
        return self.opcode in ("br", "switch") and bool(self.operands)


@attrs.define
class Block:
    phis: list[Op]
    ops: list[Op]  # the terminator is last
    steps: int  # instructions as written

    @property
    def terminator(self) -> Op:
        return self.ops[-1]


class Body:
    """`blocks` holds those that can be reached, in reverse postorder, by their position in the function."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.signature = function.signature
        numbers = {block.name: number for number, block in enumerate(function.blocks)}
        everything = [self._read(number, numbers) for number in range(len(numbers))]
        order = postorder([0], lambda number: reversed(everything[number].terminator.targets))[::-1]
        self.blocks = {number: everything[number] for number in order}
        self.successors = {
            number: list(dict.fromkeys(block.terminator.targets)) for number, block in self.blocks.items()
        }
        self.predecessors = reversed_graph(self.successors)
        for number, block in self.blocks.items():
            for phi in block.phis:
                incoming = dict(zip(phi.targets, phi.operands))
                phi.targets = self.predecessors[number]
                phi.operands = [incoming[source] for source in phi.targets]

    def _read(self, number: int, numbers: dict[str, int]) -> Block:
        instructions = self.function.blocks[number].instructions
        block = Block([], [], len(instructions))
        for index, instruction in enumerate(instructions):
            op = Op(instruction, number, index)
            if instruction.targets:
                op.targets = [numbers[target] for target in instruction.targets]
            (block.phis if op.opcode == "phi" else block.ops).append(op)
            if op.opcode == "invoke":  # nothing can throw on a device
                onward = Op(Instruction("br", op.type, line=instruction.line), number, index)
                op.opcode, op.targets, onward.targets = "call", [], op.targets[:1]
                block.ops.append(onward)
            if op.opcode == "call" and op.operands[0].kind == "global":
                op.callee = op.operands.pop(0).name
                op.opcode = generic_opcode(op.callee) or "call"
            # A lifetime that starts in the entry block starts on fresh memory anyway.
            if op.opcode == "nothing" and op.result is None or op.opcode == "lifetime" and not number:
                block.ops.pop()
            if op.opcode == "trap":  # unoptimised code goes on as if it returned
                block.ops.append(Op(Instruction("unreachable", op.type, line=instruction.line), number, index))
                break
        return block

    def ops(self) -> Iterator[Op]:
        for block in self.blocks.values():
            yield from block.phis
            yield from block.ops

    @cached_property
    def definitions(self) -> dict[str, Op]:
        return {op.result: op for op in self.ops() if op.result is not None}

    def definition(self, value: Value) -> Op | None:
        return self.definitions.get(value.name) if value.kind == "local" else None

    @cached_property
    def forest(self) -> LoopForest:
        return LoopForest(self.successors)

    def frame(self, op: Op) -> Frame:
        name = self.function.blocks[op.block].name
        return Frame(self.signature.name, name, op.index, op.source.line, op.source.source)

    def where(self, op: Op) -> str:
        """Names an instruction in a message."""
        source = op.source
        what = f"%{source.result}" if source.result is not None else f"a `{source.opcode}`"
        line = f"{source.source[0].file}:{source.source[0].line}" if source.source else f"IR line {source.line}"
        return f"{what} in {self.signature.name} ({line})"


def is_copy(op: Op) -> bool:
    """Whether the result is the first operand's value, unchanged."""
    if op.opcode in ("bitcast", "ptrtoint", "inttoptr"):
        source = op.operands[0].type
        return source.kind in SCALAR_KINDS and op.type.kind in SCALAR_KINDS and source.bits == op.type.bits
    return op.opcode == "copy"
