"""Picks the instance of a template entry from its tiling key, which `template_argument.h` decodes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from clt_ascendc.declarations import Declaration
from clt_ascendc.tokens import Tokens

_DECODER = "AscendcTemplateArgument"  # what ASCENDC_TPL_ARGS_DECL defines


def template_arguments(tokens: Tokens, found: Sequence[Declaration], key: int | None) -> dict[str, str]:
    """For each template kernel, its argument list as C++ that decodes the key."""
    decoder = next((each for each in found if each.names == [_DECODER]), None)
    if key is None or decoder is None:
        return {}
    call = "::".join(["", *decoder.scope, _DECODER])
    lists = {}
    for kernel in found:
        if kernel.is_kernel and kernel.is_template:
            arguments = []
            for index, is_type in enumerate(_are_types(tokens, kernel)):
                value = f"{call}({key}UL, {index})"
                arguments.append(f"::AscendC::Detail::TypeOfCode<{value}>::type" if is_type else value)
            lists[kernel.names[0]] = f"<{', '.join(arguments)}>"
    return lists


def tested_keys(tokens: Tokens, key: int) -> list[int]:
    """The numbers that `TILING_KEY_IS` compares the key with, or none if one of them is no plain number."""
    words, start = tokens.words, [f"{key}UL", "==", "("]
    operands = [
        tokens.spelling(at + 3, tokens.after(at + 2) - 1).rstrip("uUlL")
        for at, word in enumerate(words)
        if word == start[0] and words[at : at + 3] == start
    ]
    return sorted(set(map(int, operands))) if all(map(str.isdecimal, operands)) else []


def _are_types(tokens: Tokens, kernel: Declaration) -> Iterator[bool]:
    words, at = tokens.words, kernel.start + 2
    yield words[at] in ("typename", "class")
    while at < kernel.head:
        if words[at] == ",":
            yield words[at + 1] in ("typename", "class")
        at = tokens.after_angles(at) if words[at] == "<" else tokens.after(at)
