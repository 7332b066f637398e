"""Reads a system's YAML file, on top of the one that it `extends`."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from clt_core.builtin.timing.system import CoreCosts, LaunchCosts, Machine, MemoryCosts, Network, Transport
from clt_core.builtin.timing.units import bytes_per_nanosecond, gigahertz, nanoseconds
from clt_core.plugin import InputError, YamlFile, read_yaml
from clt_core.plugin.analysis import installed_systems

_RATES = ("bandwidth", "load_bandwidth", "store_bandwidth")
_TIMES = ("overhead", "per_core", "move_overhead", "buffer_access", "event", "barrier", "latency", "uplink_latency")
_READERS: dict[str, Callable[[object, str], float]] = {
    **dict.fromkeys(_RATES, bytes_per_nanosecond),
    **dict.fromkeys(_TIMES, nanoseconds),
    "clock": gigahertz,
}
_REQUIRED_OF_A_NETWORK = ("shape", "bandwidth", "latency")
_ONLY_FOR_CLOS = ("ranks_per_leaf", "oversubscription", "uplink_latency")


def load_system(name: str | Path) -> Machine:
    """An installed system, or a file."""
    path = _find(str(name), Path())
    if path is None:
        raise InputError(f"--system {name}: {_no_such_system()}")
    file = read_yaml(path, "system")
    data = _extended(file, (path.resolve(),))
    networks = [_network(file, label, figures) for label, figures in data.get("networks", {}).items()]
    if not networks:
        raise file.error(["networks"], "a system needs at least one network; add one, or `extends: NAME`")
    names = [network.name for network in networks]
    transports = {label: Transport(**figures) for label, figures in data.get("transports", {}).items()}
    main = data.get("main_network", names[0])
    references = [(["transports", label, "network"], each.network) for label, each in transports.items()]
    for keys, network in [(["main_network"], main), *references]:
        if network is not None and network not in names:
            raise file.error(keys, f"there is no network {network!r}; this system has {', '.join(names)}")
    return Machine(
        path.stem,
        tuple(sorted(networks, key=lambda network: network.ranks or math.inf)),
        main,
        LaunchCosts(**data.get("launch", {})),
        CoreCosts(**data.get("core", {})),
        MemoryCosts(**data.get("memory", {})),
        transports,
        tuple(data.get("dialects", ())),
        " ".join(file.get("accuracy", "").split()),  # not inherited: it was measured with the other figures
    )


def _find(name: str, folder: Path) -> Path | None:
    for system in installed_systems().values():
        if system.id.lower() == name.strip().lower():
            return system.path
    return folder / name if name.strip() and (folder / name).exists() else None


def _no_such_system() -> str:
    known = ", ".join(sorted(installed_systems())) or "none; each chip's plugin brings its own"
    return f"that is neither a file nor an installed system (installed: {known})"


def _extended(file: YamlFile, seen: tuple[Path, ...]) -> dict[str, Any]:
    own = _with_numbers(file, [], file)
    if "extends" not in file:
        return own
    path = _find(file["extends"], file.path.parent)
    if path is None:
        raise file.error(["extends"], _no_such_system())
    if path.resolve() in seen:
        raise file.error(["extends"], "these systems extend one another in a circle")
    return _merged(_extended(read_yaml(path, "system"), (*seen, path.resolve())), own)


def _with_numbers(file: YamlFile, keys: list[str], section: dict[str, Any]) -> dict[str, Any]:
    found = dict(section)
    for key, value in section.items():
        place = [*keys, key]
        if isinstance(value, dict):
            found[key] = _with_numbers(file, place, value)
        elif key in _READERS:
            found[key] = _READERS[key](value, f"{file.path}:{file.line(place)}: {'.'.join(place)}")
    return found


def _merged(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    found = dict(base)
    for key, value in own.items():
        found[key] = _merged(base[key], value) if isinstance(value, dict) and key in base else value
    return found


def _network(file: YamlFile, name: str, figures: dict[str, Any]) -> Network:
    for key in _REQUIRED_OF_A_NETWORK:
        if key not in figures:
            raise file.error(["networks", name], f"the key {key!r} is missing; add it")
    for key in _ONLY_FOR_CLOS:
        if figures["shape"] != "clos" and key in file.get("networks", {}).get(name, {}):
            raise file.error(["networks", name, key], f"applies only to a clos, not to a {figures['shape']}")
    return Network(name, **figures)
