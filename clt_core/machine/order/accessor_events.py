"""The events that a compiler adds by itself around a scalar access of the local buffer."""

from __future__ import annotations

from clt_core.machine.order.pipes import Pipe, Pipes
from clt_core.machine.record.edges import is_data, source_of
from clt_core.machine.record.recorder import LOCAL, CoreLog

Span = tuple[int, int, bool]  # start, end, and whether it is written


class AccessorEvents:
    """Finds the pipes that an access conflicts with. An event with any other would hide races that are real.

    It reads the record backwards from each pipe's last operation, so that kernels without such events pay nothing.
    """

    def __init__(self, log: CoreLog, pipes: Pipes) -> None:
        self._log, self._pipes = log, pipes
        self._known: dict[str, tuple[int, set[Span]]] = {}  # by pipe: its last action, and what is open up to that

    def conflicts(self, offset: int, size: int, writes: bool, event: int) -> list[str]:
        """The pipes with work on these bytes since they last sent `event` to the scalar pipe."""
        return [
            pipe.name
            for pipe in self._pipes.values()
            if pipe is not self._pipes.scalar
            and (
                pipe.queue  # what it will touch is not known yet
                or any(
                    start < offset + size and offset < end and (writes or written)
                    for start, end, written in self._open_spans(pipe, event)
                )
            )
        ]

    def _open_spans(self, pipe: Pipe, event: int) -> set[Span]:
        recorder = self._log.recorder
        cover = recorder.sync_objects.get(("pipeline_event", (pipe.name, self._pipes.scalar.name, event)))
        last, earlier = self._known.get(pipe.name, (-1, set()))
        pending = {source_of(edge) for edge in pipe.open}
        newest = max(pending, default=-1)
        spans: set[Span] = set()
        while pending:
            action = max(pending)
            pending.remove(action)
            if action == last:
                earlier |= spans
                spans = earlier
                break
            if recorder.label_of(action)[2] == pipe.name:
                if recorder.sync_of(action) == cover:
                    break
                spans.update(self._spans_of(action))
                pending.update(source_of(edge) for edge in recorder.edges_of(action) if not is_data(edge))
        self._known[pipe.name] = newest, spans
        return spans

    def _spans_of(self, action: int) -> list[Span]:
        recorder, spans = self._log.recorder, []
        for kind, buffer, offset, length, dimensions in recorder.accesses_of(action):
            if buffer == LOCAL:
                reaches = [(count - 1) * stride for count, stride in recorder.dimensions.by_number[dimensions]]
                start = offset + sum(reach for reach in reaches if reach < 0)
                end = offset + length + sum(reach for reach in reaches if reach > 0)
                spans.append((start, end, recorder.access_kinds.by_number[kind][0] != "read"))
        return spans
