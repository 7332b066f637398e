version: 1
description: A send from the root to its peer, and the matching receive
profile: hccl-c310-aiv/v1
artifact: ../kernels/sendrecv.ll.gz
ranks: 2
size: 4KiB
parameters: {collective: sendrecv}
