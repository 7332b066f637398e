# How HCOMM (revision 8958adb) launches its 55-argument vector kernels on an Ascend 910B or 910_93.
# For another revision: copy this file, change `id`, edit it, and pass it with --profile.
version: 1
id: hcomm-c220-aiv/v1
extends: hcomm-c220-host/v1
description: HCOMM vector kernels on C220, 55 arguments
dialect: ascend-dav-c220-vec/v1

parameters:
  link:
    default: ldst
    choices: [ldst, urma, staged]
    description: loads and stores, queues across servers, or one server's step of an operation across servers
  servers: {default: 2 if staged or queued and ranks % 2 == 0 else 1, min: 1}
  step: {default: both, choices: [both, 0, 1, 2], description: of a staged allreduce; both is step 0 and then step 2}
  matrix: {default: false, type: flag, description: alltoall or alltoallv by the entry that takes all ranks' counts}

derived:
  queued: link == 'urma'
  staged: link == 'staged'
  by_matrix: collective in ['alltoall', 'alltoallv'] and matrix
  staging: "'ccl_in' if queued else 'small_staging' if staged else host_staging"
  host_blocks: servers if queued else ranks if staged else ldst_blocks
  has_flags: not queued
  host_entry: aiv_${symbol}_${c_type}
  packs_arguments: false

  # The ranks of a staged step are those of one server, and its buffers hold the shares of all servers.
  left_to_host: staged
  steps: step if staged and collective == 'allreduce' else 0
  staged_step: {match: steps, cases: {both: 2 * piece}, otherwise: steps}
  host_fills_staging: staged and (collective == 'allgather' or piece == 0 and staged_step > 0)
  shares_held: ranks * servers if staged else ranks

  max_count:
    match: collective
    cases: {allgatherv: max(part_counts), reducescatterv: max(part_counts)}
    otherwise: max([sum(row) for row in send_counts]) if by_matrix else 0

pieces: {match: steps, cases: {both: 2}, otherwise: 1}
max_ranks: 64 if queued else 768 if crossnode else 16

protocols:
  hcomm.aiv_urma: {when: queued, rma: synthetic, input: ccl_in, output: ccl_out}

args: &arguments
  - name: buffIn # with a peer table, only this rank's
    count: 16
    pointer: >
      0 if queued
      else (address(staging) if index == 0 else 0) if crossnode
      else address(staging, index) if index < ranks else 0
  - name: buffOut # the flag buffers, despite the name
    count: 16
    pointer: >
      (address(buffer_table) if index == 1 else 0) if queued
      else (address(flags) if index == 0 else address(peer_table) if index == 1 else 0) if crossnode
      else address(flags, index) if index < ranks else 0
  - {name: input, pointer: address(input)}
  - {name: output, pointer: address(output)}
  - {name: rank, u32: rank}
  - {name: rankSize, u32: ranks}
  - {name: len, u64: (output_size if collective == 'reducescatterv' else input_size if varies else size) / dtype_size}
  - {name: dataType, u32: type_code}
  - {name: reduceOp, u32: op_code if reduces else 0}
  - {name: root, u32: root if collective == 'broadcast' else 0}
  - {name: tag, i32: tag}
  - {name: numBlocks, u32: blocks}
  - {name: isOpBase, bool: not graph}
  - {name: bufferSize, u64: staging_size}
  - {name: aivRdmaStep, i32: 0 if queued else staged_step if staged else -1}
  - {name: useAivRdmaSmall, bool: staged and collective == 'allreduce' and size <= 190KiB}
  - {name: serverNum, i32: servers if queued or staged or crossnode else 1}
  - {name: devType, u32: device_code}
  - {name: headCountMem, pointer: 0} # zeros switch the debug counters off
  - {name: tailCountMem, pointer: 0}
  - {name: addOneMem, pointer: 0}
  - {name: counterMemSize, u32: 0}
  - {name: isEnableCounter, bool: false}
  - {name: deterministic, u32: ordered}
  - {name: rmaInfo, u64: address(rma_info) if queued else 0}
  - name: extraArgs
    when: (varies or by_matrix) and not crossnode
    size: 2568
    struct:
      - {name: sendCountMatrix, when: by_matrix, u64: send_counts}
      - {name: sendCounts, at: 2048, u64: "send_counts[rank]"}
      - {name: sendDispls, at: 2176, u64: "send_starts[rank]"}
      - {name: recvCounts, at: 2304, u64: "receive_counts[rank]"}
      - {name: recvDispls, at: 2432, u64: "receive_starts[rank]"}
      - {name: maxCount, at: 2560, u64: max_count}
  - name: extraArgs
    when: varies and crossnode
    size: 24KiB
    struct:
      - {name: sendCounts, at: 0, u64: "send_counts[rank]"}
      - {name: sendDispls, at: 6KiB, u64: "send_starts[rank]"}
      - {name: recvCounts, at: 12KiB, u64: "receive_counts[rank]"}
      - {name: recvDispls, at: 18KiB, u64: "receive_starts[rank]"}

regions:
  argument_block:
    when: packs_arguments
    rewrite: true
    init:
      struct: *arguments
  # On the queue path, flags lie in the first 2 MiB of this buffer, and data after them.
  ccl_out: {size: buffer_size, init: {zeros: 2MiB}, when: queued}
  # The kernel loads all 128 entries, however many ranks there are.
  buffer_table:
    when: queued
    size: 1024
    init:
      - zeros
      - {count: ranks, struct: [{address: ccl_in, rank: index}, {address: ccl_out, rank: index}]}

refuse:
  - when: crossnode and (by_matrix or collective not in ['alltoall', 'alltoallv'])
    reason: >
      across the servers of a 910_93, and for its deterministic reductions, only alltoall and alltoallv take these
      arguments; use --profile hcomm-c220-crossnode/v1 for allgather, allreduce, reducescatter and broadcast
  - when: by_matrix and gap
    reason: the entry that takes a matrix packs its shares; leave `gap` at 0
  - when: staged and (varies or in_place or ordered or a3 or collective == 'broadcast')
    reason: only the plain allgather, allreduce, alltoall and reducescatter of a 910B have staged steps; use link ldst
  - when: queued and collective != 'alltoall'
    reason: only alltoall has a queue path in this ABI; use link ldst for ${collective}
  - when: queued and 2MiB + ranks * size > buffer_size
    reason: >
      the queue path needs ${2MiB + ranks * size} bytes of each CCL buffer, and the host never splits it;
      use a smaller size, or --set buffer_size=N

warn:
  - when: collective == 'alltoall' and link == 'ldst' and not (by_matrix or crossnode or graph) and size >= 512KiB
    reason: >
      From 512 KiB a share, aiv_all_to_all_${c_type} has no algorithm within a server and returns without moving
      anything. The host launches aiv_all_to_all_vc_${c_type} there, which --set matrix=true chooses.
  - when: collective == 'alltoall' and link == 'ldst' and graph and not (by_matrix or a3)
    reason: >
      In graph mode on a 910B, aiv_all_to_all_${c_type} returns without moving anything. The host launches
      aiv_all_to_all_vc_${c_type} there, which --set matrix=true chooses.
  - when: graph and collective in ['allgatherv', 'reducescatterv', 'broadcast']
    reason: The host uses this ${collective} kernel only for single operators, and not in graph mode.
  - when: queued and ranks * size > 4MiB
    reason: The host takes the queue path only up to 4 MiB sent by each rank; this launch sends ${ranks * size} bytes.
  - when: queued and servers == 1
    reason: The host takes the queue path only across servers, and this launch has one.
  - when: queued and ranks % servers != 0
    reason: >
      The host needs servers of equal size, and ${servers} does not divide ${ranks} ranks.
      The kernel then serves only some of the peers.
  - when: queued and launch > 1 and tag == 1
    reason: The tag wraps to 1 here, and the queue path never clears its flags, so old flags release the waits.

assumptions:
  queue_flags_start_zero:
    when: queued
    text: The first 2 MiB of the output CCL buffer, which hold the queue path's flags, are zero before the first launch.
