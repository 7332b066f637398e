"""Memory instructions. Each goes to private memory or to the machine, by its address."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from clt_core.errors import KernelFault
from clt_core.evaluator.bit_fields import extract, regroup
from clt_core.evaluator.composites import (
    SCALAR_KINDS,
    decode,
    encode,
    filled,
    lanes_of,
    packed,
    placed,
)
from clt_core.evaluator.contract import Machine, Point, Site
from clt_core.evaluator.private import MARKS, PrivateMemory
from clt_core.evaluator.segments import COPIED, FRESH, KNOWN, Layout
from clt_core.evaluator.statics import Statics
from clt_core.ir.llvm_types import Type
from clt_core.values.content import Content, Fill, merged
from clt_core.values.scalars import Register, known, to_content, unknown
from clt_core.values.watched import Scalar, Unknown, Watched, formula_of, leaves_of

_VACANT = {size: tuple(bytearray([state]) * size for state in (FRESH, KNOWN, COPIED)) for size in MARKS}
_MANY_CELLS = 64  # beyond this, only a load makes a cell: large arrays are often filled and hardly read
_SHALLOW = 4  # operations between a value and the pinned ones that it is made of
_ADDRESS = (1 << 64) - 1


def is_settled(value: Watched, depth: int = _SHALLOW) -> bool:
    """Whether no use of the value can tell the machine anything new: all that it rests on is pinned and has steered."""
    if value.closed:
        return depth == _SHALLOW or value.steers or all(leaf.steers for leaf in leaves_of(value))
    if value.function is None or not depth:
        return False
    for operand in value.operands:  # noqa: SIM110 (on the path of every watched operation)
        if type(operand) is Watched and not is_settled(operand, depth - 1):
            return False
    return True


class Access(PrivateMemory):
    """All that one thread's translated code reaches, apart from the machine. Each method first sets the site."""

    __slots__ = ("_dropped", "end", "machine", "seen", "start", "trail")

    def __init__(self, statics: Statics, machine: Machine) -> None:
        super().__init__(statics)
        self.machine = machine
        self.start, self.end = statics.addresses.private_start, statics.addresses.private_end
        self.trail: list[int] = []  # the path since it was last compacted
        self.seen: dict[tuple[str, str], Any] = {}  # the last value of each name in each function, on request
        self._dropped: set[Watched] = set()

    def drop_provenance(self, settled: Watched) -> None:
        """A value `is_settled`. Cells that hold such values become plain, so that code which loads them runs inline."""
        if settled not in self._dropped and len(self._dropped) < _MANY_CELLS:
            self._dropped.add(settled)
            for table in self.cells.values():
                for address, value in table.items() if len(table) <= 4 * _MANY_CELLS else ():
                    if type(value) is Watched and is_settled(value):
                        table[address] = value.value

    def enter(self, context: Site, first: Point, layout: Layout) -> int:
        stack = self.stack
        top = len(stack.state)
        if (
            layout.template
            and not (stack.base + top) % layout.alignment
            and top + layout.size <= self.statics.stack_size
        ):
            stack.state += layout.template  # as `push`, where it needs no padding
            self.frames.append((top, top, layout))
            return stack.base + top
        try:
            return self.push(layout)
        except KernelFault:
            self.machine.site = context[first]
            raise

    def load(self, site: Site, pointer: Scalar, size: int, local: bool = False) -> Scalar:
        machine = self.machine
        machine.site = site
        if type(pointer) is Watched and not local and self.start <= pointer.value < self.end and formula_of(pointer):
            machine.branch(site, pointer)  # a look-up in a private table, which is what compilers make of a switch
        address = pointer & _ADDRESS if type(pointer) is int else known(pointer, "the address of a load", _ADDRESS)
        if local or not self.start <= address < self.end:
            return machine.load(address, size, local)
        return self.get(address, size)

    def store(self, site: Site, pointer: Scalar, size: int, value: Scalar, local: bool = False) -> None:
        if type(pointer) is int:
            if local:
                self.machine.site = site
                self.machine.store(pointer & _ADDRESS, size, value, True)
                return
            at, state = pointer - self.stack.base, self.stack.state
            span = slice(at, at + size)
            if at >= 0 and size in _VACANT and state[span] in _VACANT[size]:
                table = self.cells[size]
                if len(table) < _MANY_CELLS or type(value) is not int:
                    state[span] = MARKS[size]
                    table[pointer] = value
                else:
                    state[span] = _VACANT[size][1]
                    self.stack.put(at, value.to_bytes(size, "little"))
                return
        address, private = self._route(site, pointer, local, "the address of a store")
        if private:
            self.put(address, size, value)
        else:
            self.machine.store(address, size, value, local)

    def _route(self, site: Site, pointer: Scalar, local: bool, what: str) -> tuple[int, bool]:
        self.machine.site = site
        address = known(pointer, what, _ADDRESS)
        return address, not local and self.start <= address < self.end

    def load_typed(self, site: Site, pointer: Scalar, type_: Type, local: bool) -> Any:
        size = type_.store_size
        if type_.kind in SCALAR_KINDS:
            value = self.load(site, pointer, size, local)
            return value if type_.bits == 8 * size else extract(value, 0, type_.bits)
        address, private = self._route(site, pointer, local, "the address of a load")
        if not private:
            return decode(self.machine.read(address, size, local) if size else [], type_)
        self.find(address, size)
        if type_.kind != "vector":
            return tuple([self.load_typed(site, address + at, member, False) for at, member in placed(type_)])
        length, held = self.odd.get(address, (0, None))
        if length == size and type(held) is Register:
            return held
        width = type_.elements[0].bits
        if width % 8:
            return regroup((self.get(address, size),), 8 * size, width, type_.count)
        return tuple([self.get(at, width // 8) for at in range(address, address + size, width // 8)])

    def store_typed(self, site: Site, pointer: Scalar, type_: Type, value: Any, local: bool) -> None:
        size = type_.store_size
        if type_.kind in SCALAR_KINDS or not size:
            return self.store(site, pointer, size, value, local) if size else None
        address, private = self._route(site, pointer, local, "the address of a store")
        if not private:
            return self.machine.write(address, encode(value, type_), local)
        self.find(address, size)
        if type_.kind in ("struct", "array"):
            for (offset, member), element in zip(placed(type_), value):
                self.store_typed(site, address + offset, member, element, False)
        elif type(value) is not tuple:
            self.put(address, size, value)
        elif type_.elements[0].bits % 8:
            self.put(address, size, packed(value, type_))
        else:
            step = size // type_.count
            for at, lane in zip(range(address, address + size, step), value):
                self.store(site, at, step, lane)
        return None

    def copy(self, site: Site, to: Scalar, to_local: bool, source: Scalar, from_local: bool, length: Scalar) -> None:
        self.machine.site = site
        size = known(length, "the length of a copy")
        if not size:
            return
        target, to_private = self._route(site, to, to_local, "the destination of a copy")
        origin, from_private = self._route(site, source, from_local, "the source of a copy")
        if to_private and from_private:
            self.copy_within(target, origin, size)
            return
        if to_private:
            self.find(target, size, writing=True)
        content = self.read_content(origin, size) if from_private else self.machine.read(origin, size, from_local)
        self._write(target, size, content, to_private, to_local)

    def set_bytes(self, site: Site, to: Scalar, local: bool, byte: Scalar, length: Scalar) -> None:
        self.machine.site = site
        size = known(length, "the length of a memset")
        if not size:
            return
        target, private = self._route(site, to, local, "the destination of a memset")
        if not isinstance(byte, Unknown):
            content: Content = [(Fill(bytes([known(byte, "")])), 0, size)]
        elif size <= 4096:
            content = merged(to_content(byte, 1) * size)
        else:
            content = [(to_content(Unknown(0, 0xFF, byte.origin, payload=byte.payload), 1)[0][0], 0, size)]
        self._write(target, size, content, private, local)

    def _write(self, address: int, size: int, content: Content, private: bool, local: bool) -> None:
        if private:
            self.write_content(address, size, content)
        else:
            self.machine.write(address, content, local)

    def allocate(self, site: Site, count: Scalar, size: int, alignment: int, name: str) -> int:
        self.machine.site = site
        layout = Layout()
        layout.add(known(count, "the size of a stack object") * size, alignment, name)
        return self.push(layout)

    def save(self) -> int:
        return self.stack.base + len(self.stack.state)

    def restore(self, site: Site, saved: Scalar, frame: int) -> None:
        self.machine.site = site
        self.pop(max(known(saved, "the restored stack pointer"), frame + 1))

    def atomically(
        self, site: Site, pointer: Scalar, local: bool, result: Type, perform: Callable[..., Any], *operands: Any
    ) -> Any:
        """`perform(self, site, address, *operands)`, if no other core could see it."""
        address, private = self._route(site, pointer, local, "the address of an atomic operation")
        if private:
            return perform(self, site, address, *operands)
        return self.unsupported(site, result, "an atomic operation on memory that is not private to the core")

    def unsupported(self, site: Site, result: Type, what: str) -> Any:
        self.machine.site = site
        self.machine.unsupported(f"{what} is not modelled")
        return filled(result, lambda width: unknown(width, f"the result of {what}"))

    def masked(self, site: Site, where: Any, local: bool, type_: Type, mask: Any, value: Any, loads: bool) -> Any:
        """The masked loads and stores. `where` is a pointer, or a tuple with one for each lane."""
        self.machine.site = site
        lane = type_.elements[0]
        lanes = list(lanes_of(value, type_))
        for index, enabled in enumerate(mask):
            if known(enabled, "the mask of a vector access"):
                pointer = where[index] if type(where) is tuple else known(where, "an address") + index * lane.store_size
                if loads:
                    lanes[index] = self.load_typed(site, pointer, lane, local)
                else:
                    self.store_typed(site, pointer, lane, lanes[index], local)
        return tuple(lanes)
