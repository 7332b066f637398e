"""The Ascend C220 vector core for CLT: dialect, decoders, HCOMM profile and workloads."""

from pathlib import Path

from clt_core.plugin import Decoder, Dialect, Handler, Mender, Profile, System, Workload, hookimpl, load_dialect
from clt_dav_c220 import vector
from clt_dav_c220.decoder import DECODER
from clt_dav_c220.mend import MENDER

_HERE = Path(__file__).parent
_HANDLERS = vector.handlers(lambda: _DIALECT.vector_unit)
_DIALECT: Dialect = load_dialect(_HERE / "dialect.yaml", handlers=_HANDLERS, decoders=(DECODER,))


@hookimpl
def clt_dialects() -> list[Dialect]:
    return [_DIALECT]


@hookimpl
def clt_handlers() -> list[Handler]:
    return list(_HANDLERS)


@hookimpl
def clt_decoders() -> list[Decoder]:
    return [DECODER]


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
