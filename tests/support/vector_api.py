"""Runs single calls of the vector API on an image of the local buffer, and says where strides put each lane."""

import functools
import tempfile
from pathlib import Path

import attrs
import ml_dtypes
import numpy as np
from hypothesis import Phase, settings, strategies as st

from clt_ascendc import compile_source
from clt_core.ir.bound_case import Argument, BoundCaseIR, Launch, RankLaunch, Region, Segment
from clt_core.llvm.module import read_module
from clt_core.lowering.final_memory import FinalMemory
from clt_core.machine.run.simulation import Simulation
from clt_core.machine.waits.decisions import Timing
from clt_core.plugin.registry import installed

CHIPS = ("c220", "c310")
TYPES = {
    **{f"{sign}int{bits}_t": np.dtype(f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)},
    "bool": np.dtype(bool),
    "half": np.dtype(np.float16),
    "bfloat16_t": np.dtype(ml_dtypes.bfloat16),
    "float": np.dtype(np.float32),
    "fp8_e4m3fn_t": np.dtype(ml_dtypes.float8_e4m3fn),
    "fp8_e5m2_t": np.dtype(ml_dtypes.float8_e5m2),
}
D, A, B, C = range(0, 32768, 8192)  # where the tensors `d`, `a`, `b` and `c` lie
SIZE, _ADDRESS, _NUMBERS = 32768, 1 << 32, 12
_FOLDER = tempfile.TemporaryDirectory(prefix="clt-vector-")
_PRELUDE = f"""
#include "kernel_operator.h"
using namespace AscendC;
template <class T> LocalTensor<T> At(uint32_t address) {{ return {{TPosition::VECCALC, address, 8192 / sizeof(T)}}; }}
template <class T> T As(uint64_t bits) {{ return __builtin_bit_cast(T, Detail::Unsigned<sizeof(T)>(bits)); }}
__attribute__((noinline)) void Exchange(GM_ADDR image, bool isLoad) {{
  GlobalTensor<uint8_t> global;
  global.SetGlobalBuffer(image);
  SetMaskNorm();
  PipeBarrier<PIPE_ALL>();
  isLoad ? DataCopy(At<uint8_t>(0), global, {SIZE}) : DataCopy(global[{SIZE}], At<uint8_t>(0), {SIZE});
  PipeBarrier<PIPE_ALL>();
}}
"""

examples = functools.partial(settings, deadline=None, derandomize=True, database=None, phases=[Phase.generate])
seeds = st.integers(0, 2**32 - 1)


class Calls:
    """Statements that share one compilation. Each sees `d` of type D, `a` to `c` of type T, and the numbers `n`."""

    def __init__(self):
        self._statements = {chip: {} for chip in CHIPS}

    def add(self, chips, source, statement, result=None):
        """Gives the keys under which to run it."""
        for chip in chips:
            self._statements[chip].setdefault((source, result or source, statement), len(self._statements[chip]))
        return [(chip, source, result or source, statement) for chip in chips]

    @functools.cache  # noqa: B019
    def _module(self, chip):
        numbers = [f"n{index}" for index in range(_NUMBERS)]
        kernels = [
            f'extern "C" __global__ void k{number}(GM_ADDR image, uint64_t {", uint64_t ".join(numbers)}) {{\n'
            f"  using T = {source}; using D = {result}; uint64_t n[] = {{{', '.join(numbers)}}};\n"
            f"  auto d = At<D>({D}); auto a = At<T>({A}), b = At<T>({B}), c = At<T>({C});\n"
            f"  Exchange(image, true);\n  {statement};\n  Exchange(image, false);\n}}\n"
            for (source, result, statement), number in self._statements[chip].items()
        ]
        path = Path(_FOLDER.name) / f"{id(self)}.{chip}.cpp"
        path.write_text(_PRELUDE + "".join(kernels))
        path.with_suffix(".ll").write_text(compile_source(path, chip, optimize=1))
        return read_module(path.with_suffix(".ll"), installed())

    @functools.cache  # noqa: B019
    def _simulation(self, chip, entry):
        dialect = installed().dialects[f"ascend-dav-{chip}-vec/v1"]
        case = BoundCaseIR(entry, dialect.id, 1, (), (), 1 << 44)
        return Simulation(self._module(chip).kernel([entry], dialect.data_layout), case, dialect, installed())

    def execute(self, key, image, numbers):
        entry = f"k{self._statements[key[0]][key[1:]]}"
        simulation = self._simulation(key[0], entry)
        arguments = [_ADDRESS, *(int(number) % 2**64 for number in numbers), *[0] * (_NUMBERS - len(numbers))]
        region = Region("image", 0, 2 * SIZE, _ADDRESS, _ADDRESS, (Segment("bytes", 0, SIZE, image.tobytes()),))
        launch = Launch(1, (RankLaunch(entry, 1, tuple(map(Argument, arguments))),))
        simulation.case = attrs.evolve(simulation.case, regions=(region,), launches=(launch,))
        return simulation.case, simulation.execute(Timing(0))

    def run(self, key, image, *numbers):
        """The image afterwards, with undefined bytes masked."""
        case, execution = self.execute(key, image, numbers)
        assert not self.messages(execution)
        return FinalMemory(case, execution.memory).array("image", 0, slice(SIZE, None), "uint8")

    @staticmethod
    def messages(execution):
        return [found.message for found in execution.recorder.diagnostics() if found.severity == "error"]


def image_of(seed, type_name, low=-60, high=60):
    """Whole numbers, or eighths for a float type, so that sums are exact in any order."""
    dtype, generator = TYPES[type_name], np.random.default_rng(seed)
    numbers = generator.integers(max(low, 0) if dtype.kind in "ub" else low, high, SIZE // dtype.itemsize)
    return (
        (numbers % 2 if dtype.kind == "b" else numbers if dtype.kind in "iu" else numbers / 8)
        .astype(dtype)
        .view(np.uint8)
    )


def view(image, type_name, start=0):
    return image[start:].view(TYPES[type_name])


def bits_of(value, type_name):
    return int(np.array(value).astype(TYPES[type_name]).view(f"u{TYPES[type_name].itemsize}"))


def assert_same(found, expected, type_name="uint8_t", *, spoilt=slice(0)):
    """Only the `spoilt` bytes may be undefined. NaNs equal each other."""
    unknown = np.ma.getmaskarray(found).copy()
    data = np.where(unknown, expected, found.data)
    unknown[spoilt] = False
    assert not unknown.any()
    if data.tobytes() != expected.tobytes():
        with np.errstate(invalid="ignore"):
            left, right = (view(each, type_name) for each in (data, expected))
            differing = np.flatnonzero((left != right) & ((left == left) | (right == right)))
        assert not len(differing), (differing[:8], left[differing[:8]], right[differing[:8]])


@attrs.frozen
class Shape:
    """A mask and repeats, with a (block, repeat) stride for the destination and for each source."""

    mask: int
    repeats: int
    strides: tuple

    def numbers(self, operands):
        """`n[0]` and `n[1]` are the mask, `n[2]` the repeats; the block strides and the repeat strides follow."""
        blocks, repeats = zip(*self.strides[:operands])
        return [self.mask % 2**64, self.mask >> 64, self.repeats, *blocks, *repeats]

    def active(self, lanes):
        return np.array([lane for lane in range(lanes) if self.mask >> lane & 1], int)

    def places(self, operand, start, size, repeat, active):
        """Indices of elements in the whole image."""
        block, stride = self.strides[operand]
        per_block = 32 // size
        return start // size + (repeat * stride + active // per_block * block) * per_block + active % per_block


masks = st.integers(1, 128).map(lambda count: 2**count - 1) | st.integers(1, 2**128 - 1)
_written = st.tuples(st.integers(1, 3), st.sampled_from([8, 0, 3, 24]))
_read = st.tuples(st.integers(0, 3), st.sampled_from([8, 0, 1, 4, 17]))
shapes = st.builds(Shape, masks, st.integers(1, 4), st.tuples(_written, _read, _read))
counts = st.integers(1, 70) | st.integers(1, 1000)
UNARY_SHAPE = "n, n[2], UnaryRepeatParams(n[3], n[4], n[5], n[6])"
BINARY_SHAPE = "n, n[2], BinaryRepeatParams(n[3], n[4], n[5], n[6], n[7], n[8])"


def ids(key):
    return "-".join(key[:3]) + "-" + key[3].partition("(")[0] if isinstance(key, tuple) and len(key) == 4 else ""
