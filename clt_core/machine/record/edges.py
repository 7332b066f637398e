"""An edge as one integer, since a run has millions. It is stored with its target, and names its source and its kind."""

from __future__ import annotations

from typing import TypeAlias, get_args

from clt_core.ir.collective_trace import EdgeKind, EdgeOrder

Edge: TypeAlias = int
"""`source << 4 | kind << 1 | finished`. The low four bits are its *code*."""

NO_EDGE = -1

_KINDS: tuple[EdgeKind, ...] = get_args(EdgeKind)
SHIFT, CODE, _FINISHED = 4, 15, 1
_PROGRAM, _SYNC, DATA = (_KINDS.index(kind) << 1 for kind in ("program", "sync", "data"))

# `source << SHIFT | AFTER_START` and so on, for the code that makes millions of edges.
AFTER_START, AFTER_FINISH, AFTER_SYNC = _PROGRAM, _PROGRAM | _FINISHED, _SYNC | _FINISHED

KIND_OF_CODE = [_KINDS[min(code >> 1, len(_KINDS) - 1)] for code in range(CODE + 1)]
ORDER_OF_CODE: list[EdgeOrder] = [
    "none" if code == DATA else "completion" if code & _FINISHED else "issue" for code in range(CODE + 1)
]


def edge(source: int, kind: EdgeKind, *, finished: bool) -> Edge:
    return source << SHIFT | _KINDS.index(kind) << 1 | finished


def after_finish(source: int) -> Edge:
    return source << SHIFT | AFTER_FINISH


def after_sync(source: int) -> Edge:
    return source << SHIFT | AFTER_SYNC


def data_from(source: int) -> Edge:
    return source << SHIFT | DATA


def source_of(edge: Edge) -> int:
    return edge >> SHIFT


def is_data(edge: Edge) -> bool:
    return edge & CODE == DATA


def waits_for_finish(edge: Edge) -> bool:
    return bool(edge & _FINISHED)


def rerouted(edge: Edge, inner: Edge) -> Edge:
    """`edge`, whose source is taken out, continued along one of that source's own edges."""
    return inner & ~CODE | edge & CODE & ~_FINISHED | inner & _FINISHED
