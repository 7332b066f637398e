version: 1
description: Alltoall through CTP channels, with one write-with-notify to each peer
dialect: ascend-dav-c310-vec/v1
artifact: ../kernels/alltoall_ctp.ll.gz
entry: ctp_all_to_all
ranks: 4
blocks: min(ranks, 8)

parameters:
  size: {default: 4KiB, min: 1, description: bytes of one share}
  dtype: {default: float32, description: the kernel only copies}
  link: {default: ctp, choices: [ctp]}

regions:
  input: {size: ranks * size, init: input}
  output: {size: ranks * size}
  # Two banks, each with a 64-byte flag and a share for every sender.
  window: {size: 2 * ranks * (64 + (size + 63) // 64 * 64), init: zeros}
  windows: {init: {addresses: window}}

protocols:
  hcomm_c310_ctp_v1: {buffers: [window]}

args: [{address: ctp_handles}, {address: windows}, {address: input}, {address: output}, rank, ranks, size, launch]
expect: {collective: alltoall, input: input, output: output, size: size, dtype: dtype}
