"""What each diagnostic means and how to mend it, and the assumptions on which the device model rests."""

CODES = {
    "missing_descriptor_evidence": "Store all ten fields of the WQE, with known values, before ringing the doorbell.",
    "missing_flush_evidence": "Scalar stores stay in the core's cache: flush their lines before the device reads them.",
    "missing_doorbell_evidence": "Write the queue number and the new head to the doorbell, as one 8-byte word.",
    "missing_head_read_evidence": "Read the head word before posting: it keeps its value from launch to launch.",
    "missing_head_update_evidence": "Store the new head in the head word, or the next post overwrites this slot.",
    "missing_credit_evidence": "Poll the tail word until head - tail < depth - 1 before filling a slot.",
    "missing_key_evidence": "Take both keys from the memory row of the peer that the queue leads to.",
    "missing_registration_evidence": "Keep the whole range inside the registered buffer that its key or token names.",
    "unsupported_queue_request": "CLT does not model this kind of request; docs/queue-protocols.md lists those it does.",
    "queue_space_unchecked": "Poll the tail word before posting; without that, a full queue loses requests.",
}

ASSUMPTIONS = {
    "roce_queue_order": "A request on a RoCE send queue takes effect after the earlier writes on that queue have landed.",
    "roce_host_moves_tail": "A host service advances a send queue's tail as its requests complete, in order.",
    "roce_remote_address_space": "A WQE's remote address lies in the peer's own address space.",
    "roce_wqe_size": "A send queue's slots are 64 bytes.",
    "rma_snapshot_rebased": "A buffer of the snapshot starts where the case's region of that role does.",
}
