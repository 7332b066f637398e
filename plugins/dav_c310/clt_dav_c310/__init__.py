"""The Ascend C310 vector core for CLT: dialect, decoders, HCCL profiles and workloads."""

from pathlib import Path

from clt_core.plugin import Decoder, Dialect, Handler, Mender, Profile, System, Workload, hookimpl, load_dialect
from clt_dav_c310 import carry, predicates, vector
from clt_dav_c310.decoders import DECODERS
from clt_dav_c310.mend import MENDER

_HERE = Path(__file__).parent
_HANDLERS = (*vector.HANDLERS, *predicates.HANDLERS, *carry.HANDLERS)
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
    return [
        Profile("hccl-c310-aiv/v1", _HERE / "profiles" / "hccl-c310-aiv-v1.yaml"),
        Profile("hccl-c310-superkernel/v1", _HERE / "profiles" / "hccl-c310-superkernel-v1.yaml"),
    ]


@hookimpl
def clt_workloads() -> list[Workload]:
    return [Workload(path.stem, path) for path in sorted(_HERE.glob("workloads/*.yaml"))]


@hookimpl
def clt_systems() -> list[System]:
    return [System(path.stem, path) for path in sorted(_HERE.glob("systems/*.yaml"))]
