"""The catalog: what each installed workload would run by default. Listing it reads no kernel."""

from __future__ import annotations

import attrs

from clt_core.binding.artifacts import artifact_files, manifest_entry
from clt_core.binding.launches import plan_launches, rank_limits
from clt_core.binding.spec import load_spec
from clt_core.plugin.extensions import Workload
from clt_core.plugin.registry import Registry


@attrs.frozen
class CatalogRow:
    name: str
    package: str
    description: str
    dialect: str | None
    profile: str | None
    entry: str | None
    ranks: int
    blocks: int
    min_ranks: int
    max_ranks: int
    link: str
    artifact: str
    origin: str
    sha256: str
    llvm_major: int | None


def catalog_row(workload: Workload, registry: Registry) -> CatalogRow:
    spec = load_spec(workload, None, registry)
    plans = plan_launches(spec)
    plan, scope = plans[0], plans[0].scope(0)
    artifact = artifact_files(spec, plans, registry)[0].path
    manifest = manifest_entry(artifact)
    texts = {key: scope.text(plan.keys[key]) for key in ("dialect", "entry") if key in plan.keys}
    link = spec.parameters["link"].value if "link" in spec.parameters else None
    return CatalogRow(
        workload.id,
        registry.provider("workloads", workload.id),
        " ".join((spec.case.value.get("description") or "").split()),
        texts.get("dialect"),
        spec.profile,
        texts.get("entry"),
        scope.ranks,
        plan.count("blocks", 0),
        *rank_limits(spec, scope),
        link=str(scope.value(link)) if link else "ldst",
        artifact=artifact.name,
        origin="reference",
        sha256=manifest["sha256"],
        llvm_major=manifest.get("llvm_major"),
    )
