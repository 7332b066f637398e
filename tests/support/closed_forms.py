"""What each algorithm sends between two ranks, worked out from its description and not from any kernel."""

from collections import Counter
from dataclasses import dataclass

KiB, MiB = 1 << 10, 1 << 20
K = 95 * KiB
ELEMENT_BYTES = {
    **dict.fromkeys(["int8", "uint8", "float8_e4m3", "float8_e5m2", "float8_e8m0", "hifloat8"], 1),
    **dict.fromkeys(["int16", "uint16", "float16", "bfloat16"], 2),
    **dict.fromkeys(["int32", "uint32", "float32"], 4),
    **dict.fromkeys(["int64", "uint64", "float64"], 8),
}


@dataclass(frozen=True)
class Operation:
    workload: str
    ranks: int
    size: int
    dtype: str = "float32"
    cores: int = 56
    buffer_size: int = 200 * MiB

    @property
    def element(self):
        return ELEMENT_BYTES[self.dtype]


@dataclass
class Pair:
    """What rank r issues against rank p. `reads` and `writes` list the contiguous pieces of payload."""

    reads: list
    writes: list
    flags: int
    polls: bool
    chunk: int = K


def ceil_div(a, b):
    return -(-a // b)


def cut(total, each, count):
    """`count` pieces of `each`, the last ones short or empty."""
    return [max(0, min(each, total - index * each)) for index in range(count)]


def rounds(total, capacity):
    return cut(total, capacity, ceil_div(total, capacity))


def even(op, count):
    each, longer = divmod(op.size // op.element, count)
    return [(each + (index < longer)) * op.element for index in range(count)]


def c220_allgather(op, r, p):
    if op.size <= 700 * KiB:
        return Pair([op.size], [], 0, True, 2 * K)
    pieces = rounds(op.size, op.buffer_size // 32 * 32)
    return Pair(pieces, [], len(pieces), True)


def c220_allreduce(op, r, p):
    if op.size <= 64 * KiB:
        return Pair([op.size], [], 0, True, 2 * K)
    unit = 32 * op.ranks
    totals = [op.size] if op.size < 16 * MiB else rounds(op.size, op.buffer_size // unit * unit)
    slices = [
        cut(total, ceil_div(ceil_div(total // op.element, op.ranks) * op.element, 32) * 32, op.ranks)
        for total in totals
    ]
    return Pair([sizes[owner] for sizes in slices for owner in (r, p)], [], len(totals), True)


def c220_alltoall(op, r, p):
    return Pair([op.size], [], 2, False, 2 * K) if op.size < 512 * KiB else Pair([], [], 0, False)


def closing_barrier(op):
    return 0 if op.size <= 512 * KiB and op.ranks * op.size <= 8 * MiB else 1


def c310_allgather(op, r, p):
    if op.size >= 512 * KiB and op.cores >= 2 * op.ranks:
        return Pair(even(op, op.ranks * (op.cores // op.ranks - 1)), [], closing_barrier(op), True)
    return Pair([op.size], [], 2 + closing_barrier(op), False)


def c310_oneshot(op, r, p):
    return Pair([], [op.size], 2, False)


def c310_twoshot(op, r, p):
    blocks = op.cores // (op.ranks + 1) * (op.ranks + 1) or op.cores
    if blocks >= 2 * op.ranks:
        group = blocks // op.ranks - 1
        slices = even(op, op.ranks * group)
        return Pair([slices[owner * group + member] for owner in (r, p) for member in range(group)], [], 1, True)
    piece = cut(op.size, ceil_div(op.size // op.element, op.ranks) * op.element, op.ranks)[p]
    return Pair([piece], [piece], 2, True)


def c310_alltoall(op, r, p):
    if op.cores >= op.ranks and op.size <= 512 * KiB:
        return Pair([], [op.size], 1 + closing_barrier(op), False)
    cores = min(op.cores, 32) if op.ranks == 8 and op.size >= 2 * MiB else op.cores
    return Pair(even(op, max(1, cores // op.ranks)), [], closing_barrier(op), True)


def c310_superkernel(op, r, p):
    pieces = rounds(op.size, op.buffer_size // op.ranks // op.element * op.element)
    return Pair([], pieces, 2 * len(pieces), False, 2 * K)


FORMS = {
    "hcomm-c220-allgather-ldst": c220_allgather,
    "hcomm-c220-allreduce-ldst": c220_allreduce,
    "hcomm-c220-alltoall-ldst": c220_alltoall,
    "hccl-c310-allgather": c310_allgather,
    "hccl-c310-allreduce-oneshot": c310_oneshot,
    "hccl-c310-allreduce-twoshot": c310_twoshot,
    "hccl-c310-alltoall": c310_alltoall,
    "hccl-c310-alltoall-superkernel": c310_superkernel,
}


def expected_traffic(operations, prologues=0):
    """Counts by (from, to, verb, role, "requests" or "bytes"), and the pairs that poll each other remotely."""
    totals, polling = Counter(), set()
    ranks = operations[0].ranks
    flag_bytes = 32 if "c220" in operations[0].workload else 128

    def add(r, p, verb, role, requests, size):
        totals[r, p, verb, role, "requests"] += requests
        totals[r, p, verb, role, "bytes"] += size

    for r, p in ((r, p) for r in range(ranks) for p in range(ranks) if r != p):
        pairs = [FORMS[op.workload](op, r, p) for op in operations]
        for pair in pairs:
            for verb, pieces in (("read", pair.reads), ("write", pair.writes)):
                add(r, p, verb, "payload", sum(ceil_div(piece, pair.chunk) for piece in pieces), sum(pieces))
        flags = sum(pair.flags for pair in pairs) + 2 * prologues
        add(r, p, "write", "control", flags, flags * flag_bytes)
        if any(pair.polls for pair in pairs) or (prologues and flag_bytes == 128):
            polling.add((r, p))
    return dict(+totals), polling


def traced_traffic(summary):
    """A run's traffic in the form of `expected_traffic`."""
    assert {row.transport for row in summary.traffic} <= {"ldst"}
    totals = {
        (row.rank, row.peer, row.verb, row.role, unit): getattr(row, unit)
        for row in summary.traffic
        for unit in ("requests", "bytes")
        if row.role != "poll"
    }
    return totals, {(row.rank, row.peer) for row in summary.traffic if row.role == "poll"}
