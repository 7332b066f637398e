"""Finishes the C310 vector functions in clang's IR: their intrinsics, and the loops that mark their extent.

Clang passes a 256-byte vector to a function through memory, but to inline assembly as a value. So
`include/reg/instruction.h` writes each register intrinsic as assembly, which becomes a plain call here.
"""

from __future__ import annotations

import itertools
import re

from clt_ascendc.ir_text import SYMBOL, quoted

_PREFIX = "llvm.hivm."
_NAME_WORDS = 6  # the first operands spell the name, eight letters to each
_ABSENT = "double"  # the type of the operands that only fill the list up
_ASSEMBLY = re.compile(
    r'call (?P<result>[^\n"]+?) asm sideeffect "ascendc\.register", "[^"]*"\((?P<operands>.*)\) #\d+'
)
_OPERAND = re.compile(r"(?:[^,<(]|<[^>]*>|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))+")
_TYPE = re.compile(r"<[^>]*>|ptr addrspace\(\d+\)|\w+")

_SECTION = ' section "ascendc.vector_function"'  # what `__simd_vf__` expands to
_FUNCTION = re.compile(
    rf"^define [^@\n]*?(?P<convention>fastcc )?void (?P<symbol>{SYMBOL})\((?P<parameters>.*)\)[^()\n]*"
    rf"{re.escape(_SECTION)}(?:.* !dbg !(?P<debug>\d+))?",
    re.MULTILINE,
)
_CALLEE = re.compile(rf"(?<=call )((?:fastcc )?void )({SYMBOL})(?=\()")
_SCOPE_HINT = '!"llvm.loop.pipeline.initiationinterval", i32 3510'  # what `__VEC_SCOPE__` puts on its loop
_SCOPE_TAG = '!"llvm.loop.aivector_scope"'


def define_vector_functions(given: str) -> str:
    declarations: dict[str, str] = {}

    def declare(result: str, name: str, types: str) -> None:
        if name not in declarations:  # another header may call it as a function, and clang has then declared it
            declarations[name] = "" if f"@{name}(" in given else f"declare {result} @{name}({types})\n"

    def call(assembly: re.Match[str]) -> str:
        operands = [operand.strip() for operand in _OPERAND.findall(assembly["operands"])]
        words = [int(operand.split()[-1]).to_bytes(8, "little") for operand in operands[:_NAME_WORDS]]
        name = _PREFIX + b"".join(words).replace(b"\0", b"").decode()
        operands = [operand for operand in operands[_NAME_WORDS:] if not operand.startswith(_ABSENT)]
        types = ", ".join(_TYPE.findall(operand)[0] for operand in operands)
        declare(assembly["result"], name, types)
        return f"call {assembly['result']} @{name}({', '.join(operands)})"

    module = _ASSEMBLY.sub(call, given).replace(_SCOPE_HINT, _SCOPE_TAG)
    if functions := list(_FUNCTION.finditer(module)):
        declare("i32", f"{_PREFIX}CLT.begin.function", "")
        declare("void", f"{_PREFIX}CLT.end.function", "")
        module = _in_scopes(module.replace(_SECTION, ""), functions)
    return module + "".join(declarations.values())


def _in_scopes(module: str, functions: list[re.Match[str]]) -> str:
    """Has each function called from a loop of one pass with the vendor's tag, as if within `__VEC_SCOPE__`."""
    scopes = {each["symbol"]: "@" + quoted(each["symbol"][1:].strip('"') + ".scope") for each in functions}
    numbers = itertools.count(1 + max(map(int, re.findall(r"^!(\d+) = ", module, re.MULTILINE)), default=-1))
    tag = next(numbers)
    parts = [_CALLEE.sub(lambda call: call[1] + scopes.get(call[2], call[2]), module), f"!{tag} = !{{{_SCOPE_TAG}}}\n"]
    for function in functions:
        convention, symbol, parameters = function["convention"] or "", function["symbol"], function["parameters"]
        loop, on_function, on_calls = next(numbers), "", ""
        # The loop stands at the function's own first line, so that a finding shows no frame without a source.
        if declared := re.search(rf"^!{function['debug']} = (.*\bline: (\d+).*)", module, re.MULTILINE):
            own, place = next(numbers), next(numbers)
            parts.append(f"!{own} = {declared[1]}\n!{place} = !DILocation(line: {declared[2]}, scope: !{own})\n")
            on_function, on_calls = f" !dbg !{own}", f", !dbg !{place}"
        parts.append(
            f"define internal {convention}void {scopes[symbol]}({parameters}){on_function} {{\n"
            "scope.entry:\n"
            f"  %scope.first = call i32 @{_PREFIX}CLT.begin.function(){on_calls}\n"
            "  br label %scope.pass\n"
            "scope.pass:\n"
            f"  call {convention}void {symbol}({parameters}){on_calls}\n"
            "  %scope.again = icmp ne i32 %scope.first, 0\n"
            f"  br i1 %scope.again, label %scope.pass, label %scope.done, !llvm.loop !{loop}\n"
            "scope.done:\n"
            f"  call void @{_PREFIX}CLT.end.function(){on_calls}\n"
            "  ret void\n"
            "}\n"
            f"!{loop} = distinct !{{!{loop}, !{tag}}}\n"
        )
    return "".join(parts)
