"""The test kit for plugin authors: Hypothesis strategies, a core that records, and conformance checks."""

from clt_core.support.lazy import lazy_exports

__all__, __getattr__ = lazy_exports(__name__, __file__)
