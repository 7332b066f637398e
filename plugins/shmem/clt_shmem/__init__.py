"""Runs and checks kernels that are written on CANN SHMEM."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from clt_core import plugin
from clt_core.plugin import hookimpl

if TYPE_CHECKING:
    from clt_core.plugin import Check, Profile, Recognizer, Starter, Workload

__all__: list[str] = []

_FOLDER = Path(__file__).parent


@hookimpl
def clt_profiles() -> list[Profile]:
    return [plugin.Profile("shmem/v1", _FOLDER / "profiles" / "shmem-v1.yaml")]


@hookimpl
def clt_workloads() -> list[Workload]:
    return [plugin.Workload(path.stem, path) for path in sorted(_FOLDER.glob("workloads/*.yaml"))]


@hookimpl
def clt_recognizers() -> list[Recognizer]:
    from clt_shmem import host, roce, sdma, udma
    from clt_shmem.codes import EXPLANATIONS

    return [
        plugin.Recognizer(host.PROTOCOL, host.bind, host.attach, EXPLANATIONS),
        plugin.Recognizer("shmem_roce_v1", roce.bind, roce.attach, transport="roce"),
        plugin.Recognizer("shmem_udma_v1", udma.bind, udma.attach, transport="udma"),
        plugin.Recognizer("shmem_sdma_v1", sdma.bind, sdma.attach, transport="sdma"),
    ]


@hookimpl
def clt_checks() -> list[Check]:
    from clt_shmem.advice import advise
    from clt_shmem.core_barrier import find_unset_base

    return [plugin.Check("shmem", find_unset_base, advise=advise)]


@hookimpl
def clt_starters() -> list[Starter]:
    from clt_shmem.starter import write_starter

    return [plugin.Starter("shmem", write_starter)]
