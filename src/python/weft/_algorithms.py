"""Graph algorithms. Each takes a square matrix with an entry A[i, j] for each edge from i to j, a
data frame of edges, or a Graph. A stored zero is an edge; a zero in a dense array is none."""

import math
from typing import Any

from weft._graph import GraphCall
from weft._library import NULL, checked, count, fetch, ffi


class ConvergenceError(RuntimeError):
    """An iteration ran out of steps."""


def _exactly(number: float) -> float:
    """The library takes 0 in an option to mean its default. The next number acts as 0 does."""
    return number or math.ulp(0)


def _positive(name: str, number: int | None) -> int:
    """None leaves the choice to the library."""
    if number == 0:
        raise ValueError(f"{name} is 0, but must be at least 1")
    return count(name, number or 0)


def _check_converged(report: Any) -> None:
    if not report.converged:
        raise ConvergenceError(
            f"the scores still changed by {report.change:g} after {report.iterations} iterations; "
            "raise max_iterations or the tolerance"
        )


def bfs(A: Any, source: Any, *, return_parents: bool = False) -> Any:
    """Each vertex's number of edges from the source, or -1 if it is not reached; and if asked, its
    parent on such a path. The source is its own parent."""
    with GraphCall(A) as call:
        levels = call.place("GrB_Vector")
        parents = call.place("GrB_Vector") if return_parents else NULL
        checked.weft_bfs(levels, parents, *call.graph, call.number_of(source))
        found = call.take_by_vertex(levels, "level", -1)
        return (found, call.take_parents(parents)) if return_parents else found


def shortest_paths(A: Any, source: Any, *, return_parents: bool = False) -> Any:
    """The same by the edges' lengths, which may be negative, with infinity where there is none."""
    with GraphCall(A, on_lengths=True) as call:
        distances = call.place("GrB_Vector")
        parents = call.place("GrB_Vector") if return_parents else NULL
        checked.weft_shortest_paths(distances, parents, *call.graph, call.number_of(source), NULL)
        found = call.take_by_vertex(distances, "distance", math.inf)
        return (found, call.take_parents(parents)) if return_parents else found


def pagerank(
    A: Any,
    *,
    damping: float = 0.85,
    personalization: Any = None,
    weighted: bool = True,
    tolerance: float = 1e-9,
    max_iterations: int = 1000,
) -> Any:
    """Scores that sum to 1. Jumps land in proportion to `personalization`. The tolerance is on the
    sum of the scores' changes."""
    options = ffi.new("weft_pagerank_options *", (_exactly(damping), _exactly(tolerance)))
    options.max_iterations = _positive("max_iterations", max_iterations)
    report = ffi.new("weft_pagerank_report *")
    with GraphCall(A) as call:
        options.weighted = call.is_weighted(weighted)
        if personalization is not None:
            options.personalization = call.vertex_vector(personalization, "personalization")
        scores = call.place("GrB_Vector")
        checked.weft_pagerank(scores, report, *call.graph, options)
        _check_converged(report)
        return call.take_by_vertex(scores, "pagerank")


def betweenness(
    A: Any, *, normalized: bool = False, samples: int | None = None, seed: int = 0
) -> Any:
    """The shortest paths through each vertex, by their numbers of edges: exact, or estimated from
    so many sources. A pair counts in both directions, except in a Graph that is not directed."""
    settings = _positive("samples", samples), count("seed", seed), NULL, bool(normalized)
    with GraphCall(A) as call:
        scores = call.place("GrB_Vector")
        checked.weft_betweenness(
            scores, *call.graph, ffi.new("weft_betweenness_options *", settings)
        )
        return call.take_by_vertex(scores, "betweenness")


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
    settings = _exactly(resolution), count("seed", seed), _positive("iterations", iterations)
    with GraphCall(A) as call:
        options = ffi.new("weft_leiden_options *", (call.is_weighted(weighted), *settings))
        labels = call.place("GrB_Vector")
        checked.weft_leiden(labels, NULL, *call.graph, options)
        return call.take_groups(labels, "community")


def modularity(A: Any, labels: Any, *, resolution: float = 1, weighted: bool = True) -> float:
    """Of communities that are numbered from 0. The graph is taken as undirected."""
    with GraphCall(A) as call:
        settings = call.is_weighted(weighted), _exactly(resolution)
        arguments = call.vertex_vector(labels, "labels"), *call.graph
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
