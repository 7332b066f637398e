"""Handlers that order work: barriers, events, buffer locks, cross-core flags and fences."""

from __future__ import annotations

from clt_core.builtin.handlers.operands import Function, bit_field, known_below, need_parameters, pipe_reader
from clt_core.plugin import CallSite, Core, IntrinsicFault, Scalar, handler, known


@handler("void (int)", optional="all")
def barrier(site: CallSite) -> Function:
    pipe_of, every_pipe, scalar_pipe = pipe_reader(site), site.options.get("all"), site.dialect.scalar_pipe

    def wait(core: Core, number: Scalar) -> None:
        pipe = None if known(number, "the pipe") == every_pipe else pipe_of(number)
        if pipe == scalar_pipe:
            raise IntrinsicFault(f"a barrier on the scalar pipe {pipe} is illegal")
        core.barrier(pipe)

    return wait


@handler("void (...)", optional="pipe")
def fixed_barrier(site: CallSite) -> Function:
    pipe = site.options.get("pipe")
    return lambda core, *arguments: core.barrier(pipe)


@handler("void (int, int, int)", required="events")
def set_event(site: CallSite) -> Function:
    pipe_of, events = pipe_reader(site), site.options["events"]
    return lambda core, source, destination, event: core.set_event(
        pipe_of(source), pipe_of(destination), known_below(event, events, "the event id")
    )


@handler("void (int, int, int)", required="events")
def wait_event(site: CallSite) -> Function:
    pipe_of, events = pipe_reader(site), site.options["events"]
    return lambda core, source, destination, event: core.wait_event(
        pipe_of(source), pipe_of(destination), known_below(event, events, "the event id")
    )


@handler("void (int, int, ...)", required="locks blocking")
def get_lock(site: CallSite) -> Function:
    pipe_of, locks, blocking = pipe_reader(site), site.options["locks"], site.options["blocking"]
    return lambda core, pipe, lock, *mode: core.get_lock(
        pipe_of(pipe), known_below(lock, locks, "the lock id"), blocking=blocking
    )


@handler("void (int, int, ...)", required="locks chained")
def release_lock(site: CallSite) -> Function:
    pipe_of, locks, chained = pipe_reader(site), site.options["locks"], site.options["chained"]
    return lambda core, pipe, lock, *mode: core.release_lock(
        pipe_of(pipe), known_below(lock, locks, "the lock id"), chained=chained
    )


@handler("void (int, int)", required="flag_bits mode_bits scopes", optional="marker base_register")
def signal_cores(site: CallSite) -> Function:
    pipe_of, marker = pipe_reader(site), site.options.get("marker", 0)
    base = site.options.get("base_register")
    flag_mask, flag_shift = bit_field(site.options["flag_bits"])
    mode_mask, mode_shift = bit_field(site.options["mode_bits"])
    scopes = {int(mode): scope for mode, scope in site.options["scopes"].items()}

    def signal(core: Core, pipe: Scalar, argument: Scalar) -> None:
        message = known(argument, "the cross-core message")
        if base is not None and not isinstance(core.registers[base], int):
            core.assume("cross_core_base_preset")
        if message & ~(flag_mask | mode_mask) != marker:
            raise IntrinsicFault(f"{message:#x} is no cross-core message: outside mode and flag it must be {marker:#x}")
        mode = (message & mode_mask) >> mode_shift
        if mode not in scopes:
            modelled = ", ".join(f"{mode} (the cores of a {scope})" for mode, scope in scopes.items())
            raise IntrinsicFault(f"the cross-core message {message:#x} has mode {mode}; CLT models {modelled}")
        core.signal_cores(pipe_of(pipe), scopes[mode], (message & flag_mask) >> flag_shift)

    return signal


@handler("void (int, ...)", required="flags", optional="pipe")
def wait_cores(site: CallSite) -> Function:
    pipe_of, flags, fixed = pipe_reader(site), site.options["flags"], site.options.get("pipe")
    need_parameters(site, 1 if fixed else 2)
    if site.parameters[-1].kind != "int":
        raise IntrinsicFault(f"the flag id is a {site.parameters[-1].text}, but must be an integer")
    return lambda core, *arguments: core.wait_cores(
        fixed or pipe_of(arguments[0]), known_below(arguments[-1], flags, "the cross-core flag id")
    )


@handler("void (...)")
def fence(site: CallSite) -> Function:
    return lambda core, *arguments: core.fence()


@handler("void (ptr, int, int)", required="event pipes")
def accessor_events(site: CallSite) -> Function:
    """A compiler's own events around a scalar access: before a load (0) or a store (1), or after a store (2)."""
    event, others, scalar = site.options["event"], site.options["pipes"], site.dialect.scalar_pipe

    def order(core: Core, pointer: Scalar, size: Scalar, moment: Scalar) -> None:
        when = known_below(moment, 3, "the moment of an automatic event")
        if when == 2:
            pairs = [(scalar, pipe) for pipe in others]
        else:
            offset = core.local_offset(known(pointer, "the address of a tensor's element"))
            busy = core.conflicting_pipes(offset, known(size, "the size of an element"), when == 1, event)
            pairs = [(pipe, scalar) for pipe in busy]
        for source, destination in pairs:
            core.set_event(source, destination, event)
            core.wait_event(source, destination, event)

    return order


HANDLERS = (
    *(barrier, fixed_barrier, set_event, wait_event, accessor_events),
    *(get_lock, release_lock, signal_cores, wait_cores, fence),
)
