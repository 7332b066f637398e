# A case of format version 1. Every later release must run it unchanged.
version: 1
artifact: version-1.ll
entry: total
dialect: ascend-dav-c220-vec/v1
ranks: 2
parameters: {first: 1}
regions:
  numbers: {init: {u64: [20, 300], as_input: true}, address: 0x1000_0000}
  table: {init: [{u32: 0}, {address: numbers, offset: 8}]}
args:
  - {struct: [{u8: first + rank}, {address: numbers}]}
  - {struct: {u64: [4000, 0, 0]}}
  - {struct: {u64: [0, 50_000]}}
  - {address: table}
  - 600_000
