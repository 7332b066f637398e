"""What the vendor's compiler knows about each chip."""

from __future__ import annotations

import attrs

from clt_core.plugin import InputError, is_chip_name


@attrs.frozen
class Chip:
    """`products` are its other names. An operator's entry takes the cross-core base address if the chip has one."""

    name: str
    cpu: str
    products: tuple[str, ...]
    macros: tuple[str, ...]
    has_cross_core_base: bool = False
    reorders_vector_work: bool = False


CHIPS = {
    "c220": Chip(
        "c220",
        "dav-c220-vec",
        ("910B", "910C", "A2", "A3", "dav-2201"),
        ("__NPU_ARCH__=2201", "__CCE_AICORE__=220", "__DAV_C220_VEC__", "__DAV_VEC__", "__CCE__"),
        has_cross_core_base=True,
        reorders_vector_work=True,
    ),
    "c310": Chip(
        "c310",
        "dav-c310-vec",
        ("950", "A5", "dav-3510"),
        ("__NPU_ARCH__=3510", "__CCE_AICORE__=310", "__DAV_C310__", "__DAV_C310_VEC__", "__DAV_VEC__", "__CCE__"),
    ),
}


def chip_named(name: str) -> Chip:
    """By any of its names, or that of its dialect."""
    for chip in CHIPS.values():
        if is_chip_name(name, (chip.name, chip.cpu, f"ascend-{chip.cpu}/v1", *chip.products)):
            return chip
    choices = " or ".join(f"{chip.name} ({', '.join(chip.products)})" for chip in CHIPS.values())
    raise InputError(f"there is no chip {name!r}; choose {choices}")
