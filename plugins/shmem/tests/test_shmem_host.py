"""The profile, and what a user is told about a kernel's mistakes."""

import re
from pathlib import Path

import pytest
from shmem_scripts import ENTITY, SEND, STATE, STORE, Channel, is_clean, u32
from support.commands import clt
from support.queue_kernels import compiled, findings, write_case

import clt_core
from clt_core.plugin import InputError

SOURCE = Path(__file__).with_name("calls.cpp")
LINES = SOURCE.read_text().splitlines()
MISTAKES = re.findall(r"\w+", re.search(r"enum Mistake : uint32_t {(.*?)}", SOURCE.read_text(), re.DOTALL)[1])
REGIONS = {
    "input": {"size": 256, "init": "input"},
    "inbox": {"heap": "shmem", "size": 256},
    "signal": {"heap": "shmem", "size": 64, "init": "zeros"},
    "output": {"heap": "shmem", "size": 256},
}


def line(mark):
    return f"calls.cpp:{next(number for number, text in enumerate(LINES, 1) if text.endswith(f'// {mark}'))}"


@pytest.fixture
def shift(tmp_path):
    def check(mistake="NONE", regions=(), **keys):
        args = [0, *({"address": name} for name in REGIONS), MISTAKES.index(mistake)]
        keys = {"profile": "shmem/v1", "ranks": 3, "regions": REGIONS | dict(regions), "args": args, **keys}
        return clt_core.check(write_case(tmp_path, compiled(SOURCE, "c220"), **keys))

    return check


def advice(run, code):
    """With the folders taken out of the file names."""
    return [re.sub(r"\S*/", "", found.hint) for found in run.summary.diagnostics if found.code == code]


def test_the_kernel_with_no_mistake_is_clean(shift):
    assert is_clean(shift())


@pytest.mark.parametrize(
    ("mistake", "text"),
    [
        (
            "NO_QUIET",
            f"aclshmemx_signal_op at {line('signal')} does not wait for aclshmem_putmem_nbi at {line('second put')}. "
            "Call aclshmem_quiet between the two.",
        ),
        (
            "SCRATCH_REUSED",
            f"aclshmem_putmem_nbi at {line('first put')} may still be at work when aclshmem_putmem_nbi at "
            f"{line('second put')} starts. Call aclshmem_quiet between the two.",
        ),
        ("NO_WAIT", "Put a barrier, or a signal and its wait, between them."),
    ],
)
def test_the_advice_names_the_users_calls(shift, mistake, text):
    hints = advice(shift(mistake), "data_race")
    assert hints and all(text in hint for hint in hints)
    library = range(
        LINES.index("inline void aclshmem_quiet() { PipeBarrier<PIPE_ALL>(); }"), int(line("first put")[10:])
    )
    assert not any(int(number) in library for hint in hints for number in re.findall(r"calls.cpp:(\d+)", hint))


def test_an_overrun_is_found_by_the_allocations_name(shift):
    run = shift("OVERRUN")
    assert "'s inbox" in findings(run)["out_of_bounds"] and line("second put") in advice(run, "out_of_bounds")[0]


def test_a_symmetric_buffer_outside_the_heap(shift):
    run = shift(regions={"inbox": {"size": 256}})
    assert "`heap: shmem`" in advice(run, "unresolved_gm_owner")[0]


def test_a_core_barrier_needs_its_base_address(shift):
    assert set(findings(shift("BARRIER_FIRST"))) == {"cross_core_base_unset"}
    assert is_clean(shift("BARRIER_FIRST", parameters={"build_sets_ffts_base": True}))


def test_an_engine_that_the_host_has_not_set_up(shift):
    assert "add that engine" in findings(shift("ROCE"))["unreachable_peer"]
    (hint,) = advice(shift("SDMA"), "engine_not_enabled")
    assert hint.startswith("aclshmemx_sdma_probe at calls.cpp:") and "`engines`" in hint
    assert is_clean(shift("ROCE", parameters={"engines": "roce"}))


@pytest.mark.parametrize(
    ("ranks", "parameters", "text"),
    [
        (3, {}, None),
        (3, {"server_size": 2, "engines": "roce"}, None),
        (3, {"server_size": 2}, "names PE 2, but no engine reaches it from PE 0"),
        (2, {}, "names PE 2, but the job has only 2 PEs"),
    ],
)
def test_a_generic_call_that_finds_no_engine_is_not_dropped_in_silence(shift, ranks, parameters, text):
    run = shift("PE_2", ranks=ranks, parameters=parameters)
    assert text in findings(run)["unreachable_peer"] if text else is_clean(run)


def test_the_advice_for_a_barrier(shift):
    barrier = f"aclshmem_barrier_all at {line('barrier')}"
    (hint,) = advice(shift("BARRIER", idle="rank == 1"), "deadlock")
    assert hint.startswith(f"Every core of every PE in the team must call {barrier}")
    hint, *_ = advice(shift("BARRIER", parameters={"engines": "roce", "server_size": 1}), "unreachable_peer")
    assert hint.startswith(barrier) and "aclshmemx_roce_barrier" in hint


def test_a_barrier_with_cube_cores_runs_only_if_they_are_said_to_be_idle(shift):
    (hint,) = advice(shift("CUBES"), "not_implemented")
    assert "CLT_IDLE_CUBE_CORES" in hint
    assert is_clean(shift("CUBES", artifact=str(SOURCE), dialect="c220", compile={"define": ["CLT_IDLE_CUBE_CORES"]}))


def test_the_advice_for_two_cores_that_make_one_call(shift):
    (hint,) = advice(shift("ONE_PLACE", blocks=2), "data_race")
    assert hint.startswith(f"Two cores reach the same bytes through aclshmem_putmem_nbi at {line('own part')}")
    hints = advice(shift("ONE_QUEUE", blocks=2, parameters={"engines": "udma"}), "data_race")
    assert hints and all("Let one core make all UDMA calls" in hint for hint in hints)


@pytest.mark.parametrize("seed", [0, 3])
def test_a_barrier_whose_cores_all_keep_the_count_is_clean(tmp_path, seed):
    kernel = compiled(SOURCE.with_name("counting.cpp"), "c220")
    run = clt_core.check(write_case(tmp_path, kernel, profile="shmem/v1", ranks=1, blocks=3, launches=2), seed=seed)
    assert is_clean(run) and run.summary.timings.coverage == "all"


@pytest.mark.parametrize("peer", [1, 2])
@pytest.mark.parametrize("engine", ["store", "move", "sdma", "udma", "in_die"])
def test_only_roce_reaches_another_server(job, engine, peer):
    job = job("mte" if engine in ("store", "move") else engine, ranks=4, parameters={"server_size": 2})
    if engine in ("store", "move"):
        job.step(0, STORE if engine == "store" else SEND, job.address(peer, "words"), u32(1))
    elif engine == "sdma":
        Channel(job).copy(peer=peer)
    else:
        job.queue(0, peer).copy()
    assert set(findings(job.run())) == (set() if peer == 1 or engine == "in_die" else {"unreachable_peer"})


@pytest.mark.parametrize("engine", ["udma", "in_die"])
def test_a_pe_has_no_queue_to_itself(job, engine):
    job = job(engine)
    job.queue(0, 0).copy()
    assert "to itself" in findings(job.run())["unreachable_peer"]


def test_the_state_is_where_the_library_looks(job):
    teams = [{"id": 1, "start": start, "stride": 2, "size": "ranks // 2"} for start in (0, 1)]
    teams.append({"id": 7, "start": 3, "size": 1})
    job = job("sdma+roce", ranks=4, parameters={"server_size": 2}, protocols={"shmem": {"teams": teams}})
    for rank in range(4):
        assert job.read(rank, ENTITY + 4, "2I") == job.read(rank, STATE + 4, "2i") == (rank, 4)
        base, _, table = job.read(rank, STATE + 16, "3Q")
        for name in ("source", "words", "shmem_team_sync"):
            offset = job.address(rank, name) - base
            assert [each + offset for each in job.read(rank, table, "4Q")] == [job.address(p, name) for p in range(4)]
        assert job.read(rank, STATE + 80, "4B") == tuple(7 if peer // 2 == rank // 2 else 2 for peer in range(4))
        world, team, *_, last = job.read(rank, STATE + 16472, "8Q")
        assert job.read(rank, world, "5i") == (rank, 0, 1, 4, 0) and bool(last) == (rank == 3)
        assert job.read(rank, team, "5i") == (rank // 2, rank % 2, 2, 2, 1)
        assert job.read(rank, team + 88, "2i") == (rank % 2, rank % 2 + 2)
        assert job.read(rank, team + 65624 + 4 * (rank % 2 + 2), "i") == 1
        assert job.read(rank, STATE + 32896, "QI4xQI") == (0, 16384, 191 * 1024, 64)


def test_each_instance_has_a_state_and_pools_of_its_own(job):
    job = job("sdma", parameters={"instances": 3})
    states = [STATE + 2 * instance * 0x10000 for instance in range(3)]
    assert {job.read(1, state + 4, "2i") for state in states} == {(1, 2)}
    assert {job.read(1, state + 32968, "Q") for state in states} == {job.address(1, "shmem_sdma_workspace")}
    pools = [job.read(1, state + 32856, "4Q") for state in states]
    assert [last - first for first, last in zip(*pools[1:])] == [2048 * 2560, 2048 * 64, 48 * 6 * 64, 64]


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ({"protocols": {"shmem": {"teams": [{"id": 1, "size": 2, "stride": 3}]}}}, "includes PE 3"),
        ({"protocols": {"shmem": {"teams": [{"id": 1, "size": 2}] * 2}}}, "two teams"),
        ({"protocols": {"shmem": {"teams": [{"id": 1, "size": 2, "strid": 1}]}}}, "did you mean 'stride'"),
        ({"protocols": {"shmem": {"teams": [{"size": 2}]}}}, "'id' is missing"),
        ({"parameters": {"engines": "rdma"}}, "is not allowed here"),
        ({"parameters": {"engines": "roce", "queue_depth": 6}}, "power of two"),
        ({"regions": {"inbox": {"heap": "symmetric", "size": 256}}}, "write `heap: shmem`"),
    ],
)
def test_a_bad_case_is_refused(shift, keys, text):
    with pytest.raises(InputError, match=text):
        shift(**keys)


def test_init_starts_a_case_that_runs(tmp_path):
    (tmp_path / "kernel.ll").write_text(compiled(SOURCE, "c220"))
    case = tmp_path / "case.yaml"
    clt("init", tmp_path / "kernel.ll", "--out", case)
    text = (
        case.read_text().replace("size: FILL_IN, init: FILL_IN", "size: 256, init: zeros").replace("- FILL_IN", "- 0")
    )
    assert "profile: shmem/v1" in text and "engines: sdma+roce" in text
    case.write_text(text.replace("FILL_IN", "blank"))
    assert is_clean(clt_core.check(case))


def test_init_leaves_other_kernels_alone(tmp_path):
    (tmp_path / "kernel.ll").write_text(compiled(SOURCE.with_name("script.cpp"), "c220"))
    clt("init", tmp_path / "kernel.ll", "--out", tmp_path / "case.yaml")
    assert "shmem" not in (tmp_path / "case.yaml").read_text()
