"""Third-party distributions: found, combined, reported when broken, and listed."""

import importlib
import json
import sys
from pathlib import Path

import attrs
import pytest
import typer
from support.intrinsics import DIALECTS, core_of
from typer.testing import CliRunner

import clt_core.cli.plugins
import clt_core.plugin
from clt_core.dialects.coverage import markdown_page
from clt_core.plugin import Decoder, Handler, InputError, Move, load_dialect
from clt_core.plugin.registry import Registry, installed
from clt_core.plugin.testing import RecordingCore, check_decoder, check_dialect

HEAD = "from pathlib import Path\nfrom clt_core.plugin import *\n"
DECODER = """
@hookimpl
def clt_decoders():
    return [Decoder("{}", lambda words, options, core: Move(words[0]))]
"""
DIALECT = """
DIALECT = load_dialect(Path(__file__).with_name("user.yaml"))
@hookimpl
def clt_dialects():
    return [DIALECT]
"""
USER = f"""
extends: {DIALECTS["c220"]}
id: user/v1
target_cpus: [user]
selectors:
  - {{match: PULL, handler: move, decoder: bytes_v1, options: {{direction: gm_to_local, pipe: MTE2}}}}
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "user.yaml").write_text(USER)
    modules = []

    def install(name, source):
        module = name.replace("-", "_")
        info = tmp_path / f"{module}-1.2.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.2\n")
        (info / "entry_points.txt").write_text(f"[clt]\n{module} = {module}\n")
        (tmp_path / f"{module}.py").write_text(HEAD + source)
        modules.append(module)
        importlib.invalidate_caches()
        importlib.metadata.MetadataPathFinder().invalidate_caches()

    installed()  # so that the process-wide registry never sees these
    yield install
    for module in modules:
        sys.modules.pop(module, None)


@pytest.mark.parametrize("decoder_name", ["a-decoder", "z-decoder"])
def test_a_decoder_ships_alone_whichever_loads_first(install, decoder_name):
    install(decoder_name, DECODER.format("bytes_v1"))
    install("m-dialect", DIALECT)
    registry = Registry()
    core = RecordingCore(registry.dialects["user/v1"], decoders=registry.decoders.values())
    core.call("PULL", 0, 4096, 77, signature="void (local, global, i64)")
    assert core.calls == [("move", "MTE2", "gm_to_local", 0, 4096, Move(77), None)]
    assert registry.provider("decoders", "bytes_v1") == decoder_name


def test_a_dialect_that_names_a_missing_decoder_raises_when_imported(install):
    install("m-dialect", DIALECT)
    with pytest.raises(InputError, match=r"user.yaml:6: .*no installed plugin provides the decoder 'bytes_v1'"):
        importlib.import_module("m_dialect")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_module", "no_such_module"),
        ("from clt_core.plugin import FromTheFuture", "FromTheFuture"),
        ("@hookimpl\ndef clt_decodres(): ...", "clt_decodres"),
        ("@hookimpl\ndef clt_decoders(version): ...", "version"),
        ("@hookimpl\ndef clt_decoders(): return [1 / 0]", "ZeroDivisionError"),
        (DIALECT, "bytes_v1"),
    ],
)
def test_a_broken_plugin_is_named_and_can_be_switched_off(install, monkeypatch, source, cause):
    install("acme-broken", source)
    with pytest.raises(
        InputError, match=rf"(?s)plugin acme-broken is broken.*{cause}.*CLT_DISABLE_PLUGINS=acme-broken"
    ):
        assert Registry().decoders
    monkeypatch.setenv("CLT_DISABLE_PLUGINS", "acme-broken")
    assert "c220_normal_v1" in Registry().decoders


def test_a_broken_neighbour_is_blamed_and_not_the_dialect_that_looked_past_it(install):
    install("a-dialect", DIALECT)
    install("b-broken", "raise RuntimeError('no licence')")
    install("z-decoder", DECODER.format("bytes_v1"))
    with pytest.raises(InputError, match="plugin b-broken is broken"):
        Registry()


def test_two_claims_to_one_id_name_both(install):
    install("acme-copy", DECODER.format("c220_normal_v1"))
    with pytest.raises(InputError, match="acme-copy and clt-dav-c220 both provide the decoder 'c220_normal_v1'"):
        assert Registry().decoders


def clt_plugins(*arguments):
    app = typer.Typer()
    app.command()(clt_core.cli.plugins.plugins)
    done = CliRunner().invoke(app, arguments)
    assert done.exit_code == 0, done.output
    return done


def test_the_listing_shows_each_selector_with_its_handler():
    lines = [line.split() for line in clt_plugins().stdout.splitlines()]
    assert ["MOV.OUT.TO.UB.v220", "move", "+", "c220_normal_v1"] in lines
    assert ["GET.{BUF,BUFI}.mode", "get_lock,", "if", "argument", "2", "is", "1"] in lines

    listed = json.loads(clt_plugins("--json").stdout)
    provides = {entry["name"]: entry["provides"] for entry in listed["distributions"]}
    assert provides["clt-dav-c310"]["dialects"] == [DIALECTS["c310"]]
    assert "export" in provides["clt-core"]["commands"]
    dialect = next(entry for entry in listed["dialects"] if entry["id"] == DIALECTS["c220"])
    assert ("llvm.hivm.SFF0", "find_first_zero") in [(s["pattern"], s["handler"]) for s in dialect["selectors"]]


def test_the_listing_says_when_no_dialect_is_installed(monkeypatch):
    monkeypatch.setenv("CLT_DISABLE_PLUGINS", ",".join(set(installed().versions) - {"clt-core"}))
    monkeypatch.setattr(clt_core.cli.plugins, "installed", Registry)
    done = clt_plugins("--json")
    assert json.loads(done.stdout)["dialects"] == []
    assert "No dialect is installed" in done.stderr


DOCS = Path(__file__).parents[2] / "docs"


def test_the_coverage_page_is_current():
    assert (DOCS / "coverage.md").read_text() == markdown_page(installed()), "clt plugins --markdown > docs/coverage.md"


def test_the_manual_has_every_hook_and_every_handler_of_the_core():
    page = "".join((DOCS / name).read_text() for name in ("plugins.md", "dialects.md", "vector-api.md"))
    registry = installed()
    hooks = [f"### {name}" for name in vars(clt_core.plugin.hookspecs) if name.startswith("clt_")]
    handlers = [f"`{name}`" for name in registry.handlers if registry.provider("handlers", name) == "clt-core"]
    assert [name for name in hooks + handlers if name not in page] == []


@pytest.mark.parametrize(
    ("decode", "error", "message"),
    [
        (lambda words, options, core: Move(64 // words[0]), ZeroDivisionError, "division"),
        (lambda words, options, core: Move(words[0] - 1), AssertionError, "negative"),
        (lambda words, options, core: Move(8, ((2, 8),), ((3, 8),)), AssertionError, "different counts"),
        (lambda words, options, core: Move(8, right_pad=8), AssertionError, "only a load"),
        (lambda words, options, core: core.assume("luck"), AssertionError, "no assumption 'luck'"),
    ],
)
def test_the_kit_catches_a_bad_decoder(decode, error, message):
    with pytest.raises(error, match=message):
        check_decoder(Decoder("bad", decode), core_of("c220").dialect, {"direction": "local_to_gm"})


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda core, value: -1, AssertionError, "not a i32"),
        (lambda core, value: int(format(value, "x"), 16), TypeError, "format"),
        (lambda core, value: core.barrier("W"), AssertionError, "no pipe 'W'"),
        (lambda core, value: core.fence() or 0, AssertionError, "declared pure"),
        (lambda core: 0, AssertionError, "refuses the selector's own signature"),
    ],
)
def test_the_kit_catches_a_bad_handler(tmp_path, function, error, message):
    handlers = [Handler("bad", lambda site: function, pure=True)]
    path = tmp_path / "bad.yaml"
    path.write_text(f"extends: {DIALECTS['c220']}\nselectors: [{{match: X, handler: bad, signature: i32 (i32)}}]")
    dialect = load_dialect(path, handlers=handlers)
    with pytest.raises(error, match=message):
        check_dialect(attrs.evolve(dialect, selectors=dialect.selectors[:1]), handlers=handlers, examples=200)
