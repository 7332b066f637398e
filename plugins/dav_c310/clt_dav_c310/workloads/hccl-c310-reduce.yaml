version: 1
description: Reduce on a mesh; each rank reduces a slice, and the root pulls them
profile: hccl-c310-aiv/v1
artifact: ../kernels/reduce.ll.gz
ranks: 4
size: 4KiB
parameters: {collective: reduce}
