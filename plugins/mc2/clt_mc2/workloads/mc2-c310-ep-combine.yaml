version: 1
description: MoE combine over CTP; sends each expert's rows home, where they are added up
profile: mc2-c310-ep/v1
artifact: ../kernels/ep_${dtype}.ll.gz
ranks: 4
parameters: {operator: combine}
