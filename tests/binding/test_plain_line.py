"""The quick reading of a command line gives what typer gives, or leaves the line to typer."""

import inspect
import shlex

import pytest
import typer

from clt_core.cli.plain_line import plain_arguments
from clt_core.cli.run import check, run


def by_typer(command, words):
    given = {}

    def note(**arguments):
        given.update(arguments)

    note.__signature__ = inspect.signature(command, eval_str=True)
    app = typer.Typer(add_completion=False)
    app.command()(note)
    app(words, standalone_mode=False)
    return given


@pytest.mark.parametrize(
    ("command", "line"),
    [
        (run, "case.yaml"),
        (run, "--ranks 2 --json case.yaml --size 4KiB --ranks 3 --out 'a b' --gzip --seed 0"),
        (run, "x --set a=1 --set b=2 --link a.ll --link b.ll --llvm-link tool --only trace --dump out"),
        (check, "x --schedules 3 --explore 0 --require-all-timings --sarif out.sarif --values"),
    ],
)
def test_a_plain_line(command, line):
    assert plain_arguments(command, shlex.split(line)) == by_typer(command, shlex.split(line))


@pytest.mark.parametrize(
    "line",
    [
        "",
        "x y",
        "x --help",
        "-h",
        "x --ranks",
        "x --ranks two",
        "x --seed -1",
        "x --ranks=2",
        "x --out ''",
        "x --explore 1",
    ],
)
def test_any_other_line(line):
    assert plain_arguments(run, shlex.split(line)) is None
