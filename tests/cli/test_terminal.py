"""What a person sees, and what happens when they lose patience."""

import os
import pty
import re
import signal
import subprocess

import pytest
from support.commands import CASE, CASES, CLT, clt, files_in

import clt_core

ENDLESS = ["run", CASE, "--entry", "count", "--set", "limits.steps=1000000000000000"]
BAR = re.compile(rb"0 of 3 cores, [\d,]+ actions")
COLOUR = re.compile(rb"\x1b\[[\d;]*m")


class Terminal:
    """A command whose output goes to a pseudo-terminal."""

    def __init__(self, *arguments, stdout=None, cwd=None, **environment):
        self._screen, device = pty.openpty()
        inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        self.process = subprocess.Popen(
            [CLT, *map(str, arguments)],
            stdout=stdout or device,
            stderr=device,
            cwd=cwd,
            env={**inherited, "TERM": "xterm", "COLUMNS": "100", **environment},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits "ignore"
        )
        os.close(device)
        self.shown = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        os.close(self._screen)

    def read(self, until=None):
        while not (until and until.search(self.shown)):
            try:
                chunk = os.read(self._screen, 65536)
            except OSError:  # how Linux says that the other side has closed
                break
            if not chunk:
                break
            self.shown += chunk
        return self.shown


def test_the_summary_gives_the_verdict_first_and_who_sends_to_whom():
    lines = clt("check", "hcomm-c220-alltoall-ldst", "--ranks", "2", "--size", "2KiB").stdout.splitlines()
    assert "alltoall proved" in lines[0]
    assert "reference kernel" in lines[1]
    rows = [line.split() for line in lines if line.startswith("from ")]
    assert rows == [["from", "0", "-", "2", "KiB"], ["from", "1", "2", "KiB", "-"]]


def test_a_finding_has_its_code_both_places_and_a_fix():
    text = clt("check", CASE, "--entry", "race", status=1).stdout
    assert "\x1b" not in text
    for part in ("data_race", "pipe MTE2", "pipe MTE3", "in race", "fix:"):
        assert part in text


@pytest.mark.parametrize(("environment", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_is_for_terminals_that_want_it(environment, coloured):
    with Terminal("run", CASE, **environment) as terminal:
        assert bool(COLOUR.search(terminal.read().partition(b"Complete")[0][-10:])) == coloured
        assert terminal.process.wait() == 0


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_long_run_shows_progress_and_stopping_it_leaves_the_earlier_run(tmp_path, stop):
    clt_core.run(CASE, out=tmp_path)
    before = files_in(tmp_path)
    with Terminal(*ENDLESS, "--json", "--out", tmp_path, stdout=subprocess.PIPE) as terminal:
        assert BAR.search(terminal.read(until=BAR))
        terminal.process.send_signal(stop)
        assert b"Traceback" not in terminal.read()
        assert terminal.process.stdout.read() == b""
        if stop == signal.SIGINT:
            assert terminal.process.wait() == 130
            assert terminal.shown.rfind(b"\x1b[?25h") > terminal.shown.rfind(b"\x1b[?25l"), "the cursor stays hidden"
    assert files_in(tmp_path) == before
    assert len(clt_core.load_run(tmp_path).request_flow.requests) == 3


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    """Escape sequences, a carriage return and a right-to-left override, in every name that a message can hold."""
    folder = tmp_path_factory.mktemp("hostile")
    name = r"\1B]0;title\07\1B[2J\0D\C2\9B\E2\80\AE[red]"
    (folder / "k\x1b[2J.ll").write_text(
        f'source_filename = "{name}"\ndeclare void @"llvm.hivm.{name}"()\n'
        f'define void @"k{name}"(i32 %"{name}") #0 !dbg !3 {{\n"b{name}":\n'
        f'  call void @"llvm.hivm.{name}"(), !dbg !4\n  call void asm sideeffect "{name}", ""(), !dbg !4\n'
        '  unreachable\n}\nattributes #0 = { "target-cpu"="dav-c220-vec" }\n'
        '!llvm.dbg.cu = !{!0}\n!llvm.module.flags = !{!2}\n!2 = !{i32 2, !"Debug Info Version", i32 3}\n'
        "!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)\n"
        f'!1 = !DIFile(filename: "{name}.cpp", directory: "")\n!5 = !DISubroutineType(types: !{{}})\n'
        f'!3 = distinct !DISubprogram(name: "{name}", file: !1, type: !5, unit: !0, spFlags: DISPFlagDefinition)\n'
        "!4 = !DILocation(line: 7, scope: !3)\n"
    )
    (folder / "case.yaml").write_text('name: "\\e[2J"\nartifact: "k\\e[2J.ll"\nranks: 1\nargs: [0]\n')
    clt_core.check(folder, out=folder / "run")
    return folder


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["check", "case.yaml"], 1),
        (["check", "case.yaml", "--json"], 1),
        (["run", "case.yaml", "--entry", "other"], 2),
        (["inspect", "k\x1b[2J.ll"], 0),
        (["init", "k\x1b[2J.ll", "--out", "new.yaml"], 0),
        (["diff", "run", "run"], 0),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else None,
)
def test_names_from_a_module_cannot_drive_the_terminal(hostile, arguments, status):
    with Terminal(*arguments, cwd=hostile) as terminal:
        shown = terminal.read()
        assert terminal.process.wait() == status, shown
    own_codes = rb"\x1b\[([\d;]*m|\?25[hl]|2K|1A)|\r\n|\r(?=\x1b)"  # colours and the progress bar's
    text = re.sub(own_codes, b"", shown).decode()
    assert text.isprintable(), ascii(text)
    assert "Traceback" not in text


def test_a_terminal_without_unicode_still_gets_the_summary(tmp_path):
    (tmp_path / "通信.yaml").write_text(CASE.read_text().replace("kernels.ll", str(CASES / "kernels.ll")))
    assert "Complete" in clt("run", tmp_path / "通信.yaml", PYTHONIOENCODING="ascii").stdout
