artifact: tiles.ll
dialect: ascend-dav-c220-vec/v1
ranks: 2
size: 4000
parameters: {tiles: 10, overlap: 0, distance: 0}
regions:
  input: {size: size, init: input}
  output: {size: size}
args: [{address: input, rank: (rank + distance) % ranks}, {address: output}, size, tiles, overlap]
