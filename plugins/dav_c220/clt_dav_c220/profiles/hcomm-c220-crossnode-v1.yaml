# How HCOMM (revision 8958adb) launches its 22-argument vector kernels, which span the servers of an Ascend 910_93.
# For another revision: copy this file, change `id`, edit it, and pass it with --profile.
version: 1
id: hcomm-c220-crossnode/v1
extends: hcomm-c220-host/v1
description: HCOMM vector kernels across 910_93 servers, 22 arguments and a peer table
dialect: ascend-dav-c220-vec/v1

parameters:
  collective:
    choices: [allgather, allreduce, reducescatter, broadcast]

derived:
  a3: true
  crossnode: true
  host_entry: aiv_${symbol}_cn_${c_type}
  packs_arguments: false

args: &arguments
  - {name: buffIn0, pointer: address(staging)}
  - {name: buffIn1, pointer: 0}
  - {name: buffOut0, pointer: address(flags)}
  - {name: buffOut1, pointer: address(peer_table)}
  - {name: bufferSize, pointer: staging_size} # a number, although its type is a pointer
  - {name: headCountMem, pointer: 0} # zeros switch the debug counters off
  - {name: tailCountMem, pointer: 0}
  - {name: addOneMem, pointer: 0}
  - {name: isEnableCounter, pointer: 0}
  - {name: input, pointer: address(input)}
  - {name: output, pointer: address(output)}
  - {name: rank, u32: rank}
  - {name: rankSize, u32: ranks}
  - {name: len, u64: size / dtype_size}
  - {name: dataType, u32: type_code}
  - {name: reduceOp, u32: op_code if reduces else 0}
  - {name: root, u32: root if collective == 'broadcast' else 0}
  - {name: tag, i32: tag}
  - {name: numBlocks, u32: blocks}
  - {name: isOpBase, bool: not graph}
  - name: step
    i32: min(ranks, blocks) if collective in ['allgather', 'reducescatter'] else -1
  - {name: deterministic, u32: ordered}

regions:
  argument_block:
    when: packs_arguments
    rewrite: true
    init:
      struct: *arguments
