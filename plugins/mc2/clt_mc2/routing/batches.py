"""Padding: how a host hands a kernel the tokens and choices that go nowhere."""

from __future__ import annotations

import attrs

from clt_core.plugin import InputError
from clt_mc2.routing.model import PADDING, Batch, Routing


def _without_tail(batch: Batch) -> Batch:
    end = len(batch)
    while end and max(batch[end - 1]) == PADDING:
        end -= 1
    return batch[:end]


def with_padding(routing: Routing, tokens: int) -> Routing:
    """The last `tokens` tokens of every rank become padding."""
    if tokens > routing.most_tokens:
        raise InputError(f"`padding` is {tokens}, and a batch has only {routing.most_tokens} tokens")
    blank = (PADDING,) * routing.topk
    batches = (batch[: max(len(batch) - tokens, 0)] + (blank,) * min(tokens, len(batch)) for batch in routing.batches)
    return attrs.evolve(routing, batches=tuple(batches))


def never_empty(routing: Routing) -> Routing:
    """For operators that take a mask and need a token: an empty batch becomes one token of padding."""
    batches = tuple(batch or ((PADDING,) * routing.topk,) for batch in routing.batches)
    return attrs.evolve(routing, batches=batches, most_tokens=max(routing.most_tokens, 1))


def trimmed(routing: Routing) -> Routing:
    """For operators that take no mask: the padding at the end of a batch is left out."""
    batches = tuple(map(_without_tail, routing.batches))
    return attrs.evolve(routing, batches=batches, most_tokens=max(routing.most_tokens, 1))


def least_mask(routing: Routing) -> str:
    """`none`; `token` if only whole tokens at the end of batches are padding; or else `choice`."""
    if any(PADDING in ids for batch in routing.batches for ids in _without_tail(batch)):
        return "choice"
    return "token" if any(PADDING in ids for batch in routing.batches for ids in batch) else "none"
