"""CLT: who sends what to whom in a collective kernel, and what waits for what.

The names in `__all__`, the fields of the objects that they return, and `clt_core.plugin` are public. Every other
module is internal.
"""

from typing import TYPE_CHECKING

from clt_core.support.lazy import lazy_exports

if TYPE_CHECKING:
    from clt_core.api import check, run
    from clt_core.asserting import assert_clean
    from clt_core.errors import CltError, InputError
    from clt_core.ir.run import Run
    from clt_core.overview import inspect_module
    from clt_core.store.runs import load_run

__all__ = ["CltError", "InputError", "Run", "assert_clean", "check", "inspect_module", "load_run", "run"]

__getattr__ = lazy_exports(
    __name__,
    {
        "clt_core.api": "check run",
        "clt_core.asserting": "assert_clean",
        "clt_core.errors": "CltError InputError",
        "clt_core.ir.run": "Run",
        "clt_core.overview": "inspect_module",
        "clt_core.store.runs": "load_run",
    },
)
