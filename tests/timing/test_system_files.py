"""System files as people write them, and those that the chips' plugins bring."""

import attrs
import pytest

from clt_core.builtin.timing.system_file import load_system
from clt_core.errors import InputError
from clt_core.plugin.registry import installed

CLEAN = "launch: {overhead: 1500ns}\nnetworks:\n  net: {shape: mesh, bandwidth: 50GB/s, latency: 20ns}\n"


def loaded(folder, text, encoding="utf-8"):
    (folder / "mine.yaml").write_bytes(text.encode(encoding))
    return load_system(folder / "mine.yaml")


def test_other_spellings_give_the_same_system(tmp_path):
    text = CLEAN.replace("1500ns", "1.5 \u00b5s").replace("50GB/s", "400 Gbps").replace("mesh", "Mesh")
    assert loaded(tmp_path, "# \u7f51\r\n" + text.replace("\n", "\r\n"), "utf-16") == loaded(tmp_path, CLEAN)


def test_a_file_changes_only_what_it_names_of_the_system_that_it_extends(tmp_path):
    base, mine = load_system("a3"), loaded(tmp_path, "extends: a3\nnetworks: {hccs: {bandwidth: 400GB/s}}")
    assert mine.network("hccs") == attrs.evolve(base.network("hccs"), bandwidth=400)
    assert (mine.core, mine.network("roce")) == (base.core, base.network("roce"))
    assert base.accuracy and not mine.accuracy


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("20ns", "20", r"mine.yaml:3: networks.net.latency: .*unit"),
        ("50GB/s", "50", "mine.yaml:3: networks.net.bandwidth: expected a rate"),
        ("50GB/s", "0GB/s", "rate"),
        ("1500ns", "-1us", "mine.yaml:1"),
        ("overhead", "overhed", "mine.yaml:1.*overhead"),
        ("shape: mesh, ", "", "'shape' is missing"),
        ("mesh", "torus", "torus"),
        ("mesh", "mesh, oversubscription: 2", "only to a clos"),
        ("launch", "main_network: other\nlaunch", "no network 'other'"),
        ("launch", "transports: {roce: {network: nic}}\nlaunch", "no network 'nic'"),
        ("launch", "extends: mine.yaml\nlaunch", "circle"),
        ("launch", "extends: a4\nlaunch", "installed: .*a3"),
        ("launch", "version: 2\nlaunch", "newer"),
        ("  net:", "#", "at least one network"),
    ],
)
def test_a_bad_file_is_refused_by_place(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        loaded(tmp_path, CLEAN.replace(old, new))


@pytest.mark.parametrize("name", ["a2", "a3", "950"])
def test_each_bundled_figure_names_its_source_or_is_called_assumed(name):
    text = installed().systems[name].path.read_text()
    figures = [line for line in text.splitlines() if line.startswith("  ") and line.split()[0].endswith(":")]
    figures = [line for line in figures if any(map(str.isdigit, line.partition("#")[0])) and " ranks" not in line]
    assert len(figures) > 15
    for line in figures:
        source = line.partition("#")[2].split()[:1]
        assert source and (source[0].startswith("assumed") or f"#   {source[0]} " in text), line
    assert set(load_system(name).dialects) <= set(installed().dialects)
