"""Has LLVM parse, upgrade, verify, link and print modules, so that CLT itself needs only one grammar."""

from __future__ import annotations

import hashlib
import json
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import attrs

from clt_core.errors import InputError
from clt_core.llvm import old_expressions
from clt_core.llvm.bitstream import BitstreamError
from clt_core.llvm.empty_bodies import without_invalid_casts
from clt_core.llvm.intake import HOW_TO_GET_IR, Source
from clt_core.support import cache
from clt_core.support.files import limit, printable

TIMEOUT_VARIABLE = "CLT_LLVM_SECONDS"
MEMORY_VARIABLE = "CLT_LLVM_MIB"

_CACHE_FORMAT = 2  # raise it whenever the same input would give other text
_STAGE = re.compile(r"\n@(parse|verify|link|print) (\d+)\r?\n")
_POSITION = re.compile(r"<string>:(\d+):(\d+): error: (.*)\n?(.*)")
_COMMENT = re.compile(r"\s*(;|# |#$)")
_OTHER_LANGUAGES = {
    r"#\s*(include|pragma|define|if)|(extern|template|namespace|using|void|int|__global__)\b|//|/\*": "C or C++ source",
    r"module\b|func\.func|llvm\.func|#\w+ = |\"builtin\.module": "MLIR (lower it with mlir-translate)",
    r"\.(text|file|section|globl)\b": "assembly",
    r"<(!doctype|html|\?xml)": "a web page or XML",
    r"\w+:\s|---|\{": "YAML or JSON, perhaps a case",
}


@attrs.frozen
class Canonical:
    text: str
    warnings: tuple[str, ...]


@attrs.frozen
class _Failure:
    stage: str
    index: int
    said: str
    crashed: bool


def time_allowed(sources: Sequence[Source]) -> int:
    return limit(TIMEOUT_VARIABLE, 30 + 10 * (sum(len(source.data) for source in sources) >> 20))


def canonical_text(sources: Sequence[Source], stand_ins: Sequence[str] = ()) -> Canonical:
    import llvmlite

    identity = [
        _CACHE_FORMAT,
        llvmlite.__version__,
        *stand_ins,
        *(hashlib.sha256(each.data).hexdigest() for each in sources),
    ]
    key = hashlib.sha256(repr(identity).encode()).hexdigest()
    kept = cache.cache_fetch(key)
    if kept is not None:
        warnings, _, text = kept.partition(b"\n")
        return Canonical(text.decode(), tuple(json.loads(warnings)))
    made = _read(sources, stand_ins)
    cache.cache_keep(key, f"{json.dumps(made.warnings)}\n{made.text}".encode())
    return made


def _read(sources: Sequence[Source], stand_ins: Sequence[str]) -> Canonical:
    outcome = _run_llvm(sources, "strict")
    if isinstance(outcome, _Failure) and re.search("no longer supported|inrange i", outcome.said):
        sources = [_without_old_expressions(source, index) for index, source in enumerate(sources)]
        outcome = _run_llvm(sources, "strict")
    if isinstance(outcome, _Failure) and stand_ins and "Invalid cast" in outcome.said:
        sources = [_without_invalid_casts(source, stand_ins) for source in sources]
        outcome = _run_llvm(sources, "strict")
    if isinstance(outcome, Canonical):
        return outcome
    if outcome.stage == "verify":
        lenient = _run_llvm(sources, "lenient")
        if isinstance(lenient, Canonical):
            reason = _excerpt(outcome.said, 1)
            return Canonical(lenient.text, (f"LLVM dropped the debug information, which is invalid: {reason}",))
    raise InputError(_explain(outcome, sources[outcome.index]))


def _without_old_expressions(source: Source, index: int) -> Source:
    if source.is_bitcode:
        return source
    return attrs.evolve(source, data=old_expressions.carry(source.data.decode(), f"{index}_").encode())


def _without_invalid_casts(source: Source, stand_ins: Sequence[str]) -> Source:
    if source.is_bitcode:
        with suppress(BitstreamError, IndexError):
            return attrs.evolve(source, data=without_invalid_casts(source.data, stand_ins))
    return source


def _run_llvm(sources: Sequence[Source], mode: str) -> Canonical | _Failure:
    seconds = time_allowed(sources)
    data = b"".join(source.data for source in sources)
    command = [sys.executable, "-P", str(Path(__file__).with_name("child.py")), mode, str(seconds)]
    command.append(str(limit(MEMORY_VARIABLE, 2048 + 100 * (len(data) >> 20))))
    command += [f"{'bitcode' if source.is_bitcode else 'text'}:{len(source.data)}" for source in sources]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise InputError(
            f"{sources[0].label}: LLVM did not finish reading the module in {seconds} s, so it is probably damaged. "
            f"If it is only large, set {TIMEOUT_VARIABLE} to allow more."
        ) from None
    start, *stages = _STAGE.split(done.stderr.decode(errors="replace"))
    if done.returncode == 0:
        said = [_excerpt(said, 3) for said in stages[2::3] if said.strip()]
        # Only a module read from text has this line, and it would shift every line number.
        text = done.stdout.removeprefix(b"; ModuleID = '<string>'\n").decode()
        return Canonical(text, tuple(f"LLVM says: {each}" for each in said))
    if not stages:
        last = _excerpt(start.strip().rpartition("\n")[2], 1) or f"exit status {done.returncode}"
        raise InputError(f"LLVM could not be started: {last}. Install llvmlite again, or raise {MEMORY_VARIABLE}.")
    return _Failure(stages[-3], min(int(stages[-2]), len(sources) - 1), stages[-1], done.returncode != 3)


def _excerpt(said: str, lines: int) -> str:
    kept = [line.rstrip() for line in said.splitlines() if line.strip() and not line.endswith("parsing error")]
    return printable("\n  ".join(line if len(line) < 200 else line[:200] + " ..." for line in kept[:lines]))


def _explain(failure: _Failure, source: Source) -> str:
    said = _excerpt(failure.said, 6)
    if failure.crashed:
        return (
            f"{source.label}: LLVM crashed on this module{f' ({_excerpt(failure.said, 1)})' if said else ''}. It is "
            f"damaged, nests too deeply, or needs more memory than {MEMORY_VARIABLE} allows. Build or copy it again."
        )
    if failure.stage == "link":
        return f"{source.label}: cannot be linked with the modules before it: {said}\nLink each definition only once."
    if failure.stage == "verify":
        return f"{source.label}: the IR is invalid: {said}\nMend it there, or build the module again."
    position = _POSITION.search(failure.said)
    if position and not source.is_bitcode:
        return _explain_syntax(position, source)
    return (
        f"{source.label}: LLVM cannot read this module: {said}\nIt is damaged, or comes from a newer or a vendor's "
        "LLVM. Install the chip's plugin, or give that toolchain's llvm-link with --llvm-link."
    )


def _explain_syntax(position: re.Match[str], source: Source) -> str:
    line, message = int(position[1]), position[3]
    lines = source.data.decode(errors="replace").split("\n")
    opening = next((each.strip() for each in lines if each.strip() and not _COMMENT.match(each)), "")
    for pattern, what in _OTHER_LANGUAGES.items():
        if re.match(pattern, opening, re.IGNORECASE):
            return f"{source.label}: this looks like {what}, not LLVM IR. {HOW_TO_GET_IR}"
    if "no longer supported" in message:
        remedy = "Give the module as bitcode (llvm-as of the same LLVM), or compute this value with an instruction."
    elif "end of file" in message or not "".join(lines[line:]).strip():
        remedy = "The text ends there, so the file may be truncated: copy or build it again."
    elif "undefined" in message:
        remedy = "Define it; if the file is truncated, copy or build it again."
    else:
        remedy = "Mend it there. For a vendor's keyword or type, install the chip's plugin."
    shown = f"\n  {_excerpt(position[4].strip(), 1)}" if position[4].strip() else ""
    return f"{source.label}:{line}:{position[2]}: {_excerpt(message, 1)}{shown}\n{remedy}"
