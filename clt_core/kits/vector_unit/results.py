"""The vector unit's registers. The option `result` names one in which operations leave their results."""

from __future__ import annotations

from clt_core.kits.vector_unit.unit import Function, Unit
from clt_core.plugin.device import RESULT_SIZE, CallSite, Core
from clt_core.values.content import Content
from clt_core.values.scalars import from_content, known, to_content
from clt_core.values.watched import Scalar

_WORD = 8


def bind_get_result(site: CallSite) -> Function:
    """The scalar pipe reads it as it stands. `vector_order` is what waits for it."""
    name = site.options["result"]

    def get(core: Core) -> Scalar:
        found: Content = []
        # The scalar pipe is never held up while the kernel runs, so this takes effect at once.
        core.compute(site.dialect.scalar_pipe, lambda buffer: found.extend(buffer.read_result(name, _WORD)))
        return from_content(found)

    return get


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


def bind_set_control(site: CallSite) -> Function:
    """Writes the bits of an integer or a float to the control register `register`."""
    name = site.options["register"]
    return lambda core, value: core.set_register(name, value)


def bind_order(site: CallSite) -> Function:
    """The pipe `to` waits for the pipe `from`, through an `event` that kernels cannot name."""
    source, destination, event = (site.options[name] for name in ("from", "to", "event"))

    def issue(core: Core) -> None:
        core.set_event(source, destination, event)
        core.wait_event(source, destination, event)

    return issue
