import json
import os
import subprocess
import sys

import pytest
from support.queue_kernels import missing, traffic, validate

import clt_core
from clt_core.plugin import InputError

WORKLOAD = "hcomm-c220-alltoall-urma"
BASE = 0x12C0_0000_0000


def snapshot(ranks, size=200 << 20):
    """As in a real job, all ranks use the same numbers, one doorbell serves every queue, and index words are packed."""

    def peer(number):
        queue = {"number": 0x40 + number, "ring": BASE + (number << 21), "wqe_size": 64, "depth": 32768}
        queue |= {"head_address": BASE - 0x1000 + 16 * number, "tail_address": BASE - 0x1000 + 16 * number + 8}
        queue |= {"doorbell": BASE - 0x8000 + 0x230, "service_level": 4, "head": 32767 + number}
        kinds = ["local_input", "remote_input", "local_output", "remote_output"]
        memory = {
            kind: {"address": 0x1240_0000_0000 + (index // 2 << 30), "size": size, "key": 0x700 + index}
            for index, kind in enumerate(kinds)
        }
        return {"peer": number, "queues": [queue], **memory}

    rows = [{"rank": rank, "peers": [peer(n) for n in range(ranks) if n != rank]} for rank in range(ranks)]
    return json.loads(json.dumps({"version": 1, "ranks": rows}))


def run_with(document, folder, runner=clt_core.run, **overrides):
    path = folder / "job.json"
    path.write_text(json.dumps(document))
    return runner(WORKLOAD, settings={"hcomm.aiv_urma.rma": "snapshot", "hcomm.aiv_urma.file": str(path)}, **overrides)


def test_a_snapshot_gives_the_same_traffic_as_generated_tables(tmp_path):
    validate(snapshot(4), "rma_snapshot")
    run = run_with(snapshot(4), tmp_path, clt_core.check, launches=2)
    assert run.summary.ok and run.summary.collective.verdict == "proved"
    assert traffic(run) == traffic(clt_core.run(WORKLOAD, launches=2))
    assert "rma_snapshot_rebased" in {each.name for each in run.summary.assumptions}
    rings = [region for region in run.bound_case.regions if region.rank == 0 and region.address == BASE + (1 << 21)]
    assert len(rings) == 1


def test_a_snapshots_sizes_bound_the_requests(tmp_path):
    run = run_with(snapshot(2, size=1 << 20), tmp_path, ranks=2)
    assert missing(run) == {"missing_registration_evidence"}
    assert {row.role for row in run.summary.traffic} == {"control"}


def first_peer(document):
    return document["ranks"][0]["peers"][0]


@pytest.mark.parametrize(
    ("damage", "text"),
    [
        (lambda job: job.update(version=2), "version 2"),
        (lambda job: job["ranks"].pop(), "the case has 4"),
        (lambda job: first_peer(job).update(peer=0), "other ranks"),
        (lambda job: first_peer(job).update(peer=2), "at most once"),
        (lambda job: first_peer(job)["queues"][0].pop("ring"), "ring"),
        (lambda job: first_peer(job)["queues"][0].update(depth=100), "depth"),
        (lambda job: first_peer(job)["queues"][0].update(number=0x42), "same doorbell"),
        (lambda job: first_peer(job)["queues"][0].update(ring=BASE + (2 << 21) - 64), "overlap"),
        (lambda job: first_peer(job)["queues"].append(first_peer(job)["queues"][0]), "same number of queues"),
    ],
)
def test_a_bad_snapshot_is_refused_with_its_place(tmp_path, damage, text):
    document = snapshot(4)
    damage(document)
    with pytest.raises(InputError, match=text) as caught:
        run_with(document, tmp_path)
    assert "job.json" in str(caught.value)


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ({"dept": 4}, "unknown option 'dept'"),
        ({"depth": 3}, "power of two"),
        ({"depth": 65536}, "from 2 to 32768"),
        ({"initial_head": -1}, "initial_head"),
        ({"rma": "real"}, "rma: expected one of synthetic, snapshot"),
        ({"rma": "snapshot"}, "needs `file`"),
        ({"rma": "snapshot", "file": "absent.yaml"}, "absent.yaml"),
        ({"rma": "snapshot", "file": "job.yaml", "depth": 4}, "comes from the snapshot"),
        ({"file": "job.yaml"}, "only read with"),
        ({"input": "nowhere"}, "nowhere"),
        ({"input": ["send"]}, "input: expected the keys region"),
        ({"output": {"region": "receive", "offset": 4000, "size": 100}}, "does not fit"),
    ],
)
def test_bad_options_are_refused(post, options, text):
    with pytest.raises(InputError, match=text):
        post(**options)


def test_a_remote_address_is_resolved_in_the_peers_own_space(post):
    run = post(regions={"receive": {"size": 4096, "address": BASE}})
    (request,) = run.trace.requests
    assert (request.peer, request.region, request.remote_address) == (1, "receive", BASE)
    assert [each.rank for each in run.trace.final_ranges if each.region == "receive"] == [1]


def test_without_the_plugin_a_case_names_the_package(tmp_path):
    case = tmp_path / "case.yaml"
    artifact = clt_core.plugin.registry.installed().workloads[WORKLOAD].path.parent / "../kernels/alltoall_urma.ll.gz"
    keys = {"profile": "hcomm-c220-aiv/v1", "parameters": {"collective": "alltoall", "link": "urma"}}
    case.write_text(json.dumps({"artifact": str(artifact), "ranks": 2, **keys}))
    done = subprocess.run(
        [sys.executable, "-c", "from clt_core.cli.main import main; main()", "run", case],
        env={**os.environ, "CLT_DISABLE_PLUGINS": "clt-hcomm-urma"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and "clt-hcomm-urma" in done.stderr
