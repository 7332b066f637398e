"""The examples that open the README and the page on plugins do what those pages say."""

from support.commands import clt
from support.pages import README, ROOT, blocks_of

import clt_core

EXAMPLE = ROOT / "examples" / "swap"


def listing(page, name):
    (text,) = [block.text for block in blocks_of(ROOT / "docs" / page) if block.text.partition("\n")[0].endswith(name)]
    return text


def test_the_example_is_the_one_in_the_guide():
    for name in ("swap.cpp", "swap.yaml"):
        assert (EXAMPLE / name).read_text(encoding="utf-8") == listing("checks.md", name)


def test_the_readme_quotes_a_real_finding():
    (quoted,) = [block.text for block in blocks_of(README) if block.text.startswith("$ ")]
    printed = " ".join(clt("check", EXAMPLE / "swap.yaml", status=1).stdout.split())
    for line in quoted.splitlines()[1:]:
        assert line.strip() in printed


def test_the_smallest_plugin_counts_small_requests():
    plugin = {}
    exec(listing("plugins.md", "clt_small.py"), plugin)
    (check,) = plugin["clt_checks"]()
    (finding,) = check.run(clt_core.run(EXAMPLE / "swap.yaml"))
    assert finding.message == "2 payload requests carry under 512 bytes"
