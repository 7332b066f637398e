"""The Ascend C310 vector core for CLT: dialect, decoders, HCCL profiles and workloads."""

from clt_core.plugin import Mender, hookimpl
from clt_dav_c310.mend import MENDER


@hookimpl
def clt_menders() -> list[Mender]:
    return [MENDER]
