version: 1
id: mc2-c220-barrier/v1
description: MC2's distribute_barrier on C220
extends: [mc2-barrier/v1, mc2-c220-context/v1]
