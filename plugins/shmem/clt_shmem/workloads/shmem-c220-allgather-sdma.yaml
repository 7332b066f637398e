version: 1
description: Allgather in place by SDMA copies from the queue of each core, between two barriers
profile: shmem/v1
artifact: ../kernels/allgather_sdma.ll.gz
entry: shmem_allgather_sdma
dialect: ascend-dav-c220-vec/v1
ranks: 4
blocks: 4
parameters:
  size: {default: 4KiB, min: 1, description: bytes of one rank's part}
  engines: sdma
  link: sdma
regions:
  output: {heap: shmem, size: ranks * size}
  input: {alias: output, offset: rank * size, size: size, init: input}
args: [0, {address: output}, size]  # the cross-core base address comes first
expect: {collective: allgather, input: input, output: output, size: size}
