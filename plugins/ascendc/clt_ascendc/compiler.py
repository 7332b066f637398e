"""Ascend C to LLVM IR: preprocess, keep the device code, compile for a stand-in target, and retarget."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

import attrs

from clt_ascendc import messages
from clt_ascendc.auto_sync import IN_ROUTE, order_vector_work
from clt_ascendc.chips import Chip, chip_named
from clt_ascendc.clang import Clang, Output, find_clang
from clt_ascendc.device_source import DeviceSource
from clt_ascendc.entries import with_hccl_contexts
from clt_ascendc.ir_text import quoted
from clt_ascendc.local_arrays import place_local_arrays
from clt_ascendc.operator_tree import kernel_folder
from clt_ascendc.options import Options
from clt_ascendc.precompiled import compile_text
from clt_ascendc.preprocess import preprocess
from clt_ascendc.retarget import retarget
from clt_core.plugin import InputError, cache_fetch, cache_keep

__all__ = ["HEADERS", "Compiled", "Options", "build", "compile_source"]

HEADERS = Path(__file__).resolve().parent / "include"
_OWN_PREFIX = os.path.join(HEADERS, "")
_OWN_FOLDERS = (HEADERS, HEADERS / "std")

# Stock clang does not know the vendor's triple. This stand-in has the same sizes and alignments, and marks a struct
# that is passed by value with `byval`, which tells CLT its size.
_LANGUAGE = shlex.split(
    "-std=c++17 --target=x86_64-unknown-none-elf -ffreestanding -nostdinc -fno-exceptions -fno-rtti "
    "-fno-color-diagnostics -Wno-unknown-warning-option"
)
_CODE = shlex.split(
    "-fno-threadsafe-statics -fno-stack-protector -fno-strict-aliasing -fno-pic -fno-ident "
    "-fno-asynchronous-unwind-tables -fno-unwind-tables -fno-discard-value-names -flax-vector-conversions=none "
    # The scalar unit has no vectors. Unrolling would only turn one source line into many sites.
    "-fno-vectorize -fno-slp-vectorize -fno-unroll-loops -fno-jump-tables "
    # A loop that polls for ever is a hang to be found, not undefined behaviour to be optimised away.
    "-fno-finite-loops -ferror-limit=50 "
    # Likewise, a function that ends without its result stops the core.
    "-fsanitize=return -fsanitize-trap=return "
    # The vendor's compiler takes these.
    "-Wno-c++11-narrowing -Wno-missing-template-arg-list-after-template-kw -Wno-unknown-attributes "
    "-Wno-unknown-pragmas -Wno-ignored-pragmas -Wno-pass-failed -Wno-psabi "
    # Clang excuses these inside a macro, which it can no longer see.
    "-Wno-parentheses-equality -Wno-unused-value -Wno-constant-logical-operand -Wno-tautological-compare"
)
_INITIALISERS = re.compile(r"^@llvm\.global_ctors = appending global \[[1-9]", re.MULTILINE)
_HCCL_GROUPS = re.compile(r"^@ascendc\.hccl_groups = .* i32 (\d+).*\n", re.MULTILINE)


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
    entries: Sequence[str] = (),
    tiling_key: int | None = None,
    hccl_groups: int | None = None,
    auto_sync: bool | None = None,
) -> str:
    """The IR text of an Ascend C file, for chip `c220` or `c310`. Raises InputError if it does not compile.

    `include` lists folders, `define` holds `NAME` or `NAME=VALUE`, `force_include` lists headers to read before the
    source, and `debug` adds line tables. `entries` names the kernels to build, such as `add<half, 2>`; the default is
    all. `tiling_key` and `hccl_groups` are those of an operator's build. `auto_sync` adds the events that the vendor's
    compiler adds around tensor accessors; the default is to add them if the file holds a `<<<...>>>` launch.
    """
    options = Options(include, define, force_include, optimize, debug, entries, tiling_key, hccl_groups, auto_sync)
    return build(Path(path), chip, options).ir


def build(source: Path, chip: str, options: Options, clang: Clang | None = None) -> Compiled:
    target = chip_named(chip)
    options.check(source)
    job = _Job(source, target, options, clang or find_clang())
    expanded = job.preprocess()
    facts = [_own_digest(), job.clang.version, job.folder_flags(), repr(options), expanded.messages, expanded.text]
    key = hashlib.sha256("\0".join(map(str, facts)).encode(errors="replace")).hexdigest()
    if kept := cache_fetch(key):
        ir, warnings = json.loads(kept)
        return Compiled(ir, tuple(warnings))
    compiled = job.compile(expanded)
    cache_keep(key, json.dumps([compiled.ir, compiled.warnings]).encode())
    return compiled


@functools.cache
def _own_digest() -> str:
    """What is cached depends on this package's code too, and on the one header that is read after preprocessing."""
    files = sorted(file for file in HEADERS.parent.iterdir() if file.suffix in (".py", ".txt"))
    files.append(HEADERS / "basic" / "qualifiers.h")
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@attrs.frozen
class _Job:
    source: Path
    chip: Chip
    options: Options
    clang: Clang
    read_first: tuple[str, ...] = ()

    def preprocess(self) -> Output:
        options = self.options
        forced = [*map(os.path.abspath, (HEADERS / "basic" / "builtins.h", *options.force_include)), *self.read_first]
        operator = kernel_folder(self.source)
        folders = [*options.include, *_OWN_FOLDERS, *([operator] if operator else [])]
        arguments = [
            *_LANGUAGE,
            "-xc++",
            f"-O{options.optimize}",
            *self.folder_flags(),
            *(f"-D{macro}" for macro in (*self.chip.macros, *options.macros())),
            *(f"-I{os.path.abspath(folder)}" for folder in folders),
            *(word for header in forced for word in ("-include", header)),
            os.path.abspath(self.source),
        ]
        expanded = preprocess(self.clang, arguments, operator)
        if not expanded.ok:
            raise self._failure(expanded)
        return expanded

    def _compile_flags(self) -> list[str]:
        return [
            *_LANGUAGE,
            *_CODE,
            f"-O{self.options.optimize}",
            *(["-gdwarf-4", "-gline-tables-only"] if self.options.debug else []),
        ]

    def compile(self, expanded: Output) -> Compiled:
        options = self.options
        device = DeviceSource(expanded.text, HEADERS, self.source, options)
        flags = [*self._compile_flags(), *(f"-D{macro}" for macro in device.macros())]
        result = self._compile_device_code(device, flags)
        if not result.ok:
            return self._compile_in_another_order(device, result)
        if _INITIALISERS.search(result.text):  # once more, for clang to say where
            raise self._failure(self._compile_text(device, [*flags, "-Werror=global-constructors"]))
        module = place_local_arrays(device.entries.rename(result.text))
        if groups := _HCCL_GROUPS.search(module):
            module = with_hccl_contexts(module.replace(groups[0], ""), int(groups[1]), self.chip.has_cross_core_base)
        if device.auto_sync and self.chip.reorders_vector_work:
            module = order_vector_work(module)
        module = module.replace('\nsource_filename = "-"', f"\nsource_filename = {quoted(self.source.name)}", 1)
        how = f"clang {self.clang.version}, -O{options.optimize}, CLT's headers" + IN_ROUTE * device.auto_sync
        warnings = messages.warnings(expanded.messages + result.messages, HEADERS)
        ir = retarget(module, self.chip, f"clt compile ({how}), not the vendor's compiler")
        return Compiled(ir, (*warnings, *device.warnings(ir)))

    def _compile_device_code(self, device: DeviceSource, flags: Sequence[str]) -> Output:
        blamed_in: dict[str, Output] = {}
        while not (result := self._compile_text(device, flags)).ok:
            errors = messages.errors(result.messages)
            if not device.leave_out_more(errors):
                # If what was taken for host code turns out to be needed, its own error is the one to show.
                causes = (blamed_in[error.unknown_name] for error in errors if error.unknown_name in blamed_in)
                return next(causes, result)
            blamed_in = dict.fromkeys(device.blamed, result) | blamed_in
        return result

    def _compile_text(self, device: DeviceSource, flags: Sequence[str]) -> Output:
        return compile_text(self.clang, flags, self.folder_flags(), device.text(), _OWN_PREFIX)

    def _compile_in_another_order(self, device: DeviceSource, failed: Output) -> Compiled:
        """Toolkits differ in the types that they declare, so real headers use some that a later header defines."""
        for error in messages.errors(failed.messages)[:1]:
            header = device.later_header_with(error)
            if header and header not in self.read_first:
                job = attrs.evolve(self, read_first=(*self.read_first, header))
                with contextlib.suppress(InputError):
                    compiled = job.compile(job.preprocess())
                    warning = (
                        f"{error.file}:{error.line}: warning: {error.unknown_name} is used before its definition, "
                        f"so CLT read {os.path.basename(header)} first"
                    )
                    return Compiled(compiled.ir, (warning, *compiled.warnings))
        raise self._failure(failed)

    def _failure(self, result: Output) -> InputError:
        return InputError(messages.failure(self.source, self.chip.name, result.messages, HEADERS))

    def folder_flags(self) -> list[str]:
        """Flags that name each file from the outermost given folder that holds it, and CLT's as `ascendc/...`."""
        files = (self.source, *self.options.force_include)
        own, *beside = (os.path.dirname(os.path.abspath(file)) for file in files)
        folders = {own, *beside, *map(os.path.abspath, self.options.include)}
        prefixes = sorted((os.path.join(folder, "") for folder in folders), key=lambda prefix: (len(prefix), prefix))
        outermost = [prefix for index, prefix in enumerate(prefixes) if not prefix.startswith(tuple(prefixes[:index]))]
        names = {**dict.fromkeys([*outermost, os.path.join(own, "")], ""), _OWN_PREFIX: "ascendc/"}
        # Old versions of clang prefer the longest prefix and new ones the last, so the longest goes last.
        maps = [f"-ffile-prefix-map={prefix}={names[prefix]}" for prefix in sorted(names, key=len)]
        return ["-fdebug-compilation-dir=.", *maps]
