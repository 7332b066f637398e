"""A case as written: its file laid over its profile, before anything is evaluated."""

from __future__ import annotations

import keyword
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import attrs

from clt_core.binding.item import Item
from clt_core.errors import InputError, PluginError
from clt_core.plugin.expectations import Function
from clt_core.plugin.extensions import Workload
from clt_core.plugin.registry import Registry
from clt_core.support.providers import Provided, install_advice, package_for
from clt_core.support.yaml_input import read_yaml, suggestion
from clt_core.support.yaml_input.spelling import brief, same_name

UNFILLED = "FILL_IN"
IR_SUFFIXES = (".ll", ".bc", ".gz")
SHORTHANDS = ("size", "dtype")  # parameters that may stand beside `ranks`, as their options do beside --ranks
BUILT_IN_NAMES = ("rank", "ranks", "blocks", "sub_blocks", "launch", "launches", "operation", "piece", "pieces")
MERGED_BY_NAME = ("derived", "regions", "limits", "compile", "assumptions")
CONCATENATED = ("refuse", "warn", "suppress")


@attrs.frozen
class Variable:
    """A named value. `declaration` is a parameter's long form, with its `choices`, `min`, `max` or `type`."""

    value: Item | None
    declaration: Item | None = None


@attrs.define
class CaseSpec:
    path: Path
    name: str
    bundled: bool  # a workload, named as one
    case: Item  # the whole file
    profile: str | None = None
    profile_path: Path | None = None
    profile_files: tuple[Path, ...] = ()  # those that it extends, and then its own
    keys: dict[str, Item] = attrs.field(factory=dict)
    parameters: dict[str, Variable] = attrs.field(factory=dict)
    tables: dict[str, dict[str, Item]] = attrs.field(factory=lambda: {name: {} for name in MERGED_BY_NAME})
    lists: dict[str, list[Item]] = attrs.field(factory=lambda: {name: [] for name in CONCATENATED})
    protocols: dict[str, tuple[Item, dict[str, Item]]] = attrs.field(factory=dict)
    defines: dict[str, Item] = attrs.field(factory=dict)  # of the compiler, from the command line
    options: list[Item] = attrs.field(factory=list)  # every override, to see that each had an effect
    words: set[str] = attrs.field(factory=set)  # all that the values of its files mention
    functions: Mapping[str, Function] = attrs.field(factory=dict)

    def error(self, message: str) -> InputError:
        return InputError(f"{self.name if self.bundled else self.path}: {message}")


def load_spec(target: str | Path | Workload, profile_option: str | Path | None, registry: Registry) -> CaseSpec:
    path, name, bundled = _find_target(target, registry)
    case = Item(file := read_yaml(path, "case"), file)
    spec = CaseSpec(path, case["name"].value if "name" in case.fields and not bundled else name, bundled, case)
    spec.functions = registry.functions
    _refuse_unfilled(case)
    named = case.get("profile")
    if profile_option is not None:
        named = Item(str(profile_option), f"--profile {profile_option}")
        if case.get("args") and not case.get("profile"):
            raise case["args"].error(f"{named.place} cannot apply while the case has its own `args`; remove them")
    if named:
        spec.profile_path = _profile_path(named, registry)
        profiles = _with_bases(spec.profile_path, registry, ())
        installed = same_name(named.value, registry.profiles)
        spec.profile = installed or f"{profiles[spec.profile_path.resolve()]['id'].value} ({spec.profile_path.name})"
        spec.profile_files = tuple(profiles)
        for profile in profiles.values():
            _lay_over(spec, profile)
    declared = set(spec.parameters)
    _lay_over(spec, case)
    if named:
        refuse_strays(spec, {n: v for n, v in parameters_of(case).items() if n not in declared}, declared)
    return spec


def _with_bases(path: Path, registry: Registry, users: tuple[Path, ...]) -> dict[Path, Item]:
    """A profile, after those that it `extends`. One that several of them extend comes once, before them all."""
    profile = Item(file := read_yaml(path, "profile"), file)
    users = (*users, path.resolve())
    found: dict[Path, Item] = {}
    for named in profile["extends"].listed() if "extends" in profile.fields else ():
        base = _profile_path(named, registry)
        if base.resolve() in users:
            raise named.error(f"{brief(named.value)} leads back to this profile; a profile cannot extend itself")
        found |= _with_bases(base, registry, users)
    return {**found, users[-1]: profile}


def find_workload(name: str, registry: Registry) -> Workload:
    installed = same_name(name, registry.workloads)
    if installed is None:
        raise InputError(not_installed("workload", name, registry.workloads))
    return registry.workloads[installed]


def _find_target(target: str | Path | Workload, registry: Registry) -> tuple[Path, str, bool]:
    """The case file, its name, and whether it is a workload."""
    if isinstance(target, Workload):
        return target.path, target.id, True
    path = Path(target)
    if not os.path.isfile(path) and (name := same_name(str(target), registry.workloads)):
        return registry.workloads[name].path, name, True
    if os.path.isfile(path / "case.yaml"):
        path /= "case.yaml"
    if os.path.isdir(path):
        raise InputError(f"{path}: is a folder with no case.yaml; name a case file, or one of `clt workloads`")
    if not os.path.exists(path):
        if os.path.isfile(f"{path}.yaml"):
            raise InputError(f"{path}: there is no such file; did you mean {path}.yaml?")
        if path.suffix.lower() in (".yaml", ".yml", ".json") or len(path.parts) > 1:
            raise InputError(f"{path}: there is no such file; check the path")
        raise InputError(
            f"there is no such case file, and {not_installed('workload', str(target), registry.workloads)}"
        )
    if path.suffix.lower() in IR_SUFFIXES or package_for("source_suffix", path.suffix.lower()):
        raise InputError(
            f"{path}: is a kernel, not a case. Write a case for it with `clt init {path}`, "
            f"or run it as a workload's kernel with `clt run WORKLOAD --artifact {path}`"
        )
    return path, path.absolute().parent.name if path.stem == "case" else path.stem, False


def not_installed(kind: Provided, name: str, installed: Iterable[str]) -> str:
    """Why a name was not found: a package is missing, or the name is misspelt."""
    installed = list(installed)
    package = package_for(kind, name)
    if package and not any(package_for(kind, other) == package for other in installed):
        return f"the {kind} {brief(name)} comes with a package that is not installed; {install_advice(package)}"
    if len(alike := [other for other in installed if name.strip() and name.strip().lower() in other.lower()]) > 1:
        return f"no {kind} named {brief(name)} is installed; those with that in their name are {', '.join(alike)}"
    return f"no {kind} named {brief(name)} is installed; {suggestion(name, installed)}"


def is_file_name(item: Item) -> bool:
    """Whether a `profile` or a `dialect` names a file rather than something installed."""
    return item.value.lower().endswith((".yaml", ".yml", ".json")) or os.path.isfile(item.directory / item.value)


def _profile_path(named: Item, registry: Registry) -> Path:
    if name := same_name(named.value, registry.profiles):
        return registry.profiles[name].path
    if not is_file_name(named):
        raise PluginError(str(named.error(not_installed("profile", named.value, registry.profiles))))
    return existing_file(named, named.value)


def existing_file(item: Item, name: str) -> Path:
    path = item.directory / os.path.expanduser(name)
    if "\\" in name and not os.path.isfile(path):  # a case written on Windows
        path = item.directory / name.replace("\\", "/")
    if not os.path.isfile(path):
        start = "the current folder" if isinstance(item.source, str) else "the file that names it"
        raise item.error(f"there is no file {brief(str(path))}; a relative path starts from {start}")
    return path


def _refuse_unfilled(case: Item) -> None:
    marks = [item for item in case.walk() if isinstance(item.value, str) and UNFILLED in item.value]
    if marks:
        raise InputError("\n".join(str(mark.error(f"replace {UNFILLED} with a value")) for mark in marks))


def parameters_of(mapping: Item) -> dict[str, Item]:
    """The parameters that a case, a profile or one launch sets."""
    found = dict(table.fields) if (table := mapping.get("parameters")) else {}
    for name in SHORTHANDS:
        if item := mapping.get(name):
            if name in found:
                raise item.error(f"{name!r} is also set under `parameters`; keep one")
            found[name] = item
    for name, item in found.items():
        _check_name(name, item)
    return found


def with_value(earlier: Variable | None, item: Item) -> Variable:
    if isinstance(item.value, dict) and "match" not in item.value:
        return Variable(item.get("default"), item)
    return Variable(item, earlier.declaration if earlier else None)


def refuse_strays(spec: CaseSpec, given: Mapping[str, Item], declared: Iterable[str]) -> None:
    """A parameter that nothing declares or mentions is a misspelling, which would silently leave a default in force."""
    for name, item in given.items():
        if name not in spec.words and name not in declared and name != "link":
            raise item.error(f"nothing uses the parameter {name!r}; {suggestion(name, sorted(declared))}")


def _check_name(name: str, item: Item) -> None:
    if name in BUILT_IN_NAMES or name in ("index", "entry"):
        raise item.error(f"{name!r} is a built-in name; choose another, or set it outside `parameters` and `derived`")
    if not re.fullmatch(r"[^\W\d]\w*", name) or keyword.iskeyword(name) or name in ("true", "false"):
        raise item.error(f"{brief(name)} cannot be used in arithmetic; name it with letters, digits and _")


def _lay_over(spec: CaseSpec, file: Item) -> None:
    for key, item in file.fields.items():
        if key in spec.tables:
            spec.tables[key].update(item.fields)
        elif key in spec.lists:
            spec.lists[key] += item.elements
        elif key == "protocols":
            for name, options in item.fields.items():
                spec.protocols[name] = (options, {**spec.protocols.get(name, (options, {}))[1], **options.fields})
        else:
            spec.keys[key] = item
    for name, item in parameters_of(file).items():
        if name in spec.tables["derived"]:
            raise item.error(f"{name!r} is also under `derived`, at {spec.tables['derived'][name].place}; keep one")
        spec.parameters[name] = with_value(spec.parameters.get(name), item)
    for name, item in spec.tables["derived"].items():
        _check_name(name, item)
    for item in file.walk():
        if isinstance(item.value, str) and item.keys[-1] != "description":
            spec.words.update(re.findall(r"\w+", item.value))
