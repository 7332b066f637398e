"""What the vendor's compiler knows about each chip."""

from __future__ import annotations

import attrs

from clt_core.plugin import InputError


@attrs.frozen
class Chip:
    cpu: str
    macros: tuple[str, ...]


CHIPS = {
    "c220": Chip("dav-c220-vec", ("__NPU_ARCH__=2201", "__CCE_AICORE__=220", "__DAV_C220_VEC__", "__DAV_VEC__")),
    "c310": Chip(
        "dav-c310-vec",
        ("__NPU_ARCH__=3510", "__CCE_AICORE__=310", "__DAV_C310__", "__DAV_C310_VEC__", "__DAV_VEC__"),
    ),
}


def chip_named(name: str) -> Chip:
    if name not in CHIPS:
        raise InputError(f"there is no chip {name!r}; choose {' or '.join(CHIPS)}")
    return CHIPS[name]
