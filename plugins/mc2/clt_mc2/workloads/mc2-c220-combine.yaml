version: 1
description: MoE combine; writes each expert's rows home, where they are weighted and added up
profile: mc2-c220-moe/v1
artifact: ../kernels/c220_${dtype}.ll.gz
ranks: 4
parameters: {operator: combine}
