# What HCCL's host (revision 09300b7) does for every vector kernel on an Ascend 950, on a one-dimensional mesh: the
# memory that it prepares and the blocks that it picks. The profiles that extend this one add the arguments.
version: 1
id: hccl-c310-host/v1
description: The part that all HCCL profiles share; it has no arguments of its own
dialect: ascend-dav-c310-vec/v1

parameters:
  collective:
    choices: [allgather, allreduce, alltoall, reducescatter, broadcast, scatter, reduce, sendrecv, alltoallv]
  size:
    default: 4KiB
    min: 1
    description: bytes of one contribution (allgather), one share (alltoall, reducescatter, scatter) or the whole vector
  dtype:
    default: float32
    choices: [int8, int16, int32, int64, uint8, uint16, uint32, uint64, float16, float32, bfloat16,
              float8_e4m3, float8_e5m2, float8_e8m0, hifloat8]
  op: {default: sum, choices: [sum, max, min]}
  root: {default: 0, min: 0, max: ranks - 1, description: also the sender of sendrecv}
  peer: {default: (root + 1) % ranks, min: 0, max: ranks - 1, description: the receiver of sendrecv}
  counts:
    default: equal
    type: table
    choices: [equal, uneven]
    description: of alltoallv, in elements, with one row for each sender
  gap: {default: 0, min: 0, description: elements that alltoallv leaves alone after each share}
  algorithm: {default: host_algorithm, choices: [oneshot, twoshot], description: of allreduce}
  in_place: {default: false, type: flag, description: the input and the output share a buffer}
  mode: {default: steady, choices: [first, steady], description: whether the communicator is new}
  first_tag: {default: 1 if mode == 'first' else 2, min: 1, max: 1000}
  buffer_size: {default: 200MiB, min: 1MiB, description: HCCL_BUFFSIZE}
  cores: {default: 56, min: 1, description: the most vector cores that the host may use}

derived:
  reduces: collective in ['allreduce', 'reducescatter', 'reduce']
  rooted: collective in ['broadcast', 'scatter', 'reduce']
  varies: collective == 'alltoallv'
  host_algorithm: "'oneshot' if size < (128KiB if ranks <= 8 else 512KiB) else 'twoshot'"
  kernel: algorithm if collective == 'allreduce' else collective
  sharing: collective if in_place or collective == 'broadcast' else 'none'
  dtype_size: sizeof(dtype)

  send_counts: >
    counts if is_table(counts)
    else [[size // dtype_size * (3 if counts == 'equal' else (s + 3 * r + 1) % 4) // 3
           for r in range(ranks)] for s in range(ranks)]
  receive_counts: transpose(send_counts)
  send_starts: prefix_sums(send_counts + gap)
  receive_starts: prefix_sums(receive_counts + gap)
  input_size:
    match: collective
    cases:
      alltoall: ranks * size
      reducescatter: ranks * size
      scatter: ranks * size
      alltoallv: sum(send_counts[rank] + gap) * dtype_size
    otherwise: size
  output_size:
    match: collective
    cases:
      allgather: ranks * size
      alltoall: ranks * size
      alltoallv: sum(receive_counts[rank] + gap) * dtype_size
    otherwise: size

  # The host splits an operation that its CCL buffer cannot stage. Alltoallv goes round by itself.
  copies_staged:
    match: kernel
    cases: {oneshot: ranks, twoshot: 4, reducescatter: 2 * ranks, reduce: 2}
    otherwise: 1
  elements_staged: min(256MiB, align_down(buffer_size // copies_staged, 128)) // dtype_size
  largest_piece: (elements_staged // ranks if collective in ['alltoall', 'alltoallv'] else elements_staged) * dtype_size
  piece_start: piece * largest_piece
  piece_size: largest_piece if varies else min(largest_piece, size - piece_start)

  alltoall_cores: min(cores, 32) if ranks == 8 and piece_size >= 2MiB else cores
  host_blocks:
    match: kernel
    cases:
      oneshot: min(ranks + 1, cores)
      twoshot: align_down(cores, ranks + 1) if cores > ranks else cores
      alltoall: >
        ceil_div(ranks, ceil_div(ranks, cores)) if cores < ranks
        else ranks if piece_size <= 512KiB
        else align_down(alltoall_cores, ranks)
      alltoallv: align_down(cores, ranks) if cores >= ranks else cores
      reducescatter: min(cores, 2 * ranks) if size < 512KiB else cores
      broadcast: min(cores, ranks) if piece_size <= 512KiB and ranks <= 16 else cores
    otherwise: cores
  type_code:
    match: dtype
    cases: {int8: 0, int16: 1, int32: 2, float16: 3, float32: 4, int64: 5, uint64: 6, uint8: 7, uint16: 8, uint32: 9,
            bfloat16: 11, hifloat8: 14, float8_e4m3: 15, float8_e5m2: 16, float8_e8m0: 17}
  op_code: {match: op, cases: {sum: 0, max: 2, min: 3}}
  entry_prefix: "'aiv_'"

entry: ${host_entry}
blocks: host_blocks
idle: collective == 'sendrecv' and rank not in [root, peer]
max_ranks: 256 if varies else 512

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
      scatter: {alias: input, offset: rank * size, size: size}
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

expect:
  match: collective
  cases:
    sendrecv: {collective: sendrecv, input: input, output: output, size: size, dtype: dtype, root: root, peer: peer}
    alltoallv:
      collective: alltoallv
      input: input
      output: output
      dtype: dtype
      sizes: send_counts * dtype_size
      send_displacements: {match: gap, cases: {0: null}, otherwise: send_starts * dtype_size}
      receive_displacements: {match: gap, cases: {0: null}, otherwise: receive_starts * dtype_size}
  otherwise: {collective: collective, input: input, output: output, size: size, dtype: dtype, op: op, root: root}

refuse:
  - when: not (varies and is_table(counts)) and size % dtype_size
    reason: a size of ${size} bytes is not a whole number of ${dtype}; use a multiple of ${dtype_size}, or --dtype int8
  - when: reduces and dtype not in ['int8', 'int16', 'int32', 'int64', 'float16', 'float32', 'bfloat16']
    reason: HCCL has no ${collective} kernel for ${dtype}; use int8, int16, int32, int64, float16, float32 or bfloat16
  - when: in_place and collective in ['alltoall', 'alltoallv']
    reason: ${collective} cannot run in place; set in_place to false
  - when: collective == 'sendrecv' and root == peer
    reason: rank ${root} cannot send to itself; give `root` and `peer` different ranks, of at least 2
  - when: >
      collective == 'alltoallv' and len(send_counts) > 1 and len(flatten(send_counts[0])) == len(send_counts) - 1
      and is_table(send_counts[0]) and max((flatten(send_counts[0]) - range(len(send_counts) - 1)) ** 2) == 0
    reason: the first row of counts numbers the columns, and is one row too many; remove it
  - when: varies and len(send_counts) != ranks
    reason: counts has ${len(send_counts)} rows, and ${ranks} ranks need one each
  - when: >
      varies and (not is_table(send_counts[rank]) or len(send_counts[rank]) != ranks or len(flatten(send_counts[rank]))
      != ranks)
    reason: >
      row ${rank} of counts has ${len(flatten(send_counts[rank]))} entries, and needs one for each of ${ranks} ranks
  - when: varies and (min(send_counts[rank]) < 0 or max(send_counts[rank] % 1) > 0)
    reason: row ${rank} of counts holds a negative number or a fraction; count whole elements

warn:
  - when: entry != host_entry and starts_with(entry, entry_prefix)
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
  - when: ranks == 1
    reason: The host launches no kernel for a single rank.
