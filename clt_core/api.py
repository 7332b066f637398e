"""Internal: the functions behind `clt_core.run` and `clt_core.check`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypedDict, Unpack

import attrs

from clt_core.binding.bind import Overrides, bind
from clt_core.errors import InputError
from clt_core.exploration.search import Search
from clt_core.ir.run import PARTS, Run
from clt_core.machine.run.execution import Progress
from clt_core.machine.waits.decisions import Timing
from clt_core.pipeline import count_actions, execute, simulation_of
from clt_core.plugin.registry import installed


class Options(TypedDict, total=False):
    """The command's options, by the same names; `settings` is `--set`."""

    out: str | Path | None
    only: Sequence[str]
    gzip: bool
    seed: int
    replay: str | None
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


def check(
    target: str | Path,
    *,
    schedules: int = 1,
    explore: int | None = None,
    require_all_timings: bool = False,
    **options: Unpack[Options],
) -> Run:
    """As `run`, with every installed check, under every timing that can matter. `summary.timings` says if that was all.

    `explore` is the most executions to spend on other timings. The search starts from `schedules` seeds.
    """
    return perform(target, options, Search(schedules, explore, require_all_timings))


def perform(
    target: str | Path, options: Options, search: Search | None = None, progress: Progress | None = None
) -> Run:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"unexpected option {min(unknown)!r}; there are {', '.join(sorted(Options.__optional_keys__))}")
    out, compress, only = options.get("out"), options.get("gzip", False), options.get("only") or PARTS
    parts = [part.strip() for part in (only if isinstance(only, str) else ",".join(only)).split(",")]
    if out is None and (options.get("only") or compress):
        raise InputError("--only and --gzip say how a run is written; add --out DIR")
    if out is not None:
        from clt_core.store.runs import require_writable

        require_writable(out, parts, compress=compress)
    registry = installed()
    binding = bind(target, _overrides(options), registry, lambda piece: count_actions(piece, registry))
    simulation = simulation_of(binding, registry, values=options.get("values", False))
    timing = Timing(options.get("seed", 0))
    if (token := options.get("replay")) is not None:
        from clt_core.exploration.replay import timing_of

        timing = timing_of(token, simulation)
        search = search and attrs.evolve(search, explore=search.explore or 0)
    if search is None:
        result = execute(simulation, timing, progress)
    else:
        from clt_core.exploration.explorer import Explorer

        result = Explorer(simulation, registry, progress).check(timing, search)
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
