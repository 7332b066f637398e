# An RMA snapshot of format version 1. Every later release must read it unchanged.
version: 1
ranks:
  - rank: 0
    peers:
      - peer: 1
        queues: &queues
          - {number: 0x41, ring: 0x12c000200000, wqe_size: 64, depth: 32768, head: 32767, service_level: 4,
             head_address: 0x12c000100000, tail_address: 0x12c000100008, doorbell: 0x12c000000230}
        local_input: &input {address: 0x124000000000, size: 0xc800000, key: 0x700}
        local_output: &output {address: 0x124040000000, size: 0xc800000, key: 0x800}
        remote_input: *input
        remote_output: *output
  - rank: 1
    peers:
      - {peer: 0, queues: *queues, local_input: *input, local_output: *output, remote_output: *output}
