version: 1
id: mc2-c310-ep/v1
description: The moe_ep operators on C310, which send over CTP. A dispatch is two kernels, the second being its epilogue
extends: mc2-operators/v1
dialect: ascend-dav-c310-vec/v1

parameters:
  cores: {default: 56, min: 1, description: "vector cores; every launch uses them all"}
  carry_weights: {default: true, type: flag, description: "the weights travel with the tokens, and come back"}
  link: {default: ctp, choices: [ctp]}

derived:
  table: moe_trim(placed)
  kernel: "'combine' if is_combine else ['dispatch', 'epilogue'][piece]"
  dispatch_slot: align_up(align_up(token_bytes, 32) + 2 * align_up(4 * choices, 32) + 32, 512)
  combine_slot: align_up(align_up(token_bytes, 32) + 32, 512)
  # The window, in order: count notifies and tables, slot notifies, combine flags, then three areas of slots.
  slot_flags_at: ranks * (512 + align_up(4 * local_experts, 512))
  combine_flags_at: slot_flags_at + 512 * ranks
  slots_at: combine_flags_at + 512 * (most_tokens * choices + ranks)
  combine_slots_at: slots_at + ranks * most_tokens * dispatch_slot
  staging_at: combine_slots_at + most_tokens * choices * combine_slot
  window_size: staging_at + ranks * most_tokens * dispatch_slot

pieces: 2 if is_dispatch else 1
entry:
  match: kernel
  cases:
    dispatch: moe_ep_dispatch<false, false, ${carry_weights}, false, 0>
    epilogue: moe_ep_dispatch_epilogue<2, false, ${carry_weights}, false>
    combine: moe_ep_combine<${1 if carry_weights else 0}, 2>

compile:
  define: {DTYPE_X: "${element}", DTYPE_RECV_X: "${element}"}

regions:
  window: {size: communicators * window_size, init: zeros}
  context: {size: 16400, init: [zeros, {u32: [rank, ranks]}, {at: 16392, u32: 1}]}
  context_windows:
    alias: context
    offset: 8
    size: 8 * ranks
    rewrite: true
    init: {addresses: window, offset: communicator * window_size}
  x: {when: is_dispatch, size: batch * token_bytes, init: input}
  weights: {when: is_dispatch, rewrite: true, init: {bytes: "${moe_tensor(table, 'weights', rank)}"}}
  slot_numbers: {when: is_dispatch, size: batch * choices * 4}
  token_counts: {when: is_dispatch, size: ranks * 4}
  rows: {when: is_dispatch, size: most_rows * token_bytes}
  returned_weights: {when: is_combine, size: batch * choices * 4}
  # Dispatch writes these three and combine reads them. For a combine alone, the host works them out.
  sources:
    size: most_rows * 16
    rewrite: true
    init: {when: operator == 'combine', bytes: "${moe_tensor(table, 'sources_and_slots', rank)}"}
  totals:
    size: local_experts * 8
    rewrite: true
    init: {when: operator == 'combine', bytes: "${moe_tensor(table, 'totals', rank)}"}
  row_weights:
    size: most_rows * 4
    rewrite: true
    init: {when: operator == 'combine', bytes: "${moe_tensor(table, 'row_weights', rank)}"}
  workspace: {size: 16MiB + ranks * most_tokens * choices * combine_slot}
  tiling:
    rewrite: true
    init:
      match: kernel
      cases:
        dispatch:
          size: 208
          struct:
            - &shape {u32: [ranks, rank, slots, local_experts, batch, hidden, choices, most_tokens]}
            - {name: alignment and servers, u32: [1, ranks, 1]}
            - {at: 64, u64: [0, slot_flags_at, slots_at, 0, 0, staging_at]}
            - {at: 152, u64: [window_size, 248KiB]}
            - {u32: [0, dispatch_slot, 0, 0, carry_weights, 0, 0, 1, blocks]}
        epilogue:
          size: 88
          struct:
            - *shape
            - {u32: [0, dispatch_slot, 1, blocks]}
            - {u64: 248KiB}
            - {name: notifies for each peer, u32: 1}
            - {u64: [slots_at, slot_flags_at]}
        combine:
          struct:
            - *shape
            - {u32: [0, combine_slot, 1, carry_weights, blocks]}
            - {u64: [window_size, 248KiB, most_tokens * choices * combine_slot, combine_flags_at, combine_slots_at]}

protocols:
  hcomm_c310_ctp_v1: {buffers: [window], handles: {region: context, offset: 8200}}

args:
  match: kernel
  cases:
    dispatch:
      - {address: context}
      - {address: x}
      - {address: ids}
      - {address: weights}
      - {value: 0, count: 5}
      - {address: token_counts}
      - {address: totals}
      - {address: slot_numbers}
      - {value: 0, count: 3}
      - {address: workspace}
      - {address: tiling}
    epilogue:
      - {address: context}
      - {address: slot_numbers}
      - {address: token_counts}
      - {address: totals}
      - 0
      - {address: rows}
      - {address: sources}
      - {address: row_weights}
      - 0
      - {address: workspace}
      - {address: tiling}
    combine:
      - {address: context}
      - {address: expert_output}
      - {address: ids}
      - {address: sources}
      - {address: totals}
      - {address: row_weights}
      - {address: y}
      - {address: returned_weights}
      - {address: workspace}
      - {address: tiling}

expect:
  match: step
  cases:
    dispatch:
      collective: moe_dispatch
      routing: table
      hidden: hidden
      dtype: dtype
      input: x
      output: rows
      order: any
      sources: sources
      source_words: 4
      totals: totals
      token_counts: token_counts
      weights: {match: carry_weights, cases: {true: weights, false: null}}
      row_weights: &row_weights {match: carry_weights, cases: {true: row_weights, false: null}}
    combine:
      collective: moe_combine
      routing: table
      hidden: hidden
      dtype: dtype
      input: expert_output
      output: y
      order: any
      sources: sources
      source_words: 4
      row_weights: *row_weights
      returned_weights: {match: carry_weights, cases: {true: returned_weights, false: null}}

refuse:
  - when: shared_experts > 0
    reason: the moe_ep operators have no shared experts; use the profile mc2-c310-moe/v1
  - when: most_tokens > 15000
    reason: the profile takes at most 15000 tokens, beyond which the host splits each write into several

warn:
  - when: batch == 0
    reason: a rank has no tokens, which the host refuses; the vendor's dispatch would send no counts, and hang
  - when: operator != 'dispatch' and moe_mask(table) != 'none'
    reason: the routing has choices that are padding, and the vendor's combine waits for a row for every choice
