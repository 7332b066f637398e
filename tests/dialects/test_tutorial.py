"""The tutorial's plugin, installed as a distribution of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "kestrel"
LITTER = ("build", "*.egg-info", "__pycache__", ".*")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kestrel")
    source = shutil.copytree(EXAMPLE, folder / "source", ignore=shutil.ignore_patterns(*LITTER))
    install = ["pip", "install", "--quiet", "--no-deps", "--target", folder / "site", source]
    subprocess.run([sys.executable, "-m", *install], check=True)
    return folder / "site"


def python(site, *arguments):
    environment = {**os.environ, "PYTHONPATH": str(site)}
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, env=environment, cwd=site.parent, capture_output=True, text=True)


def test_the_listings_are_the_files():
    page = (ROOT / "docs" / "plugin-tutorial.md").read_text()
    listings = dict(re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
    files = [path for folder in (EXAMPLE, EXAMPLE / "clt_kestrel") for path in folder.glob("[!.]*") if path.is_file()]
    assert listings == {path.relative_to(EXAMPLE).as_posix(): path.read_text() for path in files}


def test_the_workload_is_proved_and_free_of_races(site):
    done = python(site, "clt_core", "check", "kestrel-allgather", "--ranks", "8", "--size", "4KiB", "--json")
    assert done.returncode == 0, done.stdout + done.stderr
    summary = json.loads(done.stdout)
    assert summary["collective"]["verdict"] == "proved"
    assert "ring_in_rank_order" in [assumption["name"] for assumption in summary["assumptions"]]
    payload = [row for row in summary["traffic"] if row["role"] == "payload"]
    traffic = {(row["from"], row["to"], row["verb"], row["bytes"]) for row in payload}
    assert traffic == {(rank, peer, "read", 4096) for rank in range(8) for peer in range(8) if rank != peer}


def test_without_its_first_drain_the_kernel_races(site):
    kernel = (EXAMPLE / "clt_kestrel" / "allgather.ll").read_text()
    (site.parent / "racy.ll").write_text(kernel.replace("call void @kestrel.drain()", "", 1))
    done = python(site, "clt_core", "check", "kestrel-allgather", "--artifact", "racy.ll", "--json")
    assert (done.returncode, {found["code"] for found in json.loads(done.stdout)["diagnostics"]}) == (1, {"data_race"})


def test_its_own_tests_pass(site):
    shutil.copy(EXAMPLE / "test_kestrel.py", site.parent)
    done = python(site, "pytest", "-q", "test_kestrel.py")
    assert "4 passed" in done.stdout, done.stdout
