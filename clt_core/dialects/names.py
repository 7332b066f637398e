"""The names by which users know a chip."""

import re
from collections.abc import Iterable


def is_chip_name(given: str, names: Iterable[str]) -> bool:
    """Whether `given` is one of `names`, in any letter case and punctuation, with or without the maker's `Ascend`.

    A product's name may go on to a model, as in `Ascend910B3` or `950PR`.
    """
    plain = _plain(given)
    model = re.fullmatch(r"(\d{3}[a-z]?)(?:(?<=[a-z])\d{1,2}|pr\d*|dt\d*)", plain)
    return any(_plain(name) in (plain, model and model[1]) for name in names)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower().removeprefix("ascend")
