"""The Ascend C220 vector core for CLT: dialect, decoders, HCOMM profile and workloads."""

from clt_core.plugin import Mender, hookimpl
from clt_dav_c220.mend import MENDER


@hookimpl
def clt_menders() -> list[Mender]:
    return [MENDER]
