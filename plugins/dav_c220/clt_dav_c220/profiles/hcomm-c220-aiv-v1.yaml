# How HCOMM (revision 8958adb) launches its 55-argument vector kernels on an Ascend 910B, one operator at a time.
# For another revision: copy this file, change `id`, edit it, and pass it with --profile.
version: 1
id: hcomm-c220-aiv/v1
description: HCOMM vector kernels on C220, 55 arguments
dialect: ascend-dav-c220-vec/v1

parameters:
  collective:
    choices: [allgather, allreduce, alltoall, reducescatter, broadcast]
  size:
    default: 4KiB
    min: 1
    description: bytes of one contribution (allgather), one share (alltoall, reducescatter) or the whole vector
  dtype:
    default: float32
    choices: [int8, int16, int32, int64, uint8, uint16, uint32, uint64, float16, float32, float64, bfloat16]
  op: {default: sum, choices: [sum, max, min]}
  root: {default: 0, min: 0, max: ranks - 1}
  in_place: {default: false, type: flag, description: the input and the output share a buffer}
  mode: {default: steady, choices: [first, steady], description: whether the communicator is new}
  first_tag: {default: 1 if mode == 'first' else 2, min: 1, max: 1000, description: tag 1 clears the flags first}
  link: {default: ldst, choices: [ldst, urma], description: loads and stores within a server or queues across servers}
  servers: {default: 1 if ranks % 2 else 2, min: 1, description: with link urma}
  buffer_size: {default: 200MiB, min: 1MiB, description: HCCL_BUFFSIZE}
  cores: {default: 48, min: 1, description: the most vector cores that the host may use}

derived:
  queued: link == 'urma'
  reduces: collective in ['allreduce', 'reducescatter']
  tag: (first_tag + operation - 2) % 1000 + 1
  input_size: ranks * size if collective in ['alltoall', 'reducescatter'] else size
  output_size: ranks * size if collective in ['allgather', 'alltoall'] else size
  sharing: collective if in_place or collective == 'broadcast' else 'none'
  # Small operations stage through a buffer of their own, big ones through the general CCL buffer.
  big:
    match: collective
    cases:
      allgather: size > 700KiB
      allreduce: size >= 16MiB
      alltoall: false
      reducescatter: size > 2MiB
      broadcast: true
  staging: "'ccl_in' if big or queued else 'small_staging'"
  host_blocks:
    match: collective
    cases:
      allgather: ranks + 1 if big else ranks
      allreduce: 2 * ranks if big else ranks
      alltoall: servers if queued else ranks
      reducescatter: 2 * ranks if big else ranks
      broadcast: ranks
  symbol:
    match: collective
    cases:
      allgather: all_gather
      allreduce: all_reduce
      alltoall: all_to_all
      reducescatter: reduce_scatter
      broadcast: broadcast
  c_type:
    match: dtype
    cases: {float16: half, float32: float, float64: double}
    otherwise: ${dtype}_t
  type_code:
    match: dtype
    cases: {int8: 0, int16: 1, int32: 2, float16: 3, float32: 4, int64: 5, uint64: 6, uint8: 7, uint16: 8, uint32: 9,
            float64: 10, bfloat16: 11}
  op_code: {match: op, cases: {sum: 0, max: 2, min: 3}}
  host_entry: aiv_${symbol}_${c_type}

entry: ${host_entry}
blocks: host_blocks
max_ranks: 64 if queued else 16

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
  small_staging: {size: 36MiB, when: not queued}
  flags: {size: 4MiB, init: zeros, when: not queued}
  ccl_in: {size: buffer_size}
  # On the queue path, flags lie in the first 2 MiB of this buffer, and data after them.
  ccl_out: {size: buffer_size, init: {zeros: 2MiB}, when: queued}
  # The kernel loads all 128 entries, however many ranks there are.
  buffer_table:
    when: queued
    size: 1024
    init:
      - zeros
      - {count: ranks, struct: [{address: ccl_in, rank: index}, {address: ccl_out, rank: index}]}

protocols:
  hcomm.aiv_urma: {when: queued, rma: synthetic, input: ccl_in, output: ccl_out}

args:
  - name: buffIn
    count: 16
    pointer: address(staging, index) if index < ranks and not queued else 0
  - name: buffOut # the flag buffers, despite the name
    count: 16
    pointer:
      match: link
      cases:
        ldst: address(flags, index) if index < ranks else 0
        urma: address(buffer_table) if index == 1 else 0
  - {name: input, pointer: address(input)}
  - {name: output, pointer: address(output)}
  - {name: rank, u32: rank}
  - {name: rankSize, u32: ranks}
  - {name: len, u64: size / sizeof(dtype)}
  - {name: dataType, u32: type_code}
  - {name: reduceOp, u32: op_code if reduces else 0}
  - {name: root, u32: root if collective == 'broadcast' else 0}
  - {name: tag, i32: tag}
  - {name: numBlocks, u32: blocks}
  - {name: isOpBase, bool: true}
  - {name: bufferSize, u64: buffer_size if staging == 'ccl_in' else 36MiB}
  - {name: aivRdmaStep, i32: 0 if queued else -1}
  - {name: useAivRdmaSmall, bool: false}
  - {name: serverNum, i32: servers if queued else 1}
  - {name: devType, u32: 2} # 910B
  - {name: headCountMem, pointer: 0} # zeros switch the debug counters off
  - {name: tailCountMem, pointer: 0}
  - {name: addOneMem, pointer: 0}
  - {name: counterMemSize, u32: 0}
  - {name: isEnableCounter, bool: false}
  - {name: deterministic, u32: 0}
  - {name: rmaInfo, u64: address(rma_info) if queued else 0}

expect: {collective: collective, input: input, output: output, size: size, dtype: dtype, op: op, root: root}

refuse:
  - when: size % sizeof(dtype)
    reason: >
      a size of ${size} bytes is not a whole number of ${dtype};
      use a multiple of ${sizeof(dtype)}, or --dtype int8
  - when: reduces and dtype not in ['int8', 'int16', 'int32', 'float16', 'float32', 'bfloat16']
    reason: HCOMM has no ${collective} kernel for ${dtype}; use int8, int16, int32, float16, float32 or bfloat16
  - when: queued and collective != 'alltoall'
    reason: only alltoall has a queue path in this ABI; use link ldst for ${collective}
  - when: in_place and collective == 'alltoall'
    reason: alltoall cannot run in place; set in_place to false
  - when: queued and 2MiB + ranks * size > buffer_size
    reason: >
      the queue path needs ${2MiB + ranks * size} bytes of each CCL buffer, and the host never splits it;
      use a smaller size, or --set buffer_size=N

warn:
  - when: entry != host_entry and starts_with(entry, 'aiv_')
    reason: >
      The arguments are those of ${host_entry} (${collective} of ${dtype}), but the entry is ${entry}.
      Choose the element type with --dtype, which picks the entry too.
  - when: collective == 'alltoall' and not queued and size >= 512KiB
    reason: >
      From 512 KiB a share, aiv_all_to_all_${c_type} has no algorithm within a server and returns without moving
      anything. The host launches aiv_all_to_all_vc_${c_type} there, which takes other arguments.
  - when: blocks != host_blocks
    reason: >
      The host launches ${host_blocks} blocks for this ${collective}, not ${blocks}.
      The kernel does not check the count, and may hang or follow pointers that were never set.
  - when: host_blocks > cores
    reason: This ${collective} needs ${host_blocks} blocks, and the host may use only ${cores} cores.
  - when: ranks == 1
    reason: The host launches no kernel for a single rank.
  - when: not queued and collective != 'alltoall' and collective != 'broadcast' and size > 256MiB
    reason: Above 256 MiB the host leaves the vector cores, unless it is told to use nothing else.
  - when: queued and ranks * size > 4MiB
    reason: The host takes the queue path only up to 4 MiB sent by each rank; this launch sends ${ranks * size} bytes.
  - when: queued and servers == 1
    reason: The host takes the queue path only across servers, and this launch has one.
  - when: queued and ranks % servers != 0
    reason: >
      The host needs servers of equal size, and ${servers} does not divide ${ranks} ranks.
      The kernel then serves only some of the peers.
  - when: queued and launch > 1 and tag == 1
    reason: The tag wraps to 1 here, and the queue path never clears its flags, so old flags release the waits.

assumptions:
  queue_flags_start_zero:
    when: queued
    text: The first 2 MiB of the output CCL buffer, which hold the queue path's flags, are zero before the first launch.
