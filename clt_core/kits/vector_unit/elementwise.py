"""Fills, copies, arithmetic and conversions: each lane of the destination comes from the same lane of the sources."""

from __future__ import annotations

from typing import Any

from clt_core.errors import IntrinsicFault
from clt_core.kits import lanes
from clt_core.kits.vector_unit.formulas import Rules, Value, evaluate, words_of
from clt_core.kits.vector_unit.sources import Sources, is_packed
from clt_core.kits.vector_unit.unit import Function, Unit
from clt_core.plugin.device import CallSite, Core, LocalBuffer
from clt_core.values.dtypes import DTYPES
from clt_core.values.lanes import REDUCTIONS
from clt_core.values.scalars import known, to_content
from clt_core.values.watched import Scalar

_CAN_SATURATE = ("sum", "subtract", "multiply")
_CAN_OVERFLOW = {*_CAN_SATURATE, "abs", "negate"}


def _saturating(formula: Any) -> list[Any]:
    """What the saturating mode of integers does is documented only for plain sums, differences and products."""
    op, *items = formula
    if op not in _CAN_SATURATE or any(isinstance(item, list) for item in items):
        raise IntrinsicFault("CLT implements saturating integers only for sums, differences and products")
    return [f"saturating_{op}", *items]


def bind_elementwise(site: CallSite) -> Function:
    """`operands` names each argument: `d` the destination, `a` and `b` sources, `s` a scalar, `c` the config word.

    `x` is a switch that chooses the `alternative` formula. In a formula, `q` is the float16 in the register `scale`.
    """
    unit, options = Unit(site), site.options
    letters, source, result = options["operands"], unit.dtype(), unit.dtype("result")
    if len(letters) != len(site.parameters):
        raise IntrinsicFault(f"it is declared with {len(site.parameters)} parameters, but must have {len(letters)}")
    if "s" in letters:
        unit.require_scalar(letters.index("s"), source)
    formula = options["formula"]
    if formula == ["result", "a"] and source == result:
        formula = ["whole", "a"]
    words = set(words_of(formula))
    reduces = not words.isdisjoint(REDUCTIONS) and len(words & set("abd")) > 1
    integer_arithmetic = source.kind != "float" and not words.isdisjoint(_CAN_OVERFLOW)
    converts = "result" in words
    narrow_floats = any(each.size <= 2 and each.kind in ("float", "opaque") for each in (source, result))
    # Where elements take half a byte, a lane in memory is a pair of them.
    pair = 2 if is_packed(source) or is_packed(result) else 1
    source_size, result_size = (1 if is_packed(each) else each.size * pair for each in (source, result))

    def issue(core: Core, *values: Scalar) -> None:
        arguments = dict(zip(letters, values))
        fields = unit.fields(arguments["c"])
        to = unit.operand(core, arguments["d"], result_size, fields, "d")
        sources = Sources(unit, core, arguments, fields, source, source_size)
        sweep = unit.sweep(core, max(source.size, result.size), fields["repeats"])
        sweep = sweep.in_pairs() if pair == 2 else sweep
        if not sweep.total:
            return
        rules = Rules(
            result,
            options.get("rounding") or "even",
            narrow_floats and unit.mode(core, "saturate_floats"),
            converts and unit.mode(core, "wrap_conversions"),
        )
        chosen = options["alternative"] if known(arguments.get("x", 0), "the operation's switch") else formula
        if integer_arithmetic and unit.mode(core, "saturate_integers"):
            chosen = _saturating(chosen)
        scale = to_content(core.registers[options["scale"]], 2) if "q" in words else []
        steps = sweep.steps(to, (*sources.operands.values(), *[to] * ("d" in words)))

        def effect(buffer: LocalBuffer) -> None:
            for written, read in steps:
                operands = sources.read(buffer, read)
                operands["q"] = Value(scale, DTYPES["float16"], True)
                if "d" in words:
                    operands["d"] = Value(read[-1].read(buffer), result)
                count = sum(length for _, length in written.runs) // result_size * pair
                content = evaluate(chosen, operands, count, rules).lanes(count)
                written.write(buffer, lanes.pack(content, 4) if is_packed(result) else content)

        unit.issue(core, effect, reduces=reduces)

    return issue
