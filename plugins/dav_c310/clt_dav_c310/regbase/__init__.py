"""The register-vector intrinsics, which the vendor calls RegBase, and the check of their memory barriers."""

from clt_dav_c310.regbase import (
    accesses,
    arithmetic,
    carry,
    conversions,
    gathers,
    predicates,
    reductions,
    shuffles,
    streams,
    vector_functions,
)

_FAMILIES = accesses, arithmetic, carry, conversions, gathers, predicates, reductions, shuffles, streams
HANDLERS = tuple(handler for family in (*_FAMILIES, vector_functions) for handler in family.HANDLERS)
