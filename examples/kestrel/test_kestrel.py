from clt_core.plugin import run_case
from clt_core.plugin.testing import RecordingCore, bursts_of, check_decoder, check_dialect
from clt_kestrel import DECODER, DIALECT


def test_conformance():
    check_dialect(DIALECT)
    check_decoder(DECODER, DIALECT, {"direction": "gm_to_local"})


def test_three_rows_are_packed():
    move = RecordingCore(DIALECT).decode(DECODER.id, 100 << 32 | 2 << 16 | 16, direction="gm_to_local")
    assert bursts_of(move) == [(0, 0), (100, 16), (200, 32)]


def test_the_ring_wraps():
    core = RecordingCore(DIALECT)
    core.rank = 3
    assert core.call("neighbour", 4, 2) == 1


def test_the_allgather_is_proved():
    assert run_case("kestrel-allgather", ranks=3).summary.collective.verdict == "proved"
