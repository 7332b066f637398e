"""Measures the engine alone, without start-up, reading the kernel or writing files. Prints one JSON object.

python -m bench.probe time|memory TARGET OVERRIDES_AS_JSON
"""

from __future__ import annotations

import gc
import json
import sys
import time
import tracemalloc

from clt_core.binding.bind import Binding, Overrides, bind
from clt_core.ir.run import Run
from clt_core.machine.waits.decisions import Timing
from clt_core.pipeline import execute, simulation_of
from clt_core.plugin.registry import installed


def _execute(binding: Binding) -> Run:
    return execute(simulation_of(binding, installed()), Timing())


def _actions(run: Run) -> int:
    if not run.summary.ok:
        sys.exit(f"the run is {run.summary.status}: {', '.join(found.code for found in run.summary.diagnostics)}")
    return len(run.trace.actions)


def _time(binding: Binding) -> dict[str, float]:
    started = time.process_time()
    actions = _actions(_execute(binding))
    return {"seconds": time.process_time() - started, "actions": actions}


def _memory(binding: Binding) -> dict[str, float]:
    tracemalloc.start()
    actions = _actions(_execute(binding))
    return {"peak_bytes": tracemalloc.get_traced_memory()[1], "actions": actions}


def main(mode: str, target: str, overrides: str) -> None:
    gc.disable()  # as the command does
    _execute(bind(target, Overrides(), installed()))  # so that lazy imports are not counted
    binding = bind(target, Overrides(**json.loads(overrides)), installed())
    print(json.dumps({"time": _time, "memory": _memory}[mode](binding)))


if __name__ == "__main__":
    main(*sys.argv[1:])
