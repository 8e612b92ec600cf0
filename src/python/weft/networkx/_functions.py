"""NetworkX's functions, with its signatures, results and exceptions. Its pages describe them."""

import functools
import graphlib
from collections.abc import Callable, Hashable, Iterator
from numbers import Real
from typing import Any, TypeVar

import networkx as nx
import numpy as np

import weft
from weft.networkx._graph import ConvertedGraph, Weighted, decline

DISPATCHED: dict[str, Callable[..., Any]] = {}

ByNode = dict[Hashable, Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])


def dispatched(function: _Function) -> _Function:
    DISPATCHED[function.__name__] = function
    return function


# Paths


@dispatched
def single_source_shortest_path_length(
    G: ConvertedGraph, source: Hashable, cutoff: float | None = None
) -> ByNode:
    start = G.number_of(source)
    levels = weft.bfs(G.unweighted, start)
    within = levels >= 0 if cutoff is None else (levels == 0) | (levels > 0) & (levels < cutoff + 1)
    return G.nearest_first(levels, within, start)


def _path_lengths(
    G: ConvertedGraph, source: Hashable, lengths: Weighted, cutoff: float | None
) -> ByNode:
    start = G.number_of(source)
    graph, whole, _ = lengths
    distances, parents = weft.shortest_paths(graph, start, return_parents=True)
    reached = parents >= 0 if cutoff is None else (parents >= 0) & (distances <= cutoff)
    reached[start] = True
    distances[~reached] = 0
    return G.nearest_first(distances.astype(np.int64) if whole else distances, reached, start)


@dispatched
def single_source_dijkstra_path_length(
    G: ConvertedGraph, source: Hashable, cutoff: float | None = None, weight: Hashable = "weight"
) -> ByNode:
    lengths = G.weighted(weight, np.minimum, finite=False)
    decline(not lengths.least >= 0, "negative weights in Dijkstra's algorithm")
    return _path_lengths(G, source, lengths, cutoff)


@dispatched
def single_source_bellman_ford_path_length(
    G: ConvertedGraph, source: Hashable, weight: Hashable = "weight"
) -> ByNode:
    lengths = G.weighted(weight, np.minimum)
    # NetworkX minds a negative loop even where the source does not reach it.
    loops = nx.selfloop_edges(G.original, weight, default=1)
    if lengths.least < 0 and any(length < 0 for _, _, length in loops):
        raise nx.NetworkXUnbounded("Negative cycle detected.")
    try:
        return _path_lengths(G, source, lengths, None)
    except ValueError as error:
        raise nx.NetworkXUnbounded("Negative cycle detected.") from error


# Centrality


def _along_paths(score: Callable[..., Any], G: ConvertedGraph, weight: Any, **options: Any) -> Any:
    if weight is None:
        return score(G.unweighted, **options)
    graph, _, least = G.weighted(weight, np.minimum)
    decline(not least > 0, "lengths of 0 or less")
    return score(graph, weighted=True, **options)


@dispatched
def pagerank(
    G: ConvertedGraph,
    alpha: float = 0.85,
    personalization: ByNode | None = None,
    max_iter: int = 100,
    tol: float = 1e-6,
    nstart: ByNode | None = None,
    weight: Hashable = "weight",
    dangling: ByNode | None = None,
) -> ByNode:
    decline(nstart is not None or dangling is not None, "nstart or dangling")
    decline(not 0 <= alpha < 1, "an alpha of 1")
    if not G:
        return {}
    if max_iter < 1:
        raise nx.PowerIterationFailedConvergence(max_iter)
    jumps = None
    if personalization is not None:
        jumps = np.array([personalization.get(node, 0) for node in G.nodes], np.float64)
        if not jumps.any():
            raise ZeroDivisionError("the personalization has no weight")
    graph, _, least = G.weighted(weight, np.add)
    decline(not least >= 0, "negative weights")
    options = {"tolerance": len(G) * tol, "max_iterations": max_iter, "personalization": jumps}
    try:
        return G.by_node(weft.pagerank(graph, damping=alpha, **options))  # type: ignore[arg-type]
    except weft.ConvergenceError as error:
        raise nx.PowerIterationFailedConvergence(max_iter) from error


@dispatched
def betweenness_centrality(
    G: ConvertedGraph,
    k: int | None = None,
    normalized: bool = True,
    weight: Hashable = None,
    endpoints: bool = False,
    seed: Any = None,
) -> ByNode:
    decline(k is not None or endpoints, "k or endpoints")
    return G.by_node(_along_paths(weft.betweenness, G, weight, normalized=normalized))


@dispatched
def edge_betweenness_centrality(
    G: ConvertedGraph,
    k: int | None = None,
    normalized: bool = True,
    weight: Hashable = None,
    seed: Any = None,
) -> dict[tuple[Hashable, Hashable], float]:
    decline(k is not None or G.is_multigraph(), "k or a multigraph")
    scores = _along_paths(weft.edge_betweenness, G, weight, normalized=normalized)
    edges = list(G.original.edges)
    return dict(zip(edges, G.values_at(scores, edges)))


@dispatched
def closeness_centrality(
    G: ConvertedGraph,
    u: Hashable = None,
    distance: Hashable = None,
    wf_improved: bool = True,
    sp: Any = None,
) -> ByNode:
    decline(u is not None or not wf_improved or sp is not None, "u, sp or wf_improved=False")
    return G.by_node(_along_paths(weft.closeness, G, distance))


@dispatched
def harmonic_centrality(
    G: ConvertedGraph, nbunch: Any = None, distance: Hashable = None, sources: Any = None
) -> ByNode:
    decline(nbunch is not None or sources is not None, "nbunch or sources")
    return G.by_node(_along_paths(weft.harmonic_centrality, G, distance))


def _solved(
    solve: Callable[..., Any], G: ConvertedGraph, weight: Hashable, max_iter: int
) -> ByNode:
    """Weft's solvers take other steps than NetworkX's, so they keep their own limits."""
    if max_iter < 1:
        raise nx.PowerIterationFailedConvergence(max_iter)
    graph, _, least = G.weighted(weight, np.add)
    decline(not least > 0, "weights of 0 or less")
    try:
        return G.by_node(solve(graph))
    except weft.ConvergenceError as error:
        raise nx.PowerIterationFailedConvergence(max_iter) from error


@dispatched
def eigenvector_centrality(
    G: ConvertedGraph,
    max_iter: int = 100,
    tol: float = 1e-6,
    nstart: ByNode | None = None,
    weight: Hashable = None,
) -> ByNode:
    # With several components there may be many such vectors, and the start would choose.
    decline(
        nstart is not None or not G or weft.strong_components(G.unweighted).any(),
        "nstart, or a graph that is not strongly connected",
    )
    return _solved(weft.eigenvector_centrality, G, weight, max_iter)


@dispatched
def katz_centrality(
    G: ConvertedGraph,
    alpha: float = 0.1,
    beta: Any = 1.0,
    max_iter: int = 1000,
    tol: float = 1e-6,
    nstart: ByNode | None = None,
    normalized: bool = True,
    weight: Hashable = None,
) -> ByNode:
    decline(nstart is not None or not normalized, "nstart or normalized=False")
    decline(not isinstance(beta, Real) or min(alpha, float(beta)) <= 0, "that alpha or beta")
    return _solved(functools.partial(weft.katz_centrality, alpha=alpha), G, weight, max_iter)


# Components


@dispatched
def connected_components(G: ConvertedGraph) -> Iterator[set[Hashable]]:
    yield from G.groups(weft.components(G.unweighted))


@dispatched
def weakly_connected_components(G: ConvertedGraph) -> Iterator[set[Hashable]]:
    return connected_components(G)


@dispatched
def strongly_connected_components(G: ConvertedGraph) -> Iterator[set[Hashable]]:
    """As in NetworkX, each comes after all those that it leads to."""
    labels = weft.strong_components(G.unweighted)
    groups = G.groups(labels)
    edges = G.unweighted.strengths.to_array().tocoo()
    ends = np.stack([labels[edges.row], labels[edges.col]], axis=1)
    order = graphlib.TopologicalSorter({label: () for label in range(len(groups))})
    for label, led_to in ends[ends[:, 0] != ends[:, 1]].tolist():
        order.add(label, led_to)
    return (groups[label] for label in order.static_order())


def _dispatch_counts(which: str, find: Callable[[Any], Any]) -> None:
    def number(G: ConvertedGraph) -> int:
        return int(find(G.unweighted).max(initial=-1)) + 1

    def is_one(G: ConvertedGraph) -> bool:
        if not G:
            raise nx.NetworkXPointlessConcept("Connectivity is undefined for the null graph.")
        return number(G) == 1

    DISPATCHED[f"number_{which}_components"] = number
    DISPATCHED[f"is_{which}"] = is_one


_dispatch_counts("connected", weft.components)
_dispatch_counts("weakly_connected", weft.components)
_dispatch_counts("strongly_connected", weft.strong_components)


# Communities


@dispatched
def label_propagation_communities(G: ConvertedGraph) -> Any:
    decline(G.is_multigraph() or nx.number_of_selfloops(G.original), "a multigraph, or loops")
    return dict(enumerate(G.groups(weft.label_propagation(G.unweighted)))).values()


@dispatched
def leiden_communities(
    G: ConvertedGraph,
    weight: Hashable = "weight",
    resolution: float = 1,
    max_level: int | None = None,
    seed: Any = None,
    metric: str = "modularity",
    theta: float | None = None,
) -> list[set[Hashable]]:
    """Weft's refinement has no parameter like theta, which is ignored."""
    decline(metric != "modularity", "any metric but 'modularity'")
    decline(G.is_directed() or max_level is not None, "directions or max_level")
    drawn = nx.utils.create_py_random_state(seed).randrange(2**32)
    graph = G.weighted(weight, np.add).graph
    return list(G.groups(weft.leiden(graph, resolution=resolution, seed=drawn)))


# Triangles and cores


@dispatched
def triangles(G: ConvertedGraph, nodes: Any = None) -> Any:
    decline(G.is_multigraph(), "a multigraph")
    return G.for_nodes(weft.triangles(G.unweighted), nodes)


@dispatched
def clustering(G: ConvertedGraph, nodes: Any = None, weight: Hashable = None) -> Any:
    decline(G.is_directed() or G.is_multigraph() or weight is not None, "directions or weights")
    return G.for_nodes(weft.clustering(G.unweighted), nodes)


def _refuse_loops(G: ConvertedGraph) -> None:
    if nx.number_of_selfloops(G.original):
        raise nx.NetworkXNotImplemented(
            "Input graph has self loops; remove them with "
            "G.remove_edges_from(nx.selfloop_edges(G))."
        )


@dispatched
def core_number(G: ConvertedGraph) -> ByNode:
    decline(G.is_directed(), "a directed graph")
    _refuse_loops(G)
    return G.by_node(weft.core_numbers(G.unweighted))


@dispatched
def k_truss(G: ConvertedGraph, k: int) -> nx.Graph:
    _refuse_loops(G)
    edges = weft.k_truss(G.unweighted, max(k, 2)).tocoo()
    ends = zip(edges.row.tolist(), edges.col.tolist())
    return G.original.edge_subgraph((G.nodes[i], G.nodes[j]) for i, j in ends).copy()


@dispatched
def jaccard_coefficient(G: ConvertedGraph, ebunch: Any = None) -> Iterator[tuple[Any, Any, float]]:
    decline(nx.number_of_selfloops(G.original), "loops")
    pairs = list(nx.non_edges(G.original) if ebunch is None else ebunch)
    shares = G.values_at(weft.jaccard(G.unweighted, G.pattern_of(pairs)), pairs)
    return ((u, v, share) for (u, v), share in zip(pairs, shares))
