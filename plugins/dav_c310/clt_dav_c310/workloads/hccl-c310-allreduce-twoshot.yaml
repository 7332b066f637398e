version: 1
description: Allreduce as a reduce-scatter and then an allgather
profile: hccl-c310-aiv/v1
artifact: ../kernels/allreduce.ll.gz
ranks: 4
size: 512KiB
parameters: {collective: allreduce, algorithm: twoshot}
