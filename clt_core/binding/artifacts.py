"""Finds a case's kernel: IR files, source to compile, or the reference that a workload bundles."""

from __future__ import annotations

import hashlib
import json
import re
import tempfile
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import attrs

from clt_core.binding.chip import chip_choices
from clt_core.binding.item import Item
from clt_core.binding.launches import LaunchPlan, plan_launches
from clt_core.binding.overrides import COMPILE_KEYS, Overrides
from clt_core.binding.scope import Scope
from clt_core.binding.spec import CaseSpec, existing_file, load_spec, not_installed
from clt_core.errors import InputError, PluginError
from clt_core.llvm.module import Module, read_module
from clt_core.plugin.dialect import Dialect
from clt_core.plugin.extensions import Compiler
from clt_core.plugin.registry import Registry
from clt_core.support.providers import install_advice, package_for
from clt_core.support.yaml_input.spelling import same_name, suggestion

MANIFEST = "manifest.json"
_DEFINITION = re.compile(rb"^define ", re.MULTILINE)


@attrs.frozen
class ArtifactFile:
    path: Path
    bundled: bool
    item: Item = attrs.field(eq=False)


def artifact_files(
    spec: CaseSpec, plans: Sequence[LaunchPlan], registry: Registry, *, nested: bool = False
) -> list[ArtifactFile]:
    """Those of every launch, each once: they are linked into one module."""
    named = dict.fromkeys(name for plan in plans for name in plan.scope().once(("artifacts",), partial(_names, plan)))
    files: dict[Path, ArtifactFile] = {}
    for item, name in named:
        if not item.fields:
            found = [ArtifactFile(existing_file(item, name), spec.bundled and not isinstance(item.source, str), item)]
        elif nested:
            raise item.error("a workload that lends its kernel cannot borrow it in turn; name the file")
        else:
            found = _files_of_workload(name, item, registry)
        for file in found:
            files.setdefault(file.path.resolve(), file)
    if not files:
        raise spec.error("the key 'artifact' is missing; name the kernel's .ll or .bc file, or give --artifact")
    return list(files.values())


def _names(plan: LaunchPlan) -> list[tuple[Item, str]]:
    """Of the files and workloads under a launch's `artifact`."""
    scope = plan.scope()
    items = map(scope.chosen, scope.chosen(plan.keys["artifact"]).listed() if "artifact" in plan.keys else ())
    return [(item, scope.text(item["workload"] if item.fields else item)) for item in items]


def _files_of_workload(name: str, item: Item, registry: Registry) -> list[ArtifactFile]:
    installed = same_name(name, registry.workloads)
    if installed is None:
        raise item.error(not_installed("workload", name, registry.workloads))
    spec = load_spec(registry.workloads[installed], None, registry)
    return artifact_files(spec, plan_launches(spec), registry, nested=True)


def manifest_entry(path: Path) -> dict[str, Any]:
    """What the plugin that bundles a file says of it, having checked that the file is that one."""
    manifest = path.with_name(MANIFEST)
    try:
        entry = dict(json.loads(manifest.read_bytes())[path.name]) if manifest.exists() else {}
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
    except (OSError, ValueError, KeyError, TypeError):
        raise PluginError(f"{manifest}: does not describe {path.name}; reinstall the plugin that ships it") from None
    if entry.get("sha256", digest) != digest:
        raise PluginError(
            f"{path}: is not the reference kernel that {MANIFEST} lists (its SHA-256 differs). "
            "Reinstall the plugin; to run a changed kernel, pass it with --artifact"
        )
    return {**entry, "sha256": digest}


def load_module(
    spec: CaseSpec, plans: Sequence[LaunchPlan], overrides: Overrides, dialect: Dialect | None, registry: Registry
) -> Module:
    files = artifact_files(spec, plans, registry)
    for link in overrides.link:
        item = Item(str(link), f"--link {link}")
        files.append(ArtifactFile(existing_file(item, item.value), False, item))
    for file in files:
        if file.bundled:
            manifest_entry(file.path)
    _refuse_misspelt_options(spec, registry)
    built = [(file, text) for file in files for text in _compiled(file, spec, plans, dialect, registry)]
    # A source with only templates that the case does not launch compiles to nothing.
    built = [(file, text) for file, text in built if text is None or _DEFINITION.search(text)]
    if not built:
        names = _first_launches(plans)
        raise InputError(
            f"{files[0].path}: has no kernel {' or '.join(names) or 'to launch'}. `clt inspect` lists those that it "
            "has; name one as the `entry`, or set the profile's parameters that choose it"
        )
    (first, first_text), *others = built
    with tempfile.TemporaryDirectory(prefix="clt-") as folder:
        links = []
        for number, (file, text) in enumerate(others):
            links.append(file.path if text is None else Path(folder, str(number), file.path.name))
            if text is not None:
                links[-1].parent.mkdir()
                links[-1].write_bytes(text)
        return read_module(
            first.path,
            registry,
            data=first_text,
            link=links,
            llvm_link=overrides.llvm_link,
            origin="reference" if all(file.bundled for file in files) else "user",
        )


def compiler_for(path: Path, registry: Registry) -> Compiler | None:
    """None for a file that is not source."""
    suffix = path.suffix.lower()
    compiler = next((compiler for compiler in registry.compilers.values() if suffix in compiler.suffixes), None)
    if compiler is None and (package := package_for("source_suffix", suffix)):
        raise PluginError(f"{path}: is source code; name its LLVM IR, or {install_advice(package)}")
    return compiler


def _refuse_misspelt_options(spec: CaseSpec, registry: Registry) -> None:
    """Even if nothing is compiled. Only a plugin's own file may name an option of a compiler that is not installed."""
    shipped = {each.path for each in registry.profiles.values()} | {each.path for each in registry.workloads.values()}
    for key, item in spec.tables["compile"].items():
        if isinstance(item.source, str) or item.source.path not in shipped:
            _require_option(key, item, registry.compilers.values())


def _require_option(key: str, item: Item, compilers: Iterable[Compiler]) -> None:
    known = [*COMPILE_KEYS, *(option for compiler in compilers for option in compiler.own_options)]
    if key not in known:
        raise item.error(f"there is no compile option {key!r}; {suggestion(key, known)}")


def _compiled(
    file: ArtifactFile, spec: CaseSpec, plans: Sequence[LaunchPlan], dialect: Dialect | None, registry: Registry
) -> list[bytes | None]:
    """The IR of each build of a source; just None for a file that is IR already."""
    compiler = compiler_for(file.path, registry)
    if compiler is None:
        return [None]
    if dialect is None:
        raise InputError(f"{spec.path}: to compile {file.path.name}, add a `dialect`: {chip_choices(registry)}")
    return [compiler.compile(file.path, dialect.id, options).encode() for options in _builds(spec, compiler, plans)]


def _first_launches(plans: Sequence[LaunchPlan]) -> dict[str, LaunchPlan]:
    """For each kernel, the first launch that names it. Empty if some launch's kernel is to be found in the module."""
    first: dict[str, LaunchPlan] = {}
    for plan in plans:
        if (item := plan.keys.get("entry")) is None:
            return {}
        for scope in map(plan.scope, range(plan.scope().ranks)):
            first.setdefault(scope.once(item, partial(scope.text, item)), plan)
    return first


def _builds(spec: CaseSpec, compiler: Compiler, plans: Sequence[LaunchPlan]) -> list[dict[str, Any]]:
    """Each kernel is built with the options of its first launch. Equal options make one build."""
    if not compiler.takes_entries:
        return [_compile_options(spec, compiler, plans[0].scope())]
    builds: dict[str, dict[str, Any]] = {}
    for name, plan in _first_launches(plans).items():
        options = _compile_options(spec, compiler, plan.scope())
        builds.setdefault(repr(options), {**options, "entries": []})["entries"].append(name)
    return list(builds.values()) or [{**_compile_options(spec, compiler, plans[0].scope()), "entries": []}]


def _compile_options(spec: CaseSpec, compiler: Compiler, scope: Scope) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for key, item in spec.tables["compile"].items():
        _require_option(key, item, [compiler])
        item = scope.chosen(item)
        if key in ("include", "force_include"):
            options[key] = [str((each.directory / scope.text(each)).absolute()) for each in item.listed()]
        elif key == "define" and isinstance(item.value, dict):
            options[key] = [_macro(name, value, scope) for name, value in item.fields.items()]
        elif key == "define":
            options[key] = [scope.text(each) for each in item.listed()]
        elif key == "debug" or compiler.own_options.get(key) is bool:
            options[key] = scope.flag(item)
        else:
            options[key] = scope.text(item)
    if spec.defines:
        kept = [macro for macro in options.get("define", ()) if macro.partition("=")[0] not in spec.defines]
        options["define"] = kept + [_macro(name, value, scope) for name, value in spec.defines.items()]
    return options


def _macro(name: str, value: Item, scope: Scope) -> str:
    return name if value.value is None else f"{name}={scope.text(value)}"
