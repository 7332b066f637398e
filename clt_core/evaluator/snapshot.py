"""A running thread's state at one instruction, to tell whether a pass of a loop changed anything."""

from __future__ import annotations

import functools
import operator
import sys
from collections.abc import Callable, Iterator, Sequence
from types import FrameType
from typing import Any

from clt_core.evaluator.access import is_settled
from clt_core.evaluator.contract import Recurrence, Site
from clt_core.evaluator.function import FILE_PREFIX
from clt_core.evaluator.plain_loops import PlainLoop
from clt_core.evaluator.private import PrivateMemory
from clt_core.evaluator.scope import FrameLayout
from clt_core.evaluator.segments import COPIED, FRESH, KNOWN, Segment
from clt_core.values.content import Traced, untraced
from clt_core.values.lanes import same_content
from clt_core.values.scalars import Register, from_content
from clt_core.values.watched import Unknown, Watched, can_be_retested, plain

_COMPARED_AT_ONCE = 64  # bytes
_Frame = tuple[FrameLayout, list[Any], Sequence[Any]]  # the live values, and the bounds of each pass counter


class ThreadSnapshot:
    """The live SSA values of every frame, and a copy of private memory."""

    __slots__ = ("_frames", "_memory")

    def __init__(self, frames: list[_Frame], memory: PrivateMemory) -> None:
        self._frames = frames
        self._memory = memory.clone()

    @property
    def loop(self) -> PlainLoop | None:
        """The innermost loop around the instruction, if it is plain."""
        return self._frames[0][0].loop

    def loop_test(self) -> Callable[[int], bool] | None:
        """Whether that loop repeats on a value. None if its test could tell the machine more than that."""
        layout, values, _ = self._frames[0]
        if layout.loop is None:
            return None
        inputs, addresses = {}, self._memory.statics.addresses
        for name in layout.loop.reloaded:
            pointer = values[layout.names.index(name)]
            if type(pointer) is not int or not addresses.private_start <= pointer < addresses.private_end:
                return None
        uses = 2 * len(layout.loop.inputs)  # in this pass and the next
        for name in layout.loop.inputs:
            value = values[layout.names.index(name)]
            if type(value) is not int and not (type(value) is Watched and can_be_retested(value, uses)):
                return None
            inputs[name] = plain(value)
        return functools.partial(layout.loop.repeats, inputs)

    def count_loop_test(self) -> None:
        """The test's watched inputs become what they would be after it."""
        layout, values, _ = self._frames[0]
        for name in layout.loop.inputs if layout.loop else ():
            value = values[layout.names.index(name)]
            if type(value) is Watched and not is_settled(value):
                value.uses += 1

    def recurrence(self, earlier: ThreadSnapshot) -> Recurrence | None:
        """How this state repeats an earlier one at the same site; None if it differs in a way that may matter."""
        found = Recurrence()
        for (layout, values, bounds), (_, old_values, _) in zip(self._frames, earlier._frames):
            if all(map(operator.is_, values, old_values)):
                continue
            for counter, limits, old, new in zip(layout.counters, bounds, old_values, values):
                if counter is not None and type(old) is type(new) is int and old != new:
                    if not counter.in_one_stretch(old, new, limits):
                        return None
                    found.tally |= counter.escapes
                    if counter.passes_left(new, limits) is not None:
                        found.running_out.add(counter)
                elif not _compare(old, new, found):
                    return None
        return found if _same_memory(earlier._memory, self._memory, found) else None

    def restore(self, memory: PrivateMemory) -> None:
        """Private memory becomes as it was. Only bytes that were then uninitialised can differ."""
        if not _is_copy(self._memory, memory):
            memory.restore_from(self._memory)


def take_snapshot(site: Site, memory: PrivateMemory) -> ThreadSnapshot | None:
    """To be called while the thread executes the instruction at `site`. None if its frames cannot be told apart."""
    frames: list[_Frame] = []
    frame: FrameType | None = sys._getframe()
    at = site
    while frame is not None:
        if frame.f_code.co_filename.startswith(FILE_PREFIX):
            if at.point is None or at.point.layout is None or at.caller is None:
                return None  # deep recursion shares its sites
            layout, variables = at.point.layout(), frame.f_locals
            frames.append((layout, list(map(variables.get, layout.variables)), layout.bounds_in(variables)))
            if type(variables) is dict:  # before Python 3.13 it is a copy, which the frame would keep
                variables.clear()
            at = at.caller
            if at.point is None:
                break
        frame = frame.f_back
    return ThreadSnapshot(frames, memory) if at.point is None else None


def _compare(old: Any, new: Any, found: Recurrence) -> bool:
    """False if they differ. Where provenance is involved, the pair is left for the machine to judge."""
    if old is new:
        return True
    if type(old) is tuple and type(new) is tuple:
        return all(_compare(first, second, found) for first, second in zip(old, new))
    if type(old) is Register and type(new) is Register:
        if old.content is None or new.content is None:
            return False
        for content, replaced in ((old.content, found.replaced), (new.content, found.carried)):
            replaced += [from_content([piece]) for piece in content if type(piece[0]) is Traced]
        return same_content(untraced(old.content), untraced(new.content))
    found.replaced.append(old)
    first, second = plain(old), plain(new)
    if type(first) is Unknown and type(second) is Unknown:
        same = (first.bits, first.mask, first.content) == (second.bits, second.mask, second.content)
    else:
        same = first == second
    if not same and type(new) is Watched:
        found.changed.append(new)
        return True
    found.carried.append(new)
    return bool(same)


def _same_memory(old: PrivateMemory, new: PrivateMemory, found: Recurrence) -> bool:
    if _is_copy(old, new):
        return True
    if old.globals.keys() - new.globals.keys() or len(old.stack.state) != len(new.stack.state):
        return False
    for start, size in _differing(old, new):
        segment = old.find(start, size)
        at = start - segment.base
        if all(state in (FRESH, COPIED) for state in segment.state[at : at + size]) and old.statics.fill is None:
            continue  # the pass can have made no use of these bytes as they were
        before, after = old.read_content(start, size), new.read_content(start, size)
        if size <= 8:
            if not _compare(from_content(before), from_content(after), found):
                return False
        elif not _compare(Register(before), Register(after), found):
            return False
    return True


def _is_copy(old: PrivateMemory, new: PrivateMemory) -> bool:
    """Whether both hold everything in the same way."""
    if old.cells != new.cells or old.odd != new.odd or old.globals.keys() != new.globals.keys():
        return False
    for base, segment in old.globals.items():
        if segment.state != new.globals[base].state or segment.data != new.globals[base].data:
            return False
    return old.stack.state == new.stack.state and old.stack.data == new.stack.data


def _differing(old: PrivateMemory, new: PrivateMemory) -> Iterator[tuple[int, int]]:
    """(address, size) of everything that is not held in the same way in both."""
    for memory, other in ((new, old), (old, new)):
        for size, table in memory.cells.items():
            if table != other.cells[size]:
                yield from ((at, size) for at, value in table.items() if other.cells[size].get(at) != value)
        yield from ((at, cell[0]) for at, cell in memory.odd.items() if other.odd.get(at) != cell)
    for segment in (new.stack, *new.globals.values()):
        before = old.stack if segment is new.stack else old.find(segment.base, 0)
        if segment.state != before.state or segment.data != before.data:
            yield from ((segment.base + at, 1) for at in _differing_bytes(before, segment))


def _differing_bytes(old: Segment, new: Segment) -> Iterator[int]:
    """Those that either holds as known bytes. A stack may be large, and a pass changes little of it."""
    for start in range(0, len(new.state), _COMPARED_AT_ONCE):
        span = slice(start, start + _COMPARED_AT_ONCE)
        if old.state[span] != new.state[span] or old.data[span] != new.data[span]:
            for at, states in enumerate(zip(old.state[span], new.state[span]), start):
                if KNOWN in states and (states[0] != states[1] or old.data[at : at + 1] != new.data[at : at + 1]):
                    yield at
