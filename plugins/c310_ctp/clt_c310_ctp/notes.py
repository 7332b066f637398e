"""Carries the device model's records into the trace, whose action ids are final only after the run."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import attrs

from clt_c310_ctp.geometry import ENTITY_BYTES
from clt_c310_ctp.records import Network, Transaction
from clt_core.plugin import Location, Note

_SERIAL = "ctp_transaction"


@attrs.define
class Recorded:
    """One transaction: what was decoded, in the extraction's own form, and the actions of each part."""

    facts: dict[str, Any] = attrs.field(factory=dict)
    parts: dict[str, list[int]] = attrs.field(factory=dict)


def leave_notes(network: Network, transaction: Transaction) -> None:
    for part, actions in transaction.parts.items():
        for action in dict.fromkeys(actions):
            network.fabric.note(action, {_SERIAL: transaction.serial, "part": part})
    facts = _facts(network, transaction)
    network.fabric.note(transaction.parts["transfer"][0], {_SERIAL: transaction.serial, "facts": facts})


def read_notes(notes: Iterable[Note]) -> dict[int, Recorded]:
    """By serial number, which is the order in which the devices served them."""
    found: dict[int, Recorded] = {}
    for note in sorted(notes, key=lambda note: note.action):
        data: Any = note.data
        if _SERIAL in data:
            recorded = found.setdefault(data[_SERIAL], Recorded())
            if "facts" in data:
                recorded.facts = data["facts"]
            else:
                recorded.parts.setdefault(data["part"], []).append(note.action)
    return dict(sorted(found.items()))


def _facts(network: Network, transaction: Transaction) -> dict[str, Any]:
    request, route, sqe = transaction.request, transaction.route, transaction.request.sqe
    remote = _place(route.remote, sqe.remote_address)
    sges = [sge for sge in request.sges if sge.length or not request.notify]
    entries = [{**_place(local, sge.address), "bytes": sge.length} for sge, local in zip(sges, route.local)]
    local = _place(route.local[0], sges[0].address) if sges else None
    start, size = network.buffer(route.peer, route.buffer)
    return {
        "operation": sqe.operation,
        "bytes": request.length,
        "source": local if sqe.operation.startswith("write") else remote,
        "destination": remote if sqe.operation.startswith("write") else local,
        "channel": {
            "handle": hex(network.entities[transaction.rank] + route.channel * ENTITY_BYTES),
            "peer": route.peer,
            "index": route.channel % network.geometry.options.channels,
            "queue": transaction.queue,
            "tp_id": sqe.tp_id,
            "remote_eid": hex(sqe.eid),
        },
        "buffer": {
            "index": route.buffer,
            "region": start.region,
            "offset": start.offset,
            "size": size,
            "token_id": sqe.token.id,
            "token_value": sqe.token.value,
        },
        "sqe": {
            "index": transaction.index % (1 << 32),
            "slots": sqe.slots,
            "opcode": sqe.opcode,
            "flags": sqe.flag_byte,
            "owner": sqe.owner,
            "reduction": sqe.reduction and f"{sqe.reduction[0]}:{sqe.reduction[1].name}",
        },
        "sge": {"offset": sqe.data_offset, "entries": entries, "inline_bytes": sqe.inline_length},
        "notify": request.notify
        and route.notify
        and {**_place(route.notify, request.notify.address), "value": hex(request.notify.value)},
        "doorbell": {"value": transaction.rung_to % (1 << 32)},
        "entry": transaction.entry,
        "slot_offsets": [slot.offset for slot in transaction.slots],
    }


def _place(location: Location, address: int) -> dict[str, Any]:
    return {"rank": location.rank, "region": location.region, "offset": location.offset, "address": hex(address)}
