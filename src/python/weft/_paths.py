"""Searches, shortest paths and spanning trees. Each function takes a graph as GraphCall does."""

import math
from typing import Any

from weft._graph import GraphCall
from weft._library import NULL, Handle, checked, ffi


def _traverse(call: GraphCall, source: Any, results: tuple[Handle, Handle], **options: Any) -> None:
    several = (list, set, range) if call.vertices is not None else (list, set, range, tuple)
    are_several = isinstance(source, several) or getattr(source, "ndim", 0) > 0
    sources = [call.number_of(vertex) for vertex in (source if are_several else [source])]
    settings = ffi.new("weft_traversal_options *", options)
    checked.weft_traverse(*results, *call.graph, sources, len(sources), settings)


def _lengths(A: Any, source: Any, limit: float | None, return_parents: bool, weighted: bool) -> Any:
    with GraphCall(A, on_lengths=weighted) as call:
        lengths = call.place("GrB_Vector")
        parents = call.place("GrB_Vector") if return_parents else NULL
        bound = {"has_limit": limit is not None, "limit": limit or 0}
        _traverse(call, source, (lengths, parents), weighted=weighted, **bound)
        found = call.take_by_vertex(
            lengths, *(("distance", math.inf) if weighted else ("level", -1))
        )
        return (found, call.take_parents(parents)) if return_parents else found


def bfs(A: Any, source: Any, *, limit: int | None = None, return_parents: bool = False) -> Any:
    """Each vertex's number of edges from the source, or from the nearest of a list of sources; and
    if asked, its parent on such a path. Both are -1 for a vertex that is not reached within the
    limit. A source is its own parent."""
    return _lengths(A, source, limit, return_parents, weighted=False)


def shortest_paths(
    A: Any, source: Any, *, limit: float | None = None, return_parents: bool = False
) -> Any:
    """The same by the edges' lengths, which may be negative, with infinity where there is none."""
    return _lengths(A, source, limit, return_parents, weighted=True)


def shortest_path(A: Any, source: Any, target: Any, *, weighted: bool = True) -> Any:
    """The vertices on one, from the source to the target, or none if that is not reached."""
    with GraphCall(A, on_lengths=weighted) as call:
        end = call.number_of(target)
        parents, path = call.place("GrB_Vector"), call.place("GrB_Vector")
        _traverse(call, source, (NULL, parents), weighted=weighted, has_target=True, target=end)
        checked.weft_path_to(path, parents[0], end)
        numbers = call.take_vector(path)
        return numbers if call.vertices is None else call.vertices[numbers]


def minimum_spanning_forest(A: Any) -> Any:
    """A tree of the least length for each component, whatever the edges' directions. Each of its
    edges is there both ways."""
    with GraphCall(A, on_lengths=True) as call:
        forest = call.place()
        checked.weft_minimum_spanning_forest(forest, *call.graph)
        return call.take_by_edge(forest, "weight")
