"""The test kit for plugin authors: Hypothesis strategies, a core that records, and conformance checks."""

import sys
from typing import TYPE_CHECKING

from clt_core.support.lazy import lazy_exports

if TYPE_CHECKING:
    from clt_core.kits.conformance import check_decoder, check_dialect
    from clt_core.kits.recording import RecordingCore, bursts_of
    from clt_core.kits.strategies import scalars, words

__all__ = ["RecordingCore", "bursts_of", "check_decoder", "check_dialect", "scalars", "words"]

testing = sys.modules[__name__]  # what the lazy export `clt_core.plugin.testing` looks up here

__getattr__ = lazy_exports(
    __name__,
    {
        "clt_core.kits.conformance": "check_decoder check_dialect",
        "clt_core.kits.recording": "RecordingCore bursts_of",
        "clt_core.kits.strategies": "scalars words",
    },
)
