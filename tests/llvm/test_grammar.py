from pathlib import Path

import pytest
from support.modules import LAYOUT, bitcode_of, instructions_of, kernel_of, module_of, stock_module

from clt_core.errors import InputError
from clt_core.ir.diagnostic import SourceLine

GRAMMAR = (Path(__file__).parent / "samples" / "grammar.ll").read_text()


@pytest.fixture(scope="module")
def kernel():
    return kernel_of(GRAMMAR)


@pytest.fixture(scope="module")
def named(kernel):
    return {each.result: each for each in instructions_of(kernel.functions["everything"])}


def sketch(value):
    """A constant as nested plain data."""
    if value.expression:
        operation = value.expression
        return (" ".join(filter(None, (operation.opcode, operation.predicate))), *map(sketch, operation.operands))
    if value.kind == "aggregate":
        return [sketch(element) for element in value.elements]
    return value.bits if value.kind == "constant" else value.name or value.data or value.kind


def test_opcodes_and_result_types_are_those_of_llvms_own_objects(kernel):
    stock = stock_module(GRAMMAR)
    for name, function in kernel.functions.items():
        expected = [
            (each.opcode, str(each.type).split(" = type")[0])
            for block in stock.get_function(name).blocks
            for each in block.instructions
        ]
        assert [(each.opcode, each.type.text) for each in instructions_of(function)] == expected


def test_bitcode_gives_the_same_functions_as_text(kernel):
    module = module_of(bitcode_of(GRAMMAR), "test.bc")
    assert module.artifact.format == "bitcode"
    assert module.kernel(module.kernel_entries, LAYOUT).functions == kernel.functions


def test_each_line_number_points_at_its_instruction(kernel):
    lines = kernel.text.split("\n")
    for function in kernel.functions.values():
        assert lines[function.signature.line - 1].startswith("define")
        for instruction in instructions_of(function):
            assert instruction.opcode in lines[instruction.line - 1].split()


def test_only_what_the_entry_reaches_is_parsed():
    kernel = kernel_of(GRAMMAR, "everything")
    assert set(kernel.functions) == {"everything", "callee", "by_value", "only through the table"}
    assert set(kernel.globals) == {"counter", "text", "record", "table", "distance", "elsewhere", "empty"}
    assert kernel.intrinsic_histogram == {"llvm.assume": 1, "llvm.read_register.i64": 1, "print": 2}
    assert "never" in kernel.signatures


@pytest.mark.parametrize(
    ("name", "operands", "fields"),
    [
        ("add", ["a", 2**64 - 1], {"flags": ("nuw", "nsw")}),
        ("frem", ["f", 0x3DCCCCCD], {"flags": ("fast",)}),
        ("less", ["a", 9], {"flags": ("samesign",), "predicate": "ult"}),
        ("always", ["f", "f"], {"flags": ("nsz",), "predicate": "true"}),
        ("lanes", ["v", [3, 3, 3, 3]], {}),
        ("select", ["c", "p", 0], {}),
        ("shuffle", ["v", "poison", [3, "poison"]], {}),
        ("slot", ["a"], {"align": 32}),
        ("field", ["slot", 0, 1, "a"], {"flags": ("inbounds", "nuw")}),
        ("whole", ["record"], {"flags": ("volatile",), "align": 16}),
        ("part", ["whole"], {"indices": (1, 2)}),
        ("changed", ["whole", 9], {"indices": (0, 1)}),
        ("acquired", ["distance"], {"flags": ("atomic",), "align": 4}),
        ("old", ["p", 1], {"predicate": "umax", "flags": ("volatile",), "align": 4}),
        ("swapped", ["p", 0, "a"], {"flags": ("weak",), "align": 8}),
        ("printed", ["print", "text", 1 << 63, 128], {}),
        ("aliased", ["callee", 1], {}),
        ("asm", ['mov $0, "@never"; 1', "a"], {}),
        ("\\30", ["print", 0], {"targets": ("\\35", "pad")}),
        ("merged", [1, "add", ("ptrtoint", "text"), "merged"], {"targets": ("entry", "\\35", "jump", "a b\\0A")}),
    ],
)
def test_operands_and_modifiers(named, name, operands, fields):
    assert [sketch(operand) for operand in named[name].operands] == operands
    assert {field: getattr(named[name], field) for field in fields} == fields


def test_terminators(kernel):
    blocks = {block.name: block for block in kernel.functions["everything"].blocks}
    switch = blocks["entry"].instructions[-1]
    assert [sketch(operand) for operand in switch.operands] == ["a", 2**64 - 1, 2, 3]
    assert switch.targets == ("\\35", "0", "a b\\0A", "0")
    assert blocks["entry"].successors == ("\\35", "0", "a b\\0A")
    assert blocks["\\35"].successors == ("a b\\0A", "jump")
    assert blocks["jump"].successors == ("a b\\0A", "dead")
    assert blocks["a b\\0A"].instructions[-1].loop_tags == ("llvm.loop.some_scope", "llvm.loop.unroll.count")
    assert [block.successors for block in kernel.functions["funclets"].blocks] == [
        ("done", "dispatch"), ("handler", "clean"), ("done",), (), (),
    ]  # fmt: skip


def test_calls_keep_by_value_types_and_drop_bundles(kernel):
    calls = {each.operands[0].name: each for each in instructions_of(kernel.functions["everything"]) if each.operands}
    assert [(index, type.text, type.size) for index, type in calls["by_value"].byval] == [(0, "%packed", 5)]
    assert (len(calls["llvm.assume"].operands), calls["llvm.assume"].align) == (2, 0)
    function = kernel.functions["by_value"]
    assert [(each.name, each.byval and each.byval.text) for each in function.signature.parameters] == [
        ("copy", "%packed"), ("0", None),
    ]  # fmt: skip
    assert function.signature.variadic
    assert function.blocks[0].name == "1"
    assert kernel.signatures["callee"].convention == "fastcc"


def test_globals(kernel):
    variables = kernel.globals
    counter = variables["counter"]
    assert (counter.address_space, counter.align, counter.constant, counter.initializer.bits) == (
        3,
        16,
        False,
        2**32 - 7,
    )
    assert variables["text"].initializer.data == b"@unused\\\0"
    assert sketch(variables["record"].initializer) == [[1, 2], [1, "undef", 65535], [0x3FC00000] * 3, "counter"]
    assert sketch(variables["table"].initializer) == ["only through the table", ("getelementptr", "text", 2)]
    assert sketch(variables["distance"].initializer) == ("trunc", ("sub", ("ptrtoint", "text"), ("ptrtoint", "record")))
    assert (variables["elsewhere"].initializer, variables["elsewhere"].type.kind) == (None, "other")
    assert variables["empty"].initializer.kind == "zero"
    store = next(each for each in instructions_of(kernel.functions["everything"]) if each.opcode == "store")
    assert sketch(store.operands[1]) == ("getelementptr", "text", 1)


def test_equal_types_are_one_object(named):
    assert named["slot"].source_type is named["whole"].type is named["field"].source_type


FLOATS = [
    ("half", "0xH3C01", 0x3C01),
    ("bfloat", "0xR7F81", 0x7F81),
    ("float", "-2.5", 0xC0200000),
    ("float", "0x36A0000000000000", 1),  # the least subnormal
    ("float", "0x380FFFFFC0000000", 0x007FFFFF),
    ("float", "0x47EFFFFFE0000000", 0x7F7FFFFF),
    ("float", "0xFFF0000000000000", 0xFF800000),
    ("float", "0x7FF0000020000000", 0x7F800001),  # a signalling NaN
    ("float", "-0.0", 0x80000000),
    ("double", "1.0e-1", 0x3FB999999999999A),
    ("double", "0x7FF0000000000001", 0x7FF0000000000001),
    ("double", "0x1", 1),
    ("x86_fp80", "0xK3FFF8000000000000001", 0x3FFF8000000000000001),
    ("fp128", "0xL00000000000000013FFF000000000000", 0x3FFF << 112 | 1),
    ("ppc_fp128", "0xM3FF00000000000000000000000000000", 0x3FF0000000000000),
    ("i20000", "-1", 2**20000 - 1),
    ("i20000", "u0x" + "7" * 4500, int("7" * 4500, 16)),
]


def test_literals_give_their_exact_bits():
    stores = "\n".join(f"store {type} {literal}, ptr %p" for type, literal, _ in FLOATS)
    function = kernel_of(f"define void @f(ptr %p) {{\n{stores}\nret void\n}}").functions["f"]
    assert [hex(each.operands[0].bits) for each in instructions_of(function)[:-1]] == [hex(each[2]) for each in FLOATS]


def test_typed_pointers_debug_intrinsics_and_inlining():
    function = kernel_of("""
        declare void @llvm.dbg.value(metadata, metadata, metadata)
        declare void @llvm.memset.p1i8.i64(i8 addrspace(1)*, i8, i64, i1)
        define void @f(i8 addrspace(1)* %p) !dbg !4 {
          call void @llvm.dbg.value(metadata i8 addrspace(1)* %p, metadata !9, metadata !DIExpression()), !dbg !7
          call void @llvm.memset.p1i8.i64(i8 addrspace(1)* %p, i8 0, i64 4, i1 false), !dbg !8
          ret void, !dbg !7
        }
        !llvm.dbg.cu = !{!1}
        !llvm.module.flags = !{!0}
        !0 = !{i32 2, !"Debug Info Version", i32 3}
        !1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)
        !2 = !DIFile(filename: "f.cpp", directory: "/somewhere")
        !3 = !DIFile(filename: "\\E5\\BA\\93, line: 9\\1B.h", directory: "/somewhere")
        !4 = distinct !DISubprogram(name: "f", file: !2, line: 1, unit: !1, spFlags: DISPFlagDefinition)
        !5 = distinct !DISubprogram(name: "fill<a, b>", file: !3, line: 1, unit: !1, spFlags: DISPFlagDefinition)
        !6 = distinct !DILexicalBlock(scope: !5, file: !3, line: 20)
        !7 = !DILocation(line: 3, column: 4, scope: !4)
        !8 = !DILocation(line: 21, scope: !6, inlinedAt: !7)
        !9 = !DILocalVariable(name: "p", scope: !4)
    """).functions["f"]
    fill, done = instructions_of(function)
    assert (fill.operands[0].name, fill.operands[1].type.text) == ("llvm.memset.p1.i64", "ptr addrspace(1)")
    assert done.source == (SourceLine("f.cpp", 3, 4, "f"),)
    assert fill.source == (SourceLine("库, line: 9\\x1b.h", 21, 0, "fill<a, b>"), *done.source)


def test_invalid_debug_information_is_dropped_with_a_warning():
    kernel = kernel_of("""
        define void @f() !dbg !1 { ret void }
        !llvm.module.flags = !{!0}
        !0 = !{i32 2, !"Debug Info Version", i32 3}
        !1 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition)
    """)
    assert [(each.code, each.severity) for each in kernel.diagnostics] == [("llvm_warning", "warning")]


def evaluate(value):
    """The oracle for old constant expressions, with @g at 0x1234 and null at 0."""
    if value.kind != "expression":
        return 0x1234 if value.name == "g" else value.bits
    operation = value.expression
    a, b, c = [*map(evaluate, operation.operands), 0, 0][:3]
    result = {
        "and": a & b, "or": a | b, "shl": a << b % 64, "lshr": a >> b % 64, "mul": a * b, "add": a + b,
        "icmp": {"ne": a != b, "ugt": a > b}.get(operation.predicate), "select": b if a else c,
        "sext": a - (a >> operation.operands[0].type.bits - 1 << operation.operands[0].type.bits),
    }.get(operation.opcode, a)  # fmt: skip
    return result & ((1 << value.type.bits) - 1)


def test_constant_expressions_that_llvm_has_dropped_keep_their_meaning():
    address = "i64 ptrtoint (i32* @g to i64)"
    expressions = {
        f"i64 and ({address}, i64 -16)": 0x1230,
        f"i64 add (i64 shl nuw ({address}, ; a comment (\n i64 4), i64 1)": 0x12341,
        f"i64 or (i64 lshr exact ({address}, i64 2), i64 mul (i64 3, i64 65536))": 0x3048D,
        "i64 and (i64 0, i64 0)": 0,
        f"i8 trunc (i64 lshr ({address}, i64 8) to i8)": 0x12,
        "i32 zext (i1 icmp ne (i32* @g, i32* null) to i32)": 1,
        f"i16 sext (i1 icmp ugt ({address}, i64 1) to i16)": 0xFFFF,
        f"i32* select (i1 icmp ugt ({address}, i64 1), i32* @g, i32* null)": 0x1234,
        f"i8 addrspace(1)* inttoptr (i64 and ({address}, i64 255) to i8 addrspace(1)*)": 0x34,
    }
    stores = "\n".join(f"store {each}, ptr @h" for each in expressions)
    text = f'@g = global i32 0\n@h = global i64 or ({address}, i64 1), section "and (i64"\n'
    kernel = kernel_of(f"{text}define void @f() {{\n{stores}\nret void\n}}")
    values = [each.operands[0] for each in instructions_of(kernel.functions["f"])[:-1]]
    assert [evaluate(value) for value in values] == list(expressions.values())
    assert set(kernel.globals) == {"g", "h"}
    assert evaluate(kernel.globals["h"].initializer) == 0x1235


def test_a_vtable_pointer_as_llvm_15_writes_it():
    kernel = kernel_of("""
        @vtable = constant { [3 x ptr] } zeroinitializer
        define ptr @f() { ret ptr getelementptr inbounds ({ [3 x ptr] }, ptr @vtable, i32 0, inrange i32 0, i32 2) }
    """)
    assert sketch(instructions_of(kernel.functions["f"])[0].operands[0]) == ("getelementptr", "vtable", 0, 0, 2)


def test_a_dropped_expression_on_vectors_is_refused_with_its_line():
    with pytest.raises(InputError, match=r"(?s)test.ll:2:.*no longer supported.*as bitcode"):
        module_of("\n@v = global <1 x i8> and (<1 x i8> <i8 1>, <1 x i8> <i8 3>)\ndefine void @f() { ret void }")
