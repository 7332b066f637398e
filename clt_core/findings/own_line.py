"""A call chain for the terminal: the kernel's own line first, with its text, and the library's frames after it."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from clt_core.findings.sources import Sources
from clt_core.ir.diagnostic import Frame, SourceLine

_LONGEST_TEXT = 160


def chain_lines(stack: Sequence[Frame], sources: Sources | None = None) -> list[str]:
    """The kernel's frames run outwards from its own line; then those of the call that it makes there run inwards."""
    chain: list[SourceLine | Frame] = [entry for frame in stack for entry in frame.source or [frame]]
    own = _own_depth(chain, sources)
    lines = []
    for entry in chain[own:]:
        lines.append(f"at {_position(entry)} in {entry.function}")
        if sources and isinstance(entry, SourceLine) and (text := sources.text(entry).strip()):
            lines.append(f"    {text[:_LONGEST_TEXT]}{'...' * (len(text) > _LONGEST_TEXT)}")
    return lines + [f"inside {entry.function} at {_position(entry)}" for entry in reversed(chain[:own])]


def _position(entry: SourceLine | Frame) -> str:
    return f"{entry.file}:{entry.line}" if isinstance(entry, SourceLine) else f"IR line {entry.ir_line}"


def _own_depth(chain: Sequence[SourceLine | Frame], sources: Sources | None) -> int:
    """The innermost line that is in the folder of the kernel's entry, or in a folder inside that."""
    if not chain or not isinstance(entry := chain[-1], SourceLine):
        return 0
    folder = posixpath.dirname(entry.file)
    entry_path = sources.path(entry.file) if sources else None

    def is_own(line: SourceLine | Frame) -> bool:
        if not isinstance(line, SourceLine) or not line.line:
            return False
        if posixpath.dirname(line.file) == folder:
            return True
        # Names start from whichever include folder held the file, so only the disk tells which are inside this one.
        inner = line.file.removeprefix(f"{folder}/")
        return bool(entry_path and not inner.startswith(("/", "../")) and (entry_path.parent / inner).is_file())

    return next((depth for depth, line in enumerate(chain) if is_own(line)), len(chain) - 1)
