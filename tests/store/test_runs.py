import hashlib
import json
import shutil
import tracemalloc
from array import array
from importlib import resources
from pathlib import Path

import attrs
import jsonschema
import pytest
from support.stored_runs import rewrite, sample_parts, sample_run

from clt_core.errors import InputError
from clt_core.ir.request_flow import FlowEdge, FlowNode
from clt_core.ir.run import PARTS
from clt_core.ir.table import Table
from clt_core.store import formats
from clt_core.store.runs import load_run, write_run
from clt_core.store.schema import generated_schemas
from clt_core.store.summary import summary_json

SAVED = Path(__file__).parent / "saved"


@pytest.fixture
def folder(tmp_path):
    write_run(sample_run(), tmp_path / "run")
    return tmp_path / "run"


def everything(run):
    return {name: getattr(run, name) for name in ("summary", *PARTS)}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("compress", [False, True])
def test_a_run_loads_back_equal_and_writes_the_same_bytes_again(tmp_path, compress):
    write_run(sample_run(), tmp_path / "a", compress=compress)
    loaded = load_run(tmp_path / "a")
    assert everything(loaded) == sample_parts()
    assert [type(wait.refreshed) for wait in loaded.trace.waits] == [bool] * 4
    write_run(loaded, tmp_path / "b", compress=compress)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert ("trace.json.gz" in contents(tmp_path / "a")) == compress


def test_the_summary_has_the_keys_that_scripts_rely_on(folder):
    summary = json.loads((folder / "summary.json").read_text())
    assert summary == json.loads(json.dumps(summary_json(sample_run().summary)))
    assert {"status", "ranks", "instructions", "returned", "actions", "moved_bytes", "diagnostics"} < set(summary)
    assert summary["collective"] == {"name": "allreduce", "verdict": "proved"}
    assert summary["traffic"] == [
        {"from": 0, "to": 1, "transport": "ldst", "verb": "write", "role": "payload", "requests": 1, "bytes": 256}
    ]


def test_the_kernel_text_has_each_instruction_on_its_line(folder):
    call = load_run(folder).static_kernel.functions["send"].blocks[0].instructions[1]
    assert "call void @llvm.chip.SEND" in (folder / "static_kernel.ll").read_text().split("\n")[call.line - 1]


@pytest.mark.parametrize("name", generated_schemas())
def test_the_shipped_schema_follows_the_classes(name):
    shipped = json.loads((resources.files("clt_core.schemas") / name).read_text())
    assert shipped == generated_schemas()[name], "run `python -m clt_core.store.schema`"


@pytest.mark.parametrize("format", formats.FORMATS, ids=lambda format: format.name)
def test_each_file_is_json_that_fits_its_schema(folder, format):
    schema, document = generated_schemas()[f"{format.name}.schema.json"], json.loads((folder / format.file).read_text())
    jsonschema.validate(document, schema)
    assert not jsonschema.Draft202012Validator(schema).is_valid(document | {"version": 99})


def test_a_subset_is_all_that_is_built_and_replaces_the_whole_earlier_run(folder):
    run = sample_run(trace=None, static_kernel=None)
    write_run(run, folder, ["request_flow"], compress=True)
    assert set(contents(folder)) == {"manifest.json", "summary.json", "request_flow.json.gz"}
    assert load_run(folder).request_flow == run.request_flow
    with pytest.raises(InputError, match=r"written without trace.json"):
        _ = load_run(folder).trace
    with pytest.raises(InputError, match=r"no part 'flow'.*request_flow"):
        write_run(run, folder, ["flow"])


def test_parts_load_lazily_and_never_from_a_later_run(folder):
    first = load_run(folder / "summary.json")
    (folder / "trace.json").unlink()
    assert first.bound_case.ranks == 2
    write_run(sample_run(request_flow=attrs.evolve(sample_run().request_flow, status="deadlock")), folder)
    with pytest.raises(InputError, match=r"request_flow.json.*another run"):
        _ = first.request_flow


@pytest.mark.parametrize("names", [["manifest.json"], ["manifest.json", "summary.json"], formats.RUN_FILES])
def test_a_run_that_a_crash_filled_with_nul_bytes_can_be_written_again(folder, names):
    for name in names:
        (folder / name).write_bytes(bytes((folder / name).stat().st_size))
    with pytest.raises(InputError, match="run the case again"):
        load_run(folder)
    write_run(sample_run(), folder)
    assert everything(load_run(folder)) == sample_parts()


def test_windows_line_ends_do_no_harm(folder):
    for name, data in contents(folder).items():
        (folder / name).write_bytes(data.replace(b"\n", b"\r\n"))
    assert everything(load_run(folder)) == sample_parts()


@pytest.mark.parametrize("format", formats.FORMATS, ids=lambda format: format.name)
def test_a_newer_version_is_refused_by_name(folder, format):
    path = folder / format.file
    path.write_text(path.read_text().replace(f'"version":{format.version}', '"version":99', 1))
    with pytest.raises(InputError, match=f"{format.file}: this is {format.id} version 99.*Upgrade"):
        everything(load_run(folder))


def test_an_older_version_is_migrated(folder, monkeypatch):
    rewrite(folder, "request_flow.json", lambda text: text.replace('"ranks":', '"members":'))

    def rename(document):
        document["ranks"] = document.pop("members")
        return document

    present = formats.PART_FORMATS["request_flow"]
    newer = attrs.evolve(present, migrations=(*present.migrations, rename))
    monkeypatch.setitem(formats.PART_FORMATS, "request_flow", newer)
    assert load_run(folder).request_flow == sample_run().request_flow


@pytest.mark.parametrize("saved", sorted(path.name for path in SAVED.iterdir()))
def test_the_run_that_each_release_saved_still_loads(saved):
    run = load_run(SAVED / saved)
    assert everything(run).keys() == {"summary", *PARTS}
    assert (run.summary.traffic[0].peer, run.request_flow.requests[0].dimensions) == (1, ((4, 64), (2, 1024)))
    assert [action.kind for action in run.trace.actions] == ["host", "ldst_store", "notify_wait"]


@pytest.mark.parametrize("name", [*(format.file for format in formats.FORMATS), formats.KERNEL_TEXT])
@pytest.mark.parametrize("damage", ["cut", "emptied", "changed", "removed"])
def test_damage_is_refused_and_a_new_run_mends_it(folder, name, damage):
    data = (folder / name).read_bytes()
    changed = data.replace(b"1", b"0").replace(b'"version":0', b'"version":1')
    (folder / name).write_bytes({"cut": data[:-9], "changed": changed}.get(damage, b""))
    if damage == "removed":
        (folder / name).unlink()
    with pytest.raises(InputError, match="run"):
        everything(load_run(folder))
    write_run(sample_run(), folder)
    assert everything(load_run(folder)) == sample_parts()


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("trace", '[1,2,"sync"', '[1,3,"sync"', "edges.target is 3 in item 1, outside 0 to 2"),
        ("trace", '[1,2,"sync"', '[2,2,"sync"', "earlier id"),
        ("trace", '"out",0,-1]', '"out",1,-1]', "actions.site is 1"),
        ("trace", '"caller":-1', '"caller":0', "its own caller"),
        ("trace", '[1,"ldst_store"', '[7,"ldst_store"', "ids do not count up"),
        ("trace", '"ldst_store"', '"teleport"', "'teleport' is not a valid kind"),
        ("trace", '[0,1,"program"', '[0,"1","program"', "not a valid target"),
        ("trace", '"count":3', '"count":2', "more rows"),
        ("trace", '"seed":0', '"seed":0.5', "seed"),
        ("request_flow", "[0,1,0,1,", "[0,1,0,2,", "requests.peer is 2"),
        ("request_flow", '"request",0,1', '"request",0,3', "nodes.action is 3"),
        ("request_flow", '"request",0,1', '"request",-1,1', "names no request"),
        ("request_flow", '"status"', '"state"', "status: it is missing"),
        ("core_executions", '"observations":[1]', '"observations":[3]', "observations is 3"),
        ("source_execution", '"program":0', '"program":1', "launches.program is 1"),
        ("bound_case", '"rank":1', '"rank":-1', "regions.rank is -1"),
        ("bound_case", '"data":"00ff"', '"data":"0g"', r"regions\[0\].init\[1\].data"),
        ("static_kernel", '"source":[0]', '"source":[-1]', "source"),
        ("static_kernel", '"successors":["done"]', '"successors":["gone"]', "not one of its blocks"),
    ],
)
def test_contents_are_checked_even_if_the_manifest_agrees(folder, name, old, new, message):
    rewrite(folder, f"{name}.json", lambda text: text.replace(old, new, 1))
    with pytest.raises(InputError, match=f"{name}.json: damaged: .*{message}"):
        getattr(load_run(folder), name)


def test_what_is_not_a_run(tmp_path):
    with pytest.raises(InputError, match="no such folder"):
        load_run(tmp_path / "absent")
    with pytest.raises(InputError, match="no run here"):
        load_run(tmp_path)
    (tmp_path / "manifest.json").write_text('{"name": "a web app"}')
    with pytest.raises(InputError, match=r"not a clt.manifest file"):
        load_run(tmp_path)


@pytest.mark.matrix
def test_a_long_table_needs_little_more_memory_than_its_columns(tmp_path):
    count = 100_000
    zeros = array("q", bytes(8 * count))
    nodes = {"kind": ["join"] * count, "request": array("q", [-1]) * count}
    flow = attrs.evolve(
        sample_run().request_flow,
        nodes=Table(FlowNode, nodes | dict.fromkeys(("action", "launch", "rank", "block"), zeros)),
        edges=Table.of(FlowEdge),
    )
    run = sample_run(request_flow=flow)
    tracemalloc.start()
    write_run(run, tmp_path, ["request_flow"])
    writing = tracemalloc.get_traced_memory()[1]
    loaded = load_run(tmp_path).request_flow
    loading = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert loaded == flow
    assert writing < 2_000_000
    assert loading < 8 * 8 * count + 5_000_000


def test_the_manifest_holds_plain_sha256_sums(folder):
    for name, seal in json.loads((folder / "manifest.json").read_text())["files"].items():
        assert hashlib.sha256((folder / name).read_bytes()).hexdigest() == seal["sha256"]


def test_a_copy_without_hidden_files_is_still_a_run(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "copy", ignore=shutil.ignore_patterns(".*"))
    write_run(load_run(tmp_path / "copy"), tmp_path / "copy")
    assert contents(tmp_path / "copy") == contents(folder)
