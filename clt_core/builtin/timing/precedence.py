"""What each action waits for in time: the trace's edges, and the scalar unit that has to issue it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from clt_core.builtin.timing.columns import Flags, Floats, Integers, Words, integers
from clt_core.builtin.timing.costs import Costs


class Precedence(NamedTuple):
    """Edges. The target starts `delay` after the source has finished (`done`), or has let go of its pipe."""

    source: Integers
    target: Integers
    done: Flags
    delay: Floats


def precedence(costs: Costs, instructions: Iterable[tuple[int, int]]) -> Precedence:
    """`instructions` holds how many each instance executed."""
    edges = costs.trace.edges
    order, kind = Words.of(edges, "order"), Words.of(edges, "kind")
    source, target = integers(edges.column("source")), integers(edges.column("target"))
    # The scalar unit waits for its own loads, and a wait that saw part of a write ends when the write has landed.
    done = order.among("completion") | kind.among("sync", "remote_completion")
    done |= costs.operation.among("scalar_load", "scalar_atomic")[source]
    # A queue's writes to one peer stay in order on the way, so none waits for the acknowledgement of the one before.
    writes = costs.kind.among("urma_write")
    done &= ~(kind.among("queue_order") & writes[source] & writes[target] & (costs.peer[source] == costs.peer[target]))
    kept = ~order.among("none")
    found = Precedence(source[kept], target[kept], done[kept], np.zeros(np.count_nonzero(kept)))
    core = costs.machine.core
    work = np.zeros(len(costs.trace.instances))
    for instance, count in instructions:
        work[instance] = count * core.cycles_per_instruction / core.clock
    return _with_issue(costs, found, work) if work.any() else found


def _with_issue(costs: Costs, edges: Precedence, work: Floats) -> Precedence:
    """The trace counts instructions by core, so each of a core's actions takes an equal share of them to issue.

    An action is issued that many shares after the scalar unit's last own action, its *anchor*.
    """
    instance, actions = costs.instance, len(costs.instance)
    issued = ~(costs.pipe.among("host", "queue") | costs.operation.among("flag", "gather_cores"))
    by_core = np.argsort(instance, kind="stable")
    position = np.empty(actions, np.int64)
    position[by_core] = np.cumsum(issued[by_core])
    share = work / np.maximum(np.bincount(instance[issued], minlength=len(work)), 1)

    scalar = issued & costs.pipe.among(costs.trace.device.scalar_pipe)
    source, target = edges.source, edges.target
    direct = scalar[source] & issued[target] & (instance[source] == instance[target])
    named = np.full(actions, -1)
    np.maximum.at(named, target[direct], source[direct])
    # The trace leaves out an edge from the scalar unit that the pipe's previous action already has.
    lane = instance * len(costs.pipe.values) + costs.pipe.codes
    by_lane = np.argsort(lane, kind="stable")
    base = lane[by_lane] * (actions + 1)
    anchor = np.empty(actions, np.int64)
    anchor[by_lane] = np.maximum.accumulate(base + named[by_lane] + 1) - base - 1

    implied = np.flatnonzero(issued & (anchor > named))
    source, target = np.concatenate([source, anchor[implied]]), np.concatenate([target, implied])
    direct = np.concatenate([direct, np.ones(len(implied), bool)])
    delay = direct * (position[target] - position[source]) * share[instance[target]]
    return Precedence(source, target, np.concatenate([edges.done, np.zeros(len(implied), bool)]), delay)
