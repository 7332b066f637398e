"""The report in a real browser. A frame around it, with the same origin, works its controls."""

import html
import json
import os
import re
import shutil
import subprocess

import attrs
import pytest
from support.flows import Flow, exchange
from support.sweeps import HANGS, write_case
from support.systems import round_scenario

import clt_core
from clt_core.builtin.export.report import charts
from clt_core.builtin.export.report.page import write_report
from clt_core.cli.terminal import summary_text
from clt_core.ir.diagnostic import Assumption, Diagnostic, Frame, Place, SourceLine
from clt_core.ir.run import Figure

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
needs_browser = pytest.mark.skipif(BROWSER is None, reason="no Chromium on PATH")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --allow-file-access-from-files --window-size=1400,1000 --dump-dom"
)
PROBE = """<iframe src="report.html" width="1300" height="900"></iframe><pre id="seen"></pre><script>
onload = () => {
  const page = frames[0].document, id = (name) => page.getElementById(name), seen = {};
  const colours = (name) => new Set(new Uint32Array(
    id(name).getContext("2d").getImageData(0, 0, id(name).width, id(name).height).data.buffer));
  const point = (name, x, y) => {
    const box = id(name).getBoundingClientRect();
    id(name).dispatchEvent(new PointerEvent("pointermove", {clientX: box.left + x, clientY: box.top + y}));
    return id("tip").hidden ? "" : id("tip").textContent;
  };
  seen.drawn = +page.body.dataset.drawn;
  seen.text = page.body.innerText;
  seen.elements = [...new Set([...page.querySelectorAll("*")].map((element) => element.localName))];
  seen.scripts = page.scripts.length;
  seen.overflow = page.documentElement.scrollWidth > page.documentElement.clientWidth;
  seen.critical = colours("timeline").has(0xff4b20d6);
  seen.payload = colours("payload").has(0xffde6f2f);
  seen.cell = point("payload", id("payload").clientWidth - 2, 33);
  seen.windows = [id("window").textContent];
  id("zoom-in").click();
  seen.windows.push(id("window").textContent);
  id("fit").click();
  id("rank").value = 1;
  id("rank").dispatchEvent(new Event("change"));
  seen.slice = [8, 24, 40].map((y) => point("timeline", 152, y)).join();
  document.getElementById("seen").textContent = JSON.stringify(seen);
};
</script>"""


def browse(run, folder):
    write_report(run, folder / "report.html")
    (folder / "probe.html").write_text(PROBE)
    sandbox = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [BROWSER, *FLAGS.split(), *sandbox, f"--user-data-dir={folder}/profile", (folder / "probe.html").as_uri()]
    page = subprocess.run(command, capture_output=True, text=True, timeout=180, check=True).stdout
    return json.loads(html.unescape(re.search(r'<pre id="seen">(.*?)</pre>', page, re.DOTALL)[1]))


@needs_browser
def test_64_ranks_draw_and_answer_to_the_controls(tmp_path):
    seen = browse(exchange(64, 4096).run(expect=[("allgather", 4096)]), tmp_path)
    assert seen["drawn"] == 3 * 64 * 63 + 64
    assert seen["critical"] and seen["payload"] and not seen["overflow"]
    assert "allgather proved" in seen["text"] and "Logical time" in seen["text"] and "8,064" in seen["text"]
    assert seen["cell"] == "rank 0 at rank 63\nbytes: 4,096, requests: 1"
    assert seen["windows"][0].startswith("Showing step 0 ") and not seen["windows"][1].startswith("Showing step 0 ")
    assert "payload write to rank 0, 4 KiB\nrank 1, block 0 out" in seen["slice"]
    assert (tmp_path / "report.html").stat().st_size < 1_000_000


@needs_browser
def test_names_from_the_module_stay_text(tmp_path):
    name = "</script></title><img src=x><u>$data & more</u><!--"
    stack = (Frame(name, "entry", 0, 3, (SourceLine(f"{name}.cpp", 42, 1, name),)),)
    finding = Diagnostic("data_race", "error", name, (Place(name, 1, 0, 0, 0, name, stack),), hint=name)
    flow = exchange(2, 64)
    seen = browse(flow.run(name=name, diagnostics=(finding,), assumptions=(Assumption("fill", name),)), tmp_path)
    assert seen["scripts"] == 2 and not {"img", "u"} & set(seen["elements"]) and seen["drawn"] == 8
    assert f"at {name}.cpp:42 in {name}" in seen["text"] and "1 error" in seen["text"]


def test_a_name_cannot_end_the_data_block(tmp_path, monkeypatch):
    monkeypatch.setattr(charts, "site_names", lambda trace: {-1: "</script><!--.cpp:1"})
    write_report(exchange(2, 64).run(), tmp_path / "report.html")
    assert "</script><!--.cpp:1" in embedded(tmp_path / "report.html")["timeline"]["texts"]


def embedded(path):
    return json.loads(re.search(r'type="application/json">([^<]*)</script>', path.read_text())[1])


def test_the_page_refers_to_nothing_outside_itself_even_with_no_requests(tmp_path):
    write_report(Flow(1).run(status="deadlock"), tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert not re.search(r"https?:|\bsrc=|href=|url\(|@import", page) and ">deadlock<" in page


def test_a_long_run_is_thinned_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(charts, "MOST_SLICES", 100)
    notes = write_report(exchange(4, 1000, rounds=20).run(), tmp_path / "report.html")
    slices = embedded(tmp_path / "report.html")["timeline"]["columns"]
    assert len(slices["lane"]) <= 200 and sum(slices["bytes"]) == 20 * 12 * 1032
    assert "bars" in notes[-1] and notes[-1] in (tmp_path / "report.html").read_text()


def test_a_proof_beside_a_race_is_not_shown_as_a_pass(tmp_path):
    run = exchange(2, 64).run(expect=[("allgather", 64)], diagnostics=(Diagnostic("data_race", "error", "two writes"),))
    write_report(run, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "allgather proved for this schedule only" in page and page.index("two writes") < page.index("<canvas")


def test_the_blocked_cores_of_a_deadlock_are_marked(tmp_path):
    write_case(tmp_path)
    write_report(clt_core.run(tmp_path / "case.yaml", size=HANGS, blocks=3), tmp_path / "report.html")
    page, timeline = (tmp_path / "report.html").read_text(), embedded(tmp_path / "report.html")["timeline"]
    assert "6 on 2 of 2 ranks" in page and "rank 1, block 2: blocked" in page
    assert timeline["columns"]["category"].count(timeline["categories"].index("blocked")) == 6


def test_a_collectives_figures_are_drawn_and_printed(tmp_path):
    run = exchange(2, 64).run()
    run.summary = attrs.evolve(run.summary, figures=(Figure("load", "Load", "rows", "expert", (2, 8, 2), "uneven"),))
    write_report(run, tmp_path / "report.html")
    assert 'style="height:25.0%" title="expert 2: 2 rows"' in (tmp_path / "report.html").read_text()
    assert "Load: 2 to 8 rows, mean 4, most on expert 1; uneven" in summary_text(run.summary, None)


def test_each_pair_has_the_time_of_its_payload(tmp_path):
    scenario = round_scenario(tmp_path, slow_links=["0-1=0.5"])
    write_report(exchange(3, 10_000).run(), tmp_path / "report.html", scenario=scenario)
    times = {(rank, peer): time / 1e6 for rank, peer, time, *_ in embedded(tmp_path / "report.html")["heat"]["pairs"]}
    assert times == {(a, b): 2.2 if a + b == 1 else 1.2 for a in range(3) for b in range(3) if a != b}
