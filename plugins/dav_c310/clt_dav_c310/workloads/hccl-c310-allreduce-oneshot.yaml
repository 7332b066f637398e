version: 1
description: Allreduce in which every rank pushes its whole vector to every peer
profile: hccl-c310-aiv/v1
artifact: ../kernels/allreduce.ll.gz
ranks: 4
size: 4KiB
parameters: {collective: allreduce, algorithm: oneshot}
