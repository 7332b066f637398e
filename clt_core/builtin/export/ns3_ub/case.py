"""Writes a case directory that ns-3-ub runs as it is."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from clt_core.builtin.export.documents import encode
from clt_core.builtin.export.folders import write_folder
from clt_core.builtin.export.local_work import OverlappedGraph, local_work, network_use
from clt_core.builtin.export.ns3_ub import manifest, tasks
from clt_core.builtin.export.ns3_ub.log import log_stamp
from clt_core.builtin.export.ns3_ub.mapping import TopologyMapping, place, read_mapping, system_mapping
from clt_core.builtin.export.ns3_ub.network import build
from clt_core.builtin.export.ns3_ub.system_network import system_network
from clt_core.builtin.export.ns3_ub.user_network import read_network
from clt_core.builtin.export.options import WITHOUT_SYSTEM, require_complete, scenario_of
from clt_core.builtin.timing.links import Wiring
from clt_core.plugin import InputError, Run
from clt_core.plugin.analysis import Graph

_SETTING = re.compile(r'\s*(default|global)\s+(\S+)\s+"(.*)"\s*(#.*)?')
_WINDOWS = ("ns3::UbLdstThread::StoreOutstanding", "ns3::UbLdstThread::LoadOutstanding")
_THREADS = "ns3::UbLdstInstance::ThreadNum"
_OPEN_WINDOW = 1_000_000
# The parser would run a shell command made of unquoted paths; the task log is what `clt import` reads.
_REQUIRED = {"UB_PARSE_TRACE_ENABLE": "false", "UB_TRACE_ENABLE": "true", "UB_TASK_TRACE_ENABLE": "true"}
_PREFERRED = {"UB_PORT_TRACE_ENABLE": "false", "UB_PACKET_TRACE_ENABLE": "false"}


def export(run: Run, out: Path, options: Mapping[str, Any]) -> list[str]:
    scenario = scenario_of(options)
    mapping = read_mapping(options) if scenario is None else system_mapping(options)
    notes = require_complete(run, options)
    if mapping.directory is not None and mapping.directory.resolve() == out.resolve():
        raise InputError(f"{out}: is the directory that the network is read from. Give --out another one.")
    delays: dict[int, float] = {}
    about_system: dict[str, Any] = {}
    if scenario is None:
        graph = Graph(run.request_flow)
        network = build(mapping, graph.ranks) if mapping.directory is None else read_network(mapping.directory)
        notes.append(WITHOUT_SYSTEM)
    else:
        graph = OverlappedGraph(run.request_flow)
        wiring, work = Wiring(scenario, graph.ranks), local_work(run, scenario, graph, issue_order=False)
        use = network_use(graph, wiring)
        network = system_network(wiring, use, graph.ranks)
        delays = {r.id: work.start[node] - work.ready[node] for node in work.start if (r := graph.transfer(node))}
        about_system = {"network": str(scenario), "tail_ps": [round((end - last) * 1000) for last, end in work.tail]}
        notes += work.notes + use.notes
    mapping = place(mapping, graph.ranks, network.devices)
    planned = tasks.plan(graph, mapping)
    routes = str(Path(mapping.directory or "", "routing_table.csv"))
    ldst = {(task.source, task.destination) for task in planned if task.operation.startswith("MEM")}
    network.require_routes(ldst, routes)
    network.require_routes({(task.source, task.destination) for task in planned} - ldst, routes, mapping.priority)
    attributes, changes = _attributes(network.attributes, mapping, bool(ldst))
    notes += graph.notes() + tasks.notes(graph, planned) + changes
    if network.faults:
        notes.append(f"copied unchecked, though task ids in them now mean other tasks: {', '.join(network.faults)}")
    if labelled := sum(placement.io_die is not None or placement.sllc is not None for placement in mapping.ranks):
        notes.append(f"ranks whose io_die or sllc is only in the manifest; ns-3-ub models neither: {labelled:,}")
    document = manifest.manifest(graph, mapping, network, planned) | about_system
    document |= {"earlier_log": log_stamp(out), "notes": notes}
    files = network.files() | {
        "network_attribute.txt": attributes,
        "traffic.csv": tasks.traffic_file(planned, mapping, delays),
        manifest.FILE: encode(manifest.FORMAT, document),
    }
    write_folder(out, "ns3-ub", files)
    if re.search(r"\s", str(out)):
        notes.append("ns-3-ub cuts --case-path at a space: run it inside this directory, with --case-path=.")
    return notes


def _attributes(own: str, mapping: TopologyMapping, uses_ldst: bool) -> tuple[str, list[str]]:
    """The user's settings, if any, and as few of ours as will do: a name that a release does not know aborts it."""
    settings: dict[tuple[str, str], str] = {}
    for number, line in enumerate(own.split("\n"), 1):
        if found := _SETTING.fullmatch(line):
            settings[found[1], found[2]] = found[3]
        elif line.strip() and not line.lstrip().startswith("#"):
            raise InputError(
                f'{mapping.directory}/network_attribute.txt:{number}: expected `default NAME "value"` or '
                '`global NAME "value"`. Mend the line, or put # before it.'
            )
    notes = []
    for name, value in _REQUIRED.items():
        if settings.get(("global", name), value) != value:
            notes.append(f"{name} was changed to {value}")
        settings["global", name] = value
    for name, value in _PREFERRED.items():
        settings.setdefault(("global", name), value)
    if uses_ldst:
        if settings.get(("default", _THREADS)) in ("0", "1"):
            settings["default", _THREADS] = "2"
            notes.append(f"{_THREADS} was changed to 2; with fewer, an LDST task aborts the simulator")
        for name in _WINDOWS:
            window = mapping.ldst_window or settings.get(("default", name), _OPEN_WINDOW)
            settings["default", name] = str(window)
        if all(settings["default", name] == str(_OPEN_WINDOW) for name in _WINDOWS):
            notes.append(
                "the LDST window is lifted, or a node's links would take turns (--set ldst_window=64 undoes it)"
            )
        else:
            notes.append("with a small LDST window, a node's large transfers take turns, even over separate links")
    return "".join(f'{scope} {name} "{value}"\n' for (scope, name), value in settings.items()), notes
