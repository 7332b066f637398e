"""The process that runs one point: a pickled Job on standard input, a pickled Outcome on standard output."""

from __future__ import annotations

import gc
import os
import pickle
import sys
import threading
import time

import attrs

from clt_core.machine.waits.decisions import Timing
from clt_core.pipeline import execute, simulation_of
from clt_core.plugin.registry import installed
from clt_core.sweep.jobs import Job
from clt_core.sweep.outcome import ESTIMATED, Outcome, failed, traced


def _perform(job: Job) -> Outcome:
    registry, started = installed(), time.perf_counter()
    simulation, timing = simulation_of(job.binding, registry), Timing(job.seed)
    if job.search is None:
        run = execute(simulation, timing)
    else:
        from clt_core.exploration.explorer import Explorer

        run = Explorer(simulation, registry).check(timing, job.search)
    outcome = traced(run.summary, time.perf_counter() - started)
    if job.scenario is None or run.summary.status != "complete":
        return outcome
    from clt_core.builtin.timing.estimate import estimate

    found = estimate(run, job.scenario)[0]
    return attrs.evolve(outcome, **{name: getattr(found, name) for name in ESTIMATED})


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
        gc.disable()
        outcome = _perform(job)
    except Exception as error:
        outcome = failed(error)
    pickle.dump(outcome, answer)
    answer.flush()
    os._exit(0)  # freeing a large run takes seconds


if __name__ == "__main__":
    main()
