version: 1
id: mc2-c310-context/v1
description: The communicator of the MC2 operators on C310 (Ascend 950)
dialect: ascend-dav-c310-vec/v1

parameters:
  cores: {default: 56, min: 1, description: "vector cores; every launch uses them all"}

derived:
  has_cross_core_base: false
  local_buffer_size: 248KiB
  # A communicator's memory is its state page of 1 MiB and then its data window.
  communicator_size: 1MiB + buffer_size
  communicator_at: communicator * communicator_size

regions:
  window: {size: communicators * communicator_size, init: zeros}
  context:
    size: 32KiB
    rewrite: true
    init:
      match: operator_version
      cases:
        3: [zeros, {u32: [rank, ranks]}]
      otherwise: [zeros, {at: 16, u32: [rank, ranks]}, {u64: buffer_size}]
  context_peers:
    alias: context
    offset: 16 if operator_version == 3 else 32
    rewrite: true
    init: {addresses: window, offset: communicator_at}

refuse:
  - when: ranks > 64 and operator_version != 3
    reason: the context of these operators has room for 64 ranks; use operator_version=3
