"""`--dump`: prints or saves what a region holds at the end of a run."""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import attrs
import typer

from clt_core.errors import InputError

if TYPE_CHECKING:
    from clt_core.ir.run import Run

Option = Annotated[
    list[str] | None,
    typer.Option(
        "--dump", metavar="REGION", help="Print or save a region's final contents: out@1:float32[0:8]=out.npy"
    ),
]
_FORM = re.compile(
    r"(?P<region>[^@:\[=]+)(@(?P<rank>[0-9]{1,9}))?(:(?P<dtype>\w+))?"
    r"(\[(?P<start>[0-9]{0,18}):(?P<stop>[0-9]{0,18})\])?(=(?P<file>.+))?"
)
_MOST_PRINTED = 1024  # elements


@attrs.frozen
class Dump:
    """One `--dump`. A file that ends in `.npy` gets an array, and any other the bare bytes."""

    region: str
    rank: int
    dtype: str
    part: slice
    file: Path | None

    def carry_out(self, run: Run) -> None:
        import numpy as np

        from clt_core.support.files import write_atomically

        if self.file is None:
            array = run.array(self.region, self.dtype, self.rank, self.part)
            shown = array[:_MOST_PRINTED]
            words = ["?" if unknown else str(value) for value, unknown in zip(shown.data, np.ma.getmaskarray(shown))]
            rest = f" ... ({len(array) - len(shown)} more)" if len(array) > len(shown) else ""
            print(f"{self.region} on rank {self.rank}, as {self.dtype}: {' '.join(words)}{rest}")
            return
        data = run.contents(self.region, self.rank, self.part, dtype=self.dtype)
        if self.file.suffix.lower() == ".npy":
            numbers, stream = run.array(self.region, self.dtype, self.rank, self.part).data, io.BytesIO()
            # The format has no name for bfloat16 or the 8-bit floats, and float32 holds each of their values.
            np.save(stream, numbers if numbers.dtype.isbuiltin == 1 else numbers.astype(np.float32))
            data = stream.getvalue()
        write_atomically(self.file, data)


def parse(given: Sequence[str] | None, *, as_json: bool) -> list[Dump]:
    """Before the run, so that a slip of the pen does not cost one."""
    from clt_core.support.yaml_input import suggestion
    from clt_core.values.dtypes import DTYPES

    dumps = []
    for text in given or ():
        found = _FORM.fullmatch(text.strip())
        if not found:
            form = "REGION@RANK:TYPE[START:END]=FILE, in which all but the region may be left out"
            raise InputError(f"--dump {text}: write {form}")
        dtype, file = found["dtype"] or "uint8", found["file"]
        if dtype not in DTYPES:
            raise InputError(f"--dump {text}: there is no element type {dtype!r}; {suggestion(dtype, DTYPES)}")
        if as_json and not file:
            raise InputError(f"--dump {text}: --json prints only the summary, so add =FILE")
        part = slice(*(int(bound) if bound else None for bound in (found["start"], found["stop"])))
        dumps.append(
            Dump(found["region"], int(found["rank"] or 0), dtype, part, Path(file).expanduser() if file else None)
        )
    files = [dump.file for dump in dumps if dump.file]
    if len(set(files)) < len(files):
        raise InputError("two --dump options name one file; give each its own")
    return dumps
