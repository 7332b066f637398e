import pytest
from hypothesis import given, strategies as st

from clt_c310_ctp.wire import Entry, EvidenceError, Flags, Notify, Sge, Token, decode_request, decode_sqe, encode_cqe
from clt_core.plugin import concrete, known_bytes
from clt_core.values.content import Concrete

# What the library writes, on a zeroed buffer, for 256 bytes from 0x100000040 to 0x200000100.
VECTOR = bytes.fromhex(
    "00002db0 00030000 23010001 45000000 10111213 14151617 18191a1b 1c1d1e1f"
    "89670000 00000000 00010000 02000000 00010000 00000000 40000000 01000000"
)
OPCODES = {"write": 3, "write_with_notify": 5, "read": 6, "compare_and_swap": 7, "fetch_and_add": 11}


def bits(width):
    return st.integers(0, 2**width - 1)


@st.composite
def requests(draw):
    """Values by name, and the (byte, bit, width, value) of every field that the library writes."""
    operation = draw(st.sampled_from(list(OPCODES)))
    atomic = OPCODES[operation] > 6
    widths = {"owner": 1, "tp": 24, "id": 20, "eid": 128, "token": 32, "remote": 64, "local": 64, "a": 64, "b": 64}
    v = {name: draw(bits(width)) for name, width in widths.items()}
    v |= {"operation": operation, "flags": draw(bits(6).filter(lambda flags: flags & 3 != 3))}
    v["length"] = size = draw(st.sampled_from([4, 8]) if atomic else bits(28))
    sge = 80 if operation == "write_with_notify" else 48
    fields = [(2, 0, 8, v["flags"]), (3, 3, 1, 0), (3, 4, 1, 1), (3, 5, 2, 1), (3, 7, 1, v["owner"]), (4, 0, 8, 0)]
    fields += [(5, 0, 8, OPCODES[operation]), (6, 6, 10, 0), (8, 0, 24, v["tp"]), (11, 0, 8, 1), (12, 0, 20, v["id"])]
    fields += [(16, 0, 128, v["eid"]), (32, 0, 32, v["token"]), (40, 0, 64, v["remote"])]
    fields += [(sge, 0, 32, size), (sge + 8, 0, 64, v["local"])]
    if operation == "write_with_notify":
        fields += [(48, 0, 20, v["id"]), (52, 0, 32, v["token"]), (56, 0, 64, v["a"]), (64, 0, 64, v["b"])]
    if operation == "compare_and_swap":
        v["b"] %= 1 << 8 * size
        fields.append((64 + size, 0, 8 * size, v["b"]))
    return v, fields


def encode(fields, stale=None):
    """The other bits are undefined, or those of `stale`."""
    value = sum(value << 8 * byte + bit for byte, bit, _, value in fields)
    rest = (1 << 1024) - 1 - sum((1 << width) - 1 << 8 * byte + bit for byte, bit, width, _ in fields)
    if stale is not None:
        return Entry(concrete((value | stale & rest).to_bytes(128, "little")))
    return Entry([(Concrete(value.to_bytes(128, "little"), rest.to_bytes(128, "little"), "a test"), 0, 128)])


def decode(entry):
    return decode_request(decode_sqe(entry), entry)


def test_the_known_request_decodes():
    request = decode(Entry(concrete(VECTOR)))
    sqe = request.sqe
    assert (sqe.operation, sqe.flag_byte, sqe.owner, sqe.tp_id, sqe.slots) == ("write", 0x2D, 1, 0x123, 1)
    assert sqe.flags == Flags(1, True, True, False, True, False, False)
    assert (sqe.eid.to_bytes(16, "little"), sqe.token) == (bytes(range(0x10, 0x20)), Token(0x45, 0x6789))
    assert (sqe.remote_address, request.sges) == (0x200000100, (Sge(256, 0x100000040),))


@given(requests(), st.none() | bits(1024))
def test_every_request_decodes_whatever_the_unwritten_bits_hold(drawn, stale):
    v, fields = drawn
    request = decode(encode(fields, stale))
    sqe, token = request.sqe, Token(v["id"], v["token"])
    assert (sqe.operation, sqe.flag_byte, sqe.owner, sqe.tp_id) == (v["operation"], v["flags"], v["owner"], v["tp"])
    assert (sqe.eid, sqe.token, sqe.remote_address) == (v["eid"], token, v["remote"])
    assert sqe.slots == (1 if v["operation"] in ("write", "read") else 2)
    assert request.sges == (Sge(v["length"], v["local"]),)
    assert request.notify == (Notify(token, v["a"], v["b"]) if v["operation"] == "write_with_notify" else None)
    assert request.compare == (v["b"] if v["operation"] == "compare_and_swap" else None)


@given(requests(), st.data())
def test_no_field_may_be_left_out(drawn, data):
    _, fields = drawn
    left_out = data.draw(st.sampled_from(fields))
    with pytest.raises(EvidenceError) as caught:
        decode(encode([field for field in fields if field != left_out]))
    notify = drawn[0]["operation"] == "write_with_notify" and left_out[0] < 80
    part = "sqe" if left_out[0] < 48 else "notify" if notify else "sge"
    assert caught.value.code == f"missing_{part}_evidence"


@given(st.integers(0, 63), st.integers(1, 255))
def test_a_damaged_request_is_refused_or_stays_within_its_slots(byte, flip):
    data = bytearray(VECTOR + bytes(4096))
    data[byte] ^= flip
    try:
        request = decode(Entry(concrete(bytes(data))))
    except EvidenceError as error:
        assert error.code.startswith(("missing_", "unsupported_"))
    else:
        assert request.sqe.remote_address == int.from_bytes(data[40:48], "little")
        assert request.length < 256 << 20 and (request.inline is None or known_bytes(request.inline) is not None)


def test_a_completion_entry_is_valid_on_the_first_lap_and_flips_on_the_next():
    assert encode_cqe(0) == b"\4" + bytes(63)
    assert encode_cqe(1) == bytes(64)
    assert encode_cqe(2, 9, 0x10203, 256)[:20] == bytes.fromhex("04000009 03020000 00000000 00000000 00010000")
