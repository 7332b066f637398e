"""Reading a task log back, on logs played from `traffic.csv` with known durations."""

import gzip
import json
import re
import shutil
from pathlib import Path

import pytest
from support.flows import Flow, exchange
from support.simulators import export, write_log

from clt_core.builtin.export.importing import describe, import_ns3_ub
from clt_core.errors import InputError


def one_ns_a_byte(task):
    return 1000 * int(task["dataSize(Byte)"])


def simulate(run, folder, duration=one_ns_a_byte):
    export("ns3-ub", run, folder / "case")
    write_log(folder / "case", duration)
    return import_ns3_ub(run, folder, folder / "case")


def test_completion_by_rank_and_the_critical_path(tmp_path):
    flow = Flow(4)
    slow, quick = flow.write(0, 1, 5000, queue="q"), flow.write(2, 1, 1000)
    flow.write(0, 2, 0, [slow])
    first = flow.read(1, 0, 100, [flow.wait(1, [quick, slow])])
    flow.read(1, 2, 300, issued=[first])
    result = simulate(flow.run(), tmp_path)
    assert result["rank_completion_us"] == [5.0, 5.3, 1.0, 0.0]
    assert [request["id"] for request in result["critical_path"]] == [0, 4]
    assert result["algbw_gb_per_s"] is None
    assert "5.300 us" in "\n".join(describe(result))


@pytest.mark.parametrize(
    ("collective", "counted", "factor"),
    [
        ("allreduce", 1, 1.5),
        ("allgather", 4, 0.75),
        ("reducescatter", 4, 0.75),
        ("alltoall", 4, 0.75),
        ("broadcast", 1, 1),
    ],
)
def test_bandwidths_are_those_of_nccl_tests(tmp_path, collective, counted, factor):
    result = simulate(exchange(4, 968, rounds=2).run(expect=[(collective, 8000)] * 2), tmp_path)
    assert result["completion_us"] == 2.0
    assert result["algbw_gb_per_s"] == pytest.approx(8 * counted)
    assert result["busbw_gb_per_s"] == pytest.approx(8 * counted * factor)


def test_tasks_that_never_completed_are_named_and_nothing_is_stored(tmp_path):
    result = simulate(exchange(2, 64).run(), tmp_path, lambda task: None if task["taskId"] == "2" else 1000)
    assert result["status"] == "unfinished"
    assert [(request["id"], request["start_us"]) for request in result["unfinished"]] == [(2, 0.0), (3, None)]
    assert "2 of 4 requests never completed" in next(describe(result))
    assert not (tmp_path / "simulated_times.json").exists()


def test_a_dependency_that_the_simulator_ignored_is_noticed(tmp_path):
    run, traffic = exchange(2, 64).run(), tmp_path / "case/traffic.csv"
    export("ns3-ub", run, tmp_path / "case")
    traffic.write_text(traffic.read_text().replace(",1,0\n", ",1,77\n"))
    write_log(tmp_path / "case", one_ns_a_byte)
    assert [request["id"] for request in import_ns3_ub(run, tmp_path, tmp_path / "case")["out_of_order"]] == [1]


@pytest.mark.parametrize(("suffix", "pack"), [(".csv", bytes), (".csv.gz", gzip.compress)])
def test_the_tables_of_newer_releases_give_the_same_times(tmp_path, suffix, pack):
    run = exchange(3, 64).run()
    wanted = simulate(run, tmp_path)
    for log in list((tmp_path / "case/runlog").iterdir()):
        lines = re.findall(r"\[([\d.]+)us\] ([\w ]+),.*taskId: (\d+)", log.read_text())
        table = "".join(f"{round(float(time) * 1e6)},{event},{task},,\n" for time, event, task in lines)
        log.with_suffix(suffix).write_bytes(pack(f"time_ps,event,task_id,jetty_num,ta_ssn\n{table}".encode()))
        log.unlink()
    assert import_ns3_ub(run, tmp_path, tmp_path / "case") == wanted


def test_a_log_in_an_unknown_form_is_not_blamed_on_the_traffic(tmp_path):
    run = exchange(2, 64).run()
    simulate(run, tmp_path)
    for log in list((tmp_path / "case/runlog").iterdir()):
        log.rename(log.with_suffix(".bin"))
    with pytest.raises(InputError, match="holds no task log"):
        import_ns3_ub(run, tmp_path, tmp_path / "case")


def test_a_log_of_something_else_is_refused(tmp_path):
    run, other, case = exchange(2, 64).run(), exchange(2, 128).run(), tmp_path / "case"
    export("ns3-ub", run, case)
    with pytest.raises(InputError, match="Run the simulator"):
        import_ns3_ub(run, tmp_path, case)
    write_log(case, one_ns_a_byte)
    with pytest.raises(InputError, match="another run"):
        import_ns3_ub(other, tmp_path, case)
    export("ns3-ub", other, case)
    with pytest.raises(InputError, match="older than the export"):
        import_ns3_ub(other, tmp_path, case)
    (case / "runlog/TaskTrace_node_9.tr").write_text("[1.000000us] MEM Task Starts, taskId: 0\n")
    with pytest.raises(InputError, match="other traffic"):
        import_ns3_ub(other, tmp_path, case)


def test_stored_times_serve_only_their_own_run(tmp_path):
    def clock(run):
        export("perfetto", run, tmp_path / "t.json", run_directory=tmp_path)
        return json.loads((tmp_path / "t.json").read_text())["otherData"]["time"]

    run = exchange(2, 64).run()
    assert clock(run) == "logical"
    simulate(run, tmp_path)
    assert (clock(run), clock(exchange(2, 65).run())) == ("simulated", "logical")


@pytest.mark.parametrize(
    ("change", "message"),
    [({"version": 2}, "version 2, newer"), ({"start_ps": [0]}, "damaged"), ({"finish_ps": "x"}, "damaged")],
)
def test_newer_or_damaged_times_are_refused(tmp_path, change, message):
    run, stored = exchange(2, 64).run(), tmp_path / "simulated_times.json"
    simulate(run, tmp_path)
    stored.write_text(json.dumps(json.loads(stored.read_text()) | change))
    with pytest.raises(InputError, match=message):
        export("perfetto", run, tmp_path / "t.json", run_directory=tmp_path)


def test_files_of_version_1_still_load(tmp_path):
    run, saved = exchange(2, 968).run(), shutil.copytree(Path(__file__).parent / "version1", tmp_path / "saved")
    assert "Simulated" in export("perfetto", run, tmp_path / "t.json", run_directory=saved)[0]
    write_log(saved, one_ns_a_byte)
    assert import_ns3_ub(run, tmp_path, saved)["completion_us"] == 1.0
