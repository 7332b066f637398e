"""The evaluator's speed against LLVM's interpreter, side by side: python bench/evaluator.py

Both run the same IR and must give the same result. Times are CPU time, the best of several, less a run of no rounds.
"""

from __future__ import annotations

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NoReturn

from clt_core.evaluator.contract import AddressMap
from clt_core.evaluator.program import Program
from clt_core.ir.bound_case import Argument
from clt_core.llvm.module import NATURAL_LAYOUT, read_module
from clt_core.plugin.registry import installed

KERNELS = Path(__file__).parent / "kernels"
ADDRESSES = AddressMap(local_space=6, local_alias=0, private_start=0x7F00_0000_0000, private_end=0x7F00_1000_0000)
SLICE = 100_000  # instructions between yields
# The interpreter runs `main`, whose arguments tell it how many thousand rounds to do.
MAIN = """
int printf(const char *, ...);
int main(int count, char **arguments) { printf("%llu", kernel((count - 1) * 1000ull)); return 0; }
"""


class BareMachine:
    """The kernels touch nothing outside the core."""

    __slots__ = ("hurried", "site", "stalled", "step_limit", "steps")

    def __init__(self) -> None:
        self.stalled, self.hurried = False, set[object]()
        self.steps, self.step_limit = 0, SLICE


def no_intrinsics(name: str, *signature: object) -> NoReturn:
    raise SystemExit(f"the kernel calls {name}")


def run_clt(program: Program, thousands: int) -> tuple[float, int, int]:
    """Seconds, the result, and instructions."""
    machine: Any = BareMachine()
    started = time.process_time()
    thread = program.start(machine, "kernel", [Argument(1000 * thousands)])
    try:
        while True:
            next(thread.generator)
            thread.compact()
            machine.step_limit = machine.steps + SLICE
    except StopIteration as stop:
        thread.release()
        return time.process_time() - started, stop.value, machine.steps


def run_lli(lli: str, module: Path, thousands: int) -> tuple[float, int]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [lli, "--force-interpreter", str(module), *["x"] * thousands]
    output = subprocess.run(command, capture_output=True, check=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, int(output)


def measure(kernel: Path, level: str, folder: Path, options: argparse.Namespace) -> str:
    module = folder / f"{kernel.stem}{level}.ll"
    # The interpreter knows few intrinsics and vector instructions.
    flags = [
        level,
        "-fno-vectorize",
        "-fno-slp-vectorize",
        "-ffp-contract=off",
        "-S",
        "-emit-llvm",
        "-o",
        str(module),
        "-xc",
        "-",
    ]
    subprocess.run([options.clang, *flags], input=kernel.read_text() + MAIN, text=True, check=True)
    static = read_module(module, installed()).kernel(["kernel"], NATURAL_LAYOUT)
    program = Program(static, ADDRESSES, no_intrinsics, call_depth=64, undefined_fill=None)
    run_clt(program, 1)
    ours, theirs, idle, steps = [], [], [], 0
    for _ in range(options.repeats):
        seconds, result, steps = run_clt(program, options.thousands)
        lli_seconds, expected = run_lli(options.lli, module, options.thousands)
        if result != expected:
            raise SystemExit(f"{module.name}: CLT gives {result}, lli gives {expected}")
        ours.append(seconds)
        theirs.append(lli_seconds)
        idle.append(run_lli(options.lli, module, 0)[0])
    speed, lli_speed = steps / min(ours) / 1e6, steps / (min(theirs) - min(idle)) / 1e6
    return f"| {kernel.stem} | {level} | {speed:.1f} | {lli_speed:.1f} | {speed / lli_speed:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lli", default="lli-19")
    parser.add_argument("--clang", default="clang-19", help="no newer than lli")
    parser.add_argument("--thousands", type=int, default=50, help="of rounds in each run")
    parser.add_argument("--levels", default="2,0", help="of optimisation")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    for tool in (options.lli, options.clang):
        if shutil.which(tool) is None:
            sys.exit(f"{tool} is not installed. On Debian: apt-get install llvm-19 clang-19")
    print("| Kernel | Level | CLT, M instructions/s | lli, M instructions/s | Ratio |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for kernel in sorted(KERNELS.glob("*.c")):
            for level in options.levels.split(","):
                print(measure(kernel, f"-O{level}", Path(folder), options), flush=True)


if __name__ == "__main__":
    main()
