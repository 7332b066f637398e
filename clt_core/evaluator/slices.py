"""Backward slices: the instructions of a loop body, or of a function, that a decision depends on."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from clt_core.evaluator.body import Body, Op
from clt_core.evaluator.graphs import Dominators, postorder, reversed_graph
from clt_core.evaluator.places import Base, MemoryEffects, Place

_END = -1


class Slicer:
    """Control dependence is judged within one pass: an edge to one of `headers` ends it, as does leaving `blocks`.

    Edges into `doomed` blocks do not count, so that code does not come to depend on every assertion before it.
    """

    def __init__(
        self,
        body: Body,
        effects: MemoryEffects,
        blocks: Collection[int],
        headers: Collection[int],
        doomed: Collection[int],
    ) -> None:
        self._body = body
        self._effects = effects
        self._blocks = blocks
        self._headers = headers
        self._doomed = doomed
        self._stride = len(body.function.blocks)
        self.carries_memory = False  # a slice so far has read memory that these blocks write

    def slice(self, seeds: Iterable[Op], without: Collection[Op] = ()) -> list[Op]:
        return postorder(seeds, lambda op: (cause for cause in self._causes(op) if cause not in without))

    def _edge(self, source: int, target: int) -> int:
        return (source + 1) * self._stride + target

    @cached_property
    def _controllers(self) -> dict[int, set[int]]:
        """For each block and each edge, the blocks whose branch decides whether control gets there."""
        graph: dict[int, list[int]] = {_END: []}
        for block in self._blocks:
            targets = self._body.successors[block]
            graph[block] = [self._edge(block, target) for target in targets if target not in self._doomed] or [_END]
            for target in targets:
                goes_on = target in self._blocks and target not in self._headers
                graph[self._edge(block, target)] = [target if goes_on else _END]
        backwards = reversed_graph(graph)
        endless = graph.keys() - postorder([_END], backwards.__getitem__)
        backwards[_END] += sorted(node for node in endless if node >= self._stride)
        frontiers = Dominators(_END, backwards).frontiers()
        return {
            node: {by if by < self._stride else by // self._stride - 1 for by in bys} for node, bys in frontiers.items()
        }

    @cached_property
    def _writers(self) -> dict[Base, list[tuple[Place, Op]]]:
        writers: dict[Base, list[tuple[Place, Op]]] = {}
        for block in self._blocks:
            for op in self._body.blocks[block].ops:
                for place in self._effects.of(self._body, op).writes:
                    writers.setdefault(place.base, []).append((place, op))
        return writers

    def _branches(self, node: int) -> Iterator[Op]:
        terminators = (self._body.blocks[block].terminator for block in self._controllers.get(node, ()))
        return (terminator for terminator in terminators if terminator.is_branch)

    def _causes(self, op: Op) -> Iterator[Op]:
        for operand in op.operands:
            definition = self._body.definition(operand)
            if definition is not None and definition.block in self._blocks:
                yield definition
        if op.opcode == "phi":
            inside = {source: value for source, value in zip(op.targets, op.operands) if source in self._blocks}
            if len(set(inside.values())) > 1:
                for source in inside:
                    yield from self._branches(self._edge(source, op.block))
            return
        reads, writes, _ = self._effects.of(self._body, op)
        if reads or writes or op.opcode in ("call", "ret") or op.is_branch:
            yield from self._branches(op.block)
        for read in reads:
            for written, writer in self._writers.get(read.base, ()):
                if written.overlaps(read):
                    self.carries_memory = True
                    yield writer
