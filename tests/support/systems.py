"""Systems with round figures, so that a test can work its times out by hand."""

import json

from clt_core.builtin.timing.scenario import make_scenario


def write_system(folder, shape="mesh", network=(), **sections):
    """Links carry 10 bytes a ns and take 100 ns. Nothing else costs anything unless `sections` says so."""
    wires = {"shape": shape, "bandwidth": "10GB/s", "latency": "100ns", **dict(network)}
    path = folder / "round.yaml"
    path.write_text(json.dumps({"networks": {"net": wires}, **sections}))
    return path


def round_scenario(folder, shape="mesh", network=(), sections=(), **variations):
    return make_scenario(write_system(folder, shape, network, **dict(sections)), **variations)
