"""Plays the device library: finds the queues from the fixed address, and writes the steps that script.cpp takes."""

import struct
from pathlib import Path

import shmem_encoders as encode
from support.queue_kernels import compiled, write_case

import clt_core

ENTITY, STATE = 0x17FFBE000080, 0x17FFBE010000
STORE, FLUSH, SEND, SEND_UNORDERED, UNCACHED, AWAIT, LOAD, RESULT = range(1, 9)
_SOURCE = Path(__file__).with_name("script.cpp")
_REGIONS = {
    "source": {"heap": "shmem", "size": 1024, "init": "input"},
    "target": {"heap": "shmem", "size": 1024},
    "words": {"heap": "shmem", "size": 128, "init": ["zeros", {"at": 8, "u64": 0x00FF00FF_0F0F00FF}]},
    "private": {"size": 1024, "init": "zeros"},
}


class Job:
    """A case with one script for each rank. `engine` is a RoCE card, or what `engines` takes."""

    def __init__(self, folder, engine, *, ranks=2, parameters=(), chip="c220", **keys):
        self._folder, self.engine, self._chip = folder, engine, chip
        engines = {"engines": "roce", "roce_card": engine} if engine in encode.ROCE else {"engines": engine}
        self._keys = {"profile": "shmem/v1", "ranks": ranks, "parameters": engines | dict(parameters), **keys}
        self.steps = [[] for _ in range(ranks)]
        self.regions = self.run().bound_case.regions

    def run(self, check=False):
        scripts = {
            str(rank): [{"zeros": 1 << 16}, {"at": 0, "bytes": _packed(steps)}] for rank, steps in enumerate(self.steps)
        }
        script = {"size": 1 << 16, "init": {"match": "rank", "cases": scripts}}
        regions, args = {**_REGIONS, "script": script}, [{"address": "script"}]
        case = write_case(self._folder, compiled(_SOURCE, self._chip), regions=regions, args=args, **self._keys)
        return (clt_core.check if check else clt_core.run)(case)

    def address(self, rank, name, offset=0):
        return next(each.address for each in self.regions if (each.rank, each.name) == (rank, name)) + offset

    def read(self, rank, address, form):
        """What the host wrote there."""
        size = struct.calcsize(f"<{form}")
        (region,) = (each for each in self.regions if each.rank == rank and 0 <= address - each.address < each.size)
        start, data = address - region.address, bytearray(size)
        for part in region.init:
            for offset in range(max(start, part.offset), min(start + size, part.offset + part.size)):
                data[offset - start] = part.data[(offset - part.offset) % len(part.data)]
        values = struct.unpack(f"<{form}", data)
        return values[0] if len(values) == 1 else values

    def step(self, rank, kind, address, data=b"", *, size=0, mask=0):
        self.steps[rank].append((kind, address, len(data) or size, mask, data))

    def queue(self, rank=0, peer=1, **keys):
        return (UdmaQueue if self.engine == "udma" else RoceQueue)(self, rank, peer, **keys)


def _packed(steps):
    return b"".join(struct.pack("<4Q128s", *step) for step in steps).hex() or "00"


def u32(value):
    return struct.pack("<I", value)


class Queue:
    """Each method takes the names of the steps to leave out, or to get wrong."""

    head = requests = tail = 0
    head_record = count = None

    def step(self, *arguments, **keys):
        self.job.step(self.rank, *arguments, **keys)

    def copy(self, verb="write", number=0, *, length=64, local=None, remote=None, without=(), **more):
        """From `source` to `target`, at the same offset."""
        here, there = ("target", "source") if verb == "read" else ("source", "target")
        local = local or self.job.address(self.rank, here, number * 64)
        remote = remote or self.job.address(self.peer, there, number * 64)
        self.post(self.request(verb, length, local, remote, **more), without)

    def post(self, request, without=()):
        slot = self.ring + self.head % self.depth * self.slot_size
        if "head read" not in without:
            self.step(LOAD, self.head_word)
        if "by copy" in without or "publication" in without:
            self.step(SEND_UNORDERED if "publication" in without else SEND, slot, request)
        elif "request" not in without:
            self.step(STORE, slot, request[:40] if "last fields" in without else request)
            for line in range(0, len(request) * ("flush" not in without), 64):
                self.step(FLUSH, slot + line)
        self.head += -(-len(request) // self.slot_size)
        self.requests += 1
        if "doorbell" not in without:
            self.ring_doorbell(without)
        if "head update" not in without:
            self.step(SEND, self.head_word, u32(self.head))
        if self.count and "count" not in without:
            self.step(SEND, self.count, u32(self.requests))

    def ring_doorbell(self, without):
        engine = self.job.engine
        if engine == "hns_1825" and "head record" not in without:
            kind = SEND_UNORDERED if {"publication", "record publication"} & set(without) else SEND
            self.step(kind, self.head_record, struct.pack(">I", self.head))
        word = encode.DOORBELLS[engine](self.number + ("own number" in without), self.head)
        data = word.to_bytes(4 if engine == "udma" else 8, "little")
        self.step(STORE if "doorbell flush" in without else UNCACHED, self.doorbell, data)

    def quiet(self, without=()):
        engine = self.job.engine
        for index in range(self.tail, self.requests) if "poll" not in without else ():
            offset, mask, value = encode.COMPLETIONS[engine](index // self.entries)
            entry = self.completions + index % self.entries * self.entry_size
            self.step(AWAIT, entry + offset, struct.pack("<Q", value), mask=mask)
        self.tail = self.requests
        if "completion tail" not in without:
            self.step(SEND, self.completion_tail, u32(self.tail))
        if "send tail" not in without and self.send_tail != self.completion_tail:
            self.step(SEND, self.send_tail, u32(self.tail))
        if "completion doorbell" not in without:
            tail = self.tail + ("own count" in without)
            self.step(SEND, self.completion_doorbell, encode.ACKNOWLEDGEMENTS[engine](self.number, tail))


class RoceQueue(Queue):
    def __init__(self, job, rank, peer):
        self.job, self.rank, self.peer = job, rank, peer
        sends, _, completions, _, memory = job.read(rank, job.read(rank, ENTITY + 24, "Q") + 8, "5Q")
        row = job.read(rank, sends + 96 * peer, "I4xQ2I2Q8xQ8xQI4xQ")
        self.number, self.ring, self.slot_size, self.depth, self.head_word, self.send_tail = row[:6]
        self.doorbell, self.result, self.result_key, self.head_record = row[6:]
        row = job.read(rank, completions + 64 * peer + 8, "Q2I8xQ8xQ")
        self.completions, self.entry_size, self.entries, self.completion_tail, self.completion_doorbell = row
        self.entries += 1024 * (job.engine == "hns_1825")
        self.local_key = job.read(rank, memory + 24 * rank + 16, "I")
        self.key = job.read(rank, memory + 24 * peer + 20, "I")

    def request(self, verb, length, local, remote, *, index=None, **more):
        local_key = self.result_key if local == self.result else self.local_key
        place = self.head if index is None else index, self.depth
        return encode.ROCE[self.job.engine](verb, *place, length, local, local_key, remote, self.key, **more)


class UdmaQueue(Queue):
    def __init__(self, job, rank, peer, row=None):
        self.job, self.rank, self.peer = job, rank, peer
        row = peer if row is None else row
        sends, _, completions, _, memory = job.read(rank, job.read(rank, ENTITY + 24, "Q") + 8, "5Q")
        send, completion = sends + 64 * row, completions + 48 * row
        fields = job.read(rank, send, "I4xQ2I16xQ8xQ")
        self.number, self.ring, self.slot_size, self.depth, self.doorbell, self.result = fields
        self.head_word, self.send_tail, self.count, self.completion_tail = (
            send + 24,
            send + 28,
            send + 52,
            completion + 28,
        )
        fields = job.read(rank, completion + 8, "Q2I16xQ")
        self.completions, self.entry_size, self.entries, self.completion_doorbell = fields
        self.path, self.token_id, self.key, eid = job.read(rank, memory + 40 * row + 4, "3I16xQ")
        self.eid = int.from_bytes(job.read(rank, eid, "16s"), "little")

    def request(self, verb, length, local, remote, *, index=None, **more):
        place = self.head if index is None else index, self.depth
        return encode.udma(verb, *place, length, local, remote, (self.token_id, self.key), self.path, self.eid, **more)


class Channel:
    """The SDMA queue of core 0."""

    def __init__(self, job, rank=0, register=8):
        self.job, self.rank, self.tail = job, rank, 0
        self.workspace = job.read(rank, STATE + 32968, "Q")
        self.ring, registers, self.depth = job.read(rank, self.workspace + 64 + 8, "2QI")
        self.doorbell, self.notify_id = registers + register, job.read(rank, self.workspace + 14336, "I")

    def post(self, entry, without=()):
        step, slot = self.job.step, self.ring + 64 * self.tail
        step(self.rank, LOAD, self.workspace + 68)
        if "publication" in without:
            step(self.rank, SEND_UNORDERED, slot, entry)
        elif "request" not in without:
            step(self.rank, STORE, slot, entry[:40] if "last fields" in without else entry)
        if "flush" not in without:
            step(self.rank, FLUSH, slot)
        self.tail = (self.tail + 1) % self.depth
        if "doorbell" not in without:
            step(self.rank, UNCACHED, self.doorbell, u32(self.tail))
        if "head update" not in without:
            step(self.rank, SEND, self.workspace + 68, u32(self.tail))

    def copy(self, verb="write", number=0, *, length=64, peer=1, without=()):
        owners = (self.rank, peer) if verb == "write" else (peer, self.rank)
        places = (self.job.address(owner, name, 64 * number) for owner, name in zip(owners, ("source", "target")))
        self.post(encode.sdma_copy(*places, length), without)

    def quiet(self):
        one, done = self.workspace + 3136, self.workspace + 6272
        self.job.step(self.rank, SEND, one, u32(1))
        self.post(encode.sdma_copy(one, done, 8))
        self.job.step(self.rank, AWAIT, done, u32(1), mask=1)
        self.job.step(self.rank, SEND, done, u32(0))


def landed(run):
    """(rank, offset) in `target` of each 64 bytes that hold input: (rank, offset) of that input."""
    return {
        (each.rank, each.offset + skip): (each.terms[0].rank, each.terms[0].offset + skip)
        for each in run.trace.final_ranges
        if each.region == "target" and each.holds == "input"
        for skip in range(0, each.length, 64)
    }


def is_clean(run):
    return run.summary.ok and all(found.severity == "note" for found in run.summary.diagnostics)
