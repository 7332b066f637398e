"""Which memory an instruction or a call touches, as far as a base and constant offsets tell."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from clt_core.evaluator.body import Body, Op
from clt_core.evaluator.composites import placed
from clt_core.evaluator.graphs import postorder
from clt_core.evaluator.operations import address_terms
from clt_core.ir.llvm_types import Type
from clt_core.ir.static_kernel import Value

# ("local", name), ("global", name), ("absolute", address space), or ("loaded", base, offset) for a pointer in memory.
Base = tuple[Any, ...]
_DEEPEST_BASE = 3
_MOST_PLACES = 256
_ANY_LENGTH = 1 << 32


class Place(NamedTuple):
    base: Base
    start: int
    end: int

    def overlaps(self, other: Place) -> bool:
        return self.base == other.base and self.start < other.end and other.start < self.end


class Effects(NamedTuple):
    reads: tuple[Place, ...] = ()
    writes: tuple[Place, ...] = ()
    writes_outside: bool = False  # of a call: it may write beyond the callee's own frames


def locate(body: Body, pointer: Value, size: int, depth: int = 0) -> Place:
    """A variable index makes the place span the array that it indexes, where types tell how long that is."""
    offset, reach, indexed = 0, 0, False
    while (op := Op(pointer.expression) if pointer.expression else body.definition(pointer)) is not None:
        if op.opcode == "getelementptr":
            constant, terms = address_terms(op)
            offset += constant
            indexed = indexed or bool(terms)
            if terms and terms[0][0] > 1 and op.source.source_type:
                reach = _array_reach(op.source.source_type, constant)
        elif op.opcode not in ("addrspacecast", "inttoptr", "ptrtoint", "bitcast", "copy"):
            break
        pointer = op.operands[0]
    base: Base = (pointer.kind, pointer.name)
    if pointer.kind in ("constant", "zero"):
        base, offset = ("absolute", 0), offset + pointer.bits
    elif op is not None and op.opcode == "load" and depth < _DEEPEST_BASE:
        base = ("loaded", *locate(body, op.operands[0], 0, depth + 1)[:2])
    elif op is not None and op.opcode == "alloca" and indexed and op.source.source_type:
        reach = reach or _array_reach(op.source.source_type, offset)
    return Place(base, offset, offset + max(size, reach))


def _array_reach(type_: Type, offset: int) -> int:
    """Bytes from `offset` to the end of the array that holds it."""
    while type_.kind == "struct":
        inside = [(start, field) for start, field in placed(type_) if start <= offset < start + field.size]
        if not inside:
            return 0
        offset, type_ = offset - inside[0][0], inside[0][1]
    return type_.size - offset if type_.kind == "array" else 0


class MemoryEffects:
    def __init__(self, body_of: Callable[[str], Body | None]) -> None:
        self._body_of = body_of
        self._summaries: dict[str, Effects] = {}

    def of(self, body: Body, op: Op) -> Effects:
        operands = op.operands
        match op.opcode:
            case "load":
                return Effects(reads=(locate(body, operands[0], op.type.store_size),))
            case "store":
                return Effects(writes=(locate(body, operands[1], operands[0].type.store_size),))
            case "atomicrmw" | "cmpxchg":
                places = (locate(body, operands[0], operands[1].type.store_size),)
                return Effects(places, places)
            case "memcpy" | "memmove" | "memset":
                size = operands[2].bits if operands[2].kind == "constant" else _ANY_LENGTH
                reads = () if op.opcode == "memset" else (locate(body, operands[1], size),)
                return Effects(reads, (locate(body, operands[0], size),))
            case "call":
                return Effects(writes_outside=True) if op.callee is None else self._call(body, op, op.callee)
        return Effects()

    def _call(self, body: Body, op: Op, name: str) -> Effects:
        callee = self._body_of(name)
        if callee is None:
            return Effects()
        if name not in self._summaries:
            self._summarise_below(name)
        summary = self._summaries[name]
        arguments = {parameter.name: value for parameter, value in zip(callee.signature.parameters, op.operands)}

        def moved(base: Base) -> tuple[Base, int]:
            if base[0] == "local":
                return locate(body, arguments[base[1]], 0)[:2] if base[1] in arguments else (("unknown",), 0)
            if base[0] == "loaded":
                inner, shift = moved(base[1])
                return ("loaded", inner, base[2] + shift), 0
            return base, 0

        def rebased(places: Iterable[Place]) -> tuple[Place, ...]:
            found = ((moved(place.base), place) for place in places)
            return tuple(Place(base, place.start + shift, place.end + shift) for (base, shift), place in found)

        return Effects(rebased(summary.reads), rebased(summary.writes), summary.writes_outside)

    def _summarise_below(self, name: str) -> None:
        def callees(caller: str) -> list[str]:
            body = self._body_of(caller)
            calls = [op.callee for op in body.ops() if op.opcode == "call" and op.callee] if body else []
            return [callee for callee in calls if callee not in self._summaries]

        order = postorder([name], callees)
        self._summaries.update(dict.fromkeys(order, Effects(writes_outside=True)))  # what recursion sees
        for function in order:
            if (body := self._body_of(function)) is not None:
                self._summaries[function] = self._summarise(body)

    def _summarise(self, body: Body) -> Effects:
        def visible(base: Base, depth: int = 0) -> bool:
            if base[0] == "loaded":
                return depth < _DEEPEST_BASE and visible(base[1], depth + 1)
            return base[0] != "local" or base[1] not in body.definitions

        effects = [self.of(body, op) for op in body.ops()]
        reads = dict.fromkeys(place for effect in effects for place in effect.reads if visible(place.base))
        writes = dict.fromkeys(place for effect in effects for place in effect.writes if not on_stack(body, place))
        outside = bool(writes) or any(effect.writes_outside and not effect.writes for effect in effects)
        kept = [place for place in writes if visible(place.base)]
        return Effects(tuple(reads)[:_MOST_PLACES], tuple(kept[:_MOST_PLACES]), outside)


def on_stack(body: Body, place: Place) -> bool:
    definition = body.definitions.get(place.base[1]) if place.base[0] == "local" else None
    return definition is not None and definition.opcode == "alloca"
