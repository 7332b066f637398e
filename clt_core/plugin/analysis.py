"""What checks and exporters import: a run's rows, its happens-before order, its flow graph and sets of bytes."""

from typing import TYPE_CHECKING

from clt_core.support.lazy import lazy_exports

if TYPE_CHECKING:
    from clt_core.analysis.flow_graph import Graph, Predecessor, Validation, counted, crosses_network, digest, totals
    from clt_core.analysis.happens_before import Order, Pair
    from clt_core.findings.wording import coverage, listed, open_timings, source_key, where, who
    from clt_core.ir.bound_case import Expectation, Launch, Region
    from clt_core.ir.collective_trace import (
        LOCAL_BUFFER,
        Access,
        CollectiveTraceIR,
        Edge,
        FinalRange,
        Instance,
        Leftover,
        Request,
        Wait,
    )
    from clt_core.ir.run import Summary, Traffic
    from clt_core.plugin.registry import installed_exporters
    from clt_core.store.formats import RUN_FILES
    from clt_core.store.runs import load_run
    from clt_core.values.spans import Span, common, joined, spans, without

__all__ = [
    "LOCAL_BUFFER",
    "RUN_FILES",
    "Access",
    "CollectiveTraceIR",
    "Edge",
    "Expectation",
    "FinalRange",
    "Graph",
    "Instance",
    "Launch",
    "Leftover",
    "Order",
    "Pair",
    "Predecessor",
    "Region",
    "Request",
    "Span",
    "Summary",
    "Traffic",
    "Validation",
    "Wait",
    "common",
    "counted",
    "coverage",
    "crosses_network",
    "digest",
    "installed_exporters",
    "joined",
    "listed",
    "load_run",
    "open_timings",
    "source_key",
    "spans",
    "totals",
    "where",
    "who",
    "without",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "clt_core.analysis.flow_graph": "Graph Predecessor Validation counted crosses_network digest totals",
        "clt_core.analysis.happens_before": "Order Pair",
        "clt_core.findings.wording": "coverage listed open_timings source_key where who",
        "clt_core.ir.bound_case": "Expectation Launch Region",
        "clt_core.ir.collective_trace": (
            "LOCAL_BUFFER Access CollectiveTraceIR Edge FinalRange Instance Leftover Request Wait"
        ),
        "clt_core.ir.run": "Summary Traffic",
        "clt_core.plugin.registry": "installed_exporters",
        "clt_core.store.formats": "RUN_FILES",
        "clt_core.store.runs": "load_run",
        "clt_core.values.spans": "Span common joined spans without",
    },
)
