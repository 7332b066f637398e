version: 1
description: Broadcast within a server; the other ranks relay a big vector
profile: hcomm-c220-aiv/v1
artifact: ../kernels/broadcast.ll.gz
ranks: 4
size: 4KiB
parameters: {collective: broadcast, link: ldst}
