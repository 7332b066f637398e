"""A request flow as the rows of `traffic.csv`.

The simulator knows one kind of dependency, "every task of this phase has completed", and no task that takes no time.
So each task lists the transfers that must have completed, less those that the others imply, and transfers that are
always awaited together share a phase. A barrier between N and M transfers then costs N + M entries.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping

import attrs

from clt_core.builtin.export.ns3_ub.mapping import TopologyMapping
from clt_core.builtin.export.ns3_ub.units import picoseconds
from clt_core.plugin import InputError
from clt_core.plugin.analysis import Graph, Request, Validation, counted, crosses_network, totals

LARGEST_TASK = 2**31 - 1  # the size is parsed as a signed 32-bit number
MEMORY_TASKS_PER_NODE = 32_768  # two segments a task, numbered in 16 bits; one more never completes
MEMORY_NODES = 4096  # LDST addresses keep 12 bits of the node
_HEADER = "taskId,sourceNode,destNode,dataSize(Byte),opType,priority,delay,phaseId,dependOnPhases"
_OPERATIONS = {
    ("ldst", "write"): "MEM_STORE",
    ("ldst", "read"): "MEM_LOAD",
    ("urma", "write"): "URMA_WRITE",
    ("urma", "read"): "URMA_READ",
}


@attrs.frozen
class Task:
    id: int
    request: int
    source: int
    destination: int
    bytes: int
    operation: str
    phase: int
    after: tuple[int, ...]  # phases


@attrs.frozen
class _Past:
    """The transfers that have completed at some point: the `latest`, and as bits those that they imply."""

    latest: frozenset[int]
    implied: int


_NOTHING = _Past(frozenset(), 0)


def plan(graph: Graph, mapping: TopologyMapping) -> list[Task]:
    transfers, awaited = _awaited(graph, mapping.max_dependencies)
    phase_of = _phases(len(transfers), awaited)
    phases = {group: tuple(sorted({phase_of[index] for index in group})) for group in set(awaited)}
    tasks: list[Task] = []
    for request, phase, group in zip(transfers, phase_of, awaited):
        operation = _operation(request, mapping)
        ends = mapping.ranks[request.rank].node, mapping.ranks[request.peer].node
        for size in _pieces(_padded(request, operation)):
            tasks.append(Task(len(tasks), request.id, *ends, size, operation, phase, phases[group]))
    _refuse_what_would_hang(tasks)
    validate(tasks, graph.requests, mapping)
    return tasks


def traffic_file(tasks: Iterable[Task], mapping: TopologyMapping, delays: Mapping[int, float]) -> str:
    """`delays` holds the ns of local work before a request."""
    rows = (
        f"{task.id},{task.source},{task.destination},{task.bytes},{task.operation},{mapping.priority},"
        f"{picoseconds(delays[task.request]) if delays else mapping.issue_delay},"
        f"{task.phase},{' '.join(map(str, task.after))}\n"
        for task in tasks
    )
    return f"{_HEADER}\n{''.join(rows)}"


def notes(graph: Graph, tasks: list[Task]) -> list[str]:
    operation = {task.request: task.operation for task in tasks}
    transfers = [graph.requests[index] for index in operation]
    return counted(
        {
            "issue-order edges became the dependencies of their source": graph.issue_edges(),
            "waits end when the flag's acknowledgement is back at its writer, one return trip late": sum(
                kind == "wait" and any(graph.rank[source] != rank for source, _ in sources)
                for kind, rank, sources in zip(graph.kind, graph.rank, graph.before)
            ),
            "one-byte LDST requests were padded to 2 bytes, since 1 never completes": sum(
                _padded(request, operation[request.id]) != request.bytes for request in transfers
            ),
            "requests of 2 GiB or more were split into parallel tasks": sum(r.bytes > LARGEST_TASK for r in transfers),
            "LDST requests are carried as URMA tasks": sum(
                request.transport == "ldst" and operation[request.id].startswith("URMA") for request in transfers
            ),
            "requests of other queues are carried as URMA tasks": sum(
                request.transport not in ("ldst", "urma") for request in transfers
            ),
            "loads are timed as whole response packets (1,024 bytes a task by default)": sum(
                task.operation == "MEM_LOAD" and task.bytes % 1024 != 0 for task in tasks
            ),
        }
    )


def _awaited(graph: Graph, limit: int) -> tuple[list[Request], list[frozenset[int]]]:
    """The transfers in order, and for each the earlier ones that it must name: a transitive reduction."""
    last_use = {source: node for node, sources in enumerate(graph.before) for source, _ in sources}
    alive: dict[int, tuple[_Past, _Past]] = {}  # at a node's start and at its finish
    transfers: list[Request] = []
    awaited: list[frozenset[int]] = []
    groups: dict[frozenset[int], frozenset[int]] = {}
    members = 0
    for node, sources in enumerate(graph.before):
        start = finish = _merge([alive[source][done] for source, done in sources])
        for source, _ in sources:
            if last_use[source] == node:
                del alive[source]
        if (request := graph.transfer(node)) is not None:
            if start.latest not in groups:
                groups[start.latest] = start.latest
                members += len(start.latest)
                if members > limit:
                    raise InputError(
                        f"ns-3-ub has no join tasks, and this flow needs more than {limit:,} dependencies without "
                        "them. Raise the limit with --set max_dependencies=N, or export goal or chakra."
                    )
            finish = _Past(frozenset((len(transfers),)), start.implied | _bits(start.latest))
            transfers.append(request)
            awaited.append(groups[start.latest])
        if node in last_use:
            alive[node] = start, finish
    return transfers, awaited


def _bits(indexes: frozenset[int]) -> int:
    lowest = min(indexes, default=0)
    return sum(1 << (index - lowest) for index in indexes) << lowest


def _merge(pasts: list[_Past]) -> _Past:
    pasts = list({id(past): past for past in pasts if past.latest}.values())
    if len(pasts) <= 1:
        return pasts[0] if pasts else _NOTHING
    implied = 0
    for past in pasts:
        implied |= past.implied
    latest: set[int] = set()
    doubtful: set[int] = set()
    for past in pasts:
        (latest if past.implied == implied else doubtful).update(past.latest)
    if doubtful:
        lowest = min(doubtful)
        recent = implied >> lowest
        latest.update(index for index in doubtful if not recent >> (index - lowest) & 1)
    for past in pasts:
        if past.latest == latest:
            return past
    return _Past(frozenset(latest), implied)


def _phases(transfers: int, awaited: list[frozenset[int]]) -> list[int]:
    """Each transfer's phase: the first transfer that belongs to exactly the same groups."""
    groups_of: list[list[int]] = [[] for _ in range(transfers)]
    for number, group in enumerate(dict.fromkeys(awaited)):
        for index in group:
            groups_of[index].append(number)
    first: dict[tuple[int, ...], int] = {}
    return [first.setdefault(tuple(groups), index) if groups else index for index, groups in enumerate(groups_of)]


def _operation(request: Request, mapping: TopologyMapping) -> str:
    return _OPERATIONS[mapping.ldst_as if request.transport == "ldst" else "urma", request.verb]


def _padded(request: Request, operation: str) -> int:
    return max(request.bytes, 2) if operation.startswith("MEM") else request.bytes


def _pieces(size: int) -> list[int]:
    count = -(-size // LARGEST_TASK)
    return [size // count + (index < size % count) for index in range(count)]


def _refuse_what_would_hang(tasks: list[Task]) -> None:
    memory = [task for task in tasks if task.operation.startswith("MEM")]
    remedy = "carry them as URMA tasks with --set ldst_as=urma"
    for node, count in Counter(task.source for task in memory).most_common(1):
        if count > MEMORY_TASKS_PER_NODE:
            raise InputError(
                f"node {node} would issue {count:,} LDST tasks, and ns-3-ub hangs after {MEMORY_TASKS_PER_NODE:,}. "
                f"Trace a smaller size or fewer launches, or {remedy}."
            )
    highest = max((max(task.source, task.destination) for task in memory), default=0)
    if highest >= MEMORY_NODES:
        raise InputError(
            f"LDST tasks cannot address node {highest}. Map the ranks to nodes below {MEMORY_NODES}, or {remedy}."
        )


def validate(tasks: list[Task], requests: list[Request], mapping: TopologyMapping) -> None:
    """The simulator ignores a missing phase and a repeated id, and spins for ever on a cycle or an empty task."""
    require = Validation("the ns-3-ub traffic").require
    last_of_phase = {task.phase: task.id for task in tasks}
    for position, task in enumerate(tasks):
        require(task.id == position, "tasks are misnumbered")
        require(all(phase in last_of_phase for phase in task.after), "a task awaits a phase that no task has")
        require(all(last_of_phase[phase] < task.id for phase in task.after), "a dependency may close a cycle")
        smallest = 2 if task.operation.startswith("MEM") else 1
        require(smallest <= task.bytes <= LARGEST_TASK, "a task has a size that the simulator cannot take")
        require(task.source != task.destination, "a task goes nowhere")
    nodes = [place.node for place in mapping.ranks]
    wanted = totals(
        ((r.id, nodes[r.rank], nodes[r.peer]), _padded(r, _operation(r, mapping)))
        for r in requests
        if crosses_network(r)
    )
    sent = totals(((task.request, task.source, task.destination), task.bytes) for task in tasks)
    require(sent == wanted, "its bytes are not those of the requests")
