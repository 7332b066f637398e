"""Random LLVM functions from three i64 to one, free of poison and undefined behaviour, over any control-flow graph."""

from hypothesis import strategies as st

words = st.one_of(
    st.integers(0, 2**64 - 1),
    st.integers(0, 70),
    st.builds(lambda bit, delta: (2**bit + delta) % 2**64, st.integers(0, 64), st.integers(-2, 1)),
)

PREDICATES = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]
BINARY_INTRINSICS = ["umin", "umax", "smin", "smax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"]
BUFFER = 64


def random_width(random):
    return random.choice([random.randint(1, 128), random.choice([1, 8, 16, 32, 64, 128])])


class FunctionBuilder:
    """Variables live in allocas, so blocks may be joined in any way. Each block burns fuel, so every run ends."""

    def __init__(self, random, number, declarations):
        self.random, self.number, self.declarations = random, number, declarations
        self.lines = []
        self.count = 0
        self.widths = [random_width(random) for _ in range(5)]

    def emit(self, text):
        self.count += 1
        self.lines.append(f"  %t{self.count} = {text}")
        return f"%t{self.count}"

    def call(self, name, result, *arguments):
        self.declarations.add(f"declare {result} @llvm.{name}({', '.join(each.split()[0] for each in arguments)})")
        return self.emit(f"call {result} @llvm.{name}({', '.join(arguments)})")

    def resize(self, value, width, target):
        if width == target:
            return value
        opcode = "trunc" if target < width else self.random.choice(["zext", "sext"])
        return self.emit(f"{opcode} i{width} {value} to i{target}")

    def leaf(self, width):
        random = self.random
        if random.random() < 0.25:
            edges = [0, 1, -1, 2 ** (width - 1), 2 ** (width - 1) - 1, random.getrandbits(width), random.randrange(9)]
            return str(random.choice(edges) % 2**width)
        index = random.randrange(len(self.widths))
        return self.resize(self.emit(f"load i{self.widths[index]}, ptr %v{index}"), self.widths[index], width)

    def address(self, room):
        if self.random.random() < 0.6:
            return self.emit(f"getelementptr i8, ptr %buffer, i64 {self.random.randrange(BUFFER - room)}")
        back = self.emit(f"or i8 {self.leaf(8)}, -16")
        return self.emit(f"getelementptr [2 x i8], ptr %middle, i8 {back}, i32 1")

    def value(self, width, depth=3):
        random, t = self.random, f"i{width}"
        if not depth:
            return self.leaf(width)
        a, b = self.value(width, depth - 1), self.value(width, random.randrange(depth))
        match random.randrange(13):
            case 0 | 1 | 2:
                return self.emit(f"{random.choice(['add', 'sub', 'mul', 'and', 'or', 'xor'])} {t} {a}, {b}")
            case 3:
                by = random.choice([str(random.randrange(width)), self.emit(f"urem {t} {b}, {width}")])
                return self.emit(f"{random.choice(['shl', 'lshr', 'ashr'])} {t} {a}, {by}")
            case 4 if width > 1:
                safe = self.emit(f"icmp ugt {t} {self.emit(f'add {t} {b}, 1')}, 1")
                divisor = self.emit(f"select i1 {safe}, {t} {b}, {t} 1")
                return self.emit(f"{random.choice(['udiv', 'urem', 'sdiv', 'srem'])} {t} {a}, {divisor}")
            case 5:
                return self.emit(f"select i1 {self.condition(depth - 1)}, {t} {a}, {t} {b}")
            case 6:
                return self.call(f"{random.choice(BINARY_INTRINSICS)}.{t}", t, f"{t} {a}", f"{t} {b}")
            case 7:
                name = random.choice(["ctpop", "bitreverse", "ctlz", "cttz", "abs", *["bswap"] * (width % 16 == 0)])
                return self.call(f"{name}.{t}", t, f"{t} {a}", *["i1 false"] * (name in ("ctlz", "cttz", "abs")))
            case 8:
                name = random.choice(["fshl", "fshr"])
                return self.call(f"{name}.{t}", t, f"{t} {a}", f"{t} {b}", f"{t} {self.leaf(width)}")
            case 9:
                return self.flagged(t, a, b)
            case 10:
                size = random.choice([1, 2, 3, 4, 8, 16])
                return self.resize(self.emit(f"load i{8 * size}, ptr {self.address(size)}, align 1"), 8 * size, width)
            case 11:
                name = random.choice(["scmp", "ucmp"])
                return self.resize(self.call(f"{name}.i8.{t}", "i8", f"{t} {a}", f"{t} {b}"), 8, width)
        other = random_width(random)
        return self.emit(f"freeze {t} {self.resize(self.value(other, depth - 1), other, width)}")

    def flagged(self, t, a, b):
        """An operation that must not wrap, used only where it does not."""
        sign, name = self.random.choice("su"), self.random.choice(["add", "sub", "mul"])
        pair = self.call(f"{sign}{name}.with.overflow.{t}", f"{{{t},i1}}", f"{t} {a}", f"{t} {b}")
        wrapped, overflows = (self.emit(f"extractvalue {{{t},i1}} {pair}, {index}") for index in (0, 1))
        exact = self.emit(f"{name} n{sign}w {t} {a}, {b}")
        return self.emit(f"select i1 {overflows}, {t} {self.emit(f'xor {t} {wrapped}, 1')}, {t} {exact}")

    def condition(self, depth):
        width = random_width(self.random)
        a, b = self.value(width, depth), self.leaf(width)
        return self.emit(f"icmp {self.random.choice(PREDICATES)} i{width} {a}, {b}")

    def statement(self):
        random = self.random
        match random.randrange(8):
            case 0 | 1:
                width = 8 * random.choice([1, 2, 3, 4, 8, 16])
                self.lines.append(f"  store i{width} {self.value(width, 2)}, ptr {self.address(width // 8)}, align 1")
            case 2:
                size = random.randrange(24)
                pointers = f"ptr {self.address(size)}, ptr {self.address(size)}"
                self.lines.append(f"  call void @llvm.memmove.p0.p0.i64({pointers}, i64 {size}, i1 false)")
            case 3 if self.number:
                arguments = ", ".join(f"i64 {self.leaf(64)}" for _ in range(3))
                self.mix(self.emit(f"call i64 @helper({arguments})"))
            case _:
                index = random.randrange(len(self.widths))
                width = self.widths[index]
                value = self.value(width)
                self.lines.append(f"  store i{width} {value}, ptr %v{index}")
                self.mix_wide(value, width)

    def mix(self, word):
        old = self.emit(f"mul i64 {self.emit('load i64, ptr %hash')}, 1099511628211")
        self.lines.append(f"  store i64 {self.emit(f'add i64 {old}, {word}')}, ptr %hash")

    def mix_wide(self, value, width):
        self.mix(self.resize(value, width, 64))
        if width > 64:
            self.mix(self.resize(self.emit(f"lshr i{width} {value}, 64"), width, 64))

    def block(self, number, count):
        random = self.random
        self.lines.append(f"b{number}:")
        fuel = self.emit(f"sub i32 {self.emit('load i32, ptr %fuel')}, 1")
        self.lines.append(f"  store i32 {fuel}, ptr %fuel")
        self.lines.append(f"  br i1 {self.emit(f'icmp slt i32 {fuel}, 0')}, label %done, label %go{number}")
        self.lines.append(f"go{number}:")
        for _ in range(random.randrange(3)):
            self.statement()
        self.mix(str(number))
        targets = [f"label %b{random.choice([random.randrange(count), (number + 1) % count])}" for _ in range(4)]
        match random.randrange(4):
            case 0:
                self.lines.append(f"  br {targets[0]}")
            case 1:
                cases = " ".join(f"i2 {case}, {target}" for case, target in enumerate(targets[1:]))
                self.lines.append(f"  switch i2 {self.value(2, 1)}, {targets[0]} [{cases}]")
            case _:
                self.lines.append(f"  br i1 {self.condition(1)}, {targets[0]}, {targets[1]}")

    def text(self):
        self.lines += [f"  %v{index} = alloca i{width}" for index, width in enumerate(self.widths)]
        self.lines.append(PROLOGUE)
        for index, width in enumerate(self.widths):
            self.lines.append(f"  store i{width} {self.resize('%' + 'abc'[index % 3], 64, width)}, ptr %v{index}")
        self.lines.append("  br label %b0")
        count = self.random.randint(1, 8)
        for number in range(count):
            self.block(number, count)
        self.lines.append("done:")
        for offset in range(0, BUFFER, 8):
            self.mix(self.emit(f"load i64, ptr {self.emit(f'getelementptr i8, ptr %buffer, i64 {offset}')}"))
        self.lines.append(f"  ret i64 {self.emit('load i64, ptr %hash')}")
        head = f"define i64 @f{self.number}(i64 %a, i64 %b, i64 %c) {{"
        return "\n".join([head, *self.lines, "}", FROM_MEMORY.replace("#", str(self.number))])


PROLOGUE = f"""  %hash = alloca i64
  %fuel = alloca i32
  %buffer = alloca [{BUFFER} x i8], align 8
  %middle = getelementptr i8, ptr %buffer, i64 32
  store i64 0, ptr %hash
  store i32 20, ptr %fuel
  call void @llvm.memset.p0.i64(ptr %buffer, i8 90, i64 {BUFFER}, i1 false)
  store i64 %b, ptr %middle"""

FROM_MEMORY = """define i64 @from_memory#(ptr addrspace(1) %words) {
  %all = getelementptr i64, ptr addrspace(1) %words, i64 1
  %last = getelementptr i64, ptr addrspace(1) %words, i64 2
  %a = load i64, ptr addrspace(1) %words
  %b = load i64, ptr addrspace(1) %all
  %c = load i64, ptr addrspace(1) %last
  %result = call i64 @f#(i64 %a, i64 %b, i64 %c)
  ret i64 %result
}"""

SHARED = """declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
define i64 @helper(i64 %a, i64 %b, i64 %c) {
start:
  br label %swap
swap:
  %x = phi i64 [%a, %start], [%y, %swap]
  %y = phi i64 [%b, %start], [%x, %swap]
  %n = phi i64 [%c, %start], [%less, %swap]
  %less = sub i64 %n, 1
  %low = and i64 %n, 3
  %again = icmp ne i64 %low, 0
  br i1 %again, label %swap, label %end
end:
  %difference = sub i64 %x, %y
  ret i64 %difference
}"""


def module_text(random, functions):
    declarations = set()
    bodies = [FunctionBuilder(random, number, declarations).text() for number in range(functions)]
    return "\n".join([SHARED, *bodies, *sorted(declarations)])
