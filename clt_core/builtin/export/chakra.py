"""Chakra execution traces, for ASTRA-sim.

The few protobuf fields are encoded here, because the official bindings bring a whole trace-analysis stack with them.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from clt_core.builtin.export.folders import write_folder
from clt_core.builtin.export.messages import Operation, Schedule
from clt_core.builtin.export.options import refuse_unknown, require_complete, switch
from clt_core.plugin import Run
from clt_core.plugin.analysis import Graph, counted

_SCHEMA_VERSION = "1.0.0"
_NODE_TYPES = {"join": 4, "send": 5, "recv": 6, "collective": 7}
_INT32, _INT64, _BOOL = 7, 9, 27  # fields of AttributeProto; ASTRA-sim's older feeder reads exactly these types
_ALL_REDUCE = 0


def export(run: Run, out: Path, options: Mapping[str, Any]) -> list[str]:
    refuse_unknown(options, ("as_collective",), "chakra")
    as_collective = switch(options, "as_collective")
    notes = require_complete(run, options)
    graph = Graph(run.request_flow)
    schedule = Schedule(graph, issue_order=False)
    files: dict[str, bytes | str] = {}
    for rank, operations in enumerate(schedule.by_rank()):
        # A rank without nodes aborts ASTRA-sim.
        nodes = [_operation(operation) for operation in operations] or [_node(0, "idle", "join")]
        files[f"trace.{rank}.et"] = _file(nodes)
        if as_collective:
            # The type only selects the custom implementation, whose own sizes override this one.
            attributes = [("comm_type", _INT64, _ALL_REDUCE), ("comm_size", _INT64, 1024 * graph.ranks)]
            files[f"collective.{rank}.et"] = _file([_node(0, "kernel", "collective", (), attributes)])
    write_folder(out, "chakra", files)
    notes += schedule.notes()
    notes += counted({"issue-order edges became the dependencies of their source": graph.issue_edges()})
    if not as_collective and schedule.operations:
        notes.append("as a workload, ASTRA-sim keeps one send in flight for each rank; see --set as_collective=true")
    return notes


def _operation(operation: Operation) -> bytes:
    attributes = []
    if operation.kind != "join":
        ends = (operation.rank, operation.peer) if operation.kind == "send" else (operation.peer, operation.rank)
        attributes = [
            ("comm_src", _INT32, ends[0]),
            ("comm_dst", _INT32, ends[1]),
            ("comm_tag", _INT32, operation.tag),
            ("comm_size", _INT64, operation.bytes),
        ]
    return _node(operation.id, operation.label, operation.kind, (source for source, _ in operation.after), attributes)


def _node(
    number: int, name: str, kind: str, after: Iterable[int] = (), attributes: Iterable[tuple[str, int, int]] = ()
) -> bytes:
    dependencies = b"".join(map(_varint, after))
    fields = [
        _number(1, number) if number else b"",
        _bytes(2, name.encode()),
        _number(3, _NODE_TYPES[kind]),
        _bytes(5, dependencies) if dependencies else b"",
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
