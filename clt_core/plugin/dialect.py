"""A chip, as data: its pipes, memories and registers, and the handler for each intrinsic."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import attrs


@attrs.frozen
class Selector:
    """Intrinsics whose name matches `pattern` go to `handler`, provided that each constrained argument is allowed."""

    pattern: str
    handler: str
    options: Mapping[str, Any] = attrs.field(factory=dict)
    decoder: str | None = None
    constraints: Mapping[int, tuple[int, ...]] = attrs.field(factory=dict)


@attrs.frozen
class ControlRegister:
    """A register at kernel entry: the bits in `known` are as in `value`, on the strength of `assumption`.

    A kernel should return with the bits in `restore` as it found them; `restore_meaning` says what it left on if not.
    """

    value: int = 0
    known: int = 0
    assumption: str | None = None
    restore: int = 0
    restore_meaning: str = ""


@attrs.frozen
class Dialect:
    """A chip: its pipes, memories and registers, and the selectors that give its intrinsics their meaning."""

    id: str
    target_cpus: tuple[str, ...]
    intrinsic_prefix: str
    data_layout: str  # for modules that carry none
    pipes: Mapping[int, str]
    scalar_pipe: str
    local_space: int  # LLVM address space
    local_size: int
    window_local: int  # offset of the local buffer in the core-local window
    window_stack: int
    window_size: int
    cache_line: int
    selectors: tuple[Selector, ...]
    in_order_pipes: tuple[str, ...] = ()
    address_bits: int = 64  # of a global address; the bits above are hints
    scopes: Mapping[str, str] = attrs.field(factory=dict)  # loop tag: the pipe that runs such a loop
    registers: Mapping[str, ControlRegister] = attrs.field(factory=dict)
    assumptions: Mapping[str, str] = attrs.field(factory=dict)  # name: text
    protocols: Mapping[str, str] = attrs.field(factory=dict)  # name in a case: recognizer id
    atom_size: int = 512  # the aligned bytes that land whole and are read whole
    aliases: tuple[str, ...] = ()  # other names by which users know the chip
    vector_unit: Mapping[str, Any] = attrs.field(factory=dict)  # for the core's `vector_*` handlers
