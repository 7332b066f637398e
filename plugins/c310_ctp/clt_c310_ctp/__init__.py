"""Recovers the CTP requests of C310 kernels, with their evidence."""

from __future__ import annotations

import importlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clt_core import plugin
from clt_core.plugin import hookimpl

if TYPE_CHECKING:
    from clt_c310_ctp.extraction import ExtractionError, extract_c310_ctp_bitcode, recognize_c310_ctp_llvm
    from clt_core.plugin import Recognizer, Workload

__all__ = ["ExtractionError", "extract_c310_ctp_bitcode", "recognize_c310_ctp_llvm"]


def __getattr__(name: str) -> Any:
    """Every `clt` command imports this package, so the extraction loads only when it is used."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("clt_c310_ctp.extraction"), name)


@hookimpl
def clt_recognizers() -> list[Recognizer]:
    from clt_c310_ctp import codes, recognizer

    return [plugin.Recognizer(codes.RECOGNIZER, recognizer.bind, recognizer.attach, codes.EXPLANATIONS)]


@hookimpl
def clt_workloads() -> list[Workload]:
    return [plugin.Workload("c310-ctp-alltoall", Path(__file__).parent / "workloads" / "c310-ctp-alltoall.yaml")]
