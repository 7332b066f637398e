version: 1
description: Allreduce within a server, by pulls and local atomic adds
profile: hcomm-c220-aiv/v1
artifact: ../kernels/allreduce.ll.gz
ranks: 4
size: 4KiB
parameters: {collective: allreduce, link: ldst}
