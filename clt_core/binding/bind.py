"""Binds a case: finds its kernel and its chip, lays out memory, and works out every rank's launches."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import attrs

from clt_core.binding.address_space import AddressSpace, default_system_base
from clt_core.binding.arguments import Fitter, evaluate_arguments
from clt_core.binding.artifacts import load_module
from clt_core.binding.chip import choose_dialect, dialects_for, named_dialect, target_cpu
from clt_core.binding.contents import address_of, form_of
from clt_core.binding.expectation import Expectations
from clt_core.binding.item import Item
from clt_core.binding.launches import LaunchPlan, first_piece_alone, launch_warnings, plan_launches
from clt_core.binding.memory import Memory
from clt_core.binding.overrides import Overrides, apply_overrides, naming_options, refuse_unused
from clt_core.binding.protocols import bind_protocols
from clt_core.binding.scope import Scope
from clt_core.binding.spec import CaseSpec, load_spec
from clt_core.errors import InputError
from clt_core.ir.bound_case import BoundCaseIR, HostWrite, Launch, RankLaunch, SourceBinding, Suppression
from clt_core.ir.diagnostic import Assumption
from clt_core.ir.static_kernel import StaticKernelIR
from clt_core.llvm.module import Module
from clt_core.plugin.dialect import Dialect
from clt_core.plugin.registry import Registry
from clt_core.support.collector import collector_paused
from clt_core.support.room import require_room, require_room_for_cores
from clt_core.support.yaml_input.spelling import brief

__all__ = ["Binding", "Overrides", "bind"]

_SHOWN_ENTRIES = 12
_MANY_PIECES = 100  # one more then costs little


@attrs.frozen
class Binding:
    kernel: StaticKernelIR
    case: BoundCaseIR
    dialect: Dialect


@collector_paused()
def bind(
    target: str | Path, overrides: Overrides, registry: Registry, count_actions: Callable[[Binding], int] | None = None
) -> Binding:
    """`target` is a case file or a workload's name. Raises InputError.

    Binding every rank of every launch takes time, so a run that cannot fit is refused before that. For an operation in
    very many pieces, `count_actions` executes the first piece alone.
    """
    spec = load_spec(target, overrides.profile, registry)
    apply_overrides(spec, overrides)
    with naming_options(spec):
        plans = plan_launches(spec)
        most_actions = plans[0].context.budget.limits["actions"]
        cores = [plan.cores() for plan in plans]
        require_room_for_cores(plans[0].scope().ranks, sum(cores), max(cores), most_actions)
        pieces = plans[0].scope().lookup("pieces") - 1  # the last may be short
        if count_actions and pieces >= _MANY_PIECES:
            actions = count_actions(_bind(spec, [first_piece_alone(spec)], overrides, registry))
            require_room(f"{pieces:,} pieces like the first", pieces * actions, most_actions)
        binding = _bind(spec, plans, overrides, registry)
        refuse_unused(spec)
        return binding


def _bind(spec: CaseSpec, plans: Sequence[LaunchPlan], overrides: Overrides, registry: Registry) -> Binding:
    named = named_dialect(spec, plans[0].scope(), registry)
    module = load_module(spec, plans, overrides, named, registry)
    try:
        entries = [[_entry(spec, plan, rank, module) for rank in range(plan.scope().ranks)] for plan in plans]
    except InputError:
        if named:  # a module for another chip lacks the entry too, and the chip is the more useful thing to say
            choose_dialect(spec, named, [module.signatures[name] for name in module.kernel_entries[:1]], registry)
        raise
    symbols = list(dict.fromkeys(entry for by_rank in entries for entry in by_rank))
    if named is None and module.is_host and not dialects_for(target_cpu(module.signatures[symbols[0]]), registry):
        raise module.host_error()
    dialect = choose_dialect(spec, named, [module.signatures[symbol] for symbol in symbols], registry)
    kernel = module.kernel(symbols, dialect.data_layout)
    return Binding(kernel, _Binder(spec, plans, kernel, dialect).case(entries, registry), dialect)


def _entry(spec: CaseSpec, plan: LaunchPlan, rank: int, module: Module) -> str:
    item, scope = plan.keys.get("entry"), plan.scope(rank)
    if item is None:
        found = module.kernel_entries
        if len(found) != 1:
            if module.is_host:
                raise module.host_error()
            listed = ", ".join(map(brief, found[:_SHOWN_ENTRIES])) + ", ..." * (len(found) > _SHOWN_ENTRIES)
            raise spec.error(f"{module.label} has {len(found)} kernels ({listed}); add `entry:`, or give --entry")
        return found[0]
    symbol = scope.once(item, lambda: scope.text(item))
    try:
        module.require_entry(symbol)
    except InputError as error:
        raise spec.error(f"{error} (The entry is named at {item.place}.)") from None
    return symbol


class _Binder:
    """Turns the plans of a case into its IR."""

    def __init__(self, spec: CaseSpec, plans: Sequence[LaunchPlan], kernel: StaticKernelIR, dialect: Dialect) -> None:
        self._spec = spec
        self._plans = plans
        self._fitters = {name: Fitter(spec, each, dialect.local_space) for name, each in kernel.signatures.items()}
        self._dialect = dialect
        self._scope = plans[0].scope()
        self._system_base = self._read_system_base()
        self._memory = Memory(spec.tables["regions"], plans, AddressSpace(dialect, self._system_base))

    def case(self, entries: Sequence[Sequence[str]], registry: Registry) -> BoundCaseIR:
        spec, scope, keys = self._spec, self._scope, self._spec.keys
        protocols = bind_protocols(spec, self._plans, self._memory, self._dialect, registry)
        writes = self._memory.initialise()
        expectations = Expectations(self._memory, registry.collectives)
        launches = tuple(
            self._launch(plan, by_rank, writes, expectations) for plan, by_rank in zip(self._plans, entries)
        )
        return BoundCaseIR(
            name=spec.name,
            dialect=self._dialect.id,
            ranks=scope.ranks,
            regions=self._memory.regions(),
            launches=launches,
            system_base=self._system_base,
            profile=spec.profile,
            core_ids=self._core_ids(launches),
            undefined_fill=self._undefined_fill(),
            remote_scalar_access=scope.flag(keys.get("remote_scalar_access")),
            automatic_cache_maintenance=scope.flag(keys.get("automatic_cache_maintenance")),
            write_back_at_return=scope.flag(keys.get("write_back_at_return"), True),
            tolerate_unfenced_scalar_stores=scope.flag(keys.get("tolerate_unfenced_scalar_stores")),
            protocols=protocols,
            source=_source(keys["source"]) if "source" in keys else None,
            suppressions=tuple(Suppression(**{"site": "*", **item.value}) for item in spec.lists["suppress"]),
            limits=scope.context.budget.for_execution(),
            assumptions=self._assumptions(),
            diagnostics=(*launch_warnings(spec, self._plans), *expectations.notes()),
            parameters=self._parameters(),  # last, since it lists those that the rest has read
        )

    def _read_system_base(self) -> int:
        item, dialect = self._spec.keys.get("system_base"), self._dialect
        if item is None:
            return default_system_base(dialect)
        return self._scope.integer(item, dialect.window_size, (1 << dialect.address_bits) - dialect.window_size)

    def _launch(
        self,
        plan: LaunchPlan,
        entries: Sequence[str],
        writes: Mapping[tuple[int, int], tuple[HostWrite, ...]],
        expectations: Expectations,
    ) -> Launch:
        expect, buffers = expectations.bind(plan)
        ranks = []
        for rank, entry in enumerate(entries):
            call = plan.scope(rank).once(("call", entry), partial(self._call, plan, rank, entry))
            ranks.append(attrs.evolve(call, host_writes=writes[plan.number, rank], **buffers[rank]))
        written = plan.keys.get("host_barrier")
        barrier = plan.scope().choice(written, ("none", "before", "after", "both")) if written else "none"
        before, after = barrier in ("before", "both"), barrier in ("after", "both")
        return Launch(plan.number, tuple(ranks), expect, plan.is_last_piece, before, after)

    def _call(self, plan: LaunchPlan, rank: int, entry: str) -> RankLaunch:
        scope, args = plan.scope(rank), plan.keys.get("args")
        blocks, sub_blocks = plan.shape(rank)
        if not blocks:
            return RankLaunch(entry, 0, ())
        arguments = self._fitters[entry].fit(args, evaluate_arguments(args, scope))
        table = _parameter_table(plan.keys["parameter_table"], scope) if "parameter_table" in plan.keys else None
        notifies = scope.integer(plan.keys["wait_for_notifies"]) if "wait_for_notifies" in plan.keys else 0
        return RankLaunch(entry, blocks, arguments, sub_blocks, table, notifies=notifies)

    def _core_ids(self, launches: Sequence[Launch]) -> tuple[int, ...] | None:
        if "core_ids" not in self._spec.keys:
            return None
        scope = self._scope
        item = scope.chosen(self._spec.keys["core_ids"])
        cores = max(rank.blocks * rank.sub_blocks for launch in launches for rank in launch.ranks)
        if not isinstance(item.value, list):
            ids = tuple(scope.with_indexes(index=index).integer(item, 0, 2**64 - 1) for index in range(cores))
        else:
            ids = tuple(scope.integer(element, 0, 2**64 - 1) for element in item.elements)
        if len(set(ids[:cores])) < cores:
            raise item.error(f"a rank runs {cores} cores, and each needs its own id; list them, or write 25 + index")
        return ids

    def _undefined_fill(self) -> int | None:
        if "undefined_fill" not in self._spec.keys:
            return None
        item = self._scope.chosen(self._spec.keys["undefined_fill"])
        return None if str(item.value).lower() in ("none", "null") else self._scope.integer(item, 0, 255)

    def _assumptions(self) -> tuple[Assumption, ...]:
        found = []
        for name, item in self._spec.tables["assumptions"].items():
            scopes = (plan.scope() for plan in self._plans)
            if scope := next((scope for scope in scopes if scope.flag(item.get("when"), True)), None):
                found.append(Assumption(name, " ".join(scope.text(item.get("text") or item).split())))
        return tuple(found)

    def _parameters(self) -> dict[str, int | str | bool]:
        """Those of the first launch that are the same on every rank."""
        known = self._scope.context.shared_values(self._spec.parameters)
        values = {name: value for name, value in known.items() if isinstance(value, int | float | str)}
        return {name: str(value) if isinstance(value, float) else value for name, value in values.items()}


def _parameter_table(item: Item, scope: Scope) -> int:
    item = scope.chosen(item)
    if isinstance(item.value, dict) and form_of(item) == "address":
        return address_of(item, scope)
    return scope.integer(item, 0, 2**64 - 1)


def _source(item: Item) -> SourceBinding:
    fragments = item["fragments"].fields if "fragments" in item.fields else {}
    patterns = {name: tuple(each.value for each in globs.listed()) for name, globs in fragments.items()}
    return SourceBinding(**{**item.value, "fragments": patterns})
