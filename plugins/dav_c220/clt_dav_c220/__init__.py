"""The Ascend C220 vector core for CLT: dialect, decoders, HCOMM profile and workloads."""

from pathlib import Path

from clt_core.plugin import Decoder, Dialect, Handler, Mender, hookimpl, load_dialect
from clt_dav_c220 import vector
from clt_dav_c220.decoder import DECODER
from clt_dav_c220.mend import MENDER

_HANDLERS = vector.HANDLERS
_DIALECT = load_dialect(Path(__file__).with_name("dialect.yaml"), handlers=_HANDLERS, decoders=(DECODER,))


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
