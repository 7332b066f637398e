# How a SuperKernel calls HCCL's alltoall (revision 09300b7) on an Ascend 950: through the parameter table, whose
# slots lead to a block of arguments. For another revision: copy this file, change `id`, edit it, and use --profile.
version: 1
id: hccl-c310-superkernel/v1
description: HCCL alltoall inside a C310 SuperKernel, with a parameter table
dialect: ascend-dav-c310-vec/v1

parameters:
  collective: {default: alltoall, choices: [alltoall]}
  size: {default: 4KiB, min: 1, description: bytes of one rank's share}
  dtype:
    default: float32
    choices: [int8, int16, int32, int64, uint8, uint16, uint32, uint64, float16, float32, bfloat16]
  args_offset: {default: 0, min: 0, description: the first of the kernel's three slots in the parameter table}
  mode: {default: steady, choices: [first, steady], description: whether the communicator is new}
  first_tag: {default: 1 if mode == 'first' else 2, min: 1, max: 1000}
  buffer_size: {default: 200MiB, min: 1MiB, description: HCCL_BUFFSIZE}
  cores: {default: 56, min: 1, description: the most vector cores that the host may use}

derived:
  # The host takes the count from the first launch that it would make of the plain alltoall.
  largest_piece: min(256MiB, align_down(buffer_size, 128)) // sizeof(dtype) // ranks * sizeof(dtype)
  first_piece: min(size, largest_piece)
  usable_cores: min(cores, 32) if ranks == 8 and first_piece >= 2MiB else cores
  host_blocks: >
    ceil_div(ranks, ceil_div(ranks, cores)) if cores < ranks
    else ranks if first_piece <= 512KiB
    else align_down(usable_cores, ranks)
  type_code:
    match: dtype
    cases: {int8: 0, int16: 1, int32: 2, float16: 3, float32: 4, int64: 5, uint64: 6, uint8: 7, uint16: 8, uint32: 9,
            bfloat16: 11}
  host_entry: sk_alltoall_mesh_1d_${dtype}

entry: ${host_entry}
blocks: host_blocks
max_ranks: 512
# The kernel picks its chunk size by a member that it never sets. Zero gives chunks of 190 KiB, one of 95 KiB.
undefined_fill: 0

regions:
  input: {size: ranks * size, init: input}
  output: {size: ranks * size}
  staging: {size: buffer_size}
  # Tables, flag banks, barrier slots and the staging of small operations.
  info:
    size: 65MiB
    init:
      - zeros
      - {at: 0, addresses: staging}
      - {at: 16KiB, addresses: info}
      - {at: 512KiB, fill: first_tag - 1, type: u32, size: 4} # the launch counter: kernels add one to get their tag
  argument_block:
    rewrite: true
    init:
      - {name: buffersIn, address: info}
      - {name: rank, u64: rank}
      - {name: rankSize, u64: ranks}
      - {name: len, u64: size / sizeof(dtype)}
      - {name: dataType, u64: type_code}
      - {name: unitSize, u64: sizeof(dtype)}
      - {name: reduceOp, u64: 0}
      - {name: numBlocks, u64: blocks}
      - {name: tag, u64: 0}
      - {name: clearEnable, u64: (first_tag + launch - 2) % 1000 == 0} # whenever the tag will be 1
      - {name: inputSliceStride, u64: 0}
      - {name: outputSliceStride, u64: 0}
      - {name: repeatNum, u64: 1}
      - {name: inputRepeatStride, u64: 0}
      - {name: outputRepeatStride, u64: 0}
      - {name: input, address: input}
      - {name: output, address: output}
      - {name: cclBufferSize, u64: buffer_size}
  slots:
    rewrite: true
    init:
      - {at: 8 * args_offset, address: argument_block}
      - {address: input}
      - {address: output}

parameter_table: {address: slots}
args:
  - {name: args_offset, u64: args_offset}

expect: {collective: collective, input: input, output: output, size: size, dtype: dtype}

refuse:
  - when: size % sizeof(dtype)
    reason: >
      a size of ${size} bytes is not a whole number of ${dtype};
      use a multiple of ${sizeof(dtype)}, or --dtype int8

warn:
  - when: entry != host_entry and starts_with(entry, 'sk_')
    reason: >
      The arguments are those of ${host_entry} (${collective} of ${dtype}), but the entry is ${entry}.
      Choose the element type with --dtype, which picks the entry too.
  - when: blocks != host_blocks
    reason: >
      With ${cores} cores the host launches ${host_blocks} blocks for this alltoall, not ${blocks}.
      To model a host with fewer cores, use --set cores=N.
  - when: blocks < ranks
    reason: >
      The kernel serves one peer from each block, so with ${blocks} blocks for ${ranks} ranks it hangs.
      To model a chip with a core for each rank, use --set cores=${ranks}.
  - when: ranks == 1
    reason: The host launches no kernel for a single rank.
