import hashlib
import json
import re
import shutil
import sys

import llvmlite.binding as llvm
import pytest
from support.queue_kernels import validate
from typer.testing import CliRunner

from clt_c310_ctp import ExtractionError, extract_c310_ctp_bitcode, recognize_c310_ctp_llvm
from clt_c310_ctp.extract_command import app
from clt_c310_ctp.witnesses import library_call
from clt_core.plugin import InputError

WORKLOAD = "c310-ctp-alltoall"
PARTS = ("channel", "buffer", "sqe", "sge", "head_update", "doorbell", "drain", "completion")
# Does what `llvm-link -S` does with one module, where no LLVM tools are installed.
LINKER = f"""#!{sys.executable}
import sys
if sys.argv[1] == "--version":
    print("LLVM version 0.1-test")
else:
    import llvmlite.binding as llvm
    print(llvm.parse_bitcode(open(sys.argv[2], "rb").read()))
"""


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


@pytest.fixture
def linker(tmp_path):
    path = tmp_path / "llvm-link"
    path.write_text(LINKER)
    path.chmod(0o755)
    return path


def bitcode_of(case, *, marked=False):
    """The case's module as bitcode. Without the mark of `clt compile`, it stands for another compiler's."""
    text = (case.parent / "kernel.ll").read_text()
    path = case.parent / "kernel.bc"
    path.write_bytes(llvm.parse_assembly(text if marked else re.sub(r"(?m)^!clt\.route .*", "", text)).as_bitcode())
    return path


def witnesses(transaction, part, role):
    return [each for each in transaction[part]["evidence"] if each["role"] == role]


@pytest.mark.parametrize("optimize", [0, 2])
def test_each_part_of_each_transaction_has_its_own_lines(calls, tmp_path, optimize):
    case = calls("write_read_notify", optimize=optimize, debug=False)
    result = CliRunner().invoke(app, ["extract", str(case), "--allow-fixture", "--json", "--out", tmp_path / "out"])
    extraction = json.loads(result.stdout)
    assert result.exit_code == 0 and extraction == json.loads((tmp_path / "out" / "extraction.json").read_text())
    validate(extraction, "c310_ctp_extraction")
    assert extraction["llvm_text_sha256"] == sha256(tmp_path / "out" / "module.ll")
    lines = (tmp_path / "out" / "module.ll").read_text().splitlines()

    def where(place):
        return place["rank"], place["region"], place["offset"]

    transactions = extraction["transactions"]
    assert [(t["operation"], where(t["source"]), where(t["destination"]), t["bytes"]) for t in transactions] == [
        ("write", (0, "input", 0), (1, "window", 0), 64),
        ("read", (1, "window", 1024), (0, "output", 0), 128),
        ("write_with_notify", (0, "input", 64), (1, "window", 256), 32),
    ]
    assert [(t["sqe"]["index"], t["sqe"]["opcode"], t["doorbell"]["value"]) for t in transactions] == [
        (0, 3, 1),
        (1, 6, 2),
        (2, 5, 4),
    ]
    assert (transactions[2]["notify"]["offset"], transactions[2]["notify"]["value"]) == (2048, "0x9")
    instructions = {
        ("channel", "context_read"): "load",
        ("buffer", "buffer_read"): "load",
        ("sqe", "field_store"): "store",
        ("sqe", "ring_write"): "MOV.UB.TO.OUT",
        ("sge", "field_store"): "store",
        ("head_update", "head_update"): "ST.DEV.u64",
        ("doorbell", "doorbell"): "ST.DEV.u32",
        ("drain", "count_read"): "LD.DEV.u64",
        ("drain", "cq_doorbell"): "ST.DEV.u32",
        ("completion", "owner_poll"): "MOV.OUT.TO.UB",
        ("completion", "status_check"): "br i1",
    }
    for transaction in transactions:
        for (part, role), text in instructions.items():
            found = witnesses(transaction, part, role)
            assert found and all(text in lines[each["line"] - 1] for each in found), (part, role)
        assert len(witnesses(transaction, "sge", "field_store")) == 2
    for part in ("sqe", "sge", "head_update", "doorbell"):
        places = [{(each["line"], *each["call_lines"]) for each in t[part]["evidence"]} for t in transactions]
        assert sum(map(len, places)) == len(set().union(*places)), part


def test_symbols_add_evidence_where_they_survive(calls):
    transactions = recognize_c310_ctp_llvm(calls("write_read_notify", optimize=0, debug=False))["transactions"]
    for transaction, call in zip(transactions, ["WriteNbi", "ReadNbi", "WriteWithNotifyNbi"]):
        assert set(transaction["symbols"]) == {call, "PostSend", "Drain", "PollCq"}


def test_symbols_never_suffice(calls):
    with pytest.raises(ExtractionError, match="WriteNbi, but names alone") as caught:
        recognize_c310_ctp_llvm(calls("outside_the_window", optimize=0, debug=False))
    assert caught.value.code == "missing_request_evidence"


@pytest.mark.parametrize(
    ("symbol", "call"),
    [
        ("_ZN7AscendC5HcommILNS_12CommProtocolE4EE8WriteNbiILb1EL6pipe_t0EEEimPhS5_m", "WriteNbi"),
        ("_ZN7AscendC9HcommImplILNS_12CommProtocolE4EE6PollCqEmj", "PollCq"),
        ("_ZN7AscendC19HcommUrmaFillSqeCtxILNS_15HcommUrmaOpCodeE3EEEvv", "HcommUrmaFillSqeCtx"),
        ("Drain<PIPE_MTE3>", "Drain"),
        ("_ZN7AscendC5HcommILNS_12CommProtocolE1EE8WriteNbiILb1EEEimPhS5_m", None),  # RoCE
        ("DrainEverything", None),
    ],
)
def test_library_names(symbol, call):
    assert library_call(symbol) == call


def test_one_doorbell_submits_many_requests(calls):
    transactions = recognize_c310_ctp_llvm(calls("batch", 3))["transactions"]
    assert [(t["doorbell"]["value"], t["doorbell"]["requests"]) for t in transactions] == [(3, 3)] * 3
    assert len({t["doorbell"]["evidence"][0]["action"] for t in transactions}) == 1
    for part in ("head_update", "completion"):
        assert len({t[part]["evidence"][0]["action"] for t in transactions}) == 3


@pytest.mark.parametrize("queue_per", ["channel", "rank"])
def test_each_request_is_tied_to_its_channel(calls, queue_per):
    case = calls("every_channel", 2, ranks=3, channels=2, queue_per=queue_per)
    channels = [each["channel"] for each in recognize_c310_ctp_llvm(case, require_drain=True)["transactions"]]
    assert [(each["peer"], each["index"]) for each in channels] == [(1, 0), (1, 1), (2, 0), (2, 1)]
    assert [int(each["handle"], 16) - int(channels[0]["handle"], 16) for each in channels] == [0, 256, 512, 768]


def test_real_bitcode_through_a_pinned_linker_is_authoritative(calls, linker):
    case = calls("stream", 2, debug=False)
    artifact = bitcode_of(case)
    extraction = extract_c310_ctp_bitcode(case, artifact=artifact, llvm_link=linker, llvm_link_sha256=sha256(linker))
    validate(extraction, "c310_ctp_extraction")
    assert extraction["authoritative"] and not extraction["not_authoritative_because"]
    assert extraction["artifact"]["sha256"] == sha256(artifact)
    assert extraction["llvm_link"] == {
        "path": str(linker),
        "sha256": sha256(linker),
        "version": "LLVM version 0.1-test",
    }
    assert all(transaction[part]["evidence"] for transaction in extraction["transactions"] for part in PARTS)


@pytest.mark.parametrize(
    ("given", "reason"),
    [("text", "text IR"), ("bundled", "bundled reference"), ("marked", "clt compile"), ("no linker", "no pinned")],
)
def test_fixtures_are_refused_unless_asked_for(calls, linker, given, reason):
    case = calls("stream", 1, debug=False)
    arguments = {
        "text": {"target": case, "llvm_link": linker},
        "bundled": {"target": WORKLOAD, "ranks": 2, "llvm_link": linker},
        "marked": {"target": case, "llvm_link": linker},
        "no linker": {"target": case},
    }[given]
    if given in ("marked", "no linker"):
        arguments["artifact"] = bitcode_of(case, marked=given == "marked")
    with pytest.raises(ExtractionError, match=reason) as caught:
        extract_c310_ctp_bitcode(**arguments)
    assert caught.value.code == "fixture_not_authoritative" and not caught.value.extraction["transactions"]
    validate(caught.value.extraction, "c310_ctp_extraction")
    allowed = extract_c310_ctp_bitcode(**arguments | {"llvm_link": None}, allow_fixture=True)
    assert allowed["transactions"] and not allowed["authoritative"]
    assert reason in " ".join(allowed["not_authoritative_because"])


def test_another_linker_than_the_pinned_one_is_not_run(linker, tmp_path):
    linker.write_text(f"#!{sys.executable}\nopen({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(InputError, match="not the pinned"):
        extract_c310_ctp_bitcode(WORKLOAD, llvm_link=linker, llvm_link_sha256="0" * 64)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("tool", "text"), [("absent", "cannot run it"), (".", "cannot run it"), (shutil.which("false"), "no version")]
)
def test_a_tool_that_is_no_linker_is_bad_input(tmp_path, tool, text):
    with pytest.raises(InputError, match=text):
        extract_c310_ctp_bitcode(WORKLOAD, llvm_link=tmp_path / tool)


def test_a_case_without_the_protocol_is_told_what_to_add():
    with pytest.raises(InputError, match="no CTP channels"):
        recognize_c310_ctp_llvm("hccl-c310-alltoall")


def test_the_command_refuses_a_fixture_and_writes_nothing(tmp_path):
    result = CliRunner().invoke(app, ["extract", WORKLOAD, "--out", tmp_path / "out"])
    assert result.exit_code == 1 and "fixture_not_authoritative" in result.stdout
    assert not (tmp_path / "out").exists()


def test_the_command_takes_overrides_and_prints_a_summary():
    result = CliRunner().invoke(app, ["extract", WORKLOAD, "--allow-fixture", "--ranks", "3", "--set", "size=1KiB"])
    assert result.exit_code == 0 and "not authoritative, 6 transactions" in result.stdout
    assert result.stdout.count("write_with_notify  1024 B") == 6
