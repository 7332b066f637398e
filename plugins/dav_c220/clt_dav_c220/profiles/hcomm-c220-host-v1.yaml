# What HCOMM's host (revision 8958adb) does for every vector kernel on an Ascend 910B or 910_93: the memory that it
# prepares and the blocks that it picks. The profiles that extend this one add the arguments.
version: 1
id: hcomm-c220-host/v1
description: The part that all HCOMM profiles share; it has no arguments of its own
dialect: ascend-dav-c220-vec/v1

parameters:
  collective:
    choices: [allgather, allreduce, alltoall, reducescatter, broadcast, alltoallv, allgatherv, reducescatterv]
  size:
    default: 4KiB
    min: 1
    description: bytes of one contribution (allgather), one share (alltoall, reducescatter) or the whole vector
  dtype:
    default: float32
    choices: [int8, int16, int32, int64, uint8, uint16, uint32, uint64, float16, float32, float64, bfloat16]
  op: {default: sum, choices: [sum, max, min]}
  root: {default: 0, min: 0, max: ranks - 1}
  counts:
    default: equal
    type: table
    choices: [equal, uneven]
    description: in elements; one row for each sender of alltoallv, one entry for each rank of the other two
  gap: {default: 0, min: 0, description: elements that are left alone after each share of those three}
  in_place: {default: false, type: flag, description: the input and the output share a buffer}
  graph: {default: false, type: flag, description: graph mode and not a single operator}
  deterministic: {default: false, type: flag, description: reduce in a fixed order}
  device: {default: a2, choices: [a2, a3, 910B, 910C, "910_93"], description: a2 is the 910B and a3 the 910_93}
  servers: {default: 1, min: 1}
  mode: {default: steady, choices: [first, steady], description: whether the communicator is new}
  first_tag: {default: 1 if mode == 'first' else 2, min: 1, max: 1000, description: tag 1 clears the flags first}
  buffer_size: {default: 200MiB, min: 1MiB, description: HCCL_BUFFSIZE}
  cores: {default: 48, min: 1, description: the most vector cores that the host may use}

derived:
  reduces: collective in ['allreduce', 'reducescatter', 'reducescatterv']
  varies: collective in ['alltoallv', 'allgatherv', 'reducescatterv']
  a3: device in ['a3', '910C', '910_93']
  ordered: collective in ['allreduce', 'reducescatter'] and deterministic
  crossnode: a3 and (servers > 1 or ordered)
  by_matrix: false
  tag: (first_tag + operation - 2) % 1000 + 1
  sharing: collective if in_place or collective == 'broadcast' else 'none'
  dtype_size: sizeof(dtype)

  # Row s holds what rank s sends to each rank.
  given_counts: >
    counts if varies and is_table(counts)
    else [[size // dtype_size * ((s + 3 * r + 1) % 4 if varies and counts == 'uneven' else 3) // 3
           for r in range(ranks)]
          for s in range(ranks if collective in ['alltoall', 'alltoallv'] else 1)]
  part_counts: flatten(given_counts)
  send_counts:
    match: collective
    cases:
      allgatherv: "[[part for r in part_counts] for part in part_counts]"
      reducescatterv: "[part_counts for s in part_counts]"
    otherwise: given_counts
  receive_counts: transpose(send_counts)
  send_starts: prefix_sums(send_counts + gap)
  receive_starts: prefix_sums(receive_counts + gap)
  largest_share: max(given_counts) * dtype_size if varies else size
  shares_held: ranks
  input_size:
    match: collective
    cases:
      alltoall: shares_held * size
      reducescatter: shares_held * size
      alltoallv: sum(send_counts[rank] + gap) * dtype_size
      reducescatterv: sum(part_counts + gap) * dtype_size
      allgatherv: part_counts[rank] * dtype_size
    otherwise: size
  output_size:
    match: collective
    cases:
      allgather: shares_held * size
      alltoall: shares_held * size
      alltoallv: sum(receive_counts[rank] + gap) * dtype_size
      allgatherv: sum(part_counts + gap) * dtype_size
      reducescatterv: part_counts[rank] * dtype_size
    otherwise: size

  # Small operations stage through a buffer of their own, and big ones through the general CCL buffer. In graph mode,
  # peers read a big operation's input where it lies.
  big:
    match: collective
    cases:
      allgather: size > 700KiB
      allgatherv: largest_share > 700KiB
      allreduce: size >= 16MiB
      alltoall: by_matrix
      reducescatter: size > (1MiB if a3 else 2MiB)
      reducescatterv: largest_share > 2MiB
    otherwise: true
  big_in_graph:
    match: collective
    cases:
      allgather: size > 760KiB
      allreduce: size > 190KiB
      alltoall: size > 760KiB or by_matrix
      reducescatter: size > min(cores // ranks, 4) * 190KiB
    otherwise: true
  uses_scratch: crossnode and graph and (ordered or collective in ['allreduce', 'broadcast'])
  host_staging: >
    'scratch' if uses_scratch
    else ('input' if graph else 'ccl_in') if crossnode
    else ('ccl_in' if input_size > 8MiB else 'small_staging') if ordered
    else ('input' if not a3 or big_in_graph else 'small_staging') if graph and collective != 'broadcast'
    else 'ccl_in' if big else 'small_staging'
  staging: host_staging
  staging_size:
    match: staging
    cases:
      small_staging: 36MiB
      ccl_in: buffer_size
      input: input_size
      scratch: >
        size if collective == 'broadcast'
        else 2 * input_size + ((ranks + 1) ** 2 * dtype_size if collective == 'allreduce' else 0)

  a3_blocks: 4 * ranks if 4 * ranks <= 48 else 3 * ranks
  mesh_blocks:
    match: collective
    cases:
      allgather: (a3_blocks if a3 else ranks) if graph else ranks + big
      allgatherv: ranks + big
      allreduce: 2 * ranks if big and not graph else ranks
      alltoall: (a3_blocks if a3 else ranks) if graph else 2 * ranks if by_matrix else ranks
      alltoallv: a3_blocks if a3 and graph == by_matrix else ranks if graph else 2 * ranks
      reducescatter: (a3_blocks if a3 else ranks) if graph else 2 * ranks if big else ranks
      reducescatterv: 2 * ranks if big else ranks
      broadcast: ranks
  blocks_for_each_peer: >
    1 if ranks > 24 or size < 28KiB else 2 if ranks > 16 or size < 112KiB else 3 if ranks > 12 else 4
  crossnode_blocks: >
    min(ranks + ranks % 2, cores) if collective in ['alltoall', 'alltoallv']
    else min(max(ranks - 1, 1), cores) if collective == 'broadcast'
    else min(ranks, cores) if ordered or collective == 'allreduce' or cores < ranks
    else min(blocks_for_each_peer, cores // ranks) * ranks
  ldst_blocks: >
    crossnode_blocks if crossnode
    else (2 if input_size < 1MiB else 3) * ranks if ordered
    else mesh_blocks
  host_blocks: ldst_blocks

  symbol:
    match: collective
    cases:
      allgather: all_gather
      allgatherv: all_gather_v
      allreduce: all_reduce
      alltoall: "'all_to_all_vc' if by_matrix else 'all_to_all'"
      alltoallv: "'all_to_all_v_sp' if crossnode else 'all_to_all_vc' if by_matrix else 'all_to_all_v'"
      reducescatter: reduce_scatter
      reducescatterv: reduce_scatter_v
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
  device_code: 4 if a3 else 2
  entry_prefix: "'aiv_'"
  has_flags: true
  host_fills_staging: false
  left_to_host: false

entry: ${host_entry}
blocks: host_blocks
max_ranks: 768 if crossnode else 16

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
  small_staging:
    when: has_flags
    size: 36MiB
    init: {match: host_fills_staging, cases: {true: input, false: undefined}}
  flags: {size: 4MiB, init: zeros, when: has_flags}
  ccl_in: {size: buffer_size}
  scratch: {size: staging_size, when: uses_scratch}
  peer_table:
    when: crossnode
    size: 32KiB
    rewrite: true
    init:
      - zeros
      - {count: ranks, struct: [{address: staging, rank: index}, {address: flags, rank: index}]}

expect:
  match: "'left_to_host' if left_to_host else collective"
  cases:
    left_to_host:
      unchecked: this launch is one step of a collective that the host completes with RDMA between the servers
    alltoallv:
      collective: alltoallv
      input: input
      output: output
      dtype: dtype
      sizes: send_counts * dtype_size
      send_displacements: {match: gap, cases: {0: null}, otherwise: send_starts * dtype_size}
      receive_displacements: {match: gap, cases: {0: null}, otherwise: receive_starts * dtype_size}
    allgatherv: &one_size_each
      collective: collective
      input: input
      output: output
      dtype: dtype
      op: op
      sizes: part_counts * dtype_size
      displacements: prefix_sums(part_counts + gap) * dtype_size
    reducescatterv: *one_size_each
  otherwise: {collective: collective, input: input, output: output, size: size, dtype: dtype, op: op, root: root}

refuse:
  - when: not (varies and is_table(counts)) and size % dtype_size
    reason: a size of ${size} bytes is not a whole number of ${dtype}; use a multiple of ${dtype_size}, or --dtype int8
  - when: reduces and dtype not in ['int8', 'int16', 'int32', 'float16', 'float32', 'bfloat16']
    reason: HCOMM has no ${collective} kernel for ${dtype}; use int8, int16, int32, float16, float32 or bfloat16
  - when: in_place and (varies or collective == 'alltoall')
    reason: ${collective} cannot run in place; set in_place to false
  - when: >
      collective == 'alltoallv' and len(send_counts) > 1 and len(flatten(send_counts[0])) == len(send_counts) - 1
      and is_table(send_counts[0]) and max((flatten(send_counts[0]) - range(len(send_counts) - 1)) ** 2) == 0
    reason: the first row of counts numbers the columns, and is one row too many; remove it
  - when: collective == 'alltoallv' and len(send_counts) != ranks
    reason: counts has ${len(send_counts)} rows, and ${ranks} ranks need one each
  - when: varies and collective != 'alltoallv' and len(part_counts) != ranks
    reason: counts has ${len(part_counts)} entries, and ${collective} needs one for each of ${ranks} ranks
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
      The host launches ${host_blocks} blocks for this ${collective}, not ${blocks}.
      The kernel does not check the count, and may hang or follow pointers that were never set.
  - when: host_blocks > cores
    reason: This ${collective} needs ${host_blocks} blocks, and the host may use only ${cores} cores.
  - when: collective == 'broadcast' and staging == 'ccl_in' and size > buffer_size
    reason: The host uses the vector cores only for a broadcast that fits its CCL buffer.
  - when: ranks == 1
    reason: The host launches no kernel for a single rank.
  - when: collective not in ['alltoall', 'alltoallv', 'broadcast'] and largest_share > 256MiB
    reason: Above 256 MiB the host leaves the vector cores, unless it is told to use nothing else.
