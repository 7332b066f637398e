# How a SuperKernel calls HCCL (revision 09300b7) on an Ascend 950: through the parameter table, whose slots lead to a
# block of arguments. For another revision: copy this file, change `id`, edit it, and pass it with --profile.
version: 1
id: hccl-c310-superkernel/v1
extends: hccl-c310-host/v1
description: HCCL inside a C310 SuperKernel, with a parameter table
dialect: ascend-dav-c310-vec/v1

parameters:
  collective: {default: alltoall, choices: [allgather, allreduce, alltoall, reducescatter]}
  dtype:
    default: float32
    choices: [int8, int16, int32, int64, uint8, uint16, uint32, uint64, float16, float32, bfloat16]
  args_offset: {default: 0, min: 0, description: the first of the kernel's three slots in the parameter table}

# These kernels go round the CCL buffer themselves. Their blocks are those of the plain entry's first piece.
derived:
  symbol: {match: collective, cases: {allreduce: "allreduce_mesh_1d_${algorithm}"}, otherwise: "${collective}_mesh_1d"}
  host_entry: sk_${symbol}_${dtype}
  entry_prefix: "'sk_'"

# The kernel picks its chunk size by a member that it never sets. Zero gives chunks of 190 KiB, one of 95 KiB.
undefined_fill: 0

regions:
  argument_block:
    rewrite: true
    init:
      - {name: buffersIn, address: info}
      - {name: rank, u64: rank}
      - {name: rankSize, u64: ranks}
      - {name: len, u64: size / dtype_size}
      - {name: dataType, u64: type_code}
      - {name: unitSize, u64: dtype_size}
      - {name: reduceOp, u64: op_code if reduces else 0}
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

refuse:
  - when: reduces and dtype == 'int64'
    reason: HCCL has no ${collective} SuperKernel for int64; use int8, int16, int32, float16, float32 or bfloat16

warn:
  - when: collective == 'alltoall' and blocks < ranks
    reason: >
      The kernel serves one peer from each block, so with ${blocks} blocks for ${ranks} ranks it hangs.
      To model a chip with a core for each rank, use --set cores=${ranks}.
