"""Names the calls that CLT's headers declare and do not implement (`include/basic/missing.h`)."""

from __future__ import annotations

import re

_CALL = re.compile(r"@ascendc\.unsupported\(ptr [\w ]*(@[\w.]+)\)")
_STRING = re.compile(r'^(@[\w.]+) = .* c"(.*)\\00"', re.MULTILINE)


def name_unsupported_calls(module: str) -> str:
    """Each becomes the call of a function with no body, so that a run and `clt inspect` report it by its name."""
    if "@ascendc.unsupported(" not in module:
        return module
    strings = dict(_STRING.findall(module))
    declarations: dict[str, None] = {}

    def name(call: re.Match[str]) -> str:
        callee = f'@"clt.not_implemented.{strings[call[1]]}"()'
        declarations[f"declare void {callee}\n"] = None
        return callee

    return _CALL.sub(name, module) + "".join(declarations)
