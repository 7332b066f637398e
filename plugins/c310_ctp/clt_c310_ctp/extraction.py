"""The extraction: runs a case, and gives each CTP transaction with the LLVM lines that witness it."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import attrs

from clt_c310_ctp.codes import HINTS, RECOGNIZER
from clt_c310_ctp.provenance import Linker, fixture_reasons, linked_modules, pin_linker
from clt_c310_ctp.status_probe import probe_status_checks
from clt_c310_ctp.transactions import Assembly
from clt_core import plugin
from clt_core.plugin import Diagnostic, InputError, Run

FORMAT = "collective-llvm-trace/c310-ctp-authoritative-extraction/v2"


class ExtractionError(Exception):
    """The input was refused, or its evidence is not whole. `extraction` holds what was found, with every diagnostic."""

    def __init__(self, extraction: dict[str, Any]) -> None:
        errors = [found for found in extraction["diagnostics"] if found["severity"] == "error"]
        # Missing evidence is the cause; a deadlock or a wrong result is usually its effect.
        first = min(errors, key=lambda found: found["code"] not in HINTS)
        super().__init__(f"{first['code']}: {first['message']}")
        self.code: str = first["code"]
        self.extraction = extraction


def extract_c310_ctp_bitcode(
    target: str | Path,
    *,
    llvm_link: str | Path | None = None,
    llvm_link_sha256: str | None = None,
    allow_fixture: bool = False,
    require_drain: bool = False,
    **overrides: Any,
) -> dict[str, Any]:
    """The production entry: extract from the real bitcode of a case, as the given llvm-link reads it.

    `overrides` are those of `clt_core.run`, such as `artifact`. Raises ExtractionError or InputError.
    """
    linker = choose_linker(llvm_link, llvm_link_sha256)
    return _checked(extract(target, overrides, linker, allow_fixture=allow_fixture, require_drain=require_drain)[0])


def recognize_c310_ctp_llvm(target: str | Path, *, require_drain: bool = False, **overrides: Any) -> dict[str, Any]:
    """Extract from any IR that CLT reads. The result is never authoritative."""
    return _checked(extract(target, overrides, None, allow_fixture=True, require_drain=require_drain)[0])


def _checked(extraction: dict[str, Any]) -> dict[str, Any]:
    if extraction["status"] != "complete":
        raise ExtractionError(extraction)
    return extraction


def choose_linker(tool: str | Path | None, sha256: str | None) -> Linker | None:
    if tool is None and sha256 is not None:
        raise InputError("a SHA-256 is pinned, but no llvm-link is named; give its path too")
    return None if tool is None else pin_linker(tool, sha256)


def _runs_without_channels(target: str | Path, overrides: Mapping[str, Any]) -> bool:
    """Whether the case is sound by itself, and only lacks the protocol whose options the extraction sets."""
    try:
        case = plugin.run_case(target, **overrides).bound_case
    except InputError:
        return False
    return all(protocol.recognizer != RECOGNIZER for protocol in case.protocols)


def extract(
    target: str | Path, overrides: Mapping[str, Any], linker: Linker | None, *, allow_fixture: bool, require_drain: bool
) -> tuple[dict[str, Any], str]:
    """The document, whatever its status, and the IR text in which its lines count."""

    def run_with(tool: Linker | None, **options: int) -> Run:
        ours = {f"{RECOGNIZER}.{name}": value for name, value in {"evidence": True, **options}.items()}
        settings = {**overrides.get("settings", {}), **ours}
        return plugin.run_case(target, **{**overrides, "settings": settings, "llvm_link": tool and Path(tool.path)})

    try:
        run = run_with(linker)
    except InputError as error:
        if _runs_without_channels(target, overrides):
            raise InputError(
                f"{target}: the case has no CTP channels. Add `protocols: {{{RECOGNIZER}: {{buffers: [REGION]}}}}`."
            ) from None
        if linker is None or allow_fixture:
            raise
        # A fixture that the tool cannot read is still refused as a fixture.
        try:
            run = run_with(None)
        except InputError:
            raise error from None
        if not fixture_reasons(run, ()):
            raise
    linked = linked_modules(overrides.get("link", ()))
    reasons = fixture_reasons(run, linked) + ([] if linker else ["no pinned llvm-link was given"])
    transactions: list[dict[str, Any]] = []
    if reasons and not allow_fixture:
        code = "fixture_not_authoritative"
        status, found = "refused", [Diagnostic(code, "error", "; ".join(reasons), hint=HINTS[code])]
    else:
        assembly = Assembly(run, require_drain=require_drain)
        probe_status_checks(run, assembly, lambda serial: run_with(linker, fail_request=serial))
        whole = run.summary.ok and all(each.severity != "error" for each in assembly.diagnostics)
        status, transactions = "complete" if whole else "incomplete", assembly.transactions
        # Suppressing a finding cannot complete a trace, so it still explains an incomplete one.
        stopped = run.summary.status != "complete"
        found = [each for each in run.summary.diagnostics if stopped or each.suppressed is None] + assembly.diagnostics
    summary, text = run.summary, run.static_kernel.text
    document = {
        "format": FORMAT,
        "status": status,
        "authoritative": status == "complete" and not reasons,
        "not_authoritative_because": reasons + ["the evidence is incomplete"] * (status == "incomplete"),
        "artifact": attrs.asdict(summary.artifact),
        "linked": linked,
        "llvm_link": linker and attrs.asdict(linker),
        "llvm_text_sha256": hashlib.sha256(text.encode()).hexdigest(),
        "case": {
            "name": summary.case,
            "entries": list(run.static_kernel.entries),
            "ranks": summary.ranks,
            "launches": summary.launches,
            "seed": summary.seed,
        },
        "transactions": transactions,
        "assumptions": [attrs.asdict(assumption) for assumption in summary.assumptions],
        "diagnostics": _folded(found),
    }
    return document, text


def _folded(diagnostics: Iterable[Diagnostic]) -> list[dict[str, Any]]:
    """Findings with one code at the same lines become one, with a count."""
    folded: dict[tuple[str, tuple[int, ...], str], dict[str, Any]] = {}
    for found in diagnostics:
        lines = tuple(frame.ir_line for place in found.places[:1] for frame in place.stack)
        entry = {name: getattr(found, name) for name in ("code", "severity", "message", "hint")}
        key = (found.code, lines, "" if lines else found.message)
        folded.setdefault(key, {**entry, "lines": list(lines), "count": 0})["count"] += found.count
    return list(folded.values())
