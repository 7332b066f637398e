"""Exports in the real simulators: every task finishes, and the log respects every dependency of the flow."""

import pytest
from hypothesis import given, settings
from support.flows import Flow, exchange, flows
from support.simulators import (
    export,
    needs_astra,
    needs_loggopsim,
    needs_ns3,
    run_astra,
    run_loggopsim,
    run_ns3,
    simulate_in_ns3,
)

import clt_core
from clt_core.builtin.export.importing import import_ns3_ub
from clt_core.builtin.timing.estimate import estimate
from clt_core.builtin.timing.scenario import make_scenario
from clt_core.errors import InputError
from clt_core.plugin.registry import installed


@needs_ns3
@pytest.mark.parametrize("topology", ["mesh", "switch", "clos"])
@settings(max_examples=15, deadline=None, derandomize=True)
@given(flows())
def test_any_flow_runs_in_ns3(tmp_path_factory, topology, flow):
    folder, run = tmp_path_factory.mktemp("ns3"), flow.run()
    export("ns3-ub", run, folder / "a case", topology=topology, nodes="6,0,3,5")
    end = run_ns3(folder / "a case", flow.ir())
    assert import_ns3_ub(run, folder, folder / "a case")["completion_us"] == pytest.approx(end)


@needs_loggopsim
@pytest.mark.parametrize("nics", [1, 3])
@settings(max_examples=60, deadline=None, derandomize=True)
@given(flows())
def test_any_flow_runs_in_loggopsim(tmp_path_factory, nics, flow):
    goal = tmp_path_factory.mktemp("goal") / "flow.goal"
    export("goal", flow.run(), goal, nics=nics)
    run_loggopsim(goal, flow.ir())


@needs_ns3
def test_separate_links_carry_stores_at_the_same_time(tmp_path):
    flow = Flow(4)
    for peer in (1, 2, 3):
        flow.write(0, peer, 500_000)
    export("ns3-ub", flow.run(), tmp_path)
    assert 10 < run_ns3(tmp_path, flow.ir()) < 12  # 500 kB at 400 Gbps is 10 us


@needs_ns3
@pytest.mark.matrix
@pytest.mark.parametrize(("ranks", "topology"), [(20, "mesh"), (20, "switch"), (30, "clos")])
def test_larger_networks_run(tmp_path, ranks, topology):
    flow = exchange(ranks, 16_384)
    export("ns3-ub", flow.run(), tmp_path, topology=topology)
    run_ns3(tmp_path, flow.ir())


@pytest.fixture(params=[(4, None), (8, None), (4, 20_004)], ids=["4", "8", "odd"])
def catalog_run(request, workload):
    ranks, size = request.param
    try:
        run = clt_core.run(workload, ranks=ranks, size=size)
    except InputError:
        assert size is not None
        pytest.skip("it takes no such size")
    assert run.summary.ok and len(run.request_flow.requests)
    return run


@pytest.mark.matrix
@pytest.mark.parametrize("workload", list(installed().workloads))
class TestCatalog:
    @needs_ns3
    def test_in_ns3(self, tmp_path, catalog_run):
        export("ns3-ub", catalog_run, tmp_path / "case")
        end = run_ns3(tmp_path / "case", catalog_run.request_flow)
        assert import_ns3_ub(catalog_run, tmp_path, tmp_path / "case")["completion_us"] == pytest.approx(end)

    @needs_ns3
    @pytest.mark.parametrize("topology", ["mesh", "switch"])
    def test_the_estimate_agrees_with_ns3(self, tmp_path, catalog_run, topology):
        system = "950" if "c310" in catalog_run.summary.dialect else "a3"
        scenario = make_scenario(system, topology=topology, network_only=True)
        export("ns3-ub", catalog_run, tmp_path / "case", system=scenario)
        simulate_in_ns3(tmp_path / "case")
        simulated = import_ns3_ub(catalog_run, tmp_path, tmp_path / "case")["completion_us"]
        assert estimate(catalog_run, scenario)[0].time_us == pytest.approx(simulated, rel=0.15)

    @needs_astra
    @pytest.mark.parametrize("options", [{}, {"as_collective": True}, {"system": "a3"}], ids=str)
    def test_in_astra_sim(self, tmp_path, catalog_run, options):
        assert run_astra(tmp_path, export("chakra", catalog_run, tmp_path, **options), catalog_run.summary.ranks) > 0

    @needs_loggopsim
    def test_in_loggopsim(self, tmp_path, catalog_run):
        export("goal", catalog_run, tmp_path / "flow.goal")
        run_loggopsim(tmp_path / "flow.goal", catalog_run.request_flow)
