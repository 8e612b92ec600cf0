"""Scores of vertices and edges. Each function takes a graph as GraphCall does."""

from typing import Any

from weft._graph import GraphCall
from weft._library import NULL, checked, count, exactly, ffi, positive


class ConvergenceError(RuntimeError):
    """An iteration ran out of steps."""


def _check_converged(report: Any) -> None:
    if not report.converged:
        raise ConvergenceError(
            f"the scores still changed by {report.change:g} after {report.iterations} iterations; "
            "raise max_iterations or the tolerance"
        )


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
    options = ffi.new("weft_pagerank_options *", (exactly(damping), exactly(tolerance)))
    options.max_iterations = positive("max_iterations", max_iterations)
    report = ffi.new("weft_pagerank_report *")
    with GraphCall(A) as call:
        options.weighted = call.is_weighted(weighted)
        if personalization is not None:
            options.personalization = call.vertex_vector(personalization, "personalization", 0)
        scores = call.place("GrB_Vector")
        checked.weft_pagerank(scores, report, *call.graph, options)
        _check_converged(report)
        return call.take_by_vertex(scores, "pagerank")


def _between(function: Any, call: GraphCall, kind: str, samples: int | None, **options: Any) -> Any:
    settings = ffi.new("weft_betweenness_options *", options)
    settings.samples = positive("samples", samples)
    scores = call.place(kind)
    function(scores, *call.graph, settings)
    return scores


def betweenness(
    A: Any,
    *,
    weighted: bool = False,
    normalized: bool = False,
    samples: int | None = None,
    seed: int = 0,
) -> Any:
    """The shortest paths through each vertex: exact, or estimated from so many sources. A pair
    counts in both directions, except in a Graph that is not directed."""
    options = {"weighted": weighted, "normalized": normalized, "seed": count("seed", seed)}
    with GraphCall(A, on_lengths=weighted) as call:
        scores = _between(checked.weft_betweenness, call, "GrB_Vector", samples, **options)
        return call.take_by_vertex(scores, "betweenness")


def edge_betweenness(
    A: Any,
    *,
    weighted: bool = False,
    normalized: bool = False,
    samples: int | None = None,
    seed: int = 0,
) -> Any:
    """The same for each edge."""
    options = {"weighted": weighted, "normalized": normalized, "seed": count("seed", seed)}
    with GraphCall(A, on_lengths=weighted) as call:
        scores = _between(checked.weft_edge_betweenness, call, "GrB_Matrix", samples, **options)
        return call.take_by_edge(scores, "betweenness")


def _nearness(A: Any, weighted: bool, name: str) -> Any:
    with GraphCall(A, on_lengths=weighted) as call:
        scores = call.place("GrB_Vector")
        results = (scores, NULL) if name == "closeness" else (NULL, scores)
        checked.weft_closeness(
            *results, *call.graph, ffi.new("weft_closeness_options *", [weighted])
        )
        return call.take_by_vertex(scores, name)


def closeness(A: Any, *, weighted: bool = False) -> Any:
    """The inverse of the mean distance to each vertex from those that reach it, times the share of
    all others that those are."""
    return _nearness(A, weighted, "closeness")


def harmonic_centrality(A: Any, *, weighted: bool = False) -> Any:
    """The sum of the inverse distances to each vertex."""
    return _nearness(A, weighted, "harmonic")


def _solve(function: Any, A: Any, names: list[str], weighted: bool, **options: Any) -> Any:
    settings = ffi.new("weft_centrality_options *", options)
    with GraphCall(A) as call:
        settings.weighted = call.is_weighted(weighted)
        results = [call.place("GrB_Vector") for _ in names]
        try:
            function(*results, NULL, *call.graph, settings)
        except ValueError as error:
            raise ConvergenceError(error) if "converge" in str(error) else error from None
        return tuple(map(call.take_by_vertex, results, names))


def _limits(tolerance: float, max_iterations: int) -> dict[str, Any]:
    steps = positive("max_iterations", max_iterations)
    return {"tolerance": exactly(tolerance), "max_iterations": steps}


def eigenvector_centrality(
    A: Any, *, weighted: bool = True, tolerance: float = 1e-11, max_iterations: int = 10_000
) -> Any:
    """Scores in proportion to the sum of those that point to them. Their squares sum to 1."""
    limits = _limits(tolerance, max_iterations)
    return _solve(checked.weft_eigenvector_centrality, A, ["eigenvector"], weighted, **limits)[0]


def katz_centrality(
    A: Any,
    *,
    alpha: float | None = None,
    weighted: bool = True,
    tolerance: float = 1e-11,
    max_iterations: int = 10_000,
) -> Any:
    """The walks that end at each vertex, one of k edges counting alpha ** k. The squares sum to 1.
    By default alpha is 0.1, or less if that would not converge."""
    options = {
        **_limits(tolerance, max_iterations),
        "alpha": 0 if alpha is None else exactly(alpha),
    }
    return _solve(checked.weft_katz_centrality, A, ["katz"], weighted, **options)[0]


def hits(
    A: Any, *, weighted: bool = True, tolerance: float = 1e-11, max_iterations: int = 10_000
) -> tuple[Any, Any]:
    """Each vertex's scores as a hub and as an authority. Each kind sums to 1."""
    limits = _limits(tolerance, max_iterations)
    hubs, authorities = _solve(checked.weft_hits, A, ["hub", "authority"], weighted, **limits)
    return hubs, authorities
