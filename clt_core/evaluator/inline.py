"""Python expressions for scalar instructions whose operands are plain ints.

On any other operand such an expression raises TypeError, and where the result would be poison or undefined it raises
ArithmeticError. `+x` forces that check where nothing else would.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from clt_core.evaluator.integers import Spec

_OPERATORS = {"add": "+", "sub": "-", "mul": "*", "and": "&", "or": "|", "xor": "^", "udiv": "//", "urem": "%"}
_RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def literal(value: int) -> str:
    return f"{value:d}" if value < 1024 else hex(value)


def checked(operand: str) -> str:
    return operand if operand[0].isdigit() else f"+{operand}"


def _constant(operand: str) -> int | None:
    return int(operand, 0) if operand[0].isdigit() else None


def comparison(spec: Spec, a: str, b: str) -> str | None:
    """A test that is true or false, rather than 1 or 0."""
    relation, sign = _RELATIONS[spec.predicate[-2:]], 1 << spec.source.bits - 1
    if "samesign" in spec.flags:
        return None
    if spec.predicate in ("eq", "ne"):
        return f"{checked(a)} {relation} {checked(b)}"
    if spec.predicate[0] == "u":
        return f"{a} {relation} {b}"
    bound = _constant(b)
    if bound is None:
        return (
            f"({a} {relation} {b}) == ({a} ^ {b} < {sign})" if "=" not in relation else _flipped(a, relation, b, sign)
        )
    if bound >= sign:
        return _flipped(a, relation, b, sign)
    return f"({a} {relation} {b} or {a} >= {sign})" if "<" in relation else f"{sign} > {a} {relation} {b}"


def _flipped(a: str, relation: str, b: str, sign: int) -> str:
    return f"{a} ^ {literal(sign)} {relation} {b} ^ {literal(sign)}"


def expression(spec: Spec, operands: Sequence[str], exact: Callable[[], str]) -> str:
    """`exact()` names the function that computes the operation in every case. The name `y` is scratch."""

    def general() -> str:
        return f"{exact()}({', '.join(map(checked, operands))})"

    if "float" in (spec.source.kind, spec.result.kind):
        return general()
    found = _resize(spec, operands[0]) if len(operands) == 1 else _arithmetic(spec, operands)
    if found is None:
        return general()
    value, guard = found
    if not guard:
        return value
    if len(operands) == 2 and (negative := _with_negative_operands(spec, *operands)):
        return f"{value} if {guard} else {negative[0]} if {negative[1]} else {general()}"
    return f"{value} if {guard} else {general()}"


def _with_negative_operands(spec: Spec, a: str, b: str) -> tuple[str, str] | None:
    """A second try at a signed operation. `y` is the signed result plus the sign bit's weight."""
    width, by = spec.source.bits, _constant(b)
    full, sign = literal((1 << width) - 1), literal(1 << width - 1)
    if spec.opcode in ("sdiv", "srem") and not spec.flags and by is not None and 0 < by < 1 << width - 1:
        return f"-(({literal(1 << width)} - {a}) {_OPERATORS['u' + spec.opcode[1:]]} {b}) & {full}", f"{a} >= {sign}"
    biased = {
        "add": f"({a} ^ {sign}) + (({b} ^ {sign}) - {sign})",
        "sub": f"({a} ^ {sign}) - (({b} ^ {sign}) - {sign})",
        "mul": f"(({a} ^ {sign}) - {sign}) * (({b} ^ {sign}) - {sign}) + {sign}",
    }
    if spec.opcode not in biased or tuple(spec.flags) != ("nsw",):
        return None
    return f"y ^ {sign}", f"0 <= (y := {biased[spec.opcode]}) <= {full}"


def _resize(spec: Spec, a: str) -> tuple[str, str] | None:
    width, target = spec.source.bits, spec.result.bits
    sign = 1 << width - 1
    if spec.opcode == "zext":
        return (a, f"{a} < {literal(sign)}") if "nneg" in spec.flags else (checked(a), "")
    if spec.opcode == "sext":
        return f"{a} if {a} < {literal(sign)} else {a} + {literal((1 << target) - (1 << width))}", ""
    if spec.opcode == "trunc" and spec.flags:
        return a, f"{a} < {literal(1 << target - ('nsw' in spec.flags))}"
    return (f"{a} & {literal((1 << target) - 1)}", "") if spec.opcode == "trunc" else None


def _arithmetic(spec: Spec, operands: Sequence[str]) -> tuple[str, str] | None:
    """An expression, and the condition under which it holds."""
    opcode, flags, width = spec.opcode, spec.flags, spec.source.bits
    a, b = operands[:2]
    by = _constant(operands[-1])
    full, sign = literal((1 << width) - 1), literal(1 << width - 1)
    limit = sign if "nsw" in flags else literal(1 << width)
    wraps = "nsw" not in flags and "nuw" not in flags
    plain = f"{a} {_OPERATORS.get(opcode)} {b}"
    match opcode:
        case "icmp":
            test = comparison(spec, a, b)
            if test is None:
                return f"(1 if {comparison(spec._replace(flags=()), a, b)} else 0)", f"{a} ^ {b} < {sign}"
            return f"1 if {test} else 0", ""
        case "add" | "sub" | "mul" if wraps:
            return f"{plain} & {full}", ""
        case "add" if by is not None and by >> width - 1 and "nuw" not in flags:
            step = literal((1 << width) - by)
            return f"{a} - {step}", f"{step} <= {a} < {sign}"
        case "add" | "mul":
            return "y", f"(y := {plain}) < {limit}"
        case "sub":
            return plain, f"{b} <= {a} < {limit}"
        case "or" if "disjoint" in flags:
            return plain, f"not {a} & {b}"
        case "and" | "or" | "xor" | "udiv" | "urem" if "exact" not in flags:
            return plain, ""
        case "sdiv" | "srem" if "exact" not in flags:
            return f"{a} {_OPERATORS['u' + opcode[1:]]} {b}", f"{a} | {b} < {sign}"
        case "umin" | "umax":
            return f"{a} if {a} {'<' if opcode == 'umin' else '>'} {b} else {b}", ""
        case "smin" | "smax":
            return (
                f"{a} if {comparison(spec._replace(predicate='slt' if opcode == 'smin' else 'sgt'), a, b)} else {b}",
                "",
            )
        case "fshl" | "fshr" if by is not None:
            left = by % width if opcode == "fshl" else width - by % width
            return f"{a} << {left} & {full} | {b} >> {width - left}", ""
        case "shl" | "lshr" | "ashr":
            guards = [] if by is not None and by < width else [f"{b} < {width}"]
            if opcode == "shl" and not wraps:
                return "y", " and ".join([*guards, f"(y := {a} << {b}) < {limit}"])
            if "exact" in flags:
                guards.append(f"not {a} & (1 << {b}) - 1")
            shifted = {
                "shl": f"{a} << {b} & {full}",
                "lshr": f"{a} >> {b}",
                "ashr": f"({a} >> {b} if {a} < {sign} else {a} - {literal(1 << width)} >> {b} & {full})",
            }
            return shifted[opcode], " and ".join(guards)
    return None


def address(base: str, offset: int, terms: Sequence[tuple[str, int, int]], width: int, *, wrap: bool) -> str:
    """`terms` are (index, its width, scale). Without `wrap` the sum may exceed `width` bits, or be negative."""
    text = f"{base} {'-' if offset < 0 else '+'} {literal(abs(offset))}" if offset else base
    for index, bits, scale in terms:
        if bits < width:
            index = f"({index} if {index} < {literal(1 << bits - 1)} else {index} - {literal(1 << bits)})"
        text += f" + {index}" if scale == 1 else f" + {index} * {literal(scale)}"
    return f"{text} & {literal((1 << width) - 1)}" if wrap and text != base else text
