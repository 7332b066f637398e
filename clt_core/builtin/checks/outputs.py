"""For a case that expects no collective: which one the data flow computes, and undefined bytes in its output."""

from __future__ import annotations

from collections.abc import Iterator

from clt_core.builtin.checks.analysis import Analysis, Tally, name_bytes
from clt_core.builtin.checks.inference import Match, simplest_match
from clt_core.plugin import Diagnostic
from clt_core.plugin.analysis import FinalRange, common, spans

_PAYLOAD = ("input", "reduction")
_UNCHECKED = "the result was not checked, since the case has no `expect`"


def describe_outputs(analysis: Analysis) -> Iterator[Diagnostic]:
    trace, case = analysis.trace, analysis.case
    if trace.status != "complete" or any(launch.expect for launch in case.launches):
        return
    regions: dict[str, list[list[FinalRange]]] = {}
    for found in trace.final_ranges:
        if found.holds in _PAYLOAD:
            if found.region not in regions:
                regions[found.region] = [[] for _ in range(trace.ranks)]
            regions[found.region][found.rank].append(found)
    best = None
    if not any(found.code == "unchecked_result" for found in case.diagnostics):  # the case has said why there is none
        best = _best_match(analysis, regions)
        if best or trace.ranks > 1:
            yield _inferred(best) if best else _none_of_them(list(regions))
    yield from _undefined(analysis, best)


def _best_match(analysis: Analysis, regions: dict[str, list[list[FinalRange]]]) -> Match | None:
    """A staging buffer may hold a collective as well. The output is the one that is filled last."""
    launches = analysis.case.launches
    first_piece = 1 + max((launch.number for launch in launches[:-1] if launch.last_piece), default=0)
    matches = (simplest_match(name, by_rank, first_piece) for name, by_rank in regions.items())
    return max(filter(None, matches), key=lambda match: match.last_writer, default=None)


def _none_of_them(regions: list[str]) -> Diagnostic:
    held = f"input data ends up in {', '.join(regions)}" if regions else "no input data is moved"
    message = f"{_UNCHECKED}; the data flow is none of the collectives that `expect` can name; {held}"
    return Diagnostic("inferred_collective", "note", message)


def _inferred(match: Match) -> Diagnostic:
    keys = match.keys()
    details = ", ".join(f"{key} {keys[key]}" for key in ("op", "dtype", "root", "peer", "group") if key in keys)
    size = f"{keys['size']} bytes" if "size" in keys else f"up to {match.expect.size} bytes"
    message = (
        f"{_UNCHECKED}; the data flow computes {keys['collective']}{f' ({details})' if details else ''} of {size} "
        f"from {match.source} to {match.output}"
    )
    if match.start or match.source_start:
        message += f", at offsets {match.source_start} and {match.start}"
    line = "expect: {" + ", ".join(f"{key}: {value}" for key, value in keys.items()) + "}"
    hint = f"If that is what the kernel is meant to do, have it proved after every launch by adding to the case: {line}"
    return Diagnostic("inferred_collective", "note", message, hint=hint)


def _undefined(analysis: Analysis, match: Match | None) -> Iterator[Diagnostic]:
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
