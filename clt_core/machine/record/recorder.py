"""The raw record of an execution, in flat arrays. Lowering turns it into the trace."""

from __future__ import annotations

import struct
from array import array
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

import attrs

from clt_core.evaluator.contract import Site
from clt_core.ir.collective_trace import AccessMode, AccessPath, ActionKind, Dimensions, Instance, Leftover, Note, Role
from clt_core.ir.diagnostic import Diagnostic, Place, Severity
from clt_core.machine.record.edges import Edge
from clt_core.machine.record.geometry import footprint
from clt_core.machine.record.sites import stack_of

LOCAL = -1  # in place of a buffer's id: the core's own local buffer
WHOLE_CACHE = -2

ACTION_WIDTH = 3  # stamp, instance, end of its edges
ACCESS_WIDTH = 6  # action, access kind, buffer, offset, length, dimensions
REQUEST_WIDTH = 7  # action, request kind, buffer, offset, bytes, address, dimensions
_one_access, two_accesses = (struct.Struct(f"{rows * ACCESS_WIDTH}q").pack for rows in (1, 2))
_one_request = struct.Struct(f"{REQUEST_WIDTH}q").pack

Key = TypeVar("Key", bound=Hashable)
Label = tuple[ActionKind, str, str]  # kind, operation, pipe
SyncKey = tuple[str, str | int | tuple[str, str, int]]


class Numbering(dict[Key, int], Generic[Key]):
    """Gives each key the next number when it is first looked up. `by_number` is the way back."""

    def __init__(self, first: Iterable[Key] = ()) -> None:
        self.by_number = list(first)
        super().__init__((key, number) for number, key in enumerate(self.by_number))

    def __missing__(self, key: Key) -> int:
        number = self[key] = len(self)
        self.by_number.append(key)
        return number


class Stamp(NamedTuple):
    """What all actions of one sort at one site share. The site and the sync object are numbers, or -1."""

    label: Label
    site: int
    sync: int


class Stamps(dict[tuple[ActionKind, str, str, Site | None, SyncKey | int], int]):
    """Numbers the stamps, by kind, operation, pipe, site and sync object; the last may be a key or a number."""

    def __init__(self) -> None:
        self.by_number: list[Stamp] = []
        self.sites: list[Site] = []
        self.sync_objects: Numbering[SyncKey] = Numbering()

    def __missing__(self, key: tuple[ActionKind, str, str, Site | None, SyncKey | int]) -> int:
        kind, operation, pipe, site, sync = key
        site_id = -1 if site is None else self.site_id(site)
        sync_id = sync if isinstance(sync, int) else self.sync_objects[sync]
        number = self[key] = len(self.by_number)
        self.by_number.append(Stamp((kind, operation, pipe), site_id, sync_id))
        return number

    def site_id(self, site: Site) -> int:
        if site.id < 0 and site.point is not None:
            if site.caller is not None:
                self.site_id(site.caller)
            site.id = len(self.sites)
            self.sites.append(site)
        return site.id


class RequestKind(NamedTuple):
    transport: str
    verb: str
    payload: bool
    atomic: str = ""
    queue: str = ""
    wire: str = ""

    def role(self, *, in_wait: bool) -> Role:
        return "payload" if self.payload else "poll" if in_wait and self.verb == "read" else "control"


class Repeat(NamedTuple):
    """Part of a write that left the bytes as they were."""

    action: int
    buffer: int
    offset: int
    length: int


class Recorder:
    """Owns every action, edge, access and request of one execution, and how they are packed; and its diagnostics."""

    def __init__(self, address_bits: int, assumption_texts: dict[str, str]) -> None:
        self._address_mask = (1 << min(address_bits, 63)) - 1
        self._assumption_texts = assumption_texts
        self.count = 0
        self.actions = array("I")  # these four hold their rows end to end
        self.edges = array("Q")
        self.accesses = array("q")
        self.requests = array("q")
        self.stamps = Stamps()
        self.sites, self.site_id, self.sync_objects = self.stamps.sites, self.stamps.site_id, self.stamps.sync_objects
        self.access_kinds: Numbering[tuple[AccessMode, AccessPath, str]] = Numbering()  # the last is the detail
        self.request_kinds: Numbering[RequestKind] = Numbering()
        self.dimensions: Numbering[Dimensions] = Numbering([()])
        self.instances: list[Instance] = []
        self.relabelled: dict[int, tuple[ActionKind, int]] = {}
        self.withdrawn: set[int] = set()  # actions of passes that were undone; nothing refers to them
        self.repeats: list[Repeat] = []
        self.notes: list[Note] = []
        self.leftovers: list[Leftover] = []
        self.assumptions: dict[str, str] = {}
        self.incomplete = False
        self._diagnostics: dict[Hashable, Diagnostic] = {}
        self._occurrences: dict[Hashable, int] = {}

    # Writing

    def add_action(self, label: Label, instance: int, site: Site | None, sync: int, edges: list[Edge]) -> int:
        action = self.count
        self.count = action + 1
        self.edges.fromlist(edges)
        self.actions.fromlist([self.stamps[*label, site, sync], instance, len(self.edges)])
        return action

    def add_access(
        self,
        action: int,
        mode: AccessMode,
        path: AccessPath,
        buffer: int,
        offset: int,
        length: int,
        shape: Dimensions = (),
        detail: str = "",
    ) -> int:
        """Accesses come in the order of their actions. Returns the access's row."""
        dimensions = 0
        if shape:
            length, shape = footprint(length, shape)
            dimensions = self.dimensions[shape]
        kind = self.access_kinds[mode, path, detail]
        self.accesses.frombytes(_one_access(action, kind, buffer, offset, length, dimensions))
        return len(self.accesses) // ACCESS_WIDTH - 1

    def add_copy(
        self, action: int, source: int, start: int, target: int, offset: int, length: int, mode: AccessMode, detail: str
    ) -> None:
        """Both accesses of a move of one contiguous run, from `start` in one buffer to `offset` in another."""
        reads, writes = self.access_kinds["read", "dma", ""], self.access_kinds[mode, "dma", detail]
        rows = two_accesses(action, reads, source, start, length, 0, action, writes, target, offset, length, 0)
        self.accesses.frombytes(rows)

    def resize_access(self, row: int, length: int) -> None:
        self.accesses[row * ACCESS_WIDTH + 4] = length

    def add_request(
        self, action: int, kind: RequestKind, buffer: int, offset: int, size: int, address: int, shape: Dimensions = ()
    ) -> None:
        number, dimensions = self.request_kinds[kind], self.dimensions[shape]
        row = _one_request(action, number, buffer, offset, size, address & self._address_mask, dimensions)
        self.requests.frombytes(row)

    def add_instance(self, launch: int, rank: int, block: int, sub_block: int) -> Instance:
        self.instances.append(Instance(len(self.instances), launch, rank, block, sub_block))
        return self.instances[-1]

    def assume(self, name: str) -> None:
        if name not in self.assumptions:
            self.assumptions[name] = self._assumption_texts.get(name, name)

    def forget_sites(self) -> None:
        """Sites outlive an execution; their numbers must not."""
        for site in self.sites:
            site.id = -1

    # Reading

    def stamp_of(self, action: int) -> Stamp:
        return self.stamps.by_number[self.actions[action * ACTION_WIDTH]]

    def stamps_of(self, actions: Iterable[int]) -> list[int]:
        return [self.actions[action * ACTION_WIDTH] for action in actions]

    def label_of(self, action: int) -> Label:
        return self.stamp_of(action).label

    def instance_of(self, action: int) -> Instance:
        return self.instances[self.actions[action * ACTION_WIDTH + 1]]

    def site_of(self, action: int) -> Site | None:
        number = self.stamp_of(action).site
        return self.sites[number] if number >= 0 else None

    def sync_of(self, action: int) -> int:
        return self.stamp_of(action).sync

    def edges_of(self, action: int) -> Sequence[Edge]:
        end = (action + 1) * ACTION_WIDTH - 1
        return self.edges[self.actions[end - ACTION_WIDTH] if action else 0 : self.actions[end]]

    def accesses_of(self, action: int) -> Iterator[tuple[int, ...]]:
        """(access kind, buffer, offset, length, dimensions), each as a number."""
        rows = range(0, len(self.accesses), ACCESS_WIDTH)
        for at in rows[bisect_left(rows, action, key=self.accesses.__getitem__) :]:
            if self.accesses[at] != action:
                break
            yield tuple(self.accesses[at + 1 : at + ACCESS_WIDTH])

    # Diagnostics

    def place(self, who: Instance, site: Site | None, label: str = "") -> Place:
        if who.block < 0:
            return Place(label, who.launch, who.rank, pipe="host")
        return Place(label, who.launch, who.rank, who.block, who.sub_block, None, stack_of(site))

    def place_of(self, action: int, label: str = "") -> Place:
        place = self.place(self.instance_of(action), self.site_of(action), label)
        return attrs.evolve(place, pipe=self.label_of(action)[2])

    def report(
        self, code: str, message: str, places: tuple[Place, ...] = (), severity: Severity = "error", hint: str = ""
    ) -> None:
        """One diagnostic for each code and place in the kernel, however many cores get there."""
        key = (code, tuple(place.stack for place in places) or message)
        self._diagnostics.setdefault(key, Diagnostic(code, severity, message, places, hint=hint))
        self._occurrences[key] = self._occurrences.get(key, 0) + 1

    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return tuple(attrs.evolve(found, count=self._occurrences[key]) for key, found in self._diagnostics.items())


class CoreLog:
    """One core's pen in the record: who it is, the site whose operation is being carried out, and its actions."""

    __slots__ = ("actions", "recorder", "site", "who")

    site: Site

    def __init__(self, recorder: Recorder, who: Instance) -> None:
        self.recorder = recorder
        self.who = who
        self.actions = array("I")

    def add(self, stamp: int, edges: list[Edge]) -> int:
        recorder = self.recorder
        action = recorder.count
        recorder.count = action + 1
        recorder.edges.fromlist(edges)
        recorder.actions.fromlist([stamp, self.who.id, len(recorder.edges)])
        self.actions.append(action)
        return action

    def withdraw(self, position: int) -> array[int]:
        """Takes back the actions from this position on, and returns them."""
        withdrawn = self.actions[position:]
        del self.actions[position:]
        self.recorder.withdrawn.update(withdrawn)
        return withdrawn

    def report_unknown(self, code: str, message: str, hint: str = "") -> None:
        self.recorder.incomplete = True
        self.recorder.report(code, message, (self.recorder.place(self.who, self.site),), hint=hint)
