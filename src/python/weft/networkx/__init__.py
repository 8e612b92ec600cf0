"""The NetworkX back end "weft", as in `nx.pagerank(G, backend="weft")`."""

from typing import Any

import networkx as nx

from weft.networkx import _functions
from weft.networkx._graph import ConvertedGraph


class _Backend:
    """What NetworkX asks of a back end. It finds each algorithm as an attribute."""

    def __getattr__(self, name: str) -> Any:
        if name not in _functions.DISPATCHED:
            raise AttributeError(name)
        return _functions.DISPATCHED[name]

    def convert_from_nx(self, graph: nx.Graph, *_: Any, **__: Any) -> ConvertedGraph:
        return graph if isinstance(graph, ConvertedGraph) else ConvertedGraph(graph)

    def convert_to_nx(self, result: Any, **_: Any) -> Any:
        return result.original if isinstance(result, ConvertedGraph) else result


backend = _Backend()
