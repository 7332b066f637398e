"""Finishes the C310 vector functions in clang's IR: their intrinsics, and the loops that mark their extent.

Clang passes a 256-byte vector to a function through memory, but to inline assembly as a value. So
`include/reg/instruction.h` writes each register intrinsic as assembly, which becomes a plain call here.
"""

from __future__ import annotations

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
_FUNCTION = re.compile(rf"^define [^@\n]*?(fastcc )?void ({SYMBOL})\((.*)\)[^()\n]*{re.escape(_SECTION)}", re.MULTILINE)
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
    if functions := _FUNCTION.findall(module):
        declare("i32", f"{_PREFIX}CLT.begin.function", "")
        declare("void", f"{_PREFIX}CLT.end.function", "")
        module = _in_scopes(module.replace(_SECTION, ""), functions)
    return module + "".join(declarations.values())


def _in_scopes(module: str, functions: list[tuple[str, str, str]]) -> str:
    """Has each function called from a loop of one pass with the vendor's tag, as if within `__VEC_SCOPE__`."""
    scopes = {symbol: "@" + quoted(symbol[1:].strip('"') + ".scope") for _, symbol, _ in functions}
    tag = 1 + max(map(int, re.findall(r"^!(\d+) = ", module, re.MULTILINE)), default=-1)
    parts = [_CALLEE.sub(lambda call: call[1] + scopes.get(call[2], call[2]), module), f"!{tag} = !{{{_SCOPE_TAG}}}\n"]
    for loop, (convention, symbol, parameters) in enumerate(functions, tag + 1):
        parts.append(
            f"define internal {convention}void {scopes[symbol]}({parameters}) {{\n"
            f"scope.entry:\n  %scope.first = call i32 @{_PREFIX}CLT.begin.function()\n  br label %scope.pass\n"
            f"scope.pass:\n  call {convention}void {symbol}({parameters})\n"
            "  %scope.again = icmp ne i32 %scope.first, 0\n"
            f"  br i1 %scope.again, label %scope.pass, label %scope.done, !llvm.loop !{loop}\n"
            f"scope.done:\n  call void @{_PREFIX}CLT.end.function()\n  ret void\n}}\n"
            f"!{loop} = distinct !{{!{loop}, !{tag}}}\n"
        )
    return "".join(parts)
