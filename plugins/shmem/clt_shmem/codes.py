"""What each diagnostic means and how to mend it, and the assumptions on which the device models rest."""

# code: (what it means, how to mend it)
_CODES = {
    "unreachable_peer": (
        "A SHMEM kernel uses an engine that does not reach that PE.",
        "Use a call of an engine that reaches it, or correct the case's `engines` and `server_size`.",
    ),
    "engine_not_enabled": (
        "A SHMEM kernel looks for the SDMA workspace, which the host sets up only for that engine.",
        "Add sdma to the case's `engines`. Without it, an SDMA copy goes through a null pointer and a prefetch does "
        "nothing.",
    ),
    "cross_core_base_unset": (
        "A SHMEM kernel runs a hardware barrier of its cores before it has set the cross-core base address.",
        "Call util_set_ffts_config first, on every core, with the address that the host passes. If the build sets "
        "that address itself, set the parameter `build_sets_ffts_base`.",
    ),
    "missing_descriptor_evidence": (
        "A field of a rung request is unwritten, unknown or inconsistent.",
        "Store every field, with a known value, before the doorbell. Check that the case's `engines` and `roce_card` "
        "are those that the kernel was built for, and that nothing else uses the library's scratch.",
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
        "Ring the queue's doorbell with the new head. Only one core at a time may post to a PE's RoCE or UDMA queue.",
    ),
    "missing_head_read_evidence": (
        "A post used a head that it did not read from the queue.",
        "Read the head word before posting: it keeps its value from launch to launch.",
    ),
    "missing_head_update_evidence": (
        "A request was rung, but the queue's head word never moved past it.",
        "Store the new head, and on UDMA the request count, or the next post and the next quiet miss this request.",
    ),
    "missing_credit_evidence": (
        "A queue was given more than it is known to have room for.",
        "Call that engine's quiet before the ring is full, or give the job's real `queue_depth`.",
    ),
    "missing_cq_evidence": (
        "Completion entries were consumed, but the queue's indexes do not all say so.",
        "After polling, store the new tail of both queues and ring the completion queue's doorbell with it.",
    ),
    "missing_key_evidence": (
        "A request's key or token is not one that the right rank registered.",
        "Take it from the memory row of the PE that owns the bytes.",
    ),
    "missing_registration_evidence": (
        "A request reaches outside registered memory.",
        "Only the symmetric heap is registered, and RoCE needs both sides in it. Allocate the buffer with "
        "aclshmem_malloc, and give its region `heap: shmem`.",
    ),
    "unsupported_queue_request": (
        "A request has an opcode, flags or a size that CLT does not model.",
        "docs/queue-protocols.md lists the requests that it does model.",
    ),
}
EXPLANATIONS = {code: " ".join(texts) for code, texts in _CODES.items()}
HINTS = {code: hint for code, (_, hint) in _CODES.items()} | {
    "out_of_bounds": "Check the call's count, which is in elements, its offset, and the size of the allocation.",
    "path_underdetermined": "Give the word that the atomic updates a known initial value in the case.",
}

ASSUMPTIONS = {
    "roce_queue_order": "A request takes effect after the earlier writes on its RoCE send queue have landed.",
    "shmem_completion_means_visible": "Once a request's completion entry is written, every PE can see its data.",
    "udma_notify_follows_data": "The notify word of a UDMA write lands after that write's data.",
    "udma_relay_is_direct": "A UDMA request through a relay is traced as one request to its final PE.",
    "sdma_queue_order": "An SDMA queue carries out its entries one after the other.",
    "sdma_queue_depth": "An SDMA queue has 2048 entries.",
}
