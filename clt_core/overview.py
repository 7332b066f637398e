"""What a module offers and what it needs: the facts behind `clt inspect`. No function's body is parsed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import attrs

from clt_core.dialects.resolve import selectors_for, signature_of
from clt_core.dialects.signatures import parse_signature
from clt_core.errors import IntrinsicFault
from clt_core.evaluator.intrinsics import generic_opcode
from clt_core.ir.diagnostic import Diagnostic
from clt_core.ir.static_kernel import Artifact, Signature
from clt_core.llvm.module import Module, read_module
from clt_core.plugin.dialect import Dialect
from clt_core.plugin.registry import Registry, installed
from clt_core.support.providers import package_for

OVERVIEW_FORMAT, OVERVIEW_VERSION = "clt.inspection", 1
GENERIC = "llvm"

_NO_SELECTOR = "no selector matches"


@attrs.frozen
class EntryArgument:
    """For a struct passed by value, `type` and `size` are the struct's."""

    name: str
    type: str
    size: int
    by_value: bool


@attrs.frozen
class Entry:
    """`dialects` are the installed ones that its target CPU allows. `needs` is a package that would provide one.

    `uncovered` and `unsupported` hold the intrinsics and functions that it reaches and that cannot be executed.
    """

    name: str
    marked_kernel: bool
    target_cpu: str
    dialects: tuple[str, ...]
    needs: str | None
    result: str
    arguments: tuple[EntryArgument, ...]
    uncovered: tuple[str, ...]
    unsupported: tuple[str, ...]


@attrs.frozen
class IntrinsicUse:
    """A function that is called and not defined. `covered_by` has dialect ids, or `llvm` if it is generic."""

    name: str
    call_sites: int
    covered_by: tuple[str, ...]


@attrs.frozen
class Overview:
    """`call_graph` gives each defined function the defined ones that it calls or takes the address of.

    `uncovered` (intrinsics) and `unsupported` (functions) say why each cannot be executed.
    """

    artifact: Artifact
    triple: str
    data_layout: str
    entries: tuple[Entry, ...]
    call_graph: Mapping[str, tuple[str, ...]]
    intrinsics: tuple[IntrinsicUse, ...]
    uncovered: Mapping[str, str]
    unsupported: Mapping[str, str]
    diagnostics: tuple[Diagnostic, ...]


def inspect_module(
    path: Path | str,
    *,
    entry: str | None = None,
    link: Sequence[Path] = (),
    llvm_link: Path | None = None,
    data: bytes | None = None,
) -> Overview:
    """Surveys a .ll or .bc file: the whole module, or only what `entry` reaches. `data` stands in for its contents."""
    registry = installed()
    module = read_module(path, registry, link=link, llvm_link=llvm_link, data=data)
    if entry is not None:
        module.require_entry(entry)
    names = module.kernel_entries if entry is None else (entry,)
    if module.is_host and all(map(module.needs_host, names)):
        raise module.host_error()
    return _Survey(module, registry).overview(names, whole=entry is None)


class _Survey:
    def __init__(self, module: Module, registry: Registry) -> None:
        self._module = module
        self._registry = registry
        self._signatures = module.signatures
        self._objections: dict[tuple[str, str], str] = {}

    def overview(self, entries: Sequence[str], whole: bool) -> Overview:
        module, signatures = self._module, self._signatures
        reached = set(signatures if whole else module.reach(entries))
        defined = [each for name, each in signatures.items() if each.defined and name in reached]
        sites: Counter[str] = Counter()
        gaps: dict[str, str] = {}
        for function in defined:
            for callee in self._external_callees(function):
                sites[callee] += function.calls[callee]
        unsupported = {each.name: why for each in defined if (why := module.stand_ins.objection(each.name))}
        described = tuple(self._entry(signatures[name], gaps, unsupported) for name in entries)
        uses = [IntrinsicUse(name, count, self._covered_by(name)) for name, count in sites.items()]
        everything = list(self._registry.dialects.values())
        for use in uses:
            if not use.covered_by:
                gaps.setdefault(use.name, self._gap(use.name, everything))
        graph = {
            each.name: tuple(name for name in each.references if name in signatures and signatures[name].defined)
            for each in defined
        }
        return Overview(
            artifact=module.artifact,
            triple=module.triple,
            data_layout=module.data_layout,
            entries=described,
            call_graph=graph,
            intrinsics=tuple(sorted(uses, key=lambda use: (-use.call_sites, use.name))),
            uncovered=dict(sorted(gaps.items())),
            unsupported=unsupported,
            diagnostics=module.diagnostics,
        )

    def _external_callees(self, function: Signature) -> list[str]:
        return [name for name in function.calls if not self._signatures[name].defined]

    def _entry(self, entry: Signature, gaps: dict[str, str], unsupported: Mapping[str, str]) -> Entry:
        cpu, dialects = entry.attributes.get("target-cpu", ""), list(self._registry.dialects.values())
        fitting = [dialect for dialect in dialects if cpu in dialect.target_cpus]
        package = None if fitting else package_for("target_cpu", cpu)
        allowed = fitting if fitting or package else dialects
        reached = [self._signatures[name] for name in self._module.reach([entry.name]) if name in self._signatures]
        called = {name for function in reached for name in self._external_callees(function)}
        missing = {name: why for name in sorted(called) if (why := self._gap(name, allowed))}
        gaps |= missing
        arguments = [(each, each.byval or each.type) for each in entry.parameters]
        return Entry(
            name=entry.name,
            marked_kernel=entry.kernel,
            target_cpu=cpu,
            dialects=tuple(dialect.id for dialect in allowed),
            needs=None if package in self._registry.versions else package,
            result=entry.result.text,
            arguments=tuple(
                EntryArgument(each.name, type.text, type.size, bool(each.byval)) for each, type in arguments
            ),
            uncovered=tuple(missing),
            unsupported=tuple(sorted(function.name for function in reached if function.name in unsupported)),
        )

    def _covered_by(self, name: str) -> tuple[str, ...]:
        if generic_opcode(name):
            return (GENERIC,)
        return tuple(id for id, dialect in self._registry.dialects.items() if not self._objection(name, dialect))

    def _gap(self, name: str, dialects: Sequence[Dialect]) -> str:
        """Why none of these dialects executes an intrinsic; empty if one does."""
        objections = [self._objection(name, dialect) for dialect in dialects]
        if generic_opcode(name) or not all(objections):
            return ""
        if specific := [each for each in objections if each != _NO_SELECTOR]:
            return specific[0]
        if others := self._covered_by(name):
            return f"only for {', '.join(others)}"
        return _NO_SELECTOR if name.startswith("llvm.") else "declared but not defined: link its module"

    def _objection(self, name: str, dialect: Dialect) -> str:
        if (name, dialect.id) not in self._objections:
            declared, selectors = self._signatures[name], selectors_for(dialect, name)
            objection = "" if selectors else _NO_SELECTOR
            if selectors and (wanted := signature_of(selectors[-1], self._registry)):
                parameters = tuple(parameter.type for parameter in declared.parameters)
                try:
                    parse_signature(wanted).check(parameters, declared.result, dialect.local_space)
                except IntrinsicFault as fault:
                    objection = fault.message
            self._objections[name, dialect.id] = objection
        return self._objections[name, dialect.id]
