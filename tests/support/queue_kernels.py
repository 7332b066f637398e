"""Builds the cases with which the two queue plugins are tested, and reads their runs."""

import functools
import json
from collections import Counter
from pathlib import Path

import jsonschema

from clt_ascendc import compile_source

SCHEMAS = Path(__file__).parents[2] / "schemas"


@functools.cache
def compiled(source, chip, optimize=2, debug=True):
    return compile_source(source, chip, optimize=optimize, debug=debug)


def write_case(folder, ir, **keys):
    (folder / "kernel.ll").write_text(ir)
    path = folder / "case.yaml"
    path.write_text(json.dumps({"artifact": "kernel.ll", **keys}))
    return path


def findings(run, severity="error"):
    """Code: all of its messages."""
    found = {}
    for diagnostic in run.summary.diagnostics:
        if diagnostic.severity == severity:
            found[diagnostic.code] = f"{found.get(diagnostic.code, '')} {diagnostic.message}"
    return found


def missing(run):
    return {code for code in findings(run) if code.startswith(("missing_", "unsupported_"))}


def traffic(run):
    """(from, to, transport, verb, role): (requests, bytes)."""
    return {(t.rank, t.peer, t.transport, t.verb, t.role): (t.requests, t.bytes) for t in run.summary.traffic}


def alltoall_traffic(ranks, size, launches=1, *, flags):
    """In each launch, every rank writes one share and `flags` 8-byte flags to every other."""
    pairs = [(rank, peer) for rank in range(ranks) for peer in range(ranks) if rank != peer]
    roles = {"payload": (launches, launches * size), "control": (flags * launches, flags * launches * 8)}
    return {(*pair, "urma", "write", role): totals for pair in pairs for role, totals in roles.items()}


def edges(run, kind):
    """How many edges of a kind join each (source kind, target kind, order)."""
    kinds = run.trace.actions.column("kind")
    return Counter((kinds[e.source], kinds[e.target], e.order) for e in run.trace.edges if e.kind == kind)


def finishes_before(run, first, second):
    """By a plain search of the trace, forwards from `first`."""
    started = set()
    for edge in run.trace.edges:
        if edge.order != "none" and (edge.source in started or (edge.source, edge.order) == (first, "completion")):
            started.add(edge.target)
    return second in started


def validate(document, schema):
    jsonschema.validate(document, json.loads((SCHEMAS / f"{schema}.schema.json").read_text()))
