import json
import os
from pathlib import Path

import jsonschema
import pytest
import typer
from typer.testing import CliRunner

from clt_core.cli.inspect import inspect
from clt_core.errors import InputError
from clt_core.overview import inspect_module
from clt_core.store.schema import generated_schemas

MODULE = """
    %options = type { i32, i64 }
    declare void @llvm.hivm.BARRIER(i64)
    declare void @llvm.hivm.SET.CTRL(float)
    declare void @llvm.hivm.INVENTED()
    declare void @llvm.hivm.GET.BUF.mode(i64, i64, i64)
    declare i64 @llvm.umin.i64(i64, i64)
    declare void @elsewhere()
    define internal void @"fence\\1B[2J"() {
      call void @llvm.hivm.BARRIER(i64 6)
      call void @llvm.hivm.BARRIER(i64 6)
      ret void
    }
    define void @good(ptr addrspace(1) %data, ptr byval(%options) %options) "target-cpu"="dav-c220-vec" {
      call void @"fence\\1B[2J"()
      %least = call i64 @llvm.umin.i64(i64 1, i64 2)
      ret void
    }
    define void @bad() "target-cpu"="dav-c220-vec" {
      call void @llvm.hivm.BARRIER(i64 6)
      call void @llvm.hivm.SET.CTRL(float 0.0)
      call void @llvm.hivm.INVENTED()
      call void @llvm.hivm.GET.BUF.mode(i64 4, i64 0, i64 0)
      call void @elsewhere()
      ret void
    }
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "k.ll").write_text(MODULE)
    return tmp_path / "k.ll"


def command(*arguments):
    app = typer.Typer()
    app.command()(inspect)
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False).stdout


def test_the_whole_module(path):
    overview = inspect_module(path)
    good, bad = overview.entries
    assert [(each.name, each.type, each.size, each.by_value) for each in good.arguments] == [
        ("data", "ptr addrspace(1)", 8, False), ("options", "%options", 16, True),
    ]  # fmt: skip
    assert (good.dialects, good.uncovered) == (("ascend-dav-c220-vec/v1",), ())
    assert overview.call_graph == {"fence\\1B[2J": (), "good": ("fence\\1B[2J",), "bad": ()}
    assert (overview.intrinsics[0].name, overview.intrinsics[0].call_sites) == ("llvm.hivm.BARRIER", 3)
    assert set(bad.uncovered) == set(overview.uncovered)
    reasons = {
        "elsewhere": "link its module",
        "llvm.hivm.GET.BUF.mode": "only for ascend-dav-c310-vec/v1",
        "llvm.hivm.INVENTED": "no selector",
        "llvm.hivm.SET.CTRL": "declared as `void (float)`",
    }
    assert overview.uncovered.keys() == reasons.keys()
    assert all(reason in overview.uncovered[name] for name, reason in reasons.items())


def test_one_entry_as_json(path):
    document = json.loads(command(path, "--entry", "good", "--json"))
    jsonschema.validate(document, generated_schemas()["inspection.schema.json"])
    assert {use["name"]: use["call_sites"] for use in document["intrinsics"]} == {
        "llvm.hivm.BARRIER": 2, "llvm.umin.i64": 1,
    }  # fmt: skip
    assert document["uncovered"] == {}
    with pytest.raises(InputError, match="Did you mean good"):
        command(path, "--entry", "god")


def test_the_text_is_safe_and_long_lists_are_shortened(path):
    shown = command(path)
    assert "%options options (by value, 16 bytes)" in shown
    assert "llvm.hivm.INVENTED: no selector matches" in shown
    assert "\x1b" not in shown
    path.write_text("".join(f"define void @entry{at}() {{ ret void }}\n" for at in range(100)))
    assert "entry99" not in command(path)
    assert "entry99" in command(path, "--all")


@pytest.mark.vendor
def test_the_vendors_c220_library():
    path = Path(os.environ["CLT_VENDOR_BITCODE"], "meta_op.aiv.c220.bc")
    overview = inspect_module(path, entry="_mlir_ciface_load_gm_to_ubuf_1d_float")
    assert any(use.name.startswith("llvm.hivm.MOV.OUT.TO.UB") for use in overview.intrinsics)
    assert len(inspect_module(path).entries) > 1000
