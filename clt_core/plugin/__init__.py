"""What plugin authors import. Everything in `__all__`, here and in `analysis` and `testing`, is promised."""

from clt_core.support.lazy import lazy_exports

__all__, __getattr__ = lazy_exports(__name__, __file__)
