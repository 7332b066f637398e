artifact: kernels.ll
entry: send
dialect: ascend-dav-c220-vec/v1
ranks: 3
regions:
  input: {size: 32, init: input}
  output: {size: 32, init: {match: entry, cases: {wait_in_vain: zeros}, otherwise: undefined}}
args: [{address: input}, {address: output}, {address: output, rank: (rank + 1) % ranks}, rank]
