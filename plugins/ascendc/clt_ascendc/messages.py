"""Makes clang's messages short, and says when the cause is a gap in CLT's headers."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

_UNKNOWN_NAME = re.compile(
    r"error: (?:use of undeclared identifier|unknown type name|no template named|no member named|no type named)"
    r" '(\w+)'(?: in (?:namespace )?'([^']*)')?"
)
_MISSING_HEADER = re.compile(r"error: '([^']+)' file not found")
_UNMATCHED_CALL = re.compile(r"error: no matching (?:member )?function for call to '(\w+)'")
_WARNING = re.compile(r"^.*: warning: (.*?)(\[-W[\w+-]+\])?$", re.MULTILINE)
_DIAGNOSTIC = re.compile(r"(\S.*?):(\d+):\d+: (warning|error|fatal error): ")
_NOISE = re.compile(r"In file included from|\d+ (warning|error).* generated")
_MOST_LINES = 40


class Error(NamedTuple):
    """`unknown_name` is set if the error is about one, and `may_be_api` unless its scope is the user's."""

    file: str
    line: int
    unknown_name: str
    may_be_api: bool


def failure(source: Path, chip: str, output: str, headers: Path) -> str:
    """The first line names what is missing, where that is the cause; clang's own words follow."""
    ours = f"CLT's kernel_operator.h for {chip}"
    names = {
        name: None for name, scope in _UNKNOWN_NAME.findall(output) if not scope or _declared_in(headers, _last(scope))
    }
    calls = {name: None for name in _UNMATCHED_CALL.findall(output) if _declared_in(headers, name)}
    if header := _MISSING_HEADER.search(output):
        cause = f"{header[1]} is not among CLT's headers; add its folder with -I (in a case: `include`)"
    elif "entry:1:" in output and "AscendcTemplateArgument" in output:
        cause = "the tiling key does not encode template arguments that ASCENDC_TPL_ARGS_DECL declares"
    elif "entry:1:" in output and "incompatible initializer" in output:
        cause = "the entry's template arguments do not fit the kernel's parameters"
    elif "-Wglobal-constructors" in output:
        cause = "nothing runs the initialiser of a global variable on the device; make it constexpr, or a local"
    elif names:
        cause = f"neither the source nor {ours} declares {', '.join(names)}; supply it with -D or --include"
    elif calls:
        cause = f"{ours} has no form of {', '.join(calls)} that takes these arguments"
    else:
        cause = "it does not compile"
    lines = _error_lines(_without_headers_path(output, headers))
    omitted = [f"({len(lines) - _MOST_LINES} more lines)"] if len(lines) > _MOST_LINES else []
    return "\n".join([f"{source}: {cause}", *lines[:_MOST_LINES], *omitted])


def _error_lines(output: str) -> list[str]:
    """The lines of each error with its notes. Warnings would bury them."""
    kept, is_error = [], True
    for line in output.strip().splitlines():
        if kind := _DIAGNOSTIC.match(line):
            is_error = kind[3] != "warning"
        if is_error and not _NOISE.match(line):
            kept.append(line)
    return kept


def errors(output: str) -> list[Error]:
    found = []
    for line in output.splitlines():
        if (place := _DIAGNOSTIC.match(line)) and place[3] != "warning":
            unknown = _UNKNOWN_NAME.search(line)
            name, scope = unknown.groups("AscendC") if unknown else ("", "")
            found.append(Error(place[1], int(place[2]), name, scope.startswith(("AscendC", "Reg", "MicroAPI"))))
    return found


def warnings(output: str, headers: Path) -> tuple[str, ...]:
    """The first warning of each kind, with their number."""
    kinds: dict[str, list[str]] = {}
    for found in _WARNING.finditer(_without_headers_path(output, headers)):
        kinds.setdefault(found[2] or found[1], []).append(found[0])
    return tuple(lines[0] + f" ({len(lines)} times)" * (len(lines) > 1) for lines in kinds.values())


def _without_headers_path(output: str, headers: Path) -> str:
    return output.replace(str(headers), "ascendc")


def _last(scope: str) -> str:
    return scope.partition("<")[0].rpartition("::")[2]


def _declared_in(headers: Path, name: str) -> bool:
    word = re.compile(rf"\b{re.escape(name)}\b")
    return any(word.search(header.read_text(encoding="utf-8")) for header in headers.rglob("*.h"))
