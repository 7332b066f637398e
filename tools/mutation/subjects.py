"""The launches that are mutated: the smallest that reach each algorithm of the reference kernels."""

from __future__ import annotations

from pathlib import Path

import attrs

from clt_core.binding.overrides import Overrides
from tools.mutation.campaign import Subject

KIB = 1024
_C220_KERNELS = Path(__file__).parents[2] / "plugins/dav_c220/clt_dav_c220/kernels"


def _subject(
    workload: str, size: int, blocks: int | None = None, dtype: str = "int32", **settings: str | int | bool
) -> Subject:
    """Three launches come back to the first of two alternating buffers; big forms have one, and are slow."""
    launches = 3 if size < 100 * KIB and not settings else 2
    return Subject(
        workload, Overrides(ranks=2, blocks=blocks, launches=launches, size=size, dtype=dtype, settings=settings)
    )


SUBJECTS = (
    _subject("hcomm-c220-allgather-ldst", 4 * KIB),
    _subject("hcomm-c220-allgather-ldst", 780 * KIB),
    _subject("hcomm-c220-allreduce-ldst", 4 * KIB),
    _subject("hcomm-c220-allreduce-ldst", 68 * KIB),
    # The big form starts at 16 MiB, where concrete bytes are too slow; 1600 KiB still gives each slice two batches.
    attrs.evolve(
        _subject("hcomm-c220-allreduce-ldst", 1600 * KIB, 4),
        edit=(_C220_KERNELS / "allreduce.cpp", "BIG_FROM = 16 * MiB", "BIG_FROM = 1 * MiB"),
    ),
    _subject("hcomm-c220-alltoall-ldst", 4 * KIB + 4, mode="first"),
    _subject("hccl-c310-allgather", 4 * KIB, 2),
    _subject("hccl-c310-allgather", 516 * KIB, 4),
    _subject("hccl-c310-allreduce-oneshot", 4 * KIB),
    _subject("hccl-c310-allreduce-oneshot", 4 * KIB, dtype="int64"),
    _subject("hccl-c310-allreduce-twoshot", 128 * KIB, 3),
    _subject("hccl-c310-allreduce-twoshot", 128 * KIB, 6),
    _subject("hccl-c310-alltoall", 4 * KIB + 4),
    _subject("hccl-c310-alltoall", 516 * KIB, 2),
    _subject("hccl-c310-alltoall-superkernel", 4 * KIB),
    _subject("hcomm-c220-alltoall-urma", 4 * KIB),
    _subject("c310-ctp-alltoall", 4 * KIB),
)
