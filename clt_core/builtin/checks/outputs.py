"""For a case that expects no collective: which one the data flow computes, and undefined bytes in its output."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import attrs

from clt_core.builtin.checks.analysis import Analysis, Tally, name_bytes
from clt_core.plugin import Diagnostic
from clt_core.plugin.analysis import FinalRange, common, joined, spans

_PAYLOAD = ("input", "reduction")


@attrs.frozen
class _Match:
    output: str
    start: int
    end: int
    expect: dict[str, object]
    input_offset: int
    last_writer: int


def describe_outputs(analysis: Analysis) -> Iterator[Diagnostic]:
    trace = analysis.trace
    if trace.status != "complete" or analysis.case.launches[-1].expect is not None:
        return
    regions: dict[str, list[list[FinalRange]]] = {}
    for found in trace.final_ranges:
        if found.holds in _PAYLOAD:
            if found.region not in regions:
                regions[found.region] = [[] for _ in range(trace.ranks)]
            regions[found.region][found.rank].append(found)
    matches = [match for name, ranks in regions.items() for match in _matches(name, ranks, len(analysis.case.launches))]
    # A staging buffer may hold the collective as well. The output is the one that is filled last.
    best = max(matches, key=lambda match: match.last_writer, default=None)
    if best:
        yield _inferred(best)
    elif trace.ranks > 1:
        held = f"; input data ends up in {', '.join(regions)}" if regions else "; no input data is moved"
        yield Diagnostic(
            "inferred_collective", "note", f"the data flow is none of the collectives that `expect` can name{held}"
        )
    yield from _undefined(analysis, best)


def _matches(region: str, ranks: Sequence[list[FinalRange]], launch: int) -> Iterator[_Match]:
    """The data must cover one range, the same on every rank, and all come from one region's last contents."""
    extents = {tuple(joined(sorted((r.offset, r.offset + r.length) for r in ranges))) for ranges in ranks}
    everything = [found for ranges in ranks for found in ranges]
    origins = {(term.region, term.launch) for found in everything for term in found.terms}
    kinds = {(found.op, found.dtype) for found in everything}
    if len(extents) != 1 or len(extent := extents.pop()) != 1 or len(origins) != 1 or len(kinds) != 1:
        return
    (start, end), (source, source_launch), (op, dtype) = extent[0], origins.pop(), kinds.pop()
    if source_launch != launch:
        return
    first = min(ranks[0], key=lambda found: found.offset).terms[0]
    count, total = len(ranks), end - start
    everyone = list(range(count))

    def holds(collective: str, size: int, found: FinalRange) -> bool:
        position = found.offset - start
        part = position // size
        if collective in ("allgather", "alltoall"):
            senders, position = [part], position - part * size
        else:
            senders = everyone if op else [first.rank]
        share = found.rank * size if collective in ("alltoall", "reducescatter") else 0
        wanted = [(sender, first.offset + share + position) for sender in senders]
        return position + found.length <= size and sorted((term.rank, term.offset) for term in found.terms) == wanted

    candidates = [("allreduce", total), ("reducescatter", total)] if op else [("broadcast", total)]
    if not op and total % count == 0:
        candidates = [("allgather", total // count), ("alltoall", total // count), *candidates]
    for collective, size in candidates:
        if all(holds(collective, size, found) for found in everything):
            expect: dict[str, object] = {"collective": collective, "input": source, "output": region, "size": size}
            expect |= {"dtype": dtype, "op": op} if op else {"root": first.rank} if collective == "broadcast" else {}
            yield _Match(region, start, end, expect, first.offset, max(found.writer for found in everything))
            return


def _inferred(match: _Match) -> Diagnostic:
    expect = match.expect
    details = ", ".join(f"{key} {expect[key]}" for key in ("op", "dtype", "root") if key in expect)
    message = (
        f"the data flow computes {expect['collective']}{f' ({details})' if details else ''} of {expect['size']} bytes "
        f"from {expect['input']} to {match.output}"
    )
    line = "expect: {" + ", ".join(f"{key}: {value}" for key, value in expect.items()) + "}"
    hint = f"To have it proved after every launch, add to the case: {line}"
    if match.start or match.input_offset:
        message += f", at offsets {match.input_offset} and {match.start}"
        hint += ", with those offsets"
    return Diagnostic("inferred_collective", "note", message, hint=hint)


def _undefined(analysis: Analysis, match: _Match | None) -> Iterator[Diagnostic]:
    """Flags are mostly undefined by design, so only regions that the host leaves for the kernel to fill count."""
    blank = {(region.rank, region.name) for region in analysis.case.regions if not region.init}
    payload: dict[tuple[int, str], list[tuple[int, int]]] = {}
    for found in analysis.trace.final_ranges:
        if found.holds in _PAYLOAD:
            payload.setdefault((found.rank, found.region), []).extend(spans(found.offset, found.length, ()))
    polled = set(zip(analysis.trace.waits.column("owner"), analysis.trace.waits.column("region")))
    tally: Tally[FinalRange] = Tally()
    for found in analysis.trace.final_ranges:
        if found.holds != "undefined" or found.writer < 0:
            continue
        key = (found.rank, found.region)
        if key in polled:  # flags share the region: only a hole among the data is suspect
            data = payload.get(key, [])
            suspect = bool(data and common([(min(data)[0], max(data)[1])], spans(found.offset, found.length, ())))
        else:
            suspect = key in blank or key in payload
        if suspect and (match is None or found.region == match.output):
            tally.add((found.region, analysis.source(found.writer)), found)
    for found, count in tally:
        named = name_bytes(found.rank, found.region, spans(found.offset, found.length, ()))
        yield Diagnostic(
            "undefined_output",
            "error" if match else "warning",
            f"{named} end up undefined: {analysis.by(found.writer)} copied them from memory that nothing had written",
            (analysis.place(found.writer, f"write of {named}"),),
            count,
            "Check the length and the offsets of this move and of the load that feeds it. With an `expect`, CLT knows "
            "which bytes are the output and checks each of them.",
        )
