"""The viewer's rules: slices of a thread do not overlap, and each arrow has its own id and ends inside slices."""

import itertools
import json

import pytest
from hypothesis import given, settings
from support.flows import exchange, flows
from support.simulators import export, write_log
from support.systems import round_scenario

from clt_core.builtin.export.importing import import_ns3_ub


def events(run, folder, simulated):
    system = {"system": round_scenario(folder, "switch")} if simulated == "estimated" else {}
    if simulated is True:
        export("ns3-ub", run, folder / "case")
        write_log(folder / "case", lambda task: 50_123 + 777 * int(task["dataSize(Byte)"]))
        assert import_ns3_ub(run, folder, folder / "case")["status"] == "complete"
    export("perfetto", run, folder / "t.json", run_directory=folder, **system)
    found = json.loads((folder / "t.json").read_text())["traceEvents"]
    return {phase: [event for event in found if event["ph"] == phase] for phase in "MXsf"}


@pytest.mark.parametrize("simulated", [False, True, "estimated"])
@settings(max_examples=30, deadline=None, derandomize=True)
@given(flows())
def test_lanes_and_arrows_obey_the_viewer(tmp_path_factory, simulated, flow):
    found = events(flow.run(), tmp_path_factory.mktemp("perfetto"), simulated)
    spans = {event["tid"]: [] for event in found["M"] if event["name"] == "thread_name"}
    for event in found["X"]:
        spans[event["tid"]].append((round(event["ts"] * 1000), round((event["ts"] + event["dur"]) * 1000)))
    for lane in spans.values():
        assert all(one[1] <= other[0] for one, other in itertools.pairwise(sorted(lane)))
    assert len({event["id"] for event in found["s"]}) == len(found["f"])
    for start, end in zip(found["s"], found["f"]):
        assert start["id"] == end["id"] and start["ts"] < end["ts"]
        for point in (start, end):
            assert any(low < round(point["ts"] * 1000) < high for low, high in spans[point["tid"]])
    drawn = {event["args"].get("request") for event in found["X"]}
    assert drawn >= {request.id for request in flow.requests if request.bytes}


@pytest.mark.parametrize(("simulated", "clock"), [(False, "logical"), (True, "simulated"), ("estimated", "estimated")])
def test_each_wait_gets_an_arrow_from_the_rank_that_released_it(tmp_path, simulated, clock):
    found = events(exchange(3, 64).run(), tmp_path, simulated)
    names = {event["pid"]: event["args"]["name"] for event in found["M"] if event["name"] == "process_name"}
    assert list(names.values()) == [f"rank {rank} ({clock} time)" for rank in range(3)]
    arrows = sorted((start["pid"], end["pid"]) for start, end in zip(found["s"], found["f"]))
    assert arrows == list(itertools.permutations(names, 2))
