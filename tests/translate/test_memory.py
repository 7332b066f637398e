"""The stack, per-core globals, and what passes through them."""

import pytest
from hypothesis import given, settings, strategies as st
from support.evaluation import ADDRESSES, NotingMachine, evaluate, finish, kernel_of, program_of, start

from clt_core.errors import KernelFault, Underdetermined
from clt_core.evaluator.access import Access
from clt_core.evaluator.bit_fields import bits_of
from clt_core.evaluator.segments import GUARD, Layout
from clt_core.evaluator.statics import Statics
from clt_core.ir.bound_case import Argument
from clt_core.values.content import Concrete, Input, Scaled, merged
from clt_core.values.dtypes import DTYPES
from clt_core.values.lanes import reduce_lanes
from clt_core.values.scalars import from_content
from clt_core.values.watched import Unknown

both_ways = pytest.mark.parametrize("promote_allocas", [True, False])


@settings(max_examples=150, deadline=None)
@given(st.randoms(use_true_random=True))
def test_private_memory_behaves_as_bytes_with_a_mask(random):
    memory = Access(Statics(kernel_of("define void @f() { ret void }"), ADDRESSES, None), NotingMachine())
    layout = Layout()
    layout.add(48, 8, "object")
    base = memory.push(layout)
    data, mask = bytearray(48), bytearray(b"\xff" * 48)
    for _ in range(60):
        size = random.choice([1, 2, 3, 4, 8, 8, 13, 24])
        at, other = (random.randrange(49 - size) for _ in range(2))
        span = slice(at, at + size)
        hidden = random.choice([0, random.getrandbits(8 * size)])
        bits = random.getrandbits(8 * size) & ~hidden
        written = bits.to_bytes(size, "little"), hidden.to_bytes(size, "little")
        expected = int.from_bytes(data[span], "little"), int.from_bytes(mask[span], "little")
        match random.randrange(8):
            case 0 | 1:
                memory.store(None, base + at, size, Unknown(bits, hidden, "test") if hidden else bits)
                data[span], mask[span] = written
            case 2:
                memory.write_content(base + at, size, [(Concrete(*written, "test"), 0, size)])
                data[span], mask[span] = written
            case 3:
                memory.copy(None, base + at, False, base + other, False, size)
                data[span], mask[span] = data[other : other + size], mask[other : other + size]
            case 4:
                memory.spill()
            case 5:
                assert bits_of(from_content(memory.read_content(base + at, size))) == expected
            case _:
                assert bits_of(memory.load(None, base + at, size)) == expected
    memory.pop(base)
    assert not any(memory.cells.values()) and not memory.odd


BIT_FIELD = """define i32 @f(i32 %wanted) {
  %word = alloca i32
  %old = load i32, ptr %word
  %cleared = and i32 %old, -241
  %set = or i32 %cleared, 80
  store i32 %set, ptr %word
  %back = load i32, ptr %word
  %field = and i32 %back, %wanted
  %zero = icmp eq i32 %field, 0
  br i1 %zero, label %no, label %yes
yes:
  ret i32 %field
no:
  ret i32 -1
}"""


@both_ways
def test_a_bit_field_on_uninitialised_memory(promote_allocas):
    assert evaluate(BIT_FIELD, 0xF0, promote_allocas=promote_allocas) == 0x50
    assert evaluate(BIT_FIELD, 0x0F, promote_allocas=promote_allocas, undefined_fill=0xA7) == 7
    machine = NotingMachine()
    with pytest.raises(Underdetermined, match="a branch depends on uninitialised stack memory, %word in f"):
        evaluate(BIT_FIELD, 0x0F, promote_allocas=promote_allocas, machine=machine)
    assert machine.site.point.frame.index == 8


@both_ways
def test_a_lifetime_starts_uninitialised(promote_allocas):
    text = """define i8 @f() {
      %x = alloca i8
      store i8 1, ptr %x
      call void @llvm.lifetime.end.p0(ptr %x)
      br label %again
    again:
      call void @llvm.lifetime.start.p0(ptr %x)
      %y = load i8, ptr %x
      ret i8 %y
    }"""
    assert evaluate(text, promote_allocas=promote_allocas).mask == 0xFF


OBJECTS = """
@table = constant [3 x i16] [i16 1, i16 2, i16 3]
@counter = global i32 40
@pointers = global {ptr, i64} {ptr getelementptr (i8, ptr @table, i64 4),
                               i64 sub (i64 ptrtoint (ptr @counter to i64), i64 1)}
@outside = external global i32
define i32 @stack(i64 %at) {
  %array = alloca [10 x i8]
  %neighbour = alloca [64 x i8]
  %p = getelementptr i8, ptr %array, i64 %at
  store i32 7, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}
define i16 @look_up(i64 %at) {
  %p = getelementptr i16, ptr @table, i64 %at
  %v = load i16, ptr %p
  ret i16 %v
}
define void @spoil() {
  store i16 0, ptr @table
  ret void
}
define i32 @count() {
  %pointer = load ptr, ptr @pointers
  %three = load i16, ptr %pointer
  %step = zext i16 %three to i32
  %before = load i64, ptr getelementptr (i8, ptr @pointers, i64 8)
  %address = add i64 %before, 1
  %counter = inttoptr i64 %address to ptr
  %old = atomicrmw add ptr %counter, i32 %step seq_cst
  fence seq_cst
  %swap = cmpxchg ptr @counter, i32 43, i32 50 seq_cst seq_cst
  %miss = cmpxchg ptr @counter, i32 43, i32 60 seq_cst seq_cst
  %new = load atomic i32, ptr @counter seq_cst, align 4
  ret i32 %new
}
define i32 @external() {
  %v = load i32, ptr @outside
  ret i32 %v
}
define ptr @leak() {
  %x = alloca i32
  store i32 1, ptr %x
  ret ptr %x
}
define i32 @dangling() {
  %p = call ptr @leak()
  %v = load i32, ptr %p
  ret i32 %v
}
define i64 @variable(i64 %size) {
  %saved = call ptr @llvm.stacksave.p0()
  %first = alloca i8, i64 %size, align 64
  call void @llvm.stackrestore.p0(ptr %saved)
  %second = alloca i8, i64 %size, align 64
  %same = icmp eq ptr %first, %second
  %address = ptrtoint ptr %second to i64
  %low = and i64 %address, 63
  %result = select i1 %same, i64 %low, i64 -1
  ret i64 %result
}"""


@pytest.mark.parametrize(
    ("entry", "arguments", "code", "words"),
    [
        ("stack", (7,), "out_of_bounds", "4 bytes at offset 7 runs past the end of %array"),
        ("stack", (12,), "out_of_bounds", "%array"),
        ("look_up", (3,), "out_of_bounds", "@table"),
        ("spoil", (), "undefined_behaviour", "constant @table"),
        ("dangling", (), "out_of_bounds", "no live stack object"),
        ("variable", (2**40,), "out_of_bounds", "stack would outgrow"),
    ],
)
def test_bad_private_accesses_fault(entry, arguments, code, words):
    machine = NotingMachine()
    with pytest.raises(KernelFault, match=words) as caught:
        evaluate(OBJECTS, *arguments, entry=entry, machine=machine)
    assert (caught.value.code, machine.site.point.frame.function) == (code, entry)


def test_good_private_accesses():
    program = program_of(OBJECTS)
    assert finish(start(program, 6, entry="stack")) == 7
    assert [finish(start(program, at, entry="look_up")) for at in (0, 2, 2)] == [1, 3, 3]
    assert [finish(start(program, entry="count")) for _ in range(2)] == [50, 50]  # each core has its own
    assert "@outside" in finish(start(program, entry="external")).origin
    assert finish(start(program, 100, entry="variable")) == 0


STRUCTS = """
%S = type {i8, i64}
define void @spoil(ptr byval(%S) %s) {
  store i8 99, ptr %s
  ret void
}
define i64 @by_value(ptr byval(%S) %s) {
  call void @spoil(ptr byval(%S) %s)
  %whole = load %S, ptr %s
  %sum = call i64 @aggregate(%S %whole)
  ret i64 %sum
}
define i64 @by_pointer(ptr %s) {
  %sum = call i64 @by_value(ptr byval(%S) %s)
  ret i64 %sum
}
define i64 @aggregate(%S %s) {
  %small = extractvalue %S %s, 0
  %wide = zext i8 %small to i64
  %large = extractvalue %S %s, 1
  %sum = add i64 %wide, %large
  ret i64 %sum
}"""


@pytest.mark.parametrize("entry", ["by_value", "by_pointer", "aggregate"])
def test_struct_arguments(entry):
    data = (5).to_bytes(8, "little") + (1000).to_bytes(8, "little")
    assert evaluate(STRUCTS, Argument(data=data), entry=entry) == 1005


def test_pointers_are_routed_by_space_and_range():
    text = f"""define void @f() {{
      store i8 1, ptr addrspace(6) inttoptr (i64 {ADDRESSES.private_start} to ptr addrspace(6))
      %generic = addrspacecast ptr addrspace(6) inttoptr (i64 32 to ptr addrspace(6)) to ptr
      store i8 2, ptr %generic
      %local = addrspacecast ptr %generic to ptr addrspace(6)
      %again = addrspacecast ptr addrspace(6) %local to ptr
      %before = getelementptr i8, ptr %again, i32 -1
      store i8 3, ptr %before
      %x = alloca i8
      %global = addrspacecast ptr %x to ptr addrspace(1)
      store i8 4, ptr addrspace(1) %global
      ret void
    }}"""
    machine, aliased = NotingMachine(), ADDRESSES.local_alias + 32
    evaluate(text, machine=machine)
    assert machine.noted("store") == [(ADDRESSES.private_start, 1, True), (aliased, 2, False), (aliased - 1, 3, False)]


def run_on_inputs(body, size):
    """What `body` leaves at %out, given the symbolic inputs at %a and %b."""
    machine = NotingMachine()
    inputs = [[(Input(rank, "input", 0), 0, size)] for rank in range(2)]
    machine.write(0, inputs[0], False)
    machine.write(64, inputs[1], False)
    evaluate(f"define void @f(ptr %a, ptr %b, ptr %out) {{\n{body}\nret void\n}}", 0, 64, 128, machine=machine)
    return merged(machine.read(128, size, False)), inputs


@pytest.mark.parametrize(
    "body",
    [
        "%s = alloca [8 x i8]\ncall void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %a, i64 8, i1 false)\n"
        "%x = load i32, ptr %s\nstore i32 %x, ptr %out",
        "%x = load i32, ptr %a\n%w = sext i32 %x to i64\n%n = trunc i64 %w to i32\nstore i32 %n, ptr %out",
        "%x = load i32, ptr %a\n%low = and i32 %x, 65535\n%high = lshr i32 %x, 16\n%up = shl i32 %high, 16\n"
        "%y = or i32 %low, %up\nstore i32 %y, ptr %out",
        "%x = load i32, ptr %a\n%y = add i32 0, %x\nstore i32 %y, ptr %out",
    ],
)
def test_symbolic_input_survives_moves(body):
    output, inputs = run_on_inputs(body, 4)
    assert output == inputs[0]


WIDENED = "%p = {0} {1} %x to i32\n%q = {0} {1} %y to i32\n%s = add i32 %p, %q\n%z = trunc i32 %s to {1}"


@pytest.mark.parametrize(
    ("type_", "compute", "op", "dtype"),
    [
        ("i32", "%z = add nsw i32 %x, %y", "sum", "int32"),
        ("half", "%z = fadd half %y, %x", "sum", "float16"),
        ("i64", "%z = call i64 @llvm.umax.i64(i64 %x, i64 %y)", "max", "uint64"),
        ("float", "%z = call float @llvm.minnum.f32(float %x, float %y)", "min", "float32"),
        ("i16", WIDENED.format("sext", "i16"), "sum", "int16"),
        ("i8", WIDENED.format("zext", "i8"), "sum", "int8"),
        ("i32", "%c = icmp sgt i32 %x, %y\n%z = select i1 %c, i32 %x, i32 %y", "max", "int32"),
        ("float", "%c = fcmp ogt float %x, %y\n%z = select i1 %c, float %y, float %x", "min", "float32"),
    ],
)
def test_scalar_reductions_keep_the_proof(type_, compute, op, dtype):
    body = f"%x = load {type_}, ptr %a\n%y = load {type_}, ptr %b\n{compute}\nstore {type_} %z, ptr %out"
    output, inputs = run_on_inputs(body, DTYPES[dtype].size)
    assert output == reduce_lanes(op, DTYPES[dtype], *inputs)


def test_other_arithmetic_on_input_proves_nothing():
    output, _ = run_on_inputs("%x = load i32, ptr %a\n%y = mul i32 %x, 3\nstore i32 %y, ptr %out", 4)
    assert [type(source).__name__ for source, _, _ in output] == ["Computed"]


def test_a_large_array_keeps_its_values_without_a_cell_for_each():
    memory = Access(Statics(kernel_of("define void @f() { ret void }"), ADDRESSES, None), NotingMachine())
    layout = Layout()
    layout.add(8 * 1000, 8, "array")
    addresses = range(memory.push(layout), memory.save() - GUARD, 8)
    for address in addresses:
        memory.store(None, address, 8, address**2)
    assert len(memory.m8) < 100
    assert [memory.load(None, address, 8) for address in addresses] == [address**2 for address in addresses]


def test_a_converted_and_scaled_input_is_still_followed():
    body = (
        "%x = load half, ptr %a\n%wide = fpext half %x to float\n%y = fmul float 2.0, %wide\nstore float %y, ptr %out"
    )
    ((source, _, size),), inputs = run_on_inputs(body, 4)
    assert (type(source), size, source.source.source) == (Scaled, 4, inputs[0][0][0])
