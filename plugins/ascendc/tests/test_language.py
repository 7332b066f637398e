"""Files as their authors write them: host code, launches, template entries, an operator's build, and gaps."""

import json
import re

import pytest

import clt_core
from clt_ascendc import compile_source
from clt_ascendc.case_compiler import compile_for_case
from clt_ascendc.compiler import Options, build
from clt_core.plugin import InputError

API = '#include "kernel_operator.h"\nusing namespace AscendC;\n'


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "k.asc").write_text(text, encoding="utf-8")
        return tmp_path / "k.asc"

    return write


@pytest.fixture
def run(write):
    def run(text, *, check=False, chip="910B", **case):
        path = write(API + text).with_name("case.yaml")
        path.write_text(json.dumps({"artifact": "k.asc", "dialect": chip, "ranks": 1, "args": [], **case}))
        return (clt_core.check if check else clt_core.run)(path).summary

    return run


def kernels(source, **options):
    ir = compile_for_case(source, "ascend-dav-c220-vec/v1", options)
    return sorted(name.strip('"') for name in re.findall(r'!\{ptr @(.*), !"kernel"', ir))


HOST_PROGRAM = r"""
#include <iostream>
#include <vector>
#include <sys/mman.h>
#include <torch/extension.h>
#include "acl/acl.h"
using namespace std::chrono;

constexpr int Scale(int x) { return 3 * x; }
struct Shared { int offset = 4; void Print() { std::cout << offset << '}'; } };
enum { BONUS = 100 };
static std::vector<int> total{1, 2};
struct Logger { std::string name; Logger(std::string given) : name{given} {} };
int Width(int) { return 1; }
__aicore__ inline int64_t Width(int) { return 20; }
inline int Unmarked() { return 1000; }
int Ceil(int, int) { return -1; }

extern "C" __global__ __aicore__ int64_t k() {
  const int total = Scale(2) + Shared().offset + BONUS;
  return total + Width(0) + Unmarked() + Ceil(9000, 3);
}

TEST(Suite, Name) { EXPECT_EQ(R"x(}{")x", 1'000); }
int main() try { aclrtStream stream; k<<<1, nullptr, stream>>>(); } catch (...) { return 1; }
"""


def test_host_code_shares_the_file(run):
    assert run(HOST_PROGRAM).returned == 6 + 4 + 100 + 20 + 1000 + 3000


def test_a_name_on_both_sides_needs_no_launch(run):
    source = "int f();\ninline [host, aicore] long f() { return 7; }\n__global__ long k() { return f(); }"
    assert run(source).returned == 7


@pytest.mark.parametrize("place", ["return typo;", "return Helper();"])
def test_an_error_in_device_code_is_not_taken_for_host_code(write, place):
    text = f"constexpr int Helper() {{ return typo; }}\n__global__ int k() {{ {place} }}\nvoid h() {{ k<<<1>>>(); }}"
    with pytest.raises(InputError, match=r"k\.asc:[12]:\d+: error: use of undeclared identifier 'typo'"):
        compile_source(write(text), "c220")


TEMPLATES = """
namespace ops {
template <class T, int N> __global__ __aicore__ int k() { return sizeof(T) * N; }
}
constexpr int WIDE = 8;
template <class T> void Launch(std::string name, void *stream) {
  std::cout << name;
  constexpr int HALF = WIDE / 2;
  const int runtime = name.size();
  if constexpr (sizeof(T) == 2) {
    ops::k<T, HALF><<<runtime, nullptr, stream>>>();
  } else
    for (int i = 0; i < 2; ++i) ops::k<T, (HALF > 2)><<<1, nullptr, stream>>>();
}
template void Launch<half>(std::string, void *);
int main(int count, char **) {
  switch (count) {
    case 1: Launch<float>("a", nullptr); break;
    default: { using Wide = int64_t; ops::k<Wide, WIDE><<<1>>>(); }
  }
}
"""


def test_launches_say_which_instances_there_are(write):
    assert kernels(write(API + TEMPLATES)) == ["k<_Float16, 4>", "k<float, 1>", "k<long, 8>"]


def test_an_entry_names_any_instance(run):
    assert run(TEMPLATES, entry="k<int16_t,  WIDE + 1>").returned == 18


def test_instances_of_two_sources_are_linked(run, tmp_path):
    (tmp_path / "other.cpp").write_text("template <int N> __global__ int other() { return N; }")
    (tmp_path / "unused.cpp").write_text("template <int N> __global__ int unused() { return N; }")
    files = ["unused.cpp", "k.asc", "other.cpp"]
    summary = run(
        "__global__ int abs() { return 8; }", artifact=files, launches=[{"entry": "abs"}, {"entry": "other<8>"}]
    )
    assert (summary.launches, summary.ok) == (2, True)


def test_only_the_entry_is_built(write):
    source = write("__global__ void a() {}\n__global__ void b() {\n#pragma unroll\nnot even C++; }")
    assert kernels(source, entries=["a"]) == ["a"]


def test_a_mangled_entry_still_works(run):
    assert run("__global__ int a() { return 1; }\n__global__ int b() { return 2; }", entry="_Z1bv").returned == 2


def test_a_template_with_no_instance_is_pointed_out(write):
    compiled = build(write("template <int N> __global__ void k() {}"), "c220", Options())
    assert "k<...>" in compiled.warnings[0]


OPERATOR = """
#include "ascendc/host_api/tiling/template_argument.h"
#include "adv_api/hccl/hccl.h"
namespace Keys {
ASCENDC_TPL_ARGS_DECL(Op, ASCENDC_TPL_BOOL_DECL(FLAG, 0, 1), ASCENDC_TPL_DATATYPE_DECL(T, C_DT_INT8, C_DT_INT64),
                      ASCENDC_TPL_UINT_DECL(MODE, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_MIX, 1, 10, 12, 70, 50), );
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(FLAG, 0)), );
}
template <bool FLAG, typename T, int MODE> __global__ int op() { return FLAG * 1000 + sizeof(T) * 100 + MODE; }
"""


@pytest.mark.parametrize(("key", "returned"), [(1 | 9 << 1 | 1 << 9, 1811), (2 << 1 | 4 << 9, 150)])
def test_a_tiling_key_picks_the_instance(run, key, returned):
    assert run(OPERATOR, compile={"tiling_key": key}).returned == returned


@pytest.mark.parametrize("key", [2 << 1 | 5 << 9, 2 << 1 | 1 << 13])
def test_a_tiling_key_outside_the_declaration_is_refused(run, key):
    with pytest.raises(InputError, match="the tiling key does not encode"):
        run(OPERATOR, compile={"tiling_key": key})


BY_KEY = """
struct Tiling { uint32_t rows, columns; };
extern "C" __global__ __aicore__ uint64_t op(GM_ADDR tilingData) {
  REGISTER_TILING_DEFAULT(Tiling);
  GET_TILING_DATA(tiling, tilingData);
  GET_TILING_DATA_MEMBER(Tiling, columns, columns, tilingData);
  if (TILING_KEY_IS(7)) return tiling.rows * columns + *(__gm__ uint64_t *)GetHcclContext<1>();
  return 0;
}
"""
TABLES = {
    "tiling": {"init": {"struct": [{"u32": 3}, {"u32": 5}]}},
    "first": {"init": {"struct": [{"u64": 100}]}},
    "second": {"init": {"struct": [{"u64": 200}]}},
}


@pytest.mark.parametrize(("chip", "base"), [("c220", [0]), ("Ascend950PR", [])])
def test_an_operator_gets_its_contexts_and_tiling(run, chip, base):
    args = [*base, {"address": "first"}, {"address": "second"}, {"address": "tiling"}]
    summary = run(BY_KEY, chip=chip, regions=TABLES, args=args, compile={"tiling_key": 7, "hccl_groups": 2})
    assert summary.returned == 215


def test_an_operator_with_no_group_keeps_its_own_parameters(run):
    source = 'extern "C" __global__ __aicore__ uint64_t op(uint64_t number) { return number + 1; }'
    assert run(source, chip="c310", args=[4], compile={"hccl_groups": 0}).returned == 5


def test_each_kernel_is_built_with_the_options_of_its_launch(run):
    source = "template <int n> __global__ __aicore__ uint64_t k() { return n * FACTOR; }"
    launches = [{"entry": "k<1>"}, {"entry": "k<2>"}]
    summary = run(source, launches=launches, compile={"define": {"FACTOR": "${10 * operation}"}})
    assert summary.returned == 2 * 20


def test_a_source_without_the_template_that_is_launched_says_so(run):
    with pytest.raises(InputError, match=r"k\.asc: has no kernel other<1>"):
        run("template <int n> __global__ __aicore__ void k() {}", entry="other<1>")


def test_a_kernel_that_selects_no_code_is_wrong_with_a_hint(run):
    regions = {"input": {"size": 32, "init": "input"}, "output": {"size": 32}}
    expect = {"collective": "allgather", "input": "input", "output": "output", "size": 32}
    source = "template <int chip> __global__ __aicore__ void k() {}"
    (found,) = run(source, entry="k<1>", regions=regions, expect=expect).diagnostics
    assert found.code == "wrong_result"
    assert "builds an empty kernel" in found.hint


def test_a_float_sum_by_count_is_ready_for_the_scalar_pipe(run):
    source = """extern "C" __global__ __aicore__ uint64_t sum() {
      LocalMemAllocator<> memory;
      const LocalTensor<float> terms = memory.Alloc<float>(8), total = memory.Alloc<float>(8);
      Duplicate(terms, 2.0f, 8);
      PipeBarrier<PIPE_V>();
      ReduceSum(total, terms, total, 8);
      return int32_t(total.GetValue(0));
    }"""
    summary = run(source, chip="c310")
    assert summary.returned == 16
    assert not summary.diagnostics


@pytest.mark.parametrize(("options", "named"), [({}, "tiling_key"), ({"tiling_key": 7}, "hccl_groups")])
def test_an_operator_without_them_says_which_option(run, options, named):
    (found,) = run(BY_KEY, regions=TABLES, args=[{"address": "tiling"}], compile=options).diagnostics
    assert found.code == "not_implemented"
    assert named in found.message


def test_a_misspelt_option_is_refused_with_the_nearest(run):
    with pytest.raises(InputError, match=r"no compile option 'tilingkey'.*tiling_key"):
        run(OPERATOR, compile={"tilingkey": 1})


def test_a_misspelt_option_is_refused_even_if_nothing_is_compiled(tmp_path):
    (tmp_path / "k.ll").write_text("define void @k() {\n  ret void\n}\n")
    (tmp_path / "case.yaml").write_text("artifact: k.ll\ndialect: c220\nranks: 1\nargs: []\ncompile: {optimise: 1}\n")
    with pytest.raises(InputError, match=r"case.yaml:5: .*no compile option 'optimise'.*optimize"):
        clt_core.run(tmp_path / "case.yaml")


GAPS = """
template <class T> struct Op {
  __aicore__ int Run(int path) {
    LocalTensor<T> a;
    switch (path) {
      case 1:
        SoftMaxTiling tiling;
        tiling.rows = 1;
        return 1;
      case 2:
        if (path > 2) AscendC::Mmad<T, true>(a, {1, 2}); else return 2;
    }
    if (path == 3) GetTPipePtr()->InitSpmBuffer(1);
    if (path == 4) SyncAll<false>();
    return 5;
  }
};
__global__ int k(int path) { return Op<float>().Run(path); }
"""


@pytest.mark.parametrize(("path", "result"), [(1, "SoftMaxTiling"), (2, 2), (3, "InitSpm"), (4, "SyncAll"), (5, 5)])
def test_what_is_not_implemented_fails_by_name_if_reached(run, path, result):
    summary = run(GAPS, args=[path])
    if isinstance(result, int):
        assert (summary.returned, summary.ok) == (result, True)
    else:
        (found,) = summary.diagnostics
        assert (found.code, summary.ok) == ("not_implemented", False)
        assert result in found.message


@pytest.mark.parametrize(("mark", "runs"), [("__mix__(0, 1)", True), ("__mix__(1, 2)", False), ("__cube__", False)])
def test_a_kernel_with_cube_cores_does_not_run_as_half_of_itself(run, mark, runs):
    summary = run(f"__global__ {mark} void k() {{}}", chip=950)
    assert [found.code for found in summary.diagnostics] == ["not_implemented"] * (not runs)


def test_local_arrays_and_the_pipe_do_not_overlap(run):
    source = """
    struct Record { uint8_t tag; uint64_t value; };
    __aicore__ inline uint64_t Inner() { __ubuf__ Record records[5]; return uint64_t(records); }
    __global__ uint64_t k() {
      __ubuf__ half first[3][11];
      __ubuf__ half *pointer = first[0];
      TPipe pipe;
      TBuf<> rest;
      pipe.InitBuffer(rest, 32);
      const uint64_t a = uint64_t(pointer), b = Inner();
      return (a < b ? b - a : a - b) * 1000 + rest.Get<half>().GetPhyAddr();
    }"""
    assert run(source).returned == 96 * 1000 + 192  # 66 and 80 bytes, each rounded up to three blocks


def test_nothing_in_the_working_folder_is_imported(write, tmp_path, monkeypatch):
    (tmp_path / "ziglang.py").write_text("open('RAN', 'w')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLT_CLANG", "zig")
    assert "ret i32 41" in compile_source(write("int k() { return 41; }"), "c220")
    assert not (tmp_path / "RAN").exists()


def test_a_folder_with_any_name_holds_host_code(tmp_path):
    source = tmp_path / "算子 \\1" / "k.cpp"
    source.parent.mkdir()
    source.write_text(API + HOST_PROGRAM)
    assert kernels(source) == ["k"]


def test_one_letter_macros_do_not_reach_the_api(run):
    assert run("__global__ int k() { return B * sizeof(T); }", compile={"define": ["B=3", "T=half"]}).returned == 6


def test_a_const_struct_binds_to_names(run):
    source = "struct P { int a, b; };\n__global__ int k() { const auto [a, b] = P{2, 3}; return a * b; }"
    assert run(source).returned == 6


def tree(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / next(iter(files))


OPERATORS = {
    "combine/op_kernel/k.cpp": '#include "new/k.h"\n#include "../common/b.h"\nint k() { return A + B; }',
    "combine/op_kernel/new/k.h": '#include "../../dispatch/a.h"',
    "dispatch/op_kernel/a.h": "constexpr int A = 40;",
    "dispatch/tests/a.h": "constexpr int A = 0;",
    "common/inc/kernel/b.h": "constexpr int B = 2;",
}


def test_an_operator_finds_its_neighbours_by_their_installed_names(tmp_path):
    ir = compile_source(tree(tmp_path, OPERATORS), "c220", debug=True)
    assert "ret i32 42" in ir
    assert str(tmp_path) not in ir


def test_a_neighbours_header_is_not_guessed(tmp_path):
    with pytest.raises(InputError, match=r"common/b\.h is not among"):
        compile_source(tree(tmp_path, OPERATORS | {"common/old/b.h": ""}), "c220")


def test_a_header_may_use_a_type_of_a_later_one(tmp_path):
    files = {
        "k.cpp": '#include "use.h"\n#include "type.h"\nint k() { return Rank({7}); }',
        "use.h": "inline int Rank(Context context) { return context.rank; }",
        "type.h": "#pragma once\nstruct Context { int rank; };",
    }
    compiled = build(tree(tmp_path, files), "c220", Options())
    assert "ret i32 7" in compiled.ir
    assert "CLT read type.h first" in compiled.warnings[0]
    with pytest.raises(InputError, match=r"use\.h:1:\d+: error: unknown type name 'Context'"):
        compile_source(tree(tmp_path, files | {"type.h": "struct Context { int rank; };"}), "c220")


CUBE_VARIANT = """
#include "lib/matmul_intf.h"
#include "op_kernel/math_util.h"
using AscendC::Nd2NzParams;
namespace variants {
using namespace matmul;
struct CubeTiling { int rows; SoftMaxTiling softmax; };
template <class T> struct Fused { __aicore__ int Init(); CubeTiling tiling; };
template <class T> __aicore__ int Fused<T>::Init() { return tiling.rows; }
struct Plain { __aicore__ int Init(); };
__aicore__ int Plain::Init() { return CeilDiv(9, 2) + Ops::Base::CeilAlign(9, 10); }
__aicore__ inline int Rearrange(const Nd2NzParams &) { return 1; }
__aicore__ inline int Rearrange(long) { return 2; }
}
__global__ int k(int path) {
  if (path == 1) return variants::Fused<half>().Init();
  if (path == 2) return variants::Rearrange({});
  return variants::Plain().Init();
}
"""


def test_a_declaration_with_a_missing_type_stops_only_its_users(run):
    assert run(CUBE_VARIANT, args=[0]).returned == 15
    for path, name in [(1, "SoftMaxTiling"), (2, "Nd2NzParams")]:
        (found,) = run(CUBE_VARIANT, args=[path]).diagnostics
        assert (found.code, name in found.message) == ("not_implemented", True)


def test_a_specialisation_needs_no_mark(run):
    source = """
    template <class T> __aicore__ int Width() { return 1; }
    template <> int Width<half>() { return 2; }
    __global__ int k() { return Width<half>(); }
    int main() { k<<<1>>>(); }"""
    assert run(source).returned == 2


def test_an_initialiser_that_would_not_run_is_refused(run):
    with pytest.raises(InputError, match=r"(?s)initialiser of a global.*k\.asc:3:"):
        run("long cores = GetBlockNum();\n__global__ long k() { return cores; }")


def test_a_function_that_ends_without_its_result_stops_the_core(run):
    source = "int Pick(int x) { if (x) return 7; }\n__global__ int k(int x) { return Pick(x); }"
    assert run(source, args=[1]).returned == 7
    assert not run(source, args=[0]).ok


def test_a_file_that_would_do_nothing_is_pointed_out(write):
    source = write(API + BY_KEY)
    assert build(source, "c220", Options(tiling_key=7)).warnings == ()
    assert build(source, "c220", Options(tiling_key=8)).warnings[0].endswith("no tiling key 8, only 7")
    guarded = write("#ifdef __DAV_C310__\n__global__ void k() {}\n#endif")
    assert "no device code" in build(guarded, "c220", Options()).warnings[0]


@pytest.mark.parametrize(
    ("fields", "values", "total"),
    [
        ("uint32_t a, b, c;", [{"u32": 1}, {"u32": 20}, {"u32": 300}], "t.a + t.b + t.c"),
        ("float a, b; uint16_t c;", [{"f32": 1}, {"f32": 20}, {"u16": 300}], "t.a + t.b + t.c"),
        ("__gm__ uint64_t *a; int32_t b;", [{"address": "first"}, {"i32": 221}], "*t.a + t.b"),
    ],
)
def test_a_small_struct_is_one_argument(run, fields, values, total):
    source = f"struct Tiling {{ {fields} }};\n__global__ int k(Tiling t, int more) {{ return {total} + more; }}"
    assert run(source, regions=TABLES, args=[{"struct": values}, 4000]).returned == 4321
    with pytest.raises(InputError, match="takes 3 arguments"):
        run(source, regions=TABLES, args=[{"struct": [{"u32": 1}]}, 4000])
