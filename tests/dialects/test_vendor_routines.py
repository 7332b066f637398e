"""The vendor's own load and store routines, as its compiler built them, against a plain strided copy."""

import functools
import itertools
import random

import attrs
import numpy as np
import pytest
from support.intrinsics import DIALECTS
from support.vendor_library import GM, MEMORY, UB, Library

pytestmark = pytest.mark.vendor

TYPES = {
    **{f"{sign}int{bits}_t": (f"i{bits}", bits // 8) for sign in ("", "u") for bits in (8, 16, 32, 64)},
    "half": ("half", 2),
    "bfloat16_t": ("bfloat", 2),
    "float": ("float", 4),
}
LOAD, STORE = "load_gm_to_ubuf", "store_ubuf_to_gm"
ROUTINES = list(itertools.product((LOAD, STORE), (1, 2), TYPES))
SIZE = 32768
SHAPES = 40
PAD_WITH_VALUE, ATOMIC_ADD = 2, 1
WHOLE_BUFFER = {
    "c220": ("MOV.OUT.TO.UB.v220", "MOV.UB.TO.OUT.v220.1", [1 << 4 | SIZE // 32 << 16]),
    "c310": ("MOV.OUT.TO.UB.ALIGN.V2.u8.DV", "MOV.UB.TO.OUT.ALIGN.V2.DV", [1 << 4 | SIZE << 25, 0]),
}


def driver(chip, verb, rank, type_name):
    """Fills the local buffer from an image, calls the routine on two memrefs, and writes the image back."""
    name, (scalar, size) = f"{verb}_{rank}d_{type_name}", TYPES[type_name]
    move_in, move_out, descriptor = WHOLE_BUFFER[chip]
    words, fields = ", ".join(f"i64 {word}" for word in descriptor), 3 + 2 * rank
    parameters = [f"i64 %{side}{field}" for side in "gl" for field in range(fields)]
    lines = [f"%{side} = alloca [{fields} x i64]" for side in "gl"]
    for side, field in itertools.product("gl", range(fields)):
        lines.append(f"%at_{side}{field} = getelementptr i64, ptr %{side}, i64 {field}")
        lines.append(f"store i64 %{side}{field}, ptr %at_{side}{field}")
    if verb == LOAD:
        types = f"ptr, ptr, i32, {scalar}, i64, i32"
        arguments = f"ptr %g, ptr %l, i32 %mode, {scalar} %pad, i64 %left, i32 0"
    else:
        types, arguments = "ptr, ptr, i32", "ptr %l, ptr %g, i32 %mode"
    lines += [
        f"%pad = bitcast i{8 * size} %bits to {scalar}",
        f"call void @llvm.hivm.{move_in}({UB} null, {GM} %image, {words})",
        "call void @llvm.hivm.BARRIER(i64 6)",
        f"call void @_mlir_ciface_{name}({arguments})",
        "call void @llvm.hivm.BARRIER(i64 6)",
        "%control = call i64 @llvm.hivm.GET.CTRL()",
        "%plain = and i64 %control, -449",
        "call void @llvm.hivm.SET.CTRL(i64 %plain)",
        f"call void @llvm.hivm.{move_out}({GM} %image, {UB} null, {words})",
        "ret void",
    ]
    head = f"{GM} %image, i32 %mode, i{8 * size} %bits, i64 %left, {', '.join(parameters)}"
    return f"declare void @_mlir_ciface_{name}({types})\ndefine void @{name}({head}) {{\n" + "\n".join(lines) + "\n}\n"


@pytest.fixture(scope="module", params=DIALECTS)
def chip(request):
    return request.param


@pytest.fixture(scope="module")
def call(chip, tmp_path_factory):
    move_in, move_out, descriptor = WHOLE_BUFFER[chip]
    words = ", i64" * len(descriptor)
    drivers = (
        f"declare void @llvm.hivm.{move_in}({UB}, {GM}{words})\ndeclare void @llvm.hivm.{move_out}({GM}, {UB}{words})\n"
        "declare void @llvm.hivm.BARRIER(i64)\n"
        "declare void @llvm.hivm.SET.CTRL(i64)\ndeclare i64 @llvm.hivm.GET.CTRL()\n"
        + "".join(driver(chip, *routine) for routine in ROUTINES)
    )
    kernel_of = functools.cache(Library(chip, drivers, tmp_path_factory.mktemp(chip)).kernel)

    def call(verb, type_name, shape, memory, image, *, mode=0, pad=0, left=0):
        """Global memory and the local buffer afterwards."""
        entry = f"{verb}_{len(shape.sizes)}d_{type_name}"
        numbers = [mode, pad, left, MEMORY, MEMORY, shape.global_offset, *shape.sizes, *shape.global_strides]
        numbers += [0, 0, shape.local_offset, *shape.sizes, *shape.local_strides]
        after = list(map(kernel_of(entry)(image, numbers, memory), ("memory", "image")))
        assert not any(map(np.ma.is_masked, after)), shape
        return [each.data.view(memory.dtype) for each in after]

    return call


@attrs.frozen
class Shape:
    """In elements."""

    sizes: tuple
    global_offset: int
    global_strides: tuple
    local_offset: int
    local_strides: tuple

    def indexes(self):
        grid = np.indices(self.sizes).reshape(len(self.sizes), -1).T
        return self.global_offset + grid @ self.global_strides, self.local_offset + grid @ self.local_strides


def random_shape(rng, rank, size, *, aligned):
    """Elements never overlap. An aligned shape starts on a block, and its local strides are 1 or whole blocks."""
    block = 32 // size

    def strides(sizes, unit):
        order = list(range(rank))[:: -1 if rng.random() < 0.8 else 1]
        found, span = [0] * rank, 1
        for axis in order:
            dense = span == 1 and axis == order[0] and rng.random() < 0.6
            found[axis] = 1 if dense else (-(-span // unit) + rng.randrange(3)) * unit
            span = found[axis] * sizes[axis]
        return tuple(found)

    while True:
        sizes = tuple(rng.choice([1, rng.randint(2, 9), rng.randint(2, 70 if rank == 2 else 700)]) for _ in range(rank))
        unit = block if aligned or rng.random() < 0.7 else 1
        offset = rng.randrange(8) * (block if aligned or rng.random() < 0.8 else 1)
        shape = Shape(sizes, rng.randrange(50), strides(sizes, 1), offset, strides(sizes, unit))
        if max(indexes.max() for indexes in shape.indexes()) < SIZE // size - block:
            return shape


def random_memories(seed, size):
    generator = np.random.default_rng(seed)
    return [np.frombuffer(generator.bytes(SIZE), f"<u{size}") for _ in range(2)]


@pytest.mark.parametrize(("verb", "rank", "type_name"), ROUTINES)
def test_a_routine_is_a_strided_copy(chip, call, verb, rank, type_name):
    size, rng = TYPES[type_name][1], random.Random(f"{verb} {rank} {type_name}")
    for seed in range(SHAPES):
        # Where they have no scalar loop to fall back on, the C220 routines state alignment as a precondition.
        shape = random_shape(rng, rank, size, aligned=chip == "c220" and (verb, rank) != (STORE, 1))
        if chip == "c220" and shape.local_strides[-1] == 1:
            # A C220 burst starts on a block, so neighbours in the local buffer must be neighbours in global memory.
            shape = attrs.evolve(shape, global_strides=(shape.sizes[-1] + seed % 7, 1)[-rank:])
        (memory, image), (in_global, in_local) = random_memories(seed, size), shape.indexes()
        new_memory, new_image = call(verb, type_name, shape, memory, image)
        expected_memory, expected_image, compared = memory.copy(), image.copy(), np.ones(len(image), bool)
        if verb == STORE:
            expected_memory[in_global] = image[in_local]
        else:
            expected_image[in_local] = memory[in_global]
            compared.reshape(-1, 32 // size)[in_local * size // 32] = (
                False  # a load may fill up a block that it touches
            )
            compared[in_local] = True
        assert np.array_equal(new_memory, expected_memory), shape
        assert np.array_equal(new_image[compared], expected_image[compared]), shape


@pytest.mark.parametrize("type_name", ["int8_t", "int16_t", "int32_t"])
def test_an_atomic_store_adds(call, type_name):
    size = TYPES[type_name][1]
    shape, (memory, image) = Shape((5, 19), 3, (23, 1), 32, (32, 1)), random_memories(1, size)
    in_global, in_local = shape.indexes()
    expected = memory.copy()
    expected[in_global] += image[in_local]
    assert np.array_equal(call(STORE, type_name, shape, memory, image, mode=ATOMIC_ADD)[0], expected)


@pytest.mark.parametrize("type_name", ["int8_t", "half", "int32_t"])
def test_a_load_pads_both_ends_with_zeros(call, type_name):
    size = TYPES[type_name][1]
    (memory, image), block = random_memories(2, size), 32 // size
    expected = image.copy()
    expected[: block + -(-35 // block) * block] = 0
    expected[block : block + 35] = memory[7:42]
    _, padded = call(LOAD, type_name, Shape((35,), 7, (1,), block, (1,)), memory, image, left=block)
    assert np.array_equal(padded, expected)


def test_a_64_bit_load_is_padded_by_the_vector_unit(call):
    (memory, image), pad = random_memories(3, 8), 0x1122334455667788
    _, padded = call(LOAD, "int64_t", Shape((1, 5), 0, (5, 1), 0, (8, 1)), memory, image, mode=PAD_WITH_VALUE, pad=pad)
    assert padded.tolist() == [*memory[:5], pad, pad, pad, *image[8:]]
