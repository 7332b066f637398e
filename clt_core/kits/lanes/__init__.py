"""Vector arithmetic for handlers: `from clt_core.plugin import lanes`.

Functions take and give contents. Known lanes are computed exactly. An undefined or symbolic lane affects only the lanes
that depend on it, and a lane that comes from a polled flag keeps its provenance. *Flags* are contents of one byte a
lane, each 0 or 1. Names are imported on first use, because numpy is slow to load.
"""

from clt_core.support.lazy import lazy_exports

__all__, __getattr__ = lazy_exports(__name__, __file__)
