"""Calls: which functions are generators, what intrinsics mean, and calls through pointers."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from typing import Any

from clt_core.errors import KernelFault
from clt_core.evaluator.access import Access
from clt_core.evaluator.bit_fields import extract
from clt_core.evaluator.composites import SCALAR_KINDS, filled, members
from clt_core.evaluator.contract import Intrinsic, Machine, Site
from clt_core.evaluator.graphs import cycles, postorder, reversed_graph
from clt_core.evaluator.intrinsics import generic_opcode
from clt_core.ir.llvm_types import Type
from clt_core.ir.static_kernel import Function, Instruction, Signature, StaticKernelIR
from clt_core.values.scalars import Register, known, unknown
from clt_core.values.watched import Scalar, Unknown

Resolve = Callable[[str, tuple[Type, ...], Type], Intrinsic]


class Linker:
    """Translated functions take `(access, machine, context, depth, *arguments)`; `translate` makes one by name."""

    def __init__(
        self, kernel: StaticKernelIR, resolve: Resolve, translate: Callable[[str], Callable[..., Any]], call_depth: int
    ) -> None:
        self.kernel = kernel
        self.call_depth = call_depth
        self._resolve = resolve
        self._translate = translate
        self._intrinsics: dict[tuple[str, tuple[Type, ...], Type], Intrinsic] = {}
        self._translated: dict[str, Callable[..., Any]] = {}
        self.first_block: dict[str, int] = {}
        count = 0
        for name, function in kernel.functions.items():
            self.first_block[name] = count
            count += len(function.blocks)
        calls = {name: self._callees(function) for name, function in kernel.functions.items()}
        self.recursive = {name for component in cycles(calls) for name in component}
        suspending = [name for name, function in kernel.functions.items() if self._suspends(function)]
        self.generators = set(postorder([*suspending, *self.recursive], reversed_graph(calls).__getitem__))

    def _callees(self, function: Function) -> list[str]:
        names = (call.operands[0].name for call in _calls(function) if call.operands[0].kind == "global")
        return [name for name in dict.fromkeys(names) if name in self.kernel.functions]

    def _suspends(self, function: Function) -> bool:
        for call in _calls(function):
            callee, *arguments = call.operands
            if callee.kind not in ("global", "asm"):
                return True
            if callee.kind == "asm" or callee.name in self.kernel.functions or generic_opcode(callee.name):
                continue
            if not self.intrinsic(callee.name, [argument.type for argument in arguments], call.type).pure:
                return True
        successors = {block.name: block.instructions[-1].targets for block in function.blocks}
        return bool(cycles(successors))

    def intrinsic(self, name: str, parameters: Sequence[Type], result: Type) -> Intrinsic:
        key = name, tuple(parameters), result
        if key not in self._intrinsics:
            self._intrinsics[key] = self._resolve(*key)
        return self._intrinsics[key]

    def function(self, name: str) -> Callable[..., Any]:
        if name not in self._translated:
            self._translated[name] = self._translate(name)
        return self._translated[name]

    def stub(self, name: str, namespace: dict[str, Any], alias: str) -> Callable[..., Any]:
        """Stands in a caller's namespace until the first call, which translates the function."""

        def first_call(*arguments: Any) -> Any:
            function = namespace[alias] = self.function(name)
            return function(*arguments)

        return self._translated.get(name, first_call)

    def too_deep(self, machine: Machine, call: Site) -> None:
        machine.site = call
        raise KernelFault(
            "call_depth_limit",
            f"calls are nested more than {self.call_depth} deep; if the kernel is right, raise `limits.call_depth`",
        )

    def call_indirect(
        self, access: Access, site: Site, depth: int, types: tuple[Type, ...], pointer: Scalar, *arguments: Any
    ) -> Generator[None, None, Any]:
        """`types` are the result's, then the arguments'."""
        machine = access.machine
        machine.site = site
        address = known(pointer, "the target of a call")
        name = access.statics.functions.get(address)
        if name is None:
            raise KernelFault("undefined_behaviour", f"a call through {address:#x}, which is no function's address")
        if name not in self.kernel.functions:
            result = self.intrinsic(name, types[1:], types[0]).function(machine, *arguments)
            if machine.stalled:
                yield
            return conform(result, types[0], f"the result of {name}")
        signature = self.kernel.functions[name].signature
        if problem := mismatch(signature, types[1:], types[0]):
            raise KernelFault("undefined_behaviour", problem)
        access.trail.append(self.first_block[name])
        if machine.steps > machine.step_limit:  # recursion through a pointer may pass no back edge
            yield
        result = self.function(name)(access, machine, site, depth, *arguments[: len(signature.parameters)])
        return (yield from result) if name in self.generators else result


def _calls(function: Function) -> list[Instruction]:
    return [op for block in function.blocks for op in block.instructions if op.opcode in ("call", "invoke")]


def mismatch(signature: Signature, arguments: Sequence[Type], result: Type) -> str:
    """Why a call with these types cannot be a call of this function."""

    def alike(first: Type, second: Type) -> bool:
        if first.kind in SCALAR_KINDS and second.kind in SCALAR_KINDS:
            return first.bits == second.bits
        return first == second or (first.kind, first.elements, first.count) == (
            second.kind,
            second.elements,
            second.count,
        )

    parameters = [parameter.type for parameter in signature.parameters]
    counted = len(arguments) >= len(parameters) if signature.variadic else len(arguments) == len(parameters)
    if (
        counted
        and all(map(alike, arguments, parameters))
        and (result.kind == "void" or alike(result, signature.result))
    ):
        return ""
    called, defined = (", ".join(type_.text for type_ in types) for types in (arguments, parameters))
    return f"{signature.name} is called as {result.text} ({called}) but defined as {signature.result.text} ({defined})"


def conform(value: Any, type_: Type, origin: str) -> Any:
    """An intrinsic's result in the form that translated code relies on."""
    if type_.kind in SCALAR_KINDS:
        if isinstance(value, int):
            return value & (1 << type_.bits) - 1
        if type(value) is Unknown and (not value.mask or (value.bits | value.mask) >> type_.bits):
            return extract(value, 0, type_.bits)
        if value is not None:
            return value
    elif type(value) is tuple:
        return tuple([conform(element, member, origin) for element, member in zip(value, members(type_), strict=True)])
    elif type(value) is Register:
        return value
    return filled(type_, lambda width: unknown(width, value.origin if type(value) is Unknown else origin))
