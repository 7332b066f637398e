"""StaticKernelIR: a module as it is written, before any launch is bound to it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

import attrs

from clt_core.ir.diagnostic import Diagnostic, SourceLine
from clt_core.ir.llvm_types import Type

ValueKind = Literal[
    "local", "global", "constant", "zero", "undef", "poison", "aggregate", "bytes", "expression", "metadata", "asm"
]
ArtifactOrigin = Literal["user", "reference"]


@attrs.frozen
class Value:
    """An operand. Names carry no `%` or `@` and no quoting."""

    kind: ValueKind
    type: Type
    name: str = ""  # local, global; the text of metadata or inline assembly
    bits: int = 0  # constant: an unsigned integer, a float's bit pattern in its own format, or 0 for null
    elements: tuple[Value, ...] = ()  # aggregate: of an array, a struct or a vector; a splat is written out
    data: bytes = b""  # bytes: a string constant
    expression: Instruction | None = None  # expression: a constant expression, as an instruction with no result


@attrs.frozen
class Instruction:
    """Operands come in the order of LLVM's text. What differs by opcode:

    - `br`: no operand and one target, or the condition and (true, false) targets
    - `switch`: the value then each case constant; the default target then each case's
    - `phi`: `targets` are the incoming blocks, one for each operand
    - `call`: the callee then the arguments; `byval` holds (argument index, type)
    - `alloca`: `source_type`, and the count as an operand if there is one
    - `getelementptr`: `source_type`; the base then the indices
    - `icmp`, `fcmp`: `predicate`. `atomicrmw`: its operation, also in `predicate`
    - `extractvalue`, `insertvalue`: `indices`
    """

    opcode: str
    type: Type  # of the result
    result: str | None = None
    operands: tuple[Value, ...] = ()
    targets: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()  # nsw, nuw, exact, disjoint, nneg, samesign, inbounds, volatile, atomic, fast ...
    predicate: str = ""
    source_type: Type | None = None
    indices: tuple[int, ...] = ()
    align: int = 0
    byval: tuple[tuple[int, Type], ...] = ()
    loop_tags: tuple[str, ...] = ()  # the strings in a terminator's `!llvm.loop`
    line: int = 0  # in the canonical text, from 1
    source: tuple[SourceLine, ...] = ()  # from the innermost inlined frame outwards


@attrs.frozen
class BasicBlock:
    name: str
    instructions: tuple[Instruction, ...]
    successors: tuple[str, ...]


@attrs.frozen
class Parameter:
    name: str
    type: Type
    byval: Type | None = None


@attrs.frozen
class Signature:
    """What is known of a function without reading its body."""

    name: str
    result: Type
    parameters: tuple[Parameter, ...]
    defined: bool
    variadic: bool = False
    kernel: bool = False  # marked as a launch entry by its calling convention or an annotation
    convention: str = ""
    attributes: Mapping[str, str] = attrs.field(factory=dict)  # string attributes, such as target-cpu
    references: tuple[str, ...] = ()  # functions and globals that the body names: the call graph and more
    calls: Mapping[str, int] = attrs.field(factory=dict)  # direct call sites by callee
    line: int = 0


@attrs.frozen
class Function:
    signature: Signature
    blocks: tuple[BasicBlock, ...]
    unsupported: str = ""  # why it cannot be executed, such as a vendor type that has no representation


@attrs.frozen
class GlobalVariable:
    name: str
    type: Type  # of the contents
    address_space: int = 0
    initializer: Value | None = None  # None for an external
    constant: bool = False
    align: int = 0


@attrs.frozen
class Artifact:
    """Where the module came from. `route` is the compiler: `supplied` if CLT did not build it, else its command."""

    name: str
    sha256: str
    format: Literal["text", "bitcode"]
    origin: ArtifactOrigin = "user"
    route: str = "supplied"
    producer: str = ""  # `!llvm.ident`


@attrs.frozen
class StaticKernelIR:
    """`functions` and `globals` hold what the chosen entries reach; `signatures` covers the whole module."""

    artifact: Artifact
    triple: str
    data_layout: str
    signatures: Mapping[str, Signature]
    functions: Mapping[str, Function]
    globals: Mapping[str, GlobalVariable]
    entries: tuple[str, ...]
    intrinsic_histogram: Mapping[str, int]  # static call sites in `functions`
    text: str  # as the LLVM reader prints the module; every `line` counts in it
    diagnostics: tuple[Diagnostic, ...] = ()
