"""Checks the kernels under tests/algorithms in several schedules."""

import functools
import tempfile
from pathlib import Path

import clt_core
from clt_ascendc import compile_source

KERNELS = Path(__file__).parent.parent / "algorithms" / "kernels"
SEEDS = range(4)
_FOLDER = tempfile.TemporaryDirectory(prefix="clt-algorithms-")
_CASE = """
artifact: {artifact}
ranks: 2
size: 256
parameters: {{fault: 0}}
regions:
  input: {{size: ranks * size, init: input}}
  output: {{size: ranks * size}}
  flags: {{size: 1KiB, init: zeros}}
  work: {{size: 4KiB}}
  inputs: {{init: {{addresses: input}}}}
  outputs: {{init: {{addresses: output}}}}
  peers: {{init: {{addresses: flags}}}}
  works: {{init: {{addresses: work}}}}
args: [{{address: input}}, {{address: output}}, {{address: flags}}, {{address: work}}, {{address: inputs}},
       {{address: outputs}}, {{address: peers}}, {{address: works}}, rank, ranks, launch, size, fault]
"""


@functools.cache
def _artifact(source, chip, optimize):
    path = Path(_FOLDER.name) / f"{source}.{chip}.O{optimize}.ll"
    path.write_text(compile_source(KERNELS / f"{source}.cpp", chip, optimize=optimize))
    return path


def summaries(source, entry, expect, *, optimize=2, chip="c220", output="output", seeds=SEEDS, **options):
    """One for each seed. `expect` is the collective with its options, or None."""
    case = Path(_FOLDER.name) / "case.yaml"
    proof = f"expect: {{input: input, output: {output}, size: size, collective: {expect}}}\n" if expect else ""
    case.write_text(_CASE.format(artifact=_artifact(source, chip, optimize).name) + proof)
    settings = {"fault": options.pop("fault", 0), "limits.steps": options.pop("steps", 50_000_000)}
    return [clt_core.check(case, entry=entry, seed=seed, settings=settings, **options).summary for seed in seeds]


def errors(summary):
    return {found.code for found in summary.diagnostics if found.severity == "error"}


def outcome(summary):
    return summary.status, summary.collective.verdict, errors(summary)


def traffic(summary, role):
    return {(row.rank, row.peer, row.verb): (row.requests, row.bytes) for row in summary.traffic if row.role == role}
