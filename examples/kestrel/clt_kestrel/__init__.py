"""Kestrel, an invented chip."""

from pathlib import Path

from clt_core.plugin import Decoder, Dialect, Handler, Workload, hookimpl, load_dialect
from clt_kestrel.device import DECODER, HANDLER

HERE = Path(__file__).parent
DIALECT = load_dialect(HERE / "dialect.yaml", handlers=[HANDLER], decoders=[DECODER])


@hookimpl
def clt_dialects() -> list[Dialect]:
    return [DIALECT]


@hookimpl
def clt_handlers() -> list[Handler]:
    return [HANDLER]


@hookimpl
def clt_decoders() -> list[Decoder]:
    return [DECODER]


@hookimpl
def clt_workloads() -> list[Workload]:
    return [Workload("kestrel-allgather", HERE / "allgather.yaml")]
