"""Parses a function's body into basic blocks."""

from __future__ import annotations

import re
from collections.abc import Callable

from clt_core.ir.static_kernel import BasicBlock, Instruction, Value
from clt_core.llvm.metadata import Metadata
from clt_core.llvm.tokens import (
    END,
    NAME,
    Malformed,
    Tokens,
    accept,
    expect,
    name_of,
    take_address_space,
    take_group,
    tokenize,
)
from clt_core.llvm.type_parser import VOID, starts_type
from clt_core.llvm.value_parser import OPERATIONS, Fields, ValueParser, take_flags

_LABEL = re.compile(f"({NAME}):")
_PADS = ("catchswitch", "catchpad", "cleanuppad")


class InstructionParser:
    """`line` is that of the statement being parsed, for messages."""

    def __init__(self, values: ValueParser, metadata: Metadata) -> None:
        self.line = 0
        self._values = values
        self._types = values.types
        self._metadata = metadata
        self._readers: dict[str, Callable[[Tokens], Fields]] = {
            "load": self._load,
            "store": self._store,
            "alloca": self._alloca,
            "call": self._call,
            "invoke": self._call_with_targets,
            "callbr": self._call_with_targets,
            "br": self._branch,
            "switch": self._branch,
            "indirectbr": self._branch,
            "ret": self._return,
            "resume": self._return,
            "phi": self._phi,
            "extractvalue": self._extract_value,
            "insertvalue": self._insert_value,
            "atomicrmw": self._atomic_update,
            "cmpxchg": self._compare_exchange,
            "va_arg": self._variadic_argument,
            "landingpad": lambda tokens: {"type": self._types.parse(tokens)},
            "unreachable": lambda tokens: {"type": VOID},
            "fence": lambda tokens: {"type": VOID},
        }

    def blocks(self, body: str, first_line: int, entry_name: str) -> tuple[BasicBlock, ...]:
        """`entry_name` is the number that the first block has if it carries no label."""
        statements: list[tuple[str, list[tuple[int, list[str]]]]] = []
        for number, line in enumerate(body.split("\n"), first_line):
            if line[:2] != "  ":
                if label := _LABEL.match(line):
                    statements.append((name_of(label[1]), []))
                continue
            if not statements:
                statements.append((entry_name, []))
            if line[2] not in " ]":
                statements[-1][1].append((number, [line]))
            elif not line.startswith("    #dbg_"):
                statements[-1][1][-1][1].append(line)
        blocks = []
        for name, lines in statements:
            instructions = tuple([self._instruction(" ".join(parts), number) for number, parts in lines])
            blocks.append(BasicBlock(name, instructions, tuple(dict.fromkeys(instructions[-1].targets))))
        return tuple(blocks)

    def _instruction(self, statement: str, line: int) -> Instruction:
        self.line = line
        tokens = tokenize(statement)
        result = None
        if tokens[-1][0] == "%":
            result = name_of(tokens.pop()[1:])
            expect(tokens, "=")
        opcode = tokens.pop()
        if opcode in ("tail", "musttail", "notail"):
            opcode = tokens.pop()
        flags = take_flags(tokens)
        if opcode in OPERATIONS:
            fields = self._values.operation(opcode, tokens)
        elif opcode in self._readers:
            fields = self._readers[opcode](tokens)
        elif opcode in (*_PADS, "catchret", "cleanupret"):
            fields = {"type": self._types.parse([END, "token"]) if opcode in _PADS else VOID}
            fields["targets"] = _labels(tokens)
        else:
            raise Malformed(f"unknown instruction {opcode!r}")
        if len(tokens) > 1:
            self._trailer(tokens, fields)
        return Instruction(opcode, result=result, flags=flags, line=line, **fields)

    def _trailer(self, tokens: Tokens, fields: Fields) -> None:
        """What follows the operands. Orderings, operand bundles and most metadata mean nothing to the evaluator."""
        while len(tokens) > 1:
            token = tokens.pop()
            if token == "align":
                fields["align"] = int(tokens.pop())
            elif token == "!dbg":
                fields["source"] = self._metadata.source(tokens.pop())
            elif token == "!llvm.loop":
                fields["loop_tags"] = self._metadata.strings(tokens.pop())

    def _load(self, tokens: Tokens) -> Fields:
        type = self._types.parse(tokens)
        expect(tokens, ",")
        return {"type": type, "operands": (self._values.typed(tokens),)}

    def _several(self, tokens: Tokens, count: int) -> tuple[Value, ...]:
        operands = [self._values.typed(tokens)]
        while len(operands) < count:
            expect(tokens, ",")
            operands.append(self._values.typed(tokens))
        return tuple(operands)

    def _store(self, tokens: Tokens) -> Fields:
        return {"type": VOID, "operands": self._several(tokens, 2)}

    def _alloca(self, tokens: Tokens) -> Fields:
        fields: Fields = {"source_type": self._types.parse(tokens), "type": self._types.pointer(0)}
        while accept(tokens, ",") and tokens[-1][0] != "!":
            if accept(tokens, "align"):
                fields["align"] = int(tokens.pop())
            elif tokens[-1] == "addrspace":
                fields["type"] = self._types.pointer(take_address_space(tokens))
            else:
                fields["operands"] = (self._values.typed(tokens),)
        return fields

    def _call(self, tokens: Tokens) -> Fields:
        space = 0
        while not starts_type(tokens[-1]):
            if tokens[-1] == "addrspace":
                space = take_address_space(tokens)
            elif tokens[-1] == "(":
                take_group(tokens)
            else:
                tokens.pop()
        result = self._types.parse(tokens)
        if tokens[-1] == "(":
            take_group(tokens)
        operands = [self._values.value(tokens, self._types.pointer(space))]
        byval = []
        expect(tokens, "(")
        while not accept(tokens, ")"):
            if accept(tokens, "..."):
                continue
            type = self._types.parse(tokens)
            copied = None if type.text == "metadata" else self._values.attributes(tokens)
            if copied:
                byval.append((len(operands) - 1, copied))
            operands.append(self._values.value(tokens, type))
            accept(tokens, ",")
        return {"type": result, "operands": tuple(operands), "byval": tuple(byval)}

    def _call_with_targets(self, tokens: Tokens) -> Fields:
        return self._call(tokens) | {"targets": _labels(tokens)}

    def _branch(self, tokens: Tokens) -> Fields:
        operands, targets = [], []
        while tokens[-1] != END and tokens[-1][0] != "!":
            if tokens[-1] in (",", "[", "]"):
                tokens.pop()
            elif accept(tokens, "label"):
                targets.append(name_of(tokens.pop()[1:]))
            else:
                operands.append(self._values.typed(tokens))
        return {"type": VOID, "operands": tuple(operands), "targets": tuple(targets)}

    def _return(self, tokens: Tokens) -> Fields:
        return {"type": VOID, "operands": () if accept(tokens, "void") else (self._values.typed(tokens),)}

    def _phi(self, tokens: Tokens) -> Fields:
        type = self._types.parse(tokens)
        operands, targets = [], []
        while accept(tokens, "["):
            operands.append(self._values.value(tokens, type))
            expect(tokens, ",")
            targets.append(name_of(tokens.pop()[1:]))
            expect(tokens, "]")
            accept(tokens, ",")
        return {"type": type, "operands": tuple(operands), "targets": tuple(targets)}

    def _extract_value(self, tokens: Tokens) -> Fields:
        aggregate = self._values.typed(tokens)
        indices, type = _indices(tokens), aggregate.type
        for index in indices:
            type = type.elements[0 if type.text[0] == "[" else index]
        return {"type": type, "operands": (aggregate,), "indices": indices}

    def _insert_value(self, tokens: Tokens) -> Fields:
        operands = self._several(tokens, 2)
        return {"type": operands[0].type, "operands": operands, "indices": _indices(tokens)}

    def _atomic_update(self, tokens: Tokens) -> Fields:
        operation = tokens.pop()
        operands = self._several(tokens, 2)
        return {"type": operands[1].type, "operands": operands, "predicate": operation}

    def _compare_exchange(self, tokens: Tokens) -> Fields:
        operands = self._several(tokens, 3)
        return {"type": self._types.struct([operands[1].type, self._types.integer(1)]), "operands": operands}

    def _variadic_argument(self, tokens: Tokens) -> Fields:
        arguments = self._values.typed(tokens)
        expect(tokens, ",")
        return {"type": self._types.parse(tokens), "operands": (arguments,)}


def _indices(tokens: Tokens) -> tuple[int, ...]:
    indices = []
    while accept(tokens, ",") and tokens[-1].isdigit():
        indices.append(int(tokens.pop()))
    return tuple(indices)


def _labels(tokens: Tokens) -> tuple[str, ...]:
    return tuple(name_of(tokens[at - 1][1:]) for at in range(len(tokens) - 1, 0, -1) if tokens[at] == "label")
