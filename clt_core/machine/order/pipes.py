"""A core's pipes: which operations are held up, and what the hardware's rules order each one after."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from clt_core.errors import IntrinsicFault
from clt_core.evaluator.contract import Site
from clt_core.ir.collective_trace import ActionKind
from clt_core.machine.order.ordering import NOTHING_FENCED, Fenced, Learnt, Moment, merge_fenced
from clt_core.machine.record.recorder import COMPLETION, EDGE_SHIFT, ISSUE, SYNC

if TYPE_CHECKING:
    from clt_core.machine.run.core import Core

NO_EDGE = -1
Step = Callable[..., str | None]
"""Carries out an operation, or returns what it is waiting for."""


class Pipe:
    __slots__ = ("fenced", "head", "in_order", "linked", "name", "open", "queue", "waiting_for", "wrote")

    def __init__(self, name: str, in_order: bool) -> None:
        self.name = name
        self.in_order = in_order
        self.head = NO_EDGE  # what the next operation starts after
        self.linked = NO_EDGE  # the scalar edge that `head` already implies
        self.open: list[int] = []  # finishing these finishes all earlier work
        self.fenced: Fenced = NOTHING_FENCED
        self.wrote = False  # to global memory, since the last join
        self.queue: deque[tuple[Step, tuple[Any, ...], Site, int, Fenced, Learnt | None]] | None = None
        self.waiting_for = ""


class Token:
    """An event or a release, which may still be queued. `edge` is set once it has executed."""

    __slots__ = ("edge", "fenced")

    def __init__(self) -> None:
        self.edge = NO_EDGE
        self.fenced = NOTHING_FENCED


class Pipes(dict[str, Pipe]):
    """A pipe comes into being when it is first used."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._recorder = core.world.recorder
        self._dialect = core.world.dialect
        self.scalar = self[self._dialect.scalar_pipe]
        self.held = 0  # operations in the queues
        self.gathered: list[Moment] = []  # cross-core signals that a pipe has taken, for the core to learn of
        self._events: dict[tuple[str, str, int], list[Token]] = {}
        self._releases: dict[int, dict[str, Token]] = {}

    def __missing__(self, name: str) -> Pipe:
        if name not in self._dialect.pipes.values():
            raise IntrinsicFault(f"{self._dialect.id} has no pipe {name}")
        pipe = self[name] = Pipe(name, name in self._dialect.in_order_pipes)
        return pipe

    # Issue

    def submit(self, pipe: Pipe, step: Step, *arguments: Any) -> None:
        core = self._core
        if core.loaded_tables:
            core.loaded_tables = False
            self.start(self.scalar, "scalar_region", "table_loads", [], finishes=True)
        if not pipe.queue:
            obstacle = step(pipe, *arguments)
            if obstacle is None:
                if self.held or self.gathered:
                    self.drain()
                return
            pipe.waiting_for = obstacle
            pipe.queue = deque()
        # A queued operation keeps the scalar pipe's state as it was at issue.
        pipe.queue.append((step, arguments, core.site, self.scalar.head, self.scalar.fenced, core.learnt))
        self.held += 1
        core.stalled = bool(self.scalar.queue)

    def drain(self) -> None:
        """Run whatever is no longer held up."""
        while self.held and any(self._advance(pipe) for pipe in list(self.values()) if pipe.queue):
            pass
        core = self._core
        core.stalled = bool(self.scalar.queue)
        if self.gathered:
            core.learnt, self.gathered = core.world.ordering.learn(core.learnt, self.gathered), []
            core.waited()

    def _advance(self, pipe: Pipe) -> bool:
        core, scalar = self._core, self.scalar
        held = self.held
        while pipe.queue:
            step, arguments, site, head, fenced, learnt = pipe.queue[0]
            now = core.site, scalar.head, scalar.fenced, core.learnt
            core.site = site
            if pipe is not scalar:
                scalar.head, scalar.fenced, core.learnt = head, fenced, learnt
            obstacle = step(pipe, *arguments)
            core.site = now[0]
            if pipe is not scalar:
                _, scalar.head, scalar.fenced, core.learnt = now
            if obstacle is not None:
                pipe.waiting_for = obstacle
                break
            pipe.queue.popleft()
            self.held -= 1
        return self.held < held

    # Recording

    def _record(self, pipe: Pipe, kind: ActionKind, operation: str, sync: int, edges: list[int]) -> int:
        """`Recorder.add`, written out: nearly every action comes through here."""
        core, recorder = self._core, self._recorder
        action, site, all_edges = recorder.count, core.site, recorder.edges
        recorder.count = action + 1
        all_edges.fromlist(edges)
        site_id = site.id if site.id >= 0 else recorder.site_id(site)
        recorder.actions.fromlist(
            [recorder.labels[kind, operation, pipe.name], core.instance, site_id, sync, len(all_edges)]
        )
        core.log.append(action)
        return action

    def start(
        self, pipe: Pipe, kind: ActionKind, operation: str, edges: list[int], sync: int = -1, finishes: bool = False
    ) -> int:
        """An operation that starts in the pipe's order. If it `finishes`, later ones also wait for its end."""
        head, issue = pipe.head, self.scalar.head
        if head != NO_EDGE:
            edges.append(head)
        if pipe.linked != issue and pipe is not self.scalar:
            pipe.linked = issue
            edges.append(issue)
        action = self._record(pipe, kind, operation, sync, edges)
        finished = action << EDGE_SHIFT | COMPLETION
        pipe.head = finished if finishes or pipe.in_order else action << EDGE_SHIFT | ISSUE
        if pipe.open and pipe.open[-1] == head:
            pipe.open[-1] = finished
        else:
            pipe.open.append(finished)
        return action

    def _join(self, pipe: Pipe, operation: str, sync: int, edges: list[int]) -> tuple[int, Fenced]:
        """An operation that executes once the pipe's earlier work has finished, and holds up nothing itself."""
        issue = self.scalar.head
        edges += pipe.open
        if not pipe.open or (pipe.linked != issue and pipe is not self.scalar):
            edges.append(issue)
        action = self._record(pipe, "barrier", operation, sync, edges)
        pipe.open = [action << EDGE_SHIFT | COMPLETION]
        fenced = merge_fenced(pipe.fenced, self.scalar.fenced) if pipe.fenced else self.scalar.fenced
        return action, {**fenced, pipe.name: action} if pipe.wrote else fenced

    def moment(self, pipe: Pipe, action: int, kind: type[Moment] = Moment) -> Any:
        core, scalar = self._core, self.scalar
        fenced = merge_fenced(pipe.fenced, scalar.fenced) if pipe.fenced else scalar.fenced
        return kind(action, core.instance, core.rank, core.launch, fenced, scalar.head >> EDGE_SHIFT, core.learnt)

    # Steps

    def barrier(self, pipe: Pipe) -> None:
        operation = "fence" if pipe is self.scalar else "barrier"
        _, pipe.fenced = self._join(pipe, operation, self._recorder.sync_objects["pipeline_barrier", pipe.name], [])
        pipe.head, pipe.linked, pipe.wrote = pipe.open[0], self.scalar.head, False

    def barrier_all(self, scalar: Pipe, operation: str) -> str | None:
        if self.held:
            for pipe in self.values():
                if pipe.queue and pipe is not scalar:
                    return f"pipe {pipe.name}, which waits for {pipe.waiting_for}"
        edges = [] if scalar.open else [scalar.head]
        fenced, action = scalar.fenced, self._recorder.count
        for pipe in self.values():
            if pipe.open:
                edges += pipe.open
                if pipe.wrote or pipe.fenced is not fenced:
                    fenced = merge_fenced(fenced, {pipe.name: action} if pipe.wrote else pipe.fenced)
                pipe.head, pipe.open, pipe.wrote, pipe.fenced = NO_EDGE, [], False, NOTHING_FENCED
        self._record(scalar, "barrier", operation, self._recorder.sync_objects["pipeline_barrier", "all"], edges)
        scalar.fenced = fenced
        scalar.head = action << EDGE_SHIFT | COMPLETION
        return None

    def idle_barrier(self, scalar: Pipe) -> None:
        """A skippable barrier orders nothing, and goes with its fruitless pass."""
        self._record(scalar, "barrier", "barrier", -1, [])

    def set_event(self, pipe: Pipe, destination: str, event: int, skippable: bool) -> None:
        token, sync = Token(), self._recorder.sync_objects["pipeline_event", (pipe.name, destination, event)]
        if skippable:
            action = self._record(pipe, "barrier", "set_event", sync, [])
        else:
            action, token.fenced = self._join(pipe, "set_event", sync, [])
        token.edge = action << EDGE_SHIFT | SYNC
        self._events.setdefault((pipe.name, destination, event), []).append(token)

    def wait_event(self, pipe: Pipe, source: str, event: int) -> str | None:
        raised = self._events.get((source, pipe.name, event))
        if not raised:
            return f"event {event} from pipe {source} to pipe {pipe.name}"
        self.block_on(
            pipe,
            "wait_event",
            self._recorder.sync_objects["pipeline_event", (source, pipe.name, event)],
            [raised.pop(0)],
        )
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
        self.block_on(pipe, "get_lock", self._recorder.sync_objects["buffer_lock", lock], releases)
        return None

    def release_lock(self, pipe: Pipe, lock: int, token: Token, releases: list[Token]) -> str | None:
        if self.held and any(earlier.edge == NO_EDGE for earlier in releases):
            return f"an earlier release of buffer lock {lock}"
        sync = self._recorder.sync_objects["buffer_lock", lock]
        action, token.fenced = self._join(pipe, "release_lock", sync, [earlier.edge for earlier in releases])
        token.edge = action << EDGE_SHIFT | SYNC
        for earlier in releases:
            token.fenced = merge_fenced(token.fenced, earlier.fenced)
        return None

    def signal(self, pipe: Pipe, sync: int) -> Moment:
        action, fenced = self._join(pipe, "signal_cores", sync, [])
        moment: Moment = self.moment(pipe, action)
        moment.fenced = fenced
        return moment
