"""Checks that a dialect or a decoder keeps the machine's contract, whatever a kernel passes to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, cast

import attrs
from hypothesis import HealthCheck, Phase, given, settings, strategies as st

from clt_core.dialects.patterns import sample_names
from clt_core.dialects.resolve import ALIAS, Function, bind_selector, selectors_for, signature_of
from clt_core.dialects.signatures import parse_signature
from clt_core.errors import IntrinsicFault, KernelFault
from clt_core.ir.llvm_types import Type
from clt_core.kits import strategies
from clt_core.kits.recording import RecordingCore
from clt_core.plugin.device import CallSite, Core, Decoder, Handler, Move
from clt_core.plugin.dialect import Dialect, Selector
from clt_core.values.content import size_of
from clt_core.values.scalars import Register
from clt_core.values.watched import Unknown, Watched

_NARROW_SCALARS = ("scalar", "i32"), ("scalar", "i16"), ("scalar", "i8")


def _for_any(strategy: st.SearchStrategy[Any], examples: int, test: Callable[[Any], None]) -> None:
    rules = settings(
        max_examples=examples,
        phases=(Phase.generate, Phase.shrink),
        deadline=None,
        database=None,
        derandomize=True,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )

    @rules
    @given(strategy)
    def holds(example: Any) -> None:
        test(example)

    holds()


def _register_states(dialect: Dialect) -> st.SearchStrategy[dict[str, int]]:
    """The entry state, or a state in which the kernel has set every register."""
    names = list(dialect.registers)
    values = st.lists(strategies.words(), min_size=1, max_size=4)
    return st.just({}) | values.map(lambda drawn: {name: drawn[i % len(drawn)] for i, name in enumerate(names)})


def check_decoder(
    decoder: Decoder, dialect: Dialect, options: Mapping[str, Any], *, words: int = 1, examples: int = 300
) -> None:
    """Asserts that any `words` words, in any state of the dialect's registers, give a well-formed Move or a fault."""
    decoded = []

    def decodes_or_faults(example: tuple[tuple[int, ...], dict[str, int]]) -> None:
        descriptor, registers = example
        core = RecordingCore(dialect)
        core.registers.update(registers)
        before = dict(core.registers)
        try:
            move = decoder.decode(descriptor, options, cast(Core, core))
        except KernelFault:
            return
        _check_move(move, options.get("direction"))
        assert not core.calls and core.registers == before, "a decoder may only read registers and call assume"
        assert decoder.decode(descriptor, options, cast(Core, core)) == move, "the same words gave two different moves"
        decoded.append(move)

    _for_any(
        st.tuples(st.tuples(*[strategies.words()] * words), _register_states(dialect)), examples, decodes_or_faults
    )
    assert decoded, f"{decoder.id} refused every descriptor of {words} words; check `words` and `options`"


def _check_move(move: Move, direction: str | None) -> None:
    assert isinstance(move, Move), f"a decoder must return a Move, not {move!r}"
    pads = (move.left_pad, move.right_pad, move.tail_pad)
    numbers = [move.length, *pads, *(number for pair in move.source + move.destination for number in pair)]
    assert all(type(number) is int and number >= 0 for number in numbers), f"{move} holds a negative or no integer"
    counts = [[count for count, _ in side] for side in (move.source, move.destination)]
    assert counts[0] == counts[1], f"{move} has different counts on its two sides"
    assert move.element_size > 0, f"{move} has no element size"
    assert direction in ("gm_to_local", None) or not any(pads), f"{move} has padding, which only a load can have"


def check_dialect(
    dialect: Dialect, *, handlers: Iterable[Handler] = (), decoders: Iterable[Decoder] = (), examples: int = 20
) -> None:
    """Asserts that every selector binds to its signature, and returns or faults on any arguments.

    Results must fit their types, and pipes, registers and assumptions must be ones that the dialect declares.
    """
    own: dict[str, Any] = {"handlers": tuple(handlers), "decoders": tuple(decoders)}
    for selector in dialect.selectors:
        if selector.handler == ALIAS:
            continue
        try:
            _check_selector(dialect, selector, lambda: RecordingCore(dialect, **own), examples)
        except Exception as error:
            error.add_note(f"in the selector {selector.pattern} of {dialect.id}")
            raise


def _check_selector(dialect: Dialect, selector: Selector, new_core: Callable[[], RecordingCore], examples: int) -> None:
    provisions = new_core()
    alone = attrs.evolve(dialect, selectors=(selector,))
    bound = [entry for name in sample_names(selector.pattern) for entry in _bindings(alone, name, provisions)]
    assert bound, "its handler refuses the selector's own signature"

    def returns_or_faults(example: tuple[Any, ...]) -> None:
        (site, function, pure), values, registers = example
        core = new_core()
        core.registers.update(registers)
        try:
            result = function(core, *values)
        except KernelFault:
            return
        assert _fits(result, site.result), f"{site.name} returned {result!r}, which is not a {site.result.text}"
        assert not (pure and core.calls), f"the handler is declared pure, but it called {core.calls[0][0]}"
        for call in core.calls:
            if call[0] == "move":
                _check_move(call[5], call[2])

    states = _register_states(dialect)
    calls = [st.tuples(st.just(entry), _arguments(selector, entry[0]), states) for entry in bound]
    _for_any(st.one_of(calls), examples, returns_or_faults)


def _bindings(dialect: Dialect, name: str, core: RecordingCore) -> Iterator[tuple[CallSite, Function, bool]]:
    """The first of the signature's readings that the handler takes, if any."""
    (selector,) = selectors_for(dialect, name)
    signature = signature_of(selector, core)
    assert signature, "it needs a `signature`, since its handler states none"
    for text in (signature, *(signature.replace(*narrow) for narrow in _NARROW_SCALARS)):
        parameters, result = parse_signature(text).sample(
            dialect.local_space, max(selector.constraints, default=-1) + 1
        )
        site = CallSite(name, parameters, result, selector.options, dialect)
        try:
            function, pure = bind_selector(selector, site, core)
        except IntrinsicFault:
            continue
        yield site, function, pure
        return


def _arguments(selector: Selector, site: CallSite) -> st.SearchStrategy[tuple[Any, ...]]:
    allowed = {index: st.sampled_from(values) for index, values in selector.constraints.items()}
    return st.tuples(*(allowed.get(index, strategies.arguments(type_)) for index, type_ in enumerate(site.parameters)))


def _fits(value: Any, type_: Type) -> bool:
    if type_.kind == "void":
        return value is None
    if type(value) is Register:
        return type_.kind == "vector" and size_of(value.content or ()) == type_.store_size
    if type_.kind in ("struct", "vector"):
        members = type_.elements * (type_.count or 1)
        return type(value) is tuple and len(value) == len(members) and all(map(_fits, value, members))
    if isinstance(value, Unknown):
        return not (value.bits | value.mask) >> type_.bits
    bits = value.value if isinstance(value, Watched) else value
    return type(bits) is int and not bits >> type_.bits
