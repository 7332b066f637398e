version: 1
id: mc2-c310-moe/v1
description: MC2 dispatch and combine on C310, which write into their peers' windows
extends: [mc2-distribute/v1, mc2-c310-context/v1]

derived:
  chip_key: 2
  combine_slot: 512 * ceil_div(token_bytes, 480)
