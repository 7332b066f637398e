"""RequestFlowIR: the network's view. Local actions are gone, and every order between requests is kept."""

from __future__ import annotations

from typing import Literal

import attrs

from clt_core.ir.collective_trace import Request, Status
from clt_core.ir.table import Table


@attrs.frozen
class FlowNode:
    """A request, or a point that takes no time: a `wait` on the rank's own memory, or a `join` of dependencies.

    Nodes are in a topological order. `request` is -1 unless the kind is `request`; `action` is an id in the trace.
    """

    id: int
    kind: Literal["request", "wait", "join"]
    request: int
    action: int
    launch: int
    rank: int
    block: int


@attrs.frozen
class FlowEdge:
    """The target starts after the source has started (`issue`) or finished (`completion`). Sorted by target.

    An edge joins different ranks only where a wait was released; its target is a `wait` or a request of role `poll`.
    """

    source: int
    target: int
    order: Literal["issue", "completion"]


@attrs.frozen
class RequestFlowIR:
    ranks: int
    status: Status
    requests: Table[Request]
    nodes: Table[FlowNode]
    edges: Table[FlowEdge]
