"""On a cluster of our own: loopback only, no dashboard, and in a folder from which the case cannot be found."""

import json
import os
import signal
import socket
import subprocess
import sys

import pytest
from support.sweeps import ENDLESS, column, finish, is_worker, needs_proc, started, sweep, until, workers_of

pytest.importorskip("distributed")
pytestmark = needs_proc

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK, "--scheduler-file", "scheduler.json"]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def start(self):
        self.scheduler = self._start("scheduler", "--port", "0")
        self.add_worker()
        file = self.folder / "scheduler.json"
        until(lambda: file.exists() and file.read_text().rstrip().endswith("\n}"))
        self.option = ("--scheduler", json.loads(file.read_text())["address"])

    def add_worker(self):
        self.worker = self._start("worker", "--no-nanny", "--nthreads", "2", "--local-directory", ".")

    def busy_process(self):
        return until(lambda: workers_of(self.worker.pid))[0]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        cluster.start()
        yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()


def test_a_local_case_runs_there_and_survives_the_death_of_a_worker(folder, cluster):
    with started(folder, "--size", "32,64", "--json", *cluster.option) as process:
        orphan = cluster.busy_process()
        cluster.worker.kill()
        cluster.add_worker()
        result = finish(process)
    assert (result.returncode, column(result, "payload_bytes")) == (0, [64, 128])
    until(lambda: not is_worker(orphan))


def test_ctrl_c_ends_the_points_on_the_cluster(folder, cluster):
    with started(folder, "--size", ENDLESS, *cluster.option) as process:
        point = cluster.busy_process()
        os.killpg(process.pid, signal.SIGINT)
        assert finish(process).returncode == 130
    until(lambda: not is_worker(point))
    assert cluster.worker.poll() is None


def test_workers_with_other_plugins_are_refused(folder, cluster):
    result = sweep(folder, *cluster.option, env={"CLT_DISABLE_PLUGINS": "clt-dav-c310,clt-c310-ctp"})
    assert result.returncode == 2 and "clt-dav-c310 is absent here" in result.stderr


def test_no_scheduler_at_the_address(folder):
    with socket.socket() as unheard:  # ours, and not listening
        unheard.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        result = sweep(folder, "--scheduler", address, env={"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "0.2s"})
    assert result.returncode == 2 and "cannot connect" in result.stderr


@pytest.mark.matrix
def test_losing_the_scheduler_ends_the_sweep(folder, cluster):
    with started(
        folder, *cluster.option, "--size", ENDLESS, env={"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "3s"}
    ) as p:
        cluster.busy_process()
        cluster.scheduler.kill()
        result = finish(p)
    cluster.worker.kill()
    (cluster.folder / "scheduler.json").unlink()
    cluster.start()
    assert result.returncode == 2 and "went away" in result.stderr
