description: Every rank pulls every input, in ring order
artifact: allgather.ll
ranks: 4
size: 1KiB
regions:
  input: {size: size, init: input}
  output: {size: ranks * size}
  inputs: {init: {addresses: input}}
  readers: {size: 8, init: zeros}
  counters: {init: {addresses: readers}}
args: [{address: inputs}, {address: output}, {address: counters}, {address: readers}, ranks, size]
expect: {collective: allgather, input: input, output: output, size: size}
refuse:
  - {when: size > 65535, reason: a row holds at most 65535 bytes}
  - {when: launch > 1, reason: the counters are never reset}
