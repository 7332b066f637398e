"""What the command line changes in a case."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import attrs

from clt_core.binding.expressions import is_expression
from clt_core.binding.item import Item
from clt_core.binding.limits import DEFAULT_LIMITS
from clt_core.binding.spec import CaseSpec, with_value
from clt_core.errors import InputError
from clt_core.support.yaml_input import parse_size, suggestion

_SETTABLE_KEYS = (
    *("artifact", "entry", "dialect", "ranks", "blocks", "sub_blocks", "launches", "system_base", "core_ids"),
    *("undefined_fill", "remote_scalar_access", "automatic_cache_maintenance"),
    *("write_back_at_return", "tolerate_unfenced_scalar_stores", "host_barrier", "wait_for_notifies"),
)
COMPILE_KEYS = ("include", "force_include", "define", "optimize", "debug")  # a compiler may add its own


@attrs.frozen
class Overrides:
    artifact: str | Path | None = None
    entry: str | None = None
    ranks: int | None = None
    blocks: int | None = None
    launches: int | None = None
    size: int | str | None = None
    dtype: str | None = None
    profile: str | Path | None = None
    settings: Mapping[str, str | int | bool] = attrs.field(factory=dict)
    link: tuple[Path, ...] = ()
    llvm_link: Path | None = None


def apply_overrides(spec: CaseSpec, overrides: Overrides) -> None:
    options: dict[str, Item] = {}
    for name in ("artifact", "entry", "ranks", "blocks", "launches", "size", "dtype"):
        if (value := getattr(overrides, name)) is not None:
            label = f"--{name} {value}"
            options[name] = Item(_size(value) if name == "size" else _plain(value), label)
    for name, value in overrides.settings.items():
        item = Item(_plain(value), f"--set {name}={value}")
        if name in options:
            raise item.error(f"{options[name].place} sets the same thing; keep one")
        options[name] = item
    for name, item in options.items():
        _set(spec, name.strip(), item)
    spec.options += options.values()


def _size(value: int | str) -> int | str:
    """Arithmetic is left for the case to evaluate, as with --set."""
    is_arithmetic = isinstance(value, str) and re.search(r"[\w)]\s*[-+*/%<(]", value) and is_expression(value)
    return value if is_arithmetic else parse_size(value, "--size")


def _plain(value: object) -> object:
    return str(value) if isinstance(value, Path) else value


def _set(spec: CaseSpec, name: str, item: Item) -> None:
    group, _, key = name.rpartition(".")
    protocol = group.removeprefix("protocols.")
    if name == "launches" and (written := spec.keys.get(name)) and isinstance(written.value, list):
        raise written.error(f"{item.place} cannot apply to a list of launches; edit the list, or give one a `repeat`")
    if name in _SETTABLE_KEYS:
        spec.keys[name] = item
    elif group in ("", "parameters") and key in spec.parameters:
        spec.parameters[key] = with_value(spec.parameters[key], item)
    elif group == "limits" and key in DEFAULT_LIMITS or group == "compile" and key != "define":
        spec.tables[group][key] = item
    elif group == "compile.define":
        spec.defines[key] = item
    elif name == "compile.define":
        macro, _, value = str(item.value).partition("=")
        spec.defines[macro], item.value = item, value or "1"
    elif protocol in spec.protocols:
        spec.protocols[protocol][1][key] = item
    elif name in ("size", "dtype"):
        raise spec.error(
            f"{item.place} would change nothing, since the case has no parameter {name!r}; "
            f"add `{name}:` to the case and use that name in its regions, args and expect"
        )
    else:
        known = [
            *spec.parameters,
            *_SETTABLE_KEYS,
            *(f"limits.{limit}" for limit in DEFAULT_LIMITS),
            *(f"compile.{option}" for option in (*COMPILE_KEYS, "define.NAME")),
            *(f"{protocol}.OPTION" for protocol in spec.protocols),
        ]
        raise spec.error(f"{item.place}: the case has nothing of that name to set; {suggestion(name, known)}")


@contextmanager
def naming_options(spec: CaseSpec) -> Iterator[None]:
    """An error at a line of an installed file is put down to the options that led there, which the user can change."""
    try:
        yield
    except InputError as error:
        message, used = str(error), [item.place for item in spec.options if item.used]
        is_own = re.match(rf"{re.escape(str(spec.path))}:", message) and not spec.bundled
        if is_own or not re.match(r".+\.yaml:\d+: ", message) or not used or any(place in message for place in used):
            raise
        raise type(error)(f"with {' '.join(used)}: {message}") from None


def refuse_unused(spec: CaseSpec) -> None:
    for item in spec.options:
        if not item.used:
            raise spec.error(f"{item.place} would change nothing: no launch of this case uses that value; drop it")
