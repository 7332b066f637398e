"""Performs the requests of one queue, with no more order between them than their flags ask for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from clt_c310_ctp.records import Network, Transaction
from clt_c310_ctp.wire import SLOT, WIRE
from clt_core.plugin import DTYPES, Content, DType, EdgeKind, EvidenceError, Location, concrete, known_bytes

_STRONG = 2
_Atomic = tuple[str, DType] | None


class Engine:
    """Owns what the next request on one queue must wait for."""

    def __init__(self, network: Network, name: str) -> None:
        self._network, self._name = network, name
        self._previous: list[int] = []  # the last request's first action
        self._ordered: dict[int, list[int]] = {}  # by peer: what the next strong request must wait for
        self._unfenced: list[int] = []  # what the next fence must wait for
        self._writes_since_fence = False

    def perform(self, transaction: Transaction, doorbell: int) -> list[int]:
        """Returns the actions that have all finished when the request is complete."""
        fabric, request, route = self._network.fabric, transaction.request, transaction.route
        descriptor = [(slot, SLOT) for slot in transaction.slots]
        old = fabric.peek(route.remote, request.length) if request.sqe.atomic else []
        moves = list(_moves(transaction, old))
        after, started_after = _queue_order(self._predecessors(transaction)), _queue_order(self._previous)
        actions = [
            fabric.transfer(
                "read" if request.sqe.operation == "read" else "write",
                local=local,
                remote=remote,
                length=length,
                doorbell=doorbell,
                after=after,
                started_after=started_after,
                descriptor=descriptor,
                queue=self._name,
                wire=WIRE,
                atomic=atomic,
            )
            for local, remote, length, atomic in moves
        ]
        if request.notify and route.notify:
            self._network.assume("ctp_notify_follows_data")
            actions.append(
                fabric.transfer(
                    "write",
                    local=concrete(request.notify.value.to_bytes(8, "little")),
                    remote=route.notify,
                    length=8,
                    doorbell=doorbell,
                    after=_queue_order(actions) or after,
                    started_after=() if actions else started_after,
                    descriptor=descriptor,
                    queue=self._name,
                    wire=WIRE,
                )
            )
        transaction.witness("transfer", *actions)
        self._previous = actions[:1]
        if request.sqe.atomic:
            actions = [fabric.device_write(route.local[0], old, after=_queue_order(actions), queue=self._name)]
        last = actions[-1:] if request.notify else actions
        self._remember(transaction, last)
        return last

    def _predecessors(self, transaction: Transaction) -> list[int]:
        """Each is handed out once: later requests inherit it, because requests start in order."""
        flags = transaction.request.sqe.flags
        earlier = self._ordered.pop(transaction.route.peer, []) if flags.order == _STRONG else []
        if flags.fence:
            if self._writes_since_fence:
                everything = self._network.geometry.options.fence == "all"
                self._network.assume("ctp_fence_orders_all" if everything else "ctp_fence_orders_reads_only")
            earlier += self._unfenced
            self._unfenced, self._writes_since_fence = [], False
        return list(dict.fromkeys(earlier))

    def _remember(self, transaction: Transaction, last: list[int]) -> None:
        sqe = transaction.request.sqe
        if sqe.flags.order:
            self._ordered.setdefault(transaction.route.peer, []).extend(last)
        writes = sqe.operation.startswith("write")
        self._writes_since_fence |= writes
        if not writes or self._network.geometry.options.fence == "all":
            self._unfenced += last


def _moves(transaction: Transaction, old: Content) -> Iterator[tuple[Location | Content, Location, int, _Atomic]]:
    """(local, remote, length, atomic) of each transfer, the notify apart. `old` is what an atomic finds."""
    request, remote = transaction.request, transaction.route.remote
    if request.inline is None:
        sges = [sge for sge in request.sges if sge.length or not request.notify]
        offset = remote.offset
        for sge, local in zip(sges, transaction.route.local):
            yield local, Location(remote.rank, remote.region, offset), sge.length, request.sqe.reduction
            offset += sge.length
    elif not request.sqe.atomic:
        yield request.inline, remote, request.length, request.sqe.reduction
    elif request.compare is None:
        yield request.inline, remote, request.length, ("sum", DTYPES[f"int{8 * request.length}"])
    else:
        found = known_bytes(old)
        if found is None:
            raise EvidenceError("unsupported_queue_request", "it compares remote bytes that are undefined or symbolic")
        swapped = int.from_bytes(found, "little") == request.compare
        yield request.inline if swapped else old, remote, request.length, ("cas", DTYPES[f"int{8 * request.length}"])


def _queue_order(actions: Sequence[int]) -> list[tuple[int, EdgeKind]]:
    return [(action, "queue_order") for action in actions]
