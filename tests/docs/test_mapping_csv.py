import csv
import subprocess
import sys

from support.pages import ROOT


def test_the_csv_is_that_of_the_page():
    code = "from tools.mapping_csv import *; print(mapping_csv(PAGE.read_text('utf-8')), end='')"
    made = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert (ROOT / "docs/mapping.csv").read_text("utf-8") == made, "run python -m tools.mapping_csv"
    rows = list(csv.DictReader(made.splitlines()))
    assert {row["Group"] for row in rows} == {"Computation", "Data", "Order", "Protocols and collectives"}
    assert all(row["Becomes"] and None not in row for row in rows)
