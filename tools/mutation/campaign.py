"""Judges every mutant of a workload twice: by `check`, and by the oracle."""

from __future__ import annotations

import random
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import attrs

from clt_core.binding.bind import Binding, bind
from clt_core.binding.overrides import Overrides
from clt_core.exploration.explorer import Explorer
from clt_core.exploration.search import Search
from clt_core.machine.waits.decisions import Timing
from clt_core.pipeline import simulation_of
from clt_core.plugin import Run
from tools.mutation.mutants import Mutant, MutatingRegistry, mutants_of
from tools.mutation.oracle import MOST_STEPS, Oracle

CATEGORIES = ("caught", "missed", "flagged only", "harmless")
EXPLORED = 4  # other timings that `check` may try for each mutant
SCHEDULES = 8
# A miss is what the campaign looks for, so the oracle tries harder on a mutant that `check` passes.
SCHEDULES_IF_PASSED = 24


@attrs.frozen
class Subject:
    """`edit` is (source file, old text, new text): the kernel is then compiled from a copy with that change."""

    workload: str
    overrides: Overrides
    edit: tuple[Path, str, str] | None = None

    def __str__(self) -> str:
        given = self.overrides
        settings = "".join(f" {key}={value}" for key, value in given.settings.items())
        blocks = f" blocks={given.blocks}" if given.blocks else ""
        return f"{self.workload} size={given.size}{blocks} {given.dtype}{settings}"


@attrs.frozen
class Outcome:
    mutant: Mutant
    codes: tuple[str, ...]  # the errors of `check`
    broken: str | None  # how the oracle broke it

    @property
    def category(self) -> str:
        if self.broken:
            return "caught" if self.codes else "missed"
        return "flagged only" if self.codes else "harmless"


def judge(subject: Subject, sample: int | None = None) -> Iterator[Outcome]:
    """`sample` picks that many mutants of each family."""
    registry = MutatingRegistry()
    binding = _bind(subject, registry)
    oracle = Oracle(binding, registry)

    simulation = simulation_of(binding, registry)  # mutants share their code, and so its translation

    def check() -> Run:
        return Explorer(simulation, registry).check(Timing(), Search(explore=EXPLORED))

    original = check()
    if problem := _errors(original) or oracle.breaks(range(SCHEDULES_IF_PASSED)):
        raise AssertionError(f"{subject} is faulty before any mutation: {problem}")
    for mutant in _sampled(list(mutants_of(original)), sample):
        registry.choose(mutant)
        codes = _errors(check())
        yield Outcome(mutant, codes, oracle.breaks(range(SCHEDULES if codes else SCHEDULES_IF_PASSED)))


def _bind(subject: Subject, registry: MutatingRegistry) -> Binding:
    overrides = attrs.evolve(subject.overrides, settings={**subject.overrides.settings, "limits.steps": MOST_STEPS})
    if subject.edit is None:
        return bind(subject.workload, overrides, registry)
    source, old, new = subject.edit
    text = source.read_text()
    if text.count(old) != 1:
        raise ValueError(f"{source} no longer holds {old!r} exactly once")
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(source.parent, Path(folder, "kernels")) / source.name
        copy.write_text(text.replace(old, new))
        return bind(subject.workload, attrs.evolve(overrides, artifact=copy), registry)


def _errors(run: Run) -> tuple[str, ...]:
    return tuple(sorted({found.code for found in run.summary.diagnostics if found.severity == "error"}))


def _sampled(mutants: list[Mutant], sample: int | None) -> list[Mutant]:
    if sample is None:
        return mutants
    families: dict[str, list[Mutant]] = {}
    for mutant in random.Random(0).sample(mutants, len(mutants)):
        families.setdefault(mutant.family, []).append(mutant)
    return [mutant for family in families.values() for mutant in family[:sample]]
