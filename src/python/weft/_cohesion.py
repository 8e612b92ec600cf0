"""Groups of vertices, triangles and cores. Each function takes a graph as GraphCall does."""

from typing import Any

from weft._graph import GraphCall
from weft._library import NULL, checked, count, exactly, fetch, ffi, positive


def _groups(function: Any, A: Any, name: str) -> Any:
    with GraphCall(A) as call:
        labels = call.place("GrB_Vector")
        function(labels, NULL, *call.graph)
        return call.take_groups(labels, name)


def components(A: Any) -> Any:
    """Each vertex's connected component, from 0, whatever the edges' directions."""
    return _groups(checked.weft_components, A, "component")


def strong_components(A: Any) -> Any:
    """Each vertex's strongly connected component, from 0."""
    return _groups(checked.weft_strong_components, A, "component")


def label_propagation(A: Any) -> Any:
    """Each vertex's community, from 0, by its neighbours' votes."""
    return _groups(checked.weft_label_propagation, A, "community")


def leiden(
    A: Any,
    *,
    resolution: float = 1,
    weighted: bool = True,
    seed: int = 0,
    iterations: int | None = None,
) -> Any:
    """Each vertex's community, from 0, for a high modularity. The graph is taken as undirected."""
    settings = exactly(resolution), count("seed", seed), positive("iterations", iterations)
    with GraphCall(A) as call:
        options = ffi.new("weft_leiden_options *", (call.is_weighted(weighted), *settings))
        labels = call.place("GrB_Vector")
        checked.weft_leiden(labels, NULL, *call.graph, options)
        return call.take_groups(labels, "community")


def modularity(A: Any, labels: Any, *, resolution: float = 1, weighted: bool = True) -> float:
    """Of communities that are numbered from 0. The graph is taken as undirected."""
    with GraphCall(A) as call:
        settings = call.is_weighted(weighted), exactly(resolution)
        arguments = call.vertex_vector(labels, "labels", -1), *call.graph
        options = ffi.new("weft_modularity_options *", settings)
        return float(fetch("double", checked.weft_modularity, *arguments, options))


# The rest take the graph as undirected, with no loops and no weights.


def count_triangles(A: Any) -> int:
    """The triangles of the whole graph."""
    with GraphCall(A) as call:
        found = ffi.new("weft_triangle_count *")
        checked.weft_count_triangles(found, *call.graph)
        return int(found.triangles)


def triangles(A: Any) -> Any:
    """The triangles that each vertex is in."""
    with GraphCall(A) as call:
        counts = call.place("GrB_Vector")
        checked.weft_vertex_triangles(counts, NULL, *call.graph)
        return call.take_by_vertex(counts, "triangles")


def clustering(A: Any) -> Any:
    """The share of each vertex's pairs of neighbours that are joined."""
    with GraphCall(A) as call:
        shares = call.place("GrB_Vector")
        checked.weft_vertex_triangles(NULL, shares, *call.graph)
        return call.take_by_vertex(shares, "clustering")


def core_numbers(A: Any) -> Any:
    """The largest k for which each vertex is in the k-core."""
    with GraphCall(A) as call:
        cores = call.place("GrB_Vector")
        checked.weft_core_numbers(cores, *call.graph)
        return call.take_by_vertex(cores, "core")


def k_truss(A: Any, k: int) -> Any:
    """The largest subgraph whose edges each lie in k - 2 of its triangles: each edge both ways,
    with its number of triangles."""
    with GraphCall(A) as call:
        truss = call.place()
        checked.weft_k_truss(truss, *call.graph, count("k", k))
        return call.take_by_edge(truss, "triangles")


def jaccard(A: Any, pairs: Any = None) -> Any:
    """The neighbours that two vertices both have, over those that either has: for each edge once,
    or for `pairs`, which is a sparse matrix or, for a frame, pairs of ids."""
    with GraphCall(A) as call:
        shares = call.place()
        checked.weft_jaccard(shares, *call.graph, NULL if pairs is None else call.pairs(pairs))
        return call.take_by_edge(shares, "jaccard")
