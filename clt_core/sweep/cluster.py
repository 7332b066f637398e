"""Runs points on a Dask cluster. Dask only places them: each still gets a process of its own."""

from __future__ import annotations

import contextlib
import logging
import time
import uuid
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any

from clt_core.errors import InputError
from clt_core.sweep.jobs import installed_software
from clt_core.sweep.outcome import Outcome
from clt_core.sweep.processes import Processes

_STOP_SECONDS = 10
_RECOUNT_SECONDS = 2
_ON_THIS_WORKER: dict[str, Processes] = {}  # by sweep


def _run(sweep: str, software: dict[str, str], job: bytes, timeout: float | None) -> Outcome:
    if mismatch := _mismatch(software, installed_software()):
        raise InputError(mismatch)
    return _ON_THIS_WORKER.setdefault(sweep, Processes()).run(job, timeout)


def _stop(sweep: str) -> None:
    _ON_THIS_WORKER.setdefault(sweep, Processes()).stop()


def _mismatch(ours: dict[str, str], theirs: dict[str, str]) -> str:
    return "; ".join(
        f"{name} is {ours.get(name, 'absent')} here and {theirs.get(name, 'absent')} on a worker"
        for name in sorted(ours.keys() | theirs.keys())
        if ours.get(name) != theirs.get(name)
    )


class ClusterPool:
    """Owns the connection to a Dask scheduler for one sweep."""

    def __init__(self, address: str, jobs: int | None, software: dict[str, str], say: Callable[[str], None]) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--scheduler needs Dask; install it with `pip install distributed`") from None
        self._dask: Any = distributed
        self._address, self._jobs, self._software = address, jobs, software
        self._sweep = uuid.uuid4().hex
        self._threads, self._recount_at = 0, 0.0
        for handler in logging.getLogger("distributed").handlers:  # it logs tracebacks for what we report in a line
            handler.setLevel(logging.CRITICAL)
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            self._client = self._dask.Client(address, set_as_default=False)
        except Exception as error:
            raise self._error(f"cannot connect ({error}). Give a running scheduler as tcp://HOST:PORT") from error
        self.capacity()
        if not self._threads:
            say(f"{address} has no workers yet; points will wait for one")

    def _error(self, message: str) -> InputError:
        return InputError(f"--scheduler {self._address}: {message}")

    def _lost(self) -> InputError:
        return self._error("the scheduler went away or dropped the work. With --out, the same command resumes")

    def capacity(self) -> int:
        """More than the cluster can run at once, so that no worker idles and an adaptive cluster grows."""
        if time.monotonic() >= self._recount_at:
            with contextlib.suppress(Exception):  # a lost scheduler shows in the futures
                self._threads = sum(self._client.nthreads().values())
            self._recount_at = time.monotonic() + _RECOUNT_SECONDS
        return self._jobs or 2 * self._threads + 2

    def submit(self, job: bytes, timeout: float | None) -> Any:
        if self._client.status != "running":
            raise self._lost()
        key = f"clt-sweep-{uuid.uuid4().hex}"
        return self._client.submit(_run, self._sweep, self._software, job, timeout, key=key)

    def outcome(self, future: Any) -> Outcome:
        try:
            outcome: Outcome = future.result()
        except self._dask.KilledWorker:
            return Outcome("killed", reason="the Dask workers that ran it died")
        except CancelledError as error:
            raise self._lost() from error
        except Exception as error:
            if self._client.status != "running":
                raise self._lost() from error
            remedy = "Install the same Python, clt-core and plugins on the scheduler and on every worker"
            raise self._error(f"the cluster cannot run a point: {error}. {remedy}") from error
        return outcome

    def close(self) -> None:
        """Dask cannot interrupt a task, so the workers are told to end this sweep's processes."""
        client = self._client
        with contextlib.suppress(Exception):
            if client.status == "running":
                client.sync(client.run, _stop, self._sweep, on_error="ignore", callback_timeout=_STOP_SECONDS)
        with contextlib.suppress(Exception):
            client.close(timeout=_STOP_SECONDS)
