"""Runs the small kernels under tests/machine, and answers order questions about a trace by plain search."""

import functools
import tempfile
from collections import defaultdict
from pathlib import Path

import clt_core
from clt_ascendc import compile_source

KERNELS = Path(__file__).parent.parent / "machine" / "kernels"
_FOLDER = tempfile.TemporaryDirectory(prefix="clt-kernels-")
CASE = """
artifact: {artifact}
ranks: 2
regions:
  input: {{size: 256, init: input}}
  output: {{size: 256}}
  flags: {{size: 256, init: zeros}}
  outputs: {{init: {{addresses: output}}}}
  peers: {{init: {{addresses: flags}}}}
args: [{{address: input}}, {{address: output}}, {{address: flags}}, {{address: outputs}}, {{address: peers}},
       rank, ranks, launch]
"""
BROADCAST = "expect: {collective: broadcast, input: input, output: output, size: 256}\n"


@functools.cache
def case_file(source, optimize, extra):
    folder = Path(_FOLDER.name)
    artifact = folder / f"{source}.O{optimize}.ll"
    if not artifact.exists():
        artifact.write_text(compile_source(KERNELS / f"{source}.cpp", "c220", optimize=optimize, debug=True))
    path = folder / f"case{case_file.cache_info().misses}.yaml"
    path.write_text(CASE.format(artifact=artifact.name) + extra)
    return path


def run_kernel(source, entry, optimize=2, extra="", *, check=False, **options):
    return (clt_core.check if check else clt_core.run)(case_file(source, optimize, extra), entry=entry, **options)


def codes(run):
    return [found.code for found in run.summary.diagnostics if found.severity == "error"]


def ancestors(edges, count):
    """For each node, the bit sets of nodes that have started, and that have finished, before it starts."""
    incoming = defaultdict(list)
    for edge in edges:
        if edge.order != "none":
            incoming[edge.target].append(edge)
    started, finished = [0] * count, [0] * count
    for node in range(count):
        for edge in incoming[node]:
            assert edge.source < node
            started[node] |= started[edge.source] | 1 << edge.source
            finished[node] |= finished[edge.source] | (edge.order == "completion") << edge.source
    return started, finished


class Order:
    def __init__(self, trace):
        self.started, self.finished = ancestors(trace.edges, len(trace.actions))

    def finishes_before(self, first, second):
        return bool(self.finished[second] >> first & 1)

    def starts_before(self, first, second):
        return bool(self.started[second] >> first & 1)
