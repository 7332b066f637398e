"""Turns what clang wrote for a stand-in target into a module for the device."""

from __future__ import annotations

import re

from clt_ascendc.chips import Chip
from clt_ascendc.ir_text import KERNEL, KERNEL_SECTION
from clt_ascendc.unsupported import name_unsupported_calls
from clt_ascendc.vector_functions import define_vector_functions

_DISCARDABLE = re.compile(r"\Adefine (?:linkonce_odr|internal) ")
_HOST_ATTRIBUTE = re.compile(r' "(?:target-features|tune-cpu|min-legal-vector-width)"="[^"]*"')


def retarget(module: str, chip: Chip, route: str) -> str:
    """Names the chip, annotates the kernels and records the route. The stand-in's triple and data layout stay."""
    kernels = KERNEL.findall(module)
    # A linker may drop a template's instance or a static function that nothing calls.
    module = KERNEL.sub(lambda kernel: _DISCARDABLE.sub("define weak_odr ", kernel[0]), module)
    module = module.replace(KERNEL_SECTION, "")
    module = re.sub(r"\A; ModuleID = .*\n", "", module)
    module = re.sub(r'"target-cpu"="[^"]*"', f'"target-cpu"="{chip.cpu}"', _HOST_ATTRIBUTE.sub("", module))
    module = name_unsupported_calls(define_vector_functions(module))

    number = 1 + max(map(int, re.findall(r"^!(\d+) = ", module, re.MULTILINE)), default=-1)
    lines = [f"!clt.route = !{{!{number}}}", f'!{number} = !{{!"clt-route: {route}"}}']
    nodes = {f"!{index}": kernel for index, kernel in enumerate(kernels, number + 1)}
    if nodes:
        lines.append(f"!hivm.annotations = !{{{', '.join(nodes)}}}")
        lines += [f'{node} = !{{ptr {kernel}, !"kernel", i32 1}}' for node, kernel in nodes.items()]
    return module + "\n" + "\n".join(lines) + "\n"
