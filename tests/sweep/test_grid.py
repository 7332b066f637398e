import pytest

from clt_core.errors import InputError
from clt_core.sweep.grid import Point, grid, parse_axis


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("8, 2,8", [2, 8]),
        ("2..16", [2, 4, 8, 16]),
        ("3..20", [3, 6, 12]),
        ("1KiB..16 KiB:x4", [1024, 4096, 16384]),
        ("1..9:*3", [1, 3, 9]),
        ("2..7:+2", [2, 4, 6]),
        ("2..4:1", [2, 3, 4]),
        ("1.5k..2k:+0x100", [1536, 1792, 2048]),
        ("0,5..5", [0, 5]),
    ],
)
def test_lists_and_ranges(text, values):
    assert parse_axis("--size", [text]) == values


@pytest.mark.parametrize(
    "text", ["", "2,,4", "many", "0", "-1", "1.5", "8..2", "2..", "..8", "2..8:", "2..8:x1", "2..8:+0", "1..1G:+1"]
)
def test_a_bad_list_names_its_option(text):
    with pytest.raises(InputError, match=r"^--ranks"):
        parse_axis("--ranks", [text])


def test_doubling_from_zero_is_refused():
    with pytest.raises(InputError, match="cannot start at 0"):
        parse_axis("--size", ["0..1k"])


def test_the_grid_is_every_combination():
    assert grid(["4", "2"], [], ["32,64"]) == [Point(ranks, None, size) for ranks in (2, 4) for size in (32, 64)]
    assert grid([], [], []) == [Point()]
    with pytest.raises(InputError, match="1,000,000 points"):
        grid(*[["1..100:+1"]] * 3)
