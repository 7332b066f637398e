"""Assembles each transaction of an extraction from its witnesses, or says which part has none."""

from __future__ import annotations

from collections import Counter
from typing import Any

from clt_c310_ctp.codes import HINTS
from clt_c310_ctp.geometry import SEND_RINGS
from clt_c310_ctp.notes import Recorded, read_notes
from clt_c310_ctp.wire import SLOT, SQE_BYTES
from clt_c310_ctp.witnesses import Witnesses, library_call
from clt_core.plugin import Diagnostic, EvidenceError, Run

# part: what is missing without it
_DRAIN_STEPS = {
    "cq_tail_read": "read of the CQ tail",
    "cq_tail_update": "store of the CQ tail",
    "cq_doorbell": "CQ doorbell",
    "sq_tail_update": "store of the SQ tail",
}


class Assembly:
    """`transactions` holds those whose evidence is whole, and `polls` the wait of each that completed, by id."""

    def __init__(self, run: Run, *, require_drain: bool) -> None:
        self.witnesses = Witnesses(run)
        self.transactions: list[dict[str, Any]] = []
        self.polls: dict[int, int] = {}
        self.diagnostics: list[Diagnostic] = []
        self._require_drain = require_drain
        self._released = {(wait.action, wait.writer) for wait in run.trace.waits}
        records = read_notes(run.trace.notes)
        self._batches = Counter(record.parts["doorbell"][0] for record in records.values())
        for serial, record in records.items():
            try:
                self.transactions.append(self._transaction(serial, record))
            except EvidenceError as error:
                self.report(error.code, "error", f"transaction {serial}: {error}", record.parts["descriptor"][0])
        if not records and not any(found.code in HINTS for found in run.summary.diagnostics):
            self._report_silence(run)

    def _report_silence(self, run: Run) -> None:
        message = "no core posted a request"
        if names := sorted({name for name in map(library_call, run.static_kernel.functions) if name}):
            message += f"; the module has {', '.join(names)}, but names alone are no evidence"
        code = "missing_request_evidence"
        self.diagnostics.append(Diagnostic(code, "error", message, hint=HINTS[code]))

    def report(self, code: str, severity: Any, message: str, action: int) -> None:
        self.diagnostics.append(Diagnostic(code, severity, message, (self.witnesses.place(action),), hint=HINTS[code]))

    def _transaction(self, serial: int, record: Recorded) -> dict[str, Any]:
        facts, parts, of = record.facts, record.parts, self.witnesses.of
        doorbell = parts["doorbell"][0]
        if "entity_read" not in parts or "context_read" not in parts:
            raise EvidenceError("missing_channel_evidence", "its core did not read the channel's entity and SQ context")
        if "buffer_read" not in parts:
            raise EvidenceError("missing_buffer_evidence", "its core did not read the remote buffer's token")
        drain, completion = self._completion(serial, record)
        place = self.witnesses.place(parts["descriptor"][0])
        data, end = facts["sge"]["offset"], facts["sqe"]["slots"] * SLOT
        data_end = data + facts["sge"]["inline_bytes"] + 16 * len(facts["sge"]["entries"])
        channel = of("entity_read", parts["entity_read"]) + of("context_read", parts["context_read"])
        sqe = of("ring_write", parts["descriptor"]) + of("flush", parts.get("flush", ()))
        transaction = {
            "id": serial,
            "launch": place.launch,
            "rank": place.rank,
            "block": place.block,
            **{name: facts[name] for name in ("operation", "source", "destination", "bytes")},
            "actions": parts["transfer"],
            "channel": {**facts["channel"], "evidence": channel},
            "buffer": {**facts["buffer"], "evidence": of("buffer_read", parts["buffer_read"])},
            "sqe": {**facts["sqe"], "evidence": self._stores(record, 0, SQE_BYTES) + sqe},
            "sge": {**facts["sge"], "evidence": self._stores(record, data, min(max(data_end, data + 16), end))},
            "notify": facts["notify"] and {**facts["notify"], "evidence": self._stores(record, SQE_BYTES, 72)},
            "head_update": {"evidence": of("head_update", parts["head_update"])},
            "doorbell": {
                **facts["doorbell"],
                "requests": self._batches[doorbell],
                "evidence": of("doorbell", [doorbell]),
            },
            "drain": drain,
            "completion": completion,
        }
        witnesses = [
            each for part in transaction.values() if isinstance(part, dict) for each in part.get("evidence", ())
        ]
        return {**transaction, "symbols": sorted({name for witness in witnesses for name in witness["symbols"]})}

    def _stores(self, record: Recorded, start: int, end: int) -> list[dict[str, Any]]:
        """The witnesses of the request's bytes from `start` to `end`, which may wrap round the ring."""
        actions: list[int] = []
        for position, slot in enumerate(record.facts["slot_offsets"]):
            low, high = max(start - position * SLOT, 0), min(end - position * SLOT, SLOT)
            if low < high:
                actions += self.witnesses.builders(record.parts["descriptor"], SEND_RINGS, slot + low, slot + high)
        if not actions:
            return self.witnesses.of("ring_write", record.parts["descriptor"])
        return self.witnesses.of("field_store", sorted(set(actions)))

    def _completion(self, serial: int, record: Recorded) -> tuple[dict[str, Any] | None, dict[str, Any] | None]:
        parts, of = record.parts, self.witnesses.of
        if not parts.keys() & {"poll", *_DRAIN_STEPS}:
            cause = "no Drain follows it" if "entry" in parts else "it asks for no completion entry"
            if self._require_drain:
                raise EvidenceError("missing_drain_evidence", cause)
            self.report("completion_not_claimed", "note", f"transaction {serial}: {cause}", parts["descriptor"][0])
            return None, None
        waits = [poll for poll in parts.get("poll", ()) if (poll, parts["entry"][0]) in self._released]
        if not waits:
            raise EvidenceError("missing_cq_evidence", "no loop waits for the owner bit of its completion entry")
        if absent := [what for part, what in _DRAIN_STEPS.items() if part not in parts]:
            raise EvidenceError("missing_drain_evidence", f"its Drain has no {' and no '.join(absent)}")
        self.polls[serial] = waits[0]
        steps = [witness for part in ("count_read", *_DRAIN_STEPS) for witness in of(part, parts.get(part, ()))]
        completion = {"entry": record.facts["entry"], "status_checked": False, "evidence": of("owner_poll", waits[:1])}
        return {"evidence": steps}, completion
