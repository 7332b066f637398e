"""Locks and events as functions that are made once for each site, since most of a kernel's actions are these.

Each is the step of the same name in `Pipes` with its calls written out, for a pipe other than the scalar one on a core
where nothing is queued. In every other case it calls `plainly`. A change to those steps must be made here too; the
tests of the levers compare the two.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

from clt_core.machine.order.happens_before import LANE_MASK
from clt_core.machine.order.pipes import Pipes, Token
from clt_core.machine.record.edges import AFTER_FINISH, AFTER_SYNC, NO_EDGE, SHIFT


class Issuer(Protocol):
    pipes: Pipes
    scalar_port: Any


Prepared = Callable[[Any], None]
Event = tuple[str, str, int]


def waiting(first: Pipes, name: str, event: Event | None, lock: int | None, stamp: int, plainly: Prepared) -> Prepared:
    """`wait_event`, a `get_lock` that follows the releases of `lock`, or with neither one that follows nothing."""
    recorder, merged = first.log.recorder, first.ordering.merged
    edges, add_edge, add_row = recorder.edges, recorder.edges.append, recorder.actions.fromlist

    def wait(core: Issuer) -> None:
        pipes = core.pipes
        if pipes.held or core.scalar_port.loaded_tables:
            return plainly(core)
        pipe = pipes[name]
        if event is not None:
            raised = pipes.events[event]
            if not raised:
                return plainly(core)
            token = raised.pop(0)
            add_edge(token.edge)
            pipe.fenced = merged(token.fenced, pipe.fenced)
        elif lock is not None:
            for token in pipes.releases[lock].values():
                if token.pipe is not pipe:
                    add_edge(token.edge)
                    pipe.fenced = merged(token.fenced, pipe.fenced)
        head = pipe.head
        if head != NO_EDGE:
            add_edge(head)
        if pipe.linked != pipes.scalar.head:
            pipe.linked = pipes.scalar.head
            add_edge(pipe.linked)
        action, log = recorder.count, pipes.log
        recorder.count = action + 1
        add_row([stamp, log.who.id, len(edges)])
        log.actions.append(action)
        pipe.head = finished = action << SHIFT | AFTER_FINISH
        unfinished = pipe.open
        if unfinished and unfinished[-1] == head:
            unfinished[-1] = finished
        else:
            unfinished.append(finished)
        return None

    return wait


def signalling(
    first: Pipes, name: str, event: Event | None, lock: int, chained: bool, stamp: int, plainly: Prepared
) -> Prepared:
    """`set_event`, or without an event `release_lock`."""
    recorder, merged = first.log.recorder, first.ordering.merged
    edges, add_edge, add_row = recorder.edges, recorder.edges.append, recorder.actions.fromlist

    def signal(core: Issuer) -> None:
        pipes = core.pipes
        if pipes.held or core.scalar_port.loaded_tables:
            return plainly(core)
        pipe, scalar, log, action = pipes[name], pipes.scalar, pipes.log, recorder.count
        fenced = pipe.fenced if pipe.inherited is scalar.fenced else pipes.inherit(pipe)
        if pipe.accessed:
            fenced += action - (fenced >> pipe.lane & LANE_MASK) << pipe.lane
        token = Token()
        if event is not None:
            pipes.events[event].append(token)
        else:
            releases = pipes.releases[lock]
            if chained:
                for earlier in releases.values():
                    if earlier.pipe is not pipe:
                        add_edge(earlier.edge)
                        fenced = merged(fenced, earlier.fenced)
            releases[pipe] = token
        edges.fromlist(pipe.open)
        if pipe.linked != scalar.head or not pipe.open:
            add_edge(scalar.head)
        recorder.count = action + 1
        add_row([stamp, log.who.id, len(edges)])
        log.actions.append(action)
        action <<= SHIFT
        pipe.open = [action | AFTER_FINISH]
        token.edge, token.fenced, token.pipe = action | AFTER_SYNC, fenced, pipe
        return None

    return signal
