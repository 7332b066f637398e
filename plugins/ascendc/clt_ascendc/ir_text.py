"""Patterns and spellings of the IR text that clang writes."""

from __future__ import annotations

import os
import re

KERNEL_SECTION = ' section "ascendc.kernel"'  # what `__global__` expands to
SYMBOL = r'@"[^"]*"|@[\w.$]+'
# From `define` to the first instruction of a kernel. The group is its symbol.
KERNEL = re.compile(rf"^define [^@\n]*({SYMBOL})\(.*{re.escape(KERNEL_SECTION)}.*\n(?:[\w.]+:.*\n)?", re.MULTILINE)
# What marks a kernel once the module has been retargeted.
ANNOTATED_KERNEL = re.compile(rf'^!\d+ = !{{ptr ({SYMBOL}), !"kernel"', re.MULTILINE)


def quoted(text: str) -> str:
    plain = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:02X}" for byte in os.fsencode(text))
    return f'"{"".join(plain)}"'
