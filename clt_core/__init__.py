"""CLT: who sends what to whom in a collective kernel, and what waits for what.

The names in `__all__`, the fields of the objects that they return, and `clt_core.plugin` are public. Every other
module is internal.
"""

from clt_core.support.lazy import lazy_exports

__all__, __getattr__ = lazy_exports(__name__, __file__)
