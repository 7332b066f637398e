version: 1
description: Alltoall called from a SuperKernel, through the parameter table
profile: hccl-c310-superkernel/v1
artifact: ../kernels/alltoall_superkernel.ll.gz
ranks: 4
size: 4KiB
parameters: {collective: alltoall}
