"""What each region of global memory holds once a run has ended."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from clt_core.errors import InputError
from clt_core.ir.bound_case import BoundCaseIR
from clt_core.machine.memory.global_memory import GlobalMemory
from clt_core.machine.memory.ranges import content_of
from clt_core.support.yaml_input import suggestion
from clt_core.values.content import Content, cut, is_payload
from clt_core.values.dtypes import DTYPES, DType

if TYPE_CHECKING:
    import numpy as np

_LARGEST = 1 << 31  # bytes; a region may be far larger than this machine's memory


class FinalMemory:
    """Behind `Run.contents` and `Run.array`. A `part` counts elements, or bytes if there is no type."""

    def __init__(self, case: BoundCaseIR, memory: GlobalMemory) -> None:
        self._regions, self._memory = case.regions, memory

    def contents(self, region: str, rank: int, part: slice, dtype: str = "uint8") -> bytes:
        from clt_core.values.arrays import lanes_of

        size = _dtype(dtype).size
        start, content = self._read(region, rank, part, size)
        lanes = lanes_of(content, 1)
        if lanes.unknown is not None and lanes.unknown.any():
            first = int(lanes.unknown.astype(bool).argmax())
            where = f"byte {start + first} of the region {region} on rank {rank}"
            if is_payload(cut(content, first, 1)):
                raise InputError(f"{where} depends on symbolic input; give the input regions values, as from a file")
            raise InputError(
                f"{where} is undefined; ask for the part that the kernel writes, or give the region an `init`"
            )
        return lanes.bits.tobytes()

    def array(self, region: str, rank: int, part: slice, dtype: str) -> np.ma.MaskedArray[Any, Any]:
        import numpy as np

        from clt_core.values.arrays import lanes_of
        from clt_core.values.rounding import numbers_of

        element = _dtype(dtype)
        lanes = lanes_of(self._read(region, rank, part, element.size)[1], element.size)
        return np.ma.MaskedArray(numbers_of(lanes.bits, element).copy(), lanes.filled()[0] != 0)

    def _read(self, name: str, rank: int, part: slice, size: int) -> tuple[int, Content]:
        owners = {region.rank: region for region in self._regions if region.name == name}
        if not owners:
            raise InputError(f"there is no region {name!r}; {suggestion(name, {each.name for each in self._regions})}")
        if rank not in owners:
            raise InputError(
                f"rank {rank} has no region {name}; the ranks that do run from {min(owners)} to {max(owners)}"
            )
        count = owners[rank].size // size
        if part.step not in (None, 1) or any(abs(bound or 0) > count for bound in (part.start, part.stop)):
            raise InputError(f"the region {name} has {count} elements of {size} bytes; ask for a range within them")
        chosen = range(count)[part]
        if len(chosen) * size > _LARGEST:
            raise InputError(
                f"that is {len(chosen) * size} bytes of the region {name}; ask for a part of at most 2 GiB"
            )
        start = chosen.start * size
        return start, content_of(self._memory.named(rank, name).read(start, len(chosen) * size)) if chosen else []


def _dtype(name: str) -> DType:
    if name not in DTYPES:
        raise InputError(f"there is no element type {name!r}; {suggestion(name, DTYPES)}")
    return DTYPES[name]
