"""Each decoder gives back what an independent encoder put in, whatever the bits that the library leaves alone."""

import pytest
import shmem_encoders as encode
from hypothesis import given, settings, strategies as st

from clt_core.plugin import EvidenceError, concrete, cut, known_bytes, to_content, unknown
from clt_shmem.atomics import added, swapped
from clt_shmem.roce import CARDS
from clt_shmem.wire.card import Add, Request, Span, Swap
from clt_shmem.wire.fields import Fields
from clt_shmem.wire.sdma import CacheOperation, Copy, Notify, decode_entry
from clt_shmem.wire.udma import Udma

ALL = {**CARDS, "udma": Udma()}
some = settings(max_examples=40, deadline=None)


def bits(width):
    return st.integers(0, 2**width - 1)


depths = st.sampled_from([2, 64, 8192, 32768])
verbs = st.sampled_from(["read", "write"])
stale = st.binary(min_size=128, max_size=128).map(lambda data: int.from_bytes(data, "little"))


def fields(data):
    return Fields(concrete(data))


@pytest.mark.parametrize("card", CARDS)
@some
@given(verbs, bits(32), depths, bits(31), bits(64), bits(30), bits(64), bits(32), st.booleans(), stale)
def test_roce_requests(card, verb, index, depth, length, local, local_key, remote, key, signalled, over):
    data = encode.ROCE[card](verb, index, depth, length, local, local_key, remote, key, signalled, over)
    expected = Request(verb, length, Span(local, local_key), Span(remote, key), signalled)
    assert CARDS[card].request(fields(data), index, depth) == expected


@some
@given(st.sampled_from([26, 27, 31, 32, 33, 34]), st.tuples(*[bits(64)] * 4), stale)
def test_xscale_atomics(opcode, values, over):
    width = 4 if opcode >= 33 else 8
    a, b, c, d = operands = [value % 2 ** (8 * width) for value in values]
    data = encode.xscale(opcode, 0, 8, width, 1, 2, 3, 4, True, over, operands[: 4 if opcode in (31, 33) else 2])
    operand = concrete(a.to_bytes(width, "little"))
    expected = {26: Swap(a, 2**64 - 1, b, 2**64 - 1), 27: Add(operand), 31: Swap(a, c, b, d), 32: Add(operand, b)}
    request = CARDS["xscale"].request(fields(data), 0, 8)
    assert (request.atomic, request.length) == (expected[opcode if width == 8 else opcode - 2], width)


@some
@given(
    st.sampled_from(["write", "read", "notify", "swap", "add"]), bits(32), depths, st.sampled_from([4, 8]),
    st.tuples(*[bits(64)] * 4), st.tuples(bits(20), bits(32)), bits(24), bits(128), stale,
)  # fmt: skip
def test_udma_requests(verb, index, depth, length, words, token, path, eid, over):
    local, remote, address, data = words
    value, compare, key = address % 2 ** (8 * length), data % 2 ** (8 * length), token[1] << 20 | token[0]
    more = {"notify": {"notify": (address, data)}, "swap": {"operands": [value, compare]}, "add": {"operands": [value]}}
    posted = encode.udma(verb, index, depth, length, local, remote, token, path, eid, True, over, **more.get(verb, {}))
    assert Udma().slots(fields(posted[:64])) == len(posted) // 64
    request = Udma().request(fields(posted), index, depth)
    assert request[:5] == ("read" if verb == "read" else "write", length, (local, None), (remote, key), True)
    assert request.route == (path, eid) and request.reduction is None
    assert (request.notify is not None, request.atomic is not None) == (verb == "notify", verb in ("swap", "add"))
    if verb == "notify":
        assert (request.notify[0], known_bytes(request.notify[1])) == ((address, key), data.to_bytes(8, "little"))
    elif verb == "swap":
        assert (request.atomic.value, request.atomic.compare) == (value, compare)
    elif verb == "add":
        assert known_bytes(request.atomic.operand) == value.to_bytes(length, "little")


@some
@given(bits(64), bits(64), bits(32), bits(13), st.integers(6, 9), stale)
def test_sdma_entries(source, destination, length, number, operation, over):
    assert decode_entry(fields(encode.sdma_copy(source, destination, length, 0, over))) == Copy(
        source, destination, length
    )
    assert decode_entry(fields(encode.sdma_copy(source, 0, length, operation, over))) == CacheOperation(source)
    assert isinstance(entry := decode_entry(fields(encode.sdma_notify(number, over))), Notify) and entry.id == number


@pytest.mark.parametrize("card", ALL)
@some
@given(bits(15), bits(32))
def test_doorbells(card, number, index):
    decoder = ALL[card]
    rung = decoder.doorbell(encode.DOORBELLS[card](number, index), index.to_bytes(4, "big"))
    assert rung == (index % decoder.head_modulus, None if card == "udma" else number)
    given_back = decoder.acknowledgement(int.from_bytes(encode.ACKNOWLEDGEMENTS[card](number, index), "little"))
    assert given_back == (index % decoder.tail_modulus, number if card == "xscale" else None)


@pytest.mark.parametrize("card", ALL)
@some
@given(bits(20), depths, bits(15))
def test_a_completion_entry_passes_the_poll_of_its_own_lap_only(card, index, entries, number):
    def passes(entry, lap):
        offset, mask, value = encode.COMPLETIONS[card](lap)
        return int.from_bytes(entry[offset : offset + 8], "little") & mask == value

    entry, lap = ALL[card].completion(index, entries, number), index // entries
    assert len(entry) == ALL[card].entry_size and passes(entry, lap) and not passes(entry, lap + 1)
    assert not passes(ALL[card].blank_entry * 64, 0)


_SAMPLES = {card: encode.ROCE[card]("write", 0, 8, 64, 1, 2, 3, 4) for card in CARDS}
_SAMPLES |= {
    "udma": encode.udma("notify", 0, 8, 64, 1, 2, (3, 4), 5, 6, notify=(7, 8)),
    "sdma": encode.sdma_copy(1, 2, 3),
}


def decoded(card, given):
    try:
        if card == "sdma":
            return decode_entry(given)
        ALL[card].slots(given)
        request = ALL[card].request(given, 0, 8)
        return request._replace(notify=request.notify and request.notify[0])  # its data may be symbolic
    except EvidenceError as error:
        return error.code


@pytest.mark.parametrize("card", _SAMPLES)
@some
@given(st.data())
def test_a_byte_that_is_unknown_or_stale_is_refused_or_does_not_matter(card, data):
    sample = _SAMPLES[card]
    offset = data.draw(st.integers(0, len(sample) - 1))
    whole = concrete(sample)
    holed = cut(whole, 0, offset) + to_content(unknown(8, "scratch"), 1) + cut(whole, offset + 1, len(sample))
    other = sample[:offset] + bytes([sample[offset] ^ 0xFF]) + sample[offset + 1 :]
    matters = decoded(card, fields(other)) != decoded(card, fields(sample))
    assert decoded(card, Fields(holed)) == ("missing_descriptor_evidence" if matters else decoded(card, fields(sample)))
    if matters:
        assert decoded(card, Fields(whole, ~(1 << offset))) == "missing_descriptor_evidence"


@pytest.mark.parametrize("card", _SAMPLES)
@some
@given(st.binary(min_size=128, max_size=128))
def test_any_bytes_decode_or_give_a_diagnostic(card, data):
    result = decoded(card, fields(data))
    assert isinstance(result, tuple) or result in ("missing_descriptor_evidence", "unsupported_queue_request")


@some
@given(bits(32), bits(32), bits(32))
def test_masked_atomics_agree_with_a_bit_by_bit_model(old, operand, mask):
    total = carry = 0
    for bit in range(32):
        carry, digit = divmod((old >> bit & 1) + (operand >> bit & 1) + carry, 2)
        total, carry = total | digit << bit, carry & ~mask >> bit & 1
    assert added(old, operand, mask) % 2**32 == total
    assert swapped(old, Swap(operand, operand, 0, 0)) == old | operand
    assert swapped(old, Swap(operand, 2**32 - 1 - operand, 0, 0)) == old & operand
    assert swapped(old, Swap(operand, 2**32 - 1, old ^ mask, 2**32 - 1)) == (old if mask else operand)
