version: 1
description: Reduce-scatter on a mesh; each rank pulls its share from every peer
profile: hccl-c310-aiv/v1
artifact: ../kernels/reducescatter.ll.gz
ranks: 4
size: 4KiB
parameters: {collective: reducescatter}
