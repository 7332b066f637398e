"""Drives `clt sweep` as a process, on a ring kernel whose traffic is ranks x blocks x size."""

import contextlib
import functools
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

REFUSED, HANGS, ENDLESS = 33, 2048, 4096  # sizes
CASE = f"""
artifact: ring.ll
dialect: ascend-dav-c220-vec/v1
ranks: 2
size: 32
regions:
  input: {{size: size * blocks, init: input}}
  output: {{size: size}}
  flag: {{size: 32, init: zeros}}
args:
  - {{address: input}}
  - {{address: output, rank: (rank + 1) % ranks}}
  - {{address: flag}}
  - size
  - 1 if size == {HANGS} else 2 if size == {ENDLESS} else 0
refuse: [{{when: size % 32, reason: sizes go in steps of 32}}]
limits: {{steps: 10 ** 12}}
"""
PATIENCE = 120

needs_proc = pytest.mark.skipif(not os.path.exists("/proc/self/stat"), reason="finds workers through /proc")


def write_case(folder):
    shutil.copy(Path(__file__).parent.parent / "sweep" / "ring.ll", folder)
    (folder / "case.yaml").write_text(CASE)


@contextlib.contextmanager
def started(folder, *arguments, env=None, target="case.yaml"):
    command = [sys.executable, "-m", "clt_core", "sweep", target, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A job in the background ignores Ctrl-C, and so would its children.
    interruptible = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, cwd=folder, env=os.environ | (env or {}), start_new_session=True, preexec_fn=interruptible, **pipes
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def finish(process):
    output, errors = process.communicate(timeout=PATIENCE)
    assert "Traceback" not in errors, errors
    return subprocess.CompletedProcess(process.args, process.returncode, output, errors)


def sweep(folder, *arguments, **options):
    with started(folder, *arguments, **options) as process:
        return finish(process)


def column(result, name):
    assert result.stdout, result.stderr
    return [row[name] for row in json.loads(result.stdout)["rows"]]


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return value


def _read(pid, name):
    try:
        return Path(f"/proc/{pid}/{name}").read_text()
    except OSError:
        return ""


def workers_of(parent):
    """The point processes that are children of this process."""
    return [
        int(pid)
        for pid in filter(str.isdigit, os.listdir("/proc"))
        if _read(pid, "stat").rpartition(")")[2].split()[1:2] == [str(parent)] and is_worker(pid)
    ]


def is_worker(pid):
    return "clt_core.sweep.worker" in _read(pid, "cmdline")


def journal_entries(folder):
    path = folder / "out" / "journal.jsonl"
    return path.read_text().count("\n") - 1 if path.exists() else 0
