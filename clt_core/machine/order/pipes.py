"""A core's pipes: which operations are held up, and what the hardware's rules order each one after."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from clt_core.errors import IntrinsicFault
from clt_core.evaluator.contract import Site
from clt_core.ir.collective_trace import ActionKind
from clt_core.machine.order.happens_before import LANE_MASK, NOTHING_FENCED, Fenced, Learnt, Moment, Operation, Ordering
from clt_core.machine.record.edges import AFTER_FINISH, AFTER_START, AFTER_SYNC, NO_EDGE, SHIFT, Edge
from clt_core.machine.record.recorder import CoreLog, SyncKey
from clt_core.plugin.dialect import Dialect

Step = Callable[..., str | None]
"""Carries out an operation, or returns what it is waiting for."""

SomeOperation = TypeVar("SomeOperation", bound=Operation)


class Queued(NamedTuple):
    """An operation on a blocked pipe. It keeps the scalar pipe's state as it was at issue."""

    step: Step
    arguments: tuple[Any, ...]
    site: Site
    head: Edge
    fenced: Fenced
    learnt: Learnt | None


class Pipe:
    __slots__ = (
        "accessed", "fenced", "head", "in_order", "inherited", "lane", "linked", "name", "open", "queue", "waiting_for"
    )  # fmt: skip

    def __init__(self, name: str, in_order: bool) -> None:
        self.name = name
        self.in_order = in_order
        self.head = NO_EDGE  # what the next operation starts after
        self.linked = NO_EDGE  # the scalar edge that `head` already implies
        self.open: list[Edge] = []  # finishing these finishes all earlier work
        self.fenced: Fenced = NOTHING_FENCED
        self.inherited: Fenced = NOTHING_FENCED  # the scalar pipe's, when that was last merged into `fenced`
        self.lane = -1  # its place in a Fenced, once it has accessed global memory
        self.accessed = False  # it has started an Operation since its last barrier
        self.queue: deque[Queued] | None = None
        self.waiting_for = ""


class Token:
    """An event or a release on `pipe`. While it is queued, its `edge` is NO_EDGE."""

    __slots__ = ("edge", "fenced", "pipe")

    edge: Edge
    fenced: Fenced
    pipe: Pipe


class SavedOrder(NamedTuple):
    pipes: list[tuple[Pipe, Edge, Edge, list[Edge], Fenced, bool]]
    events: dict[tuple[str, str, int], list[Token]]
    releases: list[tuple[int, dict[Pipe, Token]]]
    learnt: Learnt | None


class Pipes(dict[str, Pipe]):
    """Owns the order within one core, and what the core has `learnt` of others. A pipe is made when first used."""

    __slots__ = (
        "_dialect", "_gathered", "_stamps", "events", "held", "learnt", "log", "ordering", "releases", "scalar"
    )  # fmt: skip

    def __init__(self, dialect: Dialect, log: CoreLog, ordering: Ordering, learnt: Learnt | None) -> None:
        self._dialect = dialect
        self.log = log
        self._stamps = log.recorder.stamps
        self.ordering = ordering
        self.learnt = learnt
        self.scalar = self[dialect.scalar_pipe]
        self.held = 0  # operations in the queues
        self._gathered: list[Moment] = []  # cross-core signals that a pipe has taken, for the core to learn of
        self.events: defaultdict[tuple[str, str, int], list[Token]] = defaultdict(list)
        self.releases: defaultdict[int, dict[Pipe, Token]] = defaultdict(dict)  # each pipe's latest, by lock

    def __missing__(self, name: str) -> Pipe:
        if name not in self._dialect.pipes.values():
            raise IntrinsicFault(f"{self._dialect.id} has no pipe {name}")
        pipe = self[name] = Pipe(name, name in self._dialect.in_order_pipes)
        return pipe

    # Issue

    def submit(self, pipe: Pipe, step: Step, arguments: tuple[Any, ...]) -> None:
        if not pipe.queue:
            obstacle = step(pipe, *arguments)
            if obstacle is None:
                if self.held or self._gathered:
                    self.drain()
                return
            pipe.waiting_for = obstacle
            pipe.queue = deque()
        pipe.queue.append(Queued(step, arguments, self.log.site, self.scalar.head, self.scalar.fenced, self.learnt))
        self.held += 1

    def drain(self) -> None:
        """Run whatever is no longer held up."""
        while self.held and any(self._advance(pipe) for pipe in list(self.values()) if pipe.queue):
            pass
        if self._gathered:
            self.learn(self._gathered)
            self._gathered = []

    def _advance(self, pipe: Pipe) -> bool:
        scalar, held = self.scalar, self.held
        while pipe.queue:
            queued = pipe.queue[0]
            now = scalar.head, scalar.fenced, self.learnt
            self.log.site = queued.site
            if pipe is not scalar:
                scalar.head, scalar.fenced, self.learnt = queued.head, queued.fenced, queued.learnt
            obstacle = queued.step(pipe, *queued.arguments)
            if pipe is not scalar:
                scalar.head, scalar.fenced, self.learnt = now
            if obstacle is not None:
                pipe.waiting_for = obstacle
                break
            pipe.queue.popleft()
            self.held -= 1
        return self.held < held

    # Recording

    def start(
        self,
        pipe: Pipe,
        kind: ActionKind,
        operation: str,
        edges: list[Edge],
        sync: SyncKey | int = -1,
        finishes: bool = False,
    ) -> int:
        """An operation that starts in the pipe's order. If it `finishes`, later ones also wait for its end."""
        head, issue = pipe.head, self.scalar.head
        if head != NO_EDGE:
            edges.append(head)
        if pipe.linked != issue and pipe is not self.scalar:
            pipe.linked = issue
            edges.append(issue)
        log = self.log
        action = log.add(self._stamps[kind, operation, pipe.name, log.site, sync], edges)
        finished = action << SHIFT | AFTER_FINISH
        pipe.head = finished if finishes or pipe.in_order else action << SHIFT | AFTER_START
        if pipe.open and pipe.open[-1] == head:
            pipe.open[-1] = finished
        else:
            pipe.open.append(finished)
        return action

    def _join(self, pipe: Pipe, stamp: int, edges: list[Edge], token: Token) -> Token:
        """An operation that executes once the pipe's earlier work has finished, and holds up nothing itself."""
        scalar = self.scalar
        edges += pipe.open
        if not pipe.open or (pipe.linked != scalar.head and pipe is not scalar):
            edges.append(scalar.head)
        action = self.log.add(stamp, edges)
        pipe.open = [action << SHIFT | AFTER_FINISH]
        fenced = pipe.fenced if pipe.inherited is scalar.fenced else self.inherit(pipe)
        if pipe.accessed:
            fenced += action - (fenced >> pipe.lane & LANE_MASK) << pipe.lane
        token.edge, token.fenced, token.pipe = action << SHIFT | AFTER_SYNC, fenced, pipe
        return token

    def stamp(self, operation: str, pipe: str, sync: SyncKey | int) -> int:
        """For an operation at the current site that only orders others."""
        return self._stamps["barrier", operation, pipe, self.log.site, sync]

    # Happens-before

    def inherit(self, pipe: Pipe) -> Fenced:
        """What the scalar pipe knew to be finished when it issued an operation, the operation knows too."""
        known = pipe.inherited = self.scalar.fenced
        pipe.fenced = self.ordering.merged(known, pipe.fenced) if pipe.fenced else known
        return pipe.fenced

    def moment(self, pipe: Pipe, action: int) -> Moment:
        who = self.log.who
        return Moment(action, who.id, who.rank, who.launch, self.inherit(pipe), self.scalar.head >> SHIFT, self.learnt)

    def next_operation(self, pipe: Pipe, kind: type[SomeOperation]) -> SomeOperation:
        """The access of global memory that the core's very next action makes."""
        who, scalar, action = self.log.who, self.scalar, self.log.recorder.count
        fenced = pipe.fenced if pipe.inherited is scalar.fenced else self.inherit(pipe)
        operation = kind(action, who.id, who.rank, who.launch, fenced, scalar.head >> SHIFT, self.learnt)
        operation.seen_by = operation.lane = None
        if pipe is not scalar:
            if pipe.lane < 0:
                pipe.lane = self.ordering.lane_of(pipe.name)
            operation.lane, pipe.accessed = pipe.lane, True
        return operation

    def learn(self, moments: Sequence[Moment]) -> None:
        self.learnt = self.ordering.learn(self.learnt, moments)

    def precede(self, operation: Operation, moments: Sequence[Moment]) -> None:
        """An operation that has been made turns out to come after these."""
        operation.learnt = self.ordering.learn(operation.learnt, moments)

    def learn_when_issuing(self, gathered: Moment) -> None:
        """A queued operation runs on an old copy of `learnt`, so this waits until the queues have been served."""
        self._gathered.append(gathered)

    # Undoing a pass of a wait

    def save(self) -> SavedOrder:
        """Only while no operation is queued."""
        return SavedOrder(
            [(pipe, pipe.head, pipe.linked, pipe.open.copy(), pipe.fenced, pipe.accessed) for pipe in self.values()],
            {key: tokens.copy() for key, tokens in self.events.items() if tokens},
            [(lock, tokens.copy()) for lock, tokens in self.releases.items()],
            self.learnt,
        )

    def has_same_events(self, saved: SavedOrder) -> bool:
        if not saved.events:
            return not any(self.events.values())
        raised = {key: len(tokens) for key, tokens in self.events.items() if tokens}
        return raised == {key: len(tokens) for key, tokens in saved.events.items()}

    def restore(self, saved: SavedOrder) -> None:
        for pipe in self.values():
            pipe.head, pipe.linked, pipe.open, pipe.accessed = NO_EDGE, NO_EDGE, [], False
            pipe.fenced = pipe.inherited = NOTHING_FENCED
        for pipe, head, linked, edges, fenced, accessed in saved.pipes:
            pipe.head, pipe.linked, pipe.open, pipe.fenced, pipe.accessed = head, linked, edges.copy(), fenced, accessed
        self.events.clear()
        for key, tokens in saved.events.items():
            self.events[key] = tokens.copy()
        self.releases.clear()
        for lock, latest in saved.releases:
            self.releases[lock] = latest.copy()
        self.learnt = saved.learnt

    # Steps

    def barrier(self, pipe: Pipe) -> None:
        stamp = self.stamp("fence" if pipe is self.scalar else "barrier", pipe.name, ("pipeline_barrier", pipe.name))
        pipe.fenced = self._join(pipe, stamp, [], Token()).fenced
        pipe.head, pipe.linked, pipe.accessed = pipe.open[0], self.scalar.head, False

    def barrier_all(self, scalar: Pipe, operation: str, stamp: int = -1) -> str | None:
        if self.held:
            for pipe in self.values():
                if pipe.queue and pipe is not scalar:
                    return f"pipe {pipe.name}, which waits for {pipe.waiting_for}"
        edges = [] if scalar.open else [scalar.head]
        fenced, action = scalar.fenced, self.log.recorder.count
        for pipe in self.values():
            if pipe.open:
                edges += pipe.open
                if pipe.fenced and pipe.fenced is not scalar.fenced and pipe is not scalar:
                    fenced = self.ordering.merged(fenced, pipe.fenced)
                if pipe.accessed:
                    fenced += action - (fenced >> pipe.lane & LANE_MASK) << pipe.lane
                pipe.head, pipe.open, pipe.accessed = NO_EDGE, [], False
                pipe.fenced = pipe.inherited = NOTHING_FENCED
        self.log.add(stamp if stamp >= 0 else self.stamp(operation, scalar.name, ("pipeline_barrier", "all")), edges)
        scalar.fenced = fenced
        scalar.head = action << SHIFT | AFTER_FINISH
        return None

    def set_event(self, pipe: Pipe, key: tuple[str, str, int]) -> None:
        """`key` is the source pipe, the destination pipe and the event's id."""
        stamp = self.stamp("set_event", pipe.name, ("pipeline_event", key))
        self.events[key].append(self._join(pipe, stamp, [], Token()))

    def wait_event(self, pipe: Pipe, key: tuple[str, str, int]) -> str | None:
        raised = self.events[key]
        if not raised:
            return f"event {key[2]} from pipe {key[0]} to pipe {pipe.name}"
        self._block_on(pipe, "wait_event", ("pipeline_event", key), [raised.pop(0)])
        return None

    def _block_on(self, pipe: Pipe, operation: str, sync: SyncKey, tokens: list[Token]) -> None:
        edges = []
        for token in tokens:
            edges.append(token.edge)
            pipe.fenced = self.ordering.merged(token.fenced, pipe.fenced)
        self.start(pipe, "barrier", operation, edges, sync, True)

    def earlier_releases(self, pipe: Pipe, lock: int) -> list[Token]:
        """A release on the same pipe orders nothing, so only the other pipes' count."""
        return [token for token in self.releases[lock].values() if token.pipe is not pipe]

    def new_release(self, pipe: Pipe, lock: int) -> Token:
        token = self.releases[lock][pipe] = Token()
        token.edge, token.fenced, token.pipe = NO_EDGE, NOTHING_FENCED, pipe
        return token

    def get_lock(self, pipe: Pipe, lock: int, releases: list[Token]) -> str | None:
        if self.held and any(token.edge == NO_EDGE for token in releases):
            return f"the release of buffer lock {lock}"
        self._block_on(pipe, "get_lock", ("buffer_lock", lock), releases)
        return None

    def release_lock(self, pipe: Pipe, lock: int, token: Token, releases: list[Token]) -> str | None:
        if self.held and any(earlier.edge == NO_EDGE for earlier in releases):
            return f"an earlier release of buffer lock {lock}"
        stamp = self.stamp("release_lock", pipe.name, ("buffer_lock", lock))
        self._join(pipe, stamp, [earlier.edge for earlier in releases], token)
        for earlier in releases:
            token.fenced = self.ordering.merged(token.fenced, earlier.fenced)
        return None

    def signal(self, pipe: Pipe, sync: int) -> Moment:
        token = self._join(pipe, self.stamp("signal_cores", pipe.name, sync), [], Token())
        moment = self.moment(pipe, token.edge >> SHIFT)
        moment.fenced = token.fenced
        return moment
