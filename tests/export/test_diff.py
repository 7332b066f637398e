from support.flows import Flow, exchange

from clt_core.builtin.export.diff import compare, describe


def test_halving_the_chunks_doubles_the_flags_and_the_depth():
    result = compare(exchange(3, 1024).run(), exchange(3, 512, rounds=2).run())
    assert result["requests"] == {"a": 12, "b": 24}
    assert result["bytes"] == {"a": 6 * (1024 + 32), "b": 6 * (1024 + 64)}
    assert result["dependency_depth"] == {"a": 2, "b": 4}
    sizes = {row["size"]: tuple(row["requests"].values()) for row in result["sizes"]}
    assert sizes == {32: (6, 12), 512: (0, 12), 1024: (6, 0)}
    assert "+12 (+100.0%)" in "\n".join(describe(result))


def test_issue_order_adds_no_depth():
    overlapped, serial = Flow(2), Flow(2)
    overlapped.write(0, 1, 8, issued=[overlapped.write(0, 1, 8)])
    serial.write(0, 1, 8, [serial.write(0, 1, 8)])
    result = compare(overlapped.run(), serial.run())
    assert result["dependency_depth"] == {"a": 1, "b": 2} and not result["pairs"]


def test_traffic_that_only_moved_to_another_peer_is_shown():
    before, after = Flow(3), Flow(3)
    before.write(0, 1, 8)
    after.write(0, 2, 8)
    text = "\n".join(describe(compare(before.run(), after.run())))
    assert "0 to 1, ldst write payload: 1 -> 0 requests" in text and "0 to 2, ldst write payload: 0 -> 1" in text
