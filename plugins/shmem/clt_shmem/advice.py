"""Says how to mend a finding with SHMEM's own calls, at the user's own lines."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from clt_core.plugin import Diagnostic, Run
from clt_shmem.calls import Call, library_call
from clt_shmem.host import Reach, bound_host
from clt_shmem.queue_memory import DOORBELLS, RINGS, ROWS, WORDS
from clt_shmem.race_advice import RaceAdvisor

_advisors: WeakKeyDictionary[Run, RaceAdvisor] = WeakKeyDictionary()
_SYMMETRIC = "If the buffer comes from aclshmem_malloc, give its region `heap: shmem`."


def advise(found: Diagnostic, run: Run) -> str | None:
    if not found.places or (host := bound_host(run.bound_case.protocols)) is None:
        return None
    calls = [call for place in found.places if (call := library_call(place.stack))]
    engines = Reach.of(host).engines
    for call in calls:
        if call.engine and call.engine not in engines:
            return f"{call} uses {call.engine}, which the host has not set up. Name it in the case's `engines`."
    if calls and _is_about_a_shared_queue(found):
        return _for_a_shared_queue(calls, engines)
    if found.code == "data_race" and len(found.places) == 2:
        if run not in _advisors:
            _advisors[run] = RaceAdvisor(run)
        return _advisors[run].advice(*found.places)
    return _for_calls(found, calls, engines) if calls else None


def _is_about_a_shared_queue(found: Diagnostic) -> bool:
    cores = {(place.rank, place.block, place.sub_block) for place in found.places}
    is_queue = any(region in found.places[0].label for region in (RINGS, WORDS, DOORBELLS, ROWS))
    return found.code in ("data_race", "cache_hazard") and is_queue and len(cores) > 1


def _for_a_shared_queue(calls: list[Call], engines: frozenset[str]) -> str:
    if "udma" in engines:
        rule = "UDMA's queues have no lock, and those of neighbouring PEs share cache lines. Let one core make all"
        return f"Two cores use {_listed(calls)}. {rule} UDMA calls, or put aclshmem_quiet and a barrier between them."
    rule = "A RoCE queue has no lock. Let one core make all the calls for each PE"
    return f"Two cores use {_listed(calls)}. {rule}, or put a barrier between them."


def _for_calls(found: Diagnostic, calls: list[Call], engines: frozenset[str]) -> str:
    call = calls[0]
    if found.code == "unresolved_gm_owner":
        return f"{call} finds a peer's address from the offset in the symmetric heap. {_SYMMETRIC}"
    if found.code == "out_of_bounds":
        return f"Check the count and the offsets of {call}. Its buffer on the peer must be symmetric. {_SYMMETRIC}"
    if found.code == "unreachable_peer" and call.is_barrier and not call.engine and "roce" in engines:
        return f"{call} works only within a server. Across servers, let one core call aclshmemx_roce_barrier."
    if found.code == "not_implemented" and call.is_barrier:
        return f"{call} includes the cube cores. If they do nothing but join the barriers, define CLT_IDLE_CUBE_CORES."
    if found.code == "deadlock" and (barriers := [each for each in calls if each.is_barrier and not each.engine]):
        return f"Every core of every PE in the team must call {_listed(barriers)}, and equally often."
    return (
        f"{'The call is' if len(set(map(str, calls))) == 1 else 'The calls are'} {_listed(calls)}. {found.hint}".strip()
    )


def _listed(calls: list[Call]) -> str:
    return " and ".join(dict.fromkeys(map(str, calls)))
