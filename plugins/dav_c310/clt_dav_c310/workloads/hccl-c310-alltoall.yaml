version: 1
description: Alltoall on a mesh; pushes small shares and pulls large ones
profile: hccl-c310-aiv/v1
artifact: ../kernels/alltoall.ll.gz
ranks: 4
size: 4KiB
parameters: {collective: alltoall}
