"""Writes the text of a starter case, from a kernel's signature or from a workload."""

from __future__ import annotations

import json
import os
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from clt_core.binding.arguments import LLVM_FLOATS, declared_arguments, fits, parameter_text
from clt_core.binding.chip import dialects_for, missing_package, target_cpu
from clt_core.binding.item import Item
from clt_core.binding.kernel_file import KernelFile
from clt_core.binding.spec import UNFILLED, CaseSpec, Variable
from clt_core.errors import InputError
from clt_core.ir.llvm_types import Type
from clt_core.ir.static_kernel import Parameter, Signature
from clt_core.llvm.module import read_module
from clt_core.plugin.dialect import Dialect
from clt_core.plugin.registry import Registry
from clt_core.support.files import printable
from clt_core.support.providers import install_advice
from clt_core.support.yaml_input import read_yaml

# Parameter names that say what to pass, once letter case and underscores are dropped.
_KNOWN_ARGUMENTS = {
    **dict.fromkeys(("rank", "rankid", "myrank"), "rank"),
    **dict.fromkeys(("ranks", "ranksize", "nranks", "numranks", "worldsize"), "ranks"),
    **dict.fromkeys(("blocks", "numblocks", "blocknum"), "blocks"),
}
_HEADING = f"# Replace each {UNFILLED}, then `clt run` this file. Numbers may be arithmetic, such as ranks * size."
_EXPECT = (
    "To prove the result, name the collective: {}. Its `size` is in bytes. Where an input or an output holds a share "
    "for each rank, `size` is one share, and that buffer has ranks * size bytes. Otherwise it is the whole vector."
)
_REGION_HELP = """\
# Global memory; every rank has its own copy of each region. Give each a size in bytes, and one of
#   init: input                 the caller's data
#   init: undefined             an output
#   init: zeros                 flags and counters
#   init: {addresses: REGION}   where each rank's REGION is, in 8 * ranks bytes"""


def case_for_kernel(file: KernelFile, folder: Path, registry: Registry) -> tuple[str, list[str]]:
    """The case, to be saved in `folder`, and the profiles whose arguments fit the entry."""
    artifact, entry, named = file.path, file.entry, file.dialect(registry)
    module = read_module(artifact, registry, data=file.compiled(registry))
    if module.is_host and (entry is None or module.needs_host(entry)):
        raise module.host_error()
    if entry is None:
        if len(module.kernel_entries) != 1:
            found = module.kernel_entries
            listed = f"({', '.join(found)})" if 0 < len(found) <= 8 else "(`clt inspect` lists them)"
            raise InputError(f"{artifact}: has {len(found)} kernels; choose one with --entry {listed}")
        entry = module.kernel_entries[0]
    module.require_entry(entry)
    signature = module.signatures[entry]
    if package := missing_package(target_cpu(signature), registry):
        raise InputError(f"{artifact}: no dialect is installed for {target_cpu(signature)}; {install_advice(package)}")
    dialects = [named] if named else dialects_for(target_cpu(signature), registry)
    profiles = [name for name in registry.profiles if _profile_fits(name, signature, dialects, registry)]
    lines = [_HEADING, "version: 1", f"artifact: {_path(artifact, folder)}", f"entry: {_scalar(entry)}"]
    if len(dialects) == 1:
        lines.append(f"dialect: {_scalar(dialects[0].id)}")
    else:
        lines.append(f"dialect: {UNFILLED}  # one of {', '.join(registry.dialects)}")
    lines += _compile_lines(file, folder)
    if len(dialects) == 1 and registry.starters:
        kernel = module.kernel([entry], dialects[0].data_layout)
        for starter in registry.starters.values():
            if (text := starter.write(kernel, entry, "\n".join([*lines, ""]))) is not None:
                return text, []
    lines += [
        "ranks: 2",
        "blocks: 1  # of each rank",
        "launches: 1",
        "size: 4KiB  # a parameter, which --size sets",
        "",
    ]
    for profile in profiles:
        lines += [
            "# The entry's arguments fit a profile. To use it, replace `blocks`, `regions` and `args` with:",
            f"#   profile: {profile}",
            "#   parameters: {collective: NAME}",
            "",
        ]
    expect = textwrap.fill(
        _EXPECT.format(", ".join(registry.collectives)), 116, initial_indent="# ", subsequent_indent="# "
    )
    expect += "\n# expect: {collective: NAME, input: REGION, output: REGION, size: size, dtype: int32}"
    local_spaces = {dialect.local_space for dialect in dialects or registry.dialects.values()}
    return "\n".join([*lines, *_memory_and_arguments(signature, local_spaces), "", expect, ""]), profiles


def _compile_lines(file: KernelFile, folder: Path) -> list[str]:
    options = file.compile_options()
    for key in options.keys() & {"include", "force_include"}:
        options[key] = [_relative(Path(each), folder) for each in options[key]]
    return _block("compile", options) if options else []


def _profile_fits(name: str, signature: Signature, dialects: list[Dialect], registry: Registry) -> bool:
    file = read_yaml(registry.profiles[name].path, "profile")
    dialect = registry.dialects.get(str(file.get("dialect")))
    given = declared_arguments(Item(file, file).get("args"))
    if dialect is None or given is None or dialects and dialect not in dialects:
        return False
    return len(given) == len(signature.parameters) and all(
        fits(one, parameter, dialect.local_space) for one, parameter in zip(given, signature.parameters)
    )


def _memory_and_arguments(signature: Signature, local_spaces: set[int]) -> list[str]:
    regions: dict[str, str] = {}
    args = []
    for index, parameter in enumerate(signature.parameters):
        named = re.sub(r"\W", "_", parameter.name, flags=re.ASCII)[:40] if not parameter.name.isdigit() else ""
        held = parameter.type
        if held.kind == "pointer" and not parameter.byval and held.address_space not in local_spaces:
            name = named if named[:1].isalpha() and named not in regions else f"buffer{index}"
            name += "_" * (name in regions)
            regions[name] = f"  {_scalar(name)}: {{size: {UNFILLED}, init: {UNFILLED}}}"
            value = f"{{address: {_scalar(name)}}}"
        else:
            value = _starting_value(parameter, named)
        args.append(f"  - {value}  # {printable(f'{index}: {parameter_text(parameter)} {named}'.strip())}")
    return [
        _REGION_HELP,
        "regions:" if regions else "regions: {}",
        *regions.values(),
        "",
        "# A number, rank, ranks, blocks, launch, size, or {address: REGION} for a pointer or an i64.",
        "args:" if args else "args: []",
        *args,
    ]


def _starting_value(parameter: Parameter, name: str) -> str:
    held = parameter.byval or parameter.type
    if held.kind in ("struct", "array", "vector") or parameter.byval:
        fields = ", ".join(f"{{{form}: {UNFILLED}{place}}}" for form, place in _fields(held))
        return f"{{size: {held.size}, struct: [{fields}]}}"
    return _KNOWN_ARGUMENTS.get(name.replace("_", "").lower(), UNFILLED) if held.kind == "int" else UNFILLED


def _fields(held: Type, offset: int = 0) -> Iterator[tuple[str, str]]:
    """The form of each scalar in a struct, and the keys that place it. An array of scalars is one entry."""
    element = held.elements[0] if held.kind in ("array", "vector") else held
    if held.kind == "struct":
        for field, start in zip(held.elements, held.offsets):
            yield from _fields(field, offset + start)
    elif element.kind in ("int", "pointer", "float") and element.size in (1, 2, 4, 8):
        form = LLVM_FLOATS.get(element.text) or ("pointer" if element.kind == "pointer" else f"i{8 * element.size}")
        yield form, f", at: {offset}" + (f", count: {held.count}" if element is not held else "")
    else:
        yield "u8", f", at: {offset}, count: {held.size}"


def case_from_workload(
    spec: CaseSpec, artifact: Path | None, entry: str | None, profile_copy: Path | None, folder: Path
) -> str:
    """The workload's own file, with what it names by a relative path made to work from `folder`."""
    source = spec.case.source
    assert not isinstance(source, str)
    replaced = {"artifact": _path(artifact, folder) if artifact else f"{{workload: {_scalar(spec.name)}}}"}
    if entry:
        replaced["entry"] = _scalar(entry)
    if profile_copy:
        replaced["profile"] = _path(profile_copy, folder)
    for key in ("profile", "dialect"):
        item = spec.case.get(key)
        if key not in replaced and item and isinstance(item.value, str) and os.path.isfile(item.directory / item.value):
            replaced[key] = _scalar(str((item.directory / item.value).resolve()))
    lines = [f"# From the workload {spec.name}. To trace your own kernel, name its file under `artifact`."]
    for key, value in {**source, **dict.fromkeys(replaced)}.items():
        if key in replaced:
            lines.append(f"{key}: {replaced[key]}")
        elif key not in ("parameters", "name"):
            lines += _block(key, value)
    return "\n".join([*lines, *_parameter_lines(spec), ""])


def _parameter_lines(spec: CaseSpec) -> Iterator[str]:
    own = spec.case["parameters"].value if "parameters" in spec.case.fields else {}
    yield "parameters:"
    for name, value in own.items():
        yield from (f"  {line}" for line in _block(name, value))
    for name, variable in spec.parameters.items():
        if name not in own and name not in spec.case.fields:
            yield f"  # {name}: {_flow(variable.value.value) if variable.value else UNFILLED}{_explanation(variable)}"


def _explanation(variable: Variable) -> str:
    rules = variable.declaration.value if variable.declaration else {}
    text = "; ".join(filter(None, [rules.get("description"), ", ".join(map(str, rules.get("choices", ())))]))
    return f"  # {textwrap.shorten(text, 200)}" if text else ""


def _block(key: str, value: object) -> list[str]:
    if isinstance(value, dict) and value:
        return [f"{_scalar(key)}:", *(f"  {_scalar(name)}: {_flow(child)}" for name, child in value.items())]
    if isinstance(value, list) and value:
        return [f"{_scalar(key)}:", *(f"  - {_flow(child)}" for child in value)]
    return [f"{_scalar(key)}: {_flow(value)}"]


def _flow(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_scalar(name)}: {_flow(child)}" for name, child in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    return _scalar(value) if isinstance(value, str) else json.dumps(value)


def _scalar(text: str) -> str:
    """Text as YAML, quoted unless it surely reads back as the same text."""
    is_plain = re.fullmatch(r"(?:[^\W\d]|\.*/|\d+[KMG]iB)[\w./ *+%=<>()'-]*(?<! )|\d+[KMG]iB", text)
    return (
        text
        if is_plain and text.lower() not in ("true", "false", "null")
        else json.dumps(text, ensure_ascii=not text.isprintable())
    )


def _path(path: Path, folder: Path) -> str:
    return _scalar(_relative(path, folder))


def _relative(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path.absolute().parent.resolve() / path.name, folder.resolve())).as_posix()
