import re
from pathlib import Path

import pytest
from support.queue_kernels import compiled, write_case

import clt_core

SOURCE = Path(__file__).with_name("post.cpp")
FAULTS = re.findall(r"\w+", re.search(r"enum Fault : uint32_t {(.*?)}", SOURCE.read_text(), re.DOTALL)[1])


@pytest.fixture
def post(tmp_path):
    """Runs post.cpp. To be checked, it waits for its requests. Other keywords are options of the protocol."""

    def run(fault="NONE", *, posts=1, verbs=0, field=99, change=0, start=0, pair=0, launches=1, check=False, **options):
        regions = options.pop("regions", {})
        # The host would rewrite real input under requests that are still in flight.
        data = "input" if launches == 1 else "zeros"
        case = write_case(
            tmp_path,
            compiled(SOURCE, "c220"),
            ranks=2,
            blocks=options.pop("blocks", 1),
            launches=launches,
            regions={"send": {"size": 4096, "init": data}, "receive": {"size": 4096}, **regions},
            protocols={"hcomm.aiv_urma": {"input": "send", "output": "receive", **options}},
            args=[
                {"address": "rma_info"},
                "rank",
                posts,
                verbs,
                FAULTS.index(fault),
                field,
                change,
                start,
                pair,
                check,
            ],
        )
        return (clt_core.check if check else clt_core.run)(case)

    return run
