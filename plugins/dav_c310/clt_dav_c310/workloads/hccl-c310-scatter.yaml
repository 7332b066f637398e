version: 1
description: Scatter on a mesh; the root pushes each share
profile: hccl-c310-aiv/v1
artifact: ../kernels/scatter.ll.gz
ranks: 4
size: 4KiB
parameters: {collective: scatter}
