"""`clt explain`, and that it and docs/diagnostics.md keep up with the code."""

import ast
import re
from pathlib import Path

import pytest

from clt_core.cli.explain import explain
from clt_core.errors import InputError
from clt_core.findings.catalogue import core_codes, explanations, markdown_page
from clt_core.plugin.registry import installed

ROOT = Path(__file__).parents[2]
# The functions that take a code, and its position among their arguments.
REPORTERS = {"Diagnostic": 0, "KernelFault": 0, "report": 0, "report_unknown": 0, "fault": 1, "unknown_action": 2}


def reported_codes():
    for path in (*ROOT.glob("clt_core/**/*.py"), *ROOT.glob("plugins/*/clt_*/**/*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Call):
                position = REPORTERS.get(getattr(node.func, "id", getattr(node.func, "attr", "")), len(node.args))
                for argument in node.args[position : position + 1]:
                    if isinstance(argument, ast.Constant) and re.fullmatch("[a-z_]+", str(argument.value)):
                        yield argument.value


def test_every_code_that_the_source_reports_is_explained():
    codes = set(reported_codes())
    assert {"deadlock", "data_race", "out_of_bounds", "step_limit"} <= codes
    assert codes - explanations(installed()).keys() == set()


def test_every_explained_code_is_still_in_use():
    source = "".join(path.read_text() for path in ROOT.glob("clt_core/**/*.py"))
    assert [code for code in core_codes() if f'"{code}"' not in source] == []


def test_the_page_is_current():
    page = (ROOT / "docs/diagnostics.md").read_text()
    assert page == markdown_page(installed()), "run: clt explain --markdown > docs/diagnostics.md"


def test_explain_prints_one_code_or_lists_them_all(capsys):
    explain("Data-Race")
    assert capsys.readouterr().out.startswith("data_race (error)\n\nTwo accesses overlap")
    explain()
    assert {"deadlock", "missing_doorbell_evidence"} <= {
        line.split()[0] for line in capsys.readouterr().out.splitlines()
    }


@pytest.mark.parametrize("typed", ["race", "data_rase"])
def test_explain_suggests_a_near_code(typed):
    with pytest.raises(InputError, match="Did you mean data_race"):
        explain(typed)
