"""Carries the constant expressions that LLVM has dropped, such as `and (...)` and `zext (...)`, through its parser.

Each becomes a global that holds the operands, and whose *address* stands for the result. Whatever casts LLVM then
folds around that address, the meaning stays. Our own parser turns the address back into the expression.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from clt_core.ir.llvm_types import Type
from clt_core.ir.static_kernel import GlobalVariable, Instruction, Value
from clt_core.llvm.tokens import Malformed

PREFIX = "clt.expression."

_BINARY = "and|or|shl|lshr|ashr|mul|udiv|sdiv|urem|srem|fadd|fsub|fmul|fdiv|frem"
_CASTS = "zext|sext|fptrunc|fpext|fptoui|fptosi|uitofp|sitofp"
_PIECE = re.compile(
    rf'"[^"]*"|;.*|(?<![-\w.$%@!])({_BINARY}|{_CASTS}|icmp|fcmp|select|fneg)((?:[ \t]+(?!addrspace)[a-z]+)*)\s*\(|[()]'
    r"|\binrange(?=\s+i\d)"
)
_SCALAR = re.compile(r"\s*(?:(i\d+|half|bfloat|float|double)(?!\w)(?!\s*(?:\*|\(|addrspace))|(?![<\[{]))")
_FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64}
_SEPARATOR = re.compile(r'"[^"]*"|[(\[{<]|[)\]}>]|,|\sto\s')


def carry(text: str, tag: str) -> str:
    """`text` without such expressions; every line keeps its number. `tag` keeps apart the globals of two modules."""
    pieces: list[str] = []
    carriers: list[str] = []
    open_brackets: list[tuple[re.Match[str], int]] = []
    position = 0
    for found in _PIECE.finditer(text):
        pieces.append(text[position : found.start()])
        position = found.end()
        if found[0][-1] == "(" and found[0][0] != ";":
            open_brackets.append((found, len(pieces)))
        elif found[0] == ")" and open_brackets:
            opener, start = open_brackets.pop()
            if opener[1]:
                inside = "".join(pieces[start + 1 :])
                replacement = _replacement(opener[1], opener[2].split(), inside, f"{tag}{len(carriers)}", carriers)
                if replacement:
                    pieces[start:] = [replacement + "\n" * (opener[0] + inside).count("\n")]
                    continue
        # The old form of `inrange` is only a hint to the optimiser.
        pieces.append("" if found[0][0] == ";" or found[0] == "inrange" else found[0])
    return "".join([*pieces, text[position:], "\n", *carriers])


def _split(inside: str) -> list[str]:
    """At the commas, or the `to`, outside any bracket."""
    parts, depth, start = [], 0, 0
    for found in _SEPARATOR.finditer(inside):
        depth += (found[0] in "([{<") - (found[0] in ")]}>")
        if not depth and found[0].strip() in (",", "to"):
            parts.append(inside[start : found.start()].strip())
            start = found.end()
    return [*parts, inside[start:].strip()]


def _replacement(opcode: str, words: list[str], inside: str, number: str, carriers: list[str]) -> str | None:
    """None for a vector or an integer of more than 64 bits, which an address cannot stand for."""
    operands = _split(inside)
    model = operands.pop() if opcode in _CASTS.split("|") else operands[-1]
    scalars = [_SCALAR.match(operand) for operand in (*operands, model)]
    if not operands or not all(scalars):
        return None
    types = [scalar[1] or _pointer_type(operand) for scalar, operand in zip(scalars, (*operands, model)) if scalar]
    result = "i1" if opcode in ("icmp", "fcmp") else types[-1]
    if result[0] == "i" and int(result[1:]) > 64:
        return None
    name = "@" + PREFIX + ".".join((number, opcode, *words))
    fields = ", ".join((*types[:-1], result))
    carriers.append(f"{name} = private constant {{ {fields} }} {{ {', '.join(operands)}, {result} undef }}\n")
    if result[0] == "i":
        return f"ptrtoint (ptr {name} to {result})"
    if result in _FLOAT_BITS:
        integer = f"i{_FLOAT_BITS[result]}"
        return f"bitcast ({integer} ptrtoint (ptr {name} to {integer}) to {result})"
    return f"inttoptr (i64 ptrtoint (ptr {name} to i64) to {result})"


def _pointer_type(operand: str) -> str:
    """The opaque form of the pointer type that an operand starts with, typed or not."""
    found = re.match(
        r'ptr(\s+addrspace\(\d+\))?|(?:"[^"]*"|[^"@])*?(\s+addrspace\(\d+\))?\*\s+(?!addrspace|\()', operand
    )
    return "ptr" + ((found[1] or found[2] or "") if found else "")


def restore(carrier: GlobalVariable, pointer: Type, integer: Callable[[int], Type]) -> Value:
    """What the address of a global that `carry` made stands for."""
    _, opcode, *words = carrier.name.removeprefix(PREFIX).split(".")
    contents = carrier.initializer
    if contents is None or contents.kind == "bytes" or not carrier.type.elements:
        raise Malformed(f"names that start with {PREFIX} are reserved")
    *operand_types, type = carrier.type.elements
    operands = contents.elements[:-1] or tuple(Value(contents.kind, each) for each in operand_types)
    predicate = words.pop() if opcode in ("icmp", "fcmp") else ""
    value = _expression(Instruction(opcode, type, operands=operands, flags=tuple(words), predicate=predicate))
    if type.kind != "int":
        cast = "bitcast" if type.kind == "float" else "ptrtoint"
        value = _expression(Instruction(cast, integer(type.bits), operands=(value,)))
    return _expression(Instruction("inttoptr", pointer, operands=(value,)))


def _expression(instruction: Instruction) -> Value:
    return Value("expression", instruction.type, expression=instruction)
