"""The finished points of every sweep into one folder: a header line, then one line for each point."""

from __future__ import annotations

import contextlib
import json
import os
from pathlib import Path

import attrs
import cattrs

from clt_core.errors import InputError
from clt_core.store.codec import plain_converter
from clt_core.support.files import write_atomically
from clt_core.sweep.outcome import Outcome

JOURNAL = "journal.jsonl"
FORMAT, VERSION = "clt.sweep_journal", 1

_CIRCUMSTANTIAL = ("bad_input", "crashed", "killed")  # worth another try in the next sweep


class Journal:
    """With no folder it remembers nothing."""

    def __init__(self, folder: Path | None) -> None:
        self._path = folder / JOURNAL if folder else None
        self._outcomes: dict[str, Outcome] = {}
        if self._path and os.path.lexists(self._path):
            self._read(self._path)

    def _read(self, path: Path) -> None:
        try:
            first, *lines = path.read_bytes().split(b"\n")
            header = json.loads(first)
            ours, newer = header["format"] == FORMAT, header["version"] > VERSION
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}. Choose another folder.") from error
        except (ValueError, LookupError, TypeError, RecursionError):
            ours = newer = False
        if not ours:
            raise InputError(f"{path}: is not a sweep's journal. Move it, or choose another folder for the output.")
        if newer:
            raise InputError(
                f"{path}: this is {FORMAT} version {header['version']}, and this CLT reads up to version {VERSION}. "
                "Upgrade CLT, or choose another folder."
            )
        for line in lines:  # one that is torn or damaged only means that its point runs again
            with contextlib.suppress(ValueError, LookupError, TypeError, RecursionError, cattrs.BaseValidationError):
                entry = json.loads(line)
                self._outcomes[entry["key"]] = plain_converter().structure(entry["outcome"], Outcome)

    def find(self, key: str, timeout: float | None) -> Outcome | None:
        outcome = self._outcomes.get(key)
        if outcome and outcome.status == "timeout" and (timeout is None or timeout > (outcome.seconds or 0)):
            return None
        return outcome

    def record(self, key: str, outcome: Outcome) -> None:
        if self._path is None or outcome.status in _CIRCUMSTANTIAL:
            return
        if not self._path.exists():
            write_atomically(self._path, json.dumps({"format": FORMAT, "version": VERSION}) + "\n")
        line = json.dumps({"key": key, "outcome": attrs.asdict(outcome)}).encode() + b"\n"
        try:
            with self._path.open("ab+") as file:
                file.seek(-1, os.SEEK_END)
                file.write(line if file.read() == b"\n" else b"\n" + line)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(
                f"{self._path}: cannot write there: {error.strerror}. Free some space; the same command resumes."
            ) from error
