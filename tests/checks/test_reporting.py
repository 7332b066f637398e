"""Schedules, suppressions, plugins' checks, stored runs, the pytest helper and SARIF."""

import types

import attrs
import pytest
from support.checks import OUT, write_case

import clt_core
from clt_core.binding.bind import bind
from clt_core.binding.overrides import Overrides
from clt_core.errors import PluginError
from clt_core.exploration.explorer import Explorer
from clt_core.exploration.search import Search
from clt_core.findings.runner import run_checks
from clt_core.findings.sarif import sarif_json
from clt_core.findings.suppressions import suppress
from clt_core.ir.bound_case import Suppression
from clt_core.ir.diagnostic import SourceLine
from clt_core.machine.waits.decisions import Timing
from clt_core.pipeline import simulation_of
from clt_core.plugin import Check, Diagnostic, Frame, Place, hookimpl
from clt_core.plugin.registry import Registry, installed

BROADCAST = {"collective": "broadcast", "root": 0, "input": "input", "output": "output", "size": 32}


def broadcast(k, barrier=True):
    if k.rank == 1:
        return k.wait(("flags", 0))
    k.copy(("output", 0), ("input", 0))
    k.copy(("output", 0, 1), ("input", 0))
    if barrier:
        k.barrier(OUT)
    return k.signal(("flags", 0, 1))


def racy_case(folder, **keys):
    return write_case(folder, lambda k: broadcast(k, False), ranks=2, expect=BROADCAST, **keys)


def registry_with(function):
    plugin = types.ModuleType("extra")
    plugin.clt_checks = hookimpl(lambda: [Check("extra", function, {"unlucky": "Why."})])
    return Registry([plugin])


def check_with(case, registry, seed, schedules):
    simulation = simulation_of(bind(case, Overrides(), registry), registry)
    return Explorer(simulation, registry).check(Timing(seed), Search(schedules))


def test_a_finding_of_every_schedule_is_reported_once_with_its_first_seed(tmp_path):
    summary = clt_core.check(racy_case(tmp_path), seed=5, schedules=4).summary
    assert summary.checked
    assert [(found.code, found.seed, found.count) for found in summary.diagnostics] == [("data_race", 5, 1)]


def test_the_run_that_is_kept_is_the_first_that_fails(tmp_path):
    registry = registry_with(lambda run: [Diagnostic("unlucky", "error", "odd")] * (run.trace.seed in (2, 3)))
    run = check_with(write_case(tmp_path, broadcast, ranks=2, expect=BROADCAST), registry, seed=0, schedules=5)
    assert (run.summary.ok, run.summary.seed, run.trace.seed) == (False, 2, 2)
    assert [(found.code, found.seed) for found in run.summary.diagnostics] == [("unlucky", 2)]


@pytest.mark.parametrize("function", [lambda run: 1 / 0, lambda run: ["text"]])
def test_a_broken_check_is_blamed_on_its_plugin(tmp_path, function):
    with pytest.raises(PluginError, match="the plugin extra is broken"):
        check_with(racy_case(tmp_path), registry_with(function), seed=0, schedules=1)


def test_a_plugin_can_give_a_finding_a_better_hint(tmp_path):
    plugin = types.ModuleType("extra")
    plugin.clt_checks = hookimpl(
        lambda: [Check("extra", lambda run: [], advise=lambda found, run: f"Mend {found.code}.")]
    )
    run = check_with(racy_case(tmp_path), Registry([plugin]), seed=0, schedules=1)
    assert [found.hint for found in run.summary.diagnostics] == ["Mend data_race."]


def test_a_stored_run_gives_the_same_findings(tmp_path):
    fresh = run_checks(clt_core.run(racy_case(tmp_path), out=tmp_path / "run"), installed())
    assert [found.code for found in fresh] == ["data_race"]
    assert run_checks(clt_core.load_run(tmp_path / "run"), installed()) == fresh


def test_a_suppressed_finding_is_kept_with_its_reason_and_an_idle_suppression_warns(tmp_path):
    rules = [{"code": code, "site": "kernel", "reason": "known"} for code in ("data_race", "cache_hazard")]
    summary = clt_core.check(racy_case(tmp_path, suppress=rules)).summary
    assert summary.ok
    found = {found.code: found for found in summary.diagnostics}
    assert found.keys() == {"data_race", "unused_suppression"}
    assert found["data_race"].suppressed == "known"
    assert "cache_hazard" in found["unused_suppression"].message
    (race,) = [result for result in sarif_json(summary)["runs"][0]["results"] if result["ruleId"] == "data_race"]
    assert race["suppressions"] == [{"kind": "external", "justification": "known"}]


def located(*lines):
    source = tuple(SourceLine(file, line, 3, function) for file, line, function in lines)
    return Place("here", 1, 0, 0, 0, "MTE3", (Frame("_Z4ringv", "entry", 0, 77, source),))


RACE = Diagnostic(
    "data_race",
    "error",
    "Two writes.",
    (located(("lib/copy.h", 9, "copy"), ("my ring.cpp", 20, "ring")), located(("my ring.cpp", 25, "ring"))),
    count=6,
    hint="Add a barrier.",
)


@pytest.mark.parametrize(
    ("site", "matches"),
    [
        *((site, True) for site in ("copy.h:9", "lib/copy.h:*", "my ring.cpp:25", "copy", "_Z4ring*", "ir:77", "*")),
        *((site, False) for site in ("copy.h:90", "opy.h:9", "cop", "my ring.cpp:2")),
    ],
)
def test_what_a_site_matches(site, matches):
    assert (suppress([RACE], [Suppression("data_race", site, "why")])[0].suppressed == "why") is matches


def test_sarif_points_at_the_kernels_own_lines(tmp_path):
    summary = attrs.evolve(clt_core.run(racy_case(tmp_path)).summary, diagnostics=(RACE,))
    (run,) = sarif_json(summary)["runs"]
    (result,) = run["results"]

    def line(location):
        physical = location["physicalLocation"]
        return physical["artifactLocation"]["uri"], physical["region"]["startLine"]

    assert [line(location) for location in result["locations"]] == [("my%20ring.cpp", 20)]
    assert [line(location) for location in result["relatedLocations"]] == [("my%20ring.cpp", 25)]
    assert [line(frame["location"]) for frame in result["stacks"][0]["frames"]] == [
        ("lib/copy.h", 9),
        ("my%20ring.cpp", 20),
    ]
    assert (result["level"], result["occurrenceCount"]) == ("error", 6)
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == "data_race"


def test_assert_clean_wants_a_proof_and_no_error(tmp_path):
    assert clt_core.assert_clean(write_case(tmp_path, broadcast, ranks=2, expect=BROADCAST)).summary.checked
    with pytest.raises(AssertionError, match=r"(?s)data_race.*barrier on pipe MTE3"):
        clt_core.assert_clean(racy_case(tmp_path))
    with pytest.raises(AssertionError, match="Give the case an `expect`"):
        clt_core.assert_clean(write_case(tmp_path, broadcast, ranks=2))
