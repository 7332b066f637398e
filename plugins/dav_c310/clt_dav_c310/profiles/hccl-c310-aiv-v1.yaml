# How HCCL (revision 09300b7) launches its 26-argument vector kernels on an Ascend 950.
# For another revision: copy this file, change `id`, edit it, and pass it with --profile.
version: 1
id: hccl-c310-aiv/v1
extends: hccl-c310-host/v1
description: HCCL vector kernels on C310, 26 arguments and an info region
dialect: ascend-dav-c310-vec/v1

derived:
  symbol:
    match: kernel
    cases:
      allgather: all_gather
      oneshot: allreduce
      twoshot: allreduce_mesh1d_twoshot
      reducescatter: reduce_scatter
      sendrecv: "'send' if rank == root else 'recv'"
    otherwise: collective
  c_type:
    match: dtype
    cases: {float16: half, float32: float, float8_e4m3: fp8_e4m3fn_t, float8_e5m2: fp8_e5m2_t, float8_e8m0: fp8_e8m0_t}
    otherwise: ${dtype}_t
  host_entry: aiv_${symbol}_${c_type}

pieces: 1 if varies else ceil_div(size, largest_piece)

args:
  - {name: buffIn, pointer: address(info)}
  - {name: input, u64: address(input) + piece_start}
  - {name: output, u64: address(output) + piece_start}
  - {name: rank, u32: rank}
  - name: sendRecvRemoteRank
    u32: (peer if rank == root else root) if collective == 'sendrecv' else 0
  - {name: rankSize, u32: ranks}
  - {name: xRankSize, u64: ranks}
  - {name: yRankSize, u64: 0}
  - {name: zRankSize, u64: 0}
  - {name: len, u64: piece_size / dtype_size} # for alltoallv, the room that each peer has in the CCL buffer
  - {name: dataType, u32: type_code}
  - {name: reduceOp, u32: op_code if reduces else 0}
  - {name: root, u32: root if rooted else 0}
  - {name: sliceId, u32: piece + 1}
  - name: inputSliceStride
    u64: size if collective in ['alltoall', 'reducescatter', 'scatter'] else 0
  - name: outputSliceStride
    u64: size if collective in ['allgather', 'alltoall', 'reduce'] else 0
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
  - name: extraArgs
    when: varies
    size: 8KiB
    struct:
      - {name: sendCounts, at: 0, u64: "send_counts[rank]"}
      - {name: sendDispls, at: 2KiB, u64: "send_starts[rank]"}
      - {name: recvCounts, at: 4KiB, u64: "receive_counts[rank]"}
      - {name: recvDispls, at: 6KiB, u64: "receive_starts[rank]"}

warn:
  - when: max(input_size, output_size) >= 8MiB * ranks
    reason: >
      From 8 MiB a rank (${8 * ranks} MiB in all) the host leaves the vector cores, unless it is told to use
      nothing else.
  - when: max(input_size, output_size) > 16 * buffer_size
    reason: The host never uses the vector cores for more than 16 times its CCL buffer.
