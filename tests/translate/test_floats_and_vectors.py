"""Floating point against numpy and the JIT, and vectors against the JIT."""

import random
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from support.evaluation import Jit, NotingMachine, evaluate, finish, program_of, start

from clt_core.evaluator.floats import FORMATS
from clt_core.evaluator.integers import Spec
from clt_core.evaluator.lifting import exact_operation
from clt_core.ir.llvm_types import Type
from clt_core.values.content import Input, merged
from clt_core.values.scalars import Register

NUMPY = {"half": np.float16, "float": np.float32, "double": np.float64}
FUNCTIONS = {
    "fadd": np.add,
    "fsub": np.subtract,
    "fmul": np.multiply,
    "fdiv": np.divide,
    "frem": np.fmod,
    "sqrt": np.sqrt,
    "floor": np.floor,
    "ceil": np.ceil,
    "ftrunc": np.trunc,
    "roundeven": np.rint,
    "fneg": np.negative,
    "fabs": np.abs,
    "copysign": np.copysign,
}


def float_type(name):
    return Type("float", name, 8 * FORMATS[name].dtype.size)


def patterns(name, count):
    form, generator = FORMATS[name], random.Random(name)
    edges = [0, 1, form.infinity, form.infinity - 1, form.nan, *map(form.encode, (0.5, 1.0, 1.5, 2.5, 1000.25))]
    found = [*edges, *(generator.getrandbits(8 * form.dtype.size) for _ in range(count))]
    return found + [bits ^ form.sign for bits in edges]


@pytest.mark.parametrize("name", NUMPY)
def test_arithmetic_agrees_with_numpy(name):
    type_, dtype = float_type(name), NUMPY[name]
    unsigned = np.dtype(f"u{type_.bits // 8}")
    left, right = (grid.ravel() for grid in np.meshgrid(*[np.array(patterns(name, 15), unsigned)] * 2))
    for opcode, function in FUNCTIONS.items():
        columns = (left, right)[: function.nin]
        with np.errstate(all="ignore"):
            expected = function(*(column.view(dtype) for column in columns))
        operation = exact_operation(Spec(opcode, type_, type_))
        actual = np.array([operation(*row) for row in zip(*(column.tolist() for column in columns))], unsigned)
        assert ((actual == expected.view(unsigned)) | np.isnan(expected) & np.isnan(actual.view(dtype))).all(), opcode


@settings(max_examples=300, deadline=None)
@given(st.sampled_from(sorted(FORMATS)), st.integers(1, 2**80), st.integers(-1200, 1000) | st.integers(-160, 60))
def test_rounding_is_to_the_nearest_then_even(name, mantissa, exponent):
    form, exact = FORMATS[name], mantissa * Fraction(2) ** exponent

    def worth(bits):
        if bits == form.infinity:
            return 2 * worth(bits - 1) - worth(bits - 2)
        return Fraction(form.decode(bits))

    bits = form.round(mantissa, exponent)
    for other in (bits - 1, bits + 1):
        if 0 <= other <= form.infinity:
            assert (abs(worth(bits) - exact), bits & 1) < (abs(worth(other) - exact), other & 1)


def test_fma_rounds_once():
    type_, form = float_type("double"), FORMATS["double"]
    a, c = form.encode(1 + 2**-52), form.encode(-1 - 2**-51)
    assert exact_operation(Spec("fma", type_, type_))(a, a, c) == form.encode(2**-104)


FLOAT_PREDICATES = ["false", "true", "ord", "uno"] + [o + r for o in "ou" for r in ("eq", "ne", "lt", "le", "gt", "ge")]
FLOAT_BODIES = [
    *(f"%c = fcmp {predicate} double %x, %y\n%r = zext i1 %c to i64" for predicate in FLOAT_PREDICATES),
    *(f"%c = call i1 @llvm.is.fpclass.f64(double %x, i32 {1 << bit})\n%r = zext i1 %c to i64" for bit in range(10)),
    *(
        f"%f = {cast} i64 %a to float\n%i = bitcast float %f to i32\n%r = zext i32 %i to i64"
        for cast in ("sitofp", "uitofp")
    ),
    *(f"%i = call i13 @llvm.{cast}.sat.i13.f64(double %x)\n%r = zext i13 %i to i64" for cast in ("fptosi", "fptoui")),
    *(
        f"{compute}\n%nan = fcmp uno double %z, %z\n%i = bitcast double %z to i64\n%r = select i1 %nan, i64 7, i64 %i"
        for compute in (
            "%f = fptrunc double %x to float\n%z = fpext float %f to double",
            "%z = call double @llvm.round.f64(double %x)",
            "%z = call double @llvm.minimum.f64(double %x, double %y)",
            "%z = call double @llvm.maximum.f64(double %x, double %y)",
            "%z = call double @llvm.fma.f64(double %x, double %y, double %x)",
        )
    ),
]
VECTOR_BODIES = [
    *(f"%v = {opcode} <8 x i8> %p, %q\n%r = bitcast <8 x i8> %v to i64" for opcode in ("add", "mul", "xor")),
    *(
        f"%i = call i8 @llvm.vector.reduce.{name}.v8i8(<8 x i8> %p)\n%r = zext i8 %i to i64"
        for name in ("add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax")
    ),
    "%c = icmp slt <8 x i8> %p, %q\n%i = bitcast <8 x i1> %c to i8\n%r = zext i8 %i to i64",
    "%i = trunc i64 %b to i8\n%c = bitcast i8 %i to <8 x i1>\n"
    "%v = select <8 x i1> %c, <8 x i8> %p, <8 x i8> splat (i8 3)\n"
    "%r = bitcast <8 x i8> %v to i64",
    "%v = shufflevector <8 x i8> %p, <8 x i8> %q, <4 x i32> <i32 9, i32 0, i32 15, i32 0>\n"
    "%w = sext <4 x i8> %v to <4 x i16>\n%r = bitcast <4 x i16> %w to i64",
    "%n = and i64 %b, 7\n%e = extractelement <8 x i8> %p, i64 %n\n%v = insertelement <8 x i8> %q, i8 %e, i32 2\n"
    "%r = bitcast <8 x i8> %v to i64",
    "%v = call <8 x i8> @llvm.abs.v8i8(<8 x i8> %p, i1 false)\n%w = bitcast <8 x i8> %v to <2 x i32>\n"
    "%u = lshr <2 x i32> %w, <i32 3, i32 9>\n%r = bitcast <2 x i32> %u to i64",
    "%s = call {<8 x i8>, <8 x i1>} @llvm.uadd.with.overflow.v8i8(<8 x i8> %p, <8 x i8> %q)\n"
    "%c = extractvalue {<8 x i8>, <8 x i1>} %s, 1\n%v = zext <8 x i1> %c to <8 x i8>\n%r = bitcast <8 x i8> %v to i64",
    "%m = alloca [2 x i64]\nstore <8 x i8> %p, ptr %m\n%n = getelementptr i8, ptr %m, i64 8\nstore i64 %b, ptr %n\n"
    "%o = getelementptr i8, ptr %m, i64 3\n%v = load <4 x i16>, ptr %o, align 1\n%r = bitcast <4 x i16> %v to i64",
    "%m = alloca i64\nstore i64 %a, ptr %m\n%c = icmp slt <8 x i8> %q, zeroinitializer\n"
    "call void @llvm.masked.store.v8i8.p0(<8 x i8> %q, ptr %m, <8 x i1> %c)\n%r = load i64, ptr %m",
    "%m = alloca i64\nstore i64 %a, ptr %m\n%n = and <8 x i8> %q, splat (i8 7)\n"
    "%g = getelementptr i8, ptr %m, <8 x i8> %n\n"
    "%c = icmp slt <8 x i8> %q, zeroinitializer\n"
    "%v = call <8 x i8> @llvm.masked.gather.v8i8.v8p0(<8 x ptr> %g, <8 x i1> %c, <8 x i8> %q)\n"
    "%r = bitcast <8 x i8> %v to i64",
    "%v = uitofp <8 x i8> %p to <8 x float>\n"
    "%f = call float @llvm.vector.reduce.fadd.v8f32(float 1.5, <8 x float> %v)\n"
    "%r = fptoui float %f to i64",
]
VIEWS = """%x = bitcast i64 %a to double
%y = bitcast i64 %b to double
%p = bitcast i64 %a to <8 x i8>
%q = bitcast i64 %b to <8 x i8>"""


@pytest.mark.parametrize("name", ["float", "double"])
def test_a_chain_of_inline_operations_agrees_with_numpy(name):
    dtype, word = NUMPY[name], f"i{float_type(name).bits}"
    program = program_of(
        f"""define {word} @f({name} %a, {name} %b, i16 %n) {{
  %c = sitofp i16 %n to {name}
  %d = fdiv {name} %a, %b
  %e = call {name} @llvm.fmuladd({name} %d, {name} %c, {name} %a)
  %f = fsub {name} %e, -1.5
  %less = fcmp ult {name} %f, %b
  %g = fmul {name} %f, %b
  %h = select i1 %less, {name} %g, {name} %d
  %r = bitcast {name} %h to {word}
  ret {word} %r
}}""".replace("fmuladd", f"fmuladd.f{word[1:]}")
    )
    unsigned = np.dtype(f"u{float_type(name).bits // 8}")
    left, right = (grid.ravel() for grid in np.meshgrid(*[np.array(patterns(name, 10), unsigned)] * 2))
    a, b = left.view(dtype), right.view(dtype)
    with np.errstate(all="ignore"):
        f = a / b * dtype(-3) + a - dtype(-1.5)
        expected = np.where(f >= b, a / b, f * b)
    bits = np.where(np.isnan(expected), unsigned.type(FORMATS[name].nan), expected.view(unsigned))
    assert [finish(start(program, *pair, 0xFFFD)) for pair in zip(left.tolist(), right.tolist())] == bits.tolist()


@pytest.mark.parametrize("bodies", [FLOAT_BODIES, VECTOR_BODIES], ids=["floats", "vectors"])
def test_instructions_agree_with_the_jit(bodies):
    text = "\n".join(
        f"define i64 @f{number}(i64 %a, i64 %b) {{\n{VIEWS}\n{body}\nret i64 %r\n}}"
        for number, body in enumerate(bodies)
    )
    program, inputs = program_of(text), patterns("double", 20)
    pairs = [*zip(inputs, inputs), *zip(inputs, reversed(inputs)), *zip(inputs, inputs[3:])]
    with Jit(text) as jit:
        for number, body in enumerate(bodies):
            for pair in pairs:
                assert finish(start(program, *pair, entry=f"f{number}")) == jit(*pair, entry=f"f{number}"), (body, pair)


REGISTER_JOURNEY = """
declare <64 x i32> @produce()
declare void @consume(<128 x half>)
define {i32, <64 x i32>} @wrap(<64 x i32> %v) {
  %s = insertvalue {i32, <64 x i32>} undef, <64 x i32> %v, 1
  ret {i32, <64 x i32>} %s
}
define void @f(i1 %c) {
entry:
  %slot = alloca {i32, <64 x i32>}
  %copy = alloca {i32, <64 x i32>}
  %v = call <64 x i32> @produce()
  br label %next
next:
  %p = phi <64 x i32> [%v, %entry]
  %chosen = select i1 %c, <64 x i32> %p, <64 x i32> zeroinitializer
  %s = call {i32, <64 x i32>} @wrap(<64 x i32> %chosen)
  store {i32, <64 x i32>} %s, ptr %slot
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %slot, i64 512, i1 false)
  %field = getelementptr {i32, <64 x i32>}, ptr %copy, i32 0, i32 1
  %back = load <64 x i32>, ptr %field
  %cast = bitcast <64 x i32> %back to <128 x half>
  call void @consume(<128 x half> %cast)
  ret void
}"""


def test_a_register_travels_untouched_even_while_empty():
    register, arrived = Register(), []
    intrinsics = {"produce": lambda machine: register, "consume": lambda machine, value: arrived.append(value)}
    evaluate(REGISTER_JOURNEY, 1, intrinsics=intrinsics)
    assert arrived[0] is register


def test_a_shuffle_keeps_symbolic_lanes():
    text = """define void @f(ptr addrspace(1) %p) {
      %v = load <2 x i32>, ptr addrspace(1) %p
      %w = shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
      store <2 x i32> %w, ptr addrspace(1) %p
      ret void
    }"""
    machine, source = NotingMachine(), Input(0, "input", 0)
    machine.write(64, [(source, 0, 8)], False)
    evaluate(text, 64, machine=machine)
    assert merged(machine.read(64, 8, False)) == [(source, 4, 4), (source, 0, 4)]
