import csv
import io
from xml.etree import ElementTree

import pytest

from clt_core.errors import InputError
from clt_core.sweep.grid import Point
from clt_core.sweep.journal import Journal
from clt_core.sweep.outcome import Outcome, Row
from clt_core.sweep.plot import plot_svg
from clt_core.sweep.table import csv_text, terminal_text

SVG = "{http://www.w3.org/2000/svg}"
GOOD = Outcome("complete", True, actions=7)


def passed(size, figure):
    outcome = Outcome("complete", True, actions=figure, requests=figure, payload_bytes=figure, control_bytes=figure)
    return Row(Point(size=size), Point(2, 1, size), outcome)


def refused(reason):
    return Row(Point(size=3), Point(size=3), Outcome("bad_input", reason=reason))


@pytest.mark.parametrize("reason", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r\n =1", 'a,"=1', "a;=1", "a; =1\n=2"])
@pytest.mark.parametrize("separator", ",;")
def test_no_cell_is_a_formula(reason, separator):
    lines = list(csv.reader(io.StringIO(csv_text([refused(reason)])), delimiter=separator))
    assert len(lines) == 2
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in lines[1])


def test_reasons_are_footnotes_and_cannot_drive_the_terminal():
    text = terminal_text([refused("a\x1b[2Jb"), refused("a\x1b[2Jb")])
    assert text.count("bad input [1]") == 2
    assert text.endswith("\n\n[1] a\\x1b[2Jb")


def test_a_power_law_is_a_straight_line():
    svg = ElementTree.fromstring(plot_svg("<a & \x01>", [passed(size, size**2) for size in (32, 128, 512)]))
    (x0, y0), (x1, y1), (x2, y2) = [(float(c.get("cx")), float(c.get("cy"))) for c in svg.iter(SVG + "circle")][:3]
    assert x0 < x2 and y0 > y2
    assert (x1, y1) == pytest.approx(((x0 + x2) / 2, (y0 + y2) / 2), abs=0.2)


@pytest.mark.parametrize(
    "rows", [[passed(32, 1)], [passed(0, 0)], [passed(0, 0), passed(32, 5), refused("no")], [refused("no")]]
)
def test_the_plot_copes_with_zeros_failures_and_single_points(rows):
    svg = ElementTree.fromstring(plot_svg("case", rows))
    circles = list(svg.iter(SVG + "circle"))
    assert len(circles) == 4 * sum(row.outcome.ok for row in rows)
    assert all(0 < float(circle.get("cy")) < float(svg.get("height")) for circle in circles)


def test_a_torn_or_damaged_line_costs_only_its_point(tmp_path):
    for key in "ab":
        Journal(tmp_path).record(key, GOOD)
    path = tmp_path / "journal.jsonl"
    path.write_bytes(
        path.read_bytes()[:-9] + b'\n\xff\n[]\n{"key": "d", "outcome": {"status": "fine"}}\n{"key": "e", "o'
    )
    Journal(tmp_path).record("c", GOOD)
    assert [Journal(tmp_path).find(key, None) for key in "abcde"] == [GOOD, None, GOOD, None, None]


def test_failures_that_may_not_recur_are_tried_again(tmp_path):
    late = Outcome("timeout", seconds=5.0)
    Journal(tmp_path).record("late", late)
    Journal(tmp_path).record("killed", Outcome("killed"))
    journal = Journal(tmp_path)
    assert [journal.find("late", limit) for limit in (4, 5, 6, None)] == [late, late, None, None]
    assert journal.find("killed", None) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"format": "clt.sweep_journal", "version": 2}\n', "version 2"), ("my notes\n", "not a sweep's journal")],
)
def test_a_newer_or_foreign_journal_is_refused(tmp_path, text, message):
    (tmp_path / "journal.jsonl").write_text(text)
    with pytest.raises(InputError, match=message):
        Journal(tmp_path)
