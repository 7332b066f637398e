"""`clt compile` and `compile_source`: what the IR holds, which clang is used, and what errors say."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from clt_ascendc import clang, compile_source
from clt_ascendc.case_compiler import compile_for_case
from clt_core.plugin import InputError

KERNEL = """#include "kernel_operator.h"
using namespace AscendC;
struct Counts { uint64_t of[32]; };
extern "C" __aicore__ void helper() { PipeBarrier<PIPE_ALL>(); }
extern "C" __global__ __aicore__ void entry(GM_ADDR to, Counts counts, bool twice) {
  GlobalTensor<half> global;
  global.SetGlobalBuffer((__gm__ half *)to);
  const LocalTensor<half> local(TPosition::VECCALC, 0, 64);
  Duplicate(local, 1.5, 64);
  DataCopy(global, local, counts.of[twice]);
}
"""


@pytest.fixture
def source(tmp_path):
    (tmp_path / "k.cpp").write_text(KERNEL)
    return tmp_path / "k.cpp"


def clt(*arguments, cwd):
    command = [sys.executable, "-c", "from clt_core.cli.main import main; main()", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("compiler", ["zig", *filter(shutil.which, ["clang-17", "clang-19"])])
@pytest.mark.parametrize(("chip", "level"), [("c220", 0), ("c310", 2)])
def test_the_module_describes_itself(source, chip, level, compiler, monkeypatch):
    monkeypatch.setenv("CLT_CLANG", compiler)
    ir = compile_source(source, chip, optimize=level, debug=True)
    assert set(re.findall(r'"target-cpu"="([^"]*)"', ir)) == {f"dav-{chip}-vec"}
    assert re.findall(r'!\{ptr @(\w+), !"kernel", i32 1\}', ir) == ["entry"]
    assert re.search(rf'!"clt-route: clt compile \(clang [\d.]+, -O{level}', ir)
    assert "byval(%struct.Counts)" in ir
    assert {"k.cpp", "ascendc/basic/data_copy.h"} <= set(re.findall(r'!DIFile\(filename: "([^"]*)"', ir))
    assert '"/' not in ir


def test_the_command_takes_a_compilers_options(tmp_path):
    (tmp_path / "headers").mkdir()
    (tmp_path / "headers" / "a.h").write_text("inline int a() { return 40000; }\n")
    (tmp_path / "first.h").write_text("#define C 5\n")
    (tmp_path / "k.h").write_text('#include "a.h"\nextern "C" __global__ int k() { return a() + (B + C); }\n')
    options = ["--chip", "c220", "-Iheaders", "-D", "B=300", "--include", "first.h"]
    assert clt("compile", "k.h", *options, cwd=tmp_path).returncode == 0
    assert "ret i32 40305" in (tmp_path / "k.ll").read_text()
    assert clt("compile", "k.h", *options, "-O0", "-g", "-o", "new/k0.ll", cwd=tmp_path).returncode == 0
    unoptimised = (tmp_path / "new" / "k0.ll").read_text()
    assert "ret i32 40000" in unoptimised
    assert 'filename: "headers/a.h"' in unoptimised


def test_the_command_builds_the_entries_that_it_is_given(tmp_path):
    (tmp_path / "k.cpp").write_text("template <int N> __global__ int k() { return N; }\n")
    done = clt("compile", "k.cpp", "--chip", "Ascend910B3", "--entry", "k<42>", "-o", "-", cwd=tmp_path)
    assert re.search(r'@"k<42>"\(\).*\s+entry:\s+ret i32 42', done.stdout)
    done = clt("compile", "k.cpp", "--chip", "950", "--entry", "other", cwd=tmp_path)
    assert (done.returncode, "has no kernel 'other'" in done.stderr) == (2, True)


def test_init_and_inspect_take_source_and_keep_its_names(tmp_path):
    (tmp_path / "k.cpp").write_text("__global__ void gather(GM_ADDR peerFlags, COUNT rankId) {}\n")
    options = ["k.cpp", "--chip", "910c", "-D", "COUNT=uint32_t"]
    assert "i32 rankId" in clt("inspect", *options, cwd=tmp_path).stdout
    assert clt("init", *options, cwd=tmp_path).returncode == 0
    case = (tmp_path / "case.yaml").read_text()
    assert "entry: gather\n" in case
    assert "- {address: peerFlags}" in case
    (tmp_path / "case.yaml").write_text(case.replace("{size: FILL_IN, init: FILL_IN}", "{size: 8}"))
    assert clt("run", "case.yaml", cwd=tmp_path).returncode == 0


def test_a_failure_leaves_the_old_output(tmp_path):
    (tmp_path / "k.cpp").write_text("void k() { nonsense; }\n")
    (tmp_path / "k.ll").write_text("old")
    done = clt("compile", "k.cpp", "--chip", "c310", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "k.ll").read_text()) == (2, "old")
    assert "k.cpp:1:12" in done.stderr
    assert "Traceback" not in done.stderr


def test_printf_is_dropped_with_one_warning(tmp_path):
    (tmp_path / "k.cpp").write_text(
        '#include "kernel_operator.h"\nvoid k() { AscendC::PRINTF("a"); AscendC::PRINTF("%d", 1); }'
    )
    done = clt("compile", "k.cpp", "--chip", "c220", "-o", "-", cwd=tmp_path)
    assert done.returncode == 0
    assert "define " in done.stdout
    assert re.fullmatch(r".*k\.cpp:2:\d+: warning: PRINTF prints nothing.*\(2 times\)\n", done.stderr)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("void k(LocalTensor<float> a) { Frobnicate(a, a); }", "declares Frobnicate"),
        ("void k(LocalTensor<float> a) { AscendC::Frobnicate(a, a, 8); }", "declares Frobnicate"),
        ("void k(TPipe &pipe) { pipe.Frobnicate(1); }", "declares Frobnicate"),
        ("void k(LocalTensor<float> a) { DataCopy(a, 8); }", "no form of DataCopy"),
        ('#include "mine/absent.h"', "mine/absent.h is not among CLT's headers"),
        ("struct Mine {}; int k(Mine mine) { return mine.typo; }", "does not compile"),
    ],
)
def test_the_first_line_of_an_error_names_what_is_missing(tmp_path, line, named):
    (tmp_path / "k.cpp").write_text(f'#include "kernel_operator.h"\nusing namespace AscendC;\n{line}\n')
    with pytest.raises(InputError) as error:
        compile_source(tmp_path / "k.cpp", "c220")
    assert named in str(error.value).splitlines()[0]
    assert "k.cpp:3:" in str(error.value)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"include": ["nowhere"]}, "nowhere: no such folder"),
        ({"force_include": "nowhere.h"}, "nowhere.h: no such file"),
        ({"define": ["1X"]}, "write NAME or NAME=VALUE"),
        ({"define": [1]}, "write a list of strings"),
        ({"optimize": 7}, "no optimisation level 7"),
        ({"optimize": "fast"}, "choose 0, 1, 2 or 3"),
        ({"debug": "maybe"}, "write true or false"),
        ({"optimise": 2}, "no compile option 'optimise'"),
    ],
)
def test_bad_options_are_refused(source, options, said):
    with pytest.raises(InputError, match=said):
        compile_for_case(source, "ascend-dav-c220-vec/v1", options)


@pytest.mark.parametrize(("line", "error"), [("int k = typo;", "'typo'"), ("void k() { register int a; }", "register")])
def test_warnings_do_not_bury_an_error(tmp_path, line, error):
    noisy = 'AscendC::PRINTF("a");' * 50
    (tmp_path / "k.cpp").write_text(f'#include "kernel_operator.h"\nvoid noisy() {{ {noisy} }}\n{line}\n')
    with pytest.raises(InputError, match=f"error: .*{error}") as raised:
        compile_source(tmp_path / "k.cpp", "c220")
    assert "warning" not in str(raised.value).replace(str(tmp_path), "")


def test_an_unknown_chip_is_refused(source):
    with pytest.raises(InputError, match=r"choose c220 .*910B.* or c310"):
        compile_source(source, "c100")
    with pytest.raises(InputError, match="cannot tell which chip"):
        compile_for_case(source, "toy/v1", {})


def test_the_cache_is_used_until_a_header_changes(tmp_path, monkeypatch):
    (tmp_path / "k.cpp").write_text('#include "value.h"\nint k() { return VALUE; }\n')
    monkeypatch.setenv("CLT_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("CLT_NO_CACHE", raising=False)
    compilations = []
    run = clang.Clang.run
    monkeypatch.setattr(clang.Clang, "run", lambda *given: compilations.append("-S" in given[1]) or run(*given))

    def compiled(value):
        (tmp_path / "value.h").write_text(f"#define VALUE {value}\n")
        assert f"ret i32 {value}" in compile_source(tmp_path / "k.cpp", "c220")
        return sum(compilations)

    assert [compiled(1), compiled(1), compiled(2)] == [1, 1, 2]
    for entry in (tmp_path / "cache").rglob("*.entry"):
        entry.write_bytes(entry.read_bytes()[:20])
    assert compiled(2) == 3
    monkeypatch.setenv("CLT_NO_CACHE", "1")
    assert compiled(2) == 4


@pytest.mark.skipif(os.name != "posix", reason="the stand-in compilers are shell scripts")
def test_the_choice_of_clang(tmp_path, monkeypatch):
    def install(name, version):
        (tmp_path / name).write_text(f"#!/bin/sh\necho 'Some clang version {version}'\n")
        (tmp_path / name).chmod(0o755)

    monkeypatch.delenv("CLT_CLANG", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    install("clang", "14.0.6")
    assert clang.find_clang().command == clang.zig_clang().command
    install("clang-17", "17.0.1")
    install("clang-18", "18.1.8")
    assert clang.find_clang().version == "18.1.8"
    monkeypatch.setenv("CLT_CLANG", "clang-17")
    assert clang.find_clang().version == "17.0.1"
    for chosen, said in ((str(tmp_path / "clang"), "name clang 17 or newer"), ("absent", "does not run as a clang")):
        monkeypatch.setenv("CLT_CLANG", chosen)
        with pytest.raises(InputError, match=said):
            clang.find_clang()


def test_precompiled_headers_change_nothing(tmp_path, monkeypatch):
    source = tmp_path / "k.cpp"
    source.write_text('#include "kernel_operator.h"\n__global__ long k() { return AscendC::GetBlockIdx(); }')
    monkeypatch.setenv("CLT_NO_CACHE", "1")
    precompiled = compile_source(source, "c220", debug=True)
    monkeypatch.setattr("clt_ascendc.precompiled._WORTHWHILE", 1 << 40)
    assert compile_source(source, "c220", debug=True) == precompiled
