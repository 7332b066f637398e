"""Python statements for the commonest operations on `float` and `double`, within one run of instructions.

Values are bit patterns. They become Python floats through a few bytes of scratch memory, and stay so while only such
operations use them. As in `inline.py`, anything unusual raises, and the run is then redone the general way.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from clt_core.evaluator.body import Op
from clt_core.evaluator.floats import FORMATS
from clt_core.evaluator.inline import literal
from clt_core.ir.static_kernel import Value

_VIEWS = {"float": ("F", "FB"), "double": ("D", "DB")}  # of the scratch memory: as a number, and as its bits
_OPERATORS = {"fadd": "+", "fsub": "-", "fmul": "*", "fdiv": "/"}
_RELATIONS = {"oeq": "==", "une": "!=", "olt": "<", "ole": "<=", "ogt": ">", "oge": ">="}
_OPPOSITES = {"uge": "<", "ugt": "<=", "ule": ">", "ult": ">="}


def scratch_views() -> dict[str, Any]:
    scratch = memoryview(bytearray(8))
    return {"F": scratch.cast("f"), "FB": scratch.cast("I"), "D": scratch.cast("d"), "DB": scratch.cast("Q")}


def is_inline_float(op: Op) -> bool:
    if not op.operands or not {"nnan", "ninf", "fast"}.isdisjoint(op.source.flags):
        return False
    source, result = op.operands[0].type, op.type
    if op.opcode in ("sitofp", "uitofp"):  # a double holds 32 bits exactly, so there is only one rounding
        return result.text in _VIEWS and source.bits <= 32 and not op.source.flags
    if op.opcode == "fcmp":
        return source.text in _VIEWS and op.source.predicate in (*_RELATIONS, *_OPPOSITES)
    return op.opcode in (*_OPERATORS, "fmuladd", "fpext", "fptrunc") and source.text in _VIEWS and result.text in _VIEWS


class FloatWriter:
    """Owns the variables that hold one run's values as Python floats."""

    def __init__(self) -> None:
        self._numbers: dict[str, str] = {}
        self._lines: list[str] = []

    def write(self, op: Op, operands: Sequence[str], bits: str | None) -> list[str]:
        """`operands` spell the operands' bits. The result's go to the variable `bits`, unless nothing needs them."""
        lines: list[str] = []
        self._lines = lines
        if op.opcode in ("sitofp", "uitofp"):
            sign = literal((op.opcode == "sitofp") << op.operands[0].type.bits - 1)
            value = f"({operands[0]} ^ {sign}) - {sign} + 0.0"
        else:
            a, *others = (self._number(operand, text) for operand, text in zip(op.operands, operands))
            if op.opcode == "fcmp":
                return [*lines, f"{bits or 'y'} = {_comparison(op.source.predicate, a, others[0])}"]
            if op.opcode == "fmuladd":
                value = f"{self._rounded(op, f'{a} * {others[0]}')} + {others[1]}"
            else:
                value = f"{a} {_OPERATORS[op.opcode]} {others[0]}" if others else a
        number = self._numbers[op.result or ""] = f"n{len(self._numbers)}"
        lines.append(f"{number} = {self._rounded(op, value)}")
        if bits is not None:
            view, as_bits = _VIEWS[op.type.text]
            lines += [f"{view}[0] = {number}"] * (op.type.text == "double")
            lines.append(f"{bits} = {as_bits}[0] if {number} == {number} else {literal(FORMATS[op.type.text].nan)}")
        return lines

    def _rounded(self, op: Op, value: str) -> str:
        if op.type.text == "double":
            return value
        self._lines.append(f"F[0] = {value}")
        return "F[0]"

    def _number(self, operand: Value, text: str) -> str:
        key = operand.name if operand.kind == "local" else f"{operand.type.text} {text}"
        if operand.kind == "constant" and abs(number := FORMATS[operand.type.text].decode(operand.bits)) < float("inf"):
            return f"({number!r})"
        if key not in self._numbers:
            view, as_bits = _VIEWS[operand.type.text]
            self._numbers[key] = f"n{len(self._numbers)}"
            self._lines += [f"{as_bits}[0] = {text}", f"{self._numbers[key]} = {view}[0]"]
        return self._numbers[key]

    def holds(self, operand: Value) -> bool:
        return operand.kind == "local" and operand.name in self._numbers


def _comparison(predicate: str, a: str, b: str) -> str:
    if predicate in _RELATIONS:
        return f"1 if {a} {_RELATIONS[predicate]} {b} else 0"
    return f"0 if {a} {_OPPOSITES[predicate]} {b} else 1"
