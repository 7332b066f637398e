"""Internal: the functions behind `clt_core.run` and `clt_core.check`."""

from __future__ import annotations

import gc
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypedDict, Unpack

from clt_core.binding.bind import Overrides, bind
from clt_core.errors import InputError
from clt_core.ir.run import PARTS, Run
from clt_core.machine.run.simulation import Progress
from clt_core.pipeline import execute
from clt_core.plugin.registry import installed


class Options(TypedDict, total=False):
    """The command's options, by the same names; `settings` is `--set`."""

    out: str | Path | None
    only: Sequence[str]
    gzip: bool
    seed: int
    values: bool
    artifact: str | Path | None
    entry: str | None
    ranks: int | None
    blocks: int | None
    launches: int | None
    size: int | str | None
    dtype: str | None
    profile: str | Path | None
    settings: Mapping[str, str | int | bool]
    link: Sequence[str | Path]
    llvm_link: str | Path | None


def run(target: str | Path, **options: Unpack[Options]) -> Run:
    """Execute a case file or a workload. Bad input raises InputError; what the kernel does wrong is in the summary."""
    return perform(target, options)


run_case = run  # its name in `clt_core.plugin`


def check(target: str | Path, *, schedules: int = 1, **options: Unpack[Options]) -> Run:
    """As `run`, with every installed check, over `schedules` seeds from `seed` on."""
    return perform(target, options, schedules=schedules)


def perform(
    target: str | Path, options: Options, *, schedules: int | None = None, progress: Progress | None = None
) -> Run:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"unexpected option {min(unknown)!r}; there are {', '.join(sorted(Options.__optional_keys__))}")
    out, parts, compress = options.get("out"), options.get("only") or PARTS, options.get("gzip", False)
    if out is None and (options.get("only") or compress):
        raise InputError("--only and --gzip say how a run is written; add --out DIR")
    if out is not None:
        from clt_core.store.runs import require_writable

        require_writable(out, parts, compress=compress)
    registry = installed()
    binding = bind(target, _overrides(options), registry)

    def execute_with(seed: int) -> Run:
        if seed != options.get("seed", 0):
            gc.collect()  # the last schedule's machine: the collector may be off
        return execute(binding, registry, seed, values=options.get("values", False), progress=progress)

    if schedules is None:
        result = execute_with(options.get("seed", 0))
    else:
        from clt_core.findings.runner import check_schedules

        result = check_schedules(execute_with, registry, seed=options.get("seed", 0), schedules=schedules)
    if out is not None:
        from clt_core.store.runs import write_run

        write_run(result, out, parts, compress=compress)
    return result


def _overrides(options: Options) -> Overrides:
    llvm_link = options.get("llvm_link")
    return Overrides(
        artifact=options.get("artifact"),
        entry=options.get("entry"),
        ranks=options.get("ranks"),
        blocks=options.get("blocks"),
        launches=options.get("launches"),
        size=options.get("size"),
        dtype=options.get("dtype"),
        profile=options.get("profile"),
        settings=options.get("settings") or {},
        link=tuple(map(Path, options.get("link", ()))),
        llvm_link=Path(llvm_link) if llvm_link else None,
    )
