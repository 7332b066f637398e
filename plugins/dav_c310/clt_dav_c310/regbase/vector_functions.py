"""What orders the accesses of a vector function. The handlers only label actions; `hazards.py` judges them.

`clt compile` marks where each vector function begins and ends, and before each access names the variable that it loads
or stores. The vendor's IR has neither mark, so its accesses are taken to be in order.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from clt_core.plugin import CallSite, Core, Handler, IntrinsicFault, LocalBuffer, Register, Scalar, known
from clt_dav_c310.regbase.lineage import makers_of
from clt_dav_c310.regbase.registers import PIPE, Function, signed_word

BEGIN, END, BARRIER = "begin_vector_function", "end_vector_function", "memory_barrier:"
VARIABLES = "variables:"
"""Begins the detail of an access, and is followed by numbers with commas between them."""

_NAMED = "NEXT.VARIABLES"


def address_of(core: Core, pointer: Scalar, offset: Scalar = 0, alignment: int = 1) -> int:
    address = core.local_offset(known(pointer, "the vector access's address"))
    address += signed_word(offset, "the vector access's offset")
    if address % alignment:
        raise IntrinsicFault(f"the vector address {address:#x} is misaligned: it must be a multiple of {alignment}")
    return address


def access(core: Core, operands: Sequence[Register], effect: Callable[[LocalBuffer, tuple[int]], None]) -> None:
    """A load or store, which must wait for these registers. `effect` is also given its action."""
    if named := known(core.registers[_NAMED], "the variables of a vector access"):
        core.registers[_NAMED] = 0
    else:
        core.assume("vector_accesses_in_order")
    detail = VARIABLES + ",".join(str(name) for name in divmod(named, 1 << 32) if name) if named else ""
    core.compute(PIPE, lambda buffer: effect(buffer, (buffer.describe(detail=detail, makers=makers_of(operands)),)))


def _name_variables(core: Core, first: Scalar, second: Scalar) -> None:
    # A variable is nameless if the kernel reinterpreted other memory as one.
    names = [name if isinstance(name, int) else 0 for name in (first, second)]
    core.registers[_NAMED] = names[0] | names[1] << 32


def _mark(core: Core, operation: str) -> None:
    def effect(buffer: LocalBuffer) -> None:
        buffer.describe(kind="barrier", operation=operation)

    core.compute(PIPE, effect)


def _begin(core: Core) -> int:
    """The result starts the loop that gives the function's scalar code to the vector pipe."""
    _mark(core, BEGIN)
    return 0


def _bind_barrier(site: CallSite) -> Function:
    operation = BARRIER + site.options["between"]
    return lambda core: _mark(core, operation)


HANDLERS = (
    Handler("c310_vector_function_begin", lambda site: _begin),
    Handler("c310_vector_function_end", lambda site: lambda core: _mark(core, END)),
    Handler("c310_vector_variables", lambda site: _name_variables),
    Handler("c310_memory_barrier", _bind_barrier),
)
