"""Finding a clang and running it."""

from __future__ import annotations

import functools
import importlib.util
import os
import re
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

import attrs

from clt_core.plugin import InputError

OLDEST = 17  # arithmetic on __bf16
NEWEST = 22  # CLT's LLVM reads nothing newer
_ZIG_PROGRAM = "zig.exe" if os.name == "nt" else "zig"


@attrs.frozen
class Output:
    ok: bool
    text: str
    messages: str


@attrs.frozen
class Clang:
    command: tuple[str, ...]
    version: str

    @property
    def major(self) -> int:
        return int(self.version.partition(".")[0])

    def run(self, arguments: Sequence[str], source: str = "") -> Output:
        return _run((*self.command, *arguments), source)


def find_clang() -> Clang:
    """The compiler that CLT_CLANG names, else a usable one on PATH, else that of the `ziglang` package."""
    if chosen := os.environ.get("CLT_CLANG"):
        if chosen == "zig":
            return zig_clang()
        clang = _probe((chosen,) if Path(chosen).is_file() else tuple(shlex.split(chosen)))
        if clang is None:
            raise InputError(f"CLT_CLANG={chosen} does not run as a clang; name one, or `zig`, or unset the variable")
        if clang.major < OLDEST:
            raise InputError(f"CLT_CLANG={chosen} is clang {clang.version}; name clang {OLDEST} or newer")
        return clang
    for program in _on_path():
        clang = _probe((program,))
        if clang is not None and OLDEST <= clang.major <= NEWEST:
            return clang
    return zig_clang()


def zig_clang() -> Clang:
    """Runs the package's program itself: `python -m` would look for the module in the working folder first."""
    package = importlib.util.find_spec("ziglang")
    folders = package.submodule_search_locations if package else None
    clang = _probe((os.path.join(folders[0], _ZIG_PROGRAM), "clang")) if folders else None
    if clang is None:
        raise InputError(
            f"compiling Ascend C needs clang {OLDEST} to {NEWEST}: run `pip install ziglang`, or put a clang on PATH"
        )
    return clang


def _on_path() -> Iterator[str]:
    """Plain `clang` first, then the versioned names, newest first."""
    for name in ("clang", *(f"clang-{major}" for major in range(NEWEST, OLDEST - 1, -1))):
        for folder in os.get_exec_path():
            program = os.path.join(folder, name)
            if os.path.isfile(program):
                yield program


@functools.cache
def _probe(command: tuple[str, ...]) -> Clang | None:
    try:
        found = re.search(r"clang version (\d+(?:\.\d+)*)", _run((*command, "--version")).text)
    except OSError:
        return None
    return Clang(command, found[1]) if found else None


def _run(command: Sequence[str], source: str = "") -> Output:
    done = subprocess.run(command, input=source, capture_output=True, encoding="utf-8", errors="replace", check=False)
    return Output(done.returncode == 0, done.stdout, done.stderr)
