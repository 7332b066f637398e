version: 1
id: mc2-routing/v1
description: The shape and the routing of a mixture-of-experts layer, for other profiles and for cases to build on

parameters:
  tokens: {default: auto, description: "the batch of a rank; auto is the routing file's, or 8"}
  hidden: {default: 1024, min: 1, description: the elements of a token}
  topk: {default: auto, description: "the choices of a token; auto is the routing file's, or 4"}
  experts: {default: auto, description: "the routed experts; auto is 4 for each rank that holds any"}
  shared_experts: {default: 0, min: 0, description: experts that every token visits}
  shared_ranks: {default: shared_experts, min: 0, description: "the first ranks, which hold the shared experts"}
  dtype: {default: bfloat16, choices: [bfloat16, float16]}
  routing:
    default: uniform
    type: path
    choices: [uniform, zipf, hot, grouped]
    description: a generator, or a file of expert ids by rank, token and choice
  loads: {default: none, type: path, choices: [none], description: a file of loads by expert to draw a routing from}
  placement: {default: none, type: path, choices: [none], description: a file of the expert in each slot of each rank}
  routing_seed: {default: 0, min: 0, max: 4294967295}
  skew: {default: 1.0, description: "zipf: the n-th most popular expert has the load 1 / n ** skew"}
  hot_rank: {default: shared_ranks, min: 0}
  hot_share: {default: 0.5, description: "hot: the hot rank's share of all choices"}
  groups: {default: "min(8, ranks - shared_ranks)", min: 1, description: "grouped: equal runs of experts"}
  group_topk: {default: "ceil_div(groups, 2)", min: 1, description: "grouped: the groups that one token may use"}
  padding: {default: 0, min: 0, description: tokens at the end of every batch that go nowhere}

derived:
  layer: operation - 1
  shape: moe_shape(ranks, tokens, topk, experts, shared_experts, shared_ranks)
  chosen:
    match: loads
    cases:
      none:
        match: routing
        cases:
          uniform: moe_uniform(shape, routing_seed, layer)
          zipf: moe_zipf(shape, routing_seed, layer, skew)
          hot: moe_hot(shape, routing_seed, layer, hot_rank, hot_share)
          grouped: moe_grouped(shape, routing_seed, layer, groups, group_topk)
        otherwise: moe_read(shape, routing, layer)
    otherwise: moe_loads(shape, routing_seed, layer, loads)
  placed: moe_pad(chosen if placement == 'none' else moe_place(chosen, placement, layer), padding)

  # What the kernels see. With replicas there are more slots than experts.
  table: placed
  batch: moe_tokens(table, rank)
  most_tokens: moe_get(table, 'most_tokens')
  choices: moe_get(table, 'topk')
  slots: moe_get(table, 'experts')
  local_experts: moe_get(table, 'local_experts')
  token_bytes: hidden * sizeof(dtype)
  most_rows: ranks * most_tokens * min(local_experts, choices)

refuse:
  - when: loads != 'none' and routing != 'uniform'
    reason: both `routing` and `loads` say where the tokens go; keep one
