version: 1
description: Alltoall across servers, through one send queue for each peer
profile: hcomm-c220-aiv/v1
artifact: ../kernels/alltoall_urma.ll.gz
ranks: 4
size: 4KiB
parameters: {collective: alltoall, link: urma}
