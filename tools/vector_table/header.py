"""The C++ side of the table: each intrinsic's declarations, the functions that pack config words, and the builtins."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator

from tools.vector_table.table import TABLE, Family, Types, conversions, families, layouts, symbol, with_alternative

PATH = "plugins/ascendc/clt_ascendc/include/vector/table.h"
_HEAD = """\
// Generated from tools/vector_table/table.yaml by `python -m tools.vector_table`. Do not edit.
// declare.h defines the macros, and says what they mean.
"""
_PARAMETERS = {"d": "Ptr<D>", "a": "Ptr<T>", "b": "Ptr<T>", "p": "Ptr<void>", "s": "Scalar<T>"}


def text() -> str:
    lines = [_HEAD.rstrip()]
    for chip, own in TABLE["chips"].items():
        lines += ["", f"#if __NPU_ARCH__ == {own['npu_arch']}", "namespace AscendC::Hivm {", *_packers(chip)]
        lines += [line for family in families(chip) for line in _declarations(family)]
        lines += [*_conversions(chip), "}  // namespace AscendC::Hivm"]
        lines.append("#endif")
    names = [name for chip in TABLE["chips"] for family in families(chip) for name in _identifiers(family)]
    names += ["VCONV", *(f"VCONV_{mode}" for mode in "rafczoh")]
    absent = _wrapped(f"ASCENDC_ELSE({name})" for name in dict.fromkeys(names))
    lines += ["", "namespace AscendC::Hivm {", *absent, "}  // namespace AscendC::Hivm"]
    for chip, own in TABLE["chips"].items():
        if not own["prefix"]:
            lines += ["", f"#if __NPU_ARCH__ == {own['npu_arch']}", *_wrapped(dict.fromkeys(_builtins(chip))), "#endif"]
    return "\n".join([*lines, ""])


def _wrapped(calls: Iterable[str]) -> list[str]:
    text = " ".join(call.replace(" ", "\0") for call in calls)
    return [line.replace("\0", " ") for line in textwrap.wrap(text, 120, break_on_hyphens=False)]


def _packers(chip: str) -> Iterator[str]:
    for name, fields in layouts(chip).items():
        parts = []
        for field, ranges in fields.items():
            done = 0
            for high, low in ranges:
                parts.append(f"Field({field}{f' >> {done}' if done else ''}, {low}, {high - low + 1}) |")
                done += high - low + 1
        parameters = ", ".join(f"Word {field} = 0" for field in fields)
        yield from textwrap.wrap(
            f"ASCENDC_BUILTIN constexpr Word {name}({parameters}) {{", 120, subsequent_indent="    "
        )
        yield from (f"  {line}" for line in _wrapped(["return", *parts[:-1], parts[-1][:-2] + ";"]))
        yield "}"


def _identifiers(family: Family) -> list[str]:
    return [with_alternative(family.name, each).replace(".", "_") for each in family.alternatives()]


def _cpp(types: Types) -> str:
    return f"{TABLE['types'][types.source][1]}, {TABLE['types'][types.result][1]}"


def _declarations(family: Family) -> Iterator[str]:
    parameters = ", ".join(_PARAMETERS.get(letter, "Word") for letter in family.parameters)
    scalars = iter(family.entry.get("scalars", ()))
    for identifier, alternative in zip(_identifiers(family), family.alternatives()):
        name = with_alternative(family.symbol, alternative)
        if not family.types:
            result, own = "Word" if family.returns else "void", next(scalars, parameters)
            yield f'{result} {identifier}({own}) ASCENDC_INTRINSIC("{name}");'
            continue
        yield "#undef ASCENDC_FORM"
        suffix = f' "{family.entry["suffix"]}"' if "suffix" in family.entry else ""
        yield f'#define ASCENDC_FORM(T, D, t) void {identifier}({parameters}) ASCENDC_INTRINSIC("{name}" t{suffix});'
        forms = {_cpp(each): each.spelling for each in reversed(family.types)}  # `b16` and `u16` are one type
        yield from _wrapped(f'ASCENDC_FORM({cpp}, "{"." * bool(t)}{t}")' for cpp, t in reversed(forms.items()))


def _conversions(chip: str) -> list[str]:
    calls = []
    for types, modes in conversions(chip):
        suffix = ".1.v220" if "s64" in (types.source, types.result) and types.source != "f32" else ".v220"
        for mode in modes:
            name = symbol(f"VCONV.{types.spelling}{mode}", chip) + ("" if TABLE["chips"][chip]["prefix"] else suffix)
            calls.append(f'ASCENDC_CAST(VCONV{"_" * bool(mode)}{mode}, {_cpp(types)}, "{name}")')
    return _wrapped(calls)


def _builtins(chip: str) -> Iterator[str]:
    for family in families(chip):
        if builtin := family.entry.get("builtin"):
            for identifier, alternative in zip(_identifiers(family), family.alternatives()):
                name = builtin + "_" * (".{" in family.name) + alternative.lower()
                yield f"ASCENDC_BUILTIN_{len(family.parameters) - 1}({name}, {identifier}, {family.options['layout']})"
    for types, modes in conversions(chip):
        for mode in modes:
            yield f"ASCENDC_BUILTIN_2(vconv_{types.spelling}{mode}, VCONV{'_' * bool(mode)}{mode}, Unary)"
        if modes != [""]:
            yield f"ASCENDC_BUILTIN_2(vconv_{types.spelling}, VCONV_r, Unary)"
