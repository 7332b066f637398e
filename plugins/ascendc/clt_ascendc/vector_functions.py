"""The IR of the C310 vector functions that `include/basic/vector_c310.h` declares.

They are written as IR because clang passes a 256-byte vector through memory, and at -O0 spills every register.
"""

from __future__ import annotations

import re

_DECLARATION = re.compile(r"^declare [^@\n]*@ascendc\.vector\.(\w+)\.(s|u|f|bf)(\d+)\(.*$", re.MULTILINE)
_FLOATS = {"f16": "half", "bf16": "bfloat", "f32": "float"}
_REGISTER_BYTES = 256
_LOCAL = "ptr addrspace(6)"
_PREDICATE = "<256 x i1>"


def define_vector_functions(module: str) -> str:
    """Replaces each declaration with its definition, and declares the intrinsics that those call."""
    declarations: dict[str, None] = {}

    def define(found: re.Match[str]) -> str:
        return _VectorFunction(found[1], found[2], int(found[3]), declarations).definition()

    module = _DECLARATION.sub(define, module)
    return module + "".join(f"{line}\n" for line in declarations)


class _VectorFunction:
    """`to[i] = a[i] op b[i]`, `a[i] op scalar` or `scalar`, for i below `count`."""

    def __init__(self, operation: str, kind: str, bits: int, declarations: dict[str, None]) -> None:
        self.name = f"ascendc.vector.{operation}.{kind}{bits}"
        self.operation, self.bits, self.declarations = operation, bits, declarations
        lanes = _REGISTER_BYTES * 8 // bits
        is_integer = kind in ("s", "u")
        self.lane = f"i{bits}" if is_integer else _FLOATS[f"{kind}{bits}"]
        self.vector = f"<{lanes} x {self.lane}>"
        self.suffix = f"v{lanes}{'i' if is_integer else kind}{bits}"
        self.sign = "u" if kind == "u" else "s"

    def call(self, result: str, intrinsic: str, *arguments: tuple[str, str]) -> str:
        self.declarations[f"declare {result} @llvm.hivm.{intrinsic}({', '.join(kind for kind, _ in arguments)})"] = None
        return f"call {result} @llvm.hivm.{intrinsic}({', '.join(f'{kind} {value}' for kind, value in arguments)})"

    def load(self, pointer: str) -> str:
        whole = ("i32", "0")
        return self.call(self.vector, f"vldsx1.{self.suffix}", (_LOCAL, pointer), ("i32", "%offset"), whole, whole)

    def broadcast(self) -> list[str]:
        narrow = "bitcast" if self.bits == 64 else "trunc"
        return [
            f"%bits = {narrow} i64 %scalar to i{self.bits}",
            f"%lane = bitcast i{self.bits} %bits to {self.lane}",
            f"%right = {self.call(self.vector, f'vbr.{self.suffix}', (self.lane, '%lane'))}",
        ]

    def definition(self) -> str:
        mnemonic, _, with_scalar = self.operation.partition("_")
        fills = mnemonic == "fill"
        if fills:
            operands, before, body = "i64 %scalar", self.broadcast(), []
        elif with_scalar:
            operands, before, body = f"{_LOCAL} %a, i64 %scalar", self.broadcast(), [f"%left = {self.load('%a')}"]
        else:
            operands, before = f"{_LOCAL} %a, {_LOCAL} %b", []
            body = [f"%left = {self.load('%a')}", f"%right = {self.load('%b')}"]
        mask = (_PREDICATE, "%mask")
        if not fills:
            inputs = (self.vector, "%left"), (self.vector, "%right")
            body.append(f"%result = {self.call(self.vector, f'{mnemonic}.{self.sign}.x.{self.suffix}', *inputs, mask)}")

        # Predicates and stores know no 64-bit lanes: one of those is two of 32 bits.
        width = min(self.bits, 32)
        pair = f"{{ {_PREDICATE}, i32 }}"
        stored = (self.vector, "%right" if fills else "%result")
        place = (_LOCAL, "%to"), ("i32", "%offset"), ("i32", str((8, 16, 32).index(width))), ("i32", "0")
        entry = [
            *before,
            f"%lanes = mul i32 %count, {self.bits // width}",
            "%any = icmp sgt i32 %lanes, 0",
            "br i1 %any, label %step, label %done",
        ]
        step = [
            "%offset = phi i32 [ 0, %entry ], [ %next, %step ]",
            "%remaining = phi i32 [ %lanes, %entry ], [ %rest, %step ]",
            f"%split = {self.call(pair, f'plt.b{width}.v300', ('i32', '%remaining'))}",
            f"%mask = extractvalue {pair} %split, 0",
            f"%rest = extractvalue {pair} %split, 1",
            *body,
            self.call("void", f"vstsx1.{self.suffix}", stored, *place, mask),
            f"%next = add i32 %offset, {_REGISTER_BYTES}",
            "%more = icmp ne i32 %rest, 0",
            "br i1 %more, label %step, label %done",
        ]
        blocks = {"entry": entry, "step": step, "done": ["ret void"]}
        text = "".join(f"{label}:\n" + "".join(f"  {line}\n" for line in lines) for label, lines in blocks.items())
        return f"define linkonce_odr void @{self.name}({_LOCAL} %to, {operands}, i32 %count) {{\n{text}}}"
