"""Reads that decide a branch but are no wait: the core looks once, and goes on to use whatever it saw."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set

from clt_core.evaluator.contract import Site
from clt_core.machine.record.sites import site_info
from clt_core.machine.waits.journal import Look, Word


def one_off_words(looks: Sequence[Look], spun: Set[Site]) -> Iterator[Word]:
    """The looks of each core must come in their order. `spun` are the sites that an idle pass has read at."""
    polling = spun | {look.site for look in looks if look.repeats or any(word.loops for word in look.words.values())}
    latest: dict[object, Look] = {}
    found: dict[Look, None] = {}
    for look in looks:
        place = look.journal, look.history, look.offset
        if look.repeats and place in latest and latest[place].effects == look.effects:
            # That one was the first test of a loop.
            found.pop(latest[place], None)
        elif look.steers and not look.atomic and not (look.site in polling and site_info(look.site).loops):
            found[look] = None
        latest[place] = look
    return (word for look in found for word in look.steering_words() if word.leaf.pinned)
