"""Findings as SARIF 2.1.0, which code review tools show beside the source."""

from __future__ import annotations

import hashlib
from importlib import metadata
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

import attrs

from clt_core.findings.catalogue import explanations, headline
from clt_core.findings.wording import telling_depth, who
from clt_core.ir.diagnostic import Diagnostic, Place
from clt_core.ir.run import Summary
from clt_core.plugin.registry import installed

Json = dict[str, Any]


def sarif_json(summary: Summary) -> Json:
    codes = sorted({found.code for found in summary.diagnostics})
    known = explanations(installed())
    artifact = summary.artifact.name
    driver = {
        "name": "CLT",
        "version": metadata.version("clt-core"),
        "rules": [_rule(code, known.get(code, code)) for code in codes],
    }
    results = [_result(found, codes.index(found.code), artifact) for found in summary.diagnostics]
    properties: Json = {"case": summary.case, "status": summary.status, "verdict": summary.collective.verdict}
    if summary.timings:
        properties["timings"] = attrs.asdict(summary.timings)
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results, "properties": properties}],
    }


def _rule(code: str, explanation: str) -> Json:
    return {
        "id": code,
        "shortDescription": {"text": headline(explanation)},
        "help": {"text": explanation, "markdown": explanation},
    }


def _result(found: Diagnostic, rule_index: int, artifact: str) -> Json:
    stacks = [(place, _frames(place, artifact)) for place in found.places if place.stack]
    others = [place.stack for place, _ in stacks[1:2]] or [()]
    others += [place.stack for place, _ in stacks[:1]] * len(stacks)
    shown = [
        frames[telling_depth(place.stack, other)] | {"message": _message(place)}
        for (place, frames), other in zip(stacks, others)
    ]
    result: Json = {
        "ruleId": found.code,
        "ruleIndex": rule_index,
        "level": found.severity,
        "message": {"text": f"{found.message}\n\n{found.hint}".strip()},
        "locations": shown[:1] or [{"physicalLocation": {"artifactLocation": {"uri": _uri(artifact)}}}],
        "relatedLocations": [{"id": number, **location} for number, location in enumerate(shown[1:], 1)],
        "stacks": _distinct(
            [{"message": _message(place), "frames": [{"location": at} for at in frames]} for place, frames in stacks]
        ),
        "occurrenceCount": found.count,
        "partialFingerprints": {"callChains/v1": _fingerprint(found)},
    }
    if found.seed is not None:
        result["properties"] = {"seed": found.seed} | ({"replay": found.replay} if found.replay else {})
    if found.suppressed is not None:
        result["suppressions"] = [{"kind": "external", "justification": found.suppressed}]
    return result


def _distinct(items: list[Json]) -> list[Json]:
    return list({repr(item): item for item in items}.values())


def _message(place: Place) -> Json:
    return {"text": ": ".join(filter(None, (place.label, who(place)))) or "here"}


def _frames(place: Place, artifact: str) -> list[Json]:
    """Innermost first. A line of the canonical IR is no line of the user's file, so it is given only as a property."""
    frames: list[Json] = []
    for frame in place.stack:
        for line in frame.source:
            location = _location(line.file, line.function)
            if line.line > 0:
                column = {"startColumn": line.column} if line.column > 0 else {}
                location["physicalLocation"]["region"] = {"startLine": line.line, **column}
            frames.append(location)
        if not frame.source:
            frames.append(_location(artifact, frame.function) | {"properties": {"irLine": frame.ir_line}})
    return frames


def _location(file: str, function: str) -> Json:
    return {
        "physicalLocation": {"artifactLocation": {"uri": _uri(file)}},
        "logicalLocations": [{"name": function, "kind": "function"}],
    }


def _uri(file: str) -> str:
    path = PurePosixPath(file)
    return path.as_uri() if path.is_absolute() else quote(str(path))


def _fingerprint(found: Diagnostic) -> str:
    """Free of line numbers, so that a finding keeps its identity when code above it changes."""
    chains = sorted(
        [name for frame in place.stack for name in [line.function for line in frame.source] or [frame.function]]
        for place in found.places[:2]
    )
    return hashlib.sha256(repr((found.code, chains)).encode()).hexdigest()[:32]
