"""LLVM types, each with the layout that the module's data layout gives it."""

from __future__ import annotations

from typing import Literal

import attrs

TypeKind = Literal["void", "int", "float", "pointer", "array", "vector", "struct", "other"]


@attrs.frozen(cache_hash=True)
class Type:
    """`other` covers labels, metadata, tokens, opaque structs, scalable vectors and vendor types: none has a value."""

    kind: TypeKind
    text: str  # as LLVM prints it: `i32`, `half`, `ptr addrspace(1)`, `%struct.A`
    bits: int = 0  # of an int, a float or a pointer
    store_size: int = 0  # bytes that a store writes
    size: int = 0  # bytes between neighbours in an array
    align: int = 1
    address_space: int = 0
    count: int = 0  # elements of an array or a vector
    elements: tuple[Type, ...] = ()  # the one element type, or a struct's fields
    offsets: tuple[int, ...] = ()  # of a struct's fields
