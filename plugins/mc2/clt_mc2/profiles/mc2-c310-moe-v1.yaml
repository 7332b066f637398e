version: 1
id: mc2-c310-moe/v1
description: MC2 dispatch and combine on C310, which write into their peers' windows
extends: [mc2-distribute/v1, mc2-c310-context/v1]

derived:
  chip_key: 2
  combine_slot: 512 * ceil_div(token_bytes, 480)
  reads_null_context: is_combine and operator_version == 2

regions:
  null_window_size: {when: reads_null_context, address: 24, size: 8, init: zeros}

assumptions:
  workspace_starts_zero:
    when: polls_workspace
    text: >
      The cores of a fullmesh_v2 dispatch wait for one another's flags in the workspace, which neither the host nor the
      kernel clears first. It is taken to hold zeros; a word that looks like a flag would end such a wait too early.
  null_context_is_readable:
    when: reads_null_context
    text: >
      Combine reads the window's size through its context pointer before it sets that pointer, and so from address 24.
      The value has no effect, and the read is taken to be harmless.
