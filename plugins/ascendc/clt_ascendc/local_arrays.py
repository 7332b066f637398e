"""Arrays that a kernel declares in the local buffer: `__ubuf__ float tile[256];`.

Clang allows no address space on the stack, so they become static. After compiling, each gets its place in the buffer.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from clt_ascendc.declarations import Declaration
from clt_ascendc.ir_text import KERNEL, SYMBOL
from clt_ascendc.tokens import Tokens

_BLOCK = 32
_GLOBAL = re.compile(rf"^({SYMBOL}) = ([\w ]*)addrspace\(6\) global (.*)\n", re.MULTILINE)
_FUNCTION = re.compile(rf"^define [^@\n]*({SYMBOL})(?s:(.*?))^}}", re.MULTILINE)


def static_local_arrays(tokens: Tokens, found: Sequence[Declaration]) -> Iterator[tuple[int, int, str]]:
    """The edits that make them static."""
    words = tokens.words
    for each in found:
        if each.body is None or "__ubuf__" not in each.words:
            continue
        for at in range(each.body, each.end):
            if words[at] == "__ubuf__" and (start := _statement_start(words, at)) and _declares_object(tokens, at):
                yield start, start, "static __attribute__((loader_uninitialized)) "


def _statement_start(words: Sequence[str], at: int) -> int | None:
    while words[at - 1] in ("volatile", "__attribute__", "aligned", "alignas", "(", ")") or words[at - 1].isdigit():
        at -= 1
    return at if words[at - 1] in (";", "{", "}") and words[at] != "(" else None


def _declares_object(tokens: Tokens, at: int) -> bool:
    words = tokens.words
    while words[at].isidentifier() or words[at] in ("::", "<"):
        at = tokens.after_angles(at) if words[at] == "<" else at + 1
    return words[at] in ("[", ";")


def place_local_arrays(module: str) -> str:
    """The arrays that one kernel reaches do not overlap. An `extern` one, the dynamic part, starts after them all."""
    arrays = {found[1]: found for found in _GLOBAL.finditer(module)}
    if not arrays:
        return module
    sizes = {name: _size(found[3], module) for name, found in arrays.items() if "external" not in found[2]}
    kernels = [reached & sizes.keys() for reached in _reached_by_kernels(module)]
    offsets: dict[str, int] = {}
    ends: dict[str, int] = {}
    for name, size in sizes.items():
        beside = {other for reached in kernels if name in reached for other in reached}
        start = max((ends[other] for other in beside if other in ends), default=0)
        aligned = re.search(r", align (\d+)", arrays[name][3])
        offsets[name] = _round_up(start, max(_BLOCK, int(aligned[1]) if aligned else 1))
        ends[name] = offsets[name] + size
    dynamic = _round_up(max(ends.values(), default=0), _BLOCK)

    def address(symbol: re.Match[str]) -> str:
        if symbol[0] not in arrays:
            return symbol[0]
        return f"inttoptr (i64 {offsets.get(symbol[0], dynamic)} to ptr addrspace(6))"

    return re.sub(SYMBOL, address, _GLOBAL.sub("", module))


def _round_up(value: int, step: int) -> int:
    return -(-value // step) * step


def _reached_by_kernels(module: str) -> Iterator[set[str]]:
    named = {name: set(re.findall(SYMBOL, body)) for name, body in _FUNCTION.findall(module)}
    for kernel in KERNEL.findall(module):
        reached, fresh = set(), {kernel}
        while fresh:
            reached |= fresh
            fresh = {symbol for name in fresh for symbol in named.get(name, ())} - reached
        yield reached


def _size(definition: str, module: str) -> int:
    return _layout(re.findall(r'%"[^"]*"|[%\w.]+|\S', definition)[::-1], module)[0]


def _layout(words: list[str], module: str) -> tuple[int, int]:
    """The size and alignment of the IR type whose words are popped from the end of `words`."""
    word = words.pop()
    if word.startswith("%"):
        body = module.partition(f"\n{word} = type ")[2].partition("\n")[0]
        return _layout(re.findall(r'%"[^"]*"|[%\w.]+|\S', body)[::-1], module)
    is_packed = word == "<" and words[-1] == "{"
    if word == "{" or is_packed:
        del words[len(words) - is_packed :]
        size, most = 0, 1
        while words[-1] != "}":
            field, align = _layout(words, module)
            align = 1 if is_packed else align
            size, most = _round_up(size, align) + field, max(most, align)
            del words[len(words) - (words[-1] == ",") :]
        del words[-1 - is_packed :]
        return _round_up(size, most), most
    if word in ("[", "<"):
        count, _ = int(words.pop()), words.pop()
        size, align = _layout(words, module)
        words.pop()
        return count * size, align if word == "[" else count * size
    if word == "ptr" and words[-1:] == ["addrspace"]:
        del words[-4:]
    size = {"half": 2, "bfloat": 2, "float": 4, "double": 8, "ptr": 8}.get(word) or -(-int(word[1:]) // 8)
    return size, size
