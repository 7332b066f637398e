# swap.yaml
artifact: swap.cpp
dialect: c220
ranks: 2
regions:
  input: {size: 256, init: input}
  output: {size: 512}
  flag: {size: 32, init: zeros}
  outputs: {init: {addresses: output}}
  flags: {init: {addresses: flag}}
args: [{address: input}, {address: outputs}, {address: flags}, rank]
expect: {collective: allgather, input: input, output: output, size: 256}
