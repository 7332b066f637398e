"""`clt init`."""

from __future__ import annotations

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from clt_core.binding.kernel_file import KernelFile
from clt_core.binding.profile_copy import whole_profile
from clt_core.binding.spec import UNFILLED, find_workload, load_spec
from clt_core.binding.starter import case_for_kernel, case_from_workload
from clt_core.cli.source_options import Chip, Define, Include, Settings
from clt_core.errors import InputError
from clt_core.plugin.registry import installed
from clt_core.support.files import printable, write_atomically


def init(
    file: Annotated[Path | None, typer.Argument(help="The kernel: LLVM IR, or source with --chip.")] = None,
    entry: Annotated[str | None, typer.Option(metavar="SYMBOL", help="Needed if it holds several kernels.")] = None,
    workload: Annotated[str | None, typer.Option("--from", metavar="WORKLOAD", help="Start from this.")] = None,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="- prints the case.")] = Path("case.yaml"),
    dialect: Chip = None,
    copy_profile: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --from: save its profile here, to edit it.")
    ] = None,
    include: Include = None,
    define: Define = None,
    settings: Settings = None,
) -> None:
    """Write a commented starter case for a kernel, or from a workload."""
    registry, printing = installed(), str(out) == "-"
    for path in (None if printing else out, copy_profile):
        if path and os.path.lexists(path):
            raise InputError(f"{path}: exists, and is left as it is; remove it, or name another file")
    if file and not os.path.isfile(file):
        raise InputError(f"{file}: there is no such file; name the kernel's source, .ll or .bc file")
    profiles: list[str] = []
    if workload:
        spec = load_spec(find_workload(workload, registry), None, registry)
        if dialect:
            raise InputError("--chip (--dialect) does not go with --from, since the workload names the chip; drop it")
        if include or define or settings:
            raise InputError("-I, -D and --set do not go with --from; write them in the case, under `compile`")
        text = case_from_workload(spec, file, entry, copy_profile, out.parent)
        if copy_profile:
            if spec.profile_path is None or copy_profile.resolve() == out.resolve():
                raise InputError(f"--copy-profile needs a workload with a profile, and another file than {out}")
            write_atomically(copy_profile, whole_profile(spec))
    elif file is None or copy_profile:
        raise InputError("name a kernel file, or give --from WORKLOAD (which --copy-profile needs)")
    else:
        kernel = KernelFile(file, entry, dialect, include or (), define or (), settings or ())
        text, profiles = case_for_kernel(kernel, out.parent, registry)
    if printing:
        typer.echo(text, nl=False)
        return
    write_atomically(out, text)
    step = f"Replace each {UNFILLED} in it, then run" if f" {UNFILLED}" in _without_comments(text) else "Run it with"
    typer.echo(printable(f"Wrote {out}. {step}: clt run {shlex.quote(str(out))}"))
    for profile in profiles:
        typer.echo(f"The entry's arguments fit the profile {profile}; a comment in the case shows how to use it.")


def _without_comments(text: str) -> str:
    return "\n".join(line.partition("#")[0] for line in text.splitlines())
