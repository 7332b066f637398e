version: 1
description: Allgather on a mesh; every rank pulls from its peers
profile: hccl-c310-aiv/v1
artifact: ../kernels/allgather.ll.gz
ranks: 4
size: 4KiB
parameters: {collective: allgather}
