"""The process that runs one point: a pickled Job on standard input, a pickled Outcome on standard output."""

from __future__ import annotations

import gc
import os
import pickle
import sys
import threading
import time

from clt_core.ir.run import Run
from clt_core.pipeline import execute
from clt_core.plugin.registry import installed
from clt_core.sweep.jobs import Job
from clt_core.sweep.outcome import Outcome, failed, traced


def _perform(job: Job) -> Outcome:
    registry, started = installed(), time.perf_counter()

    def execute_with(seed: int) -> Run:
        return execute(job.binding, registry, seed)

    if job.schedules is None:
        run = execute_with(job.seed)
    else:
        from clt_core.findings.runner import check_schedules

        run = check_schedules(execute_with, registry, seed=job.seed, schedules=job.schedules)
    return traced(run.summary, time.perf_counter() - started)


def _die_with_parent() -> None:
    """The parent holds standard input open for as long as it lives, however it ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    answer = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a plugin may print
    try:
        job = pickle.load(sys.stdin.buffer)
        threading.Thread(target=_die_with_parent, daemon=True).start()
        if job.schedules in (None, 1):  # otherwise each schedule's run must be freed
            gc.disable()
        outcome = _perform(job)
    except Exception as error:
        outcome = failed(error)
    pickle.dump(outcome, answer)
    answer.flush()
    os._exit(0)  # freeing a large run takes seconds


if __name__ == "__main__":
    main()
