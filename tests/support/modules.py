"""Reads IR that a test gives as a string."""

from pathlib import Path

from clt_core.llvm.module import read_module
from clt_core.plugin.registry import installed

LAYOUT = "e-i64:64"


def module_of(text, name="test.ll", **options):
    return read_module(Path(name), installed(), data=text.encode() if isinstance(text, str) else text, **options)


def kernel_of(text, *entries):
    module = module_of(text)
    return module.kernel(entries or module.kernel_entries, LAYOUT)


def instructions_of(function):
    return [instruction for block in function.blocks for instruction in block.instructions]


def stock_module(text):
    """As llvmlite's own objects, an oracle that shares no code with our parser. Only for valid text."""
    from llvmlite import binding

    return binding.parse_assembly(text, binding.create_context())


def bitcode_of(text):
    return stock_module(text).as_bitcode()
