"""Ascend C to LLVM IR."""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

import attrs

from clt_ascendc import messages
from clt_ascendc.cache import run_cached
from clt_ascendc.chips import chip_named
from clt_ascendc.clang import Clang, find_clang
from clt_ascendc.retarget import retarget
from clt_core.plugin import InputError

HEADERS = Path(__file__).resolve().parent / "include"
LEVELS = (0, 1, 2, 3)

# Stock clang does not know the vendor's triple. This stand-in has the same sizes and alignments, and marks a struct
# that is passed by value with `byval`, which tells CLT its size.
_FLAGS = shlex.split(
    "-x c++ -std=c++17 --target=x86_64-unknown-none-elf -ffreestanding -nostdinc -S -emit-llvm -o - "
    "-fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-stack-protector -fno-strict-aliasing -fno-pic "
    "-fno-asynchronous-unwind-tables -fno-unwind-tables -fno-ident -fno-color-diagnostics -ferror-limit=8 "
    # The scalar unit has no vectors. Unrolling would only turn one source line into many sites.
    "-fno-vectorize -fno-slp-vectorize -fno-unroll-loops -fno-jump-tables "
    # A loop that polls for ever is a hang to be found, not undefined behaviour to be optimised away.
    "-fno-finite-loops -Werror=return-type -flax-vector-conversions=none "
    # The vendor's compiler takes both of these.
    "-Wno-c++11-narrowing -Wno-missing-template-arg-list-after-template-kw -Wno-unknown-warning-option -Wno-psabi"
)


@attrs.frozen
class Options:
    include: Sequence[str | Path] = ()
    define: Sequence[str] = ()
    force_include: Sequence[str | Path] = ()
    optimize: int = 2
    debug: bool = False


@attrs.frozen
class Compiled:
    ir: str
    warnings: tuple[str, ...]


def compile_source(
    path: str | Path,
    chip: str,
    *,
    include: Sequence[str | Path] = (),
    define: Sequence[str] = (),
    force_include: Sequence[str | Path] = (),
    optimize: int = 2,
    debug: bool = False,
) -> str:
    """The IR text of an Ascend C file, for chip `c220` or `c310`. Raises InputError if it does not compile.

    `include` lists folders, `define` holds `NAME` or `NAME=VALUE`, `force_include` lists headers to read before the
    source, and `debug` adds line tables.
    """
    return build(Path(path), chip, Options(include, define, force_include, optimize, debug)).ir


def build(source: Path, chip: str, options: Options, clang: Clang | None = None) -> Compiled:
    target = chip_named(chip)
    _check(source, options)
    clang = clang or find_clang()
    folders = [os.path.abspath(folder) for folder in options.include]
    forced = [os.path.abspath(header) for header in options.force_include]
    file = os.path.abspath(source)
    arguments = [
        *_FLAGS,
        f"-O{options.optimize}",
        *(["-gline-tables-only", "-gdwarf-4"] if options.debug else []),
        *_hide_folders([os.path.dirname(file), *folders, *map(os.path.dirname, forced)]),
        *(f"-D{macro}" for macro in (*target.macros, *options.define)),
        *(f"-I{folder}" for folder in (*folders, HEADERS, HEADERS / "std")),
        *(word for header in (str(HEADERS / "basic" / "builtins.h"), *forced) for word in ("-include", header)),
        file,
    ]
    result = run_cached(clang, arguments)
    if not result.ok:
        result = clang.run([*arguments, "-Wno-everything", "-Werror=return-type"])  # warnings would bury the errors
        raise InputError(messages.failure(source, chip, result.messages, HEADERS))
    # A prefix map does not reach this line.
    module = "\n".join(
        f'source_filename = "{_escaped(source.name)}"' if line.startswith("source_filename = ") else line
        for line in result.text.split("\n")
    )
    route = f"clt compile (clang {clang.version}, -O{options.optimize}, CLT's headers), not the vendor's compiler"
    return Compiled(retarget(module, target, route), messages.warnings(result.messages, HEADERS))


def _check(source: Path, options: Options) -> None:
    for file in (source, *options.force_include):
        if not Path(file).is_file():
            raise InputError(f"{file}: no such file; name an Ascend C source or header")
    for folder in options.include:
        if not Path(folder).is_dir():
            raise InputError(f"{folder}: no such folder; correct or remove this include path")
    for macro in options.define:
        if not macro.partition("=")[0].partition("(")[0].isidentifier():
            raise InputError(f"{source}: cannot define {macro!r}; write NAME or NAME=VALUE")
    if options.optimize not in LEVELS:
        raise InputError(f"{source}: there is no optimisation level {options.optimize!r}; choose 0, 1, 2 or 3")


def _hide_folders(folders: Sequence[str]) -> list[str]:
    """Flags that name each file from the outermost of `folders` that holds it, and CLT's headers as `ascendc/...`."""
    prefixes = sorted({os.path.join(folder, "") for folder in folders}, key=len)
    outermost = [prefix for index, prefix in enumerate(prefixes) if not prefix.startswith(tuple(prefixes[:index]))]
    own = os.path.join(folders[0], "")
    # Old versions of clang prefer the longest prefix and new ones the last, so the longest goes last.
    names = {**dict.fromkeys([*outermost, own], ""), os.path.join(HEADERS, ""): "ascendc/"}
    maps = [f"-ffile-prefix-map={prefix}={names[prefix]}" for prefix in sorted(names, key=len)]
    return ["-fdebug-compilation-dir=.", *maps]


def _escaped(text: str) -> str:
    return "".join(
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:02X}" for byte in os.fsencode(text)
    )
