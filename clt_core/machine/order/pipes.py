"""A core's pipes: which operations are held up, and what the hardware's rules order each one after."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from clt_core.errors import IntrinsicFault
from clt_core.evaluator.contract import Site
from clt_core.ir.collective_trace import ActionKind
from clt_core.machine.order.happens_before import (
    NOTHING_FENCED,
    Fenced,
    Learnt,
    Moment,
    Operation,
    Ordering,
    merge_fenced,
)
from clt_core.machine.record.edges import NO_EDGE, Edge, after_finish, after_start, after_sync, source_of
from clt_core.machine.record.recorder import CoreLog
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
    __slots__ = ("accessed", "fenced", "head", "in_order", "linked", "name", "open", "queue", "waiting_for")

    def __init__(self, name: str, in_order: bool) -> None:
        self.name = name
        self.in_order = in_order
        self.head = NO_EDGE  # what the next operation starts after
        self.linked = NO_EDGE  # the scalar edge that `head` already implies
        self.open: list[Edge] = []  # finishing these finishes all earlier work
        self.fenced: Fenced = NOTHING_FENCED
        self.accessed = False  # it has started an Operation since its last barrier
        self.queue: deque[Queued] | None = None
        self.waiting_for = ""


class Token:
    """An event or a release, which may still be queued. `edge` is set once it has executed."""

    __slots__ = ("edge", "fenced")

    def __init__(self) -> None:
        self.edge = NO_EDGE
        self.fenced = NOTHING_FENCED


class SavedOrder(NamedTuple):
    pipes: list[tuple[Pipe, Edge, Edge, list[Edge], Fenced, bool]]
    events: dict[tuple[str, str, int], list[Token]]
    releases: dict[tuple[int, str], Token]
    learnt: Learnt | None


class Pipes(dict[str, Pipe]):
    """Owns the order within one core, and what the core has `learnt` of others. A pipe is made when first used."""

    def __init__(self, dialect: Dialect, log: CoreLog, ordering: Ordering, learnt: Learnt | None) -> None:
        self._dialect = dialect
        self._log = log
        self._syncs = log.recorder.sync_objects
        self._ordering = ordering
        self.learnt = learnt
        self.scalar = self[dialect.scalar_pipe]
        self.held = 0  # operations in the queues
        self._gathered: list[Moment] = []  # cross-core signals that a pipe has taken, for the core to learn of
        self._events: dict[tuple[str, str, int], list[Token]] = {}
        self._releases: dict[int, dict[str, Token]] = {}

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
        pipe.queue.append(Queued(step, arguments, self._log.site, self.scalar.head, self.scalar.fenced, self.learnt))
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
            self._log.site = queued.site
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
        self, pipe: Pipe, kind: ActionKind, operation: str, edges: list[Edge], sync: int = -1, finishes: bool = False
    ) -> int:
        """An operation that starts in the pipe's order. If it `finishes`, later ones also wait for its end."""
        head, issue = pipe.head, self.scalar.head
        if head != NO_EDGE:
            edges.append(head)
        if pipe.linked != issue and pipe is not self.scalar:
            pipe.linked = issue
            edges.append(issue)
        action = self._log.add((kind, operation, pipe.name), sync, edges)
        finished = after_finish(action)
        pipe.head = finished if finishes or pipe.in_order else after_start(action)
        if pipe.open and pipe.open[-1] == head:
            pipe.open[-1] = finished
        else:
            pipe.open.append(finished)
        return action

    def _join(self, pipe: Pipe, operation: str, sync: int, edges: list[Edge]) -> tuple[int, Fenced]:
        """An operation that executes once the pipe's earlier work has finished, and holds up nothing itself."""
        issue = self.scalar.head
        edges += pipe.open
        if not pipe.open or (pipe.linked != issue and pipe is not self.scalar):
            edges.append(issue)
        action = self._log.add(("barrier", operation, pipe.name), sync, edges)
        pipe.open = [after_finish(action)]
        fenced = merge_fenced(pipe.fenced, self.scalar.fenced) if pipe.fenced else self.scalar.fenced
        return action, {**fenced, pipe.name: action} if pipe.accessed else fenced

    # Happens-before

    def moment(self, pipe: Pipe, action: int) -> Moment:
        who, scalar = self._log.who, self.scalar
        fenced = merge_fenced(pipe.fenced, scalar.fenced) if pipe.fenced else scalar.fenced
        return Moment(action, who.id, who.rank, who.launch, fenced, source_of(scalar.head), self.learnt)

    def next_operation(self, pipe: Pipe, kind: type[SomeOperation]) -> SomeOperation:
        """The access of global memory that the core's very next action makes."""
        who, scalar, action = self._log.who, self.scalar, self._log.recorder.count
        fenced = merge_fenced(pipe.fenced, scalar.fenced) if pipe.fenced else scalar.fenced
        operation = kind(action, who.id, who.rank, who.launch, fenced, source_of(scalar.head), self.learnt)
        operation.pipe, operation.seen_by = None if pipe is scalar else pipe.name, None
        pipe.accessed = pipe is not scalar
        return operation

    def learn(self, moments: Sequence[Moment]) -> None:
        self.learnt = self._ordering.learn(self.learnt, moments)

    def precede(self, operation: Operation, moments: Sequence[Moment]) -> None:
        """An operation that has been made turns out to come after these."""
        operation.learnt = self._ordering.learn(operation.learnt, moments)

    def learn_when_issuing(self, gathered: Moment) -> None:
        """A queued operation runs on an old copy of `learnt`, so this waits until the queues have been served."""
        self._gathered.append(gathered)

    # Undoing a pass of a wait

    def save(self) -> SavedOrder:
        """Only while no operation is queued."""
        return SavedOrder(
            [(pipe, pipe.head, pipe.linked, pipe.open.copy(), pipe.fenced, pipe.accessed) for pipe in self.values()],
            {key: tokens.copy() for key, tokens in self._events.items() if tokens},
            {(lock, name): token for lock, tokens in self._releases.items() for name, token in tokens.items()},
            self.learnt,
        )

    def has_same_events(self, saved: SavedOrder) -> bool:
        raised = {key: len(tokens) for key, tokens in self._events.items() if tokens}
        return raised == {key: len(tokens) for key, tokens in saved.events.items()}

    def restore(self, saved: SavedOrder) -> None:
        for pipe in self.values():
            pipe.head, pipe.linked, pipe.open, pipe.fenced, pipe.accessed = NO_EDGE, NO_EDGE, [], NOTHING_FENCED, False
        for pipe, head, linked, edges, fenced, accessed in saved.pipes:
            pipe.head, pipe.linked, pipe.open, pipe.fenced, pipe.accessed = head, linked, edges.copy(), fenced, accessed
        self._events = {key: tokens.copy() for key, tokens in saved.events.items()}
        self._releases = {}
        for (lock, name), token in saved.releases.items():
            self._releases.setdefault(lock, {})[name] = token
        self.learnt = saved.learnt

    # Steps

    def barrier(self, pipe: Pipe) -> None:
        operation = "fence" if pipe is self.scalar else "barrier"
        _, pipe.fenced = self._join(pipe, operation, self._syncs["pipeline_barrier", pipe.name], [])
        pipe.head, pipe.linked, pipe.accessed = pipe.open[0], self.scalar.head, False

    def barrier_all(self, scalar: Pipe, operation: str) -> str | None:
        if self.held:
            for pipe in self.values():
                if pipe.queue and pipe is not scalar:
                    return f"pipe {pipe.name}, which waits for {pipe.waiting_for}"
        edges = [] if scalar.open else [scalar.head]
        fenced, action = scalar.fenced, self._log.recorder.count
        for pipe in self.values():
            if pipe.open:
                edges += pipe.open
                if pipe.fenced is not fenced:
                    fenced = merge_fenced(fenced, pipe.fenced)
                if pipe.accessed:
                    fenced = {**fenced, pipe.name: action}
                pipe.head, pipe.open, pipe.accessed, pipe.fenced = NO_EDGE, [], False, NOTHING_FENCED
        self._log.add(("barrier", operation, scalar.name), self._syncs["pipeline_barrier", "all"], edges)
        scalar.fenced = fenced
        scalar.head = after_finish(action)
        return None

    def set_event(self, pipe: Pipe, destination: str, event: int) -> None:
        token, key = Token(), (pipe.name, destination, event)
        action, token.fenced = self._join(pipe, "set_event", self._syncs["pipeline_event", key], [])
        token.edge = after_sync(action)
        self._events.setdefault(key, []).append(token)

    def wait_event(self, pipe: Pipe, source: str, event: int) -> str | None:
        key = (source, pipe.name, event)
        raised = self._events.get(key)
        if not raised:
            return f"event {event} from pipe {source} to pipe {pipe.name}"
        self.block_on(pipe, "wait_event", self._syncs["pipeline_event", key], [raised.pop(0)])
        return None

    def block_on(self, pipe: Pipe, operation: str, sync: int, tokens: list[Token]) -> None:
        edges = []
        for token in tokens:
            edges.append(token.edge)
            if token.fenced is not pipe.fenced:
                pipe.fenced = merge_fenced(pipe.fenced, token.fenced)
        self.start(pipe, "barrier", operation, edges, sync, True)

    def earlier_releases(self, pipe: Pipe, lock: int) -> list[Token]:
        """A release on the same pipe orders nothing, so only the other pipes' count."""
        return [token for name, token in self._releases.get(lock, {}).items() if name != pipe.name]

    def new_release(self, pipe: Pipe, lock: int) -> Token:
        token = self._releases.setdefault(lock, {})[pipe.name] = Token()
        return token

    def get_lock(self, pipe: Pipe, lock: int, releases: list[Token]) -> str | None:
        if self.held and any(token.edge == NO_EDGE for token in releases):
            return f"the release of buffer lock {lock}"
        self.block_on(pipe, "get_lock", self._syncs["buffer_lock", lock], releases)
        return None

    def release_lock(self, pipe: Pipe, lock: int, token: Token, releases: list[Token]) -> str | None:
        if self.held and any(earlier.edge == NO_EDGE for earlier in releases):
            return f"an earlier release of buffer lock {lock}"
        sync = self._syncs["buffer_lock", lock]
        action, token.fenced = self._join(pipe, "release_lock", sync, [earlier.edge for earlier in releases])
        token.edge = after_sync(action)
        for earlier in releases:
            token.fenced = merge_fenced(token.fenced, earlier.fenced)
        return None

    def signal(self, pipe: Pipe, sync: int) -> Moment:
        action, fenced = self._join(pipe, "signal_cores", sync, [])
        moment = self.moment(pipe, action)
        moment.fenced = fenced
        return moment
