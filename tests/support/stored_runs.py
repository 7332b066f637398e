"""A small run, written out by hand, that uses every class of every IR."""

import hashlib
import json
from array import array
from pathlib import Path

from clt_core.ir import (
    bound_case as case,
    collective_trace as trace,
    core_execution as core,
    request_flow as flow,
    source_execution as source,
)
from clt_core.ir.diagnostic import Assumption, Diagnostic, Frame, Place, SourceLine
from clt_core.ir.run import PARTS, CollectiveResult, Run, Summary, Traffic
from clt_core.ir.table import Table
from clt_core.llvm.module import read_module
from clt_core.plugin.registry import installed

KERNEL = r"""
%pair = type { i8, i64 }
@table = constant { %pair, [2 x i8], ptr }
  { %pair { i8 1, i64 -1 }, [2 x i8] c"a\00", ptr getelementptr (i8, ptr @table, i64 8) }
declare void @llvm.chip.SEND(i64)
define i128 @send(ptr byval(%pair) %pair, i64 %peer) !dbg !3 {
entry:
  %first = load i64, ptr @table, align 8, !dbg !4
  call void @llvm.chip.SEND(i64 %peer), !dbg !4
  br label %done
done:
  ret i128 -2
}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "send.c", directory: "")
!3 = distinct !DISubprogram(name: "send", file: !2, line: 1, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 2, column: 3, scope: !3)
"""


def sample_parts():
    kernel = read_module(Path("send.ll"), installed(), data=KERNEL.encode()).kernel(["send"], "e-i64:64")
    frame = Frame("send", "entry", 1, 12, (SourceLine("send.c", 2, 3, "send"),))
    finding = Diagnostic("data_race", "error", 'a "quoted"\nline, 数据', (Place("write", 1, 0, 0, 0, "out", (frame,)),))
    assumptions = (Assumption("fill", "Undefined bytes are zero."),)
    expect = case.Expectation("allreduce", 64, "int32", "sum")
    init = (case.Segment("input", 0, 64), case.Segment("bytes", 64, 2, b"\x00\xff"))
    arguments = (case.Argument(data=b"\x01" * 16), case.Argument(2**64 - 1))
    rank = case.RankLaunch(
        "send", 1, arguments, host_writes=(case.HostWrite("data", init[1]),), input=case.Buffer("data")
    )
    binding = case.SourceBinding("project", fragments={"body": ("send*",)})
    strided = ((4, 64), (2, 1024))
    requests = Table.of(
        trace.Request,
        [trace.Request(0, 1, 0, 1, "ldst", "write", "payload", 256, "data", 0, 1 << 46, strided, "", "", "")],
    )
    return {
        "summary": Summary(
            "sample", kernel.artifact, "chip/v1", "complete", 2, 1, 0, True, 8, 2**128 - 2,
            {"host": 1, "ldst_store": 1}, {"local_to_gm": 256}, (Traffic(0, 1, "ldst", "write", "payload", 1, 256),),
            CollectiveResult("allreduce", "proved"), assumptions, (finding,),
        ),
        "static_kernel": kernel,
        "bound_case": case.BoundCaseIR(
            "sample", "chip/v1", 2, tuple(case.Region("data", at, 66, 4096, None, init) for at in range(2)),
            (case.Launch(1, (rank, rank), expect),), 1 << 40, parameters={"size": 64, "mode": "7", "fast": True},
            core_ids=(25,), protocols=(case.BoundProtocol("queue", {"rings": [1, {"depth": None}]}),), source=binding,
            suppressions=(case.Suppression("data_race", "send.c:2", "benign"),),
        ),
        "core_executions": core.CoreExecutions(
            (core.BlockName("send", "done"),), ((core.PathRun((0,), 3),), ()),
            (core.CoreExecutionIR(1, "send", "returned", 4, None, 0, array("q", [1]), array("q"),
                                  (core.SsaValue("send", "first", "1"),)),),
        ),
        "trace": trace.CollectiveTraceIR(
            kernel.artifact, trace.Device("chip/v1", ("scalar", "out"), "scalar", (), 64), 2, 0, "complete", "proved",
            instances=(trace.Instance(0, 1, 0, -1, 0), trace.Instance(1, 1, 0, 0, 0), trace.Instance(2, 1, 1, 0, 0)),
            sites=(trace.Site(0, frame, "llvm.chip.SEND", -1),),
            actions=Table.of(trace.Action, [
                trace.Action(0, "host", "launch", 0, "host", -1, -1),
                trace.Action(1, "ldst_store", "local_to_gm", 1, "out", 0, -1),
                trace.Action(2, "notify_wait", "gm_to_local", 2, "scalar", 0, 0),
            ]),
            accesses=Table.of(trace.Access, [
                trace.Access(1, "read", "dma", 0, "<local>", 0, 256, (), ""),
                trace.Access(1, "write", "dma", 1, 'd],[\n%s"', 0, 32, strided, ""),
            ]),
            edges=Table.of(trace.Edge, [trace.Edge(0, 1, "program", "issue"), trace.Edge(1, 2, "sync", "completion")]),
            sync_objects=Table.of(trace.SyncObject, [trace.SyncObject(0, "gm_polling_flag", "data+0")]),
            waits=Table.of(trace.Wait, [
                trace.Wait(2, 1, "data", 0, 8, value, 1, -2, -1, value == 1) for value in (1, 0, 2**64 - 1, None)
            ]),
            requests=requests,
            final_ranges=(trace.FinalRange(1, "data", 0, 32, "input", 1, (trace.Term(0, "data", 0, 1),)),),
            leftovers=(trace.Leftover(1, 0, "atomic mode"),), notes=(trace.Note(1, {"slot": [3]}),),
            assumptions=assumptions, diagnostics=(finding,),
        ),
        "source_execution": source.SourceExecutionIR(
            binding, (source.Invocation(0, 1, expect),), (source.KernelProgram(0, "send", kernel.artifact.sha256),),
            (source.KernelLaunch(0, 0, 0, 0, (0, 1)), source.KernelLaunch(1, 0, 1, 0, (2,))),
            (source.Fragment(0, 0, "body"),),
            Table.of(source.Attribution, [source.Attribution(at, at, at // 2, min(at - 1, 0)) for at in range(3)]),
        ),
        "request_flow": flow.RequestFlowIR(
            2, "complete", requests,
            Table.of(flow.FlowNode, [flow.FlowNode(0, "request", 0, 1, 1, 0, 0),
                                     flow.FlowNode(1, "wait", -1, 2, 1, 1, 0)]),
            Table.of(flow.FlowEdge, [flow.FlowEdge(0, 1, "completion")]),
        ),
    }  # fmt: skip


def sample_run(**changed):
    parts = sample_parts() | changed
    return Run(parts["summary"], {name: lambda name=name: parts[name] for name in PARTS})


def rewrite(folder, name, change):
    """Changes a file's text, and its manifest to match, as a faulty writer would have."""
    data = change((folder / name).read_text()).encode()
    (folder / name).write_bytes(data)
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["files"][name] = {"bytes": len(data), "sha256": hashlib.sha256(data).hexdigest()}
    (folder / "manifest.json").write_text(json.dumps(manifest))
