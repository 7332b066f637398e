"""One core's stack and globals.

Bytes lie in segments. Over them lie cells: whole values, in a table for each size, keyed by address. Cells never
overlap and lie only inside objects, so translated code may read or replace one without any check, and unknown, watched
and symbolic values and vector registers pass through memory as they are.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import Any

from clt_core.errors import KernelFault
from clt_core.evaluator.bit_fields import extract, join
from clt_core.evaluator.composites import register_content
from clt_core.evaluator.promotion import uninitialised
from clt_core.evaluator.segments import CELL, COPIED, FRESH, GAP, HEADS, KNOWN, ODD_HEAD, Layout, Segment
from clt_core.evaluator.statics import Statics
from clt_core.values.content import Content, Traced, Undefined, cut, merged
from clt_core.values.lanes import known_bytes
from clt_core.values.scalars import Register, from_content, to_content
from clt_core.values.watched import Scalar

# Not `bytes`, which a bytearray would first convert on each assignment.
MARKS = {size: bytearray([head] + [CELL] * (size - 1)) for size, head in HEADS.items()}
_SIZES = {head: size for size, head in HEADS.items()}
_ANY_HEAD = re.compile(b"[%c-\xff]" % ODD_HEAD)
_RUN = re.compile(b"%c+|%c+|%c+|.%c*" % (FRESH, COPIED, KNOWN, CELL), re.DOTALL)
_LARGEST_FRAME = 1 << 15
_AS_COPIED = bytes.maketrans(bytes([FRESH]), bytes([COPIED]))


class PrivateMemory:
    """The stack of one thread, and its own copies of the module's variables."""

    __slots__ = ("cells", "frames", "globals", "m1", "m2", "m4", "m8", "odd", "stack", "statics")

    def __init__(self, statics: Statics) -> None:
        self.statics = statics
        self.stack = Segment(statics.stack_base, bytearray(), bytearray())
        self.frames: list[tuple[int, int, Layout]] = []  # the stack's length before, the frame's offset, its objects
        self.globals: dict[int, Segment] = {}
        self.cells: dict[int, dict[int, Scalar]] = {size: {} for size in HEADS}
        self.m1, self.m2, self.m4, self.m8 = self.cells.values()
        self.odd: dict[int, tuple[int, Any]] = {}  # cells of other sizes, and Registers

    def clone(self) -> PrivateMemory:
        other = object.__new__(PrivateMemory)
        other.statics, other.frames, other.odd = self.statics, self.frames.copy(), self.odd.copy()
        other.stack = self.stack.copy()
        other.globals = {base: held.copy() for base, held in self.globals.items()}
        other.m1, other.m2, other.m4, other.m8 = self.m1.copy(), self.m2.copy(), self.m4.copy(), self.m8.copy()
        other.cells = {1: other.m1, 2: other.m2, 4: other.m4, 8: other.m8}
        return other

    def restore_from(self, other: PrivateMemory) -> None:
        """Takes the contents of a copy. Running functions hold the tables, so these are changed in place."""
        self.stack.state[:], self.stack.data[:], self.frames[:] = other.stack.state, other.stack.data, other.frames
        self.globals = {base: held.copy() for base, held in other.globals.items()}
        for size, table in self.cells.items():
            table.clear()
            table.update(other.cells[size])
        self.odd = other.odd.copy()

    def push(self, layout: Layout) -> int:
        """The address of a new frame."""
        stack = self.stack
        before = len(stack.state)
        padding = -(stack.base + before) % layout.alignment
        if before + padding + layout.size > self.statics.stack_size:
            raise KernelFault("out_of_bounds", f"the stack would outgrow its {self.statics.stack_size} bytes")
        if padding:
            stack.state += bytes(padding)
        stack.state += layout.template or layout.make_template()
        self.frames.append((before, before + padding, layout))
        return stack.base + before + padding

    def pop(self, address: int) -> None:
        """Drops the frames at and above `address`."""
        stack, frames = self.stack, self.frames
        state = stack.state
        length = len(state)
        while frames and frames[-1][1] >= address - stack.base:
            length = frames.pop()[0]
        self._drop_cells(stack, length, len(state))
        del state[length:]

    def find(self, address: int, size: int, *, writing: bool = False) -> Segment:
        """The segment that holds these bytes, which must lie in one object."""
        segment = self.stack if address >= self.stack.base else self._global(address)
        if segment is not None:
            at = address - segment.base
            if at + size <= len(segment.state) and segment.state.find(GAP, at, at + size) < 0:
                if writing and segment.constant:
                    raise KernelFault("undefined_behaviour", f"a write to the constant {self._name(segment, at)}")
                return segment
            if found := self._object(segment, at):
                offset, length, name = found
                raise KernelFault(
                    "out_of_bounds",
                    f"an access of {size} bytes at offset {at - offset} runs past the end of {name}, of {length} bytes",
                )
        raise KernelFault("out_of_bounds", f"private address {address:#x} lies in no live stack object or global")

    def _global(self, address: int) -> Segment | None:
        image = self.statics.image_at(address)
        if image is None or image.constant:
            return image
        if image.base not in self.globals:
            self.globals[image.base] = Segment(image.base, image.state.copy(), image.data.copy(), image.layout)
        return self.globals[image.base]

    def _object(self, segment: Segment, at: int) -> tuple[int, int, str] | None:
        if segment.layout is not None:
            return segment.layout.object_at(at)
        for _, start, layout in reversed(self.frames if at < len(segment.state) else ()):
            if start <= at and (found := layout.object_at(at - start)):
                return start + found[0], found[1], found[2]
        return None

    def _name(self, segment: Segment, at: int) -> str:
        return (self._object(segment, at) or (0, 0, "the stack"))[2]

    def get(self, address: int, size: int) -> Scalar:
        segment = self.find(address, size)
        at = address - segment.base
        if size in HEADS and segment.state[at] == HEADS[size]:
            return self.cells[size][address]
        if segment.state.count(KNOWN, at, at + size) == size:
            value = int.from_bytes(segment.data[at : at + size], "little")
            if size in HEADS and segment.constant:
                self.statics.constant_cells[size][address] = value
            elif size in HEADS:
                self._set_cell(segment, at, size, value)
            return value
        return join([(self._as_scalar(part, length), 8 * length) for part, length in self._parts(segment, at, size)])

    def put(self, address: int, size: int, value: Scalar | Register) -> None:
        segment = self.find(address, size, writing=True)
        self._vacate(segment, address - segment.base, size)
        self._set_cell(segment, address - segment.base, size, value)

    def read_content(self, address: int, size: int) -> Content:
        segment = self.find(address, size)
        content: Content = []
        for part, length in self._parts(segment, address - segment.base, size):
            if type(part) is Undefined:
                content.append((part, 0, length))
            else:
                content += register_content(part, length) if type(part) is Register else to_content(part, length)
        return merged(content)

    def write_content(self, address: int, size: int, content: Content) -> None:
        segment = self.find(address, size, writing=True)
        at = address - segment.base
        self._vacate(segment, at, size)
        for piece in content:
            data = None if type(piece[0]) is Traced else known_bytes((piece,))
            if data is not None:
                self._set_bytes(segment, at, data)
            elif piece[2]:
                self._set_cell(segment, at, piece[2], Register([piece]))
            at += piece[2]

    def forget(self, address: int, size: int) -> None:
        """Makes a stack object uninitialised again."""
        stack = self.stack
        at = address - stack.base
        if stack.state.count(FRESH, at, at + size) != size:
            self._drop_cells(stack, at, at + size)
            stack.state[at : at + size] = bytes([FRESH]) * size

    def copy_within(self, target: int, source: int, size: int) -> None:
        origin, segment = self.find(source, size), self.find(target, size, writing=True)
        start, at = source - origin.base, target - segment.base
        self._split(origin, start)
        self._split(origin, start + size)
        states, data = origin.state[start : start + size], origin.data[start : start + size]
        cells = [(head.start(), *self._cell(origin, start + head.start())) for head in _ANY_HEAD.finditer(states)]
        self._vacate(segment, at, size)
        segment.state[at : at + size] = states.translate(_AS_COPIED)
        if KNOWN in states:
            segment.put(at, data)
        for offset, length, value in cells:
            if states[offset] == ODD_HEAD:
                self.odd[target + offset] = length, value
            else:
                self.cells[length][target + offset] = value

    def spill(self) -> None:
        """Turns known cells into bytes, which take a tenth of the room."""
        for size, table in self.cells.items():
            kept = {}
            for address, value in table.items():
                if isinstance(value, int):
                    segment = self.stack if address >= self.stack.base else self.find(address, size)
                    self._set_bytes(segment, address - segment.base, value.to_bytes(size, "little"))
                else:
                    kept[address] = value
            table.clear()  # in place: running functions hold the table
            table.update(kept)

    def _cell(self, segment: Segment, at: int) -> tuple[int, Any]:
        size = _SIZES.get(segment.state[at])
        return (size, self.cells[size][segment.base + at]) if size else self.odd[segment.base + at]

    def _set_cell(self, segment: Segment, at: int, size: int, value: Any) -> None:
        if size in MARKS and not isinstance(value, Register):
            segment.state[at : at + size] = MARKS[size]
            self.cells[size][segment.base + at] = value
        else:
            segment.state[at : at + size] = bytes([ODD_HEAD]) + bytes([CELL]) * (size - 1)
            self.odd[segment.base + at] = size, value

    @staticmethod
    def _set_bytes(segment: Segment, at: int, data: bytes) -> None:
        segment.state[at : at + len(data)] = bytes([KNOWN]) * len(data)
        segment.put(at, data)

    def _drop_cells(self, segment: Segment, start: int, end: int) -> None:
        states = bytes(segment.state[start:end])
        address, cells = segment.base + start, self.cells
        for at, size in _remembered_heads(states) if end - start <= _LARGEST_FRAME else _heads(states):
            del (cells[size] if size else self.odd)[address + at]

    def _vacate(self, segment: Segment, at: int, size: int) -> None:
        """Removes the cells over these bytes, whose states the caller then sets."""
        self._split(segment, at)
        self._split(segment, at + size)
        self._drop_cells(segment, at, at + size)

    def _split(self, segment: Segment, at: int) -> None:
        """Makes `at` a boundary between cells."""
        if at < len(segment.state) and segment.state[at] == CELL:
            start = _head_before(segment, at)
            size, value = self._cell(segment, start)
            self._drop_cells(segment, start, start + 1)
            for low, high in ((start, at), (at, start + size)):
                self._set_cell(segment, low, high - low, _slice(value, size, low - start, high - low))

    def _parts(self, segment: Segment, at: int, size: int) -> Iterator[tuple[Any, int]]:
        """Values with their lengths: scalars, Registers, and Undefined for bytes that were never written."""
        for run in list(_RUN.finditer(segment.state, at, at + size)):
            start, end = run.span()
            state, length = segment.state[start], end - start
            if state == KNOWN:
                yield int.from_bytes(segment.data[start:end], "little"), length
            elif state >= CELL:
                head = _head_before(segment, start)
                whole, value = self._cell(segment, head)
                yield value if whole == length else _slice(value, whole, start - head, length), length
            elif self.statics.fill is not None:
                yield self.statics.undefined(8 * length, ""), length
            elif state == COPIED:
                yield Undefined(f"uninitialised bytes that were copied into {self._name(segment, start)}"), length
            else:
                name = self._name(segment, start)
                yield Undefined(uninitialised(name) if segment is self.stack else f"undefined bytes of {name}"), length

    def _as_scalar(self, part: Any, size: int) -> Scalar:
        if type(part) is Undefined:
            return self.statics.undefined(8 * size, part.origin)
        return from_content(register_content(part, size)) if type(part) is Register else part


def _heads(states: bytes) -> list[tuple[int, int]]:
    """Where each cell starts, with the size of its table, or 0."""
    return [(head.start(), _SIZES.get(states[head.start()], 0)) for head in _ANY_HEAD.finditer(states)]


_remembered_heads = functools.lru_cache(maxsize=512)(_heads)  # a function's frame looks the same call after call


def _head_before(segment: Segment, at: int) -> int:
    if segment.state[at] != CELL:
        return at
    odd = segment.state.rfind(ODD_HEAD, 0, at)
    for start in range(at - 1, max(at - 8, odd), -1):
        if segment.state[start] != CELL:
            return start
    return odd


def _slice(value: Any, size: int, offset: int, length: int) -> Any:
    if type(value) is Register:
        return Register(cut(register_content(value, size), offset, length))
    return extract(value, 8 * offset, 8 * length)
