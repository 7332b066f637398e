"""Kernels written against the headers compute what the API promises."""

import math
import operator
import struct

import pytest

CHIPS = pytest.mark.parametrize("chip", ["c220", "c310"])
HELPERS = """
template <class T> GlobalTensor<T> At(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T *)address);
  return tensor;
}
template <class T> LocalTensor<T> Local(uint32_t address) { return {TPosition::VECCALC, address, 256}; }
template <class T> uint64_t Hash(uint64_t hash, const LocalTensor<T> &tensor, uint32_t count) {
  PipeBarrier<PIPE_ALL>();
  for (uint32_t i = 0; i < count; ++i) hash = hash * 1000003 + Detail::BitsOf(tensor.GetValue(i));
  return hash;
}
"""


def hashed(values, code):
    total = 0
    for value in values:
        total = (total * 1000003 + int.from_bytes(struct.pack(f"<{code}", value), "little")) % 2**64
    return total


def assert_clean(summary):
    assert (summary.status, [found.message for found in summary.diagnostics]) == ("complete", [])


@pytest.mark.parametrize(
    ("chip", "c_type", "code"),
    [
        ("c220", "int16_t", "h"),
        ("c220", "float", "f"),
        ("c310", "half", "e"),
        ("c310", "int64_t", "q"),
        *(
            pytest.param(*row, marks=pytest.mark.matrix)
            for row in [
                ("c220", "half", "e"),
                ("c220", "int32_t", "i"),
                ("c310", "int16_t", "h"),
                ("c310", "float", "f"),
            ]
        ),
    ],
)
def test_vector_arithmetic_stops_at_its_count(execute, chip, c_type, code):
    count = 131  # more than one register or repeat of any type, and not a whole block
    operations = {"Add": operator.add, "Sub": operator.sub, "Mul": operator.mul, "Max": max, "Min": min}
    with_scalar = {f"{name}s": function for name, function in operations.items() if name != "Sub"}
    steps = [f"{name}(c, a, b, {count})" for name in operations] + [f"{name}(c, a, 3, {count})" for name in with_scalar]
    body = f"""
      TPipe pipe;
      const auto a = Local<{c_type}>(0), b = Local<{c_type}>(2048), c = Local<{c_type}>(4096);
      for (int i = 0; i < {count}; ++i) a.SetValue(i, 2 * (i % 23) - 11), b.SetValue(i, 2 * (i % 7) - 3);
      Duplicate(c, 9, {count + 1});
      uint64_t hash = Hash(0, c, {count + 1});
      {"".join(f"{step}; hash = Hash(hash, c, {count + 1});" for step in steps)}
      return hash;"""
    pairs = [(2 * (i % 23) - 11, 2 * (i % 7) - 3) for i in range(count)]
    expected = [9] * (count + 1)
    for function in operations.values():
        expected += [*(function(a, b) for a, b in pairs), 9]
    for function in with_scalar.values():
        expected += [*(function(a, 3) for a, _ in pairs), 9]
    summary = execute(chip, body, prelude=HELPERS)
    assert_clean(summary)
    assert summary.returned == hashed(expected, code)


@CHIPS
def test_strided_padded_and_atomic_moves(execute, chip):
    body = """
      TPipe pipe;
      const auto ramp = Local<int32_t>(0), back = Local<int32_t>(1024);
      const auto global = At<int32_t>(output);
      for (int i = 0; i < 32; ++i) ramp.SetValue(i, 100 + i);
      PipeBarrier<PIPE_ALL>();
      DataCopy(global, ramp, {2, 1, 1, 2});
      PipeBarrier<PIPE_ALL>();
      SetAtomicAdd<int32_t>();
      DataCopyPad(global[1], ramp, DataCopyExtParams{2, 12, 0, 8, 0});
      SetAtomicNone();
      PipeBarrier<PIPE_ALL>();
      DataCopy(back, global, 32);
      DataCopyPad(back[32], global[24], DataCopyExtParams{2, 20, 4, 0, 0}, {true, 1, 2, -1});
      return Hash(0, back, 48);"""
    memory = [*range(100, 108), *[0] * 16, *range(116, 124), *[0] * 8]
    for to, start in ((1, 100), (6, 108)):
        memory[to : to + 3] = (old + start + i for i, old in enumerate(memory[to : to + 3]))
    padded = [-1, *memory[24:29], -1, -1, -1, *memory[30:35], -1, -1]
    summary = execute(chip, body, prelude=HELPERS, check=True)
    assert_clean(summary)
    assert summary.returned == hashed(memory[:32] + padded, "i")


PIPELINE = """
  TPipe pipe;
  TQue<QuePosition::VECIN, 2> loaded;
  TQue<QuePosition::VECOUT, 2> computed;
  pipe.InitBuffer(loaded, 2, 512);
  pipe.InitBuffer(computed, 2, 512);
  for (int step = 0; step < 9; ++step) {
    if (step < 8) {
      const auto next = loaded.AllocTensor<float>();
      DataCopy(next, At<float>(input)[step * 128], 128);
      loaded.EnQue(next);
    }
    if (step == 0) continue;
    const auto a = loaded.DeQue<float>(), b = computed.AllocTensor<float>();
    DataCopy(b, a, 128);
    computed.EnQue(b);
    loaded.FreeTensor(a);
    DataCopy(At<float>(output)[(step - 1) * 128], SOURCE, 128);
    computed.FreeTensor(b);
  }
  return 0;"""
COPIED = {"collective": "allgather", "input": "input", "output": "output", "size": 4096}


@CHIPS
@pytest.mark.parametrize("optimize", [0, 2])
def test_queues_alone_order_a_double_buffered_pipeline(execute, chip, optimize):
    body = PIPELINE.replace("SOURCE", "computed.DeQue<float>()")
    summary = execute(chip, body, prelude=HELPERS, check=True, optimize=optimize, expect=COPIED)
    assert_clean(summary)
    assert summary.collective.verdict == "proved"


@CHIPS
def test_a_store_before_its_deque_races(execute, chip):
    body = PIPELINE.replace("SOURCE, 128);", "b, 128); computed.DeQue<float>();")
    assert "data_race" in {found.code for found in execute(chip, body, prelude=HELPERS, check=True).diagnostics}


@CHIPS
@pytest.mark.parametrize("barrier", ["SyncAll()", "SyncAll(At<int32_t>(output + 2048), Local<int32_t>(2048))"])
def test_sync_all_orders_the_blocks(execute, chip, barrier):
    body = f"""
      TPipe pipe;
      const auto local = Local<int32_t>(0);
      uint64_t hash = 0;
      for (int round = 1; round <= 2; ++round) {{
        Duplicate(local, 10 * round + int(GetBlockIdx()), 8);
        PipeBarrier<PIPE_ALL>();
        DataCopy(At<int32_t>(output)[8 * GetBlockIdx()], local, 8);
        {barrier};
        DataCopy(local, At<int32_t>(output), 8 * GetBlockNum());
        hash = Hash(hash, local, 24);
        {barrier};
      }}
      return hash;"""
    summary = execute(chip, body, prelude=HELPERS, check=True, blocks=3)
    assert_clean(summary)
    assert summary.returned == hashed(
        [10 * turn + block for turn in (1, 2) for block in range(3) for _ in range(8)], "i"
    )


@CHIPS
def test_scalar_access_to_global_memory(execute, chip):
    body = """
      const auto words = At<uint32_t>(output);
      words.SetValue(1, 5);
      At<bfloat16_t>(output).SetValue(0, 1.0f + 3.0f / 256);
      DataCacheCleanAndInvalid<uint32_t, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(words);
      st_dev(ld_dev(words.GetPhyAddr(), 4) + 1, words.GetPhyAddr(), 64);
      return uint64_t{ReadGmByPassDCache(words.GetPhyAddr(16))} << 32 | words.GetValue(0);"""
    summary = execute(chip, body, prelude=HELPERS)
    assert_clean(summary)
    assert summary.returned == 6 << 32 | 0x3F82  # half way between 0x3F81 and 0x3F82 rounds to the even one


def test_c310_ignores_the_cache_hint_in_an_address(execute):
    body = """
      const auto hinted = At<int32_t>((GM_ADDR)(uint64_t(output) | uint64_t{4} << 60));
      AtomicAdd(hinted.GetPhyAddr(), 7);
      PipeBarrier<PIPE_ALL>();
      DataCopy(Local<int32_t>(0), hinted, 8);
      return Hash(0, Local<int32_t>(0), 1);"""
    summary = execute("c310", body, prelude=HELPERS)
    assert_clean(summary)
    assert summary.returned == 7


@pytest.mark.parametrize(
    "misuse",
    ["queue.DeQue<float>()", "queue.AllocTensor<float>(); queue.AllocTensor<float>()", "SetAtomicAdd<uint32_t>()"],
)
def test_misuse_stops_the_core(execute, misuse):
    summary = execute(
        "c220", f"TPipe pipe; TQue<TPosition::VECIN, 1> queue; pipe.InitBuffer(queue, 1, 32); {misuse}; return 0;"
    )
    assert (summary.status, summary.returned) == ("fault", None)


@CHIPS
def test_builtin_variables_and_tensors_laid_out_by_the_kernel(execute, chip):
    body = """
      LocalTensor<int32_t> local;
      local.address_.logicPos = static_cast<uint8_t>(TPosition::VECOUT);
      local.address_.bufferAddr = 64;
      local.SetValue(0, block_num * 10 + block_idx);
      DataCopyParams params{1, 1, 0, 0};
      params.srcGap = 2;
      const int block_idx = 500;
      return block_idx + 100 * params.srcStride + Local<int32_t>(0).GetValue(16);"""
    summary = execute(chip, body, prelude=HELPERS, blocks=3)
    assert_clean(summary)
    assert summary.returned == 730


def test_c220_casts(execute):
    modes = {
        "RINT": round,
        "FLOOR": math.floor,
        "CEIL": math.ceil,
        "TRUNC": math.trunc,
        "ROUND": lambda value: int(value + math.copysign(0.5, value)),
    }
    count = 150  # three repeats, which the narrow side covers in half as many blocks
    body = f"""
      TPipe pipe;
      const RoundMode modes[] = {{{", ".join(f"RoundMode::CAST_{mode}" for mode in modes)}}};
      const auto narrow = Local<half>(0);
      const auto wide = Local<float>(1024);
      const auto whole = Local<int32_t>(2048);
      for (int i = 0; i < {count}; ++i) wide.SetValue(i, (i - 70) / 4.0f);
      PipeBarrier<PIPE_ALL>();
      Cast(narrow, wide, RoundMode::CAST_NONE, {count});
      uint64_t hash = Hash(0, narrow, {count});
      Cast(wide, narrow, RoundMode::CAST_NONE, {count});
      PipeBarrier<PIPE_V>();
      for (const RoundMode mode : modes) Cast(whole, wide, mode, {count}), hash = Hash(hash, whole, {count});
      return hash;"""
    values = [(i - 70) / 4 for i in range(count)]
    half_bits = struct.unpack(f"<{count}H", struct.pack(f"<{count}e", *values))
    summary = execute("c220", body, prelude=HELPERS)
    assert_clean(summary)
    assert summary.returned == hashed([*half_bits, *(mode(value) for mode in modes.values() for value in values)], "i")


def test_c310_vector_work_reaches_the_top_of_the_local_buffer(execute):
    body = """
      TPipe pipe;
      TBuf<> low, top, untouched;
      pipe.InitBuffer(low, 256 * 1024 - 512);
      pipe.InitBuffer(top, 512);
      pipe.InitBuffer(untouched, 64 * 1024);
      const auto lanes = top.Get<int64_t>();
      Duplicate(lanes, 21, 64);
      Add(lanes, lanes, lanes, 64);
      return Hash(0, lanes[63], 1);"""
    summary = execute("c310", body, prelude=HELPERS)
    assert_clean(summary)
    assert summary.returned == 42


TWO_COUNTERS = """
  TPipe pipe;
  const auto word = Local<int32_t>(0);
  const auto peek = [&](GM_ADDR flag) {
    DataCopy(word, At<int32_t>(flag), 8);
    PipeBarrier<PIPE_ALL>();
    return uint64_t(word.GetValue(0));
  };
  if (block_idx > 0) {
    for (int count = 1; count <= 3; ++count) {
      word.SetValue(0, 100 + count);
      PipeBarrier<PIPE_ALL>();
      DataCopy(At<int32_t>(output + 32 * block_idx), word, 8);
      PipeBarrier<PIPE_ALL>();
    }
    return 0;
  }
  uint64_t done = 0;
  while (true) {
    if (done >= 3) break;
    const uint64_t first = peek(output + 32), second = peek(output + 64);
    if (first <= 100 || second <= 100) continue;
    const uint64_t ready = first <= second ? first - 100 : second - 100;
    if (done >= ready) continue;
    done = ready;
  }
  return done;"""


@pytest.mark.parametrize("optimize", [0, 2])
def test_every_read_of_two_progress_counters_is_a_wait(execute, optimize):
    summary = execute("c220", TWO_COUNTERS, prelude=HELPERS, check=True, optimize=optimize, blocks=3)
    assert_clean(summary)
    assert summary.returned == 3
    assert summary.actions["notify_wait"] >= 2
    assert summary.moved_bytes["gm_to_local"] == 32 * summary.actions["notify_wait"]


@pytest.mark.parametrize("chip", ["c220", "c310"])
def test_a_pad_count_takes_the_value_that_was_set_and_a_sum_is_kept(execute, chip):
    body = """
    InitSocState();
    GlobalTensor<float> from;
    from.SetGlobalBuffer((__gm__ float *)input);
    LocalTensor<float> row(TPosition::VECIN, 0, 8), sum(TPosition::VECIN, 32, 8), scratch(TPosition::VECIN, 64, 64);
    SetPadValue(100.0f);
    DataCopyPad(row, from, DataCopyExtParams{1, 20, 0, 0, 0}, DataCopyPadExtParams<float>{false, 0, 3, 0});
    PipeBarrier<PIPE_ALL>();
    ReduceSum(sum, row, scratch, 8);
    return GetReduceRepeatSumSpr<float>();"""
    regions = {"input": {"init": {"f32": [1, 2, 3, 4, 5]}}, "output": {"size": 32}}
    assert execute(chip, body, regions=regions).returned == 15 + 300
