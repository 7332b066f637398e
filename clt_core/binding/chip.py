"""Chooses the dialect: the one that the case names, else the one for the entry's `target-cpu`."""

from __future__ import annotations

from collections.abc import Sequence

from clt_core.binding.item import Item
from clt_core.binding.scope import Scope
from clt_core.binding.spec import CaseSpec, existing_file, is_file_name, not_installed
from clt_core.dialects.loader import load_dialect
from clt_core.dialects.names import is_chip_name
from clt_core.errors import InputError, PluginError
from clt_core.ir.static_kernel import Signature
from clt_core.plugin.dialect import Dialect
from clt_core.plugin.registry import Registry
from clt_core.support.providers import install_advice, package_for
from clt_core.support.yaml_input.spelling import brief, same_name


def named_dialect(spec: CaseSpec, scope: Scope, registry: Registry) -> Dialect | None:
    if "dialect" not in spec.keys:
        return None
    written = scope.chosen(spec.keys["dialect"])
    item = Item(scope.text(written), written.source, written.keys)
    if dialect := installed_dialect(item.value, registry):
        return dialect
    if not is_file_name(item):
        raise PluginError(str(item.error(not_installed("dialect", item.value, registry.dialects))))
    path = existing_file(item, item.value)
    return load_dialect(path, handlers=registry.handlers.values(), decoders=registry.decoders.values())


def installed_dialect(name: str, registry: Registry) -> Dialect | None:
    """By its id, or by another name of its chip."""
    if exact := same_name(name, registry.dialects):
        return registry.dialects[exact]
    named = [each for each in registry.dialects.values() if is_chip_name(name, (*each.aliases, *each.target_cpus))]
    if len(named) > 1:
        raise InputError(f"{name} is the chip of several dialects; name one of {', '.join(each.id for each in named)}")
    return named[0] if named else None


def chip_choices(registry: Registry) -> str:
    """The installed dialects, each with the other names of its chip."""
    return ", ".join(
        each.id + f" ({', '.join(each.aliases)})" * bool(each.aliases) for each in registry.dialects.values()
    )


def target_cpu(entry: Signature) -> str:
    return entry.attributes.get("target-cpu", "")


def dialects_for(cpu: str, registry: Registry) -> list[Dialect]:
    return [dialect for dialect in registry.dialects.values() if cpu in dialect.target_cpus]


def missing_package(cpu: str, registry: Registry) -> str | None:
    package = package_for("target_cpu", cpu)
    present = dialects_for(cpu, registry) or any(package_for("dialect", name) == package for name in registry.dialects)
    return None if present else package


def choose_dialect(spec: CaseSpec, named: Dialect | None, entries: Sequence[Signature], registry: Registry) -> Dialect:
    dialect = named or _by_target(spec, entries[0], registry)
    packages = {None, *(package_for("target_cpu", cpu) for cpu in dialect.target_cpus)}
    for entry in entries:
        cpu = target_cpu(entry)
        if cpu in dialect.target_cpus:
            continue
        others, package = dialects_for(cpu, registry), package_for("target_cpu", cpu)
        if others or package not in packages:
            fitting = f"the dialect {others[0].id}" if others else f"a dialect of the package {package}"
            where = f" (named at {spec.keys['dialect'].place})" if named else ""
            raise spec.error(
                f"{brief(entry.name)} was built for target-cpu {brief(cpu)}, which needs {fitting}, "
                f"not {dialect.id}{where}; use a dialect, profile or workload for that chip, or another artifact"
            )
    return dialect


def _by_target(spec: CaseSpec, entry: Signature, registry: Registry) -> Dialect:
    cpu = target_cpu(entry)
    fitting = dialects_for(cpu, registry)
    if len(fitting) == 1:
        return fitting[0]
    built = f"{brief(entry.name)} has target-cpu {brief(cpu)}" if cpu else f"{brief(entry.name)} has no target-cpu"
    if package := missing_package(cpu, registry):
        raise PluginError(str(spec.error(f"{built}, for which no dialect is installed; {install_advice(package)}")))
    if not registry.dialects:
        raise PluginError(str(spec.error("no dialect is installed, so no kernel can run; install your chip's plugin")))
    choices = ", ".join([dialect.id for dialect in fitting] or registry.dialects)
    raise spec.error(f"{built}, which does not settle the chip; add `dialect:` to the case ({choices})")
