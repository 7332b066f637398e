"""Gives each point a process of its own, so that a crash or a time-out costs that point alone."""

from __future__ import annotations

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from typing import IO

from clt_core.sweep.outcome import Outcome

_LAST_WORDS = 300  # bytes


class Processes:
    """Those of one sweep on one machine. Any thread may call either method."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._stopped = False

    def run(self, job: bytes, timeout: float | None) -> Outcome:
        with tempfile.TemporaryFile() as answer, tempfile.TemporaryFile() as log:
            with self._lock:
                if self._stopped:
                    return Outcome("killed", reason="the sweep was stopped")
                # Its own session keeps Ctrl-C from it; -P keeps modules in the current folder from it.
                command = [sys.executable, "-P", "-m", "clt_core.sweep.worker"]
                process = subprocess.Popen(
                    command, stdin=subprocess.PIPE, stdout=answer, stderr=log, start_new_session=True
                )
                self._running.add(process)
            assert process.stdin is not None
            try:
                with contextlib.suppress(OSError):  # it has died, and its status will say how
                    process.stdin.write(job)
                    process.stdin.flush()
                status = process.wait(timeout)
            except subprocess.TimeoutExpired:
                return Outcome("timeout", seconds=timeout, reason=f"not finished in {timeout:g} s; raise --timeout")
            finally:
                process.kill()
                process.wait()
                with contextlib.suppress(OSError):
                    process.stdin.close()
                with self._lock:
                    self._running.remove(process)
            return _outcome(status, answer, log)

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for process in self._running:
                process.kill()


def _outcome(status: int, answer: IO[bytes], log: IO[bytes]) -> Outcome:
    answer.seek(0)
    with contextlib.suppress(EOFError, pickle.UnpicklingError):
        outcome: Outcome = pickle.load(answer)
        return outcome
    log.seek(max(0, log.seek(0, os.SEEK_END) - _LAST_WORDS))
    said = log.read().decode(errors="replace").strip().rpartition("\n")[2]
    cause = f"signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"exit status {status}"
    if status == -getattr(signal, "SIGKILL", 9):
        cause += ", which is how the system ends a process when memory runs out"
    return Outcome("killed", reason=f"its worker ended with {cause}" + f": {said}" * bool(said))


class LocalPool:
    def __init__(self, jobs: int | None) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._jobs = jobs or cores or 1
        self._processes = Processes()
        self._threads = ThreadPoolExecutor(self._jobs)

    def capacity(self) -> int:
        return self._jobs

    def submit(self, job: bytes, timeout: float | None) -> Future[Outcome]:
        return self._threads.submit(self._processes.run, job, timeout)

    def outcome(self, future: Future[Outcome]) -> Outcome:
        try:
            return future.result()
        except OSError as error:
            return Outcome("killed", reason=f"its worker could not start: {error}")

    def close(self) -> None:
        self._processes.stop()
        self._threads.shutdown(cancel_futures=True)
