"""From an intrinsic's declaration to the function that executes it."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

import attrs

from clt_core.dialects.patterns import match, with_captures
from clt_core.dialects.signatures import declared, parse_signature
from clt_core.errors import CltError, IntrinsicFault, PluginError
from clt_core.ir.llvm_types import Type
from clt_core.plugin.device import CallSite, Core, Decoder, Handler
from clt_core.plugin.dialect import Dialect, Selector
from clt_core.values.scalars import known

Function = Callable[..., Any]
ALIAS = "alias"
"""In place of a handler: the intrinsic means what the one named by the option `to` means."""


class Provisions(Protocol):
    """The part of a registry that binding needs."""

    @property
    def handlers(self) -> Mapping[str, Handler]: ...
    @property
    def decoders(self) -> Mapping[str, Decoder]: ...


def selectors_for(dialect: Dialect, name: str, *, aliases: bool = True) -> list[Selector]:
    """The selectors that may take a call of `name`, in order of precedence, with their options worked out.

    Empty if the dialect does not cover the name. Only the last can be free of constraints.
    """
    chosen: list[Selector] = []
    for selector in dialect.selectors:
        if not (found := match(selector.pattern, name)):
            continue
        selector = attrs.evolve(selector, options=with_captures(selector.options, found))
        if selector.handler != ALIAS:
            chosen.append(selector)
        elif aliases:
            targets = selectors_for(dialect, selector.options["to"], aliases=False)
            chosen += [_through(selector, target) for target in targets]
        if chosen and not chosen[-1].constraints:
            break
    return chosen


def _through(alias: Selector, target: Selector) -> Selector:
    constraints = {**alias.constraints, **target.constraints}
    for index, allowed in alias.constraints.items():
        constraints[index] = tuple(value for value in constraints[index] if value in allowed)
    assumes = (*alias.options.get("assumes", ()), *target.options.get("assumes", ()))
    return attrs.evolve(target, constraints=constraints, options={**target.options, "assumes": assumes})


def signature_of(selector: Selector, provisions: Provisions) -> str | None:
    """The selector's own signature, else its handler's."""
    handler = provisions.handlers.get(selector.handler)
    return selector.options.get("signature") or (handler.signature if handler else None)


def bind_intrinsic(
    dialect: Dialect, registry: Provisions, name: str, parameters: Sequence[Type], result: Type, unmatched: Function
) -> tuple[Function, bool]:
    """`function(core, *arguments)`, and whether it is pure. `unmatched` takes the calls that no selector does."""
    function, pure = unmatched, False
    for selector in reversed(selectors_for(dialect, name)):
        site = CallSite(name, tuple(parameters), result, selector.options, dialect)
        try:
            chosen, chosen_pure = bind_selector(selector, site, registry)
        except IntrinsicFault as fault:
            chosen, chosen_pure = _faulting(f"{name} cannot be executed: {fault.message}"), False
        if selector.constraints and all(_is_integer(site, index) for index in selector.constraints):
            function, pure = _guarded(name, selector.constraints, chosen, function), pure and chosen_pure
        else:
            function, pure = chosen, chosen_pure
    return function, pure


def _is_integer(site: CallSite, index: int) -> bool:
    return index < len(site.parameters) and site.parameters[index].kind == "int"


def bind_selector(selector: Selector, site: CallSite, registry: Provisions) -> tuple[Function, bool]:
    """As `bind_intrinsic`, for one selector and without its constraints. Raises IntrinsicFault if it does not fit."""
    where = f"the selector {selector.pattern} of the dialect {site.dialect.id}"
    if selector.handler not in registry.handlers:
        raise PluginError(f"{where} needs the handler {selector.handler!r}, which no active plugin provides")
    if selector.decoder and selector.decoder not in registry.decoders:
        raise PluginError(f"{where} needs the decoder {selector.decoder!r}, which no active plugin provides")
    handler = registry.handlers[selector.handler]
    for signature in (selector.options.get("signature"), handler.signature):
        if signature:
            parse_signature(signature).check(site.parameters, site.result, site.dialect.local_space)
    for index in selector.constraints:
        if not _is_integer(site, index):
            raise IntrinsicFault(f"it is declared without the integer argument {index}, on which its meaning depends")
    try:
        function = handler.bind(attrs.evolve(site, decoder=registry.decoders.get(selector.decoder or "")))
    except CltError:
        raise
    except Exception as error:
        raise PluginError(
            f"{where} cannot be bound to {site.name}: the handler {handler.id!r} raised "
            f"{type(error).__name__}: {error}; check the selector's options"
        ) from error
    try:
        inspect.signature(function).bind(None, *site.parameters)
    except TypeError:
        declaration = declared(site.parameters, site.result)
        raise IntrinsicFault(f"it is declared as `{declaration}`, with the wrong number of parameters") from None
    assumptions = selector.options.get("assumes")
    return _assuming(assumptions, function) if assumptions else function, handler.pure


def _faulting(message: str) -> Function:
    def fault(core: Core, *arguments: Any) -> None:
        raise IntrinsicFault(message)

    return fault


def _assuming(assumptions: Sequence[str], function: Function) -> Function:
    def call(core: Core, *arguments: Any) -> Any:
        for assumption in assumptions:
            core.assume(assumption)
        return function(core, *arguments)

    return call


def _guarded(name: str, constraints: Mapping[int, tuple[int, ...]], chosen: Function, otherwise: Function) -> Function:
    tests = [(index, frozenset(allowed), f"argument {index} of {name}") for index, allowed in constraints.items()]

    def call(core: Core, *arguments: Any) -> Any:
        for index, allowed, what in tests:
            if known(arguments[index], what) not in allowed:
                return otherwise(core, *arguments)
        return chosen(core, *arguments)

    return call
