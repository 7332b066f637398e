import os
import signal

import pytest
from support.sweeps import (
    ENDLESS,
    column,
    finish,
    is_worker,
    journal_entries,
    needs_proc,
    started,
    sweep,
    until,
    workers_of,
)

pytestmark = needs_proc


def test_a_killed_worker_loses_nothing(folder):
    with started(folder, "--size", "32,64", "--jobs", 1, "--json") as process:
        os.kill(until(lambda: workers_of(process.pid))[0], signal.SIGKILL)
        result = finish(process)
    assert (result.returncode, column(result, "payload_bytes")) == (0, [64, 128])


def test_a_point_whose_worker_is_always_killed_becomes_a_row(folder):
    killed = set()
    with started(folder, "--size", ENDLESS, "--json") as process:
        for _ in range(3):
            (worker,) = until(lambda: set(workers_of(process.pid)) - killed)
            os.kill(worker, signal.SIGKILL)
            killed.add(worker)
        result = finish(process)
    assert (result.returncode, column(result, "status")) == (1, ["killed"])
    assert "signal 9" in column(result, "reason")[0]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_sweep_leaves_no_process_and_resumes(folder, number):
    with started(folder, "--size", f"32,{ENDLESS}", "--jobs", 2, "--out", "out") as process:
        until(lambda: journal_entries(folder))
        (worker,) = until(lambda: workers_of(process.pid))
        os.killpg(process.pid, number)  # as a terminal does
        result = finish(process)
    if number == signal.SIGINT:
        assert result.returncode == 130 and "resumes" in result.stderr
        assert not is_worker(worker)
    until(lambda: not is_worker(worker))
    assert not (folder / "out" / "sweep.csv").exists()
    assert column(sweep(folder, "--size", "32,64", "--out", "out", "--json"), "resumed") == [True, False]
