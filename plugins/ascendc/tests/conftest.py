import json

import pytest

import clt_core


@pytest.fixture
def execute(tmp_path):
    """Runs a kernel `uint64_t k(GM_ADDR input, GM_ADDR output)` with this body, as a case's source artifact."""

    def execute(chip, body, *, check=False, optimize=2, prelude="", **case):
        (tmp_path / "k.cpp").write_text(
            f'#include "kernel_operator.h"\nusing namespace AscendC;\n{prelude}\n'
            f'extern "C" __global__ __aicore__ uint64_t k(GM_ADDR input, GM_ADDR output) {{\n{body}\n}}\n'
        )
        case = {
            "artifact": "k.cpp",
            "dialect": f"ascend-dav-{chip}-vec/v1",
            "compile": {"optimize": optimize},
            "ranks": 1,
            "regions": {"input": {"size": 4096, "init": "input"}, "output": {"size": 4096, "init": "zeros"}},
            "args": [{"address": "input"}, {"address": "output"}],
            **case,
        }
        (tmp_path / "case.yaml").write_text(json.dumps(case))
        return (clt_core.check if check else clt_core.run)(tmp_path / "case.yaml").summary

    return execute
