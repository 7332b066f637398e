"""A protocol is a tuple of steps for each core. Every step has finished before the next one starts."""

from dataclasses import dataclass

FLAGS, LOCKS, SLOTS = range(4), range(4, 6), range(6, 10)  # words of shared memory, all zero at first


@dataclass(frozen=True)
class Put:
    word: int
    value: int


@dataclass(frozen=True)
class Get:
    """Reads data, on which nothing branches."""

    word: int


@dataclass(frozen=True)
class Add:
    word: int
    value: int


@dataclass(frozen=True)
class Wait:
    """Reads the words one by one until their sum passes the test, and does `then`.

    After `tries` passes it gives up, and does `otherwise`, or traps if that is None.
    """

    words: tuple
    test: str  # eq, sge or ne
    value: int
    then: tuple = ()
    tries: int = 0
    otherwise: tuple | None = None


@dataclass(frozen=True)
class AnyOf:
    """Goes round (word, value, steps) until a word holds at least its value, and does those steps."""

    options: tuple


@dataclass(frozen=True)
class Ticket:
    """Adds one atomically, and does `then` if the word held `value`."""

    word: int
    value: int
    then: tuple


@dataclass(frozen=True)
class Lock:
    """Exchanges the word with one until it held zero."""

    word: int


@dataclass(frozen=True)
class Unlock:
    word: int
