version: 1
description: MoE dispatch; writes a token into a peer's window once for each of its experts
profile: mc2-c220-moe/v1
artifact: ../kernels/c220_${dtype}.ll.gz
ranks: 4
parameters: {operator: dispatch}
