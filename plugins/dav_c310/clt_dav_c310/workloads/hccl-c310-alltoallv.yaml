version: 1
description: Alltoall of unequal shares, pulled in rounds
profile: hccl-c310-aiv/v1
artifact: ../kernels/alltoallv.ll.gz
ranks: len(counts) if is_table(counts) else 4
size: 4KiB
parameters: {collective: alltoallv}
