"""Small kernels for testing intrinsics, and a recording core with the installed dialects."""

import re
import struct

import clt_core
from clt_core.plugin import concrete, known_bytes
from clt_core.plugin.registry import installed
from clt_core.plugin.testing import RecordingCore

DIALECTS = {"c220": "ascend-dav-c220-vec/v1", "c310": "ascend-dav-c310-vec/v1"}
ONES = (1 << 64) - 1
_ABBREVIATIONS = {r"\bgm\b": "ptr addrspace(1)", r"\bub\b": "ptr addrspace(6)", r"\bP\b": "<256 x i1>"}
_CALL = re.compile(r"call (.+?) @([\w.]+)\((.*)\)$", re.MULTILINE)


def core_of(chip, **registers):
    core = RecordingCore(installed().dialects[DIALECTS[chip]])
    core.registers.update({name.replace("_", "."): value for name, value in registers.items()})
    return core


def put(core, address, code, numbers):
    core.write(address, concrete(struct.pack(f"<{len(numbers)}{code}", *numbers)))


def get(core, address, code, count):
    """Each lane as a number, or None if it is not known."""
    size = struct.calcsize(code)
    lanes = [known_bytes(core.read(address + size * index, size)) for index in range(count)]
    return [lane and struct.unpack(f"<{code}", lane)[0] for lane in lanes]


def module_text(body, result="void"):
    """A kernel with the parameters %in, %out and %peers. `@.NAME` is an intrinsic, and `ub N` a local address."""
    body = re.sub(r"\bub (\d+)", r"ub inttoptr (i64 \1 to ub)", body).replace("@.", "@llvm.hivm.")
    declarations = {}
    for returned, name, arguments in _CALL.findall(body):
        types = [re.match(r"\s*(<.*?>|\w+)", argument)[1] for argument in arguments.split(",") if argument]
        declarations[name] = f"declare {returned} @{name}({', '.join(types)})\n"
    text = "".join(declarations.values()) + f"define {result} @kernel(gm %in, gm %out, gm %peers) {{\n{body}\n"
    text += "ret void\n}\n" if result == "void" else "}\n"
    for short, long in _ABBREVIATIONS.items():
        text = re.sub(short, long, text)
    return text


def run_kernel(
    folder, chip, body, *, result="void", size=1024, output="", extra="", dialect=None, ranks=1, metadata=""
):
    """`in` holds symbolic input, and `peers` every rank's `in`."""
    (folder / "kernel.ll").write_text(module_text(body, result) + metadata)
    (folder / "case.yaml").write_text(
        f"artifact: kernel.ll\nentry: kernel\ndialect: {dialect or DIALECTS[chip]}\nranks: {ranks}\n"
        f"regions:\n  in: {{size: {size}, init: input}}\n  out: {{size: {size}{output}}}\n"
        "  peers: {init: {addresses: in}}\n"
        f"args: [{{address: in}}, {{address: out}}, {{address: peers}}]\n{extra}\n"
    )
    return clt_core.run(folder / "case.yaml")


def codes(run):
    return [found.code for found in run.summary.diagnostics]


def assumed(run):
    return {assumption.name for assumption in run.summary.assumptions}
