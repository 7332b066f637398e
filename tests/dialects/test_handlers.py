"""One intrinsic at a time, as both bundled dialects bind the chip-neutral handlers."""

import pytest
from hypothesis import given, strategies as st
from support.intrinsics import DIALECTS, ONES, core_of

from clt_core.plugin import DTYPES, Atomic, KernelFault, known
from clt_core.plugin.testing import words
from clt_core.values.watched import Unknown, Watched, leaves_of

GM = 0x4000_0000
STORES = {"c220": ("MOV.UB.TO.OUT.v220.1", 0x10010), "c310": ("MOV.UB.TO.OUT.ALIGN.V2.DV", 1 << 4 | 32 << 25, 0)}
both = pytest.mark.parametrize("chip", DIALECTS)


def rows(table):
    """Rows for a chip, or for both where that is None."""
    return [(chip, *row) for only, *row in table for chip in DIALECTS if only in (None, chip)]


@pytest.mark.parametrize(
    ("chip", "name", "arguments", "calls"),
    rows(
        [
            *[
                (None, "BARRIER", [n], [("barrier", pipe)])
                for n, pipe in [(1, "V"), (5, "MTE3"), (6, None), (10, "FIX")]
            ],
            (None, "SET.FLAG.IMM", [4, 5, 7], [("set_event", "MTE2", "MTE3", 7)]),
            (None, "WAIT.FLAG.REG", [3, 2, 0], [("wait_event", "MTE1", "M", 0)]),
            (None, "SET.CROSS.CORE", [5, 3585], [("signal_cores", "MTE3", "launch", 14)]),
            (None, "SET.CROSS.CORE", [4, 2817], [("signal_cores", "MTE2", "launch", 11)]),
            (None, "SET.CROSS.CORE", [1, 0x311], [("signal_cores", "V", "block", 3)]),
            ("c220", "WAIT.FLAG.DEV.REG", [14], [("wait_cores", "S", 14)]),
            ("c310", "WAIT.FLAG.DEV.PIPE.IMM", [0, 14], [("wait_cores", "S", 14)]),
            ("c310", "WAIT.FLAG.DEV.PIPE.REG", [4, 2], [("wait_cores", "MTE2", 2)]),
            ("c310", "GET.BUF.mode", [4, 31, 0], [("get_lock", "MTE2", 31, True)]),
            ("c310", "GET.BUFI.mode", [4, 1, 1], [("get_lock", "MTE2", 1, False)]),
            ("c310", "RLS.BUFI.mode", [5, 1, 0], [("release_lock", "MTE3", 1, False)]),
            ("c310", "RLS.BUF.mode", [5, 1, 1], [("release_lock", "MTE3", 1, True)]),
            ("c310", "mem.bar.vst.vld", [], [("compute", "V", False)]),
            (None, "DSB", [1], [("fence",)]),
            (None, "DCCI", [GM, 0], [("flush", GM)]),
            (None, "DCCI", [Unknown(0, ONES, "junk"), 1], [("flush", None)]),
            (None, "DCCI.DST", [GM, 0, 2], [("flush", GM)]),
            (None, "DCCI.DST", [0, 1, 0], [("flush", None)]),
            (None, "DCCI.DST", [GM, 1, 1], []),
            (None, "DCCI.DST", [GM, 0, 3], []),
            (None, "DCCI.UB", [64, 0], []),
            (None, "DCCI.DST.UB", [64, 1, 2], [("flush", None)]),
            (None, "ST.DEV.u16", [7, GM, 6], [("store_uncached", GM + 6, 2, 7)]),
            (None, "ST.DEV.s64", [7, GM, -32768 & ONES], [("store_uncached", GM - 32768, 8, 7)]),
            (None, "LD.DEV.u32.GM", [GM, 4], [("load_uncached", GM + 4, 4)]),
        ]
    ),
)
def test_what_the_core_is_asked(chip, name, arguments, calls):
    core = core_of(chip)
    core.call(name, *arguments)
    assert core.calls == calls


FAULT, UNKNOWN, OPEN = "device_intrinsic_fault", "unknown_executed_device_intrinsic", "path_underdetermined"


@pytest.mark.parametrize(
    ("chip", "name", "arguments", "code"),
    rows(
        [
            (None, "BARRIER", [0], FAULT),
            (None, "BARRIER", [7], UNKNOWN),
            (None, "BARRIER", [Unknown(4, 1, "junk")], OPEN),
            (None, "SET.FLAG.IMM", [6, 0, 0], FAULT),
            (None, "WAIT.FLAG.REG", [4, 5, 8], FAULT),
            (None, "SET.FLAG.REG", [4, 5, Unknown(0, 7, "junk")], OPEN),
            *[(None, "SET.CROSS.CORE", [5, message], FAULT) for message in (3105, 3361, 0xE00, 0x1E01)],
            ("c220", "WAIT.FLAG.DEV.REG", [16], FAULT),
            ("c220", "MOVEMASK", [2, 0], UNKNOWN),
            ("c220", "GET.BUF.mode", [4, 0, 0], UNKNOWN),
            ("c310", "GET.BUF.mode", [4, 0, 2], UNKNOWN),
            ("c310", "RLS.BUF.mode", [4, 32, 0], FAULT),
            (None, "SBITSET1", [0, 64], FAULT),
            (None, "ST.DEV.u8", [0, GM, 32768], FAULT),
            (None, "DCCI.DST", [GM, 2, 0], UNKNOWN),
            (None, "TRAP", [], FAULT),
            ("c220", "MOV.OUT.TO.UB.v220", [16, GM, 0x10010], FAULT),
            ("c220", "MOV.UB.TO.UB.v220", [0, 48, 0x10010], FAULT),
            ("c220", "MOV.OUT.TO.UB.v220", [0, GM, Unknown(0x10010, 1 << 20, "junk")], OPEN),
            ("c310", "MOV.OUT.TO.UB.ALIGN.V2.u32.DV", [0, GM + 2, 1 << 4 | 4 << 25, 0], FAULT),
            ("c310", "MOV.UB.TO.OUT.ALIGN.V2.DV", [GM, 8, 1 << 4 | 4 << 25, 0], FAULT),
        ]
    ),
)
def test_misuse(chip, name, arguments, code):
    core = core_of(chip)
    with pytest.raises(KernelFault) as fault:
        core.call(name, *arguments)
    assert (fault.value.code, core.calls) == (code, [])


@pytest.mark.parametrize(
    ("name", "signature"),
    [
        ("MOV.OUT.TO.UB.v220", "void (global, local, i64)"),
        ("MOV.OUT.TO.UB.v220", "void (local, global, i64, i64)"),
        ("GET.BLOCK.IDX", "void ()"),
        ("BARRIER", "void ()"),
        ("BARRIER", "void (ptr)"),
        ("MOVEMASK", "void (i64)"),
        ("DCCI.DST", "void (global, i64)"),
    ],
)
def test_a_declaration_that_does_not_fit_faults(name, signature):
    arguments = [0] * (signature.count(",") + ("()" not in signature))
    with pytest.raises(KernelFault, match="declared as") as fault:
        core_of("c220").call(name, *arguments, signature=signature)
    assert fault.value.code == FAULT


@both
def test_launch_values(chip):
    core = core_of(chip)
    assert isinstance(core.call("GET.COREID"), Unknown)
    assert isinstance(core.call("GET.PARA.BASE"), Unknown)
    core.block, core.blocks, core.sub_block, core.sub_blocks, core.core_id, core.parameter_table = 3, 8, 1, 2, 25, GM
    names = ["BLOCK.IDX", "BLOCK.NUM", "SUBBLOCKID", "SUBBLOCKDIM", "COREID", "PARA.BASE", "SYS.VA.BASE"]
    assert [core.call(f"GET.{name}") for name in names] == [3, 8, 1, 2, 25, GM, core.system_base]
    assert core.call("GET.SYS.CNT") < core.call("GET.SYS.CNT")


ORACLES = {
    "SFF0": lambda bits: f"{bits:064b}"[::-1].find("0") & ONES,
    "CLZ": lambda bits: 64 - len(f"{bits:064b}".lstrip("0")),
    "BCNT1": lambda bits: f"{bits:b}".count("1"),
}


@given(st.sampled_from(sorted(ORACLES)), words(), st.sets(st.integers(0, 63), max_size=4))
def test_a_bit_search_is_known_exactly_when_the_unknown_bits_cannot_change_it(name, bits, open_bits):
    mask = sum(1 << bit for bit in open_bits)
    candidates = [bits & ~mask]
    for bit in open_bits:
        candidates += [candidate | 1 << bit for candidate in candidates]
    possible = set(map(ORACLES[name], candidates))
    result = core_of("c220").call(name, Unknown(bits, mask, "junk") if mask else bits)
    assert {result} == possible if len(possible) == 1 else isinstance(result, Unknown)


def test_single_bits_of_an_unknown_register_become_known():
    core = core_of("c220")
    core.call("SET.CTRL", core.call("SBITSET0", core.call("SBITSET1", core.call("GET.CTRL"), 56), 9))
    value = core.call("GET.CTRL")
    assert (value.bits, value.mask) == (1 << 56, ONES & ~(1 << 56 | 0x3C0))
    assert core.call("SBITSET1", Unknown(0, 4, "junk"), 2) == 4


def test_a_bit_operation_keeps_a_flag_tied_to_its_read():
    flag = Watched(7, object())
    result = core_of("c220").call("SBITSET0", flag, 0)
    assert (result.value, list(leaves_of(result))) == (6, [flag])
    assert result.function(*(9 if operand is flag else operand for operand in result.operands)) == 8


def test_the_c310_start_up_sequence():
    core = core_of("c310")
    core.call("SET.CTRL", 0x1000000000000008)
    for half in (0, 1):
        core.call("MOVEMASK.V300", half, ONES - half)
    for suffix in ("OUTTOUB", "UBTOOUT"):
        core.call(f"SET.LOOP.SIZE.{suffix}", 2097153)
    core.call("SET.ST.ATOMIC.CFG", 36)
    name, *descriptor = STORES["c310"]
    core.call(name, GM, 0, *descriptor)
    assert [known(core.registers[name], "") for name in ("MASK0", "MASK1", "ST.ATOMIC.CFG")] == [ONES, ONES - 1, 36]
    assert [(call[5].length, call[5].source, call[6]) for call in core.calls] == [(32, (), None)]


@both
@pytest.mark.parametrize(
    ("control", "op", "dtype"),
    [
        (0x040, "sum", "float32"),
        (0x100, "sum", "int32"),
        (0x280, "max", "float16"),
        (0x580, "min", "bfloat16"),
        (0x0C0, "sum", "int16"),
        (0x340, "max", "int8"),
        (0x600, None, None),
    ],
)
def test_the_atomic_mode_of_a_store(chip, control, op, dtype):
    core, (name, *descriptor) = core_of(chip, CTRL=control), STORES[chip]
    core.call(name, GM, 32, *descriptor)
    ((*head, _, atomic),) = core.calls
    assert (head, atomic) == (["move", "MTE3", "local_to_gm", GM, 32], op and Atomic(op, DTYPES[dtype]))
    assert ("atomic_mode_sampled_at_issue" in core.assumed) == bool(op)


@both
@pytest.mark.parametrize(
    ("control", "address", "message"),
    [
        (0x1C0, GM, "type 7"),
        (0x700, GM, "operation 3"),
        (0x100, GM + 2, "misaligned"),
        (Unknown(0x100, 0x600, "x"), GM, "on x"),
    ],
)
def test_an_atomic_mode_that_cannot_apply(chip, control, address, message):
    name, *descriptor = STORES[chip]
    with pytest.raises(KernelFault, match=message):
        core_of(chip, CTRL=control).call(name, address, 0, *descriptor)


def test_atomic_mode_leaves_loads_plain():
    core = core_of("c220", CTRL=0x100)
    core.call("MOV.OUT.TO.UB.v220", 0, GM, 0x10010)
    assert core.calls[0][1:3] + core.calls[0][6:] == ("MTE2", "gm_to_local", None)


@pytest.mark.parametrize(
    ("chip", "name", "descriptor"),
    [
        ("c220", "MOV.OUT.TO.UB.v220", [1 << 16]),
        ("c220", "MOV.OUT.TO.UB.ALIGN.b8.V220", [1 << 4, 0]),
        ("c310", "MOV.OUT.TO.UB.ALIGN.V2.u8.DV", [32 << 25, 0]),
        ("c310", "MOV.UB.TO.UB.v310", [1]),
    ],
)
def test_an_empty_move_does_nothing_under_an_assumption(chip, name, descriptor):
    core = core_of(chip)
    core.call(name, 0, 0, *descriptor)
    assert core.calls == []
    assert "empty_move_does_nothing" in core.assumed


@pytest.mark.parametrize(
    ("name", "operands", "old", "new"),
    [
        ("ADD.G.s32", [2], 0xFFFFFFFF, 1),
        ("ADD.G.fp32", [0x3F800000], 0x3F800000, 0x40000000),
        ("MAX.G.s32", [1], 0xFFFFFFFF, 1),
        ("MAX.G.u32", [1], 0xFFFFFFFF, 0xFFFFFFFF),
        ("MIN.S.s32", [1], 0xFFFFFFFF, 0xFFFFFFFF),
        ("AND.G.u32", [6], 3, 2),
        ("OR.S.u32", [6], 3, 7),
        ("XOR.G.u32", [6], 3, 5),
        ("EXCH.G.u32", [6], 3, 6),
        ("CAS.G.u32", [3, 9], 3, 9),
        ("CAS.G.u32", [4, 9], 3, 3),
    ],
)
def test_scalar_atomics(name, operands, old, new):
    core, local = core_of("c310"), ".S." in name
    signature = f"i32 ({'local' if local else 'global'}, {'i32, ' * len(operands)}i32)"
    core.call(f"atom.{name}", 64, *operands, 0, signature=signature)
    ((_, address, _, _, update, is_local),) = core.calls
    assert (address, update(old), is_local) == (64, new, local)
