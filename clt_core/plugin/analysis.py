"""What checks and exporters import: a run's rows, its happens-before order, its flow graph and sets of bytes."""

from clt_core.support.lazy import lazy_exports

__all__, __getattr__ = lazy_exports(__name__, __file__)
