"""Runs calls of the register-level API from source, many to a kernel, and compares each result with numpy's."""

import itertools

import attrs
import numpy as np
from hypothesis import strategies as st
from support.vector_api import SIZE, TYPES, A, B, C, Calls, bits_of

SLOT, _SLOTS = 512, 16
_MASK = C + 4096
INTEGERS = [f"{sign}int{bits}_t" for bits in (8, 16, 32, 64) for sign in ("", "u")]
FLOATS = ["half", "bfloat16_t", "float"]
PAIRED = "int64_t, RegTraitNumTwo"

_PREFIXES = st.integers(0, 256).map(lambda count: 2**count - 1)
predicates = _PREFIXES | st.binary(min_size=32, max_size=32).map(lambda data: int.from_bytes(data, "little"))


class Operands:
    """What a call sees: the registers `x`, `y` and `z`, the mask `m` and the scalar `s`.

    `x` comes from the start of the memory `a`, and `out` is what the memory of that name holds beforehand.
    """

    def __init__(self, lanes, seed, predicate):
        name, is_paired = lanes.partition(",")[0], "," in lanes
        self.dtype = dtype = TYPES[name]
        random, total = np.random.default_rng(seed), SIZE // dtype.itemsize
        if dtype.kind in "iu":
            numbers = np.frombuffer(random.bytes(SIZE), dtype) >> random.integers(0, 8 * dtype.itemsize, total, dtype)
        else:
            numbers = (random.normal(size=total) * random.choice([0.25, 3, 40], total)).astype(dtype)
        self.count = count = 256 * (1 + is_paired) // dtype.itemsize
        self.a = numbers[A // dtype.itemsize : B // dtype.itemsize]
        self.x, self.y, self.z = (numbers[start // dtype.itemsize :][:count] for start in (A, B, C))
        self.y[::5] = self.x[::5]
        self.s = self.x[3]
        self.image = numbers.view(np.uint8)
        self.image[_MASK : _MASK + 32] = list(predicate.to_bytes(32, "little"))
        self.bits = np.unpackbits(self.image[_MASK : _MASK + 32], bitorder="little").astype(bool)
        self.m = self.bits[:: 256 // count]
        self.out = None
        self.numbers = [bits_of(self.s, name)]

    def zeroed(self, values, otherwise=0):
        return np.where(self.m, np.asarray(values).astype(self.dtype), np.asarray(otherwise).astype(self.dtype))

    def merged(self, values):
        return self.zeroed(values, self.z)

    def predicate(self, flags):
        bits = np.zeros(256, bool)
        bits[:: 256 // len(flags)] = flags
        return np.packbits(bits, bitorder="little")

    def stored(self, places, values):
        """`out` after elements are stored at these indices."""
        after = self.out.view(np.asarray(values).dtype).copy()
        after[places] = values
        return after


@attrs.frozen
class Call:
    """`code` leaves its result in the register `r`, which starts as `z` unless `result` names another type for it.

    If `result` is "mask" it leaves it in the predicate `p`, and if "memory" at the pointer `out`.
    """

    lanes: str
    code: str
    expected: object
    result: str = ""

    def text(self, slot):
        before, after = "R r = z;", "StoreAlign(out, r, CreateMask<T, MaskPattern::ALL, TRAIT>());"
        if self.result == "mask":
            before, after = "MaskReg p;", "StoreAlign(out, p);"
        elif self.result == "memory":
            before = after = ""
        elif self.result:
            element, _, trait = self.result.partition(",")
            before = f"RegTensor<{self.result}> r;"
            mask = f"CreateMask<{element}, MaskPattern::ALL, {trait or 'RegTraitNumOne'}>()"
            after = f"StoreAlign((__ubuf__ {element} *)out, r, {mask});"
        return (
            f"{{ __ubuf__ T *out = results + {slot * SLOT} / sizeof(T), *a = source; {before} {self.code}; {after} }}\n"
        )


class Family:
    """Calls that are checked together. `control` is the value of the control register, if the kernel sets it."""

    def __init__(self, kernels: Calls, calls, control=None):
        self._kernels, self._groups = kernels, []
        by_lanes = itertools.groupby(sorted(calls, key=lambda call: call.lanes), lambda call: call.lanes)
        for lanes, alike in by_lanes:
            alike = list(alike)
            for group in (alike[first : first + _SLOTS] for first in range(0, len(alike), _SLOTS)):
                statement = _statement(lanes, group)
                statement = statement if control is None else f"set_ctrl({control}ull); {statement}"
                self._groups.append((kernels.add(["c310"], lanes.partition(",")[0], statement)[0], group))

    def check(self, seed, predicate):
        for key, group in self._groups:
            operands = Operands(group[0].lanes, seed, predicate)
            after = self._kernels.run(key, operands.image, *operands.numbers)
            for slot, call in enumerate(group):
                operands.out = operands.image[slot * SLOT :][:SLOT]
                with np.errstate(all="ignore"):
                    _assert_same(after[slot * SLOT :][:SLOT], np.ascontiguousarray(call.expected(operands)), call)


def _statement(lanes, calls):
    body = "".join(call.text(slot) for slot, call in enumerate(calls))
    return f"""using namespace Reg; using R = RegTensor<{lanes}>; const T s = As<T>(n[0]);
        __ubuf__ T *source = (__ubuf__ T *)a.GetPhyAddr(), *results = (__ubuf__ T *)d.GetPhyAddr();
        __VEC_SCOPE__ {{
          R x, y, z; MaskReg m, all = CreateMask<uint8_t>();
          LoadAlign(x, source); LoadAlign(y, (__ubuf__ T *){B}); LoadAlign(z, (__ubuf__ T *){C});
          LoadAlign(m, (__ubuf__ uint8_t *){_MASK});
          {body}
        }}""".replace("TRAIT", lanes.partition(",")[2] or "RegTraitNumOne")


def _assert_same(found, expected, call):
    """Bit for bit, except that NaNs equal each other."""
    found = found[: expected.nbytes]
    assert not np.ma.getmaskarray(found).any(), f"{call.lanes}: {call.code}: undefined bytes"
    values, bits = np.asarray(found).view(expected.dtype), f"u{expected.itemsize}"
    differing = np.flatnonzero(
        (values.view(bits) != expected.view(bits)) & ((values == values) | (expected == expected))
    )
    assert not len(differing), (
        f"{call.lanes}: {call.code}: {differing[:6]} {values[differing[:6]]} {expected[differing[:6]]}"
    )
