import runpy
from pathlib import Path


def test_the_generated_files_are_current(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    generated = runpy.run_module("tools.vector_table")["generated"]()
    stale = [path.name for path, text in generated.items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run `python -m tools.vector_table`"
