"""Chakra execution traces, for ASTRA-sim.

The few protobuf fields are encoded here, because the official bindings bring a whole trace-analysis stack with them.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import attrs

from clt_core.builtin.export import astra
from clt_core.builtin.export.folders import write_folder
from clt_core.builtin.export.local_work import OverlappedGraph, UniformNetwork, local_work, uniform_network
from clt_core.builtin.export.messages import Operation, Schedule
from clt_core.builtin.export.options import WITHOUT_SYSTEM, own_options, require_complete, scenario_of
from clt_core.plugin import Run
from clt_core.plugin.analysis import Graph, counted

_SCHEMA_VERSION = "1.0.0"
_NODE_TYPES = {"join": 4, "send": 5, "recv": 6, "collective": 7}
_INT32, _INT64, _BOOL = 7, 9, 27  # fields of AttributeProto; ASTRA-sim's older feeder reads exactly these types
_ALL_REDUCE = 0
_MICROSECOND = 1000  # ns; the unit of a node's duration
_SAFE_AT_THE_START = 4096  # bytes; 1 ns on a link of 4 TB/s


@attrs.frozen
class _Options:
    as_collective: bool | None = None  # by default, only with a system


def export(run: Run, out: Path, options: Mapping[str, Any]) -> list[str]:
    scenario, asked = scenario_of(options), own_options(_Options, options, "chakra").as_collective
    as_collective = scenario is not None if asked is None else asked
    notes = require_complete(run, options)
    if scenario is None:
        graph, network = Graph(run.request_flow), UniformNetwork()
        schedule = Schedule(graph, issue_order=False)
        notes.append(WITHOUT_SYSTEM)
        notes += counted({"issue-order edges became the dependencies of their source": graph.issue_edges()})
    else:
        graph = OverlappedGraph(run.request_flow)
        network, work = uniform_network(graph, scenario), local_work(run, scenario, graph, issue_order=True)
        schedule = Schedule(graph, issue_order=False, work=work, tick=_MICROSECOND)
        notes += [*work.notes, *network.notes, "local work is rounded to whole microseconds, the format's unit"]
    files: dict[str, bytes | str] = {**astra.configuration(network, graph.ranks, as_collective)}
    for rank, operations in enumerate(schedule.by_rank()):
        files[f"trace.{rank}.et"] = _file(_nodes(operations, len(schedule.operations)))
        if as_collective:
            # The type only selects the custom implementation, whose own sizes override this one.
            attributes = [("comm_type", _INT64, _ALL_REDUCE), ("comm_size", _INT64, 1024 * graph.ranks)]
            files[f"collective.{rank}.et"] = _file([_node(0, "kernel", "collective", (), attributes)])
    write_folder(out, "chakra", files)
    notes += schedule.notes()
    if not as_collective and schedule.operations:
        notes.append(
            "as a workload, ASTRA-sim runs one send and one piece of local work at a time on each rank; "
            "see --set as_collective=true"
        )
    return [*notes, f"run it inside this directory, with: {astra.command(as_collective)}"]


def _nodes(operations: list[Operation], spare_id: int) -> list[bytes]:
    if not operations:  # a rank without nodes aborts ASTRA-sim
        return [_node(0, "idle", "join")]
    # So does a message that is on its link for less than 1 ns at time 0. A node without a duration takes 1 ns.
    too_early = {op.id for op in operations if op.kind == "send" and not op.after and op.bytes < _SAFE_AT_THE_START}
    nodes = [_node(spare_id, "start", "join")] if too_early else []
    for operation in operations:
        after = [spare_id] if operation.id in too_early else [source for source, _ in operation.after]
        nodes.append(_operation(operation, after))
    return nodes


def _operation(operation: Operation, after: list[int]) -> bytes:
    attributes = []
    if operation.kind != "join":
        ends = (operation.rank, operation.peer) if operation.kind == "send" else (operation.peer, operation.rank)
        attributes = [
            ("comm_src", _INT32, ends[0]),
            ("comm_dst", _INT32, ends[1]),
            ("comm_tag", _INT32, operation.tag),
            ("comm_size", _INT64, operation.bytes),
        ]
    return _node(operation.id, operation.label, operation.kind, after, attributes, operation.ticks)


def _node(
    number: int,
    name: str,
    kind: str,
    after: Iterable[int] = (),
    attributes: Iterable[tuple[str, int, int]] = (),
    microseconds: int = 0,
) -> bytes:
    dependencies = b"".join(map(_varint, after))
    fields = [
        _number(1, number) if number else b"",
        _bytes(2, name.encode()),
        _number(3, _NODE_TYPES[kind]),
        _bytes(5, dependencies) if dependencies else b"",
        _number(7, microseconds) if microseconds else b"",
    ]
    for key, field, value in (("is_cpu_op", _BOOL, 0), *attributes):
        fields.append(_bytes(10, _bytes(1, key.encode()) + _number(field, value)))
    return b"".join(fields)


def _file(nodes: list[bytes]) -> bytes:
    metadata = _bytes(1, _SCHEMA_VERSION.encode())
    return b"".join(_varint(len(message)) + message for message in (metadata, *nodes))


def _number(field: int, value: int) -> bytes:
    return _varint(field << 3) + _varint(value)


def _bytes(field: int, data: bytes) -> bytes:
    return _varint(field << 3 | 2) + _varint(len(data)) + data


def _varint(value: int) -> bytes:
    encoded = bytearray()
    while value > 0x7F:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)
