"""A NetworkX graph as Weft's matrices. NetworkX keeps it with the graph, until that changes."""

import functools
from collections.abc import Hashable
from itertools import chain
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import scipy.sparse

import weft


def decline(condition: object, what: str) -> None:
    """NetworkX then runs its own function, unless this back end was asked for by name."""
    if condition:
        raise NotImplementedError(f"Weft's back end does not take {what}")


class Weighted(NamedTuple):
    graph: weft.Graph
    are_whole: bool
    least: float  # of the weights and 1


class ConvertedGraph:
    __networkx_backend__ = "weft"

    def __init__(self, original: nx.Graph) -> None:
        self.original = original
        self.nodes = list(original)
        self.numbers = {node: number for number, node in enumerate(self.nodes)}
        self._last_weighted: tuple[Any, weft.Graph] | None = None

    def is_directed(self) -> bool:
        return bool(self.original.is_directed())

    def is_multigraph(self) -> bool:
        return bool(self.original.is_multigraph())

    def __len__(self) -> int:
        return len(self.nodes)

    def _rows(self) -> list[Any]:
        neighbours = dict(self.original.adjacency())
        return [neighbours[node] for node in self.nodes]

    @functools.cached_property
    def _pattern(self) -> tuple[Any, Any]:
        rows = self._rows()
        columns = np.fromiter(map(self.numbers.__getitem__, chain.from_iterable(rows)), np.int64)
        return columns, np.cumsum([0, *map(len, rows)])

    def _graph_of(self, values: Any) -> weft.Graph:
        matrix = scipy.sparse.csr_array((values, *self._pattern), (len(self), len(self)))
        return weft.Graph(matrix, directed=self.is_directed())

    @functools.cached_property
    def unweighted(self) -> weft.Graph:
        return self._graph_of(np.ones(len(self._pattern[0]), bool))

    def weighted(self, weight: Hashable, join: np.ufunc, *, finite: bool = True) -> Weighted:
        """Parallel edges are joined by a minimum or a sum. Each call reads the weights again, because
        NetworkX does not notice `G[u][v]["weight"] = 2`."""
        decline(callable(weight), "a function as the weight")
        edges = chain.from_iterable(row.values() for row in self._rows())
        if self.is_multigraph():
            bundles = list(edges)
            edges = chain.from_iterable(keyed.values() for keyed in bundles)
        values = np.array([edge.get(weight, 1) for edge in edges])
        decline(values.dtype.kind not in "biuf" or values.ndim != 1, "weights of that type")
        whole = values.dtype.kind != "f" or not len(values)
        values = values.astype(np.float64)
        decline(finite and not np.isfinite(values).all(), "weights that are not finite")
        decline(whole and np.abs(values).sum() > 2**53, "whole weights that sum past 2**53")
        if self.is_multigraph() and len(values):
            values = join.reduceat(values, np.cumsum([0, *map(len, bundles)])[:-1])
        last = self._last_weighted
        if last is None or not np.array_equal(last[0], values):
            last = self._last_weighted = values, self._graph_of(values)
        return Weighted(last[1], whole, values.min(initial=1))

    def number_of(self, node: Hashable) -> int:
        if node not in self.original:
            raise nx.NodeNotFound(f"Node {node} is not in the graph")
        return self.numbers[node]

    def _ends(self, pairs: list[Any]) -> tuple[Any, ...]:
        numbers = [(self.number_of(u), self.number_of(v)) for u, v in pairs]
        return tuple(np.array(numbers, np.int64).reshape(-1, 2).T)

    def pattern_of(self, pairs: list[Any]) -> Any:
        ones = np.ones(len(pairs), bool)
        return scipy.sparse.coo_array((ones, self._ends(pairs)), (len(self), len(self)))

    def values_at(self, matrix: Any, pairs: list[Any]) -> list[float]:
        return list(matrix[self._ends(pairs)].ravel().tolist()) if pairs else []

    def by_node(self, values: Any) -> dict[Hashable, Any]:
        return dict(zip(self.nodes, values.tolist()))

    def for_nodes(self, values: Any, nodes: Any) -> Any:
        """Of all nodes for None, of some, or of one."""
        found = self.by_node(values)
        if nodes is None:
            return found
        if nodes in self.original:
            return found[nodes]
        return {node: found[node] for node in self.original.nbunch_iter(nodes)}

    def nearest_first(self, distances: Any, reached: Any, source: int) -> dict[Hashable, Any]:
        numbers = np.flatnonzero(reached)
        numbers = numbers[np.lexsort((distances[numbers], numbers != source))]
        return dict(zip(map(self.nodes.__getitem__, numbers.tolist()), distances[numbers].tolist()))

    def groups(self, labels: Any) -> list[set[Hashable]]:
        sets: list[set[Hashable]] = [set() for _ in range(labels.max(initial=-1) + 1)]
        for node, label in zip(self.nodes, labels.tolist()):
            sets[label].add(node)
        return sets
