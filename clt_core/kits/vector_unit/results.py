"""The registers in which vector operations leave results. Each handler has the option `result`, which names one."""

from __future__ import annotations

from clt_core.kits.vector_unit.unit import Function, Unit
from clt_core.plugin.device import RESULT_SIZE, CallSite, Core
from clt_core.values.scalars import from_content, known, to_content
from clt_core.values.watched import Scalar

_WORD = 8


def bind_get_result(site: CallSite) -> Function:
    """The scalar pipe reads it as it stands. `vector_order` is what waits for it."""
    pipe, name = Unit(site).pipe, site.options["result"]
    return lambda core: from_content(core.read_result(pipe, name, _WORD))


def bind_set_result(site: CallSite) -> Function:
    unit, name = Unit(site), site.options["result"]
    return lambda core, value: unit.issue(core, lambda buffer: buffer.write_result(name, to_content(value, _WORD)))


def bind_load_result(site: CallSite) -> Function:
    """From `size` bytes at a block's start, or from one element whose size is the second argument."""
    unit, name = Unit(site), site.options["result"]

    def issue(core: Core, source: Scalar, element: Scalar = 0) -> None:
        size = min(known(element, "the element's size"), RESULT_SIZE)
        address = unit.address(core, source, size)
        size = size or site.options.get("size", RESULT_SIZE)
        unit.issue(core, lambda buffer: buffer.write_result(name, list(buffer.read(address, size))))

    return issue


def bind_store_result(site: CallSite) -> Function:
    unit, name, size = Unit(site), site.options["result"], site.options["size"]

    def issue(core: Core, to: Scalar) -> None:
        address = unit.address(core, to)
        unit.issue(core, lambda buffer: buffer.write(address, buffer.read_result(name, size)))

    return issue


def bind_order(site: CallSite) -> Function:
    """The pipe `to` waits for the pipe `from`, through an `event` that kernels cannot name."""
    source, destination, event = (site.options[name] for name in ("from", "to", "event"))

    def issue(core: Core) -> None:
        core.set_event(source, destination, event)
        core.wait_event(source, destination, event)

    return issue
