"""Whatever the manual points at exists, and whatever a user can set is in the manual."""

import re
from itertools import chain
from urllib.parse import unquote, urlsplit

import pytest
import typer
from ruamel.yaml import YAML
from support.pages import DOCS, PAGES, README, ROOT, anchors_of, blocks_of, code_spans_of, links_of

from clt_core.binding.limits import DEFAULT_LIMITS
from clt_core.cli.main import app

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
SOURCES = [*ROOT.glob("clt_core/**/*.py"), *ROOT.glob("plugins/*/clt_*/**/*.py")]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def options_by_command(group, prefix="clt"):
    """Each option is the list of its spellings."""
    found = {}
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        found[f"{prefix} {name}"] = [each.opts for each in command.params if each.opts[0].startswith("-")]
        if hasattr(command, "list_commands"):
            found |= options_by_command(command, f"{prefix} {name}")
    return found


@pytest.fixture(scope="module")
def commands():
    return options_by_command(typer.main.get_command(app))


@each_page
def test_links_resolve(page):
    for link in map(urlsplit, links_of(page)):
        if not link.scheme:
            target = (page.parent / unquote(link.path)).resolve() if link.path else page
            assert target.exists(), link.geturl()
            assert not link.fragment or link.fragment in anchors_of(target), link.geturl()


def test_the_readme_lists_every_page():
    rows = "\n".join(line for line in README.read_text(encoding="utf-8").splitlines() if line.startswith("|"))
    assert set(re.findall(r"\(docs/([\w-]+\.md)\)", rows)) == {page.name for page in DOCS}


@each_page
def test_named_files_of_the_project_exist(page):
    for span in code_spans_of(page):
        if re.fullmatch(r"(clt_core|plugins|schemas|tests|tools|bench|examples)/[a-z0-9_./]*", span):
            assert (ROOT / span).exists(), span


@each_page
def test_commands_that_are_not_run_have_real_options(page, commands):
    lines = [line for block in blocks_of(page) if block.language == "console" for line in block.text.splitlines()]
    for line in lines + code_spans_of(page):
        if call := re.match(r"[\s$]*(?:\S*/)?(clt [a-z]+)( [a-z]+)?", line):
            name = call[0][call.start(1) :] if call[0][call.start(1) :] in commands else call[1]
            assert name in commands, line
            assert set(re.findall(r"(?<= )--[a-z][a-z0-9-]*", line)) <= {"--help", *chain(*commands[name])}, line


@each_page
def test_yaml_fragments_parse(page):
    for block in blocks_of(page):
        if block.language == "yaml":
            assert YAML(typ="safe", pure=True).load(block.text), block.line


@each_page
def test_no_placeholder_is_left(page):
    lines = page.read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if re.search(r"^@?[A-Z]{4,}@?$|\bTODO\b", line)] == []
    assert lines[0].startswith("# ")


def test_every_command_and_option_is_in_the_manual(commands):
    names = [*([name] for name in commands), *chain(*commands.values())]
    assert [spellings for spellings in names if not any(each in MANUAL for each in spellings)] == []


def test_every_limit_and_variable_is_in_the_manual():
    source = "\n".join(path.read_text(encoding="utf-8") for path in SOURCES)
    variables = set(re.findall(r'"(CLT_[A-Z_]+)"', source))
    assert "CLT_CACHE_DIR" in variables
    assert [name for name in [*variables, *DEFAULT_LIMITS] if f"`{name}" not in MANUAL] == []
