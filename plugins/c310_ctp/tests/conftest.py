import re
from pathlib import Path

import pytest
from support.queue_kernels import compiled, write_case

HERE = Path(__file__).parent
REGIONS = {
    "input": {"size": 4096, "init": "input"},
    "output": {"size": 4096},
    "window": {"size": 4096, "init": ["zeros", {"input": 1024, "at": 1024}]},
    "flags": {"size": 64, "init": "zeros"},
    "windows": {"init": {"addresses": "window"}},
}


def enumerators(name):
    return re.findall(
        r"\w+", re.search(rf"enum {name} : uint32_t {{(.*?)}}", (HERE / "steps.cpp").read_text(), re.S)[1]
    )


def protocol(options):
    return {"hcomm_c310_ctp_v1": {"buffers": ["window"], **options}}


@pytest.fixture
def steps(tmp_path):
    """A case for steps.cpp. Other keywords are options of the protocol."""

    def case(fault="NONE", *, posts=1, shape="WRITE", field=999, change=0, **options):
        channel, ring = {"address": "ctp_channels", "offset": 256}, {"address": "ctp_send_rings", "offset": 32769 * 64}
        token = 0x70000002 << 32 | 2
        knobs = [posts, enumerators("Shape").index(shape), enumerators("Fault").index(fault), field, change]
        args = [channel, {"address": "input"}, ring if fault == "NO_CONTEXT_READ" else 0, token, "rank", *knobs]
        ir = compiled(HERE / "steps.cpp", "c310")
        return write_case(tmp_path, ir, ranks=2, regions=REGIONS, protocols=protocol(options), args=args)

    return case


@pytest.fixture
def calls(tmp_path):
    """A case for one program of calls.cpp."""

    def case(entry, count=0, *, ranks=2, optimize=2, regions=None, table="ctp_handles", debug=True, **options):
        addresses = [{"address": name} for name in (table, "windows", "input", "output")]
        return write_case(
            tmp_path,
            compiled(HERE / "calls.cpp", "c310", optimize, debug),
            entry=entry,
            ranks=ranks,
            regions=REGIONS | (regions or {}),
            protocols=protocol(options),
            args=[*addresses, {"address": "flags", "rank": 1}, "rank", count],
        )

    return case
