"""One function, as Python source and then as a Python function."""

from __future__ import annotations

import itertools
import linecache
import weakref
from collections.abc import Callable
from typing import Any

from clt_core.evaluator.body import Op
from clt_core.evaluator.intrinsics import PURE_OPCODES
from clt_core.evaluator.linking import Linker
from clt_core.evaluator.pure_runs import RunWriter, record
from clt_core.evaluator.scope import Scope
from clt_core.evaluator.statements import StatementWriter
from clt_core.evaluator.structure import Structure

FILE_PREFIX = "<translated function "
_FEW_VARIABLES = 8
_SERIAL = itertools.count()


class FunctionWriter:
    """Owns the source of one function while its blocks are written."""

    def __init__(self, scope: Scope, linker: Linker, *, record_values: bool) -> None:
        self._scope = scope
        self._body = scope.body
        self._linker = linker
        self._records = record_values
        self._runs = RunWriter(scope, keep_all=record_values)
        self._statements = StatementWriter(scope, linker)
        self._owed = self._steps_owed()

    def compile(self) -> Callable[..., Any]:
        source = "\n".join(self._lines()) + "\n"
        filename = f"{FILE_PREFIX}{next(_SERIAL)}>"
        linecache.cache[filename] = len(source), None, source.splitlines(keepends=True), filename
        weakref.finalize(self._linker, linecache.cache.pop, filename, None)
        exec(compile(source, filename, "exec"), self._scope.namespace)
        function: Callable[..., Any] = self._scope.namespace["run"]
        return function

    def _lines(self) -> list[str]:
        scope, linker, statements = self._scope, self._linker, self._statements
        signature = self._body.signature
        names = [parameter.name for parameter in signature.parameters]
        first = Op(self._body.function.blocks[0].instructions[0])
        start = [f"if depth > {linker.call_depth:d}: {scope.publish(linker.too_deep)}(m, context)"]
        if signature.name in linker.recursive:
            start.append(f"if m.steps > m.step_limit: m.site = {scope.site(first)}; yield")
        copies = self._copy_byval(first) + record(scope, names if self._records else ())
        statements.has_frame |= any(op.opcode in ("alloca", "stackrestore") for op in self._body.ops())
        body = Structure(self._body, self).lines()
        start += [f"{table} = t.{table}" for table in sorted(statements.tables)]
        if any(block.terminator.is_branch for block in self._body.blocks.values()):
            start.append("trail = t.trail")
        if statements.has_frame:
            point = scope.publish(scope.point(first), "p")
            start.append(f"frame = t.enter(context, {point}, {scope.publish(statements.layout)})")
        parameters = list(map(scope.variable, names))
        others = [each for each in scope.variables() if each not in parameters]
        if len(others) > _FEW_VARIABLES and signature.name in linker.generators:
            start.append(" = ".join([*others, "None"]))  # a snapshot reads the frame, which is slow where it is unbound
        header = f"def run({', '.join(['t', 'm', 'context', 'depth', *parameters])}):"
        # What makes a function a generator may lie in a block that cannot be reached.
        end = [" return", " yield"] if signature.name in linker.generators else []
        return [header, *(f" {line}" for line in start + copies), *body, *end]

    def _copy_byval(self, first: Op) -> list[str]:
        scope, lines = self._scope, []
        for parameter in self._body.signature.parameters:
            if parameter.byval is not None:
                name = f"the by-value parameter %{parameter.name} of {self._body.signature.name}"
                copy, variable = self._statements.reserve(parameter.byval, 1, 0, name), scope.variable(parameter.name)
                local = parameter.type.address_space == scope.statics.addresses.local_space
                lines.append(
                    f"t.copy({scope.site(first)}, {copy}, False, {variable}, {local}, {parameter.byval.size:d})"
                )
                lines.append(f"{variable} = {copy}")
        return lines

    def _steps_owed(self) -> dict[int, int]:
        """How far `m.steps` is behind at the start of each block. Edges settle the differences; loops start level."""
        body = self._body
        owed: dict[int, int] = {}
        for number in body.blocks:
            sources = body.predecessors[number]
            if any(source not in owed or body.forest.repeats(source, number) for source in sources):
                owed[number] = 0
            else:
                owed[number] = min((owed[source] + body.blocks[source].steps for source in sources), default=0)
        return owed

    def block(self, number: int) -> list[str]:
        scope, block = self._scope, self._body.blocks[number]
        scope.begin_block()
        lines = record(scope, [phi.result for phi in block.phis]) if self._records else []
        run: list[Op] = []
        for op in block.ops[:-1]:
            if op.opcode in PURE_OPCODES:
                run.append(op)
                continue
            lines += self._runs.write(run) + self._statements.write(op)
            lines += record(scope, [op.result] if self._records else ())
            scope.done_with(op)
            run = []
        last = block.terminator
        lines += self._runs.write(run, last if last.is_branch else None)
        return lines + self._terminator(last, self._owed[number] + block.steps)

    def _terminator(self, op: Op, steps: int) -> list[str]:
        scope = self._scope
        match op.opcode:
            case "br":
                return []
            case "switch":
                arms = {target: arm for arm, target in enumerate(self._body.successors[op.block])}
                cases = {case.bits: arms[target] for case, target in zip(op.operands[1:], op.targets[1:])}
                return [f"c = {scope.publish(cases)}.get(c, 0)"]
            case "ret":
                value = scope.operand(op.operands[0], op) if op.operands else "None"
                return [f"m.steps += {steps}", *["t.pop(frame)"] * self._statements.has_frame, f"return {value}"]
            case "unreachable":
                return [self._statements.fault(op, "undefined_behaviour", "control reached `unreachable`")]
        return [self._statements.fault(op, "unsupported_side_effecting_opcode", f"`{op.opcode}` is not modelled")]

    def edge(self, source: int, target: int) -> list[str]:
        scope, body = self._scope, self._body
        branch = body.blocks[source].terminator
        lines = self._phi_moves(source, target)
        if branch.is_branch:
            lines.append(f"trail.append({scope.first_block + target})")
        if steps := self._owed[source] + body.blocks[source].steps - self._owed[target]:
            lines.append(f"m.steps += {steps}")
        if body.forest.repeats(source, target):
            lines += self._leaps(target)
            lines.append(f"if m.steps > m.step_limit: m.site = {scope.site(branch)}; yield")
        return lines

    def _leaps(self, header: int) -> list[str]:
        scope, lines = self._scope, []
        for counter in scope.counters:
            if counter.phi.block == header and counter.bounds:
                count = scope.variable(counter.phi.result or "")
                bounds = ", ".join(scope.operand(bound, counter.phi) for bound in counter.bounds)
                lines.append(f"if m.hurried: {count} = {scope.publish(counter)}.leap(m.hurried, {count}, {bounds})")
        return lines

    def _phi_moves(self, source: int, target: int) -> list[str]:
        scope, phis = self._scope, self._body.blocks[target].phis
        position = self._body.predecessors[target].index(source) if phis else 0
        pairs = ((scope.variable(phi.result or ""), scope.operand(phi.operands[position], phi)) for phi in phis)
        moves = {to: value for to, value in pairs if to != value}
        if moves.keys().isdisjoint(moves.values()):
            return [f"{to} = {value}" for to, value in moves.items()]
        return [f"{', '.join(moves)} = {', '.join(moves.values())}"]
