version: 1
id: mc2-c310-barrier/v1
description: MC2's distribute_barrier on C310
extends: [mc2-barrier/v1, mc2-c310-context/v1]
