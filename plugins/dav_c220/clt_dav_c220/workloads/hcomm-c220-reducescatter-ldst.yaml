version: 1
description: Reduce-scatter within a server, by atomic moves
profile: hcomm-c220-aiv/v1
artifact: ../kernels/reducescatter.ll.gz
ranks: 4
size: 4KiB
parameters: {collective: reducescatter, link: ldst}
