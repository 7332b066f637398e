"""Findings point into the user's files from wherever the command is run: in SARIF, and in the report."""

import json

import attrs
import pytest
from support.flows import exchange

from clt_core.builtin.export.report.page import write_report
from clt_core.findings.sarif import sarif_json
from clt_core.findings.sources import Sources, source_folders
from clt_core.ir.diagnostic import Diagnostic, Frame, Place, SourceLine

TEXT = "// swap\nDataCopy(to, from, n);\nDataCopy(from, to, n < 2);\n"


def place(label, line, file="swap.cpp"):
    return Place(label, 1, 0, 0, 0, "MTE3", (Frame("swap", "entry", 0, 3, (SourceLine(file, line, 1, "swap"),)),))


RACE = Diagnostic("data_race", "error", "two writes", (place("writes", 2), place("reads", 3)))


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("cases", "src"):
        (tmp_path / folder).mkdir()
    (tmp_path / "src/swap.cpp").write_text(TEXT)
    (tmp_path / "cases/swap.yaml").write_text("artifact: ../src/swap.cpp\n")


def sarif_of(*diagnostics):
    summary = attrs.evolve(exchange(2, 64).run().summary, diagnostics=diagnostics)
    return json.loads(json.dumps(sarif_json(summary, source_folders("cases/swap.yaml", None))))["runs"][0]


def test_sarif_paths_start_at_the_current_folder_and_name_the_cases_own_file(tmp_path):
    (tmp_path / "swap.cpp").write_text("// another kernel\n")
    (result,) = sarif_of(RACE)["results"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/swap.cpp"},
        "region": {"startLine": 2, "startColumn": 1, "endLine": 2, "endColumn": len("DataCopy(to, from, n);") + 1},
    }
    assert "](1)" in result["message"]["text"] and result["relatedLocations"][0]["id"] == 1
    assert len(result["codeFlows"]) == 2 and result["partialFingerprints"]["primaryLocationLineHash"]


def test_sarif_gives_a_finding_without_a_place_a_region_and_each_rule_a_description():
    run = sarif_of(Diagnostic("wrong_result", "error", "wrong"))
    assert run["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"] == 1
    assert 0 < len(run["tool"]["driver"]["rules"][0]["fullDescription"]["text"]) <= 1024


def test_the_report_shows_the_source_of_each_place(tmp_path):
    run = exchange(2, 64).run(diagnostics=(RACE,))
    assert not write_report(run, tmp_path / "r.html")
    assert "<mark>DataCopy(from, to, n &lt; 2);</mark>" in (tmp_path / "r.html").read_text()

    (tmp_path / "cases/swap.cpp").write_text("// another kernel\n" * 3)
    assert "--source" in write_report(run, tmp_path / "r.html")[-1]
    assert "<mark>" not in (tmp_path / "r.html").read_text()
    assert not write_report(run, tmp_path / "r.html", source_folders=[tmp_path / "src"])


def test_a_file_that_is_no_source_is_never_quoted():
    assert not Sources().text(SourceLine("cases/swap.yaml", 1, 1, "swap"))
