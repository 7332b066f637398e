"""Whatever a run's files hold, loading gives a run or an InputError."""

import re

import pytest
from hypothesis import given, settings, strategies as st
from support.stored_runs import rewrite, sample_run

from clt_core.errors import InputError
from clt_core.ir.run import PARTS
from clt_core.store.runs import load_run, write_run

TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|-?\d+|\w+|\[\]|[\s\S]')
SUBSTITUTES = [
    "",
    "null",
    "true",
    "-1",
    "7",
    "1e999",
    "9" * 30,
    '"x"',
    '"\\u001b"',
    "[]",
    "[[1]]",
    "{}",
    '{"a":1}',
    "\n",
]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    write_run(sample_run(), folder)
    return folder, {path.name: path.read_text() for path in folder.iterdir()}


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    part=st.sampled_from(["manifest", "summary", *PARTS]),
    edits=st.lists(st.tuples(st.integers(0, 10_000), st.sampled_from(SUBSTITUTES)), min_size=1, max_size=2),
)
def test_edited_files(saved, part, edits):
    folder, originals = saved
    name = f"{part}.json"
    tokens = TOKEN.findall(originals[name])
    values = [at for at, token in enumerate(tokens) if token not in ",:"]
    for place, substitute in edits:
        tokens[values[place % len(values)]] = substitute
    rewrite(folder, name, lambda _: originals[name] if part == "manifest" else "".join(tokens))
    if part == "manifest":
        (folder / name).write_text("".join(tokens))
    try:
        assert getattr(load_run(folder), "trace" if part == "manifest" else part) is not None
    except InputError as error:
        assert str(folder) in str(error)
        assert "\x1b" not in str(error)
    finally:
        for each in (name, "manifest.json"):
            (folder / each).write_text(originals[each])
