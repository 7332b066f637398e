"""`clt compile`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from clt_ascendc.compiler import Options, build
from clt_ascendc.entries import defines_kernel
from clt_core.plugin import InputError, write_atomically


def compile_command(
    source: Annotated[Path, typer.Argument(help="An Ascend C source or header.")],
    chip: Annotated[str, typer.Option("--chip", "--dialect", help="c220 (910B, 910C) or c310 (950).")],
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
    entry: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Build only this kernel, such as add or 'add<half, 2>'.")
    ] = None,
    tiling_key: Annotated[int | None, typer.Option(metavar="N", help="The tiling key of an operator.")] = None,
    hccl_groups: Annotated[
        int | None, typer.Option(metavar="N", help="Pass an operator this many HCCL contexts, as its first arguments.")
    ] = None,
    auto_sync: Annotated[
        bool | None, typer.Option(help="Add the vendor compiler's automatic events. Default: if the file has <<<>>>.")
    ] = None,
) -> None:
    """Compile Ascend C to LLVM IR with a stock clang."""
    out = out or Path(f"{source.stem}.ll")
    if out.resolve() == source.resolve():
        raise InputError(f"{out}: the output would overwrite the source; choose another name with -o")
    if out.suffix in (".bc", ".gz", ".o"):
        raise InputError(f"{out}: the output is IR as text; give it the suffix .ll")
    options = Options(
        include or (),
        define or (),
        force_include or (),
        optimize,
        debug,
        entry or (),
        tiling_key,
        hccl_groups,
        auto_sync,
    )
    compiled = build(source, chip, options)
    for name in entry or ():
        if not defines_kernel(compiled.ir, name):
            raise InputError(f"{source}: has no kernel {name!r}; `clt inspect` lists its kernels")
    for warning in compiled.warnings:
        print("".join(filter(str.isprintable, warning)), file=sys.stderr)
    if str(out) == "-":
        sys.stdout.write(compiled.ir)
        return
    write_atomically(out, compiled.ir)
