"""The system, network and memory files with which ASTRA-sim runs a Chakra export."""

from __future__ import annotations

import json

from clt_core.builtin.export.local_work import UniformNetwork

_GIB_IN_GB = 2**30 / 10**9  # its "GB/s" are GiB/s


def configuration(network: UniformNetwork, ranks: int, as_collective: bool) -> dict[str, str]:
    # With more splits than one, no rank of a custom collective ever finishes.
    system: dict[str, object] = {"scheduling-policy": "FIFO", "preferred-dataset-splits": 1, "local-mem-bw": 1600}
    if as_collective:
        system["all-reduce-implementation-custom"] = ["trace"]
    lines = [
        f"topology: [ {'FullyConnected' if network.is_mesh else 'Switch'} ]",
        f"npus_count: [ {ranks} ]",
        f"bandwidth: [ {network.bandwidth / _GIB_IN_GB:.6f} ]  # GiB/s",
        f"latency: [ {network.latency:.3f} ]  # ns",
    ]
    return {
        "astra_system.json": json.dumps(system, indent=2) + "\n",
        "astra_network.yml": "\n".join(lines) + "\n",
        "astra_memory.json": json.dumps({"memory-type": "NO_MEMORY_EXPANSION"}) + "\n",
    }


def command(as_collective: bool) -> str:
    return (
        f"AstraSim_Analytical_Congestion_Aware --workload-configuration={'collective' if as_collective else 'trace'} "
        "--system-configuration=astra_system.json --network-configuration=astra_network.yml "
        "--remote-memory-configuration=astra_memory.json"
    )
