version: 1
description: Alltoall of unequal shares within a server
profile: hcomm-c220-aiv/v1
artifact: ../kernels/alltoallv.ll.gz
ranks: len(counts if collective == 'alltoallv' else flatten(counts)) if is_table(counts) else 4
size: 4KiB
parameters: {collective: alltoallv, link: ldst}
