"""What recognizers see of a run: watched memory, and a device that performs queued requests."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from clt_core.errors import KernelFault
from clt_core.ir.collective_trace import AccessPath, ActionKind, EdgeKind, Note
from clt_core.ir.diagnostic import Frame, Severity
from clt_core.machine.memory.global_memory import Buffer, Listeners
from clt_core.machine.memory.local_buffer import data_edges
from clt_core.machine.memory.ranges import content_of
from clt_core.machine.memory.scalar_cache import lines_of
from clt_core.machine.order.ordering import NOTHING_FENCED, OUTSIDE, Moment, Write
from clt_core.machine.record.recorder import COMPLETION, EDGE_KINDS, EDGE_SHIFT, FINISHED, stack_of
from clt_core.plugin.device import Atomic
from clt_core.plugin.queues import Location, MemoryEvent
from clt_core.values.content import Content, is_payload, size_of
from clt_core.values.dtypes import DType
from clt_core.values.lanes import REDUCTIONS

if TYPE_CHECKING:
    from clt_core.machine.run.core import Core
    from clt_core.machine.run.world import World

Callback = Callable[[MemoryEvent], None]
Dependencies = Sequence[tuple[int, EdgeKind]]


class DeviceFabric:
    def __init__(self, world: World) -> None:
        self._world = world
        self._recorder = world.recorder
        self.case = world.case
        self._watches: dict[tuple[Buffer, str], Listeners[Callback]] = {}
        self._moments: dict[int, Moment] = {}
        self.unconfirmed: set[int] = set()

    def observed(
        self,
        moment: Moment,
        core: Core,
        mode: Literal["read", "write"],
        path: AccessPath,
        buffer: Buffer,
        offset: int,
        length: int,
    ) -> None:
        listeners = self._watches.get((buffer, mode))
        for callback in listeners.overlapping(offset, offset + length) if listeners else ():
            self._moments[moment.action] = moment
            place = Location(buffer.rank, buffer.name, offset)
            callback(MemoryEvent(moment.action, mode, path, place, length, core.launch, core.rank, core.block))

    def watches_reads(self, buffer: Buffer, offset: int, length: int) -> bool:
        listeners = self._watches.get((buffer, "read"))
        return bool(listeners and listeners.overlapping(offset, offset + length))

    def _buffer(self, location: Location, length: int) -> Buffer:
        buffer = self._world.memory.named(location.rank, location.region)
        if location.offset < 0:
            raise KernelFault("out_of_bounds", f"a queued request starts before rank {buffer.rank}'s {buffer.name}")
        buffer.check(location.offset, length, "a queue's access")
        return buffer

    def locate(self, rank: int, address: int, length: int = 1) -> Location | None:
        found = self._world.memory.find(rank, address)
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
        return action < 0 or self._recorder.instances[self._recorder.instance_of(action)].block < 0

    def flushes(self, location: Location, length: int) -> list[int] | None:
        world = self._world
        lines = lines_of(self._buffer(location, length), location.offset, length, world.dialect.cache_line)
        if any(world.dirty_lines.get(line) for line in lines):
            return None
        return sorted({world.published_lines[line] for line in lines if line in world.published_lines})

    def watch(self, location: Location, length: int, callback: Callback, *, reads: bool = False) -> None:
        buffer = self._buffer(location, length)
        self._world.watches = True
        for mode in ("write", "read") if reads else ("write",):
            self._watches.setdefault((buffer, mode), Listeners()).add(
                location.offset, location.offset + length, callback
            )

    def precedes(self, first: int, second: int) -> bool:
        write = self._moments[first]
        if not isinstance(write, Write):
            raise ValueError("only a write can be asked about")
        return self._world.ordering.precedes(write, self._moments[second])

    def stack(self, action: int) -> tuple[Frame, ...]:
        return stack_of(self._recorder.site_of(action))

    def relabel(self, action: int, kind: ActionKind, queue: str) -> None:
        self._recorder.relabelled[action] = kind, self._recorder.sync_objects["queue", queue]

    def _act(
        self, kind: ActionKind, cause: int, after: Dependencies, started: Dependencies, queue: str, edges: list[int]
    ) -> Write:
        """An action of the device, attributed to the core and instruction behind `cause`."""
        recorder = self._recorder
        edges += [action << EDGE_SHIFT | EDGE_KINDS.index(why) << 1 | FINISHED for action, why in after]
        edges += [action << EDGE_SHIFT | EDGE_KINDS.index(why) << 1 for action, why in started]
        instance = recorder.instance_of(cause)
        label = recorder.labels[kind, kind.removeprefix("urma_").removeprefix("queue_"), "queue"]
        sync = recorder.sync_objects["queue", queue]
        action = recorder.add(label, instance, recorder.site_of(cause), sync, dict.fromkeys(edges))
        finished = dict.fromkeys([cause, *[earlier for earlier, _ in after]])
        moments = [self._moments[earlier] for earlier in finished if earlier in self._moments]
        for earlier, _ in started:
            if earlier in self._moments and (learnt := self._moments[earlier].learnt):
                moments += learnt.moments
        who = recorder.instances[instance]
        write = Write(
            action, OUTSIDE, who.rank, who.launch, NOTHING_FENCED, -1, self._world.ordering.learn(None, moments)
        )
        write.pipe, write.atomic, write.before, write.seen_by = None, False, None, None
        self._moments[action] = write
        return write

    def _access(self, action: int, mode: str, location: Location, length: int, detail: str = "") -> None:
        manner = self._recorder.manners[mode, "queue", detail]
        self._recorder.accesses.fromlist(
            [action, manner, self._buffer(location, length).id, location.offset, length, 0]
        )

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
    ) -> int:
        source, target = (remote, local) if verb == "read" else (local, remote)
        if not isinstance(target, Location):
            raise ValueError("a read needs a location to put its data")
        into = self._buffer(target, length)
        edges = [doorbell << EDGE_SHIFT | COMPLETION]
        content = self.peek(source, length) if isinstance(source, Location) else source
        if isinstance(source, Location) and length:
            edges += data_edges(self._buffer(source, length).read(source.offset, length))
        write = self._act("urma_read" if verb == "read" else "urma_write", doorbell, after, started_after, queue, edges)
        action = write.action
        for place, size in descriptor:
            self._access(action, "read", place, size)
        detail = ""
        if length:
            if isinstance(source, Location):
                self._access(action, "read", source, length)
            reduction = Atomic(*atomic) if atomic and atomic[0] in REDUCTIONS else None
            detail = self._world.write(into, [(target.offset, content)], write, reduction)
            if atomic:
                write.atomic, detail = True, f"{atomic[0]}:{atomic[1].name}"
            self._access(action, "atomic" if atomic else "write", target, length, detail)
        peer = self._buffer(remote, length)
        self._recorder.request(
            action,
            peer.id,
            remote.offset,
            length,
            peer.region.address + remote.offset,
            transport="urma",
            verb=verb,
            payload=is_payload(content),
            atomic=detail if atomic else "",
            queue=queue,
            wire=wire,
        )
        self.unconfirmed.add(action)
        return action

    def device_write(self, location: Location, content: Content, *, after: Dependencies, queue: str) -> int:
        if not after:
            raise ValueError("a device write needs at least one action that causes it")
        length = size_of(content)
        write = self._act("queue_completion", after[0][0], after, (), queue, [])
        detail = self._world.write(self._buffer(location, length), [(location.offset, content)], write)
        self._access(write.action, "write", location, length, detail)
        return write.action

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

    def assume(self, name: str, text: str) -> None:
        self._recorder.assumptions.setdefault(name, text)
