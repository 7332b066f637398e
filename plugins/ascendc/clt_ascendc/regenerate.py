"""`python -m clt_ascendc.regenerate`: rebuilds the IR that plugins ship for their reference kernels.

A reference kernel is a `kernels/*.cpp` file of an installed plugin with a line `// clt-chip: c220` (or c310).
Each line `// clt-entry: name<1, true>` names an instance of a template kernel to build.
"""

from __future__ import annotations

import argparse
import gzip
import hashlib
import importlib.metadata
import importlib.util
import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from clt_ascendc.clang import zig_clang
from clt_ascendc.compiler import Options, build
from clt_core.plugin import InputError, write_atomically

_CHIP = re.compile(r"^// clt-chip: (\w+)$", re.MULTILINE)
_ENTRY = re.compile(r"^// clt-entry: (.+)$", re.MULTILINE)
_INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)


def reference_sources() -> list[Path]:
    packages = {entry.module.partition(".")[0] for entry in importlib.metadata.entry_points(group="clt")}
    specs = [importlib.util.find_spec(package) for package in sorted(packages)]
    folders = [Path(folder) for spec in specs if spec for folder in spec.submodule_search_locations or ()]
    return [source for folder in folders for source in sorted(folder.glob("kernels/*.cpp"))]


def chip_of(source: Path) -> str:
    found = _CHIP.search(source.read_text(encoding="utf-8"))
    if found is None:
        raise InputError(f"{source}: no chip is named; add the line `// clt-chip: c220` or `// clt-chip: c310`")
    return found[1]


def shipped_ir(source: Path) -> Path:
    return source.with_suffix(".ll.gz")


def source_hash(source: Path) -> str:
    """Covers the kernel and the headers beside it that it includes, but not CLT's own."""
    files = [source]
    digest = hashlib.sha256()
    for file in files:
        text = file.read_text(encoding="utf-8")
        digest.update(f"{file.name}\0{text}\0".encode())
        included = (file.parent / name for name in _INCLUDE.findall(text) if (file.parent / name).exists())
        files += [header for header in included if header not in files]
    return digest.hexdigest()


def read_manifest(folder: Path) -> dict[str, Any]:
    manifest = folder / "manifest.json"
    return dict(json.loads(manifest.read_text(encoding="utf-8"))) if manifest.exists() else {}


def regenerate(source: Path) -> None:
    clang = zig_clang()  # the one compiler that pip can supply to everybody
    entries = _ENTRY.findall(source.read_text(encoding="utf-8"))
    ir = build(source, chip_of(source), Options(debug=True, entries=entries), clang).ir
    packed = bytearray(gzip.compress(ir.encode(), 9, mtime=0))
    packed[9] = 255  # the header's operating system, which Python versions fill differently
    write_atomically(shipped_ir(source), bytes(packed))
    manifest = read_manifest(source.parent)
    manifest[shipped_ir(source).name] = {
        "sha256": hashlib.sha256(packed).hexdigest(),
        "llvm_major": clang.major,
        "source_sha256": source_hash(source),
    }
    present = {name: row for name, row in sorted(manifest.items()) if (source.parent / name).exists()}
    write_atomically(source.parent / "manifest.json", (json.dumps(present, indent=2) + "\n").encode())


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m clt_ascendc.regenerate", description=__doc__)
    parser.add_argument("filters", nargs="*", metavar="TEXT", help="only sources whose name, as printed, holds this")
    filters = parser.parse_args(arguments).filters or [""]
    named = {"/".join(source.parts[-3:]): source for source in reference_sources()}
    chosen = [name for name in named if any(text in name for text in filters)]
    if not chosen:
        parser.error(f"no reference kernel matches; there are: {', '.join(named)}")
    try:
        for name in chosen:
            regenerate(named[name])
            print(name)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
