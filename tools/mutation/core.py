"""The oracle's core: CLT's `Machine` and `Core` interfaces over plain bytes, with every effect delayed at random."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

from clt_core.evaluator.contract import Site
from clt_core.ir.bound_case import RankLaunch
from clt_core.plugin import Atomic, Content, Dimensions, DType, LocalBuffer, Move, Scalar, concrete, to_content
from clt_core.values.watched import Watched
from tools.mutation.memory import Bytes, bytes_of
from tools.mutation.pipes import Pipes
from tools.mutation.timeline import Broken, Step

if TYPE_CHECKING:
    from tools.mutation.oracle import Schedule

STEPS_PER_TURN = 20_000


def _starts(base: int, dimensions: Dimensions) -> list[int]:
    starts = [base]
    for count, stride in dimensions:
        starts = [start + index * stride for index in range(count) for start in starts]
    return starts


class Local:
    """A core's local buffer and result registers, as plain bytes."""

    def __init__(self, data: bytes) -> None:
        self.data = bytearray(data)
        self._results: dict[str, Content] = {}

    def get(self, address: int, length: int) -> bytearray:
        if address + length > len(self.data):
            raise Broken(f"{length} bytes at {address:#x} overrun the local buffer")
        return self.data[address : address + length]

    def put(self, address: int, data: bytes | bytearray) -> None:
        if address + len(data) > len(self.data):
            raise Broken(f"{len(data)} bytes at {address:#x} overrun the local buffer")
        self.data[address : address + len(data)] = data

    def read(self, address: int, length: int) -> Content:
        return concrete(bytes(self.get(address, length)))

    def write(self, address: int, content: Content) -> None:
        self.put(address, bytes_of(content))

    def describe(self, **labels: object) -> int:
        """The oracle keeps no trace."""
        return 0

    def read_result(self, name: str, length: int) -> Content:
        return concrete(bytes_of(self._results[name])[:length])

    def write_result(self, name: str, content: Content) -> None:
        self._results[name] = content


class Core:
    """One core under one random schedule."""

    site: Site

    def __init__(self, schedule: Schedule, launch: int, rank: int, plan: RankLaunch, number: int) -> None:
        case, dialect = schedule.case, schedule.dialect
        self._schedule, self._timeline, self._memory = schedule, schedule.timeline, schedule.memory
        self.launch, self.rank, (self.block, self.sub_block) = launch, rank, divmod(number, plan.sub_blocks)
        self.blocks, self.sub_blocks, self.parameter_table = plan.blocks, plan.sub_blocks, plan.parameter_table
        self.core_id = case.core_ids[number] if case.core_ids else None
        self.system_base = case.system_base
        self.registers: dict[str, Scalar] = {name: entry.value for name, entry in dialect.registers.items()}
        self.steps, self.step_limit = 0, STEPS_PER_TURN
        self.hurried: set[object] = set()
        self.pipes = Pipes(self._timeline, dialect.scalar_pipe, dialect.in_order_pipes)
        self._local = Local(schedule.local_garbage)
        self._window = range(case.system_base + dialect.window_local, case.system_base + dialect.window_stack)
        self._line = dialect.cache_line
        self._cache: dict[tuple[Bytes, int], bytearray] = {}
        self._dirty: set[tuple[Bytes, int]] = set()
        self._unlanded: deque[tuple[int, bytes]] = deque()  # scalar stores that other pipes cannot see yet
        self._last_store: Step | None = None
        # Only to save time: a core that keeps reading the same bytes sleeps until they change.
        self.polled: dict[tuple[Site, Bytes, int], bytes] = {}
        self.repeats = 0

    @property
    def stalled(self) -> bool:
        gate = self.pipes.scalar.gate
        return gate is not None and not gate.done

    def delay(self, *traits: Any) -> float:
        own = [(trait, self.rank, self.block) for trait in traits]
        return self._timeline.delay(("rank", self.rank, self.launch), ("core", self.rank, self.block), *traits, *own)

    def _read_global(self, site: Site, found: Bytes, offset: int, length: int) -> bytes:
        data = found.read(offset, length, self)
        if length <= 256:
            if self.polled.get((site, found, offset)) == data:
                self.repeats += 1
                self.step_limit = -1
            else:
                self.polled[site, found, offset], self.repeats = data, 0
        return data

    def _made_progress(self) -> None:
        self.polled.clear()
        self.repeats = 0

    # Scalar accesses

    def _get(self, address: int, size: int, local: bool) -> bytes:
        if local or address in self._window:
            offset = self.local_offset(address)
            data = self._local.get(offset, size)
            for start, stored in self._unlanded:
                low, high = max(start, offset), min(start + len(stored), offset + size)
                if low < high:
                    data[low - offset : high - offset] = stored[low - start : high - start]
            return bytes(data)
        found, offset = self._memory.find(self.rank, address, size)
        if self._schedule.case.automatic_cache_maintenance:
            return self._read_global(self.site, found, offset, size)
        first = offset - offset % self._line
        lines = b"".join([self._cached(found, start) for start in range(first, offset + size, self._line)])
        return lines[offset - first : offset - first + size]

    def _cached(self, found: Bytes, start: int) -> bytearray:
        line = self._cache.get((found, start))
        if line is None:
            line = self._cache[found, start] = bytearray(self._read_global(self.site, found, start, self._line))
        return line

    def _put(self, address: int, data: bytes, local: bool) -> None:
        if local or address in self._window:
            self._unlanded.append((self.local_offset(address), data))
            land = self._timeline.step([self._last_store], self._land_store, self.delay(self.site))
            self._last_store = land
            self.pipes.scalar.open.append(land)
            return
        found, offset = self._memory.find(self.rank, address, len(data))
        self._made_progress()
        if self._schedule.case.automatic_cache_maintenance:
            found.write(offset, data, self)
            return
        for position, byte in enumerate(data, offset):
            start = position - position % self._line
            self._cached(found, start)[position - start] = byte
            self._dirty.add((found, start))

    def _land_store(self) -> None:
        self._local.put(*self._unlanded.popleft())

    def load(self, address: int, size: int, local: bool) -> Scalar:
        return int.from_bytes(self._get(address, size, local), "little")

    def store(self, address: int, size: int, value: Scalar, local: bool) -> None:
        self._put(address, bytes_of(to_content(value, size)), local)

    def read(self, address: int, size: int, local: bool) -> Content:
        return concrete(self._get(address, size, local))

    def write(self, address: int, content: Content, local: bool) -> None:
        self._put(address, bytes_of(content), local)

    def flush(self, address: int | None) -> None:
        lines = list(self._cache)
        if address is not None:
            try:
                found, offset = self._memory.find(self.rank, address, 1)
            except Broken:
                return
            lines = [(found, offset - offset % self._line)]
        for key in lines:
            line = self._cache.pop(key, None)
            if line is not None and key in self._dirty:
                self._dirty.remove(key)
                key[0].write(key[1], bytes(line), self)

    def load_uncached(self, address: int, size: int) -> Scalar:
        return int.from_bytes(
            self._read_global(self.site, *self._memory.find(self.rank, address, size), size), "little"
        )

    def store_uncached(self, address: int, size: int, value: Scalar) -> None:
        found, offset = self._memory.find(self.rank, address, size)
        self._made_progress()
        found.write(offset, bytes_of(to_content(value, size)), self)

    def update_atomically(
        self, address: int, dtype: DType, op: str, update: Callable[[int], int], *, local: bool = False
    ) -> Scalar:
        raise NotImplementedError("the oracle has no scalar atomics, since no reference kernel uses one")

    # Moves and vector work

    def move(
        self, pipe: str, direction: str, destination: int, source: int, move: Move, atomic: Atomic | None = None
    ) -> None:
        site, length = self.site, move.length
        sources = _starts(source if direction == "gm_to_local" else self.local_offset(source), move.source)
        targets = _starts(
            destination if direction == "local_to_gm" else self.local_offset(destination), move.destination
        )
        run = move.source[0][0] if move.source else 1
        bursts: list[bytes] = []

        def read() -> None:
            for index, start in enumerate(sources):
                if direction != "gm_to_local":
                    bursts.append(bytes(self._local.get(start, length)))
                    continue
                data = self._read_global(site, *self._memory.find(self.rank, start, length), length)
                after = move.right_pad + (move.tail_pad if (index + 1) % run == 0 else 0)
                if after or move.left_pad:
                    size = move.element_size
                    pad = data[:size] if move.pad_value is None else bytes_of(to_content(move.pad_value, size))
                    data = (pad * move.left_pad)[: move.left_pad] + data + (pad * after)[:after]
                bursts.append(data)

        def land() -> None:
            for start, data in zip(targets, bursts):
                if direction == "local_to_gm":
                    found, offset = self._memory.find(self.rank, start, length)
                    found.write(offset, data, self, atomic)
                else:
                    self._local.put(start, data)
            bursts.clear()

        if direction == "local_to_gm":
            self._made_progress()
        self.pipes.work(pipe, [(read, self.delay(pipe, (site, "read"))), (land, self.delay((site, "land")))])

    def compute(self, pipe: str, effect: Callable[[LocalBuffer], None], *, reduces: bool = False) -> None:
        self.pipes.work(pipe, [(lambda: effect(self._local), self.delay(pipe, self.site))])

    # Synchronisation

    def barrier(self, pipe: str | None) -> None:
        self.pipes.barrier(pipe)

    def fence(self) -> None:
        self.pipes.barrier(self._schedule.dialect.scalar_pipe)

    def set_event(self, source: str, destination: str, event: int) -> None:
        self.pipes.set_event(source, destination, event)

    def wait_event(self, source: str, destination: str, event: int) -> None:
        self.pipes.wait_event(source, destination, event)

    def get_lock(self, pipe: str, lock: int, *, blocking: bool) -> None:
        if blocking:
            self.pipes.block(pipe, self.pipes.releases(pipe, lock))

    def release_lock(self, pipe: str, lock: int, *, chained: bool) -> None:
        self.pipes.release(pipe, lock, chained=chained)

    def signal_cores(self, pipe: str, scope: Literal["launch", "block"], flag: int) -> None:
        self._made_progress()
        self._schedule.signal(self, scope, flag, self.pipes.after_work(pipe))

    def wait_cores(self, pipe: str, flag: int) -> None:
        self.pipes.block(pipe, [self.pipes.flags.next_signal(flag)])

    # The rest

    def set_register(self, name: str, value: Scalar) -> None:
        self.registers[name] = value

    def clock(self) -> Scalar:
        return self.steps

    def local_offset(self, address: int) -> int:
        return address - self._window.start if address in self._window else address

    def unsupported(self, message: str) -> None:
        raise NotImplementedError(message)

    def assume(self, name: str) -> None:
        """The oracle writes no trace."""

    def branch(self, site: Site, condition: Watched) -> None:
        """No value is watched: the oracle has no notion of a wait."""
