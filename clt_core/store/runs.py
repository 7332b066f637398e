"""Writes a run to a folder, and loads it back."""

from __future__ import annotations

import functools
import gzip
import hashlib
import io
import json
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

from clt_core.errors import InputError
from clt_core.ir.run import PARTS, Run
from clt_core.store.documents import document_text, read_document, structure
from clt_core.store.formats import (
    FORMATS,
    KERNEL_TEXT,
    KERNEL_TEXT_TRAILER,
    MANIFEST,
    PART_FORMATS,
    RUN_FILES,
    SUMMARY,
    Format,
    Manifest,
    Seal,
)
from clt_core.store.integrity import require_sound, trace_counts
from clt_core.store.tables import Lines
from clt_core.support.collector import collector_paused
from clt_core.support.files import current_path, printable, replace_directory, require_folder, require_free

_HEADER = re.compile(r'\W*"format":\s*"([^"]*)",\s*"version":\s*(\d{1,9})\b')
_BLOCK = 1 << 20
_UNREADABLE = (OSError, EOFError, zlib.error)


def write_run(run: Run, directory: Path | str, parts: Iterable[str] = PARTS, *, compress: bool = False) -> None:
    """Replaces any earlier run in `directory`. The summary and the manifest are always written, uncompressed."""
    formats = _formats_of(parts)
    require_writable(directory, [format.name for format in formats], compress=compress)
    with collector_paused(), replace_directory(directory, owned=_run_files) as staging:
        seals = {SUMMARY.file: _write(staging, SUMMARY.file, document_text(SUMMARY, run.summary), False)}
        for format in formats:
            pieces = document_text(format, getattr(run, format.name))
            seals[format.file] = _write(staging, format.file, pieces, compress)
            if format.name == "static_kernel":
                text = run.static_kernel.text.replace("\r", "")
                seals[KERNEL_TEXT] = _write(staging, KERNEL_TEXT, (text, KERNEL_TEXT_TRAILER), compress)
        counts = trace_counts(run.trace) if PART_FORMATS["trace"] in formats else {}
        _write(staging, MANIFEST.file, document_text(MANIFEST, Manifest(seals, counts)), False)


def require_writable(directory: Path | str, parts: Iterable[str] = PARTS, *, compress: bool = False) -> None:
    """Refuses what `write_run` would refuse. Call it first, so that a long run is not made in vain."""
    directory = Path(directory)
    names = [format.file for format in _formats_of(parts)]
    if PART_FORMATS["static_kernel"].file in names:
        names.append(KERNEL_TEXT)
    wanted = {MANIFEST.file, SUMMARY.file, *(name + ".gz" * compress for name in names)}
    require_folder(directory)
    require_free(directory, wanted - _run_files(directory))


def _formats_of(parts: Iterable[str]) -> list[Format]:
    chosen = set(parts)
    if unknown := chosen - set(PARTS):
        raise InputError(f"a run has no part {min(unknown)!r}. Choose among {', '.join(PARTS)}.")
    return [PART_FORMATS[part] for part in PARTS if part in chosen]


def _write(folder: Path, name: str, pieces: Iterable[str | bytes], compress: bool) -> Seal:
    digest, size = hashlib.sha256(), 0
    with ExitStack() as stack:
        file: BinaryIO | gzip.GzipFile = stack.enter_context((folder / (name + ".gz" * compress)).open("wb"))
        if compress:
            file = stack.enter_context(gzip.GzipFile("", "wb", 2, file, mtime=0))
        for piece in pieces:
            data = piece.encode() if isinstance(piece, str) else piece
            digest.update(data)
            size += file.write(data)
    return Seal(size, digest.hexdigest())


def _open(path: Path) -> TextIO:
    """Line ends are read as plain ones, since git may change them on Windows."""
    if os.path.exists(path) and not os.path.isfile(path):  # opening a pipe would wait for ever
        raise OSError("it is not an ordinary file")
    file = cast(BinaryIO, gzip.open(path) if path.suffix == ".gz" else path.open("rb"))  # noqa: SIM115
    return io.TextIOWrapper(file, encoding="utf-8", errors="replace")


def _header(file: TextIO) -> dict[str, Any]:
    found = _HEADER.match(file.read(200))
    file.seek(0)
    return {"format": found[1], "version": int(found[2])} if found else {}


def _is_blank(path: Path) -> bool:
    """A crash can leave a file empty, or with its length but only NUL bytes."""
    if os.path.isfile(path):
        with suppress(OSError), path.open("rb") as file:
            return not any(block.strip(b"\0") for block in iter(lambda: file.read(_BLOCK), b""))
    return False


def _run_files(directory: Path) -> set[str]:
    """The files there that a run wrote: those that say so themselves, and damaged ones that its manifest lists."""
    ours = set()
    for format in FORMATS:
        for name in (format.file, format.file + ".gz"):
            with suppress(*_UNREADABLE), _open(current_path(directory, name)) as file:
                if _header(file).get("format") == format.id:
                    ours.add(name)
                    if format.name == "static_kernel":
                        ours.add(name.replace(format.file, KERNEL_TEXT))
    if _is_blank(directory / MANIFEST.file) and (ours or _is_blank(directory / SUMMARY.file)):
        ours |= {name for file in RUN_FILES for name in (file, file + ".gz") if _is_blank(directory / name)}
    with suppress(InputError):
        listed = _read_manifest(directory).files.keys() & RUN_FILES
        ours |= {_locate(directory, name).name for name in listed if not {name, name + ".gz"} & ours}
    return {name for name in ours if not os.path.isdir(directory / name)}


def _locate(directory: Path, name: str) -> Path:
    """A file that has not been moved into place yet is newer than one that has."""
    paths = [current_path(directory, spelling) for spelling in (name, name + ".gz")]
    return min(paths, key=lambda path: (path.parent == directory, not os.path.exists(path)))


@contextmanager
def _reading(path: Path) -> Iterator[TextIO]:
    remedy = "Copy the whole folder again, or run the case again."
    try:
        with _open(path) as file:
            yield file
    except _UNREADABLE as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(printable(f"{path}: cannot be read: {reason}. {remedy}")) from error
    except (ValueError, RecursionError) as error:
        raise InputError(printable(f"{path}: damaged: {str(error)[:300]}. {remedy}")) from error


def _read_manifest(directory: Path) -> Manifest:
    path = current_path(directory, MANIFEST.file)
    if not os.path.exists(path):
        problem = f"no run here (it has no {MANIFEST.file})" if os.path.isdir(directory) else "no such folder"
        raise InputError(f"{printable(str(directory))}: {problem}. Give a folder that `clt run --out` wrote.")
    with _reading(path) as file:
        document = json.loads(file.buffer.read(_BLOCK))
        MANIFEST.require_readable(document if isinstance(document, dict) else {}, printable(str(path)))
        return cast(Manifest, structure(MANIFEST, document))


def _require_sealed(file: TextIO, seal: Seal | None) -> None:
    if seal is None:
        raise ValueError("the manifest does not list it")
    digest, size = hashlib.sha256(), 0
    while size <= seal.bytes and (block := file.read(_BLOCK).encode()):
        digest.update(block)
        size += len(block)
    file.seek(0)
    if size < seal.bytes:
        raise ValueError(f"it has {size} bytes and the manifest says {seal.bytes}, so it is truncated or was replaced")
    if digest.hexdigest() != seal.sha256:
        raise ValueError("it does not match the manifest, so it was edited or belongs to another run")


def _load(directory: Path, manifest: Manifest, format: Format) -> Any:
    if format.file not in manifest.files:
        raise InputError(
            f"{printable(str(directory))}: this run was written without {format.file}. Run it again with that part."
        )
    path, given = _locate(directory, format.file), {}
    with collector_paused(), _reading(path) as file:
        if header := _header(file):
            format.require_readable(header, printable(str(path)))
        _require_sealed(file, manifest.files[format.file])
        document = read_document(Lines(file))
        format.require_readable(document, printable(str(path)))
        if format.name == "static_kernel":
            given["text"] = _load_text(directory, manifest)
        ir = structure(format, document, **given)
        require_sound(ir, manifest.counts)
        return ir


def _load_text(directory: Path, manifest: Manifest) -> str:
    with _reading(_locate(directory, KERNEL_TEXT)) as file:
        _require_sealed(file, manifest.files.get(KERNEL_TEXT))
        return file.read().removesuffix(KERNEL_TEXT_TRAILER)


def load_run(directory: Path | str) -> Run:
    """Reads the summary now, and each IR when it is first used."""
    folder = Path(directory)
    if folder.name in (MANIFEST.file, SUMMARY.file) and os.path.isfile(folder):
        folder = folder.parent
    manifest = _read_manifest(folder)
    summary = _load(folder, manifest, SUMMARY)
    folder = folder.absolute()  # the process may change its working folder before a part is used
    return Run(summary, {part: functools.partial(_load, folder, manifest, PART_FORMATS[part]) for part in PARTS})
