"""The barriers that the vendor's compiler puts between vector operations. `basic/tensor.h` has the other events."""

from __future__ import annotations

import re

_VECTOR_CALL = re.compile(r"^  (?:\w+ )?call void @llvm\.hivm\.(?:V[A-Z]|MOVEV\.|S\.V).*?(, !dbg !\d+)?$", re.MULTILINE)
_BARRIER = "@llvm.hivm.BARRIER"
_PIPE_V = 1


def order_vector_work(module: str) -> str:
    """A barrier on the vector pipe orders nothing else, so one after every operation hides no other race."""
    module, count = _VECTOR_CALL.subn(rf"\g<0>\n  call void {_BARRIER}(i64 {_PIPE_V})\1", module)
    if count and not re.search(rf"^declare .*{_BARRIER}\(", module, re.MULTILINE):
        module += f"declare void {_BARRIER}(i64)\n"
    return module
