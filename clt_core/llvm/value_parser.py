"""Parses operands, and the operations that may be either an instruction or a constant expression."""

from __future__ import annotations

from typing import Any

from clt_core.ir.llvm_types import Type
from clt_core.ir.static_kernel import GlobalVariable, Instruction, Value
from clt_core.llvm import old_expressions
from clt_core.llvm.floats import float_bits
from clt_core.llvm.outline import Outline
from clt_core.llvm.tokens import (
    Malformed,
    Tokens,
    accept,
    expect,
    name_of,
    string_of,
    take_address_space,
    take_group,
    tokenize,
    unescape,
)
from clt_core.llvm.type_parser import TypeParser
from clt_core.support.files import limit

Fields = dict[str, Any]
"""Keyword arguments of an Instruction."""

LANES_VARIABLE = "CLT_MAX_VECTOR_LANES"
BINARY = frozenset((
    "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor",
    "fadd", "fsub", "fmul", "fdiv", "frem",
))  # fmt: skip
CASTS = frozenset((
    "trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp",
    "ptrtoint", "ptrtoaddr", "inttoptr", "bitcast", "addrspacecast",
))  # fmt: skip
OPERATIONS = BINARY | CASTS | {
    "getelementptr", "icmp", "fcmp", "select", "fneg", "freeze", "extractelement", "insertelement", "shufflevector",
}  # fmt: skip
_FLAGS = frozenset((
    "nsw", "nuw", "nusw", "exact", "disjoint", "nneg", "samesign", "inbounds", "volatile", "atomic", "weak",
    "fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc", "inalloca", "swifterror",
))  # fmt: skip
_VALUE_WORDS = OPERATIONS | {
    "true", "false", "null", "none", "undef", "poison", "zeroinitializer", "splat", "asm",
    "blockaddress", "dso_local_equivalent", "no_cfi", "ptrauth",
}  # fmt: skip


def take_flags(tokens: Tokens) -> tuple[str, ...]:
    flags: tuple[str, ...] = ()
    while tokens[-1] in _FLAGS:
        flags += (tokens.pop(),)
    return flags


class ValueParser:
    """Owns the operands of one module that have been parsed, so that equal ones are shared."""

    def __init__(self, outline: Outline, types: TypeParser) -> None:
        self.types = types
        self._outline = outline
        self._simple: dict[tuple[str, str], Value] = {}
        self._max_lanes = limit(LANES_VARIABLE, 65536)

    def typed(self, tokens: Tokens) -> Value:
        return self.value(tokens, self.types.parse(tokens))

    def value(self, tokens: Tokens, type: Type) -> Value:
        token = tokens.pop()
        known = self._simple.get((token, type.text))
        if known is not None:
            return known
        if type.text == "metadata":
            return self._metadata(token, tokens, type)
        simple = self._single_token(token, type)
        if simple is not None:
            self._simple[token, type.text] = simple
            return simple
        with self.types.nested():
            return self._compound(token, tokens, type)

    def attributes(self, tokens: Tokens) -> Type | None:
        """Skips a parameter's attributes, and returns the type of its `byval` if it has one."""
        byval = None
        while True:
            token = tokens[-1]
            if token[0] == '"':
                tokens.pop()
                if accept(tokens, "="):
                    tokens.pop()
                continue
            if not token[0].isalpha() or token in _VALUE_WORDS or token[-1] == '"':
                return byval
            tokens.pop()
            if token == "byval":
                expect(tokens, "(")
                byval = self.types.parse(tokens)
                expect(tokens, ")")
            elif tokens[-1] == "(":
                take_group(tokens)
            elif token == "align":
                tokens.pop()

    def _single_token(self, token: str, type: Type) -> Value | None:
        first = token[0]
        if first == "%":
            return Value("local", type, name_of(token[1:]))
        if first == "@":
            return self._global(name_of(token[1:]), type)
        if first.isdigit() or first in "-+":
            if type.kind == "int":
                return Value("constant", type, bits=_decimal(token) & ((1 << type.bits) - 1))
            return Value("constant", type, bits=float_bits(token, type.text)) if type.bits else Value("undef", type)
        if token in ("true", "false", "null"):
            return Value("constant", type, bits=int(token == "true"))
        if token in ("zeroinitializer", "none"):
            return Value("zero", type)
        if token in ("undef", "poison"):
            return Value("undef" if token == "undef" else "poison", type)
        if token[:2] == 'c"':
            return Value("bytes", type, data=unescape(token))
        return None

    def _global(self, name: str, type: Type) -> Value:
        if name in self._outline.aliases:
            tokens = tokenize(self._outline.aliases[name].text)
            with self.types.nested():
                self._skip_function_type(tokens)
                expect(tokens, ",")
                return self.value(tokens, type) if tokens[-1] in OPERATIONS else self.typed(tokens)
        if name.startswith(old_expressions.PREFIX):
            with self.types.nested():
                return old_expressions.restore(self.variable(name), type, self.types.integer)
        return Value("global", type, name)

    def _skip_function_type(self, tokens: Tokens) -> Type:
        result = self.types.parse(tokens)
        if tokens[-1] == "(":
            take_group(tokens)
        return result

    def variable(self, name: str) -> GlobalVariable:
        """A global variable, from its line in the module."""
        tokens = tokenize(self._outline.variables[name].text)
        space, external = 0, False
        while tokens[-1] not in ("global", "constant", "ifunc"):
            if tokens[-1] == "addrspace":
                space = take_address_space(tokens)
            else:
                external |= tokens.pop() in ("external", "extern_weak")
        keyword = tokens.pop()
        type = self._skip_function_type(tokens)
        initializer = None if external or keyword == "ifunc" else self.value(tokens, type)
        align = int(tokens[tokens.index("align") - 1]) if "align" in tokens else 0
        return GlobalVariable(name, type, space, initializer, keyword == "constant", align)

    def _metadata(self, token: str, tokens: Tokens, type: Type) -> Value:
        """Anything up to the end of the argument: a node, a string, or a value wrapped as metadata."""
        words = [token]
        while tokens[-1] not in (",", ")"):
            opener = tokens[-1]
            if opener in ("(", "[", "{", "<"):
                words += [opener, *take_group(tokens), ")]}>"["([{<".index(opener)]]
            else:
                words.append(tokens.pop())
        return Value("metadata", type, " ".join(words))

    def _compound(self, token: str, tokens: Tokens, type: Type) -> Value:
        if token in ("[", "{", "<"):
            packed = token == "<" and tokens[-1] == "{"
            if packed:
                expect(tokens, "{")
            elements = self._list(tokens)
            if packed:
                expect(tokens, ">")
            return Value("aggregate", type, elements=elements)
        if token == "splat":
            expect(tokens, "(")
            if type.count > self._max_lanes:
                raise Malformed(f"a vector has more than {self._max_lanes} lanes; set {LANES_VARIABLE} to allow more")
            return Value("aggregate", type, elements=self._list(tokens) * type.count)
        if token in ("dso_local_equivalent", "no_cfi"):
            return self.value(tokens, type)
        if token == "asm":
            while tokens[-1][0] != '"':
                tokens.pop()
            text = string_of(tokens.pop())
            expect(tokens, ",")
            tokens.pop()
            return Value("asm", type, text)
        return Value("expression", type, expression=self._expression(token, tokens, type))

    def _list(self, tokens: Tokens) -> tuple[Value, ...]:
        """Typed values up to a closing bracket, which is taken too."""
        values = []
        while tokens[-1] not in ("]", "}", ">", ")"):
            values.append(self.typed(tokens))
            accept(tokens, ",")
        tokens.pop()
        return tuple(values)

    def _expression(self, opcode: str, tokens: Tokens, type: Type) -> Instruction:
        if opcode == "blockaddress":
            function, _, block = take_group(tokens)
            owner = Value("global", type, name_of(function[1:]))
            return Instruction(opcode, type, operands=(owner,), targets=(name_of(block[1:]),))
        if opcode not in _VALUE_WORDS:
            raise Malformed(f"expected a value, found {opcode!r}")
        flags = take_flags(tokens)
        if accept(tokens, "inrange"):
            take_group(tokens)
        expect(tokens, "(")
        if opcode in BINARY or opcode == "ptrauth":
            return Instruction(opcode, type, operands=self._list(tokens), flags=flags)
        fields = self.operation(opcode, tokens)
        expect(tokens, ")")
        return Instruction(opcode, flags=flags, **fields)

    def operation(self, opcode: str, tokens: Tokens) -> Fields:
        """The result type and operands of one of OPERATIONS, whose flags have been taken."""
        if opcode in BINARY:
            left = self.typed(tokens)
            expect(tokens, ",")
            return {"type": left.type, "operands": (left, self.value(tokens, left.type))}
        if opcode in CASTS:
            source = self.typed(tokens)
            expect(tokens, "to")
            return {"type": self.types.parse(tokens), "operands": (source,)}
        if opcode in ("icmp", "fcmp"):
            predicate = tokens.pop()
            fields = self.operation("add", tokens)
            result = self.types.shaped_like(fields["type"], self.types.integer(1))
            return {"type": result, "operands": fields["operands"], "predicate": predicate}
        if opcode == "getelementptr":
            source_type = self.types.parse(tokens)
            expect(tokens, ",")
            operands = self.operands(tokens)
            result = operands[0].type
            for index in operands[1:]:
                if result.kind == "pointer":
                    result = self.types.shaped_like(index.type, result)
            return {"type": result, "operands": operands, "source_type": source_type}
        operands = self.operands(tokens)
        result = operands[opcode == "select"].type
        if opcode == "extractelement":
            result = self._lane_type(result)
        elif opcode == "shufflevector":
            result = self.types.shaped_like(operands[2].type, self._lane_type(result))
        return {"type": result, "operands": operands}

    def _lane_type(self, vector: Type) -> Type:
        return vector.elements[0] if vector.elements else self.types.parse(tokenize(vector.text.split(" x ", 2)[2]))

    def operands(self, tokens: Tokens) -> tuple[Value, ...]:
        """Typed values with commas between them, up to any attached metadata."""
        operands = [self.typed(tokens)]
        while tokens[-1] == "," and tokens[-2][0] != "!":
            tokens.pop()
            operands.append(self.typed(tokens))
        return tuple(operands)


def _decimal(digits: str) -> int:
    """`int`, without Python's limit on the number of digits."""
    if len(digits) <= 600:
        return int(digits)
    if digits[0] == "-":
        return -_decimal(digits[1:])
    half = len(digits) // 2
    return int(_decimal(digits[:-half]) * 10**half + _decimal(digits[-half:]))
