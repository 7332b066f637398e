"""Source for a run of instructions without effects: inline expressions, with a Region to fall back on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from clt_core.evaluator import inline
from clt_core.evaluator.body import Op, is_copy
from clt_core.evaluator.composites import SCALAR_KINDS
from clt_core.evaluator.inline_floats import FloatWriter, is_inline_float
from clt_core.evaluator.lifting import DIVISIONS, exact_operation
from clt_core.evaluator.operations import address_terms, leaves_local_space, spec_of
from clt_core.evaluator.regions import Region
from clt_core.evaluator.scope import Scope

_LONGEST_RUN = 48  # one unknown operand sends a whole run the slow way


class RunWriter:
    """Writes the instructions of one function that have no effects, a run at a time."""

    def __init__(self, scope: Scope, *, keep_all: bool) -> None:
        self._scope = scope
        self._keep_all = keep_all

    def write(self, ops: Sequence[Op], branch: Op | None = None) -> list[str]:
        """With `branch`, also leaves the value that decides it in `c`."""
        lines: list[str] = []
        run: list[Op] = []
        for op in ops:
            if not (self._keep_all or self._scope.uses[op.result or ""] or op.opcode in DIVISIONS):
                continue
            if run and (len(run) == _LONGEST_RUN or self._is_inline(op) != self._is_inline(run[0])):
                lines += self._run(run, None)
                run = []
            run.append(op)
        return lines + self._run(run, branch) if run or branch else lines

    def _is_inline(self, op: Op) -> bool:
        opcode, first = op.opcode, op.operands[0].type.kind if op.operands else ""
        if opcode == "extractvalue" or is_copy(op) or opcode == "select" and first != "vector":
            return True
        if op.type.kind not in SCALAR_KINDS or first not in SCALAR_KINDS:
            return False
        if opcode in ("getelementptr", "freeze"):
            return True
        return not leaves_local_space(op, self._scope.statics.addresses) and exact_operation(spec_of(op)) is not None

    def _run(self, ops: list[Op], branch: Op | None) -> list[str]:
        scope = self._scope
        users = [*ops, branch] if branch else ops
        inner = Counter(operand.name for op in users for operand in op.operands if operand.kind == "local")
        results = [op.result or "" for op in ops]
        inputs = [name for name in inner if name not in results]
        outputs = [name for name in results if self._keep_all or scope.uses[name] > inner[name]]
        lines = self._inline(ops, branch, outputs) if not ops or self._is_inline(ops[0]) else []
        if not lines or not self._cannot_raise(users):
            # A watched value that has settled comes back plain, so that the loop's later passes run inline.
            outputs = [*(name for name in inputs if scope.is_fixed_around(name, users[0])), *outputs]
            region = scope.publish(Region(scope, ops, inputs, outputs, branch), "r")
            targets = [*map(scope.variable, outputs), *["c"] * bool(branch)]
            arguments = ", ".join(["t", "context", *map(scope.variable, inputs)])
            general = f"[{', '.join(targets)}] = {region}({arguments})"
            lines = ["try:", *(f" {line}" for line in lines), f"except Inexact: {general}"] if lines else [general]
        if self._keep_all:
            lines += record(scope, results)
        for op in ops:
            scope.done_with(op)
        return lines

    def _cannot_raise(self, ops: list[Op]) -> bool:
        plain = self._scope.plain
        for op in ops:
            if op.opcode == "getelementptr" and all(
                operand.kind == "constant" or operand.kind == "local" and operand.name in plain
                for operand in op.operands
            ):
                plain.add(op.result or "")
            elif op.opcode != "extractvalue" and not is_copy(op):
                return False
        return True

    def _inline(self, ops: list[Op], branch: Op | None, outputs: list[str]) -> list[str]:
        scope, test = self._scope, None
        if branch is not None and ops and branch.opcode == "br":
            last, condition = ops[-1], branch.operands[0]
            decides = condition.kind == "local" and condition.name == last.result and last.result not in outputs
            if decides and last.opcode == "icmp":
                test = inline.comparison(spec_of(last), *(scope.operand(operand, last) for operand in last.operands))
        lines, floats = [], FloatWriter()
        others = [op for op in [*ops, branch] if op and (not is_inline_float(op) or op.opcode in ("sitofp", "uitofp"))]
        as_bits = {*outputs, *(operand.name for op in others for operand in op.operands)}
        for op in ops[:-1] if test else ops:
            if is_inline_float(op):
                operands = ["" if floats.holds(operand) else scope.operand(operand, op) for operand in op.operands]
                lines += floats.write(op, operands, scope.variable(op.result or "") if op.result in as_bits else None)
            else:
                lines.append(f"{scope.variable(op.result or '')} = {self._expression(op)}")
        if branch is not None:
            lines.append(f"c = {test or inline.checked(scope.operand(branch.operands[0], branch))}")
        return lines

    def _expression(self, op: Op) -> str:
        scope = self._scope
        operands = [scope.operand(operand, op) for operand in op.operands]
        if is_copy(op):
            return operands[0]
        match op.opcode:
            case "extractvalue":
                return operands[0] + "".join(f"[{index:d}]" for index in op.source.indices)
            case "select":
                return f"{operands[1]} if {inline.checked(operands[0])} else {operands[2]}"
            case "freeze":
                return inline.checked(operands[0])
            case "getelementptr":
                offset, terms = address_terms(op)
                indices = [(operands[position], op.operands[position].type.bits, scale) for position, scale in terms]
                # An access wraps its address itself, if it finds no cell there.
                wrap = self._keep_all or op.type.bits != 64 or op.result not in scope.only_accessed
                return inline.address(operands[0], offset, indices, op.type.bits, wrap=wrap)
        spec = spec_of(op)
        return inline.expression(spec, operands, lambda: scope.publish(exact_operation(spec), "e"))


def record(scope: Scope, names: Sequence[str | None]) -> list[str]:
    function = scope.body.signature.name
    return [f"t.seen[{scope.publish((function, name))}] = {scope.variable(name)}" for name in names if name is not None]
