"""Turns `launches` into one plan for each kernel launch, and applies the rules on what a host would launch."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import attrs

from clt_core.binding.context import Context
from clt_core.binding.item import Item
from clt_core.binding.limits import Budget
from clt_core.binding.scope import Scope
from clt_core.binding.spec import CaseSpec, Variable, parameters_of, refuse_strays, with_value
from clt_core.ir.diagnostic import Diagnostic

_ONE = Item(1, "the default")
_AS_TEXT = Item({"type": "text"}, "the default")


@attrs.frozen
class LaunchPlan:
    """One kernel launch. The host may split an operation into several: its pieces."""

    context: Context
    keys: Mapping[str, Item]
    is_first_piece: bool
    is_last_piece: bool

    @property
    def number(self) -> int:
        return self.context.numbers["launch"]

    def scope(self, rank: int | None = None) -> Scope:
        return Scope(self.context, rank)

    def count(self, name: str, rank: int) -> int:
        """`blocks` or `sub_blocks`."""
        return int(self.scope(rank).guarded(self.keys.get(name, _ONE), lambda: self.scope(rank).lookup(name)))

    def shape(self, rank: int) -> tuple[int, int]:
        """A rank's blocks, and the cores of each. An idle rank has no blocks."""

        def shape() -> tuple[int, int]:
            if self.scope(rank).flag(self.keys.get("idle")):
                return 0, 1
            blocks, sub_blocks = self.count("blocks", rank), self.count("sub_blocks", rank)
            if counted := self.keys.get("blocks") or self.keys.get("sub_blocks"):
                self.context.budget.check("blocks", blocks * sub_blocks, counted)
            return blocks, sub_blocks

        return self.scope(rank).once(("shape",), shape)

    def cores(self) -> int:
        """Of all ranks together."""
        scope = self.scope()
        return scope.once(("cores",), lambda: sum(math.prod(self.shape(rank)) for rank in range(scope.ranks)))


def plan_launches(spec: CaseSpec) -> list[LaunchPlan]:
    budget = Budget()
    variables = _variables(spec, spec.parameters, spec.keys)
    outer = Scope(Context(variables, {}, budget, spec.functions))
    for name, item in spec.tables["limits"].items():
        budget.limits[name] = outer.integer(item, 1)
    if "ranks" not in spec.keys:
        raise spec.error("the key 'ranks' is missing; add it, or give --ranks")
    ranks = budget.check("ranks", outer.integer(spec.keys["ranks"], 1), spec.keys["ranks"])
    scope = Scope(Context(variables, {"ranks": ranks}, budget, spec.functions))
    kernels = _kernels(spec, scope)
    continues = [scope.flag(kernel.get("continues")) for kernel in kernels]
    if continues[0]:
        raise kernels[0]["continues"].error("the first launch has none before it to continue; remove `continues`")
    numbers = {"ranks": ranks, "launches": continues.count(False), "operation": 0}
    plans: list[LaunchPlan] = []
    earlier: dict[Item, list[LaunchPlan]] = {}
    for kernel, goes_on, is_continued in zip(kernels, continues, [*continues[1:], False]):
        numbers |= {"operation": numbers["operation"] + (not goes_on), "launch": len(plans) + 1}
        pieces = earlier[kernel] = _pieces(spec, kernel, numbers, budget, earlier.get(kernel, ()))
        plans += [
            attrs.evolve(
                plan,
                is_first_piece=plan.is_first_piece and not goes_on,
                is_last_piece=plan.is_last_piece and not is_continued,
            )
            for plan in pieces
        ]
    return plans


def first_piece_alone(spec: CaseSpec) -> LaunchPlan:
    """The first kernel launch as a case of its own, with nothing to prove. It shares no value with other plans."""
    plan = plan_launches(spec)[0]
    return attrs.evolve(
        plan, keys={key: item for key, item in plan.keys.items() if key != "expect"}, is_last_piece=True
    )


def _variables(spec: CaseSpec, parameters: Mapping[str, Variable], keys: Mapping[str, Item]) -> dict[str, Variable]:
    return {
        **parameters,
        "entry": Variable(keys.get("entry"), _AS_TEXT),
        **{name: Variable(item) for name, item in spec.tables["derived"].items()},
        **{name: Variable(keys.get(name, _ONE)) for name in ("blocks", "sub_blocks", "pieces")},
    }


def _kernels(spec: CaseSpec, scope: Scope) -> list[Item]:
    """What the case says of each launch, before the host splits it into pieces."""
    written, budget = scope.chosen(spec.keys.get("launches", _ONE)), scope.context.budget
    if not isinstance(written.value, list):
        return [Item({}, written.source, written.keys)] * budget.check("launches", scope.integer(written, 1), written)
    operations: list[Item] = []
    for operation in written.elements:
        given = parameters_of(operation)
        refuse_strays(spec, given, spec.parameters)
        for name in given.keys() & spec.tables["derived"].keys():
            raise given[name].error(f"{name!r} is derived, so a launch cannot set it; make it a parameter")
        repeat = scope.integer(operation.get("repeat") or _ONE)
        budget.check("launches", len(operations) + repeat, operation)
        operations += [operation] * repeat
    if not operations:
        raise written.error("there is no launch; list at least one")
    return operations


def _pieces(
    spec: CaseSpec, kernel: Item, numbers: dict[str, int], budget: Budget, earlier: Sequence[LaunchPlan]
) -> list[LaunchPlan]:
    """`earlier` are the pieces of the last launch that this one repeats, whose values mostly still hold."""
    own = {name: with_value(spec.parameters.get(name), item) for name, item in parameters_of(kernel).items()}
    keys = {**spec.keys, **kernel.fields}
    if spec.keys.get("artifact") in spec.options:
        keys["artifact"] = spec.keys["artifact"]  # --artifact replaces every module of the case
    variables = earlier[0].context.variables if earlier else _variables(spec, {**spec.parameters, **own}, keys)

    def context_of(piece: int, first: Context | None = None) -> Context:
        place = {**numbers, "launch": numbers["launch"] + piece, "piece": piece}
        repeated = earlier[piece].context if piece < len(earlier) else None
        return Context(variables, place, budget, spec.functions, repeated=repeated, first_piece=first)

    first = context_of(0)
    _apply_refusals(spec, first)
    split = keys.get("pieces", _ONE)
    pieces = int(Scope(first).guarded(split, lambda: Scope(first).lookup("pieces")))
    budget.check("launches", numbers["launch"] - 1 + pieces, split)
    return [
        LaunchPlan(context_of(piece, first) if piece else first, keys, piece == 0, piece == pieces - 1)
        for piece in range(pieces)
    ]


def rank_limits(spec: CaseSpec, scope: Scope) -> tuple[int, int]:
    low, high = spec.keys.get("min_ranks"), spec.keys.get("max_ranks")
    return scope.integer(low) if low else 1, scope.integer(high) if high else scope.context.budget.limits["ranks"]


def _apply_refusals(spec: CaseSpec, context: Context) -> None:
    scope = Scope(context)
    low, high = rank_limits(spec, scope)
    if not low <= scope.ranks <= high:
        bound = spec.keys["min_ranks" if scope.ranks < low else "max_ranks"]
        raise spec.error(f"{scope.ranks} ranks cannot be launched; use {low} to {high} (the limit at {bound.place})")
    for rule, reason in scope.once(("refuse",), lambda: list(islice(_reasons(spec.lists["refuse"], context), 1))):
        raise spec.error(f"{reason} (the rule at {rule.place})")


def _reasons(rules: Sequence[Item], context: Context) -> Iterator[tuple[Item, str]]:
    """Each rule that applies, with its reason for the first rank that it applies to."""
    for rule in rules:
        for rank in range(context.numbers["ranks"]):
            scope, before = Scope(context, rank), context.rank_reads
            if scope.flag(rule["when"]):
                yield rule, " ".join(scope.text(rule["reason"]).split())
                break
            if context.rank_reads == before:
                break


def launch_warnings(spec: CaseSpec, plans: Sequence[LaunchPlan]) -> tuple[Diagnostic, ...]:
    def warnings(plan: LaunchPlan) -> list[str]:
        return plan.scope().once(("warn",), lambda: [text for _, text in _reasons(spec.lists["warn"], plan.context)])

    counts = Counter(reason for plan in plans for reason in warnings(plan))
    return tuple(Diagnostic("unusual_launch", "warning", reason, count=count) for reason, count in counts.items())
