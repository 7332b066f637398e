import pytest
from hypothesis import given, strategies as st

from clt_core.plugin import concrete, cut, to_content, unknown
from clt_hcomm_urma import tables
from clt_hcomm_urma.wire import Doorbell, EvidenceError, WorkRequest, decode_doorbell, decode_wqe

# What HCOMM's own routine writes for 256 bytes from 0x100000040 to 0x200000100.
VECTOR = bytes.fromhex(
    "83010000 00010000 00000000 00000001 00000000 a3000000 00010000 02000000 00010000 a0000000 40000000 01000000"
)
u32, u64 = st.integers(0, 2**32 - 1), st.integers(0, 2**64 - 1)
requests = st.builds(
    WorkRequest, st.sampled_from(["read", "write"]), st.integers(0, 1), st.booleans(), u32, u32, u64, u32, u64
)


def encode(request):
    control = {"write": 3, "read": 5}[request.verb] | request.owner << 7 | request.signalled << 8
    placed = {0: control, 4: request.length, 15: 1, 20: request.remote_key, 24: request.remote_address}
    placed |= {32: request.length, 36: request.local_key, 40: request.local_address}
    return sum(value << 8 * offset for offset, value in placed.items()).to_bytes(48, "little")


def test_the_known_request_and_doorbell_decode():
    assert decode_wqe(concrete(VECTOR)) == WorkRequest("write", 1, True, 256, 0xA3, 0x200000100, 0xA0, 0x100000040)
    assert decode_doorbell(concrete((0x0004000100001234).to_bytes(8, "little"))) == Doorbell(0x1234, 0, 1, 4)


@given(requests)
def test_every_request_decodes_to_itself(request):
    assert decode_wqe(concrete(encode(request))) == request


@given(st.integers(0, 2**24 - 1), st.integers(0, 15), st.integers(0, 2**16 - 1), st.integers(0, 7))
def test_every_doorbell_decodes_to_itself(number, command, head, level):
    word = number | command << 24 | head << 32 | level << 48
    assert decode_doorbell(concrete(word.to_bytes(8, "little"))) == (number, command, head, level)


@given(requests, st.integers(0, 47), st.booleans())
def test_one_stale_or_undefined_byte_is_enough_to_refuse(request, byte, stale):
    content = concrete(encode(request))
    with pytest.raises(EvidenceError, match="never written" if stale else "undefined") as caught:
        if stale:
            decode_wqe(content, ~(1 << byte))
        decode_wqe(cut(content, 0, byte) + to_content(unknown(8, "a test"), 1) + cut(content, byte + 1, 47 - byte))
    assert caught.value.code == "missing_descriptor_evidence"


@given(requests, st.integers(0, 47), st.integers(1, 255))
def test_a_damaged_request_is_refused_or_decodes_to_what_its_bytes_say(request, byte, flip):
    data = bytearray(encode(request))
    data[byte] ^= flip
    try:
        decoded = decode_wqe(concrete(bytes(data)))
    except EvidenceError:
        assert byte < 8 or 12 <= byte < 20 or 32 <= byte < 36
    else:
        data[8:12] = bytes(4)  # a plain write or read ignores the immediate data
        assert encode(decoded) == data


def test_tables_have_the_hosts_layout():
    queue = tables.Queue(7, 0x1000, 64, 16, 0x2000, 0x3000, 0x4000, 5)
    memory = tuple(tables.Memory(100 + kind, 0x5000 + kind, 0xA0 + kind) for kind in range(4))
    links = {2: tables.Link((queue._replace(number=6), queue), memory)}
    base = 0x70000
    data = tables.pack(1, 3, 2, links, base)

    def at(address, size=4):
        return int.from_bytes(data[address - base : address - base + size], "little")

    assert [at(base + offset) for offset in range(0, 24, 4)] == [1, 3, 2, 64, 56, 16]
    row = at(base + 24, 8) + (2 * 2 + 1) * 64
    fields = [(0, 4), (8, 8), (16, 4), (20, 4), (24, 8), (32, 8), (48, 8), (56, 4)]
    assert [at(row + offset, size) for offset, size in fields] == list(queue)
    row = at(base + 56, 8) + 2 * 16
    assert (at(row), at(row + 4)) == (4, 24)
    details = at(row + 8, 8) + 3 * 24
    assert (at(details, 8), at(details + 8, 8), at(details + 16)) == (103, 0x5003, 0xA3)
    assert tables.unpack(data) == links
