"""Decodes a call of an intrinsic once, and from then on goes straight to the operation that it stands for.

A handler spends most of its time on operands that it has checked before. The built-in handlers named here depend on
nothing but their arguments and the registers that they read, and each ends in a result or in one call of the core.
So that is noted, and used again when the same arguments come with the same registers. Anything else goes the plain
way: an unknown or watched argument, a call that faults, and a core on which some operation is queued.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence, Set
from typing import Any

import attrs

from clt_core.evaluator.contract import Intrinsic
from clt_core.ir.llvm_types import Type
from clt_core.machine.memory.registers import Registers
from clt_core.machine.order.pipes import Pipes
from clt_core.machine.order.prepared import signalling, waiting
from clt_core.machine.run.core import Core
from clt_core.machine.run.moves import is_one_run, prepare
from clt_core.machine.run.payload_moves import PayloadMove, payload_load, payload_store
from clt_core.plugin.device import Atomic, Direction, Move
from clt_core.values.watched import Scalar, Unknown, Watched

_ORDERING_HANDLERS = {"barrier", "fixed_barrier", "set_event", "wait_event", "get_lock", "release_lock"}
_BIT_HANDLERS = {"write_bit", "find_first_zero", "count_leading_zeros", "count_ones"}  # they allocate events
_MOST_REMEMBERED = 20_000  # calls of one intrinsic
_ALIGNMENT = 16  # the handler of moves asks of a global address only whether it is a multiple of an element

Function = Callable[..., Any]
Call = tuple[str, tuple[Any, ...], dict[str, Any]]


class Shortcuts:
    """Owns what has been decoded during one execution."""

    def __init__(self) -> None:
        self._tables: list[dict[Any, Any]] = []

    def around(self, intrinsic: Intrinsic, handlers: Set[str], parameters: Sequence[Type], result: Type) -> Intrinsic:
        """The same intrinsic, made faster if all of the `handlers` that its selectors name allow that."""
        if not handlers or any(each.kind not in ("int", "pointer") for each in parameters):
            return intrinsic
        if handlers <= _BIT_HANDLERS:
            results: dict[tuple[Scalar, ...], int] = {}
            self._tables.append(results)
            return Intrinsic(_remembering(intrinsic.function, results), intrinsic.pure, results=results)
        if result.kind != "void":
            return intrinsic
        if handlers <= _ORDERING_HANDLERS:
            orders = _Orders(intrinsic.function)
            self._tables.append(orders)
            return Intrinsic(intrinsic.function, prepared=orders)
        if handlers == {"move"} and len(parameters) > 2:
            moves = _Moves(intrinsic.function)
            self._tables.append(moves.decoded)
            return Intrinsic(moves.issue)
        return intrinsic

    def forget(self) -> None:
        """The next execution has a record of its own, in which stamps and assumptions must be noted again."""
        for table in self._tables:
            table.clear()


def _remembering(handler: Function, results: dict[tuple[Scalar, ...], int]) -> Function:
    def call(core: Core, *arguments: Scalar) -> Any:
        result = handler(core, *arguments)
        if type(result) is int and len(results) < _MOST_REMEMBERED and all(type(each) is int for each in arguments):
            results[arguments] = result
        return result

    return call


class _Listener:
    """Stands in for a core and its registers while a handler runs, and notes what the handler reads and asks for."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self.registers, self.assume, self.local_offset = self, core.assume, core.local_offset
        self.reads: dict[str, Scalar] = {}
        self._calls: list[Call] = []
        self._is_repeatable = True

    def __getitem__(self, name: str) -> Scalar:
        value = self.reads[name] = self._core.registers[name]
        return value

    def __contains__(self, name: str) -> bool:
        self._is_repeatable = False
        return name in self._core.registers

    def __setitem__(self, name: str, value: Scalar) -> None:
        self._is_repeatable = False
        self._core.registers[name] = value

    def __getattr__(self, name: str) -> Any:
        if name in ("move", "barrier", "set_event", "wait_event", "get_lock", "release_lock"):
            return lambda *arguments, **options: self._calls.append((name, arguments, options))
        self._is_repeatable = False
        return getattr(self._core if hasattr(Core, name) else self._core.registers, name)

    def pass_on(self) -> Call | None:
        """Makes the calls on the real core. Returns the call, if there was just one and it can be made again."""
        for name, arguments, options in self._calls:
            getattr(self._core, name)(*arguments, **options)
        return self._calls[0] if self._is_repeatable and len(self._calls) == 1 else None


class _Orders(dict[tuple[Any, ...], Function]):
    """For an intrinsic that only orders: by site and arguments, the function that carries it out on a core."""

    def __init__(self, handler: Function) -> None:
        self._handler = handler

    def __missing__(self, key: tuple[Any, ...]) -> Function:
        arguments = key[1:]

        def plainly(core: Core) -> None:
            self._handler(core, *arguments)

        def learn(core: Core) -> None:
            listener, was_held = _Listener(core), core.pipes.held
            self._handler(listener, *arguments)
            call = listener.pass_on()
            if call is not None and not was_held and not core.pipes.held:
                self[key] = _order(core.pipes, call, plainly)

        return learn if len(self) < _MOST_REMEMBERED and all(type(each) is int for each in arguments) else plainly


def _order(pipes: Pipes, call: Call, plainly: Function) -> Function:
    """`pipes` have just carried out the call, at the site for which the function is made."""
    name, arguments, options = call
    if name == "barrier":
        return _barrier_all(pipes, plainly) if arguments == (None,) else lambda core: core.barrier(*arguments)
    pipe = arguments[name == "wait_event"]
    if pipe == pipes.scalar.name:
        return lambda core: getattr(core, name)(*arguments, **options)
    if name in ("set_event", "wait_event"):
        event, lock, stamp = arguments, -1, pipes.stamp(name, pipe, ("pipeline_event", arguments))
    else:
        event, lock, stamp = None, arguments[1], pipes.stamp(name, pipe, ("buffer_lock", arguments[1]))
    if name in ("get_lock", "wait_event"):
        return waiting(pipes, pipe, event, lock if options.get("blocking") else None, stamp, plainly)
    return signalling(pipes, pipe, event, lock, options.get("chained", False), stamp, plainly)


def _barrier_all(first: Pipes, plainly: Function) -> Function:
    stamp = first.stamp("barrier_all", first.scalar.name, ("pipeline_barrier", "all"))

    def barrier(core: Core) -> None:
        pipes = core.pipes
        if pipes.held:
            return plainly(core)  # type: ignore[no-any-return]
        if core.scalar_port.loaded_tables:
            core.record_table_loads()
        pipes.barrier_all(pipes.scalar, "barrier_all", stamp)
        return None

    return barrier


@attrs.define
class _Decoded:
    """A move's descriptor, as decoded with the registers in `reads`. They were last compared at `version`."""

    reads: tuple[tuple[str, Scalar], ...]
    pipe: str
    direction: Direction
    move: Move
    atomic: Atomic | None
    local: int = -1  # its offset in the local buffer, if it is one run between there and global memory
    payload: PayloadMove | None = None
    version: object = None

    def holds_for(self, registers: Registers) -> bool:
        for name, then in self.reads:
            now = registers[name]
            if now is not then and now != then and not _same_bits(now, then):
                return False
        self.version = registers.version
        return True


class _Moves:
    """For an intrinsic that moves data: what its descriptors have been decoded to."""

    def __init__(self, handler: Function) -> None:
        self._handler = handler
        self.decoded: dict[tuple[Any, ...], list[_Decoded]] = {}
        self._to_mask = self._from_mask = -1  # the bits of each address on which the handler's checks depend

    def issue(self, core: Core, to: Scalar, from_: Scalar, *words: Scalar) -> None:
        if type(to) is not int or type(from_) is not int:
            return self._handler(core, to, from_, *words)  # type: ignore[no-any-return]
        registers = core.registers
        for decoded in self.decoded.get((to & self._to_mask, from_ & self._from_mask, words), ()):
            # A core that may be in a wait notes each read of a register.
            if (decoded.version is registers.version and registers.fetched is None) or decoded.holds_for(registers):
                break
        else:
            return self._learn(core, to, from_, words)
        if core.pipes.held or decoded.local < 0:
            return core.move(decoded.pipe, decoded.direction, to, from_, decoded.move, decoded.atomic)
        if core.scalar_port.loaded_tables:
            core.record_table_loads()
        core.log.site, loads = core.site, decoded.direction == "gm_to_local"
        if decoded.payload is not None and decoded.payload(core, from_ if loads else to):
            return None
        if loads:
            return core.mover.load_run(core.pipes[decoded.pipe], decoded.local, from_, decoded.move)
        return core.mover.store_run(core.pipes[decoded.pipe], to, decoded.local, decoded.move, decoded.atomic)

    def _learn(self, core: Core, to: int, from_: int, words: tuple[Scalar, ...]) -> None:
        if len(self.decoded) >= _MOST_REMEMBERED or any(type(word) is not int for word in words):
            return self._handler(core, to, from_, *words)  # type: ignore[no-any-return]
        listener = _Listener(core)
        self._handler(listener, to, from_, *words)
        call = listener.pass_on()
        if call is None or call[2] or len(call[1]) != 6 or call[1][2:4] != (to, from_):
            return None
        pipe, direction, _, _, move, atomic = call[1]
        sizes = move.element_size, atomic.dtype.size if atomic else 1
        if isinstance(move.pad_value, Unknown | Watched) or any(_ALIGNMENT % size for size in sizes):
            return None
        low = _ALIGNMENT - 1
        masks = low if direction == "local_to_gm" else -1, low if direction == "gm_to_local" else -1
        if self.decoded and masks != (self._to_mask, self._from_mask):
            return None  # its selectors disagree on the direction
        self._to_mask, self._from_mask = masks
        decoded = _Decoded(tuple(listener.reads.items()), pipe, direction, move, atomic)
        if direction != "local_to_local" and is_one_run(prepare(move)):
            _as_one_run(decoded, core, core.local_offset(to if direction == "gm_to_local" else from_))
        variants = self.decoded.setdefault((to & masks[0], from_ & masks[1], words), [])
        variants[:] = [decoded, *variants[:3]]
        return None


def _as_one_run(decoded: _Decoded, core: Core, local: int) -> None:
    chip, move = core.chip, prepare(decoded.move)
    if not move.length or local + move.length > core.local.size:
        return
    decoded.move, decoded.local = move, local
    if chip.lists_accesses or chip.waits.script.agents or decoded.pipe == core.pipes.scalar.name:
        return
    if decoded.direction == "gm_to_local":
        decoded.payload = payload_load(chip, decoded.pipe, local, move.length)
    else:
        decoded.payload = payload_store(chip, decoded.pipe, local, move.length, decoded.atomic)


def _same_bits(first: Scalar, second: Scalar) -> bool:
    if type(first) is not Unknown or type(second) is not Unknown:
        return False
    return first.bits == second.bits and first.mask == second.mask and first.poison == second.poison
