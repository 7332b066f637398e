"""Vector arithmetic for handlers: `from clt_core.plugin import lanes`.

Functions take and give contents. Known lanes are computed exactly. An undefined or symbolic lane affects only the lanes
that depend on it, and a lane that comes from a polled flag keeps its provenance. *Flags* are contents of one byte a
lane, each 0 or 1. Names are imported on first use, because numpy is slow to load.
"""

import sys
from typing import TYPE_CHECKING

from clt_core.support.lazy import lazy_exports
from clt_core.values.dtypes import LANE_TYPES as TYPES

if TYPE_CHECKING:
    from clt_core.kits.lanes.arrays import numbers, of_array
    from clt_core.kits.lanes.elementwise import apply, apply_function, compare, convert, scale
    from clt_core.kits.lanes.folds import accumulate, find_extreme, fold, fold_rows
    from clt_core.kits.lanes.shuffles import compress, pack, select, take, unpack

__all__ = [
    "TYPES",
    "accumulate",
    "apply",
    "apply_function",
    "compare",
    "compress",
    "convert",
    "find_extreme",
    "fold",
    "fold_rows",
    "numbers",
    "of_array",
    "pack",
    "scale",
    "select",
    "take",
    "unpack",
]

lanes = sys.modules[__name__]  # what the lazy export `clt_core.plugin.lanes` looks up here

_find = lazy_exports(
    __name__,
    {
        "clt_core.kits.lanes.arrays": "numbers of_array",
        "clt_core.kits.lanes.elementwise": "apply apply_function compare convert scale",
        "clt_core.kits.lanes.folds": "accumulate find_extreme fold fold_rows",
        "clt_core.kits.lanes.shuffles": "compress pack select take unpack",
    },
)

if not TYPE_CHECKING:

    def __getattr__(name):
        globals()[name] = found = _find(name)  # handlers look these up on every call
        return found
