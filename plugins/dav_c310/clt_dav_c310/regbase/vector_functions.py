"""Issuing loads and stores, and the marks that order them. Here actions are only labelled; `hazards.py` judges them.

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

_NEXT_VARIABLES = "NEXT.VARIABLES"  # a register with two numbers of 32 bits


def address_of(core: Core, pointer: Scalar, offset: Scalar = 0, alignment: int = 1) -> int:
    """The place in the local buffer that lies `offset` bytes from `pointer`."""
    address = core.local_offset(known(pointer, "the vector access's address"))
    address += signed_word(offset, "the vector access's offset")
    if address % alignment:
        raise IntrinsicFault(f"the vector address {address:#x} is misaligned: it must be a multiple of {alignment}")
    return address


def issue_load(core: Core, operands: Sequence[Register], effect: Callable[[LocalBuffer, int], None]) -> None:
    """`effect` must wait for these registers. It is given its action, which is the maker of what it loads."""
    detail = _take_variables(core)
    core.compute(PIPE, lambda buffer: effect(buffer, buffer.describe(detail=detail, makers=makers_of(operands))))


def issue_store(core: Core, operands: Sequence[Register], effect: Callable[[LocalBuffer], None]) -> None:
    issue_load(core, operands, lambda buffer, action: effect(buffer))


def _name_variables(core: Core, first: Scalar, second: Scalar) -> None:
    # A variable is nameless if the kernel reinterpreted other memory as one.
    low, high = (name if isinstance(name, int) else 0 for name in (first, second))
    core.registers[_NEXT_VARIABLES] = high << 32 | low


def _take_variables(core: Core) -> str:
    """The detail for the access that is being issued."""
    names = known(core.registers[_NEXT_VARIABLES], "the variables of a vector access")
    if not names:
        core.assume("vector_accesses_in_order")
        return ""
    core.registers[_NEXT_VARIABLES] = 0
    return VARIABLES + ",".join(str(name) for name in divmod(names, 1 << 32) if name)


def _mark(core: Core, operation: str) -> None:
    def effect(buffer: LocalBuffer) -> None:
        buffer.describe(kind="barrier", operation=operation)

    core.compute(PIPE, effect)


def _begin(core: Core) -> int:
    """The result starts the loop that gives the function's scalar code to the vector pipe."""
    _mark(core, BEGIN)
    return 0


def _end(core: Core) -> None:
    _mark(core, END)


def _bind_barrier(site: CallSite) -> Function:
    operation = BARRIER + site.options["between"]
    return lambda core: _mark(core, operation)


HANDLERS = (
    Handler("c310_vector_function_begin", lambda site: _begin),
    Handler("c310_vector_function_end", lambda site: _end),
    Handler("c310_vector_variables", lambda site: _name_variables),
    Handler("c310_memory_barrier", _bind_barrier),
)
