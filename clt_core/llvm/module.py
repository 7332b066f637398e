"""Reads a .ll or .bc file, and gives the StaticKernelIR of chosen entries."""

from __future__ import annotations

import difflib
import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import attrs

from clt_core.errors import InputError
from clt_core.ir.diagnostic import Diagnostic, Frame, Place
from clt_core.ir.static_kernel import Artifact, ArtifactOrigin, Function, Signature, StaticKernelIR
from clt_core.llvm import old_expressions
from clt_core.llvm.canonical import Canonical
from clt_core.llvm.intake import HOW_TO_GET_IR, take_in
from clt_core.llvm.outline import Outline
from clt_core.llvm.parser import Parser, parsing
from clt_core.llvm.stand_ins import StandIns
from clt_core.llvm.toolchain import canonical_through
from clt_core.llvm.vendors import canonical_of
from clt_core.plugin.extensions import MendedModule
from clt_core.plugin.registry import Registry
from clt_core.support import cache
from clt_core.support.files import printable

NATURAL_LAYOUT = "e-i64:64"
"""For the signatures of a module that has no data layout, until a dialect supplies one."""

_ROUTE = "clt-route: "
_HOSTED = re.compile(r"-(linux|darwin|macos|ios|windows|mingw|cygwin|\w+bsd|solaris|aix)")
_CONSTRUCTORS = "llvm.global_ctors"
_KEPT_MODULES = 8
_recent: dict[tuple[Any, ...], Module] = {}


class Module:
    """A verified module. Bodies are parsed only when `kernel` reaches them."""

    def __init__(self, label: str, artifact: Artifact, canonical: Canonical, vendor: MendedModule) -> None:
        self.label = label
        self._vendor = vendor
        self._warnings = canonical.warnings
        self._parsers: dict[str, Parser] = {}
        self._kernels: dict[tuple[tuple[str, ...], str], StaticKernelIR] = {}
        with parsing(label):
            self._outline = Outline(canonical.text)
            self.stand_ins = StandIns(self._outline, vendor.stand_in_types)
            strings = self._outline.metadata.strings
            routes = [text.removeprefix(_ROUTE) for text in strings("!clt.route") if text.startswith(_ROUTE)]
            producer = "; ".join(strings("!llvm.ident"))
        self.artifact = attrs.evolve(artifact, route="; ".join(routes) or artifact.route, producer=producer)
        self.triple = self._outline.targets["triple"]
        self.data_layout = self._outline.targets["datalayout"]

    def _parser(self, default_layout: str) -> Parser:
        layout = self.data_layout or default_layout
        if layout not in self._parsers:
            self._parsers[layout] = Parser(self.label, self._outline, self._vendor, self.stand_ins, layout)
        return self._parsers[layout]

    @property
    def signatures(self) -> Mapping[str, Signature]:
        """Of every function. Take sizes from the kernel's own if the module may lack a data layout."""
        return self._parser(NATURAL_LAYOUT).signatures

    @cached_property
    def kernel_entries(self) -> tuple[str, ...]:
        """The marked kernels, else the externally visible definitions that nothing else calls."""
        defined = [signature for signature in self.signatures.values() if signature.defined]
        marked = tuple(signature.name for signature in defined if signature.kernel)
        if marked:
            return marked
        called = {name for signature in defined for name in signature.calls if name != signature.name}
        roots = [signature.name for signature in defined if signature.name not in called]
        # An inline function that nothing calls is a leftover of the compiler's, unless there is nothing else.
        for hidden in (("internal", "private", "available_externally", "linkonce"), ("internal", "private")):
            visible = tuple(name for name in roots if not self._outline.functions[name].before.startswith(hidden))
            if visible:
                return visible
        return ()

    @cached_property
    def is_host(self) -> bool:
        """Built for a computer with an operating system, and without any sign of device code."""
        return bool(
            _HOSTED.search(self.triple)
            and "addrspace(" not in self._outline.text
            and not any(each.kernel or _is_device_intrinsic(each) for each in self.signatures.values())
        )

    def host_error(self) -> InputError:
        return InputError(f"{self.label}: this is a host module ({self.triple}), not device code. {HOW_TO_GET_IR}")

    def needs_host(self, entry: str) -> bool:
        """Plain computation runs whatever it was built for; a host's program or its library calls do not."""
        if not self.is_host:
            return False
        reached = (self.signatures.get(name) for name in self.reach([entry]))
        return entry == "main" or any(each and not each.defined and each.name[:5] != "llvm." for each in reached)

    def reach(self, entries: Iterable[str]) -> list[str]:
        """The functions and variables that these lead to, through calls, addresses and initialisers."""
        signatures = self.signatures
        reached = list(dict.fromkeys(entries))
        seen = set(reached)
        for name in reached:
            for target in signatures[name].references if name in signatures else self._outline.uses(name)[0]:
                if target not in seen:
                    seen.add(target)
                    reached.append(target)
        return reached

    def require_entry(self, name: str) -> None:
        if name in self.signatures and self.signatures[name].defined:
            return
        if self.is_host:
            raise self.host_error()
        if name in self.signatures:
            raise InputError(f"{self.label}: {name} is only declared. Link the module that defines it, with --link.")
        defined = [signature.name for signature in self.signatures.values() if signature.defined]
        near = [each for each in self._outline.resolve(name) if each in defined]
        near = near or [each for each in defined if name.lower() in each.lower()][:5]
        near = near or difflib.get_close_matches(name, self.kernel_entries[:2000], 3)
        near = near or difflib.get_close_matches(name, defined[:2000], 3)
        remedy = f"Did you mean {' or '.join(near)}? " if near else ""
        if not near and 0 < len(self.kernel_entries) <= 8:
            remedy = f"Its entries are {', '.join(self.kernel_entries)}. "
        raise InputError(f"{self.label}: defines no function {name!r}. {remedy}`clt inspect` shows what it has.")

    def kernel(self, entries: Sequence[str], default_layout: str) -> StaticKernelIR:
        """What `entries` reach. `default_layout` applies if the module has no data layout."""
        key = tuple(dict.fromkeys(entries)), self.data_layout or default_layout
        if key not in self._kernels:
            self._kernels[key] = self._build(*key)
        return self._kernels[key]

    def _build(self, entries: tuple[str, ...], layout: str) -> StaticKernelIR:
        for entry in entries:
            self.require_entry(entry)
            if self.needs_host(entry):
                raise self.host_error()
        parser = self._parser(layout)
        if parser.types.layout.big_endian:
            raise InputError(f"{self.label}: the module is big-endian. Build it for a little-endian target.")
        reached = set(self.reach(entries))
        signatures = parser.signatures
        functions = {name: parser.function(name) for name in signatures if name in reached and signatures[name].defined}
        variables = [name for name in self._outline.variables if name in reached]
        self._refuse_constructed(variables, parser)
        histogram: Counter[str] = Counter()
        for function in functions.values():
            histogram.update({name: n for name, n in function.signature.calls.items() if not signatures[name].defined})
        return StaticKernelIR(
            artifact=self.artifact,
            triple=self.triple,
            data_layout=layout,
            signatures=signatures,
            functions=functions,
            globals={name: parser.variable(name) for name in variables if not name.startswith(old_expressions.PREFIX)},
            entries=entries,
            intrinsic_histogram=dict(sorted(histogram.items())),
            text=self._outline.text,
            diagnostics=(*self.diagnostics, *(_unsupported(each) for each in functions.values() if each.unsupported)),
        )

    def _refuse_constructed(self, variables: Sequence[str], parser: Parser) -> None:
        """No constructor is run, so a variable that one may set would hold a wrong value."""
        constructed = self.reach([_CONSTRUCTORS]) if _CONSTRUCTORS in self._outline.variables else ()
        for name in set(variables).intersection(constructed):
            if not name.startswith(old_expressions.PREFIX) and not parser.variable(name).constant:
                raise InputError(
                    f"{self.label}: the kernel uses @{name}, which a global constructor may set, and CLT runs no "
                    "constructors. Give the variable a constant initialiser, or pass its value as an argument."
                )

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """About the module as a whole."""
        found = [Diagnostic("llvm_warning", "warning", warning) for warning in self._warnings]
        if self.is_host:
            message = f"this is a host module ({self.triple}), with no sign of device code"
            found.append(Diagnostic("host_module", "warning", message, hint=HOW_TO_GET_IR))
        return tuple(found)


def _is_device_intrinsic(signature: Signature) -> bool:
    """LLVM's own intrinsics are all in lower case."""
    return signature.name.startswith("llvm.") and not signature.name.islower()


def _unsupported(function: Function) -> Diagnostic:
    signature = function.signature
    frame = Frame(signature.name, function.blocks[0].name, 0, signature.line)
    message = f"{signature.name} cannot be executed: {function.unsupported}"
    hint = "A core that calls it stops there. The rest of the module runs."
    return Diagnostic("unsupported_type", "warning", message, (Place(stack=(frame,)),), hint=hint)


def read_module(
    path: Path | str,
    registry: Registry,
    *,
    data: bytes | None = None,
    link: Sequence[Path] = (),
    llvm_link: Path | None = None,
    origin: ArtifactOrigin = "user",
) -> Module:
    """Reads `path`, or `data` under that name, linked with `link`: by `llvm_link` if given, else by llvmlite."""
    sources = [take_in(Path(path), data), *(take_in(Path(other)) for other in link)]
    digest = sources[0].sha256
    if link:
        digest = hashlib.sha256(" ".join(source.sha256 for source in sources).encode()).hexdigest()
    name = " + ".join(printable(Path(each).name) for each in (path, *link))
    artifact = Artifact(name, digest, "bitcode" if sources[0].is_bitcode else "text", origin)
    label = sources[0].label
    key = (label, artifact, *registry.menders.values())
    reusable = cache.enabled() and not llvm_link
    module = _recent.pop(key, None) if reusable else None
    if module is None:
        read = canonical_through(Path(llvm_link), sources, registry) if llvm_link else canonical_of(sources, registry)
        module = Module(label, artifact, *read)
        _require_device_code(module)
    if reusable:
        _recent[key] = module
        if len(_recent) > _KEPT_MODULES:
            del _recent[next(iter(_recent))]
    return module


def _require_device_code(module: Module) -> None:
    defined = [signature.name for signature in module.signatures.values() if signature.defined]
    if module.is_host and all(module.needs_host(name) for name in defined):
        raise module.host_error()
    if not defined:
        raise InputError(f"{module.label}: the module defines no function; it may be truncated. {HOW_TO_GET_IR}")
