"""The smaller things that a plugin can register."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import attrs

from clt_core.ir.diagnostic import Diagnostic
from clt_core.ir.run import Run


@attrs.frozen
class Profile:
    """An ABI profile: a YAML file that a case names by `id`."""

    id: str
    path: Path


@attrs.frozen
class Workload:
    """A case file that can be run by name."""

    id: str
    path: Path


@attrs.frozen
class System:
    """A machine and its network: a YAML file that `--system` names by `id`."""

    id: str
    path: Path


@attrs.frozen
class Check:
    """An analysis of a finished run. `codes` holds what `clt explain` says of each code that it can report.

    `advise(finding, run)` is shown every finding of a check, and may return a better hint for it.
    """

    id: str
    run: Callable[[Run], Iterable[Diagnostic]]
    codes: Mapping[str, str] = attrs.field(factory=dict)
    advise: Callable[[Diagnostic, Run], str | None] | None = None


@attrs.frozen
class Exporter:
    """`export(run, out, options)` writes `out`, and returns notes on what the format could not express."""

    id: str
    export: Callable[[Run, Path, Mapping[str, Any]], Iterable[str]]
    description: str = ""


@attrs.frozen
class MendedModule:
    """A module in a form that stock LLVM reads.

    `conventions` maps a convention as LLVM now prints it to the vendor's name; `kernel_conventions` and
    `kernel_annotations` (names of metadata that list functions) mark entries. `stand_in_types` maps a type, as LLVM
    prints it, to the vendor type that it replaced: a function that uses one cannot run.
    """

    data: bytes
    conventions: Mapping[str, str] = attrs.field(factory=dict)
    kernel_conventions: tuple[str, ...] = ()
    kernel_annotations: tuple[str, ...] = ()
    stand_in_types: Mapping[str, str] = attrs.field(factory=dict)


@attrs.frozen
class Mender:
    """Runs on every module before LLVM parses it: `mend(data, is_bitcode)`. It must leave a mended module as it is."""

    id: str
    mend: Callable[[bytes, bool], MendedModule]


@attrs.frozen
class Compiler:
    """Lets a case's artifact be a source file: `compile(source, dialect id, options)` returns IR text.

    If it `takes_entries`, the options also hold `entries`: the names of the kernels that the case launches.
    `own_options` names the keys that it adds to a case's `compile`, each with the type of its value: `str` or `bool`.
    """

    id: str
    suffixes: tuple[str, ...]
    compile: Callable[[Path, str, Mapping[str, Any]], str]
    takes_entries: bool = False
    own_options: Mapping[str, type] = attrs.field(factory=dict, hash=False)


@attrs.frozen
class Command:
    """A subcommand of `clt`. `load` returns a function or a `typer.Typer`, and is called only when it is used."""

    id: str
    help: str
    load: Callable[[], Any]
