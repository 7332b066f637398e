"""Bytes that a wait fetches along with its flag and that the kernel goes on to use. Those are read like any data."""

from __future__ import annotations

from bisect import bisect_left, bisect_right

from clt_core.builtin.checks.conflicts import spans_of
from clt_core.builtin.checks.lookup import Lookup
from clt_core.plugin.analysis import LOCAL_BUFFER, Access, Span, common, joined, without

_EVERYTHING = 1 << 62


def used_bytes(lookup: Lookup) -> dict[int, list[Span]]:
    """For each read that polls, the global bytes that count as data: those that later actions take from its copy,
    other than the words that steer and the bytes on which nothing depends."""
    trace, accesses = lookup.trace, lookup.accesses
    exempt = {action: words.copy() for action, words in lookup.flag_words.items()}
    for mark in trace.marks:
        if mark.kind != "repeats":
            exempt.setdefault(mark.action, []).append((mark.offset, mark.offset + (mark.length or _EVERYTHING)))
    flags = set(zip(*map(trace.waits.column, ("owner", "region", "offset"))))
    request_of = trace.requests.column("action")

    def is_signal(user: int, write: Access) -> bool:
        """A flag that is sent from the polled slot takes its padding from there, and nobody reads that."""
        requests = trace.requests[bisect_left(request_of, user) : bisect_right(request_of, user)]
        return requests[0].role != "payload" if requests else (write.owner, write.region, write.offset) in flags

    taken: dict[int, list[Span]] = {poll: [] for poll in exempt}
    for poll, user, kind in zip(*map(trace.edges.column, ("source", "target", "kind"))):
        if kind != "data" or poll not in exempt:
            continue
        uses = accesses(user)
        if not any(each.mode != "read" and each.region != LOCAL_BUFFER and is_signal(user, each) for each in uses):
            taken[poll] += [
                span for each in uses if each.mode == "read" and each.region == LOCAL_BUFFER for span in spans_of(each)
            ]
    return {
        poll: without(_fetched_from(accesses(poll), joined(sorted(local))), joined(sorted(exempt[poll])))
        for poll, local in taken.items()
    }


def _fetched_from(move: list[Access], local: list[Span]) -> list[Span]:
    """The global bytes behind these bytes of a load's destination. The n-th byte read is the n-th written."""
    source = next((each for each in move if each.mode == "read"), None)
    target = next((each for each in move if each.mode == "write"), None)
    if source is None or target is None:
        return spans_of(source) if source else []  # a scalar load uses what it reads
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
