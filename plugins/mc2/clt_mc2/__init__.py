"""Mixture-of-experts dispatch and combine: routing, host profiles, proofs and reference kernels."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from clt_core import plugin
from clt_core.plugin import hookimpl

if TYPE_CHECKING:
    from clt_core.plugin import Collective, Function, Profile, Workload

_HERE = Path(__file__).parent


@hookimpl
def clt_functions() -> list[Function]:
    from clt_mc2 import functions

    return [plugin.Function(name, partial(functions.call, name)) for name in functions.FUNCTIONS]


@hookimpl
def clt_collectives() -> list[Collective]:
    from clt_mc2.expectations.combine import Combine
    from clt_mc2.expectations.dispatch import Dispatch

    return [Dispatch(), Combine()]


@hookimpl
def clt_profiles() -> list[Profile]:
    paths = sorted((_HERE / "profiles").glob("mc2-*-v1.yaml"))
    return [plugin.Profile(f"{path.stem.removesuffix('-v1')}/v1", path) for path in paths]


@hookimpl
def clt_workloads() -> list[Workload]:
    return [plugin.Workload(path.stem, path) for path in sorted((_HERE / "workloads").glob("*.yaml"))]
