"""The raw record of a run, in flat arrays. Lowering turns it into the trace."""

from __future__ import annotations

from array import array
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar, get_args

import attrs

from clt_core.evaluator.contract import Loop, Site
from clt_core.ir.collective_trace import ActionKind, Dimensions, EdgeKind, Instance, Leftover, Note
from clt_core.ir.diagnostic import Diagnostic, Frame, Place, Severity

EDGE_KINDS: tuple[EdgeKind, ...] = get_args(EdgeKind)
# An edge is stored with its target as `source << EDGE_SHIFT | kind << 1 | finished`.
EDGE_SHIFT = 4
EDGE_MASK = (1 << EDGE_SHIFT) - 1
FINISHED = 1
ISSUE = EDGE_KINDS.index("program") << 1
COMPLETION = ISSUE | FINISHED
SYNC = EDGE_KINDS.index("sync") << 1 | FINISHED
DATA = EDGE_KINDS.index("data") << 1

ACTION_WIDTH = 5  # label, instance, site, sync object, end of its edges
ACCESS_WIDTH = 6  # action, manner, buffer, offset, length, dimensions
REQUEST_WIDTH = 7  # action, sort, buffer, offset, bytes, address, dimensions
LOCAL = -1  # the buffer id of a core's own local buffer
WHOLE_CACHE = -2

Key = TypeVar("Key", bound=Hashable)


class Numbering(dict[Key, int], Generic[Key]):
    """Gives each key the next number when it is first looked up."""

    def __missing__(self, key: Key) -> int:
        number = self[key] = len(self)
        return number


@attrs.frozen
class SiteInfo:
    loops: tuple[tuple[Site, Loop], ...]  # around the instruction, through all its callers, innermost first
    tags: tuple[str, ...]


def site_info(site: Site) -> SiteInfo:
    if site.info is None:
        if site.caller is None or site.point is None:
            site.info = SiteInfo((), ())
        else:
            outer = site_info(site.caller)
            own = tuple((site.caller, loop) for loop in site.point.loops)
            site.info = SiteInfo(own + outer.loops, site.point.tags + outer.tags)
    return site.info  # type: ignore[no-any-return]


def stack_of(site: Site | None) -> tuple[Frame, ...]:
    frames = []
    while site is not None and site.point is not None:
        frames.append(site.point.frame)
        site = site.caller
    return tuple(frames)


class Recorder:
    def __init__(self, address_bits: int) -> None:
        self._address_mask = (1 << min(address_bits, 63)) - 1
        self.count = 0
        self.actions = array("i")
        self.edges = array("q")
        self.accesses = array("q")
        self.requests = array("q")
        self.sorts: Numbering[tuple[str, str, bool, str, str, str]] = Numbering()  # as the keywords of `request`
        self.labels: Numbering[tuple[ActionKind, str, str]] = Numbering()  # kind, operation, pipe
        self.manners: Numbering[tuple[str, str, str]] = Numbering()  # mode, path, detail
        self.dimensions: Numbering[Dimensions] = Numbering({(): 0})
        self.sync_objects: Numbering[tuple[str, str | int | tuple[str, str, int]]] = Numbering()
        self.sites: list[Site] = []
        self.instances: list[Instance] = []
        self.relabelled: dict[int, tuple[ActionKind, int]] = {}
        self.notes: list[Note] = []
        self.leftovers: list[Leftover] = []
        self.assumptions: dict[str, str] = {}
        self.incomplete = False
        self._diagnostics: dict[Hashable, Diagnostic] = {}
        self._repeats: dict[Hashable, int] = {}

    def add(self, label: int, instance: int, site: Site | None, sync: int, edges: Iterable[int]) -> int:
        action = self.count
        self.count = action + 1
        self.edges.extend(edges)
        site_id = -1 if site is None else site.id if site.id >= 0 else self.site_id(site)
        self.actions.extend((label, instance, site_id, sync, len(self.edges)))
        return action

    def request(
        self,
        action: int,
        buffer: int,
        offset: int,
        size: int,
        address: int,
        dimensions: int = 0,
        *,
        transport: str = "ldst",
        verb: str,
        payload: bool,
        atomic: str = "",
        queue: str = "",
        wire: str = "",
    ) -> None:
        sort = self.sorts[transport, verb, payload, atomic, queue, wire]
        self.requests.fromlist([action, sort, buffer, offset, size, address & self._address_mask, dimensions])

    def site_id(self, site: Site) -> int:
        if site.id < 0 and site.point is not None:
            if site.caller is not None:
                self.site_id(site.caller)
            site.id = len(self.sites)
            self.sites.append(site)
        return site.id

    def forget_sites(self) -> None:
        """Sites outlive a run that starts again; their numbers must not."""
        for site in self.sites:
            site.id = -1

    def add_instance(self, launch: int, rank: int, block: int, sub_block: int) -> int:
        self.instances.append(Instance(len(self.instances), launch, rank, block, sub_block))
        return len(self.instances) - 1

    def instance_of(self, action: int) -> int:
        return self.actions[action * ACTION_WIDTH + 1]

    def site_of(self, action: int) -> Site | None:
        number = self.actions[action * ACTION_WIDTH + 2]
        return self.sites[number] if number >= 0 else None

    def place(self, instance: int, site: Site | None, label: str = "", pipe: str | None = None) -> Place:
        who = self.instances[instance]
        if who.block < 0:
            return Place(label, who.launch, who.rank, pipe="host")
        return Place(label, who.launch, who.rank, who.block, who.sub_block, pipe, stack_of(site))

    def place_of(self, action: int, label: str = "") -> Place:
        return self.place(self.instance_of(action), self.site_of(action), label)

    def report(
        self, code: str, message: str, places: tuple[Place, ...] = (), severity: Severity = "error", hint: str = ""
    ) -> None:
        """One diagnostic for each code and place in the kernel, however many cores get there."""
        key = (code, tuple(place.stack for place in places) or message)
        self._diagnostics.setdefault(key, Diagnostic(code, severity, message, places, hint=hint))
        self._repeats[key] = self._repeats.get(key, 0) + 1

    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return tuple(attrs.evolve(found, count=self._repeats[key]) for key, found in self._diagnostics.items())
