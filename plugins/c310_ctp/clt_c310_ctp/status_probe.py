"""Shows that a kernel tests a completion's status: run again with that one entry failed, and see it branch."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import zip_longest

from clt_c310_ctp.transactions import Assembly
from clt_core.plugin import Frame, Run


def probe_status_checks(run: Run, assembly: Assembly, run_failing: Callable[[int], Run]) -> None:
    """One more run for each instruction that polls a completion queue."""
    branches: dict[int, Frame | None] = {}
    for transaction in assembly.transactions:
        poll = assembly.polls.get(transaction["id"])
        if poll is None:
            continue
        stack = assembly.witnesses.stack(poll)
        site = run.trace.actions[poll].site
        if site not in branches:
            instance = run.trace.actions[poll].instance
            branches[site] = _first_other_branch(run, run_failing(transaction["id"]), instance)
        if branch := branches[site]:
            # The callers are the poll's, from the function that holds the branch outwards.
            depth = next((at for at, frame in enumerate(stack) if frame.function == branch.function), len(stack))
            transaction["completion"]["status_checked"] = True
            transaction["completion"]["evidence"].append(
                assembly.witnesses.at("status_check", (branch, *stack[depth + 1 :]))
            )
        else:
            message = f"transaction {transaction['id']}: the core takes the same path when its request fails"
            assembly.report("completion_status_unchecked", "warning", message, poll)


def _first_other_branch(run: Run, failing: Run, instance: int) -> Frame | None:
    for good, bad in zip_longest(_choices(run, instance), _choices(failing, instance)):
        if good != bad and good and bad:
            for block in run.static_kernel.functions[good[0]].blocks:
                branch = block.instructions[-1]
                if {good[1], bad[1]} <= set(branch.targets):
                    return Frame(good[0], block.name, len(block.instructions) - 1, branch.line, branch.source)
    return None


def _choices(run: Run, instance: int) -> Iterator[tuple[str, str]]:
    """(function, block) at each conditional branch of one core."""
    executions = run.core_executions
    for core in executions.cores:
        if core.instance == instance:
            for stretch in executions.paths[core.path]:
                for _ in range(stretch.repeat):
                    yield from ((executions.blocks[at].function, executions.blocks[at].block) for at in stretch.blocks)
