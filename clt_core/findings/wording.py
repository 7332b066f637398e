"""Findings in words, and what makes two findings the same one."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from clt_core.findings.own_line import chain_lines
from clt_core.findings.sources import Sources
from clt_core.ir.diagnostic import Diagnostic, Frame, Place
from clt_core.ir.run import Timings


def source_key(stack: Sequence[Frame]) -> Hashable:
    """Equal for the copies that unrolling makes of one source line, where debug information tells."""
    return tuple(frame.source or (frame.function, frame.block, frame.index) for frame in stack)


def finding_key(found: Diagnostic) -> Hashable:
    """Equal for one finding under different schedules, which may meet its places in either order."""
    return found.code, frozenset(source_key(place.stack) for place in found.places) or found.message


def telling_depth(stack: Sequence[Frame], other: Sequence[Frame] = ()) -> int:
    """Which entry of a call chain to name, if there is room for only one.

    The innermost is in a library and the outermost is a dispatch. Where two chains part is where the code between them
    is; a chain on its own is named by its innermost line in the folder of the kernel's entry.
    """
    chain = call_chain(stack)
    for depth, mine, theirs in zip(range(len(chain) - 1, -1, -1), reversed(chain), reversed(call_chain(other))):
        if mine != theirs:
            return depth
    folders = [position.rpartition("/")[0] for position, _ in chain]
    return folders.index(folders[-1])


def where(stack: Sequence[Frame], other: Sequence[Frame] = ()) -> str:
    return call_chain(stack)[telling_depth(stack, other)][0] if stack else "the host"


def call_chain(stack: Sequence[Frame]) -> list[tuple[str, str]]:
    """(position, function) from the instruction outwards, inlined frames included."""
    return [
        entry
        for frame in stack
        for entry in [(f"{line.file}:{line.line}", line.function) for line in frame.source]
        or [(f"IR line {frame.ir_line}", frame.function)]
    ]


def who(place: Place) -> str:
    host = place.block is not None and place.block < 0
    parts = [
        f"rank {place.rank}" if place.rank is not None else "",
        "host" if host else f"block {place.block}" if place.block is not None else "",
        f"sub-block {place.sub_block}" if place.sub_block and not host else "",
        f"pipe {place.pipe}" if place.pipe and not host else "",
        f"launch {place.launch}" if place.launch is not None else "",
    ]
    return ", ".join(filter(None, parts))


def listed(words: Sequence[object], most: int = 8) -> str:
    more = f" and {len(words) - most} more" if len(words) > most else ""
    return ", ".join(map(str, words[:most])) + more


def describe(found: Diagnostic, sources: Sources | None = None) -> str:
    notes = [f"{found.count} times"] * (found.count > 1) + [f"seed {found.seed}"] * (found.seed is not None)
    lines = [f"{found.severity} {found.code}{f' ({listed(notes)})' if notes else ''}: {found.message}"]
    for place in found.places:
        lines.append("  " + ": ".join(filter(None, (place.label, who(place)))))
        lines += [f"    {line}" for line in chain_lines(place.stack, sources)]
    if found.hint:
        lines.append(f"  fix: {found.hint}")
    if found.replay:
        lines.append(f"  to see this execution: --replay {found.replay}")
    if found.suppressed is not None:
        lines.append(f"  suppressed: {found.suppressed}")
    return "\n".join(lines)


def coverage(timings: Timings | None) -> str:
    """What a check's result holds for, to follow a statement of that result."""
    if timings is None:
        return "under the timings that were run"
    if timings.coverage == "all":
        return "under all timings"
    return f"under the {timings.executions} timing{'s' * (timings.executions != 1)} tried, which are not all"


def open_timings(timings: Timings | None) -> list[str]:
    return [
        f"not covered: at {each.site}, {each.reason}" + f" ({each.count} times)" * (each.count > 1)
        for each in (timings.open if timings else ())
    ]
