"""The tensors that follow from a routing, as the bytes that a host passes or a kernel must produce."""

from __future__ import annotations

import struct
from collections import Counter
from itertools import accumulate

from clt_core.plugin import InputError
from clt_mc2.routing.model import PADDING, Routing


def ids(routing: Routing, rank: int) -> list[int]:
    return [expert for token in routing.batches[rank] for expert in token]


def token_mask(routing: Routing, rank: int) -> list[int]:
    return [max(token) != PADDING for token in routing.batches[rank]]


def choice_mask(routing: Routing, rank: int) -> list[int]:
    return [expert != PADDING for expert in ids(routing, rank)]


def sources(routing: Routing, rank: int) -> list[int]:
    """The source, token and choice of each row."""
    return [number for row in routing.rows_on(rank) for number in row]


def sources_and_slots(routing: Routing, rank: int) -> list[int]:
    """As `sources`, and then the token's place among those that its source sends to this rank."""
    slots: dict[tuple[int, int], int] = {}
    taken: Counter[int] = Counter()
    for source, token in sorted({row[:2] for row in routing.rows_on(rank)}):
        slots[source, token] = taken[source]
        taken[source] += 1
    return [number for row in routing.rows_on(rank) for number in (*row, slots[row[:2]])]


def positions(routing: Routing, rank: int) -> list[int]:
    """For each of the rank's own choices, how many earlier ones name the same expert."""
    seen: Counter[int] = Counter()
    earlier = []
    for expert in ids(routing, rank):
        earlier.append(seen[expert])
        seen[expert] += 1
    return earlier


def counts(routing: Routing, rank: int) -> list[int]:
    """The running total of rows, by local expert and source."""
    rows = [0] * (routing.experts_on(rank) * routing.ranks)
    for local, arrivals in enumerate(routing.arrivals[rank]):
        for row in arrivals:
            rows[local * routing.ranks + row.source] += 1
    return list(accumulate(rows))


def totals(routing: Routing, rank: int) -> list[int]:
    return [len(rows) for rows in routing.arrivals[rank]]


def running_totals(routing: Routing, rank: int) -> list[int]:
    return list(accumulate(totals(routing, rank)))


def token_counts(routing: Routing, rank: int) -> list[int]:
    """By source, the tokens that have at least one expert on this rank."""
    tokens = Counter(source for source, _ in {row[:2] for row in routing.rows_on(rank)})
    return [tokens[source] for source in range(routing.ranks)]


def _weight(routing: Routing, source: int, token: int, choice: int) -> int:
    """The bits of a float32 from 0.5 up that no other choice has."""
    return 0x3F00_0000 + (source * routing.most_tokens + token) * routing.topk + choice


def weights(routing: Routing, rank: int) -> list[int]:
    """Known weights, for kernels that put them in a request's descriptor, where no symbolic value can stand."""
    tokens = range(len(routing.batches[rank]))
    return [_weight(routing, rank, token, choice) for token in tokens for choice in range(routing.topk)]


def row_weights(routing: Routing, rank: int) -> list[int]:
    return [_weight(routing, *row) for row in routing.rows_on(rank)]


_TENSORS = {
    tensor.__name__: (tensor, element)
    for element, tensors in {
        "B": (token_mask, choice_mask),
        "i": (ids, sources, sources_and_slots, positions, counts, token_counts, weights, row_weights),
        "q": (totals, running_totals),
    }.items()
    for tensor in tensors
}


def tensor_bytes(routing: Routing, name: str, rank: int) -> bytes:
    if name not in _TENSORS:
        raise InputError(f"there is no tensor {name!r}; use one of {', '.join(_TENSORS)}")
    tensor, element = _TENSORS[name]
    numbers = tensor(routing, rank)
    return struct.pack(f"<{len(numbers)}{element}", *numbers)
