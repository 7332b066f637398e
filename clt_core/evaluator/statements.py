"""Source for the instructions that have effects."""

from __future__ import annotations

from typing import NoReturn

from clt_core.errors import KernelFault
from clt_core.evaluator.atomics import atomic_action
from clt_core.evaluator.body import Body, Op
from clt_core.evaluator.composites import SCALAR_KINDS, lane_type, lanes_of
from clt_core.evaluator.contract import Machine, Site
from clt_core.evaluator.inline import literal
from clt_core.evaluator.linking import Linker, conform, mismatch
from clt_core.evaluator.scope import Scope
from clt_core.evaluator.segments import HEADS, Layout
from clt_core.ir.llvm_types import Type
from clt_core.ir.static_kernel import Value
from clt_core.values.watched import plain

_WHOLE_CHAINS = 16  # deeper recursive calls share their caller's site, or a tree of calls would make a tree of sites


def fail(machine: Machine, site: Site, code: str, message: str) -> NoReturn:
    machine.site = site
    raise KernelFault(code, message)


def _base_of(body: Body, pointer: Value) -> Value:
    """What a pointer was derived from, by offsets and casts."""
    while (op := Op(pointer.expression) if pointer.expression else body.definition(pointer)) is not None:
        if op.opcode not in ("getelementptr", "addrspacecast", "inttoptr", "ptrtoint", "bitcast", "copy"):
            break
        pointer = op.operands[0]
    return pointer


class StatementWriter:
    """Generated code calls its Access `t`, its machine `m`, and its stack frame's address `frame`."""

    def __init__(self, scope: Scope, linker: Linker) -> None:
        self._scope = scope
        self._linker = linker
        self._sizes: dict[str, int] = {}  # of the allocas in the frame
        self._callees: dict[str, str] = {}
        self.layout = Layout()
        self.has_frame = False
        self.tables: set[str] = set()  # the cell tables that the function uses

    def fault(self, op: Op, code: str, message: str) -> str:
        publish = self._scope.publish
        return f"{publish(fail)}(m, {self._scope.site(op)}, {publish(code)}, {publish(message)})"

    def write(self, op: Op) -> list[str]:
        scope = self._scope
        if op.opcode in ("fence", "stackprotector"):
            return []
        if op.opcode == "lifetime":
            pointer = op.operands[-1]
            size = self._sizes.get(pointer.name) if pointer.kind == "local" else None
            return [f"t.forget({scope.variable(pointer.name)}, {size})"] if size else []
        operands = [scope.operand(operand, op) for operand in op.operands]
        result = "y" if op.result is None else scope.variable(op.result)
        if op.opcode in ("atomicrmw", "cmpxchg") or op.opcode in ("load", "store") and "atomic" in op.source.flags:
            return [f"{result} = {self._atomic(op, operands)}"]
        match op.opcode:
            case "load":
                return self._load(op, result, operands[0])
            case "store":
                return self._store(op, *operands)
            case "call":
                return self._call(op, result, operands)
        return [f"{result} = {self._expression(op, operands)}"]

    def _expression(self, op: Op, operands: list[str]) -> str:
        scope = self._scope
        match op.opcode:
            case "alloca":
                return self._alloca(op, operands)
            case "memcpy" | "memmove":
                target, source = (f"{text}, {self._is_local(value)}" for text, value in zip(operands[:2], op.operands))
                return f"t.copy({scope.site(op)}, {target}, {source}, {operands[2]})"
            case "memset":
                local = self._is_local(op.operands[0])
                return f"t.set_bytes({scope.site(op)}, {operands[0]}, {local}, {operands[1]}, {operands[2]})"
            case "masked.load" | "masked.gather":
                return self._masked(op, operands, 0, -2, -1)
            case "masked.store" | "masked.scatter":
                return self._masked(op, operands, 1, -1, 0)
            case "stacksave":
                return "t.save()"
            case "stackrestore":
                self.has_frame = True
                return f"t.restore({scope.site(op)}, {operands[0]}, frame)"
            case "assume":
                failure = self.fault(op, "undefined_behaviour", "the condition of `llvm.assume` is false")
                return f"{scope.publish(plain)}({operands[0]}) == 0 and {failure}"
            case "trap":
                return self.fault(op, "trap", f"the kernel stopped itself with `{op.callee}`")
            case "nothing":
                return "0"
        return self._unsupported(op, f"`{op.callee or op.opcode}`")

    def _unsupported(self, op: Op, what: str) -> str:
        return f"t.unsupported({self._scope.site(op)}, {self._scope.publish(op.type)}, {self._scope.publish(what)})"

    def _is_local(self, pointer: Value) -> bool:
        return lane_type(pointer.type).address_space == self._scope.statics.addresses.local_space

    def reserve(self, type_: Type, count: int, alignment: int, name: str) -> str:
        self.has_frame = True
        offset = self.layout.add(type_.size * count, alignment or type_.align, name)
        return f"frame + {offset}" if offset else "frame"

    def _alloca(self, op: Op, operands: list[str]) -> str:
        scope, held = self._scope, op.source.source_type
        assert held is not None
        name = scope.body.where(op)
        if op.type.address_space == scope.statics.addresses.local_space:
            return self._unsupported(op, "a stack object in the local buffer")
        if scope.statics.addresses.private_end >> op.type.bits:
            return self.fault(op, "unsupported_type", f"{op.type.bits}-bit pointers to the stack are not supported")
        scope.plain.add(op.result or "")
        if op.block == 0 and all(count.kind == "constant" for count in op.operands):
            count = op.operands[0].bits if op.operands else 1
            self._sizes[op.result or ""] = held.size * count
            return self.reserve(held, count, op.source.align, name)
        self.has_frame = True
        shape = f"{operands[0] if operands else 1}, {literal(held.size)}, {op.source.align or held.align:d}"
        return f"t.allocate({scope.site(op)}, {shape}, {scope.publish(name)})"

    def _table(self, pointer: Value, type_: Type, *, loading: bool) -> str | None:
        """The table in which an access is likely to find its cell."""
        scope, size = self._scope, type_.store_size
        if size not in HEADS or self._is_local(pointer):
            return None
        if loading and self._linker.kernel.globals:
            base = _base_of(scope.body, pointer)
            variable = self._linker.kernel.globals.get(base.name) if base.kind == "global" else None
            if variable is not None and variable.constant:
                return scope.publish(scope.statics.constant_cells[size])
        if pointer.type.address_space:
            return None
        self.tables.add(f"m{size}")
        return f"m{size}"

    def _load(self, op: Op, result: str, pointer: str) -> list[str]:
        scope, type_, local = self._scope, op.type, self._is_local(op.operands[0])
        if type_.kind not in SCALAR_KINDS or type_.bits != 8 * type_.store_size:
            return [f"{result} = t.load_typed({scope.site(op)}, {pointer}, {scope.publish(type_)}, {local})"]
        general = f"{result} = t.load({scope.site(op)}, {pointer}, {type_.store_size:d}{', True' * local})"
        table = self._table(op.operands[0], type_, loading=True)
        return [f"{result} = {table}.get({pointer})", f"if {result} is None: {general}"] if table else [general]

    def _store(self, op: Op, value: str, pointer: str) -> list[str]:
        scope, type_, local = self._scope, op.operands[0].type, self._is_local(op.operands[1])
        if type_.kind not in SCALAR_KINDS:
            return [f"t.store_typed({scope.site(op)}, {pointer}, {scope.publish(type_)}, {value}, {local})"]
        general = f"t.store({scope.site(op)}, {pointer}, {type_.store_size:d}, {value}{', True' * local})"
        table = self._table(op.operands[1], type_, loading=False)
        return [f"if {pointer} in {table}: {table}[{pointer}] = {value}", f"else: {general}"] if table else [general]

    def _atomic(self, op: Op, operands: list[str]) -> str:
        scope, position = self._scope, op.opcode == "store"
        pointer = f"{operands.pop(position)}, {self._is_local(op.operands[position])}"
        action = scope.publish(atomic_action(op, scope.body.where(op)))
        return f"t.atomically({', '.join([scope.site(op), pointer, scope.publish(op.type), action, *operands])})"

    def _masked(self, op: Op, operands: list[str], pointer: int, mask: int, value: int) -> str:
        publish = self._scope.publish
        where, enabled = (
            f"{publish(lanes_of)}({operands[at]}, {publish(type_)})" if type_.kind == "vector" else operands[at]
            for at in (pointer, mask)
            for type_ in [op.operands[at].type]
        )
        local, type_ = self._is_local(op.operands[pointer]), publish(op.operands[value].type)
        return (
            f"t.masked({self._scope.site(op)}, {where}, {local}, {type_}, {enabled}, {operands[value]}, {not pointer})"
        )

    def _call(self, op: Op, result: str, operands: list[str]) -> list[str]:
        scope, linker = self._scope, self._linker
        types = [operand.type for operand in op.operands]
        if op.callee is None:
            if op.operands[0].kind != "asm":
                known = f"t, {scope.site(op)}, depth + 1, {scope.publish((op.type, *types[1:]))}"
                return [f"{result} = yield from {scope.publish(linker.call_indirect)}({known}, {', '.join(operands)})"]
            if op.result is None and not op.operands[0].name.strip():
                return []  # only the compiler was to be held back
            return [f"{result} = {self._unsupported(op, 'inline assembly')}"]
        if op.callee in linker.kernel.functions:
            return self._direct_call(op, op.callee, result, operands, types)
        intrinsic = linker.intrinsic(op.callee, types, op.type)
        if intrinsic.prepared is not None:
            prepared = f"{scope.publish(intrinsic.prepared, 'i')}[{', '.join(['y', *operands])},](m)"
            return [f"y = m.site = {scope.site(op)}", prepared, "if m.stalled: yield"]
        call = f"{scope.publish(intrinsic.function, 'i')}({', '.join(['m', *operands])})"
        lines = [f"m.site = {scope.site(op)}", call if op.result is None else f"{result} = {call}"]
        if op.result is not None:
            origin = scope.publish(f"the result of {op.callee}, {scope.body.where(op)}")
            mend = f"{result} = {scope.publish(conform)}({result}, {scope.publish(op.type)}, {origin})"
            is_scalar = op.type.kind in SCALAR_KINDS
            lines.append(f"if type({result}) is not int or {result} >> {op.type.bits:d}: {mend}" if is_scalar else mend)
        if op.result is not None and intrinsic.results is not None:
            known = f"y = {scope.publish(intrinsic.results)}.get(({', '.join(operands)},))"
            lines = [known, "if y is None:", *(f" {line}" for line in lines), f"else: {result} = y"]
        return lines if intrinsic.pure else [*lines, "if m.stalled: yield"]

    def _direct_call(self, op: Op, name: str, result: str, operands: list[str], types: list[Type]) -> list[str]:
        scope, linker = self._scope, self._linker
        signature = linker.kernel.functions[name].signature
        if problem := mismatch(signature, types, op.type):
            return [f"{result} = {self.fault(op, 'undefined_behaviour', problem)}"]
        alias = self._callees.get(name)
        if alias is None:
            alias = self._callees[name] = f"f{len(self._callees)}"
            scope.namespace[alias] = linker.stub(name, scope.namespace, alias)
        context = scope.site(op)
        if name in linker.recursive and scope.body.signature.name in linker.recursive:
            context = f"context if {_WHOLE_CHAINS} < depth < {linker.call_depth:d} else {context}"
        arguments = ", ".join(["t", "m", context, "depth + 1", *operands[: len(signature.parameters)]])
        return [f"{result} = {'yield from ' * (name in linker.generators)}{alias}({arguments})"]
