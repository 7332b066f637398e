"""Tries every interleaving of a protocol, one access at a time, with vector clocks."""

import operator
from typing import NamedTuple

from support.protocols.steps import SLOTS, Add, AnyOf, Get, Lock, Put, Ticket, Unlock, Wait

_TESTS = {"eq": operator.eq, "sge": operator.ge, "ne": operator.ne}


class _Core(NamedTuple):
    steps: tuple
    clock: tuple
    position: int = 0  # within a pass of a wait
    total: int = 0


class _State(NamedTuple):
    cores: tuple
    words: tuple  # (value, the clock that a test of it learns)
    accesses: frozenset  # (word, core, time, kind)


class _Write(NamedTuple):
    value: int
    changes: bool


class _Race(Exception):
    pass


def fault_of(protocol):
    """'race', 'hang', or None if no interleaving has either."""
    zero = (0,) * len(protocol)
    start = _State(tuple(_Core(steps, zero) for steps in protocol), ((0, zero),) * SLOTS.stop, frozenset())
    leads_to, pending = {start: []}, [start]  # each state, with those that lead to it
    try:
        while pending:
            state = pending.pop()
            for after in (each for number in range(len(protocol)) for each in _moves(state, number)):
                if after not in leads_to:
                    pending.append(after)
                leads_to.setdefault(after, []).append(state)
    except _Race:
        return "race"
    can_end = [state for state in leads_to if not any(core.steps for core in state.cores)]
    while can_end:
        can_end += leads_to.pop(can_end.pop(), ())
    return "hang" if leads_to else None


def _moves(state, number):
    core = state.cores[number]
    if not core.steps:
        return
    step, rest = core.steps[0], core.steps[1:]

    def going_on(state, steps, clock, *within):
        return state._replace(cores=_with(state.cores, number, _Core(steps, clock, *within)))

    def tested(word):
        value, clock = state.words[word]
        return value, _join(core.clock, clock)

    def accessed(word, clock, kind, value=None):
        clock = _with(clock, number, clock[number] + 1)
        for other_word, other, time, other_kind in state.accesses:
            if other_word == word and time > clock[other] and _conflict(kind, other_kind):
                raise _Race
        words = state.words
        if value is not None:
            words = _with(words, word, (value, _join(clock, words[word][1]) if kind == "atomic" else clock))
        return state._replace(words=words, accesses=state.accesses | {(word, number, clock[number], kind)}), clock

    match step:
        case Put(word, value):
            after, clock = accessed(word, core.clock, _Write(value, value != state.words[word][0]), value)
            yield going_on(after, rest, clock)
        case Get(word):
            after, clock = accessed(word, core.clock, "read")
            yield going_on(after, rest, clock)
        case Add(word, value):
            after, clock = accessed(word, core.clock, "atomic", state.words[word][0] + value)
            yield going_on(after, rest, clock)
        case Unlock(word):
            after, clock = accessed(word, core.clock, "atomic", 0)
            yield going_on(after, rest, clock)
        case Ticket(word, value, then):
            old, clock = tested(word)
            after, clock = accessed(word, clock, "atomic", old + 1)
            yield going_on(after, then + rest if old == value else rest, clock)
        case Lock(word):
            old, clock = tested(word)
            if not old:
                after, clock = accessed(word, clock, "atomic", 1)
                yield going_on(after, rest, clock)
        case AnyOf(options):
            word, value, then = options[core.position]
            seen, clock = tested(word)
            if seen >= value:
                yield going_on(state, then + rest, clock)
            else:
                yield going_on(state, core.steps, clock, (core.position + 1) % len(options))
        case Wait(words, test, value, then, tries, otherwise):
            seen, clock = tested(words[core.position])
            if core.position + 1 < len(words):
                yield going_on(state, core.steps, clock, core.position + 1, core.total + seen)
            elif _TESTS[test](core.total + seen, value):
                yield going_on(state, then + rest, clock)
            else:
                if tries != 1:
                    yield going_on(state, core.steps, clock)
                if otherwise is not None:  # a time-out that traps is no fault, unless nothing else could happen
                    yield going_on(state, otherwise + rest, clock)


def _conflict(first, second):
    """A kind of access is "read", "atomic" or a _Write."""
    writes = [kind for kind in (first, second) if isinstance(kind, _Write)]
    if len(writes) == 2:
        return first.value != second.value
    if writes and "read" in (first, second):
        return writes[0].changes
    return first != second


def _with(items, index, item):
    return (*items[:index], item, *items[index + 1 :])


def _join(first, second):
    return tuple(map(max, first, second))
