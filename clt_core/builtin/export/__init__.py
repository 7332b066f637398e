"""Built-in exporters. Each format's module is imported only when it is used."""

from __future__ import annotations

import importlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clt_core.plugin import hookimpl

if TYPE_CHECKING:
    from clt_core.plugin import Exporter, Run


@hookimpl
def clt_exporters() -> Iterable[Exporter]:
    return [
        _exporter("ns3-ub", "ns3_ub.case", "a case directory for ns-3-ub, with the adapter's manifest"),
        _exporter("chakra", "chakra", "a directory of Chakra execution traces for ASTRA-sim, one for each rank"),
        _exporter("goal", "goal", "a GOAL schedule for LogGOPSim"),
        _exporter("perfetto", "perfetto", "a JSON timeline for the Perfetto viewer"),
    ]


def _exporter(name: str, module: str, description: str) -> Exporter:
    from clt_core.plugin import Exporter

    def export(run: Run, out: Path, options: Mapping[str, Any]) -> Iterable[str]:
        notes: list[str] = importlib.import_module(f"{__name__}.{module}").export(run, out, options)
        return notes

    return Exporter(name, export, description)
