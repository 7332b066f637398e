"""Passes modules through the plugins' menders on their way to LLVM."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import attrs

from clt_core.errors import InputError
from clt_core.llvm.bitstream import ATTRIBUTE_GROUP_BLOCK, MODULE_BLOCK, Bitstream, BitstreamError, Block
from clt_core.llvm.canonical import Canonical, canonical_text
from clt_core.llvm.intake import Source
from clt_core.plugin.extensions import MendedModule
from clt_core.plugin.registry import Registry, broken
from clt_core.support.files import printable
from clt_core.support.providers import install_advice, package_for

_TARGET_CPU = re.compile(rb'target-cpu(?:"="|\0)([-\w.]+)')


def canonical_of(sources: Sequence[Source], registry: Registry) -> tuple[Canonical, MendedModule]:
    mended, vendor = mend(sources, registry)
    try:
        return canonical_text(mended, sorted(vendor.stand_in_types)), vendor
    except InputError as error:
        for cpu in sorted({cpu.decode() for source in sources for cpu in _target_cpus(source)}):
            package = package_for("target_cpu", cpu)
            if package and package not in registry.versions:
                raise InputError(f"{error}\nThis module is for {printable(cpu)}: {install_advice(package)}") from error
        raise


def _target_cpus(source: Source) -> Iterator[bytes]:
    """Of a module that LLVM cannot read."""
    if not source.is_bitcode:
        yield from _TARGET_CPU.findall(source.data)
        return
    stream = Bitstream(source.data)
    with suppress(BitstreamError):
        for module in (block for block in stream.top_level() if block.id == MODULE_BLOCK):
            for entry in stream.entries(module):
                if isinstance(entry, Block) and entry.id == ATTRIBUTE_GROUP_BLOCK:
                    for record in stream.records(entry):
                        yield from _TARGET_CPU.findall(bytes(field.value & 255 for field in record))
                    return


def mend(sources: Sequence[Source], registry: Registry) -> tuple[list[Source], MendedModule]:
    """The sources as stock LLVM reads them, and all that the menders said of them."""
    mended, said = [], []
    for source in sources:
        data = source.data
        for mender in registry.menders.values():
            try:
                said.append(mender.mend(data, source.is_bitcode))
                data = said[-1].data
            except InputError as error:
                raise InputError(f"{source.label}: {error}") from error
            except Exception as error:
                raise broken(registry.provider("menders", mender.id), error) from error
        mended.append(attrs.evolve(source, data=data))
    replaced: dict[str, dict[str, None]] = {}  # linked modules may have chosen one stand-in for different types
    for each in said:
        for printed, name in each.stand_in_types.items():
            replaced.setdefault(printed, {})[name] = None
    return mended, MendedModule(
        b"",
        {printed.replace(" ", ""): name for each in said for printed, name in each.conventions.items()},
        tuple(name.replace(" ", "") for each in said for name in each.kernel_conventions),
        tuple(dict.fromkeys(name for each in said for name in each.kernel_annotations)),
        {printed: " or ".join(names) for printed, names in replaced.items()},
    )
