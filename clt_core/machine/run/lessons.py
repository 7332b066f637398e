"""What an execution finds out too late to act on. It then starts again, knowing it from the first instruction."""

from __future__ import annotations

from collections.abc import Iterable

import attrs

from clt_core.evaluator.contract import Site
from clt_core.machine.waits.journal import Look
from clt_core.machine.waits.one_off import one_off_words


@attrs.define
class Lessons:
    """Each restart follows a new lesson, and a kernel has only so many to give, so the restarts end."""

    written_tables: set[tuple[str, int]] = attrs.field(factory=set)  # (region, segment): host data that is no constant
    data_reads: set[Site] = attrs.field(factory=set)  # they race, and are no polls: they see memory as it is
    foresight: bool = True  # it has not misjudged a wait

    def learn_data_reads(self, looks: Iterable[Look], steering: set[Site], spun: set[Site]) -> bool:
        """Whether any read that is no poll was shown older bytes than memory held."""
        looks = list(looks)
        behind = {look.site for look in looks if len(look.shown) < len(look.pending)}
        if behind & steering:
            steering = steering - {word.look.site for word in one_off_words(looks, spun)}
        found = behind - steering - self.data_reads
        self.data_reads |= found
        return bool(found)
