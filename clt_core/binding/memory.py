"""Every rank's regions: their sizes over all launches, their addresses, and what the host writes in them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import attrs

from clt_core.binding.address_space import AddressSpace
from clt_core.binding.arithmetic import ExpressionError
from clt_core.binding.contents import Builder
from clt_core.binding.item import Item
from clt_core.binding.launches import LaunchPlan
from clt_core.binding.scope import Scope
from clt_core.ir.bound_case import HostWrite, Region, Segment
from clt_core.support.yaml_input.spelling import brief, suggestion


@attrs.frozen
class View:
    """What a region's name stands for on one rank in one launch: the region itself, or part of another."""

    region: str
    offset: int
    size: int | None  # None: all the rest of the other region
    item: Item
    fixed: int | None = None
    heap: str | None = None


@attrs.define
class Allocation:
    size: int
    fixed: int | None
    item: Item | None = None  # None for a protocol's
    heap: str | None = None
    peer_address: int = 0
    init: list[Segment] = attrs.field(factory=list)


class Memory:
    """Owns every rank's regions, and what their names stand for in each launch."""

    def __init__(self, regions: Mapping[str, Item], plans: Sequence[LaunchPlan], space: AddressSpace) -> None:
        self.ranks = plans[0].context.numbers["ranks"]
        self._plans = plans
        self._space = space
        self._names = dict.fromkeys(regions)
        self._fixed_names: set[str] = set()
        self._allocations: dict[tuple[int, str], Allocation] = {}
        self._views = {
            (plan.number, rank): _views(regions, plan.scope(rank)) for plan in plans for rank in range(self.ranks)
        }
        self._views_vary = any(views != self._views[1, rank] for (_, rank), views in self._views.items())
        self.heaps: dict[str, list[str]] = {}
        self._measure()
        self._place()
        for plan in plans:
            plan.context.addresses = self

    def _measure(self) -> None:
        for (launch, rank), views in self._views.items():
            for name, view in views.items() if launch == 1 or self._views_vary else ():
                if view.region == name:
                    allocation = self._allocations.setdefault(
                        (rank, name), Allocation(0, view.fixed, view.item, view.heap)
                    )
                    allocation.size = max(allocation.size, view.size or 0)
                    if (allocation.fixed, allocation.heap) != (view.fixed, view.heap):
                        raise view.item.error("a region cannot move between launches; give it one `address`")

    def _place(self) -> None:
        self._allocations = dict(sorted(self._allocations.items()))  # the order of a file's keys changes nothing
        self._space.expect([allocation.size for allocation in self._allocations.values()])
        for step in (self._reserve, self._allocate):
            for (rank, name), allocation in self._allocations.items():
                try:
                    step(rank, name, allocation)
                except ExpressionError as error:
                    assert allocation.item is not None
                    raise allocation.item.error(str(error)) from None

    def _reserve(self, rank: int, name: str, allocation: Allocation) -> None:
        if allocation.fixed is not None:
            self._space.reserve(name, rank, allocation.fixed, allocation.size)
            self._fixed_names.add(name)

    def _allocate(self, rank: int, name: str, allocation: Allocation) -> None:
        if allocation.heap is None:
            allocation.peer_address = self._space.allocate(name, allocation.size)
        elif allocation.heap not in self.heaps:
            self._allocate_heap(allocation.heap)

    def _allocate_heap(self, heap: str) -> None:
        """Each region gets the room that any rank needs for it, so that one offset finds it on every rank."""
        members = {key: allocation for key, allocation in self._allocations.items() if allocation.heap == heap}
        sizes: dict[str, int] = {}
        for (_, name), allocation in members.items():
            sizes[name] = max(sizes.get(name, 0), allocation.size)
        self.heaps[heap] = sorted(sizes)
        for rank in range(self.ranks):
            addresses = self._space.allocate_together(heap, [sizes[name] for name in self.heaps[heap]])
            for name, address in zip(self.heaps[heap], addresses):
                if (rank, name) in members:
                    members[rank, name].peer_address = address

    def add(self, rank: int, name: str, size: int, fixed: int | None) -> None:
        """A zeroed region of a protocol's."""
        if (rank, name) in self._allocations or name in self._views[1, rank]:
            raise ExpressionError(f"the protocol needs the region name {brief(name)}; rename the case's region")
        allocation = Allocation(size, fixed, init=[Segment("fill", 0, size, b"\0")] if size else [])
        self._reserve(rank, name, allocation)
        self._allocate(rank, name, allocation)
        self._names[name] = None
        self._allocations[rank, name] = allocation

    def has(self, region: str) -> bool:
        return region in self._names

    def exists(self, rank: int, name: str, launch: int) -> bool:
        return name in self._views[launch, rank] or (rank, name) in self._allocations

    def locate(self, launch: int, rank: int, name: str) -> tuple[str, int, int]:
        """The region behind a name, with the offset and the size that the name has in this launch."""
        if not 0 <= rank < self.ranks:
            raise ExpressionError(f"there is no rank {rank}; ranks run from 0 to {self.ranks - 1}")
        if view := self._views[launch, rank].get(name):
            return view.region, view.offset, view.size or 0
        if allocation := self._allocations.get((rank, name)):
            return name, 0, allocation.size
        if name in self._names:
            raise ExpressionError(f"rank {rank} has no region {brief(name)}, because its `when` is false there")
        raise ExpressionError(f"there is no region {brief(name)}; {suggestion(name, self._names)}")

    def allocation(self, rank: int, region: str) -> Allocation:
        return self._allocations[rank, region]

    def address(self, launch: int, rank: int, name: str, seen_from: int) -> int:
        region, offset, _ = self.locate(launch, rank, name)
        allocation = self._allocations[rank, region]
        return offset + (allocation.fixed if allocation.fixed and seen_from == rank else allocation.peer_address)

    def launch_of(self, scope: Scope) -> int:
        """The launch whose regions a value sees. Where all have the same, the value holds for all."""
        return scope.context.number("launch") if self._views_vary else 1

    def resolve(self, scope: Scope, region: str, rank: int | None) -> int:
        launch = self.launch_of(scope)
        owner = scope.rank if rank is None else rank
        # Only a fixed address differs by who looks; not asking otherwise lets all ranks share one table.
        is_fixed = self._fixed_names and self.locate(launch, owner, region)[0] in self._fixed_names
        return self.address(launch, owner, region, scope.rank if is_fixed else -1)

    def initialise(self) -> dict[tuple[int, int], tuple[HostWrite, ...]]:
        """Evaluate every `init`. Returns what each (launch, rank) has its host write, beyond the initial contents."""
        writes: dict[tuple[int, int], tuple[HostWrite, ...]] = {}
        for rank in range(self.ranks):
            seen: set[tuple[str, str]] = set()
            initial: dict[str, list[Segment]] = {}
            for plan in self._plans:
                if plan.number > 1 and not self._views_vary:  # no region is new, so launches may well write the same
                    writes[plan.number, rank] = self._rewrites(plan, rank, seen)
                    continue
                later = []
                for write, is_initial in self._writes(plan, rank, seen):
                    if is_initial:
                        initial.setdefault(write.region, []).append(write.segment)
                    else:
                        later.append(write)
                writes[plan.number, rank] = tuple(later)
            for region, segments in initial.items():
                self._allocations[rank, region].init[:0] = segments  # under what protocols wrote
        return writes

    def _rewrites(self, plan: LaunchPlan, rank: int, seen: set[tuple[str, str]]) -> tuple[HostWrite, ...]:
        return plan.scope(rank).once(
            ("rewrites", plan.is_first_piece), lambda: tuple(write for write, _ in self._writes(plan, rank, seen))
        )

    def _writes(self, plan: LaunchPlan, rank: int, seen: set[tuple[str, str]]) -> Iterator[tuple[HostWrite, bool]]:
        scope = plan.scope(rank)
        views = self._views[plan.number, scope.rank]
        for name in sorted(views, key=lambda name: views[name].region != name):  # aliases lie over their regions
            view = views[name]
            init, is_new = view.item.get("init"), (name, view.region) not in seen
            seen.add((name, view.region))
            if init is None:
                continue
            is_own = view.region == name
            rewritten = scope.flag(view.item.get("rewrite"))
            build = Builder("all" if is_new or rewritten else "inputs").region
            whole = self._allocations[rank, name].size if is_own else view.size
            block = scope.once(
                (init, view.size, whole, is_new, rewritten), partial(build, init, scope, view.size, whole)
            )
            for segment in block.segments:
                is_input = segment.kind == "input"
                if plan.is_first_piece if is_input else is_new or rewritten:
                    # A region that only later launches use is still ready before any rank starts.
                    is_initial = plan.number == 1 or is_new and is_own and not is_input
                    placed = attrs.evolve(segment, offset=view.offset + segment.offset) if view.offset else segment
                    yield HostWrite(view.region, placed), is_initial

    def regions(self) -> tuple[Region, ...]:
        tables: dict[bytes, bytes] = {}  # equal tables become one object, however each rank came by its own
        return tuple(
            Region(
                name,
                rank,
                allocation.size,
                allocation.fixed or allocation.peer_address,
                allocation.peer_address,
                tuple(attrs.evolve(part, data=tables.setdefault(part.data, part.data)) for part in allocation.init),
                allocation.heap,
            )
            for (rank, name), allocation in sorted(self._allocations.items(), key=lambda entry: entry[0][0])
        )


def _views(regions: Mapping[str, Item], scope: Scope) -> dict[str, View]:
    def declared() -> dict[str, View]:
        views = {name: scope.once(item, partial(_view, name, item, scope)) for name, item in regions.items()}
        present = {name: view for name, view in views.items() if view}
        return {name: _through_alias(name, view, present) for name, view in present.items()}

    return scope.once(("views",), declared)


def _view(name: str, item: Item, scope: Scope) -> View | None:
    item = scope.chosen(item)
    if not scope.flag(item.get("when"), True):
        return None
    size = scope.integer(item["size"]) if "size" in item.fields else None
    heap = scope.text(item["heap"]) if "heap" in item.fields else None
    if heap and item.fields.keys() & {"alias", "address"}:
        raise item["heap"].error("the heap places this region, so it can have no `alias` or `address`; keep one")
    if alias := item.get("alias"):
        if "address" in item.fields:
            raise item["address"].error("an alias lies where its region does; remove `address`")
        if scope.text(alias) == name:
            raise alias.error("a region cannot be an alias of itself; name another")
        return View(scope.text(alias), scope.integer(item["offset"]) if "offset" in item.fields else 0, size, item)
    if "offset" in item.fields:
        raise item["offset"].error("`offset` places an alias in its region; add `alias`, or remove it")
    if size is None:
        if "init" not in item.fields:
            raise item.error("a region needs a `size`, or an `init` that has one")
        size = Builder("nothing").region(item["init"], scope, None).size
    scope.context.budget.check("region_size", size, item)
    return View(name, 0, size, item, scope.integer(item["address"], 1) if "address" in item.fields else None, heap)


def _through_alias(name: str, view: View, views: Mapping[str, View]) -> View:
    if view.region == name:
        return view
    target = views.get(view.region)
    if target is None:
        raise view.item["alias"].error(f"there is no region {brief(view.region)}; {suggestion(view.region, views)}")
    if target.region != view.region:
        raise view.item["alias"].error(f"{view.region!r} is an alias too; name the region that holds the bytes")
    room = (target.size or 0) - view.offset
    size = max(room, 0) if view.size is None else view.size
    if size > room:
        raise view.item.error(f"ends at byte {view.offset + size} of {view.region!r}, which has {target.size}")
    return attrs.evolve(view, size=size)
