import functools

import pytest

from clt_ascendc import compile_source
from clt_ascendc.regenerate import chip_of, reference_sources

SOURCES = {
    "hcomm-c220-allgather-ldst": ("clt_dav_c220", "allgather"),
    "hcomm-c220-allreduce-ldst": ("clt_dav_c220", "allreduce"),
    "hcomm-c220-alltoall-ldst": ("clt_dav_c220", "alltoall"),
    "hccl-c310-allgather": ("clt_dav_c310", "allgather"),
    "hccl-c310-allreduce-oneshot": ("clt_dav_c310", "allreduce"),
    "hccl-c310-allreduce-twoshot": ("clt_dav_c310", "allreduce"),
    "hccl-c310-alltoall": ("clt_dav_c310", "alltoall"),
    "hccl-c310-alltoall-superkernel": ("clt_dav_c310", "alltoall_superkernel"),
}


@pytest.fixture(scope="session")
def unoptimised(tmp_path_factory):
    """Gives the file of a workload's reference kernel, compiled at -O0."""

    @functools.cache
    def build(workload):
        (source,) = (path for path in reference_sources() if (path.parts[-3], path.stem) == SOURCES[workload])
        artifact = tmp_path_factory.mktemp("O0") / f"{source.stem}.ll"
        artifact.write_text(compile_source(source, chip_of(source), optimize=0))
        return artifact

    return build
