"""Compiles Ascend C to LLVM IR with a stock clang."""

from __future__ import annotations

import importlib
from collections.abc import Iterable
from typing import TYPE_CHECKING

from clt_ascendc.auto_sync import advise
from clt_ascendc.case_compiler import OWN_OPTIONS, SUFFIXES, compile_for_case
from clt_core import plugin
from clt_core.plugin import hookimpl

if TYPE_CHECKING:
    from clt_ascendc.compiler import compile_source
    from clt_core.plugin import Check, Compiler

__all__ = ["compile_source"]


def __getattr__(name: str) -> object:
    """Loads the compiler when it is first asked for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("clt_ascendc.compiler"), name)


@hookimpl
def clt_compilers() -> Iterable[Compiler]:
    return [plugin.Compiler("ascendc", SUFFIXES, compile_for_case, takes_entries=True, own_options=OWN_OPTIONS)]


@hookimpl
def clt_checks() -> Iterable[Check]:
    return [plugin.Check("ascendc", lambda run: (), advise=advise)]
