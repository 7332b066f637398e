"""The Ascend C310 vector core for CLT: dialect, decoders, HCCL profiles and workloads."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from clt_core.plugin import (
    Check,
    Decoder,
    Diagnostic,
    Dialect,
    Handler,
    Mender,
    Profile,
    Run,
    System,
    Workload,
    hookimpl,
    load_dialect,
)
from clt_dav_c310 import regbase
from clt_dav_c310.decoders import DECODERS
from clt_dav_c310.mend import MENDER

_HERE = Path(__file__).parent
_HANDLERS = regbase.HANDLERS
_DIALECT = load_dialect(_HERE / "dialect.yaml", handlers=_HANDLERS, decoders=DECODERS)


@hookimpl
def clt_dialects() -> list[Dialect]:
    return [_DIALECT]


@hookimpl
def clt_handlers() -> list[Handler]:
    return list(_HANDLERS)


@hookimpl
def clt_decoders() -> list[Decoder]:
    return list(DECODERS)


@hookimpl
def clt_menders() -> list[Mender]:
    return [MENDER]


@hookimpl
def clt_profiles() -> list[Profile]:
    return [Profile("/".join(path.stem.rsplit("-", 1)), path) for path in sorted(_HERE.glob("profiles/*.yaml"))]


@hookimpl
def clt_workloads() -> list[Workload]:
    return [Workload(path.stem, path) for path in sorted(_HERE.glob("workloads/*.yaml"))]


@hookimpl
def clt_systems() -> list[System]:
    return [System(path.stem, path) for path in sorted(_HERE.glob("systems/*.yaml"))]


@hookimpl
def clt_checks() -> list[Check]:
    return [Check("c310_memory_barriers", _find_missing_barriers)]


def _find_missing_barriers(run: Run) -> Iterable[Diagnostic]:
    # Imported here: every command loads this package, and only `check` needs the analyses.
    from clt_dav_c310.regbase.hazards import find_missing_barriers

    return list(find_missing_barriers(run))
