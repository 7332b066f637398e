version: 1
id: mc2-operators/v1
description: What the profiles of all MC2 dispatch and combine operators share
extends: mc2-routing/v1

parameters:
  operator:
    default: dispatch
    choices: [dispatch, combine, layer, all_gather_matmul, matmul_reduce_scatter, matmul_all_reduce, grouped_matmul]
    description: "`layer` is a dispatch and then a combine"
  layers: {default: 1, min: 1, description: "rounds of the operator, each with the routing's next layer"}

derived:
  step: "['dispatch', 'combine'][(operation - 1) % 2] if operator == 'layer' else operator"
  layer: (operation - 1) // 2 if operator == 'layer' else operation - 1
  is_dispatch: step == 'dispatch'
  is_combine: step == 'combine'
  # Only a dispatch keeps two combines apart. With none between them, each gets a communicator of its own.
  communicators: launches if operator == 'combine' else 1
  communicator: operation - 1 if operator == 'combine' else 0
  element: {match: dtype, cases: {bfloat16: "'bfloat16_t'", float16: "'half'"}}
  element_code: {match: dtype, cases: {bfloat16: "'DT_BF16'", float16: "'DT_FLOAT16'"}}

launches: layers * (2 if operator == 'layer' else 1)
blocks: cores
max_ranks: 1024
# The operators ship with scalar stores that no event orders before the move that sends them.
tolerate_unfenced_scalar_stores: true

regions:
  ids: {rewrite: true, init: {bytes: "${moe_tensor(table, 'ids', rank)}"}}
  expert_output: {when: is_combine, size: most_rows * token_bytes, init: input}
  y: {when: is_combine, size: batch * token_bytes}

refuse:
  - when: operator not in ['dispatch', 'combine', 'layer']
    reason: >
      the kernel of a fused matmul does not issue its traffic. It posts a message to a server on the AI CPU or the
      CCU, which CLT cannot execute. Trace the collective by itself with one of the other workloads
  - when: hidden > 8192
    reason: "`hidden` is ${hidden}, and the operators take at most 8192"
  - when: slots > 2048
    reason: there are ${slots} experts, and the operators take at most 2048
  - when: choices > 32
    reason: "`topk` is ${choices}, and the operators take at most 32"

assumptions:
  combine_alone:
    when: operator == 'combine' and launches > 1
    text: >
      Each round of combine has windows of its own. Combines that share windows are safe only with a dispatch between
      them, which operator=layer checks.
