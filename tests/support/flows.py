"""Request flows made by hand or by Hypothesis, a run around one, and the order that a flow demands."""

from types import SimpleNamespace

from hypothesis import strategies as st

from clt_core.ir.bound_case import Expectation, Launch
from clt_core.ir.collective_trace import (
    Access,
    Action,
    CollectiveTraceIR,
    Device,
    Edge,
    Instance,
    Request,
    SyncObject,
    Wait,
)
from clt_core.ir.request_flow import FlowEdge, FlowNode, RequestFlowIR
from clt_core.ir.run import CollectiveResult, Run, Summary, Traffic
from clt_core.ir.static_kernel import Artifact
from clt_core.ir.table import Table


class Flow:
    """Each method adds a node that follows the completion of `after` and the start of `issued`, and returns its id."""

    def __init__(self, ranks):
        self.ranks, self.requests, self.nodes, self.edges = ranks, [], [], []

    def write(self, rank, peer, size, after=(), issued=(), *, verb="write", role="payload", queue=""):
        transport = "urma" if queue else "ldst"
        number, action = len(self.requests), len(self.nodes)
        self.requests.append(
            Request(number, action, rank, peer, transport, verb, role, size, "r", 0, 0, (), "", queue, "")
        )
        return self._node("request", number, rank, after, issued)

    def read(self, *arguments, **options):
        return self.write(*arguments, verb="read", **options)

    def wait(self, rank, after=(), issued=()):
        return self._node("wait", -1, rank, after, issued)

    def join(self, rank, after=(), issued=()):
        return self._node("join", -1, rank, after, issued)

    def _node(self, kind, request, rank, after, issued):
        node = len(self.nodes)
        self.nodes.append(FlowNode(node, kind, request, node, 1, rank, 0))
        self.edges += [FlowEdge(source, node, "completion") for source in after]
        self.edges += [FlowEdge(source, node, "issue") for source in issued]
        return node

    def ir(self, status="complete"):
        tables = Table.of(Request, self.requests), Table.of(FlowNode, self.nodes), Table.of(FlowEdge, self.edges)
        return RequestFlowIR(self.ranks, status, *tables)

    def run(self, *, status="complete", expect=(), name="example", diagnostics=(), assumptions=()):
        """`expect` holds a (collective, size) for each launch."""
        artifact = Artifact(f"{name}.ll", "0" * 64, "text")
        traffic = tuple(Traffic(r.rank, r.peer, r.transport, r.verb, r.role, 1, r.bytes) for r in self.requests)
        verdict = CollectiveResult(expect[0][0], "proved") if expect else CollectiveResult(None, "unchecked")
        head = name, artifact, "chip/v1", status, self.ranks, len(expect) or 1, 0, False, 0, None
        summary = Summary(*head, {}, {}, traffic, verdict, assumptions, diagnostics)
        launches = [Launch(number, (), Expectation(*pair)) for number, pair in enumerate(expect, 1)] or [Launch(1, ())]
        parts = {
            "request_flow": lambda: self.ir(status),
            "bound_case": lambda: SimpleNamespace(launches=launches, ranks=self.ranks, parameters={}),
            "core_executions": lambda: SimpleNamespace(cores=()),
            "trace": lambda: self._trace(artifact, status),
        }
        return Run(summary, parts)

    def _trace(self, artifact, status):
        kinds = {"request": ("ldst_store", "out"), "wait": ("notify_wait", "in"), "join": ("barrier", "scalar")}
        actions = [Action(n.id, kinds[n.kind][0], n.kind, n.rank, kinds[n.kind][1], -1, -1) for n in self.nodes]
        crosses = [self.nodes[edge.source].rank != self.nodes[edge.target].rank for edge in self.edges]
        edges = [
            Edge(edge.source, edge.target, "remote_completion" if remote else "program", edge.order)
            for edge, remote in zip(self.edges, crosses)
        ]
        device = Device("chip/v1", ("scalar", "in", "out"), "scalar", (), 64)
        instances = tuple(Instance(rank, 1, rank, 0, 0) for rank in range(self.ranks))
        tables = (
            Table.of(Action, actions),
            Table.of(Access),
            Table.of(Edge, edges),
            Table.of(SyncObject),
            Table.of(Wait),
        )
        head = artifact, device, self.ranks, 0, status, "unchecked", instances, ()
        return CollectiveTraceIR(*head, *tables, Table.of(Request, self.requests))


def exchange(ranks, size, rounds=1):
    """Every rank writes to every other, then a flag, then waits for everyone's."""
    flow = Flow(ranks)
    ready = [[] for _ in range(ranks)]
    pairs = [(a, b) for a in range(ranks) for b in range(ranks) if a != b]
    for _ in range(rounds):
        flags = {(a, b): flow.write(a, b, 32, [flow.write(a, b, size, ready[a])], role="control") for a, b in pairs}
        waits = {(a, b): flow.wait(b, [flags[a, b]]) for a, b in pairs}
        ready = [[flow.join(b, [waits[a, b] for a in range(ranks) if a != b])] for b in range(ranks)]
    return flow


@st.composite
def flows(draw, sizes=(0, 1, 2, 32, 4097), most=24):
    flow = Flow(draw(st.integers(2, 4)))
    for _ in range(draw(st.integers(0, most))):
        rank = draw(st.integers(0, flow.ranks - 1))
        kind = draw(st.sampled_from(("write", "write", "read", "poll", "queued", "wait", "join")))
        own = [node.id for node in flow.nodes if node.rank == rank]
        anyone = range(len(flow.nodes)) if kind in ("wait", "poll") else own
        after = draw(st.lists(st.sampled_from(anyone), max_size=3)) if anyone else []
        issued = draw(st.lists(st.sampled_from(own), max_size=2)) if own else []
        if kind in ("wait", "join"):
            getattr(flow, kind)(rank, after, issued)
            continue
        peer = (rank + draw(st.integers(1, flow.ranks - 1))) % flow.ranks
        options = {"read": {"verb": "read"}, "poll": {"verb": "read", "role": "poll"}, "queued": {"queue": f"q{peer}"}}
        flow.write(rank, peer, draw(st.sampled_from(sizes)), after, issued, **options.get(kind, {}))
    return flow


def completed_before(flow):
    """For each request with bytes, those that must have completed before it starts: by plain closure, slowly."""
    sources = {}
    for edge in flow.edges:
        sources.setdefault(edge.target, []).append((edge.source, edge.order == "completion"))
    at_start, at_finish, newest, found = [], [], {}, {}
    for node in flow.nodes:
        request = flow.requests[node.request] if node.request >= 0 else None
        past = set().union(*((at_finish if done else at_start)[source] for source, done in sources.get(node.id, ())))
        if request and request.queue:
            queue = request.rank, request.peer, request.queue
            past |= at_finish[newest[queue]] if queue in newest else set()
            newest[queue] = node.id
        at_start.append(past)
        at_finish.append(past | {request.id} if request and request.bytes else past)
        if request and request.bytes:
            found[request.id] = past
    return found
