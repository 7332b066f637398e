"""Pools, in-place queues, flags between blocks, compact moves and the C API, by the bytes that they leave."""

import json

import numpy as np
import pytest

import clt_core

WORDS = np.arange(1, 65, dtype=np.int32)


@pytest.fixture
def output_of(tmp_path):
    """Checks a kernel whose `from` holds WORDS, and returns the 64 words of `to`, which start as zeros."""

    def output_of(chip, body, blocks=1):
        WORDS.tofile(tmp_path / "words.bin")
        (tmp_path / "k.cpp").write_text(
            '#include "c_api/asc_simd.h"\nusing namespace AscendC;\n'
            "__global__ void k(__gm__ int32_t *input, __gm__ int32_t *output, __gm__ int32_t *spare) {\n"
            "GlobalTensor<int32_t> from, to, flags;\n"
            "from.SetGlobalBuffer(input); to.SetGlobalBuffer(output); flags.SetGlobalBuffer(spare);\n"
            f"{body}\n}}"
        )
        zeros = {"size": 256, "init": "zeros"}
        regions = {"input": {"init": {"file": "words.bin"}}, "output": zeros, "spare": zeros}
        case = {"artifact": "k.cpp", "dialect": chip, "ranks": 1, "blocks": blocks, "regions": regions}
        (tmp_path / "case.yaml").write_text(json.dumps({**case, "args": [{"address": name} for name in regions]}))
        run = clt_core.check(tmp_path / "case.yaml")
        assert [found.message for found in run.summary.diagnostics] == []
        return run.array("output", "int32").tolist()

    return output_of


@pytest.mark.parametrize("chip", ["c220", "c310"])
def test_two_pools_share_their_bytes_in_turn(output_of, chip):
    body = """
    TPipe pipe;
    TBufPool<TPosition::VECCALC> pools[2];
    pipe.InitBufPool(pools[0], 128);
    pipe.InitBufPool(pools[1], 128, pools[0]);
    for (int half = 0; half < 2; ++half) {
      TQueBind<TPosition::VECIN, TPosition::VECOUT, 0> queue;
      pools[half].InitBuffer(queue, 1, 128);
      LocalTensor<int32_t> tile;
      queue.AllocTensor(tile);
      assert(tile.GetPhyAddr() == 0);
      DataCopy(tile, from[32 * half], 32);
      queue.EnQue(tile);
      queue.DeQue(tile);
      DataCopy(to[32 - 32 * half], tile, 32);
      queue.FreeTensor(tile);
      pools[half].Reset();
    }"""
    assert output_of(chip, body) == np.roll(WORDS, 32).tolist()


def test_tensors_have_operators(output_of):
    body = """
    TPipe pipe;
    LocalTensor<int32_t> a(TPosition::VECIN, 0, 16), b(TPosition::VECIN, 64, 16), c(TPosition::VECOUT, 128, 16);
    DataCopy(a, from, 32);
    PipeBarrier<PIPE_ALL>();
    c = b - a;
    PipeBarrier<PIPE_V>();
    c = c * a;
    PipeBarrier<PIPE_ALL>();
    DataCopy(to, c, 16);"""
    assert output_of("c220", body) == [*(16 * WORDS[:16])] + [0] * 48


def test_blocks_take_turns(output_of):
    body = """
    TPipe pipe;
    LocalMemAllocator<> local;
    const auto tile = local.Alloc<int32_t, 8>(), flag = local.Alloc<int32_t>(8);
    InitDetermineComputeWorkspace(flags, flag);
    WaitPreBlock(flags, flag);
    DataCopy(tile, block_idx == 0 ? from : to[8 * (block_idx - 1)], 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(to[8 * block_idx], tile, 8);
    NotifyNextBlock(flags, flag);"""
    assert output_of("c220", body, blocks=3) == [*WORDS[:8]] * 3 + [0] * 40


def test_a_compact_move_leaves_no_gap_between_bursts(output_of):
    body = """
    TPipe pipe;
    const LocalTensor<int32_t> tile(TPosition::VECIN, 0, 64);
    DataCopyPad<int32_t, PaddingMode::Compact>(tile, from, DataCopyExtParams{4, 12, 8, 0, 0}, {});
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(to, tile, DataCopyExtParams{1, 48, 0, 0, 0});"""
    assert output_of("c310", body) == [*WORDS[:20].reshape(4, 5)[:, :3].ravel()] + [0] * 52


@pytest.mark.parametrize(
    ("chip", "work", "factor"),
    [
        ("c220", "asc_copy_gm2ub_sync(a, input, 4, 1, 1, 0); asc_add_sync(b, a, a, 32);", 2),
        ("c310", "asc_copy_gm2ub_sync(a, input, 4, 32, 64, 32); asc_copy_ub2ub_sync(b, a, 128);", 1),
    ],
)
def test_the_c_api_takes_gaps_on_one_chip_and_strides_on_the_other(output_of, chip, work, factor):
    body = f"asc_init(); __ubuf__ int32_t a[32], b[32]; {work} asc_copy_ub2gm_align(output, b, 124);"
    assert output_of(chip, body) == [*(factor * WORDS.reshape(4, 16)[:, :8]).ravel()[:31]] + [0] * 33
