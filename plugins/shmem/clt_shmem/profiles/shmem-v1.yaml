# What CANN SHMEM's host library has set up by the time that it launches a kernel, on either chip.
version: 1
id: shmem/v1
description: The state, heap, teams and engines of CANN SHMEM at 643bfb7
max_ranks: 16384
remote_scalar_access: true

parameters:
  engines:
    default: mte
    choices: [mte, sdma, udma, roce, sdma+udma, sdma+roce]
    description: What the host sets up. MTE is always there
  server_size:
    default: ranks
    min: 1
    description: The PEs of one server. Only RoCE reaches another server
  roce_card:
    default: in_die
    choices: [in_die, xscale, hns_1825]
    description: The card that the kernel was built for
  udma_relay:
    default: false
    type: flag
    description: The kernel was built with ACLSHMEM_RELAY_SUPPORT
  queue_depth:
    default: 0
    min: 0
    description: The slots of each queue, if not the engine's usual number
  instances:
    default: 1
    min: 1
    max: 255
    description: Instances of the library, numbered from 0. All have the same PEs, teams and allocations
  build_sets_ffts_base:
    default: false
    type: flag
    description: The compiler sets the cross-core base address, so the kernel need not

regions:
  shmem_state: {address: 0x17FFBE000000, size: instances * 128KiB, init: zeros}
  shmem_signal_staging: {heap: shmem, size: instances * 512, init: zeros}
  shmem_team_sync: {heap: shmem, size: instances * 2048 * 2560, init: zeros}
  shmem_team_counters: {heap: shmem, size: instances * 2048 * 64, init: zeros}
  shmem_core_sync: {size: instances * 48 * 6 * 64, init: zeros}
  shmem_core_counter: {size: instances * 64, init: zeros}

protocols:
  shmem:
    engines: ${engines}
    server_size: ${server_size}
    build_sets_ffts_base: ${build_sets_ffts_base}
  shmem_roce_v1:
    when: engines in ['roce', 'sdma+roce']
    card: ${roce_card}
    depth: ${queue_depth}
  shmem_udma_v1:
    when: engines in ['udma', 'sdma+udma']
    relay: ${udma_relay}
    depth: ${queue_depth}
  shmem_sdma_v1:
    when: starts_with(engines, 'sdma')
    depth: ${queue_depth}

assumptions:
  shmem_allocations_apart: >-
    No two symmetric allocations share a cache line. The real allocator rounds sizes to 16 bytes, so this holds when
    every size is a multiple of 64.
