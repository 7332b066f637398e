artifact: moves.cpp
dialect: ascend-dav-c220-vec/v1
ranks: 2
size: 4KiB
parameters: {rounds: 1}
regions:
  input: {size: size, init: input}
  output: {size: size}
  outputs: {init: {addresses: output}}
args: [{address: input}, {address: outputs}, (rank + 1) % ranks, size, rounds]
