"""Independent readers of the exported formats, and drivers for the simulators where they are installed."""

import csv
import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from support.flows import completed_before

needs_ns3 = pytest.mark.skipif("CLT_NS3_UB" not in os.environ, reason="CLT_NS3_UB does not name ub-quick-example")
needs_loggopsim = pytest.mark.skipif("CLT_LOGGOPSIM" not in os.environ, reason="CLT_LOGGOPSIM names no directory")
needs_astra = pytest.mark.skipif("CLT_ASTRA_SIM" not in os.environ, reason="CLT_ASTRA_SIM does not name ASTRA-sim")


def export(name, run, out, **options):
    from clt_core.builtin.export import clt_exporters

    return next(exporter for exporter in clt_exporters() if exporter.id == name).export(run, out, options)


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def request_of_task(case):
    requests = json.loads((case / "manifest.json").read_text())["requests"]
    return {task: request["id"] for request in requests for task in request["tasks"]}


def write_log(case, duration_ps):
    """Plays `traffic.csv` as the simulator would if a task took `duration_ps(row)`; None never completes."""
    tasks, finish, lines = rows(case / "traffic.csv"), {}, {}
    for task in tasks:
        awaited = [finish.get(other["taskId"]) for other in tasks if other["phaseId"] in task["dependOnPhases"].split()]
        if None in awaited:
            continue
        delay = int(task["delay"].removesuffix("ps")) if task["delay"].endswith("ps") else 0
        start, took = max(awaited, default=0) + delay, duration_ps(task)
        what = "MEM Task {}," if task["opType"].startswith("MEM") else "WQE {}, jettyNum: 7"
        events = [(start, what.format("Starts")), (start, "Mem Task Completes,"), (start, "WQE Segment Completes,")]
        if took is not None:
            finish[task["taskId"]] = start + took
            events.append((start + took, what.format("Completes")))
        for time, text in events:
            lines.setdefault(task["sourceNode"], []).append(f"[{time / 1e6:.6f}us] {text} taskId: {task['taskId']}\n")
    (case / "runlog").mkdir(exist_ok=True)
    for node, text in lines.items():
        (case / "runlog" / f"TaskTrace_node_{node}.tr").write_text("".join(text))


def simulate_in_ns3(case):
    command = [os.environ["CLT_NS3_UB"], "--case-path=.", "--stop-ms=50"]
    subprocess.run(command, check=True, capture_output=True, timeout=600, cwd=case)


def run_ns3(case, flow):
    """Asserts that every task finished and every dependency of the flow held. Returns the end, in us."""
    simulate_in_ns3(case)
    request, times = request_of_task(case), {"Starts": {}, "Completes": {}}
    for path in (case / "runlog").glob("TaskTrace*"):
        for time, event, task in re.findall(r"\[([\d.]+)us\] (?:MEM Task|WQE) (\w+),.*taskId: (\d+)", path.read_text()):
            times[event][request[int(task)]] = float(time)
    _assert_order(flow, times["Starts"], times["Completes"])
    return max(times["Completes"].values(), default=0)


def run_astra(folder, notes, ranks):
    """Runs the command that the export gave, and asserts that every rank finished. Returns the end, in us."""
    command = [os.environ["CLT_ASTRA_SIM"], *(word for word in notes[-1].split() if word.startswith("--"))]
    text = subprocess.run(command, check=True, capture_output=True, text=True, timeout=600, cwd=folder).stdout
    ends = re.findall(r"sys\[\d+\] finished, (\d+) cycles", text)
    assert len(ends) == ranks
    return max(map(int, ends)) / 1000


def read_goal(path):
    """By rank and label: the statement's words, and its (keyword, label) dependencies."""
    head, *blocks = re.split(r"^rank (?=\d)", path.read_text(), flags=re.MULTILINE)
    assert head.split() == ["num_ranks", str(len(blocks))]
    ranks = []
    for rank, block in enumerate(blocks):
        first, *lines, last = block.strip().split("\n")
        assert (first, last) == (f"{rank} {{", "}")
        statements = {}
        for line in lines:
            statement = r"([a-z]\w*): (calc \d+(?: cpu \d+)?|(?:send \d+b to|recv \d+b from) \d+ tag \d+(?: nic \d+)?)"
            if found := re.fullmatch(statement, line):
                assert found[1] not in statements
                statements[found[1]] = found[2].split(), []
            else:
                label, keyword, source = line.split()
                assert keyword in ("requires", "irequires") and source in statements, line
                statements[label][1].append((keyword, source))
        ranks.append(statements)
    return ranks


def run_loggopsim(goal, flow):
    """Asserts that every message arrived and every dependency of the flow held. Returns the end, in ns."""
    tools, binary, log = Path(os.environ["CLT_LOGGOPSIM"]), goal.with_suffix(".bin"), goal.with_suffix(".log")
    subprocess.run([tools / "txt2bin", "-i", goal, "-o", binary], check=True, capture_output=True)
    model = ["-L", "100", "-o", "5", "-g", "2", "-G", "0.02", "-S", "2147483647"]
    with log.open("w") as file:
        subprocess.run([tools / "LogGOPSim", "-f", binary, "-v", *model], check=True, stdout=file, cwd=goal.parent)
    text = log.read_text()
    sends = re.findall(r"^\[(\d+)\] found send to (\d+) tag (\d+) - t: (\d+).*\n-- satisfy", text, re.MULTILINE)
    arrivals = re.findall(
        r"^\[(\d+)\] found msg from (\d+), t: (\d+) tag: (\d+).*\n.*\n-- executing", text, re.MULTILINE
    )
    sent = {(a, b, tag): int(time) for a, b, tag, time in sends}
    arrived = {(a, b, tag): int(time) for b, a, time, tag in arrivals}
    starts, finishes, messages = {}, {}, set()
    for rank, statements in enumerate(read_goal(goal)):
        for label, (words, _) in statements.items():
            if words[0] == "send":
                messages.add(key := (str(rank), words[3], words[5]))
                if found := re.search(r"_request(\d+)$", label):
                    request = int(found[1])
                    starts[request] = min(starts.get(request, sent[key]), sent[key])
                    finishes[request] = max(finishes.get(request, 0), arrived[key])
    assert messages == set(sent) == set(arrived)
    _assert_order(flow, starts, finishes)
    return max(arrived.values(), default=0)


def _assert_order(flow, starts, finishes):
    wanted = completed_before(flow)
    assert set(starts) == set(finishes) == set(wanted)
    for request, earlier in wanted.items():
        assert starts[request] >= max((finishes[other] for other in earlier), default=0), request
