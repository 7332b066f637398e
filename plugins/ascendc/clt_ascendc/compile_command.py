"""`clt compile`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from clt_ascendc.compiler import Options, build
from clt_ascendc.writing import replace_file
from clt_core.plugin import InputError


def compile_command(
    source: Annotated[Path, typer.Argument(help="An Ascend C source or header.")],
    chip: Annotated[str, typer.Option(metavar="c220|c310", help="The chip to compile for.")],
    out: Annotated[
        Path | None,
        typer.Option("-o", "--out", metavar="FILE.ll", help="Default: the source's name with .ll; - prints the IR."),
    ] = None,
    include: Annotated[list[Path] | None, typer.Option("-I", metavar="DIR", help="Search here for headers.")] = None,
    define: Annotated[list[str] | None, typer.Option("-D", metavar="NAME[=VALUE]", help="Define a macro.")] = None,
    force_include: Annotated[
        list[Path] | None, typer.Option("--include", metavar="FILE", help="Read this header before the source.")
    ] = None,
    optimize: Annotated[int, typer.Option("-O", metavar="LEVEL", help="Optimisation level, as in -O0 or -O2.")] = 2,
    debug: Annotated[bool, typer.Option("-g", help="Add line tables, so that reports give source lines.")] = False,
) -> None:
    """Compile Ascend C to LLVM IR with a stock clang."""
    out = out or Path(f"{source.stem}.ll")
    if out.resolve() == source.resolve():
        raise InputError(f"{out}: the output would overwrite the source; choose another name with -o")
    if out.suffix in (".bc", ".gz", ".o"):
        raise InputError(f"{out}: the output is IR as text; give it the suffix .ll")
    compiled = build(source, chip.lower(), Options(include or (), define or (), force_include or (), optimize, debug))
    for warning in compiled.warnings:
        print("".join(filter(str.isprintable, warning)), file=sys.stderr)
    if str(out) == "-":
        sys.stdout.write(compiled.ir)
        return
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        replace_file(out, compiled.ir.encode())
    except OSError as error:
        raise InputError(f"{out}: cannot write: {error.strerror}; choose another place with -o") from error
