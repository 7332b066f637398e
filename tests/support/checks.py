"""Tiny kernels for the checks' tests, written as Python scripts and emitted as LLVM IR.

A script is called for each rank, block and launch. Cores whose scripts say the same share their code and its sites.
"""

import itertools
import json

import clt_core

S, V, IN, OUT, ALL = 0, 1, 4, 5, 6
REGIONS = {
    "input": {"size": 1024, "init": "input"},
    "output": {"size": 4096},
    "stage": {"size": 4096},
    "flags": {"size": 1024, "init": "zeros"},
}
SEND, POLL = 0x8000, 0x8020
GM, UB = "ptr addrspace(1)", "ptr addrspace(6)"


class Script:
    def __init__(self, rank, block, launch, chip, declarations):
        self.rank, self.block, self.launch, self.chip = rank, block, launch, chip
        self.lines = []
        self._declarations = declarations

    def _value(self, text):
        name = f"%$v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def call(self, name, *arguments, result="void"):
        typed = [argument if " " in str(argument) else f"i64 {argument}" for argument in arguments]
        types = [GM if text.startswith(GM) else UB if text.startswith(UB) else "i64" for text in typed]
        self._declarations.add(f"declare {result} @llvm.hivm.{name}({', '.join(types)})")
        text = f"call {result} @llvm.hivm.{name}({', '.join(typed)})"
        return self.lines.append(text) if result == "void" else self._value(text)

    def gm(self, place):
        """`place` is (region, offset), or (region, offset, distance) for the rank that far ahead."""
        region, offset, distance = (*place, 0)[:3]
        base = f"%{region}"
        if distance:
            peer = self._value(f"urem i64 {self._value(f'add i64 %rank, {distance}')}, %ranks")
            entry = self._value(f"getelementptr i64, {GM} %peer_{region}, i64 {peer}")
            base = self._value(f"load {GM}, {GM} {entry}")
        return f"{GM} {self._value(f'getelementptr i8, {GM} {base}, i64 {offset}')}"

    def ub(self, offset):
        return f"{UB} inttoptr (i64 {offset} to {UB})"

    def load(self, local, place, size=32):
        if self.chip == "c220":
            self.call("MOV.OUT.TO.UB.v220", self.ub(local), self.gm(place), 1 << 4 | size // 32 << 16)
        else:
            self.call("MOV.OUT.TO.UB.ALIGN.V2.u8.DV", self.ub(local), self.gm(place), 1 << 4 | size << 25, 0)

    def store(self, place, local, size=32, bursts=1, gap=0):
        if self.chip == "c220":
            shape = bursts << 4 | size // 32 << 16 | gap // 32 << 48
            self.call("MOV.UB.TO.OUT.v220.1", self.gm(place), self.ub(local), shape)
        else:
            self.call("MOV.UB.TO.OUT.ALIGN.V2.DV", self.gm(place), self.ub(local), 1 << 4 | size << 25, 0)

    def barrier(self, pipe=ALL):
        self.call("BARRIER", pipe)

    def set_event(self, source, destination):
        self.call("SET.FLAG.IMM", source, destination, 0)

    def wait_event(self, source, destination):
        self.call("WAIT.FLAG.IMM", source, destination, 0)

    def event(self, source, destination):
        self.set_event(source, destination)
        self.wait_event(source, destination)

    def get(self, pipe, mode=0):
        self.call("GET.BUF.mode", pipe, 0, mode)

    def release(self, pipe, mode=0):
        self.call("RLS.BUF.mode", pipe, 0, mode)

    def sync_all(self):
        self.barrier()
        self.call("SET.CROSS.CORE", OUT, 0xE01)
        self.call("WAIT.FLAG.DEV.REG", 14)

    def atomic(self, mode):
        """`mode` is bits 6 to 10 of the control register: 0x100 adds int32, 0x300 takes its maximum."""
        kept = self._value(f"and i64 {self.call('GET.CTRL', result='i64')}, {~0x7C0}")
        self.call("SET.CTRL", self._value(f"or i64 {kept}, {mode}"))

    def copy(self, destination, source, size=32):
        self.load(0, source, size)
        self.event(IN, OUT)
        self.store(destination, 0, size)
        self.event(OUT, IN)

    def put_local(self, offset, value):
        self.lines.append(f"store volatile i32 {value}, {self.ub(offset)}")

    def signal(self, place, value=1):
        for lane in range(8):
            self.put_local(SEND + 4 * lane, 0 if lane else value)
        self.event(S, OUT)
        self.store(place, SEND)
        self.event(OUT, S)

    def _loop(self, body, test, value, retry=None):
        name = f"$loop{len(self.lines)}"
        self.lines += [f"br label %{name}", f"{name}:"]
        done = self._value(f"icmp {test} i32 {body()}, {value}")
        self.lines.append(f"br i1 {done}, label %{name}.end, label %{name}{'.retry' if retry else ''}")
        if retry:
            self.lines.append(f"{name}.retry:")
            retry()
            self.lines.append(f"br label %{name}")
        self.lines.append(f"{name}.end:")

    def wait(self, place, value=1, test="eq", *, drain=False, size=32, mask=None, retry=None):
        """`retry` emits what runs only after a test that failed."""

        def body():
            self.load(POLL, place, size)
            if drain:
                self.barrier()
            else:
                self.event(IN, S)
            seen = self._value(f"load volatile i32, {self.ub(POLL)}")
            return seen if mask is None else self._value(f"and i32 {seen}, {mask}")

        self._loop(body, test, value, retry)

    def put(self, place, value=1):
        self.lines.append(f"store volatile i32 {value}, {self.gm(place)}")

    def peek(self, place):
        return self._value(f"load volatile i32, {self.gm(place)}")

    def flush(self, place, entire=0):
        self.call("DCCI.DST", self.gm(place), entire, 2)

    def scalar_wait(self, place, *, flush):
        def body():
            if flush:
                self.flush(place)
            return self.peek(place)

        self._loop(body, "eq", 1)


def write_case(folder, script, *, ranks=1, blocks=1, launches=1, chip="c220", **keys):
    declarations, bodies, cases = {"declare i64 @llvm.hivm.GET.BLOCK.IDX()"}, {}, []
    for rank, block, launch in itertools.product(range(ranks), range(blocks), range(1, launches + 1)):
        core = Script(rank, block, launch, chip, declarations)
        script(core)
        number = bodies.setdefault("\n".join(core.lines), len(bodies))
        cases.append(f"i64 {rank << 16 | block << 8 | launch}, label %body{number}")
    names = [*REGIONS, *(f"peer_{name}" for name in REGIONS)]
    parameters = ", ".join([*(f"{GM} %{name}" for name in names), "i64 %rank, i64 %ranks, i64 %launch"])
    lines = [
        f"define void @kernel({parameters}) {{",
        "%block = call i64 @llvm.hivm.GET.BLOCK.IDX()",
        "%high = shl i64 %rank, 16\n%middle = shl i64 %block, 8\n%core = or i64 %high, %middle",
        "%key = or i64 %core, %launch",
        f"switch i64 %key, label %body0 [{' '.join(cases)}]",
        *(f"body{number}:\n{body.replace('$', f'b{number}')}\nret void" for body, number in bodies.items()),
        "}",
        *sorted(declarations),
    ]
    (folder / "kernel.ll").write_text("\n".join(lines) + "\n")
    case = {
        "artifact": "kernel.ll",
        "dialect": f"ascend-dav-{chip}-vec/v1",
        "ranks": ranks,
        "blocks": blocks,
        "launches": launches,
        "regions": REGIONS | {f"peer_{name}": {"init": {"addresses": name}} for name in REGIONS},
        "args": [*({"address": name} for name in names), "rank", "ranks", "launch"],
    }
    (folder / "case.yaml").write_text(json.dumps(case | keys))
    return folder / "case.yaml"


def findings(folder, script, *, seed=0, **keys):
    """The errors and warnings of `check`."""
    summary = clt_core.check(write_case(folder, script, **keys), seed=seed).summary
    return [found for found in summary.diagnostics if found.severity != "note"]


def codes(folder, script, **keys):
    return sorted({found.code for found in findings(folder, script, **keys)})
