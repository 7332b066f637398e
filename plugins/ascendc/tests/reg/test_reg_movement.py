"""Masks, fills, shuffles, loads and stores of registers, from source, against numpy."""

import numpy as np
import pytest
from hypothesis import example, given
from support.register_api import PAIRED, Call, Family, predicates
from support.vector_api import Calls, examples, seeds

NARROW = ["uint8_t", "int16_t", "uint32_t"]
ANY_WIDTH = [*NARROW, "int64_t", PAIRED]
UPDATE = "PostLiteral::POST_MODE_UPDATE"
BLOCKS = "DataCopyMode::DATA_BLOCK_COPY"
OF_SIZE = {"B8": "uint8_t", "B16": "int16_t", "B32": "uint32_t", "B64": "int64_t"}


def each(types, calls, result=""):
    return [Call(lanes, code, expected, result) for lanes in types for code, expected in calls.items()]


def packed(bits):
    return np.packbits(np.ravel(bits), bitorder="little")


def bits_of(values, count=256):
    return np.unpackbits(values.view(np.uint8), bitorder="little")[:count].astype(bool)


def alternating(*rows):
    return np.stack(rows, axis=1).ravel()


def lane(v):
    return np.arange(v.count)


PATTERNS = {
    "ALL": lambda v: lane(v) >= 0,
    "VL3": lambda v: lane(v) < 3,
    "VL16": lambda v: lane(v) < 16,
    "M3": lambda v: lane(v) % 3 == 0,
    "M4": lambda v: lane(v) % 4 == 0,
    "H": lambda v: lane(v) < v.count // 2,
    "Q": lambda v: lane(v) < v.count // 4,
    "ALLF": lambda v: lane(v) < 0,
}
OTHERS = "MaskReg u, w; LoadAlign(u, a); LoadAlign(w, a + 32 / sizeof(T));"


def others(v):
    return bits_of(v.a, 512).reshape(2, 256)


MASKS = [
    *each(
        ANY_WIDTH,
        {
            **{
                f"p = CreateMask<T, MaskPattern::{name}, TRAIT>()": lambda v, f=f: v.predicate(f(v))
                for name, f in PATTERNS.items()
            },
            "uint32_t left = 300; UpdateMask<T, TRAIT>(left); left %= 37; p = UpdateMask<T, TRAIT>(left)": lambda v: (
                v.predicate(lane(v) < (300 - v.count) % 37)
            ),
        },
        "mask",
    ),
    *each(
        ["uint8_t"],
        {
            f"{OTHERS} And(p, u, w, m)": lambda v: packed(others(v).all(axis=0) & v.bits),
            f"{OTHERS} MaskOr(p, u, w, m)": lambda v: packed(others(v).any(axis=0) & v.bits),
            f"{OTHERS} Xor(p, u, w, m)": lambda v: packed((others(v)[0] ^ others(v)[1]) & v.bits),
            f"{OTHERS} Not(p, u, m)": lambda v: packed(~others(v)[0] & v.bits),
            f"{OTHERS} Move(p, u, m)": lambda v: packed(others(v)[0] & v.bits),
            f"{OTHERS} Select(p, u, w, m)": lambda v: packed(np.where(v.bits, *others(v))),
            "Pack<HighLowPart::HIGHEST>(p, m)": lambda v: packed([np.zeros(128, bool), v.bits[::2]]),
            "UnPack<HighLowPart::HIGHEST>(p, m)": lambda v: v.predicate(v.bits[128:]),
            f"{OTHERS} Interleave<uint16_t>(u, p, u, w)": lambda v: packed(
                np.stack(others(v).reshape(2, 128, 2), axis=1)[64:]
            ),
            f"{OTHERS} DeInterleave<uint32_t>(u, p, u, w)": lambda v: packed(others(v).reshape(128, 4)[1::2]),
            "LoadAlign<T, MaskDist::DIST_US>(p, a + 16)": lambda v: packed(bits_of(v.a[16:], 128).repeat(2)),
            "LoadAlign<T, MaskDist::DIST_DS>(p, a)": lambda v: packed(bits_of(v.a, 512)[::2]),
            f"LoadAlign<T, {UPDATE}>(p, a, 64); LoadAlign(p, a)": lambda v: v.a[64:96],
        },
        "mask",
    ),
    Call("int16_t", "MaskGenWithRegTensor<T, 3>(p, x)", lambda v: packed(bits_of(v.x[24:], 128).repeat(2)), "mask"),
    Call("uint32_t", "MaskGenWithRegTensor<T, 5>(p, x)", lambda v: packed(bits_of(v.x[10:], 64).repeat(4)), "mask"),
    Call(
        "uint32_t",
        "set_vector_mask(0, 0x35); p = MoveMask<T>()",
        lambda v: packed(bits_of(np.array([0x35]), 64).repeat(4)),
        "mask",
    ),
    Call(
        "uint8_t",
        "StoreAlign<T, MaskDist::DIST_PACK>(out + 16, m)",
        lambda v: v.stored(slice(16, 32), packed(v.bits[::2])),
        "memory",
    ),
    Call(
        "uint32_t",
        "UnalignReg u; out += 6; StoreUnAlign(out, m, u); StoreUnAlign(out, all, u); StoreUnAlignPost(out, u, 0)",
        lambda v: v.stored(slice(24, 40), packed([v.m, np.ones(64, bool)])),
        "memory",
    ),
]

SHUFFLES = [
    *each(
        [*ANY_WIDTH, "half"],
        {
            "Duplicate(r, s)": lambda v: np.full(v.count, v.s),
            "Duplicate(r, s, m)": lambda v: v.zeroed(v.s),
            "Duplicate<T, MaskMergeMode::MERGING>(r, s, m)": lambda v: v.merged(v.s),
            "Duplicate(r, x, m)": lambda v: v.zeroed(v.x[0]),
            "Duplicate<T, HighLowPart::HIGHEST, MaskMergeMode::MERGING>(r, x, m)": lambda v: v.merged(v.x[-1]),
            "Arange(r, s)": lambda v: v.s + lane(v).astype(v.dtype),
            "Arange<T, IndexOrder::DECREASE_ORDER>(r, s)": lambda v: v.s + lane(v)[::-1].astype(v.dtype),
            "R t; Interleave(r, t, x, y)": lambda v: alternating(v.x, v.y)[: v.count],
            "R t; Interleave(t, r, x, y)": lambda v: alternating(v.x, v.y)[v.count :],
            "R t; DeInterleave(r, t, x, y)": lambda v: np.append(v.x, v.y)[::2],
            "R t; DeInterleave(t, r, x, y)": lambda v: np.append(v.x, v.y)[1::2],
        },
    ),
    *each(
        NARROW,
        {
            "Gather(r, x, y)": lambda v: v.x[v.y.astype(int) % v.count],
            "Squeeze(r, x, m)": lambda v: np.append(v.x[v.m], np.zeros((~v.m).sum(), v.dtype)),
            "Unsqueeze(r, m)": lambda v: (v.m.cumsum() - v.m).astype(v.dtype),
        },
    ),
    Call("int16_t", "Pack(r, x)", lambda v: np.append(v.x, 0 * v.x).astype("u1"), "uint8_t"),
    Call(
        "int64_t",
        "Pack<uint32_t, T, HighLowPart::HIGHEST>(r, x)",
        lambda v: np.append(0 * v.x, v.x).astype("u4"),
        "uint32_t",
    ),
    Call("int16_t", "UnPack(r, x)", lambda v: v.x[:64].astype("i4"), "int32_t"),
    Call("uint8_t", "UnPack<uint16_t, T, HighLowPart::HIGHEST>(r, x)", lambda v: v.x[128:].astype("u2"), "uint16_t"),
]

DISTRIBUTIONS = {
    "BRC": (("B8", "B16", "B32"), lambda v, a: np.full(v.count, a[0])),
    "US": (("B8", "B16"), lambda v, a: a[: v.count // 2].repeat(2)),
    "DS": (("B8", "B16"), lambda v, a: a[: 2 * v.count : 2]),
    "UNPACK": (("B8", "B16", "B32"), lambda v, a: alternating(a, 0 * a)[: v.count]),
    "UNPACK4": (("B8",), lambda v, a: a[:64].astype("u4")),
    "E2B": (("B16", "B32"), lambda v, a: a[:8].repeat(v.count // 8)),
}


def blocks(v, chosen):
    """These blocks of `a`, or zeros for one in which no lane is active."""
    rows = v.a.reshape(-1, v.count // 8)[chosen]
    return (rows * v.m.reshape(8, -1).any(axis=1, keepdims=True)).ravel()


LOADS = [
    *[
        Call(OF_SIZE[size], f"LoadAlign<T, LoadDist::DIST_{name}_{size}>(r, a + 96)", lambda v, f=f: f(v, v.a[96:]))
        for name, (sizes, f) in DISTRIBUTIONS.items()
        for size in sizes
    ],
    *[
        Call(
            OF_SIZE[size],
            f"R t; DataCopy<T, LoadDist::DIST_DINTLV_{size}>({pair}, a)",
            lambda v, odd=odd: v.a[odd::2][: v.count],
        )
        for size in ("B8", "B16", "B32")
        for odd, pair in enumerate(("r, t", "t, r"))
    ],
    *each(ANY_WIDTH, {f"LoadAlign<T, {UPDATE}>(r, a, 64); LoadAlign(r, a)": lambda v: v.a[64:][: v.count]}),
    *each(
        NARROW,
        {
            "LoadAlign<T, LoadDist::DIST_BLK>(r, a)": lambda v: np.tile(v.a[: v.count // 8], 8),
            "LoadAlign(r, a, CreateAddrReg<T>(2, 32, 3, 64))": lambda v: v.a[256:][: v.count],
            f"LoadAlign<T, {BLOCKS}>(r, a, 3, m)": lambda v: blocks(v, 3 * np.arange(8)),
            f"LoadAlign<T, {BLOCKS}, PostLiteral::POST_MODE_NORMAL>(r, a, 0, 5, m)": lambda v: blocks(v, [5] * 8),
            f"LoadAlign<T, {BLOCKS}, {UPDATE}>(r, a, 2, 5, m); LoadAlign(r, a)": lambda v: v.a[5 * v.count // 8 :][
                : v.count
            ],
        },
    ),
]


def block_places(v, stride):
    per_block = v.count // 8
    return (lane(v) // per_block * stride * per_block + lane(v) % per_block)[v.m]


STORES = [
    *each(ANY_WIDTH, {"StoreAlign(out, x, m)": lambda v: v.stored(np.flatnonzero(v.m), v.x[v.m])}, "memory"),
    *each(
        NARROW,
        {
            f"StoreAlign<T, {UPDATE}>(out, x, 256 / sizeof(T), all); DataCopy(out, y, all)": lambda v: np.append(
                v.x, v.y
            ),
            "StoreAlign(out, x, CreateAddrReg<T>(1, 32), all)": lambda v: v.stored(32 + lane(v), v.x),
            f"StoreAlign<T, {BLOCKS}>(out, x, 2, m)": lambda v: v.stored(block_places(v, 2), v.x[v.m]),
            f"StoreAlign<T, {BLOCKS}, {UPDATE}>(out, x, 1, 8, all); StoreAlign(out, y, all)": lambda v: np.append(
                v.x, v.y
            ),
        },
        "memory",
    ),
    *[
        Call(OF_SIZE[size], f"StoreAlign<T, StoreDist::DIST_{name}_{size}>({operands}, m)", expected, "memory")
        for name, operands, expected in (
            ("FIRST_ELEMENT", "out + 3, x", lambda v: v.stored([3], v.x[:1])),
            ("INTLV", "out, x, y", lambda v: alternating(v.x, v.y)),
        )
        for size in ("B8", "B16", "B32")
    ],
    *[
        Call(
            OF_SIZE[name[-3:]],
            f"StoreAlign<T, StoreDist::DIST_{name}>(out, x, m)",
            lambda v, narrow=narrow: v.stored(np.flatnonzero(v.m), v.x[v.m].astype(narrow)),
            "memory",
        )
        for name, narrow in {"PACK_B16": "u1", "PACK_B32": "u2", "PACK_B64": "u4", "PACK4_B32": "u1"}.items()
    ],
]

SQUEEZE = "Squeeze<T, Reg::GatherMaskMode::STORE_REG>(t, {}, m); StoreUnAlign(out, t, u);"
STREAMS = [
    *each(
        ANY_WIDTH,
        {
            "Load(r, a + 3)": lambda v: v.a[3:][: v.count],
            "UnalignReg u; a += 3; LoadUnAlignPre(u, a); LoadUnAlign(r, u, a, 71);LoadUnAlign(r, u, a, 71)": lambda v: (
                v.a[74:][: v.count]
            ),
        },
    ),
    *each(
        ANY_WIDTH,
        {
            "Store(out + 3, x, 21)": lambda v: v.stored(slice(3, 24), v.x[:21]),
            "UnalignReg u; out += 1; StoreUnAlign(out, x, u, 2);"
            "DataCopyUnAlign(out, y, u, 29); StoreUnAlign(out, z, u, 1);"
            "StoreUnAlignPost(out, u, 9); StoreUnAlign(out, x, u, 1); StoreUnAlignPost(out, u, 0)": lambda v: v.stored(
                [*range(1, 33), 42], np.concatenate([v.x[:2], v.y[:29], v.z[:1], v.x[:1]])
            ),
        },
        "memory",
    ),
    *each(
        NARROW,
        {
            f"R t; UnalignReg u; ClearSpr<SpecialPurposeReg::AR>(); {SQUEEZE.format('x')} {SQUEEZE.format('y')} "
            "StoreUnAlignPost(out, u)": lambda v: v.stored(slice(2 * v.m.sum()), np.append(v.x[v.m], v.y[v.m])),
        },
        "memory",
    ),
]


def indices(index, step):
    return f"RegTensor<{index}> i, low; Arange(i, 0); Muls(i, i, {step}, all); Duplicate(low, 63); And(i, i, low, all);"


def spread(v, step, count=None):
    return np.arange(count or v.count) * step % 64


GATHERS = [
    *[
        Call(lanes, f"{indices(index, 6)} Gather(r, a, i, m)", lambda v: v.zeroed(v.a[spread(v, 6)]))
        for lanes, index in {
            "half": "uint16_t",
            "uint32_t": "uint32_t",
            "int64_t": "uint64_t",
            PAIRED: "uint32_t",
        }.items()
    ],
    Call(
        "uint8_t",
        f"{indices('uint16_t', 6)} Gather(r, a, i, m)",
        lambda v: (v.a[spread(v, 6, 128)] * v.m[::2]).astype("u2"),
        "uint16_t",
    ),
    *each(
        NARROW,
        {f"{indices('uint32_t', 5)} Muls(i, i, 32, all); GatherB(r, a, i, m)": lambda v: blocks(v, spread(v, 5, 8))},
    ),
    *[
        Call(
            lanes,
            f"{indices(index, 5)} Scatter(out, x, i, m)",
            lambda v: v.stored(spread(v, 5)[v.m], v.x[v.m]),
            "memory",
        )
        for lanes, index in {"uint32_t": "uint32_t", "int64_t": "uint32_t", PAIRED: "uint64_t, RegTraitNumTwo"}.items()
    ],
    Call(
        "uint8_t",
        "RegTensor<uint16_t> i; Arange<uint16_t, IndexOrder::DECREASE_ORDER>(i, 2); Scatter(out, x, i, m)",
        lambda v: v.stored((129 - np.arange(128))[v.m[::2]], v.x[::2][v.m[::2]]),
        "memory",
    ),
]

KERNELS = Calls()
FAMILIES = {
    "masks": Family(KERNELS, MASKS),
    "shuffles": Family(KERNELS, SHUFFLES),
    "loads": Family(KERNELS, LOADS),
    "stores": Family(KERNELS, STORES),
    "streams": Family(KERNELS, STREAMS),
    "gathers": Family(KERNELS, GATHERS),
}


@pytest.mark.parametrize("family", FAMILIES)
@examples(max_examples=4)
@given(seeds, predicates)
@example(1, 2**256 - 1)
@example(2, 0x9B5 * (2**256 // 4095))
def test_a_family_agrees_with_numpy(family, seed, predicate):
    FAMILIES[family].check(seed, predicate)
