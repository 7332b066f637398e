# How a SuperKernel calls HCOMM (revision 8958adb) on an Ascend 910B or 910_93: through the parameter table, whose slots
# lead to a block of arguments. For another revision: copy this file, change `id`, edit it, and pass it with --profile.
version: 1
id: hcomm-c220-superkernel/v1
extends: hcomm-c220-host/v1
description: HCOMM inside a C220 SuperKernel, with a parameter table
dialect: ascend-dav-c220-vec/v1

parameters:
  collective:
    choices: [allgather, allreduce, alltoall, reducescatter]
  graph: {default: true, choices: [true], description: a SuperKernel is always part of a graph}
  args_offset: {default: 0, min: 0, description: the first of the kernel's three slots in the parameter table}

derived:
  # The entries with a peer table take the element type from the arguments.
  host_entry:
    match: "'deter' if ordered else 'crossnode' if crossnode else 'mesh'"
    cases:
      mesh: sk_${collective}_${dtype}
      deter: sk_${collective}_deter
      crossnode: sk_${'all_reduce' if collective == 'allreduce' else collective}_crossnode
  entry_prefix: "'sk_'"

regions:
  argument_block:
    rewrite: true
    init:
      struct:
        - name: buffersIn # with a peer table, only this rank's
          count: 16
          pointer: >
            (address(staging) if index == 0 else 0) if crossnode
            else address(staging, index) if index < ranks else 0
        - name: buffersOut
          count: 16
          pointer: >
            (address(flags) if index == 0 else address(peer_table) if index == 1 else 0) if crossnode
            else address(flags, index) if index < ranks else 0
        - {name: rank, u64: rank}
        - {name: rankSize, u64: ranks}
        - {name: len, u64: size / dtype_size}
        - {name: dataType, u64: type_code}
        - {name: unitSize, u64: dtype_size}
        - {name: reduceOp, u64: op_code if reduces else 0}
        - {name: numBlocks, i64: blocks}
        - {name: tag, i32: tag}
        - {name: clearEnable, i64: tag == 1}
        - {name: devType, u32: device_code}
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
  - when: ordered and not a3
    reason: only the 910_93 has deterministic SuperKernels; add --set device=a3
  - when: servers > 1 and not a3
    reason: only the 910_93 has SuperKernels that span servers; add --set device=a3
