"""Runs `clt` as a user does: in a process of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

CLT = str(Path(sys.executable).with_name("clt"))
CASES = Path(__file__).parents[1] / "cli" / "cases"
CASE = CASES / "case.yaml"


def clt(*arguments, status=0, cwd=None, command=(CLT,), **environment):
    done = subprocess.run(
        [*command, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, **environment},
        capture_output=True,
        encoding="utf-8",
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def refusal(*arguments, **options):
    """The message for bad input, which must be all that is printed."""
    done = clt(*arguments, status=2, **options)
    assert done.stdout == ""
    return done.stderr


def summary(*arguments, **options):
    return json.loads(clt(*arguments, "--json", **options).stdout)


def errors(summary):
    return {found["code"] for found in summary["diagnostics"] if found["severity"] == "error"}


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
