"""The register-vector intrinsics, which the vendor calls RegBase, and the check of their memory barriers.

Each module named below has the handlers of one family, and `regbase.yaml` says which intrinsic goes to which handler.
They build on `operations` (work on registers), `vector_functions` (loads and stores), `masks` and `lineage`.
"""

from clt_dav_c310.regbase import (
    accesses,
    arithmetic,
    blocks,
    carry,
    conversions,
    fills,
    gathers,
    predicates,
    reductions,
    shuffles,
    streams,
    vector_functions,
)

HANDLERS = (
    *accesses.HANDLERS,
    *arithmetic.HANDLERS,
    *blocks.HANDLERS,
    *carry.HANDLERS,
    *conversions.HANDLERS,
    *fills.HANDLERS,
    *gathers.HANDLERS,
    *predicates.HANDLERS,
    *reductions.HANDLERS,
    *shuffles.HANDLERS,
    *streams.HANDLERS,
    *vector_functions.HANDLERS,
)
