"""Graph algorithms. None recurses, because a kernel may have very long chains of blocks or calls."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def postorder(roots: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> list[Node]:
    order: list[Node] = []
    seen: set[Node] = set()
    for root in roots:
        if root in seen:
            continue
        seen.add(root)
        stack = [(root, iter(successors(root)))]
        while stack:
            for node in stack[-1][1]:
                if node not in seen:
                    seen.add(node)
                    stack.append((node, iter(successors(node))))
                    break
            else:
                order.append(stack.pop()[0])
    return order


def reversed_graph(graph: Mapping[Node, Iterable[Node]]) -> dict[Node, list[Node]]:
    result: dict[Node, list[Node]] = {node: [] for node in graph}
    for node, successors in graph.items():
        for successor in successors:
            result[successor].append(node)
    return result


def cycles(graph: Mapping[Node, Collection[Node]]) -> list[list[Node]]:
    """The strongly connected components that hold an edge."""
    predecessors = reversed_graph(graph)
    taken: set[Node] = set()
    found = []
    for root in reversed(postorder(graph, graph.__getitem__)):
        if root not in taken:
            component = postorder([root], lambda node: (other for other in predecessors[node] if other not in taken))
            taken.update(component)
            if len(component) > 1 or root in graph[root]:
                found.append(component)
    return found


class Dominators:
    """Of the nodes that `root` reaches (Cooper, Harvey and Kennedy's algorithm)."""

    def __init__(self, root: int, successors: Mapping[int, Sequence[int]]) -> None:
        self.order = postorder([root], successors.__getitem__)[::-1]
        self._predecessors = reversed_graph({node: successors[node] for node in self.order})
        rank = {node: position for position, node in enumerate(self.order)}
        self.parent = parent = {root: root}
        changed = True
        while changed:
            changed = False
            for node in self.order[1:]:
                best, *others = (other for other in self._predecessors[node] if other in parent)
                for other in others:
                    while other != best:
                        if rank[other] > rank[best]:
                            other = parent[other]
                        else:
                            best = parent[best]
                if parent.get(node) != best:
                    parent[node] = best
                    changed = True

    def frontiers(self) -> dict[int, set[int]]:
        result: dict[int, set[int]] = {node: set() for node in self.order}
        for node, predecessors in self._predecessors.items():
            for runner in predecessors:
                while runner != self.parent[node] and node not in result[runner]:
                    result[runner].add(node)
                    runner = self.parent[runner]
        return result


class Cycle:
    """A loop. `headers` are the blocks at which it can be entered: several, if it is irreducible."""

    def __init__(self, blocks: frozenset[int], headers: frozenset[int], parent: Cycle | None) -> None:
        self.blocks = blocks
        self.headers = headers
        self.parent = parent
        self.nest: tuple[Cycle, ...] = (self, *parent.nest) if parent else (self,)  # innermost first


class LoopForest:
    """The loops of a control-flow graph. At depth `deepest`, a loop takes all its blocks for headers."""

    def __init__(self, successors: Mapping[int, Sequence[int]], deepest: int | None = None) -> None:
        self.cycles: list[Cycle] = []
        self._innermost: dict[int, Cycle] = {}
        predecessors = reversed_graph(successors)
        work: list[tuple[Mapping[int, Sequence[int]], Cycle | None]] = [(successors, None)]
        while work:
            graph, parent = work.pop()
            for component in cycles(graph):
                blocks = headers = frozenset(component)
                if parent is None or len(parent.nest) + 1 != deepest:
                    headers = frozenset(block for block in blocks if not blocks.issuperset(predecessors[block]))
                cycle = Cycle(blocks, headers, parent)
                self.cycles.append(cycle)
                self._innermost.update(dict.fromkeys(blocks, cycle))
                inside = blocks - headers
                work.append(({block: [to for to in graph[block] if to in inside] for block in sorted(inside)}, cycle))

    def around(self, block: int) -> tuple[Cycle, ...]:
        """Innermost first."""
        return self._innermost[block].nest if block in self._innermost else ()

    def repeats(self, source: int, target: int) -> bool:
        return any(target in cycle.headers for cycle in self.around(source))
