"""docs/assumptions.md names every assumption that a trace can record, and no other."""

import importlib
import re

from support.pages import ROOT, code_spans_of

from clt_core.plugin.registry import installed
from clt_core.support.yaml_input import read_yaml

PAGE = ROOT / "docs" / "assumptions.md"
SOURCES = {
    ".".join(path.relative_to(base).with_suffix("").parts): path.read_text(encoding="utf-8")
    for base in (ROOT, *ROOT.glob("plugins/*"))
    for path in base.glob("clt_*/**/*.py")
}


def declared():
    registry = installed()
    modules = [name for name, text in SOURCES.items() if re.search(r"^ASSUMPTIONS\b", text, re.MULTILINE)]
    tables = [importlib.import_module(name).ASSUMPTIONS for name in modules]
    tables += [dialect.assumptions for dialect in registry.dialects.values()]
    tables += [read_yaml(each.path, "profile").get("assumptions", ()) for each in registry.profiles.values()]
    tables += [read_yaml(each.path, "case").get("assumptions", ()) for each in registry.workloads.values()]
    return {name for table in tables for name in table}


def test_every_assumption_is_on_the_page():
    assert declared() >= {"remote_write_visible", "uncached_load", "queue_flags_start_zero", "roce_queue_order"}
    assert declared() - set(code_spans_of(PAGE)) == set()


def test_the_page_names_no_assumption_that_is_gone():
    section = PAGE.read_text(encoding="utf-8").partition("## Named assumptions")[2].partition("\n## ")[0]
    rows = "\n".join(line for line in section.splitlines() if line.startswith("|"))
    assert set(re.findall(r"`(\w+)`", rows)) - declared() == set()


def test_code_assumes_only_what_is_declared():
    used = {name for text in SOURCES.values() for name in re.findall(r'(?:assume|Assumption)\(\s*"(\w+)"', text)}
    assert "logical_clock" in used
    assert used - declared() == set()
