"""The hooks. Each returns what the plugin provides; the order of plugins never matters."""

# mypy: disable-error-code="empty-body"
from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from clt_core.plugin.device import Decoder, Handler
    from clt_core.plugin.dialect import Dialect
    from clt_core.plugin.expectations import Collective, Function
    from clt_core.plugin.extensions import Check, Command, Compiler, Exporter, Mender, Profile, System, Workload
    from clt_core.plugin.queues import Recognizer
    from clt_core.plugin.starters import Starter

hookspec = pluggy.HookspecMarker("clt")
hookimpl = pluggy.HookimplMarker("clt")


@hookspec
def clt_dialects() -> Iterable[Dialect]:
    """Chips."""


@hookspec
def clt_handlers() -> Iterable[Handler]:
    """Meanings that a dialect can give to an intrinsic."""


@hookspec
def clt_decoders() -> Iterable[Decoder]:
    """Layouts of data-move descriptors."""


@hookspec
def clt_menders() -> Iterable[Mender]:
    """Repairs that let stock LLVM read a vendor's modules."""


@hookspec
def clt_compilers() -> Iterable[Compiler]:
    """Routes from a source file to IR."""


@hookspec
def clt_profiles() -> Iterable[Profile]:
    """ABI profiles."""


@hookspec
def clt_workloads() -> Iterable[Workload]:
    """Cases that can be run by name."""


@hookspec
def clt_collectives() -> Iterable[Collective]:
    """What a case can expect of a kernel."""


@hookspec
def clt_functions() -> Iterable[Function]:
    """Functions that the expressions of cases and profiles can call."""


@hookspec
def clt_starters() -> Iterable[Starter]:
    """Starter cases that `clt init` writes for a family of kernels."""


@hookspec
def clt_systems() -> Iterable[System]:
    """Machines and networks on which `clt time` estimates a run."""


@hookspec
def clt_recognizers() -> Iterable[Recognizer]:
    """Queue protocols."""


@hookspec
def clt_checks() -> Iterable[Check]:
    """Analyses that `clt check` runs."""


@hookspec
def clt_exporters() -> Iterable[Exporter]:
    """Formats for `clt export`."""


@hookspec
def clt_commands() -> Iterable[Command]:
    """Subcommands. Register these under the entry-point group `clt.commands`, in a module that imports little."""
