"""What all cores share: memory, the record, and the rules of the chip."""

from __future__ import annotations

from typing import TYPE_CHECKING

from clt_core.ir.bound_case import BoundCaseIR
from clt_core.machine.memory.global_memory import TABLE_WORD, Buffer, GlobalMemory
from clt_core.machine.memory.ranges import Cell, content_of, same_known_bytes
from clt_core.machine.order.ordering import HostWrite, Ordering, Write
from clt_core.machine.record.recorder import Recorder
from clt_core.machine.run.fabric import DeviceFabric
from clt_core.machine.run.lessons import Lessons
from clt_core.machine.run.scheduler import Scheduler
from clt_core.machine.waits.waits import FoundWait
from clt_core.plugin.device import Atomic
from clt_core.plugin.dialect import Dialect
from clt_core.values.content import Concrete, Content, Fill, size_of
from clt_core.values.lanes import reduce_lanes

if TYPE_CHECKING:
    from clt_core.machine.memory.scalar_cache import ScalarCache


ASSUMPTIONS = {
    "logical_clock": "The cycle counter counts instructions, and leaps ahead when every core is waiting.",
    "computed_wait_sees_newest": "A wait on a value that vector work computed from flags needs their newest writes.",
    "system_base": "The core-local window lies at an address that CLT or the case chose.",
    "remote_write_visible": "Once a move to a peer's memory has finished, that peer's cores can see the data.",
    "scalar_store_visible": "A scalar store to global memory may reach memory at any time before its line is flushed.",
    "undefined_fill": "Undefined stack and local memory holds the byte that the case or profile chose.",
}


class World:
    def __init__(self, case: BoundCaseIR, dialect: Dialect, lessons: Lessons, seed: int) -> None:
        self.case = case
        self.dialect = dialect
        self.lessons = lessons
        self.recorder = Recorder(dialect.address_bits)
        self.memory = GlobalMemory(case, dialect.address_bits)
        self.ordering = Ordering(case.ranks)
        self.scheduler = Scheduler(case, self.recorder, seed)
        self.fabric = DeviceFabric(self)
        self.watches = False
        self.waits: list[FoundWait] = []
        # What each rank has loaded from its host's tables, by size and address.
        self.tables: list[list[dict[int, int]]] = [[{} for _ in range(TABLE_WORD + 1)] for _ in range(case.ranks)]
        self.dirty_lines: dict[tuple[Buffer, int], set[ScalarCache]] = {}
        self.published_lines: dict[tuple[Buffer, int], int] = {}  # the flush that last wrote each back
        self.recorder.assumptions.update((assumed.name, assumed.text) for assumed in case.assumptions)
        if case.undefined_fill is not None:
            self.assume("undefined_fill")

    def assume(self, name: str) -> None:
        if name not in self.recorder.assumptions:
            self.recorder.assumptions[name] = self.dialect.assumptions.get(name) or ASSUMPTIONS.get(name, name)

    def write(self, buffer: Buffer, runs: list[tuple[int, Content]], write: Write, atomic: Atomic | None = None) -> str:
        """Change global memory, and wake whoever waits on it. Returns the detail of the access."""
        write.atomic, write.seen_by = atomic is not None, None
        replaced: list[Cell[Write]] = []
        may_be_flag, unchanged = False, atomic is None
        for offset, content in runs:
            length = content[0][2] if len(content) == 1 else size_of(content)
            old = buffer.read(offset, length)
            if buffer.folded:
                self._protect_tables(buffer, old)
            if atomic:
                content = reduce_lanes(atomic.op, atomic.dtype, content_of(old), content)
            for piece in content:
                may_be_flag = may_be_flag or type(piece[0]) is Concrete or type(piece[0]) is Fill
            unchanged = unchanged and may_be_flag and same_known_bytes(content, old)
            replaced += [cell for cell in old if cell[4] is not write] if replaced else old
            buffer.write(offset, content, write)
        write.before = replaced if may_be_flag else None
        for offset, content in runs:
            self.scheduler.written(buffer, offset, content[0][2] if len(content) == 1 else size_of(content))
        return f"{atomic.op}:{atomic.dtype.name}" if atomic else "unchanged" if unchanged else ""

    def _protect_tables(self, buffer: Buffer, cells: list[Cell[Write]]) -> None:
        for start, end, _, _, writer in cells:
            if type(writer) is HostWrite and writer.table is not None:
                words = range(start // TABLE_WORD, (end - 1) // TABLE_WORD + 1)
                fresh = (buffer.name, writer.table) not in self.lessons.live_tables
                if fresh and not buffer.folded.isdisjoint(words):
                    self.lessons.learn_live_table(buffer.name, writer.table)
