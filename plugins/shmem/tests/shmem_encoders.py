"""Builds requests and doorbells from the formats' descriptions, with no code of the plugin."""

import struct


def pack(size, *fields, over=0):
    """Each field is (first bit, width, value). The other bits are those of `over`."""
    for low, width, value in fields:
        assert 0 <= value < 1 << width
        over = over & ~((1 << width) - 1 << low) | value << low
    return (over % (1 << 8 * size)).to_bytes(size, "little")


def at(offset, size, value):
    return 8 * offset, 8 * size, value


def big(offset, size, value):
    return at(offset, size, int.from_bytes(value.to_bytes(size, "big"), "little"))


def in_die(verb, index, depth, length, local, local_key, remote, remote_key, signalled=True, over=0):
    control = {"write": 3, "read": 5}[verb] | (index // depth + 1) % 2 << 7 | signalled << 8
    return struct.pack("<6IQ2IQ", control, length, 0, 1 << 24, 0, remote_key, remote, length, local_key, local)


def xscale(verb, index, depth, length, local, local_key, remote, remote_key, signalled=True, over=0, operands=()):
    """`verb` may be the opcode of an atomic."""
    opcode = {"write": 1, "read": 2}.get(verb, verb)
    segments = 2 + -(-len(operands) * length // 16)
    return pack(
        128, at(0, 1, opcode), (8, 1, 0), (11, 5, segments), at(4, 4, 16 if operands else length), (97, 1, signalled),
        (98, 1, bool(operands)), (108, 20, index * 8 % 2**20), at(16, 4, length), at(20, 4, remote_key),
        at(24, 8, remote), at(32, 4, length), at(36, 4, local_key), at(40, 8, local),
        *(big(48 + n * length, length, value) for n, value in enumerate(operands)), over=over,
    )  # fmt: skip


def hns_1825(verb, index, depth, length, local, local_key, remote, remote_key, signalled=True, over=0):
    task = {"write": 4, "read": 8}[verb] << 24 | signalled << 29
    first = 0x40 | index // depth % 2 << 7
    tail = remote, remote_key, local_key & 0xFFFF, local, length, local_key | 1 << 31
    return struct.pack(">B15x2I8xQ2IQ2I", first, task, length, *tail)


def udma(verb, index, depth, length, local, remote, token, path, eid, signalled=True, over=0, **more):
    """`token` is (id, value). `more` has `notify` (address, data), `operands` or `reduce` (type, operation)."""
    opcode = {"write": 3, "notify": 5, "read": 6, "swap": 7, "add": 11}[verb]
    segment = 80 if verb == "notify" else 48
    fields = [
        at(2, 1, signalled << 5 | ("reduce" in more) << 7), (27, 1, 0), (31, 1, (index // depth + 1) % 2),
        at(5, 1, opcode), at(8, 3, path), at(11, 1, 1), (96, 20, token[0]), at(16, 16, eid), at(32, 4, token[1]),
        at(40, 8, remote), at(segment, 4, length), at(segment + 8, 8, local),
    ]  # fmt: skip
    if "notify" in more:
        fields += [(384, 20, token[0]), at(52, 4, token[1]), at(56, 8, more["notify"][0]), at(64, 8, more["notify"][1])]
    if "reduce" in more:
        fields += [(296, 4, more["reduce"][0]), (300, 4, more["reduce"][1])]
    fields += [at(64 + n * length, length, value) for n, value in enumerate(more.get("operands", ()))]
    return pack(64 if verb in ("write", "read") else 128, *fields, over=over)


def sdma_copy(source, destination, length, opcode=0, over=0):
    fields = (0, 6, 11), (120, 1, 0), at(16, 1, opcode), at(28, 4, length), at(32, 8, source), at(40, 8, destination)
    return pack(64, *fields, over=over)


def sdma_notify(number, over=0):
    return pack(64, (0, 6, 6), (64, 13, number), over=over)


ROCE = {"in_die": in_die, "xscale": xscale, "hns_1825": hns_1825}
DOORBELLS = {
    "in_die": lambda number, head: number | head % 2**16 << 32 | 4 << 48,
    "xscale": lambda number, head: head * 8 % 2**21 | number << 21,
    "hns_1825": lambda number, head: number | 1 << 20 | 21 << 27 | (head >> 8) % 256 << 32,
    "udma": lambda number, head: head % 2**32,
}
ACKNOWLEDGEMENTS = {
    "in_die": lambda number, tail: struct.pack("<I", tail % 2**24),
    "xscale": lambda number, tail: struct.pack("<Q", tail % 2**23 | number << 23),
    "hns_1825": lambda number, tail: struct.pack(">I", tail % 2**24),
    "udma": lambda number, tail: struct.pack("<I", tail % 2**24),
}
# (offset of a u64, mask, what it shows once the entry of this lap is there)
COMPLETIONS = {
    "in_die": lambda lap: (0, 0xFF80, 0 if lap % 2 else 0x80),
    "xscale": lambda lap: (24, 1 << 63, lap % 2 << 63),
    "hns_1825": lambda lap: (0, 31 << 59 | 1 << 31, lap % 2 << 31),
    "udma": lambda lap: (0, 0xFFFF0004, 0 if lap % 2 else 4),
}
