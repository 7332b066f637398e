"""Runs LLVM IR on the translation alone, with a machine that only takes notes, and on LLVM's own JIT."""

import ctypes
import functools
import subprocess
import sys
import tempfile
from pathlib import Path

import llvmlite.binding as llvm

from clt_core.evaluator.contract import AddressMap, Intrinsic
from clt_core.evaluator.program import Program
from clt_core.ir.bound_case import Argument
from clt_core.llvm.module import read_module
from clt_core.plugin.registry import Registry
from clt_core.values.content import concrete, cut, size_of
from clt_core.values.scalars import from_content, to_content

LAYOUT = "e-i64:64-i128:128"
ADDRESSES = AddressMap(local_space=6, local_alias=0x80000, private_start=0x7000_0000, private_end=0x8000_0000)


class Sighting:
    """Where a watched value comes from."""

    def pinned(self, leaf):
        pass

    def is_certain(self):
        return False

    def compared(self, comparison):
        return False


class NotingMachine:
    """Memory outside the core is `words`, which a load returns as they are, over `memory`, byte by byte."""

    def __init__(self, words=None):
        self.site = None
        self.stalled = False
        self.hurried = set()
        self.steps = 0
        self.step_limit = 1 << 62
        self.words = words or {}
        self.memory = {}
        self.notes = []

    def load(self, address, size, local):
        word = self.words.get(address)
        if word is None:
            return from_content(self.read(address, size, local))
        return word() if callable(word) else word

    def store(self, address, size, value, local):
        self.notes.append(("store", address, value, local))
        self.write(address, to_content(value, size), local)

    def read(self, address, size, local):
        return [self.memory.get(at, concrete(b"\0")[0]) for at in range(address, address + size)]

    def write(self, address, content, local):
        self.memory.update({address + at: cut(content, at, 1)[0] for at in range(size_of(content))})

    def branch(self, site, condition):
        self.notes.append(("branch", site, condition))

    def unsupported(self, message):
        self.notes.append(("unsupported", message))

    def noted(self, kind):
        return [note[1:] for note in self.notes if note[0] == kind]


@functools.lru_cache(maxsize=64)
def kernel_of(text):
    module = read_module("test.ll", Registry(), data=text.encode())
    return module.kernel([name for name, each in module.signatures.items() if each.defined], LAYOUT)


def program_of(text, intrinsics=None, **options):
    def resolve(name, parameters, result):
        found = (intrinsics or {}).get(name, lambda machine, *arguments: None)
        return found if isinstance(found, Intrinsic) else Intrinsic(found)

    return Program(kernel_of(text), ADDRESSES, resolve, **{"call_depth": 64, "undefined_fill": None, **options})


def start(program, *arguments, entry="f", machine=None):
    given = [each if isinstance(each, Argument) else Argument(each) for each in arguments]
    return program.start(machine or NotingMachine(), entry, given)


def finish(thread):
    try:
        while True:
            next(thread.generator)
            thread.compact()
    except StopIteration as stop:
        return stop.value


def evaluate(text, *arguments, entry="f", machine=None, intrinsics=None, **options):
    return finish(start(program_of(text, intrinsics, **options), *arguments, entry=entry, machine=machine))


# The JIT has no runtime library for 128-bit division, but expands wider division in place.
WIDE_DIVISION = "".join(
    f"""
define i128 @__{name}ti3(i128 %a, i128 %b) {{
  %x = {extend} i128 %a to i192
  %y = {extend} i128 %b to i192
  %z = {opcode} i192 %x, %y
  %result = trunc i192 %z to i128
  ret i128 %result
}}"""
    for name, opcode, extend in [
        ("udiv", "udiv", "zext"),
        ("umod", "urem", "zext"),
        ("div", "sdiv", "sext"),
        ("mod", "srem", "sext"),
    ]
)


class Jit:
    """Functions of the module that take and return i64."""

    def __init__(self, text):
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        target = llvm.Target.from_default_triple().create_target_machine(opt=0)
        self._context = llvm.create_context()
        module = llvm.parse_assembly(text + WIDE_DIVISION, self._context)
        module.triple, module.data_layout = target.triple, str(target.target_data)
        module.verify()
        self._engine = llvm.create_mcjit_compiler(module, target)
        self._engine.finalize_object()

    def __call__(self, *arguments, entry="f"):
        signature = ctypes.CFUNCTYPE(ctypes.c_uint64, *[ctypes.c_uint64] * len(arguments))
        return signature(self._engine.get_function_address(entry))(*arguments)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._engine.close()


@functools.cache
def compiled(source, level):
    """C++ as IR, by the clang in the ziglang package."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "source.cpp")
        path.write_text(source)
        options = ["-target", "aarch64-unknown-none", "-S", "-emit-llvm", "-fno-exceptions", "-fno-rtti", "-o", "-"]
        command = [sys.executable, "-m", "ziglang", "clang", *options, "-fno-discard-value-names", level, str(path)]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout
