"""What the installed plugins provide, as data and as the manual's coverage page."""

from __future__ import annotations

from typing import Any

from clt_core.dialects.resolve import signature_of
from clt_core.plugin.dialect import Dialect, Selector
from clt_core.plugin.registry import Registry

_KINDS = (
    "dialects", "handlers", "decoders", "menders", "compilers", "profiles", "workloads", "recognizers", "checks",
    "exporters", "commands",
)  # fmt: skip
_INTRODUCTION = """\
# Intrinsic coverage

`clt plugins --markdown` writes this page from the installed dialects. The first selector that matches a name, and
whose condition holds, takes the call. Any other call is an `unknown_executed_device_intrinsic`, and a declaration
that does not fit the signature is a `device_intrinsic_fault`. [Plugins](plugins.md) explains the notation and the
handlers, and how to add an intrinsic. A trace lists the assumptions that it relied on.
"""


def inventory(*registries: Registry) -> dict[str, Any]:
    distributions: dict[str, dict[str, Any]] = {}
    for registry in registries:
        for name, version in registry.versions.items():
            distributions.setdefault(name, {"name": name, "version": version, "provides": {}})
        for kind in _KINDS:
            for identifier in getattr(registry, kind):
                name = registry.provider(kind, identifier)
                entry = distributions.setdefault(name, {"name": name, "version": "", "provides": {}})
                entry["provides"].setdefault(kind, []).append(identifier)
    return {
        "version": 1,
        "distributions": [distributions[name] for name in sorted(distributions)],
        "dialects": [_dialect(each, registry) for registry in registries for each in registry.dialects.values()],
    }


def _dialect(dialect: Dialect, registry: Registry) -> dict[str, Any]:
    return {
        "id": dialect.id,
        "distribution": registry.provider("dialects", dialect.id),
        "target_cpus": list(dialect.target_cpus),
        "intrinsic_prefix": dialect.intrinsic_prefix,
        "selectors": [_selector(selector, registry) for selector in dialect.selectors],
        "protocols": dict(dialect.protocols),
        "assumptions": dict(dialect.assumptions),
    }


def _selector(selector: Selector, registry: Registry) -> dict[str, Any]:
    return {
        "pattern": selector.pattern,
        "when": {str(index): list(allowed) for index, allowed in selector.constraints.items()},
        "signature": signature_of(selector, registry),
        "handler": selector.handler,
        "decoder": selector.decoder,
    }


def selector_rows(dialect: dict[str, Any]) -> list[tuple[str, str, str, str]]:
    """Pattern, condition, signature and handler, as text."""
    return [
        (
            selector["pattern"].removeprefix(dialect["intrinsic_prefix"]),
            "; ".join(f"argument {index} is {_values(allowed)}" for index, allowed in selector["when"].items()),
            selector["signature"] or "",
            selector["handler"] + (f" + {selector['decoder']}" if selector["decoder"] else ""),
        )
        for selector in dialect["selectors"]
    ]


def _values(allowed: list[int]) -> str:
    runs: list[list[int]] = []
    for value in sorted(set(allowed)):
        if runs and runs[-1][-1] == value - 1:
            runs[-1].append(value)
        else:
            runs.append([value])
    return " or ".join(f"{run[0]} to {run[-1]}" if len(run) > 2 else " or ".join(map(str, run)) for run in runs)


def markdown_page(registry: Registry) -> str:
    lines = [_INTRODUCTION]
    for dialect in inventory(registry)["dialects"]:
        lines += [
            f"## {dialect['id']}\n",
            f"From `{dialect['distribution']}`. Names follow the prefix `{dialect['intrinsic_prefix']}`.\n",
            "| Selector | Condition | Signature | Handler + decoder |\n|---|---|---|---|",
        ]
        for pattern, condition, signature, handler in selector_rows(dialect):
            lines.append(_row(f"`{pattern}`", condition, signature and f"`{signature}`", f"`{handler}`"))
        lines.append("\n| Assumption | Meaning |\n|---|---|")
        lines += [_row(f"`{name}`", text) for name, text in dialect["assumptions"].items()]
        lines.append("")
    return "\n".join(lines)


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
