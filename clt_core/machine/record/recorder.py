"""The raw record of an execution, in flat arrays. Lowering turns it into the trace."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

import attrs

from clt_core.evaluator.contract import Site
from clt_core.ir.collective_trace import AccessMode, AccessPath, ActionKind, Dimensions, Instance, Leftover, Note
from clt_core.ir.diagnostic import Diagnostic, Place, Severity
from clt_core.machine.record.edges import Edge
from clt_core.machine.record.geometry import footprint
from clt_core.machine.record.sites import stack_of

LOCAL = -1  # in place of a buffer's id: the core's own local buffer
WHOLE_CACHE = -2

_ACTION_WIDTH = 5  # label, instance, site, sync object, end of its edges
_ACCESS_WIDTH = 6  # action, access kind, buffer, offset, length, dimensions
_REQUEST_WIDTH = 7  # action, request kind, buffer, offset, bytes, address, dimensions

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


class RequestKind(NamedTuple):
    transport: str
    verb: str
    payload: bool
    atomic: str = ""
    queue: str = ""
    wire: str = ""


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
        self._actions = array("i")
        self._edges = array("q")
        self._accesses = array("q")
        self._requests = array("q")
        self.labels: Numbering[Label] = Numbering()
        self.access_kinds: Numbering[tuple[AccessMode, AccessPath, str]] = Numbering()  # the last is the detail
        self.request_kinds: Numbering[RequestKind] = Numbering()
        self.dimensions: Numbering[Dimensions] = Numbering([()])
        self.sync_objects: Numbering[SyncKey] = Numbering()
        self.sites: list[Site] = []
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
        self._edges.fromlist(edges)  # type: ignore[arg-type]
        site_id = -1 if site is None else site.id if site.id >= 0 else self.site_id(site)
        self._actions.fromlist([self.labels[label], instance, site_id, sync, len(self._edges)])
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
        self._accesses.fromlist([action, self.access_kinds[mode, path, detail], buffer, offset, length, dimensions])
        return len(self._accesses) // _ACCESS_WIDTH - 1

    def resize_access(self, row: int, length: int) -> None:
        self._accesses[row * _ACCESS_WIDTH + 4] = length

    def add_request(
        self, action: int, kind: RequestKind, buffer: int, offset: int, size: int, address: int, shape: Dimensions = ()
    ) -> None:
        row = [action, self.request_kinds[kind], buffer, offset, size, address & self._address_mask]
        self._requests.fromlist([*row, self.dimensions[shape]])

    def add_instance(self, launch: int, rank: int, block: int, sub_block: int) -> Instance:
        self.instances.append(Instance(len(self.instances), launch, rank, block, sub_block))
        return self.instances[-1]

    def assume(self, name: str) -> None:
        if name not in self.assumptions:
            self.assumptions[name] = self._assumption_texts.get(name, name)

    def site_id(self, site: Site) -> int:
        if site.id < 0 and site.point is not None:
            if site.caller is not None:
                self.site_id(site.caller)
            site.id = len(self.sites)
            self.sites.append(site)
        return site.id

    def forget_sites(self) -> None:
        """Sites outlive an execution; their numbers must not."""
        for site in self.sites:
            site.id = -1

    # Reading

    def label_of(self, action: int) -> Label:
        return self.labels.by_number[self._actions[action * _ACTION_WIDTH]]

    def instance_of(self, action: int) -> Instance:
        return self.instances[self._actions[action * _ACTION_WIDTH + 1]]

    def site_of(self, action: int) -> Site | None:
        number = self._actions[action * _ACTION_WIDTH + 2]
        return self.sites[number] if number >= 0 else None

    def sync_of(self, action: int) -> int:
        return self._actions[action * _ACTION_WIDTH + 3]

    def edges_of(self, action: int) -> Sequence[Edge]:
        end = (action + 1) * _ACTION_WIDTH - 1
        return self._edges[self._actions[end - _ACTION_WIDTH] if action else 0 : self._actions[end]]  # type: ignore[return-value]

    def accesses_of(self, action: int) -> Iterator[tuple[int, ...]]:
        """(access kind, buffer, offset, length, dimensions), each as a number."""
        rows = range(0, len(self._accesses), _ACCESS_WIDTH)
        for at in rows[bisect_left(rows, action, key=self._accesses.__getitem__) :]:
            if self._accesses[at] != action:
                break
            yield tuple(self._accesses[at + 1 : at + _ACCESS_WIDTH])

    def action_columns(self) -> list[array[int]]:
        """The label, instance, site and sync object of every action."""
        return [self._actions[field::_ACTION_WIDTH] for field in range(4)]

    def edge_lists(self) -> Iterator[Sequence[Edge]]:
        """The edges into each action in turn."""
        start = 0
        for end in self._actions[_ACTION_WIDTH - 1 :: _ACTION_WIDTH]:
            yield self._edges[start:end]  # type: ignore[misc]
            start = end

    def access_columns(self) -> Iterator[array[int]]:
        """The action, access kind, buffer, offset, length and dimensions of every access, one column at a time."""
        return (self._accesses[field::_ACCESS_WIDTH] for field in range(_ACCESS_WIDTH))

    def request_columns(self) -> Iterator[array[int]]:
        """The action, request kind, buffer, offset, bytes, address and dimensions of every request."""
        return (self._requests[field::_REQUEST_WIDTH] for field in range(_REQUEST_WIDTH))

    def free_rows(self) -> None:
        """Once the trace is built, so that a large run does not hold both."""
        del self._actions[:], self._edges[:], self._accesses[:], self._requests[:]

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
        self.actions = array("i")

    def add(self, label: Label, sync: int, edges: list[Edge]) -> int:
        action = self.recorder.add_action(label, self.who.id, self.site, sync, edges)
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
