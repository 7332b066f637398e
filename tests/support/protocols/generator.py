"""Strings correct idioms together on a few shared words, and then perhaps damages them."""

import itertools
import random
from dataclasses import replace

from support.protocols.steps import FLAGS, LOCKS, SLOTS, Add, AnyOf, Get, Lock, Put, Ticket, Unlock, Wait


def generate(seed):
    chance = random.Random(seed)
    builder = _Builder(chance, chance.choice((2, 2, 3)))
    idioms = [builder.message, builder.counter, builder.summed, builder.any_of, builder.ticket, builder.locked]
    for _ in range(chance.choice((1, 2, 2, 3) if len(builder.cores) == 2 else (1, 1, 2))):
        chance.choice([*idioms, builder.message, builder.stream, builder.barrier])()
    for _ in range(chance.choice((0, 0, 1, 1, 2))):
        _damage(chance, chance.choice(builder.cores))
    return tuple(map(tuple, builder.cores))


class _Builder:
    def __init__(self, chance, cores):
        self._chance, self.cores = chance, [[] for _ in range(cores)]
        self._held = dict.fromkeys(FLAGS, 0)
        self._flags = itertools.cycle(FLAGS[: chance.choice((2, 3, 4, 4))])
        self._slots, self._data = itertools.cycle(SLOTS), itertools.count(100)

    def _roles(self):
        return self._chance.sample(self.cores, len(self.cores))

    def _write(self, core):
        slot = next(self._slots)
        core.append(Put(slot, next(self._data)))
        return Get(slot)

    def _raise(self, flag, by=1):
        self._held[flag] += by
        return self._held[flag]

    def _wait(self, words, value, *then):
        test = self._chance.choice(("eq", "sge", "sge"))
        if self._chance.random() < 0.75:
            return [Wait(words, test, value), *then]
        tries = self._chance.choice((1, 3, 100_000))
        otherwise = self._chance.choice(((), then) if tries == 1 else (None, (), then))
        return [Wait(words, test, value, then, tries, otherwise)]

    def _maybe_reset(self, core, flag):
        if self._held[flag] and self._chance.random() < 0.4:
            core.append(self._chance.choice((Put(flag, 0), Add(flag, -self._held[flag]))))
            self._held[flag] = 0

    def message(self):
        (sender, receiver, *_), flag = self._roles(), next(self._flags)
        read, before = self._write(sender), self._held[flag]
        sender.append(Put(flag, self._raise(flag)))
        changed = [Wait((flag,), "ne", before), read]
        receiver += changed if self._chance.random() < 0.2 else self._wait((flag,), before + 1, read)
        self._maybe_reset(receiver, flag)
        if self._chance.random() < 0.5:
            receipt = next(self._flags)
            receiver.append(Put(receipt, self._raise(receipt)))
            sender += self._wait((receipt,), self._held[receipt], Put(read.word, next(self._data)))

    def stream(self):
        (sender, receiver, *_), flag = self._roles(), next(self._flags)
        for _ in range(2):
            read = self._write(sender)
            sender.append(self._chance.choice((Put(flag, self._held[flag] + 1), Add(flag, 1))))
            receiver += self._wait((flag,), self._raise(flag), read)

    def counter(self):
        (receiver, *senders), flag = self._roles(), next(self._flags)
        reads = [self._write(sender) for sender in senders]
        for sender in senders:
            sender.append(Add(flag, 1))
        receiver += self._wait((flag,), self._raise(flag, len(senders)), *reads)
        self._maybe_reset(receiver, flag)

    def barrier(self):
        flag = next(self._flags)
        reads = [self._write(core) for core in self.cores]
        goal = self._raise(flag, len(self.cores))
        for number, core in enumerate(self.cores):
            core += [Add(flag, 1), *self._wait((flag,), goal, reads[number - 1])]

    def _two_senders(self):
        receiver, *others = self._roles()
        sent = []
        for sender in (others[0], others[-1]):
            flag, read = next(self._flags), self._write(sender)
            sender.append(Put(flag, self._raise(flag)))
            sent.append((flag, self._held[flag], read))
        return receiver, sent

    def summed(self):
        receiver, sent = self._two_senders()
        flags, values, reads = zip(*sent)
        receiver += self._wait(flags, sum(values), *reads)
        self._maybe_reset(receiver, flags[0])

    def any_of(self):
        receiver, sent = self._two_senders()
        options = []
        for (flag, value, read), (other, other_value, other_read) in (sent, sent[::-1]):
            rest = self._chance.choice(((Wait((other,), "sge", other_value), other_read),) * 3 + ((), (other_read,)))
            options.append((flag, value, (read, *rest)))
        receiver.append(AnyOf(tuple(options)))

    def ticket(self):
        flag = next(self._flags)
        then = [self._write(core) for core in self.cores]
        last = self._raise(flag, len(self.cores)) - 1
        self._maybe_reset(then, flag)
        for core in self.cores:
            core.append(Ticket(flag, last, tuple(then)))

    def locked(self):
        slot, count = next(self._slots), self._chance.choice((1, 1, 2))
        for core in self._roles()[:2]:
            locks = self._chance.sample(LOCKS, 2) if count == 2 else LOCKS[:1]
            core += [*map(Lock, locks), Put(slot, next(self._data)), *map(Unlock, locks)]


def _damage(chance, steps):
    if not steps:
        return
    at = chance.randrange(len(steps))
    step, how = steps[at], chance.choice(("drop", "swap", "value", "word"))
    if how == "swap":
        steps[at : at + 2] = steps[at : at + 2][::-1]
    elif how == "value" and hasattr(step, "value"):
        steps[at] = replace(step, value=step.value + chance.choice((-1, 1)) or 2)
    elif how == "word" and isinstance(step, Put | Add | Get | Ticket):
        steps[at] = replace(step, word=chance.choice(FLAGS if step.word in FLAGS else SLOTS))
    else:
        del steps[at]
