"""An edge as one integer, since a run has millions. It is stored with its target, and names its source and its kind."""

from __future__ import annotations

from typing import NewType, get_args

from clt_core.ir.collective_trace import EdgeKind, EdgeOrder

Edge = NewType("Edge", int)
"""`source << 4 | kind << 1 | finished`. The low four bits are its *code*."""

NO_EDGE = Edge(-1)

_KINDS: tuple[EdgeKind, ...] = get_args(EdgeKind)
_SHIFT, _CODE, _FINISHED = 4, 15, 1
_PROGRAM, _SYNC, _DATA = (_KINDS.index(kind) << 1 for kind in ("program", "sync", "data"))

KIND_OF_CODE = [_KINDS[min(code >> 1, len(_KINDS) - 1)] for code in range(_CODE + 1)]
ORDER_OF_CODE: list[EdgeOrder] = [
    "none" if code == _DATA else "completion" if code & _FINISHED else "issue" for code in range(_CODE + 1)
]


def edge(source: int, kind: EdgeKind, *, finished: bool) -> Edge:
    return Edge(source << _SHIFT | _KINDS.index(kind) << 1 | finished)


# The rest are on the path of every action, where even the call of a NewType shows.


def after_start(source: int) -> Edge:
    return source << _SHIFT | _PROGRAM  # type: ignore[return-value]


def after_finish(source: int) -> Edge:
    return source << _SHIFT | _PROGRAM | _FINISHED  # type: ignore[return-value]


def after_sync(source: int) -> Edge:
    return source << _SHIFT | _SYNC | _FINISHED  # type: ignore[return-value]


def data_from(source: int) -> Edge:
    return source << _SHIFT | _DATA  # type: ignore[return-value]


def source_of(edge: Edge) -> int:
    return edge >> _SHIFT


def code_of(edge: Edge) -> int:
    return edge & _CODE


def is_data(edge: Edge) -> bool:
    return edge & _CODE == _DATA


def waits_for_finish(edge: Edge) -> bool:
    return bool(edge & _FINISHED)


def rerouted(edge: Edge, inner: Edge) -> Edge:
    """`edge`, whose source is taken out, continued along one of that source's own edges."""
    return Edge(inner & ~_CODE | edge & _CODE & ~_FINISHED | inner & _FINISHED)
