version: 1
description: Allgather in place by one UDMA write to each PE, between two barriers
profile: shmem/v1
artifact: ../kernels/allgather_udma.ll.gz
entry: shmem_allgather_udma
dialect: ascend-dav-c310-vec/v1
ranks: 4
blocks: 1
parameters:
  size: {default: 4KiB, min: 1, description: bytes of one rank's part}
  engines: udma
  link: udma
regions:
  output: {heap: shmem, size: ranks * size}
  input: {alias: output, offset: rank * size, size: size, init: input}
args: [{address: output}, size]
expect: {collective: allgather, input: input, output: output, size: size}
refuse:
  - {when: blocks > 1, reason: "only one core may post to the queue of a PE, so this kernel runs on one"}
