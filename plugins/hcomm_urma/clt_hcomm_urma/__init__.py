"""Recovers the requests that C220 HCOMM kernels post to a send queue."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from clt_core import plugin
from clt_core.plugin import hookimpl

if TYPE_CHECKING:
    from clt_core.plugin import Recognizer, Workload

__all__: list[str] = []


@hookimpl
def clt_recognizers() -> list[Recognizer]:
    from clt_hcomm_urma import recognizer
    from clt_hcomm_urma.codes import EXPLANATIONS

    return [plugin.Recognizer("hcomm_c220_urma_v1", recognizer.bind, recognizer.attach, EXPLANATIONS)]


@hookimpl
def clt_workloads() -> list[Workload]:
    return [plugin.Workload(path.stem, path) for path in sorted(Path(__file__).parent.glob("workloads/*.yaml"))]
