"""The test kit for plugin authors: Hypothesis strategies, a core that records, and conformance checks."""

import sys
from typing import TYPE_CHECKING

from clt_core.lazy import lazy_exports

if TYPE_CHECKING:
    from clt_core.dialects.conformance import check_decoder, check_dialect
    from clt_core.dialects.recording import RecordingCore, bursts_of
    from clt_core.dialects.strategies import scalars, words

__all__ = ["RecordingCore", "bursts_of", "check_decoder", "check_dialect", "scalars", "words"]

testing = sys.modules[__name__]  # what the lazy export `clt_core.plugin.testing` looks up here

__getattr__ = lazy_exports(
    __name__,
    {
        "clt_core.dialects.conformance": "check_decoder check_dialect",
        "clt_core.dialects.recording": "RecordingCore bursts_of",
        "clt_core.dialects.strategies": "scalars words",
    },
)
