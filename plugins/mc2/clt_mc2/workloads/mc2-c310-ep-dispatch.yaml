version: 1
description: MoE dispatch over CTP; sends a token once to each rank that has one of its experts
profile: mc2-c310-ep/v1
artifact: ../kernels/ep_${dtype}.ll.gz
ranks: 4
parameters: {operator: dispatch}
