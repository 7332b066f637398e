version: 1
description: Allgather within a server; every rank pulls from its peers
profile: hcomm-c220-aiv/v1
artifact: ../kernels/allgather.ll.gz
ranks: 4
size: 4KiB
parameters: {collective: allgather, link: ldst}
