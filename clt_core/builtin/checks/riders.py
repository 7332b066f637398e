"""Bytes that a wait fetches along with its flag and that the kernel goes on to use. Those are read like any data."""

from __future__ import annotations

from bisect import bisect_left, bisect_right

from clt_core.builtin.checks.conflicts import Span, common, joined, spans_of
from clt_core.ir.collective_trace import LOCAL_BUFFER, Access, CollectiveTraceIR


def riders(trace: CollectiveTraceIR) -> dict[int, list[Span]]:
    """By wait, the global bytes outside its flag words that later actions take from its copy."""
    words: dict[int, list[Span]] = {}
    flags: set[tuple[int, str, int]] = set()
    for action, owner, region, offset, length in zip(
        *map(trace.waits.column, ("action", "owner", "region", "offset", "length"))
    ):
        words.setdefault(action, []).append((offset, offset + length))
        flags.add((owner, region, offset))
    action_of, request_of = trace.accesses.column("action"), trace.requests.column("action")

    def accesses(action: int) -> list[Access]:
        return trace.accesses[bisect_left(action_of, action) : bisect_right(action_of, action)]

    def is_signal(user: int, write: Access) -> bool:
        """A flag that is sent from the polled slot takes its padding from there, and nobody reads that."""
        requests = trace.requests[bisect_left(request_of, user) : bisect_right(request_of, user)]
        return requests[0].role != "payload" if requests else (write.owner, write.region, write.offset) in flags

    found: dict[int, list[Span]] = {}
    for wait, user, kind in zip(*map(trace.edges.column, ("source", "target", "kind"))):
        if kind != "data" or wait not in words:
            continue
        uses = accesses(user)
        if any(each.mode != "read" and each.region != LOCAL_BUFFER and is_signal(user, each) for each in uses):
            continue
        taken = [
            span for each in uses if each.mode == "read" and each.region == LOCAL_BUFFER for span in spans_of(each)
        ]
        used = _without(_fetched_from(accesses(wait), joined(sorted(taken))), words[wait])
        if used:
            found[wait] = joined(sorted(found.get(wait, []) + used))
    return found


def _fetched_from(move: list[Access], local: list[Span]) -> list[Span]:
    """The global bytes behind these bytes of a load's destination. The n-th byte read is the n-th written."""
    source = next((each for each in move if each.mode == "read"), None)
    target = next((each for each in move if each.mode == "write"), None)
    if source is None or target is None:
        return []
    positions: list[Span] = []
    passed = 0
    for start, end in spans_of(target):
        positions += [(low - start + passed, high - start + passed) for low, high in common([(start, end)], local)]
        passed += end - start
    result: list[Span] = []
    passed = 0
    for start, end in spans_of(source):
        shift = start - passed
        passed += end - start
        result += [(low + shift, high + shift) for low, high in common([(start - shift, passed)], positions)]
    return result


def _without(ranges: list[Span], holes: list[Span]) -> list[Span]:
    for low, high in holes:
        parts = [part for start, end in ranges for part in ((start, min(end, low)), (max(start, high), end))]
        ranges = [(start, end) for start, end in parts if start < end]
    return ranges
