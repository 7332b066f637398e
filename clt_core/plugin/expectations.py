"""What a kernel is expected to compute."""

import attrs


@attrs.frozen
class Collective:
    """A collective that a case can name in `expect`."""

    id: str
