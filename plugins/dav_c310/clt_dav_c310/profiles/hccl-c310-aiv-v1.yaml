# How HCCL (revision 09300b7) launches its 26-argument vector kernels on an Ascend 950, on a one-dimensional mesh.
# For another revision: copy this file, change `id`, edit it, and pass it with --profile.
version: 1
id: hccl-c310-aiv/v1
description: HCCL vector kernels on C310, 26 arguments and an info region
dialect: ascend-dav-c310-vec/v1

parameters:
  collective:
    choices: [allgather, allreduce, alltoall, reducescatter, broadcast]
  size:
    default: 4KiB
    min: 1
    description: bytes of one contribution (allgather), one share (alltoall, reducescatter) or the whole vector
  dtype:
    default: float32
    choices: [int8, int16, int32, int64, uint8, uint16, uint32, uint64, float16, float32, bfloat16,
              float8_e4m3, float8_e5m2, float8_e8m0, hifloat8]
  op: {default: sum, choices: [sum, max, min]}
  root: {default: 0, min: 0, max: ranks - 1}
  algorithm: {default: host_algorithm, choices: [oneshot, twoshot], description: of allreduce}
  in_place: {default: false, type: flag, description: the input and the output share a buffer}
  mode: {default: steady, choices: [first, steady], description: whether the communicator is new}
  first_tag: {default: 1 if mode == 'first' else 2, min: 1, max: 1000}
  buffer_size: {default: 200MiB, min: 1MiB, description: HCCL_BUFFSIZE}
  cores: {default: 56, min: 1, description: the most vector cores that the host may use}

derived:
  reduces: collective in ['allreduce', 'reducescatter']
  host_algorithm: "'oneshot' if size < (128KiB if ranks <= 8 else 512KiB) else 'twoshot'"
  kernel: algorithm if collective == 'allreduce' else collective
  input_size: ranks * size if collective in ['alltoall', 'reducescatter'] else size
  output_size: ranks * size if collective in ['allgather', 'alltoall'] else size
  sharing: collective if in_place or collective == 'broadcast' else 'none'

  # The host splits an operation that its CCL buffer cannot stage, and launches the pieces one after the other.
  copies_staged:
    match: kernel
    cases: {oneshot: ranks, twoshot: 4, reducescatter: 2 * ranks}
    otherwise: 1
  elements_staged: min(256MiB, align_down(buffer_size // copies_staged, 128)) // sizeof(dtype)
  largest_piece: (elements_staged // ranks if collective == 'alltoall' else elements_staged) * sizeof(dtype)
  piece_start: piece * largest_piece
  piece_size: min(largest_piece, size - piece_start)

  alltoall_cores: min(cores, 32) if ranks == 8 and piece_size >= 2MiB else cores
  host_blocks:
    match: kernel
    cases:
      allgather: cores
      oneshot: min(ranks + 1, cores)
      twoshot: align_down(cores, ranks + 1) if cores > ranks else cores
      alltoall: >
        ceil_div(ranks, ceil_div(ranks, cores)) if cores < ranks
        else ranks if piece_size <= 512KiB
        else align_down(alltoall_cores, ranks)
      reducescatter: min(cores, 2 * ranks) if size < 512KiB else cores
      broadcast: min(cores, ranks) if piece_size <= 512KiB and ranks <= 16 else cores
  symbol:
    match: kernel
    cases:
      allgather: all_gather
      oneshot: allreduce
      twoshot: allreduce_mesh1d_twoshot
      alltoall: alltoall
      reducescatter: reduce_scatter
      broadcast: broadcast
  c_type:
    match: dtype
    cases: {float16: half, float32: float, float8_e4m3: fp8_e4m3fn_t, float8_e5m2: fp8_e5m2_t, float8_e8m0: fp8_e8m0_t}
    otherwise: ${dtype}_t
  type_code:
    match: dtype
    cases: {int8: 0, int16: 1, int32: 2, float16: 3, float32: 4, int64: 5, uint64: 6, uint8: 7, uint16: 8, uint32: 9,
            bfloat16: 11, hifloat8: 14, float8_e4m3: 15, float8_e5m2: 16, float8_e8m0: 17}
  op_code: {match: op, cases: {sum: 0, max: 2, min: 3}}
  host_entry: aiv_${symbol}_${c_type}

entry: ${host_entry}
pieces: ceil_div(size, largest_piece)
blocks: host_blocks
max_ranks: 512

regions:
  input:
    match: sharing
    cases:
      allgather: {alias: output, offset: rank * size, size: size, init: input}
    otherwise: {size: input_size, init: input}
  output:
    match: sharing
    cases:
      none: {size: output_size}
      allgather: {size: output_size}
      reducescatter: {alias: input, offset: rank * size, size: size}
    otherwise: {alias: input}
  staging: {size: buffer_size}
  # Tables, flag banks, barrier slots and the staging of small operations.
  info:
    size: 65MiB
    init:
      - zeros
      - {at: 0, addresses: staging}
      - {at: 16KiB, addresses: info}
      - {at: 512KiB, fill: first_tag - 1, type: u32, size: 4} # the launch counter: kernels add one to get their tag

args:
  - {name: buffIn, pointer: address(info)}
  - {name: input, u64: address(input) + piece_start}
  - {name: output, u64: address(output) + piece_start}
  - {name: rank, u32: rank}
  - {name: sendRecvRemoteRank, u32: 0}
  - {name: rankSize, u32: ranks}
  - {name: xRankSize, u64: ranks}
  - {name: yRankSize, u64: 0}
  - {name: zRankSize, u64: 0}
  - {name: len, u64: piece_size / sizeof(dtype)}
  - {name: dataType, u32: type_code}
  - {name: reduceOp, u32: op_code if reduces else 0}
  - {name: root, u32: root if collective == 'broadcast' else 0}
  - {name: sliceId, u32: piece + 1}
  - name: inputSliceStride
    u64: size if collective in ['alltoall', 'reducescatter'] else 0
  - name: outputSliceStride
    u64: size if collective in ['allgather', 'alltoall'] else 0
  - {name: repeatNum, u64: 1}
  - {name: inputRepeatStride, u64: 0}
  - {name: outputRepeatStride, u64: 0}
  - {name: numBlocks, u32: blocks}
  - {name: isOpBase, bool: true}
  - {name: headCountMem, pointer: 0} # the kernels ignore the debug counters
  - {name: tailCountMem, pointer: 0}
  - {name: addOneMem, pointer: 0}
  - {name: counterMemSize, u32: 0}
  - {name: isEnableCounter, bool: false}

expect: {collective: collective, input: input, output: output, size: size, dtype: dtype, op: op, root: root}

refuse:
  - when: size % sizeof(dtype)
    reason: >
      a size of ${size} bytes is not a whole number of ${dtype};
      use a multiple of ${sizeof(dtype)}, or --dtype int8
  - when: reduces and dtype not in ['int8', 'int16', 'int32', 'int64', 'float16', 'float32', 'bfloat16']
    reason: HCCL has no ${collective} kernel for ${dtype}; use int8, int16, int32, int64, float16, float32 or bfloat16
  - when: in_place and collective == 'alltoall'
    reason: alltoall cannot run in place; set in_place to false

warn:
  - when: entry != host_entry and starts_with(entry, 'aiv_')
    reason: >
      The arguments are those of ${host_entry} (${collective} of ${dtype}), but the entry is ${entry}.
      Choose the element type with --dtype, which picks the entry too.
  - when: blocks != host_blocks
    reason: >
      With ${cores} cores the host launches ${host_blocks} blocks for this ${collective}, not ${blocks}.
      The kernel does not check the count, and may hang or follow pointers that were never set.
      To model a host with fewer cores, use --set cores=N.
  - when: collective == 'allreduce' and algorithm != host_algorithm
    reason: >
      On a one-dimensional mesh of ${ranks} ranks the host takes the one-shot allreduce below
      ${128 if ranks <= 8 else 512} KiB and the two-shot one from there up, so it would not launch ${algorithm}
      for ${size} bytes.
  - when: max(input_size, output_size) >= 8MiB * ranks
    reason: >
      From 8 MiB a rank (${8 * ranks} MiB in all) the host leaves the vector cores, unless it is told to use
      nothing else.
  - when: max(input_size, output_size) > 16 * buffer_size
    reason: The host never uses the vector cores for more than 16 times its CCL buffer.
  - when: ranks == 1
    reason: The host launches no kernel for a single rank.
