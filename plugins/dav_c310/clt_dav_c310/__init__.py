"""The Ascend C310 vector core for CLT: dialect, decoders, HCCL profiles and workloads."""

from pathlib import Path

from clt_core.plugin import Decoder, Dialect, Handler, Mender, hookimpl, load_dialect
from clt_dav_c310 import carry, predicates, vector
from clt_dav_c310.decoders import DECODERS
from clt_dav_c310.mend import MENDER

_HANDLERS = (*vector.HANDLERS, *predicates.HANDLERS, *carry.HANDLERS)
_DIALECT = load_dialect(Path(__file__).with_name("dialect.yaml"), handlers=_HANDLERS, decoders=DECODERS)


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
