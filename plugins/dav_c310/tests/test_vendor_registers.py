"""The vendor's own C310 vector routines, as its compiler built them, against numpy.

They share nothing with the headers of `clt compile`, so they catch what a header and a handler both get wrong.
"""

import functools
import itertools
import operator
import re

import attrs
import numpy as np
import pytest
from support.vector_api import TYPES
from support.vendor_library import (
    GM,
    UB,
    Library,
    Routines,
    lane_type,
    memref_code,
    memref_fields,
    noise,
    placed,
    scalar_bits,
    seeds_for,
)

from clt_core.dialects.resolve import selectors_for

pytestmark = pytest.mark.vendor

SLOT, SLOTS = 16384, 5
PREDICATE = "<256 x i1>"
WHOLE_BUFFER = f"i64 {1 << 4 | SLOT * SLOTS << 25}, i64 0"
EACH_INSTRUCTION_DECIDES = 1 << 48
DECLARATIONS = f"""
declare void @llvm.hivm.MOV.OUT.TO.UB.ALIGN.V2.u8.DV({UB}, {GM}, i64, i64)
declare void @llvm.hivm.MOV.UB.TO.OUT.ALIGN.V2.DV({GM}, {UB}, i64, i64)
declare void @llvm.hivm.SET.CTRL(i64)
"""
ROUTINES = Routines()
routine = ROUTINES.add  # its functions give the operands, with any that the routine returns last


@attrs.frozen
class Operand:
    """`form` is memref, vector, words (two vectors: low words, then high ones), predicate or scalar.

    An operand `is_result` if `value` is what it must hold afterwards, in the lanes of `where`.
    """

    form: str
    value: np.ndarray
    is_result: bool = False
    where: object = Ellipsis


memref, vector, words, predicate = (
    functools.partial(Operand, form) for form in ("memref", "vector", "words", "predicate")
)
SCRATCH = memref(np.zeros(SLOT // 8, np.uint8))


def scalar(value, dtype=None):
    return Operand("scalar", np.asarray(value, dtype))


class Draw:
    """Random operands, and a mask for 64 lanes that is a prefix or has gaps."""

    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        self.mask = np.arange(64) < self.size(64) if seed % 2 else self.random.random(64) < 0.7

    def size(self, most):
        return int(self.random.integers(1, most + 1))

    def shape(self, rank):
        return (self.size(300),) if rank == 1 else (self.size(6), 1 + self.size(90))

    def small(self, name, shape, low=-9, high=10):
        """Whole numbers, so that sums are exact in any order."""
        return self.random.integers(max(low, 0) if name[0] == "u" else low, high, shape).astype(TYPES[name])

    def any(self, name, count=64):
        """Integers of every magnitude."""
        dtype = TYPES[name]
        numbers = np.frombuffer(self.random.bytes(count * dtype.itemsize), dtype)
        return numbers >> self.random.integers(0, 8 * dtype.itemsize, count, dtype)

    def pair(self, name):
        left, right = self.any(name), self.any(name)
        return left, np.where(self.random.random(64) < 0.3, left ^ (right & 1), right)


def quotient(left, right):
    return (left - np.fmod(left, right)) // right


BINARY = {"add": np.add, "sub": np.subtract, "mul": np.multiply, "max": np.maximum, "min": np.minimum}
BINARY |= {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
DIVISIONS = {"div": quotient, "mod": np.fmod}
RUNNING = {"sum": np.add, "prod": np.multiply, "max": np.maximum, "min": np.minimum}
RELATIONS = ("eq", "ne", "lt", "le", "gt", "ge")


@routine("v{}_{}", BINARY, ["int64_t"])
def _(draw, op, name):
    left, right = draw.pair(name)
    return words(BINARY[op](left, right), True, draw.mask), words(left), words(right), predicate(draw.mask)


@routine("v{}s_{}", ("add", "mul", "max", "min"), ["int64_t"])
def _(draw, op, name):
    left, right = draw.pair(name)
    return words(BINARY[op](left, right[0]), True, draw.mask), words(left), scalar(right[0]), predicate(draw.mask)


@routine("v{}_int64_t", ("abs", "neg", "not"))
def _(draw, op):
    source, compute = draw.any("int64_t"), {"abs": np.abs, "neg": np.negative, "not": np.invert}[op]
    return words(compute(source), True, draw.mask), words(source), predicate(draw.mask)


def divide_words(draw, op, name):
    left, right = draw.any(name), draw.any(name) | 2
    return words(DIVISIONS[op](left, right), True, draw.mask), words(left), words(right), predicate(draw.mask)


routine("v{}_{}", DIVISIONS, ["int64_t"])(divide_words)
routine("v{}_{}", ["div"], ["uint64_t"])(divide_words)


def divide_vectors(draw, op, name):
    count = 256 // TYPES[name].itemsize
    left, right, mask = draw.any(name, count), draw.any(name, count) | 2, draw.mask.repeat(count // 64)
    return vector(left), vector(right), predicate(mask), vector(DIVISIONS[op](left, right), True, mask)


routine("v{}_{}", ["div"], ("int16_t", "uint16_t", "int32_t", "uint32_t"))(divide_vectors)
routine("v{}_{}", ["mod"], ("int16_t", "int32_t"))(divide_vectors)


@routine("vdivfhp_float")
def _(draw):
    left, right = draw.random.normal(size=(2, 64)).astype("f4")
    return vector(left), vector(right), predicate(draw.mask), vector(left / right, True, draw.mask)


@routine("vsh{}_int64_t", "lr")
def _(draw, way):
    source, counts = draw.any("int64_t"), draw.random.integers(0, 64, 64)
    expected = source << counts if way == "l" else source >> counts
    return words(expected, True, draw.mask), words(source), words(counts), predicate(draw.mask), scalar(True)


@routine("vsh{}s_int64_t", "lr")
def _(draw, way):
    source, count = draw.any("int64_t"), draw.size(63)
    expected = source << count if way == "l" else source >> count
    return words(expected, True, draw.mask), words(source), scalar(count), predicate(draw.mask), scalar(True)


def compare(draw, relation, name):
    left, right = draw.pair(name)
    expected = getattr(operator, relation[-2:])(left, right) & draw.mask
    return words(left), words(right), predicate(draw.mask), predicate(expected, True, draw.mask)


routine("vcmp_{}_{}", RELATIONS, ["int64_t"])(compare)
routine("vcmp_{}_{}", ("ult", "ule", "ugt", "uge"), ["uint64_t"])(compare)


@routine("vcmps_{}_int64_t", RELATIONS)
def _(draw, relation):
    source = draw.any("int64_t")
    expected = getattr(operator, relation)(source, source[5]) & draw.mask
    return words(source), scalar(source[5]), predicate(draw.mask), predicate(expected, True, draw.mask)


@routine("vsel_int64_t")
def _(draw):
    left, right = draw.pair("int64_t")
    return words(np.where(draw.mask, left, right), True), predicate(draw.mask), words(left), words(right)


def reduce_words(draw, op, name):
    source = draw.any(name)
    return words(np.full(64, BINARY[op].reduce(source[draw.mask])), True, 0), words(source), predicate(draw.mask)


routine("vc{}_{}", ("add", "max", "min"), ["int64_t"])(reduce_words)
routine("vc{}_{}", ("max", "min"), ["uint64_t"])(reduce_words)


@routine("vci_int64_t")
def _(draw):
    lowest = np.int64(draw.any("int32_t")[0] // 2)  # the routine takes only the low word
    return words(lowest + np.arange(64), True), scalar(lowest), scalar(0, "i4")


@routine("vdups_int64_t")
def _(draw):
    value = draw.any("int64_t")[0]
    return words(np.full(64, value), True, draw.mask), scalar(value), predicate(draw.mask)


@routine("v{}_int64_t", ("intlv", "dintlv"))
def _(draw, op):
    left, right = draw.pair("int64_t")
    both = np.stack([left, right], 1).reshape(2, 64) if op == "intlv" else np.append(left, right).reshape(64, 2).T
    return words(both[0], True), words(both[1], True), words(left), words(right)


@routine("vload_{}_rank1", ("NORM_int64_t", "NORM_int64_t_unalign", "BRC_B64_int64_t"))
def _(draw, form):
    memory, offset = draw.any("int64_t", 200), draw.size(30) * (4 if form == "NORM_int64_t" else 1)
    return (
        words(np.full(64, memory[offset]) if "BRC" in form else memory[offset:][:64], True),
        memref(memory),
        scalar(offset),
    )


@routine("masked_store_NORM_B64_int64_t_rank1")
def _(draw):
    source = draw.any("int64_t")
    return memref(source, True, draw.mask), scalar(0), predicate(draw.mask), words(source)


@routine("masked_store_NORM_B64_int64_t_unalign_rank1")
def _(draw):
    source, offset, count = draw.any("int64_t"), draw.size(9), draw.size(64)
    expected = memref(np.append(source[:offset], source[:count]), True, slice(offset, None))
    return expected, scalar(offset), words(source), scalar(count, "i4")


@routine("cast_{}_to_float", ("int64_t", "uint64_t"))
def _(draw, name):
    source = draw.any(name)
    if name == "uint64_t":  # that routine rounds twice
        source = (source >> 1).astype("f4").astype("u8")
    return words(source), predicate(draw.mask), scalar(0, "i4"), vector(source.astype("f4"), True, draw.mask)


@routine("cast_float_to_{}", ("int64_t", "uint64_t"))
def _(draw, name):
    source, rounding = (draw.any(name) / 4).astype("f4"), draw.size(5) - 1
    whole = [np.rint, lambda x: np.trunc(x + np.copysign(0.5, x)), np.floor, np.ceil, np.trunc][rounding]
    expected = whole(source.astype("f8")).astype(TYPES[name])
    return words(expected, True, draw.mask), vector(source), predicate(draw.mask), scalar(rounding, "i4")


@routine("cast_{}_to_int64_t", ("int32_t", "uint32_t"))
def _(draw, name):
    source = draw.any(name)
    return words(source.astype("i8"), True, draw.mask), vector(source), predicate(draw.mask)


def narrow(draw, wide, name):
    source, limits = draw.any(wide), np.iinfo(TYPES[name])
    expected = source.astype(object).clip(limits.min, limits.max).astype(TYPES[name])
    return words(source), predicate(draw.mask), vector(expected, True, draw.mask)


routine("cast_{}_to_{}_sat", ["int64_t"], ("int32_t", "uint32_t"))(narrow)
routine("cast_{}_to_{}_sat", ["uint64_t"], ["int32_t"])(narrow)


def running(draw, op, rank, name, axis):
    source = draw.small(name, draw.shape(rank))
    source = np.where(source % 2, 1, -1).astype(source.dtype) if op == "prod" else source
    source = np.sign(source) if name == "bfloat16_t" else source
    order = -1 if (reverse := bool(draw.size(2) - 1)) else 1
    along = (slice(None),) * axis + (slice(None, None, order),)
    expected = RUNNING[op].accumulate(source[along], axis, source.dtype)[along]
    scratch = memref(np.zeros((source.shape[1], 32), source.dtype)) if axis else SCRATCH
    return memref(source), memref(expected, True), scratch, scalar(reverse), *[scalar(True)] * (op in ("max", "min"))


for _rank, _axis in ((1, 0), (2, 0), (2, 1)):
    _ops = ("prod", "max", "min") if _rank == 1 else RUNNING  # that sum runs on threads
    _types = ("int8_t", "uint8_t", "int16_t", "uint32_t", "half", "bfloat16_t", "float")
    routine("cum{}_{}d_{}_dim{}", _ops, [_rank], _types, [_axis])(running)


@routine("flip_1d_{}", ("int8_t", "uint16_t", "half", "int32_t", "float", "int64_t"))
def _(draw, name):
    source = draw.small(name, draw.shape(1), -100, 100)
    return memref(source), memref(source[::-1], True)


@routine(
    "reduce_{}_with_index_{}_{}_{}",
    ("max", "min"),
    ("left", "right"),
    ("r", "ar", "ra"),
    ("int16_t", "int64_t", "half", "float"),
)
def _(draw, op, side, axes, name):
    source, axis = draw.small(name, draw.shape(len(axes))), axes.index("r")
    value = getattr(source, op)(axis, keepdims=True)
    hits = np.flip(source == value, axis) if side == "right" else source == value
    index = hits.argmax(axis, keepdims=True)
    index = source.shape[axis] - 1 - index if side == "right" else index
    start = scalar(-99 if op == "max" else 99, source.dtype)
    return memref(source), memref(value, True), memref(index.astype("i4"), True), start


@routine("sort_1d_{}", ("half", "float", "int32_t", "int64_t"))
def _(draw, name):
    source, descending = draw.small(name, 2 ** draw.size(7), -99, 99), bool(draw.size(2) - 1)
    return memref(source), memref(np.sort(source)[:: -1 if descending else 1], True), SCRATCH, scalar(descending)


def llvm_type(operand):
    lane = lane_type(operand.value)
    return {"scalar": lane, "vector": f"<{operand.value.size} x {lane}>", "predicate": PREDICATE}.get(
        operand.form, "ptr"
    )


def driver(name):
    """Fills the local buffer from an image, calls the routine on what each slot holds, and writes the image back."""
    parameters, before, after, passed, returned = [f"{GM} %image"], [], [], [], "void"
    for index, operand in enumerate(ROUTINES[name](Draw(0))):
        kind, own = llvm_type(operand), f"%a{index}"
        at = [f"{UB} inttoptr (i64 {index * SLOT + offset} to {UB})" for offset in (0, 256)]
        if operand.form == "scalar":
            parameters.append(f"{kind} {own}")
        elif operand.form == "memref":
            fields, code = memref_code(own, operand.value.ndim)
            parameters, before = parameters + fields, before + code
        elif operand.form == "words":
            before += [f"{own} = alloca [2 x <64 x i32>]"]
            for half in (0, 1):
                before += [f"{own}.p{half} = getelementptr <64 x i32>, ptr {own}, i64 {half}"]
                variable = f"ptr {own}.p{half}"
                source, target = (variable, at[half]) if operand.is_result else (at[half], variable)
                moves = [f"{own}.{half} = load <64 x i32>, {source}", f"store <64 x i32> {own}.{half}, {target}"]
                (after if operand.is_result else before).extend(moves)
        elif operand.is_result:
            returned = kind
            after.append(f"store {kind} %result, {at[0]}")
            continue
        else:
            before.append(f"{own} = load {kind}, {at[0]}")
        passed.append((kind, own))
    call = f"call {returned} @_mlir_ciface_{name}({', '.join(map(' '.join, passed))})"
    lines = [
        f"call void @llvm.hivm.MOV.OUT.TO.UB.ALIGN.V2.u8.DV({UB} null, {GM} %image, {WHOLE_BUFFER})",
        f"call void @llvm.hivm.SET.CTRL(i64 {EACH_INSTRUCTION_DECIDES})",
        *before,
        call if returned == "void" else f"%result = {call}",
        *after,
        f"call void @llvm.hivm.MOV.UB.TO.OUT.ALIGN.V2.DV({GM} %image, {UB} null, {WHOLE_BUFFER})",
        "ret void",
    ]
    declaration = f"declare {returned} @_mlir_ciface_{name}({', '.join(kind for kind, _ in passed)})\n"
    return f"{declaration}define void @{name}({', '.join(parameters)}) {{\n" + "\n".join(lines) + "\n}\n"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return Library("c310", DECLARATIONS + "".join(map(driver, ROUTINES)), tmp_path_factory.mktemp("registers"))


def window(image, slot, operand):
    """The operand's place in the image, and its value in the form that it has there."""
    value, start = operand.value, slot * SLOT
    if operand.form == "words":
        return np.ndarray((64, 2), "u4", image, start, (4, 256)), value.copy().view("u4").reshape(64, 2)
    if operand.form == "predicate":
        bits = np.zeros(256, bool)
        bits[:: 256 // len(value)] = value
        return np.ndarray(32, "u1", image, start), np.packbits(bits, bitorder="little")
    return placed(image, start, value), value


def laid_out(operands, seed):
    """The image and the driver's arguments."""
    image, numbers = noise(seed, SLOT * SLOTS), []
    for slot, operand in enumerate(operands):
        if operand.form == "scalar":
            numbers.append(scalar_bits(operand.value))
            continue
        if operand.form == "memref":
            numbers += memref_fields(slot * SLOT, operand.value)
        if not operand.is_result:
            place, stored = window(image, slot, operand)
            place[...] = stored
    return image, numbers


@pytest.mark.parametrize("name", ROUTINES)
def test_a_routine_agrees_with_numpy(library, name):
    run = library.kernel(name)
    for seed in seeds_for(name, 2):
        with np.errstate(all="ignore"):
            operands = ROUTINES[name](Draw(seed))
        after = run(*laid_out(operands, seed))("image")
        # An undefined byte is wrong whatever stands in for it.
        for filled, (slot, operand) in itertools.product((after.filled(0), after.filled(255)), enumerate(operands)):
            if operand.is_result:
                found, expected = window(filled, slot, operand)
                if operand.form == "predicate":
                    found, expected = np.unpackbits(found, bitorder="little")[::4], operand.value
                np.testing.assert_array_equal(found[operand.where], expected[operand.where])


def test_the_routines_reach_every_family_of_the_bitcode(library):
    def families(names):
        registers = [name for name in names if re.match(r"llvm\.hivm\.(v[a-z]|p[a-z]|mem\.|init\.)", name)]
        registers = [name for name in registers if not name.startswith("llvm.hivm.vote")]  # these belong to threads
        assert not [name for name in registers if not selectors_for(library.dialect, name)]
        return {name.split(".")[2] for name in registers}

    assert families(library.module.reach(ROUTINES)) == families(library.module.signatures)
