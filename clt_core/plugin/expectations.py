"""What a kernel is expected to compute."""

from collections.abc import Callable
from typing import Any

import attrs


@attrs.frozen
class Collective:
    """A collective that a case can name in `expect`."""

    id: str


@attrs.frozen
class Function:
    """A function that the expressions of cases and profiles can call by `id`."""

    id: str
    call: Callable[..., Any]
