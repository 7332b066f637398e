"""Findings as SARIF 2.1.0, which code review tools show beside the source."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

import attrs

from clt_core.findings.catalogue import explanations, headline
from clt_core.findings.sources import Sources, source_folders as source_folders
from clt_core.findings.wording import telling_depth, who
from clt_core.ir.diagnostic import Diagnostic, Place, SourceLine
from clt_core.ir.run import Summary
from clt_core.plugin.registry import installed

Json = dict[str, Any]

_LONGEST_DESCRIPTION = 1024  # GitHub's limit


@attrs.frozen
class _Files:
    """Turns places in the kernel into locations in the user's files."""

    artifact: str
    sources: Sources

    def frames(self, place: Place) -> list[Json]:
        """Innermost first. A line of the canonical IR is no line of the user's file, so it is only a property."""
        frames: list[Json] = []
        for frame in place.stack:
            frames += map(self.location, frame.source)
            if not frame.source:
                frames.append(self.whole_artifact(frame.function) | {"properties": {"irLine": frame.ir_line}})
        return frames

    def whole_artifact(self, function: str = "") -> Json:
        return self.location(SourceLine(self.artifact, 0, 0, function))

    def location(self, line: SourceLine) -> Json:
        """GitHub requires all four corners of a region, so an unknown line becomes the file's first."""
        number, column = max(line.line, 1), max(line.column, 1)
        end = max(len(self.sources.text(line).rstrip()), column) + 1
        region = {"startLine": number, "startColumn": column, "endLine": number, "endColumn": end}
        found: Json = {"physicalLocation": {"artifactLocation": {"uri": self._uri(line.file)}, "region": region}}
        return found | ({"logicalLocations": [{"name": line.function, "kind": "function"}]} if line.function else {})

    def _uri(self, file: str) -> str:
        path = PurePosixPath(file)
        if (found := self.sources.path(file)) is not None:
            found = Path(os.path.abspath(found))
            path = PurePosixPath(
                (found.relative_to(Path.cwd()) if found.is_relative_to(Path.cwd()) else found).as_posix()
            )
        return path.as_uri() if path.is_absolute() else quote(str(path))


def sarif_json(summary: Summary, folders: Sequence[Path] = ()) -> Json:
    """Paths are relative to the current folder, which a code host takes for the root of the repository."""
    codes = sorted({found.code for found in summary.diagnostics})
    known = explanations(installed())
    files = _Files(summary.artifact.name, Sources(folders))
    driver = {
        "name": "CLT",
        "version": metadata.version("clt-core"),
        "rules": [_rule(code, known.get(code, code)) for code in codes],
    }
    results = [_result(found, codes.index(found.code), files) for found in summary.diagnostics]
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
        "fullDescription": {"text": " ".join(explanation.split())[:_LONGEST_DESCRIPTION]},
        "help": {"text": explanation, "markdown": explanation},
    }


def _result(found: Diagnostic, rule_index: int, files: _Files) -> Json:
    stacks = [(place, files.frames(place)) for place in found.places if place.stack]
    others = [place.stack for place, _ in stacks[1:2]] or [()]
    others += [place.stack for place, _ in stacks[:1]] * len(stacks)
    shown = [
        frames[telling_depth(place.stack, other)] | {"message": _message(place)}
        for (place, frames), other in zip(stacks, others)
    ]
    # GitHub shows a related location only if the message links to it, and a call chain only as a code flow.
    links = [f"[{_unbracketed(at['message']['text'])}]({number})" for number, at in enumerate(shown[1:], 1)]
    paragraphs = found.message, "See also " + ", ".join(links) + "." if links else "", found.hint
    chains = _distinct(
        [{"message": _message(place), "frames": [{"location": at} for at in frames]} for place, frames in stacks]
    )
    result: Json = {
        "ruleId": found.code,
        "ruleIndex": rule_index,
        "level": found.severity,
        "message": {"text": "\n\n".join(filter(None, paragraphs))},
        "locations": shown[:1] or [files.whole_artifact()],
        "relatedLocations": [{"id": number, **location} for number, location in enumerate(shown[1:], 1)],
        "stacks": chains,
        "codeFlows": list(map(_code_flow, chains)),
        "occurrenceCount": found.count,
        "partialFingerprints": dict.fromkeys(("callChains/v1", "primaryLocationLineHash"), _fingerprint(found)),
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


def _unbracketed(text: str) -> str:
    return text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")


def _code_flow(chain: Json) -> Json:
    """From the kernel's entry inwards."""
    steps = [{"location": frame["location"] | {"message": chain["message"]}} for frame in reversed(chain["frames"])]
    return {"message": chain["message"], "threadFlows": [{"locations": steps}]}


def _fingerprint(found: Diagnostic) -> str:
    """Free of line numbers, so that a finding keeps its identity when code above it changes."""
    chains = sorted(
        [name for frame in place.stack for name in [line.function for line in frame.source] or [frame.function]]
        for place in found.places[:2]
    )
    return hashlib.sha256(repr((found.code, chains)).encode()).hexdigest()[:32]
