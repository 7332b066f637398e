version: 1
id: mc2-c220-moe/v1
description: MC2 dispatch and combine on C220, which write into their peers' windows
extends: [mc2-distribute/v1, mc2-c220-context/v1]

derived:
  chip_key: 1
  combine_slot: align_up(token_bytes, 512)

# Between servers, the hierarchy algorithm posts RoCE writes from a send window of its own.
regions:
  send_window: {when: is_layered, size: buffer_size, init: zeros}
  context_send_window: {when: is_layered, alias: context, offset: 40, size: 8, rewrite: true, init: {address: send_window}}
  context_queues: {when: is_layered, alias: context, offset: 2122712, size: 8, rewrite: true, init: {address: rma_info}}

protocols:
  hcomm.aiv_urma: {when: is_layered, input: window, output: send_window}
