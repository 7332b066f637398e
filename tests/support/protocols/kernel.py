"""A protocol as a kernel: each core is a rank or a block, and the words lie on rank 0, each in an atom of its own."""

import itertools

from support.checks import GM, POLL, REGIONS, write_case
from support.protocols.steps import SLOTS, Add, AnyOf, Get, Lock, Put, Ticket, Unlock, Wait

_ATOM = 512
_ADD_INT32 = 0x100


def write_protocol(folder, protocol, *, as_ranks):
    def script(core):
        _Emitter(core, -core.rank % len(protocol)).steps(protocol[core.rank + core.block])

    regions = REGIONS | {"flags": {"size": SLOTS.stop * _ATOM, "init": "zeros"}}
    regions |= {f"peer_{name}": {"init": {"addresses": name}} for name in REGIONS}
    return write_case(
        folder, script, chip="c310", regions=regions, **{"ranks" if as_ranks else "blocks": len(protocol)}
    )


class _Emitter:
    def __init__(self, core, distance):
        self._core, self._distance, self._labels = core, distance, itertools.count()

    def steps(self, steps):
        for step in steps:
            self._step(step)
            self._core.barrier()

    def _step(self, step):
        core, value_of = self._core, self._core._value
        loop, done, end = self._label(), self._label(), self._label()
        match step:
            case Put(word, value):
                core.signal(self._place(word), value)
            case Get(word):
                core.load(0, self._place(word))
            case Add(word, value):
                core.atomic(_ADD_INT32)
                core.signal(self._place(word), value)
                core.barrier()
                core.atomic(0)
            case Unlock(word):
                self._update("EXCH", word, 0)
            case Lock(word):
                self._begin(loop)
                self._branch(f"eq i32 {self._update('EXCH', word, 1)}, 0", end, loop)
            case Ticket(word, value, then):
                self._branch(f"eq i32 {self._update('ADD', word, 1)}, {value}", done, end)
                self._then(then, end)
                core.lines.append(f"{end}:")
            case AnyOf(options):
                self._begin(loop)
                for word, value, then in options:
                    found, missed = self._label(), self._label()
                    self._branch(f"sge i32 {self._peek(word)}, {value}", found, missed)
                    self._then(then, end)
                    core.lines.append(f"{missed}:")
                core.lines += [f"br label %{loop}", f"{end}:"]
            case Wait(words, test, value, then, tries, otherwise):
                entry, failed, expired = self._label(), self._label(), self._label()
                self._begin(entry)
                self._begin(loop)
                count = value_of(f"phi i32 [0, %{entry}], [%{loop}.next, %{failed}]")
                total = 0
                for word in words:
                    total = value_of(f"add i32 {total}, {self._peek(word)}")
                self._branch(f"{test} i32 {total}, {value}", done, failed)
                self._then(then, end)
                core.lines += [f"{failed}:", f"%{loop}.next = add i32 {count}, {int(tries > 0)}"]
                if not tries:
                    core.lines.append(f"br label %{loop}")
                else:
                    self._branch(f"eq i32 %{loop}.next, {tries}", expired, loop)
                    if otherwise is None:
                        core._declarations.add("declare void @llvm.trap()")
                        core.lines += ["call void @llvm.trap()", "unreachable"]
                    else:
                        self._then(otherwise, end)
                core.lines.append(f"{end}:")

    def _label(self):
        return f"$l{next(self._labels)}"

    def _begin(self, label):
        self._core.lines += [f"br label %{label}", f"{label}:"]

    def _branch(self, comparison, yes, no):
        """Goes on in `yes`."""
        self._core.lines += [f"br i1 {self._core._value(f'icmp {comparison}')}, label %{yes}, label %{no}", f"{yes}:"]

    def _then(self, steps, end):
        self._core.barrier()
        self.steps(steps)
        self._core.lines.append(f"br label %{end}")

    def _place(self, word):
        return "flags", word * _ATOM, self._distance

    def _peek(self, word):
        core = self._core
        core.load(POLL, self._place(word))
        core.barrier()
        return core._value(f"load volatile i32, {core.ub(POLL)}")

    def _update(self, operation, word, value):
        core, signature = self._core, f"i32 @llvm.hivm.atom.{operation}.G.s32"
        core._declarations.add(f"declare {signature}({GM}, i32, i32)")
        return core._value(f"call {signature}({core.gm(self._place(word))}, i32 {value}, i32 0)")
