"""Whether an extraction may be called authoritative: real bitcode, read by a pinned llvm-link."""

from __future__ import annotations

import hashlib
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

import attrs

from clt_core.plugin import InputError, Run

_BITCODE_MAGIC = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_VERSION_SECONDS = 30


@attrs.frozen
class Linker:
    path: str
    sha256: str
    version: str


def pin_linker(tool: str | Path, expected_sha256: str | None) -> Linker:
    """The hash is checked before the tool is run."""
    path = Path(tool if Path(tool).is_file() else shutil.which(tool) or tool).absolute()
    try:
        digest = _sha256(path)
        if expected_sha256 is not None and digest != expected_sha256.strip().lower():
            raise InputError(
                f"{path}: its SHA-256 is {digest}, not the pinned {expected_sha256}. Give the pinned tool."
            )
        said = subprocess.run([path, "--version"], input=b"", capture_output=True, timeout=_VERSION_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        reason = getattr(error, "strerror", None) or "it did not answer"
        raise InputError(f"{tool}: cannot run it: {reason}. Give the path of the toolchain's llvm-link.") from None
    versions = [line.strip() for line in said.stdout.decode(errors="replace").splitlines() if "version" in line.lower()]
    if said.returncode or not versions:
        raise InputError(f"{tool}: `--version` names no version. Give the path of the toolchain's llvm-link.")
    return Linker(str(path), digest, versions[0])


def linked_modules(link: Sequence[str | Path]) -> list[dict[str, str]]:
    """Call it after the run, which has refused any that cannot be read."""
    modules = []
    for path in map(Path, link):
        with path.open("rb") as file:
            form = "bitcode" if file.read(4) in _BITCODE_MAGIC else "text"
        modules.append({"name": path.name, "sha256": _sha256(path), "format": form})
    return modules


def fixture_reasons(run: Run, linked: Sequence[dict[str, str]]) -> list[str]:
    """Why the module is no evidence of what a device runs."""
    artifact = run.summary.artifact
    reasons = [f"{module['name']} is not plain bitcode" for module in linked if module["format"] != "bitcode"]
    if artifact.format != "bitcode":
        reasons.append(f"{artifact.name} is text IR")
    if artifact.origin != "user":
        reasons.append(f"{artifact.name} is a bundled reference kernel")
    if artifact.route != "supplied":
        reasons.append(f"{artifact.name} was built by `clt compile`")
    return reasons


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
