"""Kernels by the names that their source gives them: `add` or `add<half, 2>`, where the IR has a mangled name."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from clt_ascendc.declarations import Declaration
from clt_ascendc.ir_text import ANNOTATED_KERNEL, KERNEL, quoted

_SOURCE_NAME = re.compile(r"\s*((?:\w+::)*)(\w+)\s*(<[^;{}\n]*>)?\s*")
_POINTER = re.compile(r"^@clt_entry_(\d+) = [^@\n]*(@[\w.$]+).*\n", re.MULTILINE)
_KEPT_ALIVE = re.compile(r"^@llvm\.(?:compiler\.)?used = .*\n", re.MULTILINE)


class Entries:
    """The kernels of one file that a caller asks for. A name that is no kernel of this file is left to another."""

    def __init__(self, names: Sequence[str], found: Sequence[Declaration], by_tiling_key: Mapping[str, str]) -> None:
        self._kernels = [each for each in found if each.is_kernel]
        self._chosen: set[str] = set()
        self._expressions: dict[str, str] = {}
        self._is_whole = any(name.startswith("_Z") for name in names)
        for name in names or by_tiling_key:
            if parts := _SOURCE_NAME.fullmatch(name):
                self._choose(name, parts[1], parts[2], parts[3] or by_tiling_key.get(parts[2], ""))

    def _choose(self, name: str, scope: str, bare: str, arguments: str) -> None:
        for kernel in self._kernels:
            path = "".join(f"{part}::" for part in kernel.scope)
            if kernel.names[0] == bare and path.endswith(scope):
                self._chosen.add(bare)
                if arguments or not kernel.is_template:
                    self._expressions[name] = f"{path}{bare}{arguments}"
                else:
                    self._is_whole = True  # its launches say which instances there are
                return

    @property
    def needs_launches(self) -> bool:
        return self._is_whole or not self._chosen

    def unwanted(self) -> Iterator[Declaration]:
        """The other kernels. Leaving them out saves most of the time that a large file takes."""
        return (each for each in self._kernels if not self.needs_launches and each.names[0] not in self._chosen)

    def pointers(self) -> str:
        """Source that instantiates each entry, and shows in the IR which symbol it has."""
        return "".join(
            f'\n# 1 "entry"\nextern "C" {{ auto *clt_entry_{number} = &::{expression}; }}\n'
            for number, expression in enumerate(self._expressions.values())
        )

    def rename(self, module: str) -> str:
        names = list(self._expressions)
        symbols = {symbol: names[int(number)] for number, symbol in _POINTER.findall(module)}
        return _renamed(_KEPT_ALIVE.sub("", _POINTER.sub("", module)), symbols)


def defines_kernel(module: str, name: str) -> bool:
    return not {f"@{name}", f"@{quoted(name)}"}.isdisjoint(ANNOTATED_KERNEL.findall(module))


def with_source_names(module: str, entries: Sequence[str]) -> str:
    """Renames each kernel with a mangled name after its line table, unless it is asked for by the mangled one.

    A template that is asked for with no arguments gets its bare name, if it has just one instance.
    """
    kernels = ANNOTATED_KERNEL.findall(module)
    names = {}
    for symbol in kernels:
        if symbol.startswith("@_Z") and symbol[1:] not in entries:
            node = re.search(rf"^define [^@\n]*{re.escape(symbol)}\(.* !dbg (!\d+)", module, re.MULTILINE)
            found = node and re.search(rf'\n{node[1]} = distinct !DISubprogram\(name: "([^"\\]*)"', module)
            if found and _SOURCE_NAME.fullmatch(found[1]):
                names[symbol] = found[1]
    for entry in entries:
        instances = [symbol for symbol, name in names.items() if name.partition("<")[0] == entry]
        if len(instances) == 1:
            names[instances[0]] = entry
    taken = [*names.values(), *(symbol[1:].strip('"') for symbol in kernels)]
    return _renamed(module, {symbol: name for symbol, name in names.items() if taken.count(name) == 1})


def _renamed(module: str, names: Mapping[str, str]) -> str:
    """A function's comdat, which starts with `$`, has the function's name."""
    spelt = {symbol[1:]: quoted(name) for symbol, name in names.items() if symbol[1:] != name}
    if not spelt:
        return module
    return re.sub(r"([@$])(_Z[\w.$]+)", lambda found: found[1] + spelt.get(found[2], found[2]), module)


def with_hccl_contexts(module: str, groups: int, cross_core_base: bool) -> str:
    """Gives each kernel the leading parameters that an operator's build generates, and stores them."""
    parameters = [f"ptr addrspace(1) %hccl.context{group}" for group in range(groups)]
    prologue = [
        f"store {parameter}, ptr getelementptr (ptr addrspace(1), ptr @ascendc.hccl_contexts, i64 {group})"
        for group, parameter in enumerate(parameters)
        if "\n@ascendc.hccl_contexts = " in module
    ]
    if cross_core_base:
        parameters.insert(0, "i64 %ffts.base")
        prologue.append("call void @llvm.hivm.SET.FFTS.BASE.ADDR(i64 %ffts.base)")
        if not re.search(r"^declare .*@llvm\.hivm\.SET\.FFTS\.BASE\.ADDR\(", module, re.MULTILINE):
            module += "declare void @llvm.hivm.SET.FFTS.BASE.ADDR(i64)\n"

    def extend(kernel: re.Match[str]) -> str:
        before, _, rest = kernel[0].partition(f"{kernel[1]}(")
        own = rest if rest.startswith(")") or not parameters else f", {rest}"
        return f"{before}{kernel[1]}({', '.join(parameters)}{own}" + "".join(f"  {line}\n" for line in prologue)

    return KERNEL.sub(extend, module)
