"""What plugin authors import. Everything in `__all__`, here and in `analysis` and `testing`, is promised."""

from typing import TYPE_CHECKING

from clt_core.support.lazy import lazy_exports

if TYPE_CHECKING:
    from clt_core.api import run_case
    from clt_core.dialects.loader import load_dialect
    from clt_core.dialects.signatures import require_signature
    from clt_core.errors import InputError, IntrinsicFault, KernelFault, Trap, Underdetermined
    from clt_core.ir.collective_trace import ActionKind, Dimensions, EdgeKind, Note
    from clt_core.ir.diagnostic import Diagnostic, Frame, Place, Severity
    from clt_core.ir.run import Run
    from clt_core.kits.send_ring import EvidenceError, Posting, SendRing
    from clt_core.llvm.vendor_syntax import VendorConvention, VendorSyntax
    from clt_core.plugin import testing
    from clt_core.plugin.device import Atomic, CallSite, Core, Decoder, Handler, LocalBuffer, Move, handler
    from clt_core.plugin.dialect import Dialect
    from clt_core.plugin.expectations import Collective
    from clt_core.plugin.extensions import (
        Check,
        Command,
        Compiler,
        Exporter,
        MendedModule,
        Mender,
        Profile,
        System,
        Workload,
    )
    from clt_core.plugin.hookspecs import hookimpl
    from clt_core.plugin.queues import Fabric, Layout, Location, MemoryEvent, Recognizer
    from clt_core.plugin.starters import Starter
    from clt_core.support.cache import cache_fetch, cache_keep
    from clt_core.support.files import printable, replace_directory, write_atomically
    from clt_core.support.text import read_text
    from clt_core.support.yaml_input import YamlFile, parse_size, read_yaml
    from clt_core.values.content import Content, concrete, cut, merged
    from clt_core.values.dtypes import DTYPES, DType
    from clt_core.values.lanes import known_bytes
    from clt_core.values.scalars import Register, from_content, known, to_content, unknown
    from clt_core.values.splat import splat
    from clt_core.values.vectors import map_lanes, reduce_lanes
    from clt_core.values.watched import Scalar, Unknown, derive

__all__ = [
    "DTYPES",
    "ActionKind",
    "Atomic",
    "CallSite",
    "Check",
    "Collective",
    "Command",
    "Compiler",
    "Content",
    "Core",
    "DType",
    "Decoder",
    "Diagnostic",
    "Dialect",
    "Dimensions",
    "EdgeKind",
    "EvidenceError",
    "Exporter",
    "Fabric",
    "Frame",
    "Handler",
    "InputError",
    "IntrinsicFault",
    "KernelFault",
    "Layout",
    "LocalBuffer",
    "Location",
    "MemoryEvent",
    "MendedModule",
    "Mender",
    "Move",
    "Note",
    "Place",
    "Posting",
    "Profile",
    "Recognizer",
    "Register",
    "Run",
    "Scalar",
    "SendRing",
    "Severity",
    "Starter",
    "System",
    "Trap",
    "Underdetermined",
    "Unknown",
    "VendorConvention",
    "VendorSyntax",
    "Workload",
    "YamlFile",
    "cache_fetch",
    "cache_keep",
    "concrete",
    "cut",
    "derive",
    "from_content",
    "handler",
    "hookimpl",
    "known",
    "known_bytes",
    "load_dialect",
    "map_lanes",
    "merged",
    "parse_size",
    "printable",
    "read_text",
    "read_yaml",
    "reduce_lanes",
    "replace_directory",
    "require_signature",
    "run_case",
    "splat",
    "testing",
    "to_content",
    "unknown",
    "write_atomically",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "clt_core.api": "run_case",
        "clt_core.dialects.loader": "load_dialect",
        "clt_core.dialects.signatures": "require_signature",
        "clt_core.errors": "InputError IntrinsicFault KernelFault Trap Underdetermined",
        "clt_core.ir.collective_trace": "ActionKind Dimensions EdgeKind Note",
        "clt_core.ir.diagnostic": "Diagnostic Frame Place Severity",
        "clt_core.ir.run": "Run",
        "clt_core.kits.send_ring": "EvidenceError Posting SendRing",
        "clt_core.llvm.vendor_syntax": "VendorConvention VendorSyntax",
        "clt_core.plugin.device": "Atomic CallSite Core Decoder Handler LocalBuffer Move handler",
        "clt_core.plugin.dialect": "Dialect",
        "clt_core.plugin.extensions": "Check Command Compiler Exporter MendedModule Mender Profile System Workload",
        "clt_core.plugin.expectations": "Collective",
        "clt_core.plugin.starters": "Starter",
        "clt_core.support.text": "read_text",
        "clt_core.plugin.hookspecs": "hookimpl",
        "clt_core.plugin.queues": "Fabric Layout Location MemoryEvent Recognizer",
        "clt_core.plugin.testing": "testing",
        "clt_core.support.cache": "cache_fetch cache_keep",
        "clt_core.support.files": "printable replace_directory write_atomically",
        "clt_core.support.yaml_input": "YamlFile parse_size read_yaml",
        "clt_core.values.content": "Content concrete cut merged",
        "clt_core.values.dtypes": "DTYPES DType",
        "clt_core.values.lanes": "known_bytes",
        "clt_core.values.scalars": "Register from_content known to_content unknown",
        "clt_core.values.splat": "splat",
        "clt_core.values.vectors": "map_lanes reduce_lanes",
        "clt_core.values.watched": "Scalar Unknown derive",
    },
)
