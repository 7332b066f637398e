version: 1
id: mc2-c220-context/v1
description: The communicator of the MC2 operators on C220 (Atlas A3)
dialect: ascend-dav-c220-vec/v1

parameters:
  cores: {default: 48, min: 1, description: "vector cores; every launch uses them all"}

derived:
  has_cross_core_base: true
  local_buffer_size: 192KiB - 256
  peer_records_at: 0x1000_0000_0000
  # A communicator's memory is its state page and then its data window.
  state_size: 1MiB if operator_version == 3 else 2MiB
  communicator_size: state_size + buffer_size
  communicator_at: communicator * communicator_size

regions:
  window: {size: communicators * communicator_size, init: zeros}
  context:
    size: 3MiB
    rewrite: true
    init:
      match: operator_version
      cases:
        3: [zeros, {u32: [rank, ranks]}]
      otherwise:
        - zeros
        - {at: 16, u32: [rank, ranks]}
        - {u64: buffer_size}
        - {address: window, offset: communicator_at + state_size}
        - {at: 184, address: window, offset: communicator_at}
  # The tables by peer are the same on every rank. As regions of their own they are worked out only once.
  context_peers:
    alias: context
    offset: 16 if operator_version == 3 else 2984
    rewrite: true
    init:
      match: operator_version
      cases:
        3: {addresses: window, offset: communicator_at}
      otherwise: {count: ranks, u64: [0, peer_records_at + 32 * index]}
  peer_records:
    address: peer_records_at
    rewrite: true
    init:
      count: ranks
      struct:
        - {u32: [index, index]}
        - {address: window, rank: index, offset: communicator_at + state_size}
        - {u64: 0}
        - {address: window, rank: index, offset: communicator_at}
