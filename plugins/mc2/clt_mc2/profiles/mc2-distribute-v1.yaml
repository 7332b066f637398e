version: 1
id: mc2-distribute/v1
description: The host of moe_distribute_dispatch and moe_distribute_combine, apart from each chip's context
extends: mc2-operators/v1

parameters:
  operator_version: {default: 2, choices: [1, 2, 3]}
  algorithm: {default: fullmesh_v1, choices: [fullmesh_v1, fullmesh_v2, hierarchy]}
  engine: {default: mte, choices: [mte, aicpu, ccu], description: "what carries the traffic; mte is the kernel's own moves"}
  quantize: {default: none, choices: [none, int8], description: "int8 dispatch, with one scale for each token"}
  mask: {default: auto, choices: [auto, none, token, choice], description: auto is the least that the padding needs}
  totals_form: {default: plain, choices: [plain, running], description: how dispatch gives the rows of each expert}
  shared_input: {default: false, type: flag, description: combine adds the output of a shared expert on the token's own rank}
  buffer_size: {default: "max(200MiB, align_up(window_needed + 1KiB * ranks, 1MiB))", min: 1MiB, description: HCCL_BUFFSIZE}

derived:
  table: moe_trim(placed) if operator_version == 1 else moe_never_empty(placed)
  least_mask: moe_mask(table)
  mask_form: least_mask if mask == 'auto' else mask
  is_int8: quantize == 'int8'
  is_framed: algorithm == 'fullmesh_v2'
  is_layered: algorithm == 'hierarchy'
  polls_workspace: is_framed and chip_key == 2 and operator != 'combine'
  row_bytes: hidden if is_int8 else token_bytes
  record_room: align_up(token_bytes, 32) + 44
  dispatch_slot: 512 * ceil_div(record_room, 480 if is_framed else 512)
  bank_needed: most_tokens * (ranks * local_experts * dispatch_slot + (choices + shared_experts) * combine_slot)
  window_needed: 404MiB + slots * most_tokens * (token_bytes + 3 * align_up(4 * choices, 32) + 512) if is_layered else 2 * bank_needed
  window_size: buffer_size - 1KiB * ranks
  combine_buffers: 24 * hidden + 64 * (choices + shared_experts) + 32 # the host's estimate, without the masks
  own_experts: 1 if rank < shared_ranks else local_experts
  own_rows: most_tokens * ceil_div(ranks, shared_ranks // shared_experts) if rank < shared_ranks else most_rows
  suffix: "['', '', '_v2', '_v3'][operator_version]"
  row_element: "'int8_t' if is_int8 and is_dispatch else element"
  row_code: "'DT_INT8' if is_int8 and is_dispatch else element_code"

entry:
  match: step
  cases:
    dispatch: moe_distribute_dispatch${suffix}<${2 if is_int8 else 0}, false, ${is_framed + 2 * is_layered}, 0, ${chip_key}>
    combine: moe_distribute_combine${suffix}<0, ${3 * is_layered}, ${chip_key}>

compile:
  hccl_groups: ${0 if operator_version == 3 else 1}
  define:
    DTYPE_X: ${element}
    ORIG_DTYPE_X: ${element_code}
    DTYPE_EXPAND_X: ${row_element}
    ORIG_DTYPE_EXPAND_X: ${row_code}

regions:
  x:
    when: is_dispatch
    size: batch * token_bytes
    init:
      match: quantize
      cases:
        none: input
        int8: {bytes: "${moe_sample(batch, hidden, dtype, rank, layer)}", as_input: true}
  active:
    when: mask_form != 'none'
    rewrite: true
    init: {bytes: "${moe_tensor(table, 'token_mask' if mask_form == 'token' else 'choice_mask', rank)}"}
  rows: {when: is_dispatch, size: own_rows * row_bytes}
  scales: {when: is_dispatch, size: own_rows * 4}
  totals: {when: is_dispatch, size: own_experts * 8}
  expert_output: {when: is_combine, size: own_rows * token_bytes, init: input}
  # The hierarchy algorithm weights rows at their experts, so its dispatch takes the weights along.
  weights: {size: batch * choices * 4, init: {when: is_dispatch == is_layered, input: batch * choices * 4}}
  row_weights: {when: is_layered, size: own_rows * 4 + 1KiB}
  shared_x: {when: is_combine and shared_input, size: batch * token_bytes, init: input}
  # Dispatch writes these two and combine reads them. For a combine alone, the host works them out.
  sources:
    size: batch * choices * 4 if operator_version == 1 else own_rows * 512
    rewrite: true
    init:
      when: operator == 'combine'
      bytes: "${moe_tensor(table, 'positions' if operator_version == 1 else 'sources', rank)}"
  counts:
    size: 4 * (own_experts * ranks + (2 * most_tokens * ranks * choices * ranks // 8 if is_layered else 0))
    rewrite: true
    init: {when: operator == 'combine', bytes: "${moe_tensor(table, 'counts', rank)}"}
  workspace:
    size: 16MiB + 512 * blocks * blocks + (32KiB + 1KiB * blocks if chip_key == 2 else 0)
    init: {match: polls_workspace, cases: {true: zeros, false: undefined}}
  tiling:
    rewrite: true
    init:
      - {name: for the runtime, zeros: 576}
      - match: operator_version * 10 + is_combine
        cases:
          10:
            struct:
              - {u32: [ranks, 1, rank, 0, 0, 0, slots, 2 if is_int8 else 0, most_tokens * ranks]}
              - {u32: [batch, choices, hidden, own_rows, blocks]}
              - {bool: [is_int8, false, false, false]}
              - {u64: [local_buffer_size, window_size]}
              - {u32: totals_form == 'plain'}
          11:
            struct:
              - {u32: [ranks, 1, rank, 0, 0, 0, slots, local_experts, most_tokens * ranks]}
              - {u32: [batch, choices, hidden, own_rows, blocks]}
              - {u64: [local_buffer_size, window_size]}
        otherwise:
          match: step
          cases:
            dispatch:
              size: 144
              struct:
                - {u32: [ranks, 1, rank, 0, 0, shared_experts, shared_ranks, slots, 2 if is_int8 else 0]}
                - {u32: [most_tokens * ranks, batch, choices, hidden, own_rows, blocks]}
                - {bool: [mask_form == 'token', mask_form == 'choice', false, false, is_int8, operator_version == 3]}
                - {at: 72, u64: [local_buffer_size, window_size]}
                - {u32: [totals_form == 'plain', 0]}
                - name: scratch size
                  u32: max(align_up(4 * hidden, 32), align_up(4 * batch * choices, 32), 64 * batch, align_up(2 * batch * choices, 256))
            combine:
              size: 112
              struct:
                - {u32: [ranks, 1, rank, 0, 0, shared_experts, shared_ranks, slots, local_experts, 0, 0, 0]}
                - {u32: [most_tokens * ranks, batch, choices, hidden, own_rows, blocks]}
                - {bool: [mask_form == 'token', mask_form == 'choice', shared_input, false, false, operator_version == 3, true]}
                - {at: 80, u64: [local_buffer_size, window_size]}
                - {at: 104, name: queue depth, u32: 2 if combine_buffers <= local_buffer_size else 1}

args:
  match: operator_version * 10 + is_combine
  cases:
    10:
      - &cross_core {when: has_cross_core_base, value: 0}
      - &context {address: context}
      - {address: x}
      - {address: ids}
      - {value: 0, count: 3}
      - {address: rows}
      - {address: scales}
      - {address: sources}
      - {address: totals}
      - {address: counts}
      - {value: 0, count: 2}
      - {address: workspace}
      - {address: tiling}
    11:
      - *cross_core
      - *context
      - {address: expert_output}
      - {address: ids}
      - {address: sources}
      - {address: counts}
      - {address: weights}
      - {value: 0, count: 6}
      - {address: y}
      - {address: workspace}
      - {address: tiling}
  otherwise:
    match: step
    cases:
      dispatch:
        - *cross_core
        - *context
        - {address: x}
        - {address: ids}
        - 0
        - &mask {value: "address(active) if mask_form != 'none' else 0"}
        - {value: "address(weights) if is_layered else 0"}
        - {value: 0, count: 2}
        - {address: rows}
        - {address: scales}
        - {address: sources}
        - {address: totals}
        - {address: counts}
        - 0
        - &row_weights {value: "address(row_weights) if is_layered else 0"}
        - {address: workspace}
        - {address: tiling}
      combine:
        - *cross_core
        - *context
        - {address: expert_output}
        - {address: ids}
        - {address: sources}
        - {address: counts}
        - {address: weights}
        - 0
        - *mask
        - {value: 0, count: 3}
        - *row_weights
        - {value: "address(shared_x) if shared_input else 0"}
        - {value: 0, count: 6}
        - {address: y}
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
      sources: {match: operator_version == 1 or is_layered, cases: {true: null, false: sources}}
      positions: {match: operator_version, cases: {1: sources}, otherwise: null}
      scales: {match: quantize, cases: {int8: scales, none: null}}
      counts: counts
      totals: totals
      totals_form: totals_form
    combine:
      collective: moe_combine
      routing: table
      hidden: hidden
      dtype: dtype
      input: expert_output
      weights: weights
      shared_input: {match: shared_input, cases: {true: shared_x, false: null}}
      output: y

refuse:
  - when: engine == 'aicpu'
    reason: >
      with the AI CPU as its engine, the kernel does not issue the traffic. It leaves descriptors for the AI CPU,
      which CLT cannot execute. Use engine=mte
  - when: engine == 'ccu'
    reason: >
      with the CCU as its engine, the kernel does not issue the traffic. It makes one request to the CCU, which CLT
      cannot execute. Use engine=mte
  - when: is_layered and (chip_key != 1 or operator_version != 2 or shared_experts or shared_input or mask_form == 'choice')
    reason: the hierarchy algorithm is in version 2 on C220, and takes neither shared experts nor a mask by choice
  - when: is_layered and (ranks % 16 or batch != most_tokens or batch > 256 or hidden % 32 or blocks < max(16, ranks // 8 + 1))
    reason: >
      the hierarchy algorithm needs servers of 16 ranks, equal batches of at most 256 tokens, a hidden size that is a
      multiple of 32, and at least 16 cores
  - when: is_layered and operator == 'combine'
    reason: the hierarchy combine needs tables that only its dispatch writes; use operator=layer
  - when: operator_version == 1 and (shared_experts or is_framed or shared_input)
    reason: the profile has shared experts and fullmesh_v2 only from version 2 of the operators on
  - when: operator_version == 1 and (mask_form != 'none' or batch == 0)
    reason: version 1 of the operators takes no mask, so it allows neither an empty batch nor a choice that is padding
  - when: least_mask != 'none' and mask_form not in [least_mask, 'choice']
    reason: the routing has padding that needs mask=${least_mask}; leave `mask` at auto
  - when: window_size < window_needed
    reason: the windows need a `buffer_size` of ${ceil_div(window_needed + 1KiB * ranks, 1MiB)} MiB for this shape
  - when: most_tokens * (choices + shared_experts) > 10240 or ranks * local_experts > 2048
    reason: the flags of ${most_tokens} tokens and ${slots} experts do not fit in the state page; lower `tokens`

warn:
  - when: most_tokens > 512 or choices > 16 or slots > 1024 or hidden < 1024 or shared_experts > 4 or ranks < 2
    reason: >
      the host takes 2 or more ranks, at most 512 tokens, 16 choices, 1024 experts and 4 shared experts, and a hidden
      size from 1024

assumptions:
  int8_on_samples:
    when: is_int8 and is_dispatch
    text: Quantised rows and their scales are checked for one set of random tokens, and not for all values.
