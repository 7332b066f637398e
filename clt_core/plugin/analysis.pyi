from clt_core.analysis.flow_graph import (
    Graph as Graph,
    Predecessor as Predecessor,
    Validation as Validation,
    counted as counted,
    crosses_network as crosses_network,
    digest as digest,
    totals as totals,
)
from clt_core.analysis.happens_before import Order as Order, Pair as Pair
from clt_core.findings.own_line import chain_lines as chain_lines
from clt_core.findings.sources import Sources as Sources
from clt_core.findings.wording import (
    coverage as coverage,
    listed as listed,
    open_timings as open_timings,
    source_key as source_key,
    where as where,
    who as who,
)
from clt_core.ir.arrays import words_and_codes as words_and_codes
from clt_core.ir.bound_case import Expectation as Expectation, Launch as Launch, Region as Region
from clt_core.ir.collective_trace import (
    LOCAL_BUFFER as LOCAL_BUFFER,
    Access as Access,
    CollectiveTraceIR as CollectiveTraceIR,
    Edge as Edge,
    FinalRange as FinalRange,
    Instance as Instance,
    Leftover as Leftover,
    Request as Request,
    Site as Site,
    Wait as Wait,
)
from clt_core.ir.request_flow import RequestFlowIR as RequestFlowIR
from clt_core.ir.run import Summary as Summary, Traffic as Traffic
from clt_core.plugin.registry import installed_exporters as installed_exporters, installed_systems as installed_systems
from clt_core.store.formats import RUN_FILES as RUN_FILES
from clt_core.store.runs import load_run as load_run
from clt_core.store.spelling import integer_parts as integer_parts
from clt_core.values.spans import Span as Span, common as common, joined as joined, spans as spans, without as without
