"""Reads and links modules with the user's own llvm-link."""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from clt_core.errors import InputError
from clt_core.files import printable
from clt_core.llvm.canonical import TIMEOUT_VARIABLE, time_allowed
from clt_core.llvm.intake import Source, take_in


def link_with(tool: Path, sources: Sequence[Source]) -> Source:
    """The linked module as that toolchain prints it: a vendor's keywords are words there, not numbers."""
    name = printable(str(tool))
    # pathlib drops the `./` that would keep a bare name from being looked up on PATH.
    program = tool.absolute() if tool.is_file() else tool
    with tempfile.TemporaryDirectory(prefix="clt-link-") as folder:
        files = {f"module{at}.{'bc' if source.is_bitcode else 'll'}": source for at, source in enumerate(sources)}
        try:
            for file, source in files.items():
                Path(folder, file).write_bytes(source.data)
            command = [str(program), "-S", *files, "-o", "-"]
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
    return take_in(Path(f"{sources[0].label} (as printed by {tool.name})"), done.stdout)
