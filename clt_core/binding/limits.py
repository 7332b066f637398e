"""Bounds on what a case may ask for, so that a slip of the keyboard is refused at once instead of running for hours."""

from __future__ import annotations

from collections import Counter

import attrs

from clt_core.binding.arithmetic import ExpressionError
from clt_core.binding.item import Item
from clt_core.ir.bound_case import Limits

DEFAULT_LIMITS: dict[str, int] = {
    **attrs.asdict(Limits()),
    "ranks": 4096,
    "blocks": 1024,
    "launches": 10_000,
    "region_size": 256 << 30,
    "host_data": 1 << 30,
    "table_entries": 4_000_000,
}


class Budget:
    def __init__(self) -> None:
        self.limits = dict(DEFAULT_LIMITS)
        self._spent: Counter[str] = Counter()

    def check(self, limit: str, amount: int, item: Item | None) -> int:
        """With no `item`, the error is left for the caller to place."""
        if amount > self.limits[limit]:
            raise (item.error if item else ExpressionError)(
                f"{amount} is past the limit of {self.limits[limit]} on {limit.replace('_', ' ')}; "
                f"if it is meant, raise that with --set limits.{limit}=N or under `limits:`"
            )
        return amount

    def spend(self, limit: str, amount: int, item: Item | None) -> None:
        """For a limit on the total over all ranks and launches."""
        self._spent[limit] = self.check(limit, self._spent[limit] + amount, item)

    def for_execution(self) -> Limits:
        return Limits(**{name: self.limits[name] for name in attrs.fields_dict(Limits)})
