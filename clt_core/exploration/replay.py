"""A timing as one word, which `--replay` takes."""

from __future__ import annotations

import base64
import json
import zlib

import cattrs

from clt_core.errors import InputError
from clt_core.machine.memory.writes import Agent, WriteName
from clt_core.machine.run.simulation import Simulation
from clt_core.machine.waits.decisions import Decision, Kind, Timing

_Row = tuple[Agent, int, Kind, tuple[int, int], frozenset[tuple[WriteName, int]], frozenset[WriteName], int, bool]


def token_of(timing: Timing, simulation: Simulation) -> str:
    rows = sorted(
        each._replace(parts=sorted(each.parts), ahead_of=sorted(each.ahead_of))  # type: ignore[arg-type]
        for each in timing.decisions
    )
    text = json.dumps([_fingerprint(simulation), timing.seed, rows], separators=(",", ":"))
    return base64.urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")


def timing_of(token: str, simulation: Simulation) -> Timing:
    try:
        text = zlib.decompress(base64.urlsafe_b64decode(token.strip() + "=="))
        fingerprint, seed, rows = cattrs.structure(json.loads(text), tuple[int, int, list[_Row]])
    except (ValueError, TypeError, zlib.error, cattrs.BaseValidationError):
        raise InputError("--replay: that is not a whole token; copy the word after --replay in a finding") from None
    if fingerprint != _fingerprint(simulation):
        raise InputError("--replay: the token is for another kernel or other launches; give the check's other options")
    return Timing(seed, frozenset(Decision(*row) for row in rows))


def _fingerprint(simulation: Simulation) -> int:
    """Decisions name reads by their number, which means nothing in another kernel or with other arguments."""
    launches = [(plan.entry, plan.blocks, plan.arguments) for each in simulation.case.launches for plan in each.ranks]
    return zlib.crc32(repr((simulation.kernel.artifact.sha256, launches)).encode())
