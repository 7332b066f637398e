"""The bundled profiles, against the host libraries' documented choices."""

import json
import shutil

import pytest
from support.cases import arguments, bind_workload, region, unpack

from clt_core.binding.bind import Overrides, bind
from clt_core.binding.profile_copy import whole_profile
from clt_core.binding.spec import load_spec
from clt_core.errors import InputError
from clt_core.ir.bound_case import Buffer, Expectation
from clt_core.plugin import Workload, hookimpl
from clt_core.plugin.registry import Registry, installed

KiB, MiB = 1 << 10, 1 << 20
GATHER220, REDUCE220, ALL220 = (f"hcomm-c220-{name}-ldst" for name in ("allgather", "allreduce", "alltoall"))
GATHER, ONESHOT, TWOSHOT, ALL, SUPER = (
    f"hccl-c310-{name}"
    for name in ("allgather", "allreduce-oneshot", "allreduce-twoshot", "alltoall", "alltoall-superkernel")
)
URMA = {"link": "urma"}


def addresses(case, name):
    return [region(case, name, rank).peer_address for rank in range(case.ranks)]


@pytest.mark.parametrize(
    ("workload", "ranks", "size", "blocks"),
    [
        (GATHER220, 8, 700 * KiB, 8),
        (GATHER220, 8, 700 * KiB + 4, 9),
        (REDUCE220, 8, 16 * MiB - 4, 8),
        (REDUCE220, 8, 16 * MiB, 16),
        (ALL220, 3, 512 * KiB - 4, 3),
        (GATHER, 2, 4, 56),
        (ONESHOT, 8, 128 * KiB - 4, 9),
        (ONESHOT, 64, 512 * KiB - 4, 56),
        (TWOSHOT, 8, 128 * KiB, 54),
        (TWOSHOT, 16, 512 * KiB, 51),
        (TWOSHOT, 56, MiB, 56),
        (ALL, 3, 512 * KiB, 3),
        (ALL, 3, 512 * KiB + 4, 54),
        (ALL, 8, 2 * MiB - 4, 56),
        (ALL, 8, 2 * MiB, 32),
        (ALL, 64, 4, 32),
        (ALL, 512, 4, 52),
        (SUPER, 16, MiB, 48),
    ],
)
def test_block_counts_are_the_hosts_and_draw_no_warning(workload, ranks, size, blocks):
    case = bind_workload(workload, ranks=ranks, size=size)
    assert (case.launches[0].ranks[-1].blocks, case.diagnostics) == (blocks, ())


@pytest.mark.parametrize(
    ("size", "staging", "bytes_"), [(64, "small_staging", 36 * MiB), (16 * MiB, "ccl_in", 200 * MiB)]
)
def test_c220_arguments(size, staging, bytes_):
    case = bind_workload(REDUCE220, {"op": "MAX"}, ranks=3, size=size, dtype="half")
    blocks = case.launches[0].ranks[2].blocks
    assert case.launches[0].ranks[2].entry == "aiv_all_reduce_half"
    assert arguments(case, rank=2) == [
        *addresses(case, staging), *[0] * 13, *addresses(case, "flags"), *[0] * 13,
        addresses(case, "input")[2], addresses(case, "output")[2], 2, 3, size // 2,
        3, 2, 0, 2, blocks, 1, bytes_, 0xFFFF_FFFF, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0,
    ]  # fmt: skip
    assert (region(case, staging).size, region(case, "flags").size) == (bytes_, 4 * MiB)
    assert case.launches[0].expect == Expectation("allreduce", size, "float16", "max")


@pytest.mark.parametrize(
    ("settings", "tags"), [({}, [2, 3, 4]), ({"mode": "first"}, [1, 2, 3]), ({"first_tag": 999}, [999, 1000, 1])]
)
def test_c220_tags(settings, tags):
    case = bind_workload(GATHER220, settings, launches=3)
    assert [arguments(case, launch=number)[40] for number in (1, 2, 3)] == tags


def test_c220_queue_path():
    case = bind_workload(ALL220, URMA, ranks=4)
    given = arguments(case, rank=1)
    table = region(case, "buffer_table", 1)
    assert (given[17], given[41], given[44], given[46]) == (table.address, 2, 0, 2)
    assert given[54] == region(case, "rma_info", 1).address
    interleaved = [each for pair in zip(addresses(case, "ccl_in"), addresses(case, "ccl_out")) for each in pair]
    assert unpack(table.init, "128Q") == interleaved + [0] * 120
    assert [protocol.recognizer for protocol in case.protocols] == ["hcomm_c220_urma_v1"]
    assert arguments(bind_workload(ALL220, URMA, ranks=3))[46] == 1


@pytest.mark.parametrize(("mode", "counter"), [("first", 0), ("steady", 1)])
def test_c310_arguments_and_info_region(mode, counter):
    case = bind_workload(GATHER, {"mode": mode}, ranks=3, size=1004, dtype="bf16")
    info = region(case, "info", 1)
    assert case.launches[0].ranks[1].entry == "aiv_all_gather_bfloat16_t"
    assert arguments(case, rank=1) == [
        info.address, addresses(case, "input")[1], addresses(case, "output")[1], 1, 0, 3, 3, 0, 0, 502,
        11, 0, 0, 1, 0, 1004, 1, 0, 0, 56, 1, 0, 0, 0, 0, 0,
    ]  # fmt: skip
    assert info.size == 65 * MiB
    assert unpack(info.init, "4Q") == [*addresses(case, "staging"), 0]
    assert unpack(info.init, "4Q", 16 * KiB) == [*addresses(case, "info"), 0]
    assert unpack(info.init, "2I", 512 * KiB) == [counter, 0]
    assert all(part.offset < 512 * KiB for part in info.init if part.kind == "bytes"), "kernels update the counter"


def test_c310_host_splits_what_its_buffer_cannot_stage():
    case = bind_workload(ALL, {"buffer_size": "1MiB"}, ranks=2, size=MiB + 8, launches=2)
    source = region(case, "input").address
    pieces = [arguments(case, launch=number) for number in range(1, 7)]
    assert [(piece[1] - source, piece[9] * 4, piece[13]) for piece in pieces] == [
        (0, 512 * KiB, 1),
        (512 * KiB, 512 * KiB, 2),
        (MiB, 8, 3),
    ] * 2
    assert {(piece[14], piece[15]) for piece in pieces} == {(MiB + 8, MiB + 8)}
    assert [bool(launch.expect) for launch in case.launches] == [False, False, True] * 2
    assert [len(launch.ranks[0].host_writes) for launch in case.launches] == [0, 0, 0, 1, 0, 0]


def test_superkernel_table_and_argument_block():
    case = bind_workload(SUPER, {"mode": "first", "args_offset": 2}, ranks=3, size=100, dtype="int16", launches=2)
    info, source, result, block = (addresses(case, name)[1] for name in ("info", "input", "output", "argument_block"))
    launch = case.launches[0].ranks[1]
    assert (launch.entry, arguments(case, 1)) == ("sk_alltoall_mesh_1d_int16", [2])
    assert launch.parameter_table == region(case, "slots", 1).address
    assert unpack(region(case, "slots", 1).init, "3Q", 16) == [block, source, result]
    fields = [info, 1, 3, 50, 1, 2, 0, 3, 0, 1, 0, 0, 1, 0, 0, source, result, 200 * MiB]
    assert unpack(region(case, "argument_block", 1).init, "18Q") == fields
    again = [write.segment for write in case.launches[1].ranks[1].host_writes if write.region == "argument_block"]
    assert unpack(again, "18Q") == [*fields[:9], 0, *fields[10:]]
    assert case.undefined_fill == 0


COPIED = "int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 bfloat16"
REDUCED = "int8 int16 int32 float16 float32 bfloat16"
TYPES = {
    **dict.fromkeys([GATHER220, ALL220], f"{COPIED} float64"),
    **dict.fromkeys([GATHER, ALL], f"{COPIED} float8_e4m3 float8_e5m2 float8_e8m0 hifloat8"),
    **dict.fromkeys([ONESHOT, TWOSHOT], f"{REDUCED} int64"),
    REDUCE220: REDUCED,
    SUPER: COPIED,
}


@pytest.mark.parametrize("workload", TYPES)
def test_every_type_has_its_own_entry(workload):
    types = TYPES[workload].split()
    assert len({bind_workload(workload, dtype=name, ranks=2).launches[0].ranks[0].entry for name in types}) == len(
        types
    )


@pytest.mark.parametrize(
    ("workload", "overrides", "reason"),
    [
        (ALL220, {"size": "512KiB"}, "returns without moving anything"),
        (GATHER220, {"blocks": 7}, "launches 4 blocks for this allgather, not 7"),
        (ALL220, {"settings": URMA, "size": "2MiB"}, "only up to 4 MiB"),
        (ALL220, {"settings": {**URMA, "servers": 3}}, "3 does not divide 4 ranks"),
        (GATHER, {"entry": "aiv_all_gather_half"}, "those of aiv_all_gather_float"),
        (ONESHOT, {"size": "128KiB"}, "would not launch oneshot"),
        (TWOSHOT, {"ranks": 9, "size": "256KiB"}, "would not launch twoshot"),
        (GATHER, {"size": "8MiB"}, "leaves the vector cores"),
        (SUPER, {"ranks": 64}, "32 blocks for 64 ranks it hangs"),
    ],
)
def test_a_launch_that_the_host_would_not_make_is_bound_with_a_warning(workload, overrides, reason):
    (warning,) = bind_workload(workload, **overrides).diagnostics
    assert (warning.code, warning.severity) == ("unusual_launch", "warning")
    assert reason in warning.message


@pytest.mark.parametrize(
    ("workload", "overrides", "message"),
    [
        (GATHER220, {"ranks": 17}, "use 1 to 16"),
        (ALL220, {"ranks": 65, "settings": URMA}, "use 1 to 64"),
        (GATHER, {"ranks": 513}, "use 1 to 512"),
        (GATHER, {"size": 1001}, "not a whole number of float32"),
        (GATHER, {"size": 0}, "--size 0: must be at least 1"),
        (GATHER, {"dtype": "float64"}, "--dtype float64: 'float64' is not allowed here"),
        (REDUCE220, {"dtype": "int64"}, "no allreduce kernel for int64"),
        (GATHER, {"settings": {"op": "max"}}, "would change nothing"),
        (ALL220, {"settings": {"servers": 2}}, "would change nothing"),
        (GATHER, {"settings": {"mode": "frist"}}, r"did you mean 'first'\?"),
        (
            SUPER,
            {"profile": "hccl-c310-aiv/v1", "entry": "sk_alltoall_mesh_1d_int8"},
            r"(?s)takes 1 arguments, but the profile hccl-c310-aiv/v1 passes 26.*0  i64.*pointer buffIn.*isEnable",
        ),
    ],
)
def test_refusals(workload, overrides, message):
    with pytest.raises(InputError, match=message):
        bind_workload(workload, **overrides)


def test_a_sequence_links_the_references_and_shares_one_communicator(tmp_path):
    (tmp_path / "case.yaml").write_text(f"""\
profile: hcomm-c220-aiv/v1
ranks: 2
launches:
  - {{artifact: {{workload: {GATHER220}}}, parameters: {{collective: allgather, in_place: true}}, size: 1MiB}}
  - {{artifact: {{workload: {ALL220}}}, parameters: {{collective: alltoall}}, size: 100, dtype: int8}}
""")
    binding = bind(tmp_path, Overrides(), installed())
    case = binding.case
    assert binding.kernel.entries == ("aiv_all_gather_float", "aiv_all_to_all_int8_t")
    assert binding.kernel.artifact.origin == "reference"
    first, second = arguments(case, 1, 1), arguments(case, 1, 2)
    assert (first[40], second[40], first[16:32]) == (2, 3, second[16:32])
    assert [launch.ranks[1].input for launch in case.launches] == [Buffer("output", MiB), Buffer("input")]


def test_an_artifact_for_another_chip_is_named_as_that():
    kernel = installed().workloads[ALL220].path.parent.parent / "kernels/alltoall.ll.gz"
    with pytest.raises(InputError, match="target-cpu 'dav-c220-vec', which needs the dialect"):
        bind_workload(ALL, artifact=kernel)


def test_a_misspelt_parameter_of_a_profile_is_refused(tmp_path):
    (tmp_path / "case.yaml").write_text("profile: hccl-c310-aiv/v1\nparameters:\n  mdoe: first")
    with pytest.raises(InputError, match=r"case.yaml:3: .* did you mean 'mode'\?"):
        bind(tmp_path, Overrides(), installed())


def test_an_edited_copy_of_a_profile_is_used(tmp_path):
    text = whole_profile(load_spec(GATHER, None, installed())).decode()
    (tmp_path / "next.yaml").write_text(text.replace("65MiB", "70MiB"), "utf-16")
    case = bind_workload(GATHER, profile=tmp_path / "next.yaml")
    assert (region(case, "info").size, case.profile) == (70 * MiB, "hccl-c310-aiv/v1 (next.yaml)")


@pytest.mark.parametrize("workload", [GATHER, "hcomm-c220-alltoallv-ldst", "hccl-c310-alltoall-superkernel"])
def test_a_profile_copied_with_its_bases_binds_alike(tmp_path, workload):
    (tmp_path / "copy.yaml").write_bytes(whole_profile(load_spec(workload, None, installed())))
    copied, original = bind_workload(workload, profile=tmp_path / "copy.yaml"), bind_workload(workload)
    assert "extends" not in (tmp_path / "copy.yaml").read_text()
    assert (copied.regions, copied.launches) == (original.regions, original.launches)


def test_only_a_bundled_file_that_matches_its_manifest_is_a_reference(tmp_path):
    package = installed().workloads[SUPER].path.parent.parent
    for folder in ("kernels", "workloads"):
        shutil.copytree(package / folder, tmp_path / folder)
    case, kernel = tmp_path / f"workloads/{SUPER}.yaml", tmp_path / "kernels/alltoall_superkernel.ll.gz"

    class Copy:
        @hookimpl
        def clt_workloads(self):
            return [Workload("copy", case)]

    def origin(target, **overrides):
        return bind(target, Overrides(**overrides), Registry([Copy()])).kernel.artifact.origin

    assert (origin("copy"), origin("copy", artifact=kernel), origin(case)) == ("reference", "user", "user")
    (tmp_path / "kernels/manifest.json").write_text(json.dumps({kernel.name: {"sha256": "0" * 64}}))
    with pytest.raises(InputError, match="SHA-256 differs"):
        origin("copy")
