"""Reads and links modules with the user's own llvm-link."""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import attrs

from clt_core.errors import InputError
from clt_core.llvm.canonical import TIMEOUT_VARIABLE, Canonical, time_allowed
from clt_core.llvm.intake import Source, take_in
from clt_core.llvm.vendors import canonical_of, mend
from clt_core.plugin.extensions import MendedModule
from clt_core.plugin.registry import Registry
from clt_core.support.files import printable


def canonical_through(tool: Path, sources: Sequence[Source], registry: Registry) -> tuple[Canonical, MendedModule]:
    """Asks for text first: there the vendor's conventions are words, while their numbers are not all known."""
    try:
        text, vendor = _link(tool, sources, "-S"), MendedModule(b"")
    except InputError:
        # A stock llvm-link needs the same repairs as the bundled LLVM.
        mended, vendor = mend(sources, registry)
        if mended == list(sources):
            raise
        sources, text = mended, _link(tool, mended, "-S")
    try:
        canonical, found = canonical_of([text], registry)
    except InputError:
        # The text may hold a keyword that no mender knows, for something that the bitcode only numbers.
        canonical, found = canonical_of([_link(tool, sources, "-f")], registry)
    return canonical, attrs.evolve(found, stand_in_types={**vendor.stand_in_types, **found.stand_in_types})


def _link(tool: Path, sources: Sequence[Source], form: str) -> Source:
    name = printable(str(tool))
    # pathlib drops the `./` that would keep a bare name from being looked up on PATH.
    program = tool.absolute() if tool.is_file() else tool
    with tempfile.TemporaryDirectory(prefix="clt-link-") as folder:
        files = {f"module{at}.{'bc' if source.is_bitcode else 'll'}": source for at, source in enumerate(sources)}
        try:
            for file, source in files.items():
                Path(folder, file).write_bytes(source.data)
            command = [str(program), form, *files, "-o", "-"]
            done = subprocess.run(command, cwd=folder, input=b"", capture_output=True, timeout=time_allowed(sources))
        except OSError as error:
            raise InputError(f"{name}: cannot run it: {error.strerror}. Give the path of llvm-link.") from None
        except subprocess.TimeoutExpired:
            raise InputError(f"{name} did not finish in time. Set {TIMEOUT_VARIABLE} to allow more.") from None
    if done.returncode or not done.stdout.strip():
        said = "\n  ".join(done.stderr.decode(errors="replace").strip().splitlines()[:6])[:1000]
        for file, source in files.items():
            said = said.replace(file, source.label)
        labels = ", ".join(source.label for source in sources)
        raise InputError(
            f"{labels}: {name} gave no module (exit status {done.returncode}): {printable(said)}\n"
            "Give the llvm-link of the toolchain that built the modules."
        )
    return take_in(Path(f"{sources[0].label} (as linked by {tool.name})"), done.stdout)
