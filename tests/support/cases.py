"""A module of empty kernels with assorted signatures, and ways to bind cases against it and read the result."""

import struct
from pathlib import Path

from clt_core.binding.bind import Overrides, bind
from clt_core.plugin.registry import installed

C220, C310 = "ascend-dav-c220-vec/v1", "ascend-dav-c310-vec/v1"
SIGNATURES = """
%Pair = type { i8, i32, ptr addrspace(1) }
define void @nothing() { ret void }
define void @number(i64 %value) { ret void }
define void @pointer(ptr addrspace(1) %data) { ret void }
define void @copy(ptr addrspace(1) %input, ptr addrspace(1) %output, i32 %rank, i64 %bytes) { ret void }
define void @narrow(i1 %flag, i8 %byte, i32 %word) { ret void }
define void @floats(half %a, float %b, double %c) { ret void }
define void @by_value(ptr byval(%Pair) %pair) { ret void }
define void @in_registers([2 x i64] %pair, i64 %small) { ret void }
define void @local(ptr addrspace(6) %buffer) { ret void }
define void @for_c310() #0 { ret void }
define void @for_host() #1 { ret void }
attributes #0 = { "target-cpu"="dav-c310-vec" }
attributes #1 = { "target-cpu"="generic" }
"""


class Workspace:
    def __init__(self, folder: Path):
        self.folder = folder
        self.case = folder / "case.yaml"
        (folder / "kernel.ll").write_text(SIGNATURES)

    def write(self, text, entry="nothing", ranks=2, dialect=C220):
        """`text` comes first, so that its line numbers are those of the file."""
        defaults = {"artifact": "kernel.ll", "entry": entry, "ranks": ranks, "dialect": dialect}
        given = {line.partition(":")[0] for line in text.splitlines()}
        rest = [f"{key}: {value}" for key, value in defaults.items() if value is not None and key not in given]
        self.case.write_text("\n".join([text, *rest, ""]), "utf-8")
        return self.case

    def bind(self, text, entry="nothing", *, dialect=C220, registry=None, **overrides):
        return bind(self.write(text, entry, dialect=dialect), Overrides(**overrides), registry or installed()).case


def bind_workload(name, settings=None, **overrides):
    return bind(name, Overrides(settings=settings or {}, **overrides), installed()).case


def region(case, name, rank=0):
    (found,) = [each for each in case.regions if (each.name, each.rank) == (name, rank)]
    return found


def arguments(case, rank=0, launch=1):
    given = case.launches[launch - 1].ranks[rank].arguments
    return [each.bits if each.data is None else each.data for each in given]


def contents(segments, start, length):
    """The bytes that segments leave: a number, "input", or None where undefined."""
    result = [None] * length
    for part in segments:
        for position in range(max(start, part.offset), min(start + length, part.offset + part.size)):
            result[position - start] = part.data[(position - part.offset) % len(part.data)] if part.data else "input"
    return result


def unpack(segments, layout, start=0):
    return list(struct.unpack(f"<{layout}", bytes(contents(segments, start, struct.calcsize(f"<{layout}")))))
