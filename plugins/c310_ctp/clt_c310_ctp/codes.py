"""What each diagnostic means and how to mend it, and the assumptions on which the device model rests."""

RECOGNIZER = "hcomm_c310_ctp_v1"

# code: (what it means, how to mend it)
_CODES = {
    "missing_request_evidence": (
        "The extraction found no request in any send queue.",
        "Check the entry and the arguments. The library posts nothing for a range outside `buffers`.",
    ),
    "missing_channel_evidence": (
        "Nothing ties a request to one of the case's channels.",
        "Take the ring, the tpID and the remote EID from the channel's SQ context.",
    ),
    "missing_buffer_evidence": (
        "The core that posted a request never read the remote buffer's token.",
        "Take the token from the channel's table of remote buffers.",
    ),
    "missing_sqe_evidence": (
        "A field of a rung SQE is unwritten, unknown or from another lap.",
        "Put the whole SQE in the ring, with known values, before ringing the doorbell.",
    ),
    "missing_sge_evidence": (
        "A request does not say, validly, which local bytes it moves.",
        "Give each SGE a length and an address in the rank's own memory.",
    ),
    "missing_notify_evidence": (
        "A field of a write-with-notify's notify block is unwritten or unknown.",
        "Fill the notify block: token, address and value.",
    ),
    "missing_flush_evidence": (
        "A scalar store to a ring or a doorbell never left the cache.",
        "Scalar stores stay in the core's cache: flush their lines before the device reads them.",
    ),
    "missing_publication_evidence": (
        "The doorbell may ring before the request is in the ring.",
        "Wait for the copy into the ring (an MTE3 to scalar event) before the doorbell.",
    ),
    "missing_head_read_evidence": (
        "A post used a head that it did not read from the queue.",
        "Read the head word before posting: it keeps its value from launch to launch.",
    ),
    "missing_head_update_evidence": (
        "A request was rung, but the queue's head word never moved past it.",
        "Store the new head in the head word, or the next post overwrites this slot.",
    ),
    "missing_doorbell_evidence": (
        "A request was written to a ring, but no valid doorbell submitted it.",
        "Store the new head in the doorbell as a u32: post with commit, or call Commit.",
    ),
    "missing_credit_evidence": (
        "A queue was given more than it is known to have room for.",
        "Commit and Drain before a queue fills, or make it deeper.",
    ),
    "missing_key_evidence": (
        "A request's key or token is not one that the right rank registered.",
        "Use the token of a buffer that the channel's peer registered.",
    ),
    "missing_registration_evidence": (
        "A request reaches outside registered memory.",
        "Keep the whole range inside the registered buffer that its key or token names.",
    ),
    "missing_drain_evidence": (
        "A step of Drain is absent, or all of it where --require-drain asks for it.",
        "Drain reads the CQ tail, polls, then stores the CQ tail, CQ doorbell and SQ tail.",
    ),
    "missing_cq_evidence": (
        "A completion entry was released without a wait for it.",
        "Poll each completion entry until its owner bit is this lap's, before releasing it.",
    ),
    "unsupported_queue_request": (
        "A request has an opcode, flags or a size that CLT does not model.",
        "docs/queue-protocols.md lists the requests that it does model.",
    ),
    "fixture_not_authoritative": (
        "The extraction's input is not real bitcode, read by a pinned llvm-link.",
        "Give bitcode from the vendor's compiler and --llvm-link, or pass --allow-fixture.",
    ),
    "queue_slot_reused": (
        "A send ring wrapped onto a request that may not have finished.",
        "Drain before the ring wraps, or make it deeper.",
    ),
    "notify_token_mismatch": (
        "A notify goes to another registered buffer than the one that its token names.",
        "Keep the notify word in the same registered buffer as the data.",
    ),
    "completion_not_claimed": (
        "No Drain follows a request, so the extraction shows only that it was submitted.",
        "Nothing needs mending, unless the kernel relies on the request being done.",
    ),
    "completion_status_unchecked": (
        "The kernel takes the same path whether a request succeeds or fails.",
        "Test the status and substatus of each completion entry.",
    ),
}
HINTS = {code: hint for code, (_, hint) in _CODES.items()}
EXPLANATIONS = {code: " ".join(texts) for code, texts in _CODES.items()}

ASSUMPTIONS = {
    "ctp_fence_orders_reads_only": (
        "The fence flag waits for earlier reads and atomics only, so two relaxed writes may land in either order. "
        "The vendor's sources disagree; the option `fence: all` takes the other reading."
    ),
    "ctp_fence_orders_all": "The fence flag waits for all earlier requests of its queue. The sources disagree.",
    "ctp_notify_follows_data": "A notify value lands after its own data, as one 64-bit store.",
    "ctp_notify_token_unchecked": "A notify may land in another registered buffer than the one that its token names.",
    "ctp_completion_means_visible": "Once a request's completion entry is written, the peer's cores see its data.",
    "ctp_completions_in_order": "Completion entries appear in posting order even where a request does not ask for it.",
    "ctp_completion_entry_size": "A completion entry is 64 bytes.",
    "ctp_entry_index_is_last_slot": "A completion entry's index names the last slot of its request.",
}
