"""A kernel as Python. Each function is translated once, at its first call, and shared by all cores."""

from __future__ import annotations

import sys
from collections.abc import Generator, Sequence
from typing import Any

from clt_core.errors import InputError, KernelFault
from clt_core.evaluator.access import Access
from clt_core.evaluator.body import Body
from clt_core.evaluator.composites import SCALAR_KINDS, decode
from clt_core.evaluator.contract import AddressMap, Machine, Point, Site
from clt_core.evaluator.function import FunctionWriter
from clt_core.evaluator.linking import Linker, Resolve
from clt_core.evaluator.promotion import promote
from clt_core.evaluator.scope import Scope
from clt_core.evaluator.segments import GUARD, Layout
from clt_core.evaluator.statics import Statics
from clt_core.evaluator.thread import Population, Thread
from clt_core.ir.bound_case import Argument
from clt_core.ir.core_execution import BlockName
from clt_core.ir.diagnostic import Frame
from clt_core.ir.static_kernel import Parameter, StaticKernelIR
from clt_core.values.content import Undefined, concrete, cut
from clt_core.values.watched import DEEPEST_FORMULA

_DEEPEST_CALL = 4000  # nested generators use the C stack
_SPARE_FRAMES = 1000 + 8 * DEEPEST_FORMULA  # formulas are built and evaluated by recursion


class Program:
    """`promote_allocas` changes speed only; it is a switch so that tests can show that."""

    def __init__(
        self,
        kernel: StaticKernelIR,
        addresses: AddressMap,
        resolve: Resolve,
        *,
        call_depth: int,
        undefined_fill: int | None,
        record_values: bool = False,
        promote_allocas: bool = True,
    ) -> None:
        self._kernel = kernel
        self._records = record_values
        self._promotes = promote_allocas and not record_values
        self._statics = Statics(kernel, addresses, undefined_fill)
        self._linker = Linker(kernel, resolve, self._translate, min(call_depth, _DEEPEST_CALL))
        self._roots: dict[str, tuple[Site, Site]] = {}
        self._population = Population()
        self.blocks: Sequence[BlockName] = tuple(
            BlockName(name, block.name) for name, function in kernel.functions.items() for block in function.blocks
        )
        # A call through a pointer takes two Python frames.
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 2 * self._linker.call_depth + _SPARE_FRAMES))

    def start(self, machine: Machine, entry: str, arguments: Sequence[Argument]) -> Thread:
        function = self._kernel.functions[entry]
        if len(arguments) != len(function.signature.parameters):
            raise InputError(f"{entry} takes {len(function.signature.parameters)} arguments, not {len(arguments)}")
        if entry not in self._roots:
            root, frame = Site(), Frame(entry, "", 0, function.signature.line)
            for block in function.blocks[:1]:
                frame = Frame(entry, block.name, 0, block.instructions[0].line, block.instructions[0].source)
            self._roots[entry] = root, root[Point(frame, "entry")]
        root, machine.site = self._roots[entry]
        access = Access(self._statics, machine)
        return Thread(self._run(access, entry, root, arguments), access, self._population)

    def _run(self, access: Access, entry: str, root: Site, arguments: Sequence[Argument]) -> Generator[None, None, Any]:
        parameters = self._kernel.functions[entry].signature.parameters
        values = [
            argument.bits & (1 << parameter.type.bits) - 1
            if argument.data is None and parameter.type.kind in SCALAR_KINDS
            else _argument(access, parameter, argument)
            for parameter, argument in zip(parameters, arguments)
        ]
        try:
            result = self._linker.function(entry)(access, access.machine, root, 1, *values)
            return (yield from result) if entry in self._linker.generators else result
        except RecursionError:
            raise KernelFault("call_depth_limit", "calls are nested too deep; lower `limits.call_depth`") from None

    def _translate(self, name: str) -> Any:
        function = self._kernel.functions[name]
        if function.unsupported:

            def refuse(access: Access, machine: Machine, context: Site, *arguments: Any) -> None:
                if context.point is not None:
                    machine.site = context
                raise KernelFault("unsupported_type", f"{name} cannot be executed: {function.unsupported}")

            return refuse
        body = promote(Body(function)) if self._promotes else Body(function)
        scope = Scope(body, self._statics, self._linker.first_block[name], self._kernel.functions)
        return FunctionWriter(scope, self._linker, record_values=self._records).compile()


def _argument(access: Access, parameter: Parameter, argument: Argument) -> Any:
    type_, data = parameter.type, argument.data
    if data is None:
        data = (argument.bits & (1 << 8 * type_.store_size) - 1).to_bytes(type_.store_size, "little")
    indirect = type_.kind == "pointer"
    size = max(len(data), parameter.byval.size if parameter.byval else 0) if indirect else type_.store_size
    content = cut(
        [*concrete(data), (Undefined(f"bytes of %{parameter.name} that the case leaves out"), 0, size)], 0, size
    )
    if not indirect:
        return decode(content, type_)
    layout = Layout()
    layout.add(size, GUARD, f"the struct argument %{parameter.name}")
    address = access.push(layout)
    access.write_content(address, size, content)
    return address
