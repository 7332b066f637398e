"""The vendor's own C220 vector routines, as its compiler built them, against numpy.

They share nothing with the headers of `clt compile`, so they catch a layout that a header and a handler both get wrong.
"""

import operator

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

SLOT, SLOTS = 24576, 6
WHOLE_BUFFER = 1 << 4 | SLOT * SLOTS // 32 << 16
DECLARATIONS = f"""
declare void @llvm.hivm.MOV.OUT.TO.UB.v220({UB}, {GM}, i64)
declare void @llvm.hivm.MOV.UB.TO.OUT.v220.1({GM}, {UB}, i64)
declare void @llvm.hivm.BARRIER(i64)
declare void @llvm.hivm.SET.CTRL(i64)
declare void @llvm.hivm.MOVEMASK(i64, i64)
"""
UNSATURATED = 1 << 48
FLOATS, NUMBERS = ("half", "float"), ("int16_t", "int32_t", "half", "float")
ROUNDINGS = [np.rint, lambda x: np.trunc(x + np.copysign(0.5, x)), np.floor, np.ceil, np.trunc]
SCRATCH = np.zeros(SLOT // 8, np.uint8)
ROUTINES = Routines()
routine = ROUTINES.add


@attrs.frozen
class Out:
    """An argument that the routine writes, with what it must then hold."""

    expected: np.ndarray


class Draw:
    """Random operands. Floats are eighths, so that sums are exact in any order."""

    def __init__(self, seed):
        self.random = np.random.default_rng(seed)

    def size(self, most):
        return int(self.random.integers(1, self.random.choice([min(most, 20), most]) + 1))

    def shape(self, rank):
        return (self.size(1500),) if rank == 1 else (self.size(12), 1 + self.size(200))

    def __call__(self, name, shape=(), low=-60, high=60):
        dtype = TYPES[name]
        numbers = self.random.integers(max(low, 0) if dtype.kind in "ub" else low, high, shape)
        return np.array(numbers % 2 if dtype.kind == "b" else numbers if dtype.kind in "iu" else numbers / 8, dtype)


BINARY = {"add": np.add, "sub": np.subtract, "mul": np.multiply, "max": np.maximum, "min": np.minimum}
BINARY |= {"div": np.divide, "and": operator.and_, "or": operator.or_, "xor": operator.xor}
UNARY = {"abs": np.abs, "relu": lambda x: np.maximum(x, 0), "exp": np.exp, "ln": np.log, "sqrt": np.sqrt}
UNARY |= {"rsqrt": lambda x: 1 / np.sqrt(x), "rec": np.reciprocal}
RELATIONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
FOLDS = {"sum": (np.sum, 0), "max": (np.max, -9999), "min": (np.min, 9999)}


def binary(draw, op, rank, name):
    shape = draw.shape(rank)
    left, right = draw(name, shape), draw(name, shape, 1)
    return left, right, Out(BINARY[op](left, right)), SCRATCH


routine("v{}_{}d_{}", ("add", "sub", "mul", "max", "min"), (1, 2), NUMBERS)(binary)
routine("v{}_{}d_{}", ("div",), (1, 2), FLOATS)(binary)
routine("v{}_{}d_{}", ("and", "or", "xor"), (1, 2), ("int16_t", "uint32_t"))(binary)


@routine("v{}s_vs_{}d_{}", ("add", "mul", "max", "min"), (1, 2), NUMBERS)
def _(draw, op, rank, name):
    tensor, scalar = draw(name, draw.shape(rank)), draw(name)
    return tensor, scalar, Out(BINARY[op](tensor, scalar)), SCRATCH


@routine("v{}s_vs_1d_{}", ("shl", "shr"), ("int16_t", "uint16_t", "int32_t", "uint32_t"))
def _(draw, op, name):
    tensor, scalar = draw(name, draw.shape(1), -30000, 30000), draw(name, (), 0, 15)
    return tensor, scalar, Out(tensor << scalar if op == "shl" else tensor >> scalar), SCRATCH


@routine("v{}_{}d_{}", UNARY, (1, 2), FLOATS)
def _(draw, op, rank, name):
    tensor = draw(name, draw.shape(rank), -60 if op in ("abs", "relu", "exp") else 1)
    return tensor, Out(UNARY[op](tensor.astype(np.float64)).astype(tensor.dtype)), SCRATCH


@routine("vnot_{}d_{}", (1, 2), ("int16_t", "int32_t"))
def _(draw, rank, name):
    tensor = draw(name, draw.shape(rank))
    return tensor, Out(~tensor), SCRATCH


def cast(draw, source, result):
    tensor, mode = draw(source, draw.shape(1), 0 if result == "uint8_t" else -60), draw("int32_t", (), 0, 5)
    rounds = source in (*FLOATS, "bfloat16_t") and (source == result or TYPES[result].kind in "iu")
    numbers = ROUNDINGS[mode](tensor.astype(np.float64)) if rounds else tensor
    return tensor, Out(numbers.astype(TYPES[result])), mode if rounds else np.array(0, np.int32)


for source, results in {
    "float": "float half bfloat16_t int64_t int32_t int16_t",
    "half": "float int32_t int16_t int8_t uint8_t",
    "bfloat16_t": "float int32_t",
    "int8_t": "half",
    "uint8_t": "half",
    "int16_t": "half float",
    "int32_t": "float int64_t int16_t",
    "int64_t": "int32_t float",
}.items():
    routine("vcast_{}_to_{}_1d_with_mode", [source], results.split())(cast)


@routine("vcmp_{}_1d_{}", RELATIONS, FLOATS)
def _(draw, relation, name):
    shape = draw.shape(1)
    left, right = draw(name, shape, -2, 3), draw(name, shape, -2, 3)
    return left, right, Out(RELATIONS[relation](left, right))


@routine("vcmps_{}_1d_{}", RELATIONS, FLOATS)
def _(draw, relation, name):
    left, right = draw(name, draw.shape(1), -2, 3), draw(name, (), -2, 3)
    return left, right, Out(RELATIONS[relation](left, right))


@routine("vsel_{}_{}", ("vv_1d_bool", "vs_1d", "sv_1d", "ss_1d"), NUMBERS)
def _(draw, form, name):
    shape = draw.shape(1)
    flags, (left, right) = draw("bool", shape), (draw(name, shape if kind == "v" else ()) for kind in form[:2])
    return flags, left, right, Out(np.where(flags, left, right)), SCRATCH


def reduction(draw, op, axes, name):
    tensor, (fold, start) = draw(name, draw.shape(len(axes)), -8, 9), FOLDS[op]
    expected = fold(tensor, axes.index("r"), keepdims=True).astype(tensor.dtype)
    return tensor, Out(expected), SCRATCH, np.array(start, tensor.dtype)


routine("enablevc_reduce_{}_{}_{}", FOLDS, ("r", "ar"), FLOATS)(reduction)
routine("reduce_{}_{}_{}", FOLDS, ("r", "ar"), ("int16_t", "int32_t"))(reduction)
routine("reduce_{}_{}_{}", FOLDS, ("ra",), NUMBERS)(reduction)


@routine("reduce_{}_with_index_{}_{}", ("max", "min"), ("r", "ar"), FLOATS)
def _(draw, op, axes, name):
    tensor, (fold, start) = draw(name, draw.shape(len(axes))), FOLDS[op]
    index = getattr(tensor, f"arg{op}")(-1, keepdims=True).astype(np.int32)
    return tensor, Out(fold(tensor, -1, keepdims=True)), Out(index), SCRATCH, np.array(start, tensor.dtype)


@routine("cumsum_ra_{}", NUMBERS)
def _(draw, name):
    tensor = draw(name, draw.shape(2))
    return tensor, Out(tensor.cumsum(0, tensor.dtype))


@routine("broadcast_scalar_{}_to_{}d", NUMBERS, (1, 2))
def _(draw, name, rank):
    scalar = draw(name)
    return scalar, Out(np.full(draw.shape(rank), scalar))


@routine("broadcast_{}_axis_align_2d_{}", ("first", "last"), NUMBERS)
def _(draw, axis, name):
    shape = draw.size(30), 16 * draw.size(12)
    tensor = draw(name, (1, shape[1]) if axis == "first" else (shape[0], 1))
    return tensor, Out(np.broadcast_to(tensor, shape)), *[SCRATCH] * (axis == "last")


@routine("arange_1d_{}", NUMBERS)
def _(draw, name):
    first, step = draw("int64_t"), draw("int64_t", (), 1, 4)
    return Out((first + step * np.arange(draw.size(600))).astype(TYPES[name])), first, step


@routine("gather_1d_{}", NUMBERS)
def _(draw, name):
    tensor = draw(name, 1 + draw.size(1500))
    indices = draw("int32_t", draw.shape(1), 0, len(tensor))
    return tensor, indices, Out(tensor[indices]), SCRATCH


@routine("flip_1d_{}", NUMBERS)
def _(draw, name):
    tensor = draw(name, draw.shape(1))
    return tensor, Out(tensor[::-1])


@routine("interleave_1d_{}", NUMBERS)
def _(draw, name):
    left, right = draw(name, (2, draw.size(200)))
    return left, right, Out(np.stack([left, right], 1).ravel()), SCRATCH


@routine("deinterleave_channel_{}_from_2_channels_1d_{}", (0, 1), NUMBERS)
def _(draw, channel, name):
    tensor = draw(name, 2 * draw.size(700))
    return tensor, Out(tensor[channel::2])


@routine("transpose_2d_with_last_axis_{}", ("int8_t", *NUMBERS))
def _(draw, name):
    tensor = draw(name, (32 * draw.size(2), 32 * draw.size(2)))
    return tensor, Out(tensor.T)


@routine("sort_with_index_1d_{}", FLOATS)
def _(draw, name):
    tensor, descends = (draw.random.permutation(draw.size(500)) - 99).astype(TYPES[name]), draw("bool")
    order = np.argsort(-tensor if descends else tensor)
    return tensor, Out(tensor[order]), Out(order.astype(np.int32)), SCRATCH, descends


def arrays_of(arguments):
    return [each.expected if isinstance(each, Out) else each for each in arguments]


def driver(name):
    """Fills the local buffer from an image, calls the routine on memrefs and scalars, and writes the image back."""
    lines, parameters, passed = [], [f"{GM} %image"], []
    for index, array in enumerate(arrays_of(ROUTINES[name](Draw(0)))):
        if array.ndim:
            fields, code = memref_code(f"%a{index}", array.ndim)
            parameters, lines = parameters + fields, lines + code
            passed.append(f"ptr %a{index}")
        else:
            passed.append(f"{lane_type(array)} %a{index}")
            parameters.append(passed[-1])
    lines += [
        f"call void @llvm.hivm.MOV.OUT.TO.UB.v220({UB} null, {GM} %image, i64 {WHOLE_BUFFER})",
        f"call void @llvm.hivm.SET.CTRL(i64 {UNSATURATED})",
        *(f"call void @llvm.hivm.MOVEMASK(i64 {half}, i64 -1)" for half in (0, 1)),
        "call void @llvm.hivm.BARRIER(i64 6)",
        f"call void @_mlir_ciface_{name}({', '.join(passed)})",
        "call void @llvm.hivm.BARRIER(i64 6)",
        f"call void @llvm.hivm.MOV.UB.TO.OUT.v220.1({GM} %image, {UB} null, i64 {WHOLE_BUFFER})",
        "ret void",
    ]
    declaration = f"declare void @_mlir_ciface_{name}({', '.join(each.split()[0] for each in passed)})\n"
    return f"{declaration}define void @{name}({', '.join(parameters)}) {{\n" + "\n".join(lines) + "\n}\n"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return Library("c220", DECLARATIONS + "".join(map(driver, ROUTINES)), tmp_path_factory.mktemp("vectors"))


def stored(array):
    """Booleans are packed."""
    return np.packbits(array, bitorder="little") if array.dtype == bool else array


def laid_out(arguments, seed):
    """The image and the driver's arguments."""
    image, numbers = noise(seed, SLOT * SLOTS), []
    for slot, (argument, array) in enumerate(zip(arguments, arrays_of(arguments))):
        if not array.ndim:
            numbers.append(scalar_bits(array))
            continue
        numbers += memref_fields(slot * SLOT, array)
        if not isinstance(argument, Out) and array is not SCRATCH:
            placed(image, slot * SLOT, stored(array))[...] = stored(array)
    return image, numbers


@pytest.mark.parametrize("name", ROUTINES)
def test_a_routine_agrees_with_numpy(library, name):
    run = library.kernel(name)
    for seed in seeds_for(name, 4):
        arguments = ROUTINES[name](Draw(seed))
        after = run(*laid_out(arguments, seed))("image")
        assert not np.ma.is_masked(after)
        for slot, argument in enumerate(arguments):
            if isinstance(argument, Out):
                found = placed(after.data, slot * SLOT, stored(argument.expected))
                if argument.expected.dtype == bool:
                    found = np.unpackbits(found, count=len(argument.expected), bitorder="little")
                np.testing.assert_array_equal(found, argument.expected)


def test_the_routines_reach_every_family_of_the_bitcode(library):
    def families(names):
        intrinsics = [name for name in names if name.startswith("llvm.hivm.") and "sycl" not in name]
        selectors = {name: selectors_for(library.dialect, name) for name in intrinsics}
        assert not [name for name, found in selectors.items() if not found]
        return {name.split(".")[2] for name, found in selectors.items() if found[0].handler.startswith("vector_")}

    assert families(library.module.reach(ROUTINES)) == families(library.module.signatures)
