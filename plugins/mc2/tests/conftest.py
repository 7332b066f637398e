import json
from collections import Counter

import pytest


@pytest.fixture(scope="session")
def settings_for(tmp_path_factory):
    """The settings that run a workload on a table of expert ids."""
    folder = tmp_path_factory.mktemp("routings")

    def settings(table, experts, **more):
        path = folder / f"{len(list(folder.iterdir()))}.json"
        path.write_text(json.dumps(table))
        return {"routing": str(path), "experts": experts, "cores": 2, **more}

    return settings


@pytest.fixture(scope="session")
def traffic_of():
    """Requests and bytes, by sender, receiver and role."""

    def traffic(run):
        requests, moved = Counter(), Counter()
        for row in run.summary.traffic:
            requests[row.rank, row.peer, row.role] += row.requests
            moved[row.rank, row.peer, row.role] += row.bytes
        return {key: (requests[key], moved[key]) for key in requests}

    return traffic
