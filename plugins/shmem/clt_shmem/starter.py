"""Recognises a SHMEM kernel by the fixed address of the library's state, and starts a case for it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from clt_core.plugin import Instruction, Parameter, StaticKernelIR
from clt_shmem import state

_UNFILLED = "FILL_IN"
_NAMED_CALL = re.compile(r"aclshmemx_(roce|udma|sdma)_")
_KNOWN_ARGUMENTS = {
    **dict.fromkeys(("rank", "rankid", "myrank", "mype", "peid"), "rank"),
    **dict.fromkeys(("ranks", "ranksize", "npes", "pesize"), "ranks"),
    **dict.fromkeys(("ffts", "fftsaddr", "fftsconfig", "fftsbase"), "0"),
}
_BODY = """\
profile: shmem/v1
ranks: 2
blocks: 1  # of each rank
size: 4KiB  # a parameter, which --size sets
parameters:
  engines: {engines}  # mte, sdma, udma, roce, sdma+udma or sdma+roce; MTE is always there
  server_size: ranks  # only RoCE reaches the PEs of another server
# host_barrier: after  # if the host runs aclshmem_barrier_all after the kernel; also before, or both
# protocols: {{shmem: {{teams: [{{id: 1, start: 0, stride: 2, size: ranks // 2}}]}}}}

# Keep `heap: shmem` for what comes from aclshmem_malloc, and remove it for what comes from aclrtMalloc.
# `init` is input (the caller's data), undefined (an output) or zeros (signals and counters).
regions:{regions}

# A number, rank, ranks, launch, size, or {{address: REGION}}.
args:{args}

# To prove the result, name the collective:
# expect: {{collective: allgather, input: REGION, output: REGION, size: size}}
"""


def write_starter(kernel: StaticKernelIR, entry: str, head: str) -> str | None:
    instructions = [
        each for function in kernel.functions.values() for block in function.blocks for each in block.instructions
    ]
    if not any(0 <= bits - state.ADDRESS < state.AREA_SIZE for each in instructions for bits in _constants(each)):
        return None
    regions: list[str] = []
    args = [_argument(index, each, regions) for index, each in enumerate(kernel.signatures[entry].parameters)]
    declared = "".join(f"\n  {name}: {{heap: shmem, size: {_UNFILLED}, init: {_UNFILLED}}}" for name in regions)
    body = _BODY.format(engines=_engines(instructions), regions=declared or " {}", args="".join(args) or " []")
    return f"{head.rstrip()}\n{body}"


def _constants(instruction: Instruction) -> Iterator[int]:
    for operand in instruction.operands:
        if operand.expression:
            yield from _constants(operand.expression)
        elif operand.kind == "constant":
            yield operand.bits


def _engines(instructions: list[Instruction]) -> str:
    """Those that the user's code calls by name. A generic call holds every engine, and so says nothing."""
    named = set()
    for instruction in instructions:
        outermost = next((line for line in reversed(instruction.source) if line.function.startswith("aclshmem")), None)
        if outermost and (found := _NAMED_CALL.match(outermost.function)):
            named.add(found[1])
    if {"roce", "udma"} <= named:
        return _UNFILLED  # a job has only one of the two
    return "+".join(engine for engine in ("sdma", "udma", "roce") if engine in named) or "mte"


def _argument(index: int, parameter: Parameter, regions: list[str]) -> str:
    name = re.sub(r"\W", "_", parameter.name, flags=re.ASCII)[:40] if not parameter.name.isdigit() else ""
    if parameter.type.kind == "pointer" and not parameter.byval:
        is_usable = name[:1].isalpha() and name not in regions and not name.startswith(("shmem_", "buffer"))
        regions.append(name if is_usable else f"buffer{index}")
        value = f"{{address: {regions[-1]}}}"
    else:
        value = _KNOWN_ARGUMENTS.get(name.replace("_", "").lower(), _UNFILLED)
    return f"\n  - {value}  # {index}: {(parameter.byval or parameter.type).kind} {name}".rstrip()
