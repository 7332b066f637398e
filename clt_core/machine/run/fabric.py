"""What recognizers see of a run: watched memory, and a device that performs queued requests."""

from __future__ import annotations

import copy
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from clt_core.errors import KernelFault
from clt_core.evaluator.contract import Site
from clt_core.ir.bound_case import BoundCaseIR
from clt_core.ir.collective_trace import AccessMode, ActionKind, EdgeKind, Note
from clt_core.ir.diagnostic import Frame, Severity
from clt_core.machine.memory.global_memory import Buffer, GlobalMemory
from clt_core.machine.memory.ranges import content_of
from clt_core.machine.memory.scalar_cache import CacheLines
from clt_core.machine.memory.writes import Agent, OutsideWrite, Run, Update, Write
from clt_core.machine.order.happens_before import Moment, Ordering
from clt_core.machine.record.edges import Edge, after_finish, edge
from clt_core.machine.record.recorder import Recorder, RequestKind
from clt_core.machine.record.sites import stack_of
from clt_core.machine.run.moves import update_of
from clt_core.machine.run.port import Watches, data_edges, repeats_of
from clt_core.plugin.device import Atomic
from clt_core.plugin.queues import Location, MemoryEvent
from clt_core.values.content import Content, Undefined, concrete, is_payload, size_of
from clt_core.values.dtypes import DType
from clt_core.values.lanes import REDUCTIONS, known_bytes

Dependencies = Sequence[tuple[int, EdgeKind]]


class DeviceFabric:
    """The `Fabric` that recognizers get. Owns the transfers that are not yet confirmed."""

    def __init__(
        self,
        case: BoundCaseIR,
        recorder: Recorder,
        memory: GlobalMemory,
        ordering: Ordering,
        lines: CacheLines,
        watches: Watches,
    ) -> None:
        self.case, self._recorder, self._memory, self._ordering = case, recorder, memory, ordering
        self._lines, self._watches, self._operations = lines, watches, watches.operations
        self._writes: Counter[Agent] = Counter()
        self._transport = ""
        self.unconfirmed: set[int] = set()
        self.unexplored: list[tuple[Site | None, str]] = []  # choices of the devices, with the reason for each
        self.notifies: defaultdict[int, deque[Moment]] = defaultdict(deque)  # by rank: those that no host has consumed

    def for_transport(self, transport: str) -> DeviceFabric:
        """The same fabric, for a recognizer whose requests go by this name."""
        fabric = copy.copy(self)
        fabric._transport = transport
        return fabric

    def _buffer(self, location: Location, length: int) -> Buffer:
        buffer = self._memory.named(location.rank, location.region)
        if location.offset < 0:
            raise KernelFault("out_of_bounds", f"a queued request starts before rank {buffer.rank}'s {buffer.name}")
        buffer.check(location.offset, length, "a queue's access")
        return buffer

    def locate(self, rank: int, address: int, length: int = 1) -> Location | None:
        found = self._memory.find(rank, address)
        if found is None or found[1] + length > found[0].size:
            return None
        return Location(found[0].rank, found[0].name, found[1])

    def peek(self, location: Location, length: int) -> Content:
        return content_of(self._buffer(location, length).read(location.offset, length)) if length else []

    def writers(self, location: Location, length: int) -> list[tuple[int, int, int]]:
        cells = self._buffer(location, length).read(location.offset, length)
        return [
            (start - location.offset, end - start, -1 if self._is_host(write.action) else write.action)
            for start, end, _, _, write in cells
        ]

    def _is_host(self, action: int) -> bool:
        return action < 0 or self._recorder.instance_of(action).block < 0

    def flushes(self, location: Location, length: int) -> list[int] | None:
        lines = self._lines.holding(self._buffer(location, length), location.offset, length)
        if any(self._lines.dirty[line] for line in lines):
            return None
        return sorted({self._lines.written_back[line] for line in lines if line in self._lines.written_back})

    def watch(
        self, location: Location, length: int, callback: Callable[[MemoryEvent], None], *, reads: bool = False
    ) -> None:
        buffer, start, end = self._buffer(location, length), location.offset, location.offset + length
        self._watches.add(buffer, "write", start, end, callback)
        if reads:
            self._watches.add(buffer, "read", start, end, callback)

    def precedes(self, first: int, second: int) -> bool:
        write = self._operations[first]
        if not isinstance(write, Write):
            raise ValueError("only a write can be asked about")
        return self._ordering.precedes(write, self._operations[second])

    def stack(self, action: int) -> tuple[Frame, ...]:
        return stack_of(self._recorder.site_of(action))

    def relabel(self, action: int, kind: ActionKind, queue: str) -> None:
        self._recorder.relabelled[action] = kind, self._recorder.sync_objects["queue", queue]

    def _act(
        self, kind: ActionKind, cause: int, after: Dependencies, started: Dependencies, queue: str, edges: list[Edge]
    ) -> Write:
        """An action of the device, attributed to the core and instruction behind `cause`."""
        recorder, operations = self._recorder, self._operations
        edges += [edge(action, why, finished=True) for action, why in after]
        edges += [edge(action, why, finished=False) for action, why in started]
        who = recorder.instance_of(cause)
        label = kind, kind.removeprefix("urma_").removeprefix("queue_"), "queue"
        sync = recorder.sync_objects["queue", queue]
        action = recorder.add_action(label, who.id, recorder.site_of(cause), sync, list(dict.fromkeys(edges)))
        finished = dict.fromkeys([cause, *[earlier for earlier, _ in after]])
        moments: list[Moment] = [operations[earlier] for earlier in finished if earlier in operations]
        for earlier, _ in started:
            if earlier in operations and (learnt := operations[earlier].learnt):
                moments += learnt.moments
        agent = who.launch, who.rank, who.block, who.sub_block
        self._writes[agent] -= 1
        write = operations[action] = OutsideWrite(action, (agent, self._writes[agent]), self._ordering.causes(moments))
        return write

    def _access(self, action: int, mode: AccessMode, location: Location, length: int, detail: str = "") -> None:
        buffer = self._buffer(location, length)
        self._recorder.add_access(action, mode, "queue", buffer.id, location.offset, length, (), detail)

    def _land(self, write: Write, target: Location, content: Content, update: Update | None = None) -> None:
        length = size_of(content)
        buffer, runs = self._buffer(target, length), [Run(target.offset, target.offset + length, content)]
        same = buffer.land(write, runs, update)
        self._memory.changes += write.changed
        if same and write.changed:
            self._recorder.repeats += repeats_of(write.action, buffer, runs, same)
        detail = update.name if update else "" if write.changed else "unchanged"
        self._access(write.action, "atomic" if update else "write", target, length, detail)

    def transfer(
        self,
        verb: Literal["read", "write"],
        *,
        local: Location | Content,
        remote: Location,
        length: int,
        doorbell: int,
        after: Dependencies = (),
        started_after: Dependencies = (),
        descriptor: Sequence[tuple[Location, int]] = (),
        queue: str,
        wire: str,
        atomic: tuple[str, DType] | None = None,
        function: Callable[[int], int] | None = None,
    ) -> int:
        source, target = (remote, local) if verb == "read" else (local, remote)
        if not isinstance(target, Location):
            raise ValueError("a read needs a location to put its data")
        edges = [after_finish(doorbell)]
        content = self.peek(source, length) if isinstance(source, Location) else source
        if isinstance(source, Location) and length:
            edges += data_edges(self._buffer(source, length).read(source.offset, length))
        write = self._act("urma_read" if verb == "read" else "urma_write", doorbell, after, started_after, queue, edges)
        action = write.action
        for place, size in descriptor:
            self._access(action, "read", place, size)
        update = _update(*atomic, function) if atomic and length else None
        if length:
            if isinstance(source, Location):
                self._access(action, "read", source, length)
            self._land(write, target, content, update)
        peer = self._buffer(remote, length)
        kind = RequestKind(self._transport, verb, is_payload(content), update.name if update else "", queue, wire)
        if peer.rank != self._recorder.instance_of(doorbell).rank:  # a copy within a rank is no request
            address = peer.region.address + remote.offset
            self._recorder.add_request(action, kind, peer.id, remote.offset, length, address)
        self.unconfirmed.add(action)
        return action

    def device_write(self, location: Location, content: Content, *, after: Dependencies, queue: str) -> int:
        if not after:
            raise ValueError("a device write needs at least one action that causes it")
        write = self._act("queue_completion", after[0][0], after, (), queue, [])
        self._land(write, location, content)
        return write.action

    def notify(self, rank: int, *, after: Dependencies, queue: str) -> int:
        if not after:
            raise ValueError("a notify needs at least one action that causes it")
        signal = self._act("queue_completion", after[0][0], after, (), queue, [])
        self.notifies[rank].append(signal)
        return signal.action

    def note(self, action: int, data: Mapping[str, object]) -> None:
        self._recorder.notes.append(Note(action, data))

    def confirm(self, action: int) -> None:
        self.unconfirmed.discard(action)

    def report(
        self, code: str, message: str, *, action: int | None = None, severity: Severity = "error", hint: str = ""
    ) -> None:
        places = () if action is None or action < 0 else (self._recorder.place_of(action),)
        self._recorder.incomplete |= severity == "error"
        self._recorder.report(code, message, places, severity, hint)

    def leave_unexplored(self, action: int, reason: str) -> None:
        self.unexplored.append((self._recorder.site_of(action), reason))

    def assume(self, name: str, text: str) -> None:
        self._recorder.assumptions.setdefault(name, text)


def _update(op: str, dtype: DType, function: Callable[[int], int] | None) -> Update:
    if function is not None:

        def combine(old: Content, _: Content) -> Content:
            data = known_bytes(old)
            if data is None or len(data) != dtype.size:
                return [(Undefined(f"an atomic {op} on unknown bytes"), 0, size_of(old))]
            value = function(int.from_bytes(data, "little")) % (1 << 8 * dtype.size)
            return concrete(value.to_bytes(dtype.size, "little"))

        return Update(f"{op}:{dtype.name}", dtype.size, combine, pure=False)
    if op in REDUCTIONS:
        return update_of(Atomic(op, dtype))
    return Update(f"{op}:{dtype.name}", dtype.size, lambda old, new: new, pure=True)
