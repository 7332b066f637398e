from typing import Literal

import attrs
import pytest

from clt_core.plugin import InputError, read_options


@attrs.frozen
class Link:
    peer: int = attrs.field(metadata={"range": (0, 7)})


@attrs.frozen
class Options:
    size: int = 1
    mode: Literal["ring", "mesh"] = "ring"
    strict: bool = False
    name: str | None = None
    links: list[Link] = attrs.field(factory=list)


def test_values_may_come_as_text():
    given = {"size": "4 KiB", "mode": "Mesh", "strict": "yes", "name": 7, "links": [{"peer": "0x7"}]}
    assert read_options(Options, given) == Options(4096, "mesh", True, "7", [Link(7)])
    assert read_options(Options, {"size": "abc", "links": {"peer": "x"}}, len) == Options(3, links=[Link(1)])


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ({"siz": 1}, "unknown option 'siz'; did you mean 'size'"),
        ({"size": True}, "size: expected a whole number"),
        ({"size": 1.5}, "not a whole number"),
        ({"mode": "tree"}, "mode: expected one of ring, mesh"),
        ({"strict": 2}, "strict: expected true or false"),
        ({"name": []}, "name: expected text"),
        ({"links": [{}]}, "links: the option 'peer' is missing"),
        ({"links": [3]}, "links: expected the keys peer"),
        ({"links": [{"peer": 8}]}, "links.peer: expected a whole number from 0 to 7"),
    ],
)
def test_a_bad_option_is_named(given, text):
    with pytest.raises(InputError, match=text):
        read_options(Options, given)
