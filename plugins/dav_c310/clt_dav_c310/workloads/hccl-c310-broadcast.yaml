version: 1
description: Broadcast on a mesh, as a scatter and an allgather
profile: hccl-c310-aiv/v1
artifact: ../kernels/broadcast.ll.gz
ranks: 4
size: 4KiB
parameters: {collective: broadcast}
