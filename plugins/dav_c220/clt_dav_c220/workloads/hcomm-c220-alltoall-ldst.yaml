version: 1
description: Alltoall within a server, for shares below 512 KiB
profile: hcomm-c220-aiv/v1
artifact: ../kernels/alltoall.ll.gz
ranks: 4
size: 4KiB
parameters: {collective: alltoall, link: ldst}
