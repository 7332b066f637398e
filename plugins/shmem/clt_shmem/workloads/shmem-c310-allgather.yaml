version: 1
description: Allgather by MTE puts into a symmetric output, between two barriers
profile: shmem/v1
artifact: ../kernels/allgather_mte_c310.ll.gz
entry: shmem_allgather
dialect: ascend-dav-c310-vec/v1
ranks: 4
blocks: min(ranks, 8)
parameters:
  size: {default: 4KiB, min: 1, description: bytes of one rank's part}
regions:
  input: {size: size, init: input}
  output: {heap: shmem, size: ranks * size}
args: [0, {address: input}, {address: output}, size]  # the cross-core base address comes first
expect: {collective: allgather, input: input, output: output, size: size}
