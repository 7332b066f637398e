"""What each diagnostic means and how to mend it, and the assumptions on which the device model rests."""

RECOGNIZER = "hcomm_c310_ctp_v1"

CODES = {
    "missing_request_evidence": "No request reached a send queue. Check the entry, the arguments and `buffers`.",
    "missing_channel_evidence": "Take the ring, the tpID and the remote EID from the channel's SQ context.",
    "missing_buffer_evidence": "Take the token from the channel's table of remote buffers.",
    "missing_sqe_evidence": "Put the whole SQE in the ring, with known values, before ringing the doorbell.",
    "missing_sge_evidence": "Give each SGE a length and an address in the rank's own memory.",
    "missing_notify_evidence": "Fill the notify block: token, address and value.",
    "missing_flush_evidence": "Scalar stores stay in the core's cache: flush their lines before the device reads them.",
    "missing_publication_evidence": "Wait for the copy into the ring (an MTE3 to scalar event) before the doorbell.",
    "missing_head_read_evidence": "Read the head word before posting: it keeps its value from launch to launch.",
    "missing_head_update_evidence": "Store the new head in the head word, or the next post overwrites this slot.",
    "missing_doorbell_evidence": "Store the new head in the doorbell as a u32: post with commit, or call Commit.",
    "missing_credit_evidence": "Commit and Drain before a queue fills, or make it deeper.",
    "missing_key_evidence": "Use the token of a buffer that the channel's peer registered.",
    "missing_registration_evidence": "Keep the whole range inside the registered buffer that its key or token names.",
    "missing_drain_evidence": "Drain reads the CQ tail, polls, then stores the CQ tail, CQ doorbell and SQ tail.",
    "missing_cq_evidence": "Poll each completion entry until its owner bit is this lap's, before releasing it.",
    "unsupported_queue_request": "CLT does not model this kind of request; docs/queue-protocols.md lists those it does.",
    "fixture_not_authoritative": "Give bitcode from the vendor's compiler and --llvm-link, or pass --allow-fixture.",
    "queue_slot_reused": "Drain before the ring wraps. `clt check` says whether something else orders the reuse.",
    "notify_token_mismatch": "Keep the notify word in the same registered buffer as the data.",
    "completion_not_claimed": "No Drain follows the request, so the extraction shows only that it was submitted.",
    "completion_status_unchecked": "Test the status and substatus of each completion entry.",
}

ASSUMPTIONS = {
    "ctp_fence_orders_reads_only": (
        "The fence flag waits for earlier reads and atomics only, so two relaxed writes may land in either order. "
        "The vendor's sources disagree; the option `fence: all` takes the other reading."
    ),
    "ctp_fence_orders_all": "The fence flag waits for every earlier request on its queue. The vendor's sources disagree.",
    "ctp_notify_follows_data": "A notify value lands after its own data, as one 64-bit store.",
    "ctp_notify_token_unchecked": "A notify may land in another registered buffer than the one that its token names.",
    "ctp_completion_means_visible": "Once a request's completion entry is written, the peer's cores see its data.",
    "ctp_completions_in_order": "Completion entries appear in posting order even where the request does not ask for it.",
    "ctp_completion_entry_size": "A completion entry is 64 bytes.",
    "ctp_entry_index_is_last_slot": "A completion entry's index names the last slot of its request.",
}
