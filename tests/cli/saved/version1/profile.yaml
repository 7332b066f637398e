# A profile of format version 1. Every later release must read it unchanged.
version: 1
id: saved-ring/v1
dialect: ascend-dav-c220-vec/v1
entry: send
min_ranks: 2
max_ranks: 8
parameters:
  hops: {default: 1, min: 1, description: how far round the ring the data goes}
derived:
  peer: (rank + hops) % ranks
regions:
  input: {size: 32, init: input}
  output: {size: 32}
args: [{address: input}, {address: output}, {address: output, rank: peer}, rank]
refuse:
  - {when: hops >= ranks, reason: "the ring has only ${ranks} ranks"}
warn:
  - {when: hops > 1, reason: the host sends to neighbours only}
assumptions:
  saved_ring: The ranks are cabled in a ring.
