"""Finds a request's peer from its queue and tpID, and its remote bytes from its token."""

from __future__ import annotations

from clt_c310_ctp.geometry import channel_of, eid
from clt_c310_ctp.records import Network, Route
from clt_c310_ctp.wire import Notify, Request, Sge, Token
from clt_core.plugin import EvidenceError, Location


def resolve(network: Network, rank: int, queue: int, request: Request, doorbell: int) -> Route:
    geometry, sqe = network.geometry, request.sqe
    channel = channel_of(sqe.tp_id)
    peer = geometry.peer_of(channel)
    if not 0 <= channel < geometry.channel_count or geometry.queue_of(channel) != queue or peer == rank:
        raise EvidenceError("missing_channel_evidence", f"its tpID {sqe.tp_id:#x} is that of no channel on this queue")
    if sqe.eid != eid(peer):
        raise EvidenceError("missing_channel_evidence", f"its remote EID {sqe.eid:#x} is not rank {peer}'s")
    buffer = _buffer_named(network, peer, sqe.token)
    remote = _inside(network, peer, buffer, sqe.remote_address, request.length)
    if remote is None:
        start, size = network.buffer(peer, buffer)
        raise EvidenceError(
            "missing_registration_evidence",
            f"its {request.length} bytes at {sqe.remote_address:#x} are not inside the buffer that its token names "
            f"({size} bytes from offset {start.offset} of rank {peer}'s {start.region})",
        )
    local = tuple(_local(network, rank, sge) for sge in request.sges if sge.length or not request.notify)
    notify = _notify(network, peer, request.notify, doorbell) if request.notify else None
    return Route(channel, peer, buffer, remote, local, notify)


def _buffer_named(network: Network, peer: int, token: Token) -> int:
    for buffer in range(len(network.registered[peer])):
        if network.geometry.token(peer, buffer) == token:
            return buffer
    raise EvidenceError("missing_key_evidence", f"its token {token.id:#x}/{token.value:#x} is not one of rank {peer}'s")


def _inside(network: Network, peer: int, buffer: int, address: int, length: int) -> Location | None:
    start, size = network.buffer(peer, buffer)
    found = network.fabric.locate(peer, address, length)
    if found is None or (found.rank, found.region) != (peer, start.region):
        return None
    return found if 0 <= found.offset - start.offset <= size - length else None


def _local(network: Network, rank: int, sge: Sge) -> Location:
    found = network.fabric.locate(rank, sge.address, sge.length)
    if found is None or found.rank != rank:
        raise EvidenceError(
            "missing_sge_evidence", f"its {sge.length} local bytes at {sge.address:#x} lie in no region of rank {rank}"
        )
    return found


def _notify(network: Network, peer: int, notify: Notify, doorbell: int) -> Location:
    if found := _inside(network, peer, _buffer_named(network, peer, notify.token), notify.address, 8):
        return found
    # The library sends the data's token with the notify, wherever the notify goes.
    for buffer in range(len(network.registered[peer])):
        if found := _inside(network, peer, buffer, notify.address, 8):
            network.assume("ctp_notify_token_unchecked")
            message = f"a notify goes to {found.region} with the token of another buffer"
            network.warn("notify_token_mismatch", message, doorbell)
            return found
    raise EvidenceError(
        "missing_registration_evidence", f"its notify at {notify.address:#x} is in no registered buffer of rank {peer}"
    )
