"""Turns a file as the user saved it into bitcode or clean UTF-8 text, or says what else it is."""

from __future__ import annotations

import gzip
import hashlib
import io
import re
import zlib
from pathlib import Path

import attrs

from clt_core.errors import InputError
from clt_core.support.files import limit, printable
from clt_core.support.text import as_text

SIZE_VARIABLE = "CLT_MAX_MODULE_MIB"
HOW_TO_GET_IR = (
    "CLT needs the device code as LLVM IR (.ll or .bc): build it from source with `clt compile`, or have the device "
    "compiler emit it (-emit-llvm, or -save-temps, on the device side)."
)

_BITCODE = b"BC\xc0\xde"
_WRAPPER = b"\xde\xc0\x17\x0b"
_OTHER_FILES = {
    b"\x7fELF": "an ELF object file or program",
    b"!<arch>\n": "an archive of object files",
    b"!<thin>\n": "an archive of object files",
    b"\xcf\xfa\xed\xfe": "a Mach-O object file or program",
    b"\xce\xfa\xed\xfe": "a Mach-O object file or program",
    b"\xca\xfe\xba\xbe": "a Mach-O universal binary",
    b"MZ": "a Windows program or library",
    b"\x64\x86": "a COFF object file",
    b"PK\x03\x04": "a zip archive (unpack it first)",
    b"\xfd7zXZ\x00": "an xz archive (unpack it first)",
    b"BZh": "a bzip2 archive (unpack it first)",
    b"\x28\xb5\x2f\xfd": "a zstd archive (unpack it first)",
    b"__CLANG_OFFLOAD_BUNDLE__": "an offload bundle (split it with clang-offload-bundler)",
    b"\x10\xff\x10\xad": "an offload binary",
    b"ML\xefR": "MLIR bytecode",
    b"CPCH": "a precompiled header",
    b"version https://git-lfs": "a Git LFS pointer (fetch the file with `git lfs pull`)",
}
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_STRAY_SPACE = re.compile(r'("[^"]*"|;.*)|[\xa0\u3000\ufeff\u200b]')


@attrs.frozen
class Source:
    """One input module. `label` is its path, for messages; `sha256` is of the file, after any decompression."""

    label: str
    sha256: str
    data: bytes
    is_bitcode: bool


def take_in(path: Path, data: bytes | None = None) -> Source:
    label = printable(str(path))
    most = limit(SIZE_VARIABLE, 512) << 20
    if data is None:
        data = _read(path, label, most)
    if data[:2] == b"\x1f\x8b":
        data = _decompress(data, label, most)
    if len(data) > most:
        raise InputError(f"{label}: the module is larger than {most >> 20} MiB. Set {SIZE_VARIABLE} to allow more.")
    digest = hashlib.sha256(data).hexdigest()
    if data[:4] == _WRAPPER:
        start, size = int.from_bytes(data[8:12], "little"), int.from_bytes(data[12:16], "little")
        data = data[start : start + size] or _BITCODE
    if data[:4] == _BITCODE:
        _require_whole(data, label)
        return Source(label, digest, data, True)
    what = next((what for magic, what in _OTHER_FILES.items() if data.startswith(magic)), None)
    if data[257:263] in (b"ustar\0", b"ustar "):
        what = "a tar archive (unpack it first)"
    if what:
        raise InputError(f"{label}: this is {what}, not LLVM IR. {HOW_TO_GET_IR}")
    return Source(label, digest, _clean_text(data, label), False)


def _read_just_past(file: io.BufferedIOBase, most: int) -> bytes:
    """In pieces, since one read would set aside room for the whole limit."""
    pieces = [file.read(1 << 20)]
    while pieces[-1] and len(pieces) <= most >> 20:
        pieces.append(file.read(1 << 20))
    return b"".join(pieces)


def _read(path: Path, label: str, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return _read_just_past(file, most)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{label}: cannot read the module: {reason}. Give the path of a .ll or .bc file.") from None


def _decompress(data: bytes, label: str, most: int) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            return _read_just_past(file, most)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{label}: the gzip file is truncated or damaged ({error}). Copy it again.") from None


def _require_whole(data: bytes, label: str) -> None:
    """Every top-level block states its length, so a cut shows without reading the blocks."""
    position, blocks = 4, 0
    while position + 8 <= len(data) and data[position] & 3 == 1:
        position += 8 + 4 * int.from_bytes(data[position + 4 : position + 8], "little")
        blocks += 1
    if position > len(data) or len(data) % 4 or (blocks < 2 and position + 8 > len(data) and position < 128):
        raise InputError(
            f"{label}: the bitcode is truncated or damaged: it ends after {len(data)} bytes, in the middle of a block. "
            "Copy it again in binary mode, or build it again."
        )


def _clean_text(data: bytes, label: str) -> bytes:
    text = _COLOUR.sub("", as_text(data).removesuffix("\x1a"))  # colours, of text that was copied from a pager
    if text.startswith("BC") and not text[:64].isascii():
        raise InputError(f"{label}: this is bitcode that a shell's `>` saved as text. Write it with -o instead.")
    if "\0" in text:  # LLVM would ignore the rest of the file
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{label}:{line}: a NUL byte: this is a binary or damaged file, not IR text. {HOW_TO_GET_IR}")
    if not text.strip():
        raise InputError(f"{label}: the file is empty. {HOW_TO_GET_IR}")
    if text.isascii():
        return text.encode()
    text = _STRAY_SPACE.sub(lambda found: found[1] or " ", text)
    # An escape means the same byte in a string or a name, and nothing in a comment.
    return re.sub(rb"[\x80-\xff]", lambda found: b"\\%02X" % found[0][0], text.encode())
