"""Builds signatures, functions and globals from an outline, under one data layout."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from clt_core.errors import InputError
from clt_core.ir.llvm_types import Type
from clt_core.ir.static_kernel import Function, GlobalVariable, Parameter, Signature
from clt_core.llvm.instruction_parser import InstructionParser
from clt_core.llvm.layout import DataLayout
from clt_core.llvm.outline import FunctionText, Outline
from clt_core.llvm.stand_ins import StandIns
from clt_core.llvm.tokens import Malformed, accept, expect, name_of, take_group, tokenize
from clt_core.llvm.type_parser import TypeParser, starts_type
from clt_core.llvm.value_parser import ValueParser
from clt_core.plugin.extensions import MendedModule
from clt_core.support.files import printable

_CONVENTION = re.compile(r"cc\d+|[a-z\d_]+cc|(?:amdgpu|ptx|spir|aarch64|riscv|hhvm)_\w+")


@contextmanager
def parsing(label: str, parser: InstructionParser | None = None) -> Iterator[None]:
    """LLVM has accepted the module by now, so what fails here is past a limit, or is a construct that we lack."""
    try:
        yield
    except (Malformed, LookupError, ValueError, OverflowError, RecursionError) as error:
        place = f", line {parser.line} of the text that LLVM prints" if parser else ""
        reason = str(error) if isinstance(error, Malformed) else f"CLT cannot parse this construct ({error!r})"
        raise InputError(f"{label}{place}: {printable(reason[:300])}") from error


class Parser:
    """Owns the types and values of one module while its definitions are parsed."""

    def __init__(self, label: str, outline: Outline, vendor: MendedModule, stand_ins: StandIns, layout: str) -> None:
        self._stand_ins = stand_ins
        self._label = label
        self._outline = outline
        self._vendor = vendor
        self.types = TypeParser(DataLayout(layout), outline.types, vendor.stand_in_types)
        self._values = ValueParser(outline, self.types)
        self._instructions = InstructionParser(self._values, outline.metadata)
        self._functions: dict[str, Function] = {}
        self._results: dict[str, tuple[Type, str]] = {}
        self._tails: dict[str, tuple[tuple[Parameter, ...], bool, str]] = {}

    @cached_property
    def signatures(self) -> dict[str, Signature]:
        with parsing(self._label, self._instructions):
            annotated = self._annotated_kernels()
            return {name: self._signature(name, text, annotated) for name, text in self._outline.functions.items()}

    def _annotated_kernels(self) -> set[str]:
        """Nodes are (function, key, value, ...); other keys than `kernel...` give properties of any function."""
        metadata = self._outline.metadata
        kernels: set[str] = set()
        for listing in self._vendor.kernel_annotations:
            for node in metadata.tuple_tokens("!" + listing.removeprefix("!")):
                tokens = metadata.tuple_tokens(node)
                keys = [at for at, token in enumerate(tokens) if token.startswith('!"')]
                if not keys or any(tokens[at][2:8] == "kernel" and tokens[at + 3 : at + 4] != ["0"] for at in keys):
                    for token in tokens:
                        kernels.update(self._outline.resolve(name_of(token[1:])) if token[0] == "@" else ())
        return kernels

    def _signature(self, name: str, text: FunctionText, annotated: set[str]) -> Signature:
        self._instructions.line = text.line
        result, printed = self._results.get(text.before) or self._result(text.before)
        tail = text.after.partition(" !dbg !")[0] if '"' not in text.after else text.after
        parameters, variadic, group = self._tails.get(tail) or self._tail(tail)
        convention = self._vendor.conventions.get(printed, printed)
        marks = self._vendor.kernel_conventions
        kernel = name in annotated or printed in marks or convention in marks or printed.endswith("_kernel")
        attributes = self._outline.attribute_groups.get(group, {})
        references, calls = self._outline.uses(name)
        return Signature(
            name, result, parameters, text.defined, variadic, kernel, convention, attributes, references, calls,
            line=text.line,
        )  # fmt: skip

    def _result(self, before: str) -> tuple[Type, str]:
        tokens, convention = tokenize(before), ""
        while not starts_type(tokens[-1]):
            if tokens[-1] == "(":
                take_group(tokens)
            elif _CONVENTION.fullmatch(word := tokens.pop()):
                convention = word
        return self._results.setdefault(before, (self.types.parse(tokens), convention))

    def _tail(self, after: str) -> tuple[tuple[Parameter, ...], bool, str]:
        tokens, variadic = tokenize(after), False
        parameters: list[Parameter] = []
        expect(tokens, "(")
        while not accept(tokens, ")"):
            if accept(tokens, "..."):
                variadic = True
                continue
            type = self.types.parse(tokens)
            byval = self._values.attributes(tokens)
            name = name_of(tokens.pop()[1:]) if tokens[-1][0] == "%" else str(len(parameters))
            parameters.append(Parameter(name, type, byval))
            accept(tokens, ",")
        group = next((token for token in tokens if token[:1] == "#"), "")
        return self._tails.setdefault(after, (tuple(parameters), variadic, group))

    def variable(self, name: str) -> GlobalVariable:
        self._instructions.line = self._outline.variables[name].line
        with parsing(self._label, self._instructions):
            return self._values.variable(name)

    def function(self, name: str) -> Function:
        if name not in self._functions:
            signature, text = self.signatures[name], self._outline.functions[name]
            entry_name = str(sum(parameter.name.isdigit() for parameter in signature.parameters))
            with parsing(self._label, self._instructions):
                blocks = self._instructions.blocks(self._outline.text[text.start : text.end], text.line, entry_name)
            self._functions[name] = Function(signature, blocks, self._stand_ins.objection(name))
        return self._functions[name]
