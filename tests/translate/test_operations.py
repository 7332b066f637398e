"""Single operations: inline against general, known bits against every concretisation, and the poison rules."""

import itertools

import pytest
from hypothesis import given, settings, strategies as st

from clt_core.evaluator import inline
from clt_core.evaluator.composites import integer_type
from clt_core.evaluator.integers import Spec
from clt_core.evaluator.lifting import exact_operation, lift
from clt_core.values.scalars import unknown
from clt_core.values.watched import Unknown, Watched

WRAPPING = [(), ("nsw",), ("nuw",), ("nsw", "nuw")]
PREDICATES = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]


def specs(width):
    """Each with its number of operands."""
    same, wider, flag = integer_type(width), integer_type(width + 2), integer_type(1)
    for opcode in ("add", "sub", "mul", "shl"):
        yield from ((Spec(opcode, same, same, flags), 2) for flags in WRAPPING)
    for opcode in ("udiv", "sdiv", "lshr", "ashr"):
        yield from ((Spec(opcode, same, same, flags), 2) for flags in ((), ("exact",)))
    for opcode in ("urem", "srem", "and", "or", "xor", "umin", "umax", "smin", "smax", "sadd.sat", "ushl.sat"):
        yield Spec(opcode, same, same), 2
    yield Spec("or", same, same, ("disjoint",)), 2
    for predicate, flags in itertools.product(PREDICATES, ((), ("samesign",))):
        yield Spec("icmp", same, flag, flags, predicate), 2
    yield from ((Spec("trunc", wider, same, flags), 1) for flags in WRAPPING)
    yield from ((Spec("zext", same, wider, flags), 1) for flags in ((), ("nneg",)))
    yield from ((Spec(opcode, same, same), 1) for opcode in ("ctpop", "bitreverse"))
    yield Spec("sext", same, wider), 1
    yield from ((Spec(opcode, same, same), 3) for opcode in ("fshl", "fshr"))


def outcome(function, *operands):
    try:
        return function(*operands)
    except ArithmeticError:
        return "no value"


def inlined(spec, texts):
    expression = inline.expression(spec, texts, lambda: "exact")
    return eval(f"lambda a=0, b=0, c=0: {expression}", {"exact": exact_operation(spec)})


@pytest.mark.parametrize("width", [1, 2, 3])
def test_inline_expressions_equal_the_exact_operation_everywhere(width):
    for spec, count in specs(width):
        variable = inlined(spec, "abc"[:count])
        for last in range(1 << spec.source.bits):
            constant = inlined(spec, [*"abc"[: count - 1], str(last)])
            for others in itertools.product(range(1 << width), repeat=count - 1):
                expected = outcome(exact_operation(spec), *others, last)
                results = outcome(variable, *others, last), outcome(constant, *others)
                assert results == (expected, expected), (spec, others, last)
                assert all(type(result) is not bool for result in results)


@pytest.mark.parametrize("stranger", [unknown(8, "test"), Watched(1, (), None)])
def test_inline_expressions_refuse_anything_but_ints(stranger):
    for spec, count in specs(8):
        for position, other in itertools.product(range(count), (0, 1, 200)):
            operands = [stranger if at == position else other for at in range(count)]
            with pytest.raises((TypeError, ArithmeticError)):
                inlined(spec, "abc"[:count])(*operands)


@settings(max_examples=150, deadline=None)
@given(st.integers(1, 70), st.randoms(use_true_random=True))
def test_known_bits_hold_for_any_value_of_the_others(width, random):
    for spec, count in specs(width):
        bits = spec.source.bits
        masks = [
            random.getrandbits(bits) & random.getrandbits(bits) >> random.randrange(bits + 1) for _ in range(count)
        ]
        values = [
            random.getrandbits(bits) >> random.randrange(bits) if at else random.getrandbits(bits)
            for at in range(count)
        ]
        if not any(masks) or count == 2 and not values[1] and not masks[1]:
            continue
        result = lift(spec, "test")(None, *(Unknown(v, m, "test") if m else v for v, m in zip(values, masks)))
        claimed, mask = (result.bits, result.mask) if isinstance(result, Unknown) else (result, 0)
        assert not (claimed | mask) >> spec.result.bits
        for _ in range(6):
            fills = [random.choice([0, -1, random.getrandbits(bits)]) for _ in values]
            actual = outcome(exact_operation(spec), *(v & ~m | fill & m for v, m, fill in zip(values, masks, fills)))
            assert actual == "no value" or actual & ~mask == claimed, (spec, values, masks)


I8, I1 = integer_type(8), integer_type(1)
HIGH = Unknown(0x05, 0xF0, "test")


@pytest.mark.parametrize(
    ("spec", "operands", "expected"),
    [
        (Spec("and", I8, I8), (HIGH, 0x0F), 5),
        (Spec("or", I8, I8), (HIGH, 0xF0), 0xF5),
        (Spec("shl", I8, I8), (HIGH, 4), 0x50),
        (Spec("mul", I8, I8), (HIGH, 16), 0x50),
        (Spec("mul", I8, I8), (unknown(8, "test"), 0), 0),
        (Spec("urem", I8, I8), (HIGH, 8), 5),
        (Spec("lshr", I8, I8), (Unknown(0x50, 0x0F, "test"), 4), 5),
        (Spec("trunc", I8, integer_type(4)), (HIGH,), 5),
        (Spec("cttz", I8, I8), (Unknown(4, 0xF0, "test"), 0), 2),
        (Spec("umin", I8, I8), (HIGH, 3), 3),
        (Spec("icmp", I8, I1, (), "eq"), (HIGH, 4), 0),
        (Spec("icmp", I8, I1, (), "ugt"), (HIGH, 4), 1),
        (Spec("icmp", I8, I1, (), "slt"), (Unknown(0x80, 0x7F, "test"), 0), 1),
    ],
)
def test_known_bits_decide_when_they_suffice(spec, operands, expected):
    assert lift(spec, "test")(None, *operands) == expected


@pytest.mark.parametrize(
    ("opcode", "flag", "poisonous", "fine", "value"),
    [
        ("add", "nsw", (127, 1), (255, 1), 0),
        ("add", "nuw", (255, 1), (127, 1), 128),
        ("sub", "nsw", (128, 1), (0, 1), 255),
        ("sub", "nuw", (0, 1), (128, 1), 127),
        ("mul", "nsw", (64, 2), (192, 2), 128),
        ("mul", "nuw", (128, 2), (64, 2), 128),
        ("shl", "nsw", (64, 1), (255, 7), 128),
        ("shl", "nuw", (128, 1), (1, 7), 128),
        ("shl", "", (0, 8), (3, 7), 128),
        ("lshr", "exact", (3, 1), (6, 1), 3),
        ("ashr", "", (0, 200), (128, 7), 255),
        ("sdiv", "exact", (7, 2), (248, 2), 252),
        ("or", "disjoint", (3, 1), (2, 1), 3),
        ("abs", "", (128, 1), (128, 0), 128),
        ("ctlz", "", (0, 1), (0, 0), 8),
    ],
)
def test_poison_arises_as_the_language_reference_says(opcode, flag, poisonous, fine, value):
    operation = lift(Spec(opcode, I8, I8, (flag,)), "%here")
    result = operation(None, *poisonous)
    assert result.poison and "%here" in result.origin
    assert operation(None, *fine) == value
    assert lift(Spec("and", I8, I8), "%later")(None, result, 0).poison
