"""What each diagnostic means and how to mend it, and the assumptions on which the device model rests."""

# code: (what it means, how to mend it)
_CODES = {
    "missing_descriptor_evidence": (
        "A field of a rung work request is unwritten, unknown or inconsistent.",
        "Store all ten fields of the WQE, with known values, before ringing the doorbell.",
    ),
    "missing_flush_evidence": (
        "A scalar store to a ring or a doorbell never left the cache.",
        "Scalar stores stay in the core's cache: flush their lines before the device reads them.",
    ),
    "missing_publication_evidence": (
        "The doorbell may ring before the request is in the ring.",
        "Wait for the copy into the ring (an MTE3 to scalar event) before the doorbell.",
    ),
    "missing_doorbell_evidence": (
        "A request was written to a ring, but no valid doorbell submitted it.",
        "Write the queue number and the new head to the doorbell, as one 8-byte word.",
    ),
    "missing_head_read_evidence": (
        "A post used a head that it did not read from the queue.",
        "Read the head word before posting: it keeps its value from launch to launch.",
    ),
    "missing_head_update_evidence": (
        "A request was rung, but the queue's head word never moved past it.",
        "Store the new head in the head word, or the next post overwrites this slot.",
    ),
    "missing_credit_evidence": (
        "A queue was given more than it is known to have room for.",
        "Poll the tail word until head - tail < depth - 1 before filling a slot.",
    ),
    "missing_key_evidence": (
        "A request's key or token is not one that the right rank registered.",
        "Take both keys from the memory row of the peer that the queue leads to.",
    ),
    "missing_registration_evidence": (
        "A request reaches outside registered memory.",
        "Keep the whole range inside the registered buffer that its key or token names.",
    ),
    "unsupported_queue_request": (
        "A request has an opcode, flags or a size that CLT does not model.",
        "docs/queue-protocols.md lists the requests that it does model.",
    ),
    "queue_space_unchecked": (
        "A request was posted to a send queue whose tail was never read.",
        "Poll the tail word before posting; without that, a full queue loses requests.",
    ),
}
HINTS = {code: hint for code, (_, hint) in _CODES.items()}
EXPLANATIONS = {code: " ".join(texts) for code, texts in _CODES.items()}

ASSUMPTIONS = {
    "roce_queue_order": "A request takes effect after the earlier writes on its RoCE send queue have landed.",
    "roce_host_moves_tail": "A host service advances a send queue's tail as its requests complete, in order.",
    "roce_remote_address_space": "A WQE's remote address lies in the peer's own address space.",
    "roce_wqe_size": "A send queue's slots are 64 bytes.",
    "rma_snapshot_rebased": "A buffer of the snapshot starts where the case's region of that role does.",
}
