"""Calls routines of the vendor's bitcode on an image of the local buffer, in which each operand has a slot."""

import functools
import itertools
import os
import zlib
from pathlib import Path

import attrs
import numpy as np
import pytest
from support.intrinsics import DIALECTS

from clt_core.ir.bound_case import Argument, BoundCaseIR, Launch, RankLaunch, Region, Segment
from clt_core.llvm.module import read_module
from clt_core.lowering.final_memory import FinalMemory
from clt_core.machine.run.simulation import Simulation
from clt_core.machine.waits.decisions import Timing
from clt_core.plugin.registry import installed

GM, UB = "ptr addrspace(1)", "ptr addrspace(6)"
_IMAGE, MEMORY = 1 << 32, 2 << 32
_SCALARS = {"float16": "half", "float32": "float", "bfloat16": "bfloat", "bool": "i1"}


class Routines(dict):
    """By the name of a routine: the function that makes its operands from a source of random numbers."""

    def add(self, pattern, *choices):
        """A decorator. The function also takes one of each choice, and those fill the pattern to give a name."""

        def register(operands):
            for chosen in itertools.product(*choices):
                self[pattern.format(*chosen)] = functools.partial(_call, operands, chosen)

        return register


def _call(operands, chosen, draw):
    return operands(draw, *chosen)


def seeds_for(name, count):
    return [zlib.crc32(name.encode()) + index for index in range(count)]


def _bitcode(chip):
    if not (folder := os.environ.get("CLT_VENDOR_BITCODE")):
        pytest.fail("set CLT_VENDOR_BITCODE to the folder of meta_op.*.bc, or run `make test-vendor`")
    return Path(folder) / f"meta_op.aiv.{chip}.bc"


class Library:
    """One chip's bitcode, linked with the text of kernels that call it. Each takes the image's address first."""

    def __init__(self, chip, drivers, folder):
        path = folder / "drivers.ll"
        path.write_text(drivers)
        self.dialect = installed().dialects[DIALECTS[chip]]
        self.module = read_module(_bitcode(chip), installed(), link=[path])

    def kernel(self, name):
        """A function that runs it. That gives a function for the final bytes of the region `image` or `memory`."""
        case = BoundCaseIR(name, self.dialect.id, 1, (), (), 1 << 44)
        simulation = Simulation(self.module.kernel([name], self.dialect.data_layout), case, self.dialect, installed())

        def run(image, numbers, memory=None):
            # Unoptimised routines load the fields of a null descriptor that they then do not use.
            regions = [_region("image", _IMAGE, image), _region("null", 0, np.zeros(128, np.uint8))]
            if memory is not None:
                regions.append(_region("memory", MEMORY, memory))
            launch = Launch(1, (RankLaunch(name, 1, tuple(map(Argument, [_IMAGE, *numbers]))),))
            simulation.case = attrs.evolve(case, regions=tuple(regions), launches=(launch,))
            execution = simulation.execute(Timing(0))
            assert not [found.message for found in execution.recorder.diagnostics() if found.severity == "error"]
            return functools.partial(_bytes_of, FinalMemory(simulation.case, execution.memory))

        return run


def _region(name, address, array):
    return Region(
        name, 0, array.nbytes, address, address or None, (Segment("bytes", 0, array.nbytes, array.tobytes()),)
    )


def _bytes_of(final, region):
    """Undefined bytes are masked."""
    return final.array(region, 0, slice(None), "uint8")


def noise(seed, size):
    """What the local buffer holds outside the operands."""
    return np.random.default_rng(seed).integers(1, 60, size).astype(np.uint8)


def lane_type(array):
    return _SCALARS.get(array.dtype.name, f"i{8 * array.itemsize}")


def scalar_bits(array):
    return int(array.view(f"u{array.itemsize}"))


def memref_code(name, rank):
    """A driver's parameters for a memref's fields, and the lines that put them in a descriptor called `name`."""
    parameters = [f"i64 {name}.{field}" for field in range(3 + 2 * rank)]
    lines = [f"{name} = alloca [7 x i64]"]
    for field, parameter in enumerate(parameters):
        lines.append(f"{name}.at{field} = getelementptr i64, ptr {name}, i64 {field}")
        lines.append(f"store {parameter}, ptr {name}.at{field}")
    return parameters, lines


def memref_fields(address, array):
    return [address, address, 0, *array.shape, *_strides(array)]


def placed(image, address, array):
    """The part of the image in which a memref has this array."""
    strides = [stride * array.itemsize for stride in _strides(array)]
    return np.ndarray(array.shape, array.dtype, image, address, strides)


def _strides(array):
    """In elements. Rows start on a block, unless they hold a single element."""
    if array.ndim == 1:
        return (1,)
    block, columns = 32 // array.itemsize, array.shape[1]
    return (1 if columns == 1 else -(-columns // block) * block), 1
