"""Runs each page of the manual from top to bottom, in an empty folder with `clt` on PATH.

- An `sh` block is run, and every command must succeed. One whose comment says `exits with N` must do that.
- A `python` block is run, in one namespace for the page; a function `test_*` that it defines is called.
- A block whose first line is a comment holding only a file's name, as `# case.yaml`, is written to that file.
- A `console` block is not run, and neither is one that follows `<!-- not run: REASON -->`.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support.pages import PAGES, blocks_of

INSTALLED_FIRST = {"plugin-tutorial.md"}  # its listings are a distribution, which tests/dialects installs and runs
FILE_NAME = re.compile(r"(?:#|//|;) ([\w.-]+\.\w+)\n")
EXPECTED_STATUS = re.compile(r"^(.*?)\s+#.*\bexits with (\d+).*$", re.MULTILINE)
EXPECTING = r'status=0; \1 || status=$?; test "$status" = \2'


def run_page(page):
    namespace = {"__name__": "example"}
    for block in blocks_of(page):
        if block.skipped:
            continue
        if named := FILE_NAME.match(block.text):
            Path(named[1]).write_text(block.text, encoding="utf-8")
        elif block.language == "sh":
            script = EXPECTED_STATUS.sub(EXPECTING, block.text)
            done = subprocess.run(["bash", "-euxo", "pipefail", "-c", script], capture_output=True, text=True)
            assert done.returncode == 0, f"{page.name}:{block.line}\n{done.stdout}\n{done.stderr}"
            assert "Traceback" not in done.stderr
        elif block.language == "python":
            exec(compile("\n" * (block.line - 1) + block.text, page, "exec"), namespace)
            for name in [name for name in namespace if name.startswith("test_")]:
                namespace.pop(name)()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return tmp_path


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name)
        for page in PAGES
        if page.name not in INSTALLED_FIRST and any(block.language in ("sh", "python") for block in blocks_of(page))
    ],
)
def test_the_examples_run(folder, page):
    run_page(page)


@pytest.mark.parametrize(
    ("block", "passes"),
    [
        ("sh\nfalse\ntrue", False),
        ("sh\nfalse | cat", False),
        ("sh\nfalse  # exits with 1", True),
        ("sh\ntrue  # exits with 1", False),
        ("sh\nfalse  # exits with 2", False),
        ("console\nfalse", True),
        ("python\ndef test_it(): assert False", False),
    ],
)
def test_a_wrong_example_is_noticed(folder, block, passes):
    page = folder / "page.md"
    page.write_text(f"# Title\n\n```{block}\n```\n")
    if passes:
        run_page(page)
    else:
        with pytest.raises(AssertionError):
            run_page(page)
