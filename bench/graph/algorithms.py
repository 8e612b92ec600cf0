"""Each algorithm as Weft and igraph run it, and how their results are compared."""

import ctypes as c
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from binding import Weft, record

WEIGHT = "weight"
QUALITY_TOLERANCE = 0.01  # by which Leiden's modularity may fall short of igraph's

Comparison = Callable[[np.ndarray, Any, Any], str]  # Weft's values, igraph's result and its graph
Shapes = dict[str, tuple[int, int]]  # the two scales of each

LINEAR: Shapes = {"skewed": (14, 18), "grid": (16, 20), "chain": (16, 20)}
QUADRATIC: Shapes = {"skewed": (10, 12), "grid": (10, 12), "chain": (10, 12)}
SPECTRAL: Shapes = {"skewed": (14, 17), "grid": (12, 16), "chain": (8, 10)}


@dataclass
class Algorithm:
    shapes: Shapes
    weft: Callable[[Weft], None]
    igraph: Callable[[Any], Any]
    compare: Comparison
    directed: bool = False


def require(holds: Any, note: str = "") -> str:
    if not holds:
        raise ArithmeticError(f"the results differ {note}")
    return note


def in_proportion(ours: np.ndarray, theirs: Any, _: Any) -> str:
    expected = np.array(theirs, float).ravel()
    expected = expected[np.isfinite(expected)]
    return require(np.allclose(ours / ours.max(), expected / expected.max(), 1e-6, 1e-6))


def same_groups(ours: np.ndarray, theirs: Any, _: Any) -> str:
    _, least, groups = np.unique(theirs.membership, return_index=True, return_inverse=True)
    return require(np.array_equal(ours, least[groups]))


def same_weight(ours: np.ndarray, theirs: Any, graph: Any) -> str:
    return require(ours.sum() == 2 * np.array(graph.es[WEIGHT])[theirs].sum())


def same_edge_scores(ours: np.ndarray, theirs: Any, graph: Any) -> str:
    return in_proportion(np.sort(ours)[::2], np.sort(theirs), graph)


def as_modular(ours: np.ndarray, theirs: Any, graph: Any) -> str:
    mine = graph.modularity(np.unique(ours, return_inverse=True)[1].tolist())
    peers = graph.modularity(theirs)
    return require(mine >= peers - QUALITY_TOLERANCE, f"modularity {mine:.4f} and {peers:.4f}")


def call(name: str, outputs: str, weighted: bool = False) -> Callable[[Weft], None]:
    """For a function whose options begin with `weighted`."""
    return lambda weft: weft.run(name, outputs, record(c.c_bool(weighted)))


def search(name: str) -> Callable[[Weft], None]:
    return lambda weft: weft.run(name, "0-", c.c_uint64(weft.source), None)


def betweenness(name: str, weighted: bool) -> Callable[[Weft], None]:
    before = c.c_uint64(), c.c_uint64(), c.c_void_p(), c.c_bool()
    return lambda weft: weft.run(name, "0", record(*before, c.c_bool(weighted)))


ALGORITHMS = {
    "leiden": Algorithm(
        {"clustered": (16, 20), **LINEAR},
        call("weft_leiden", "0-"),
        lambda graph: graph.community_leiden("modularity"),
        as_modular,
    ),
    "weak": Algorithm(
        LINEAR,
        lambda weft: weft.run("weft_components", "0-"),
        lambda graph: graph.connected_components("weak"),
        same_groups,
        directed=True,
    ),
    "strong": Algorithm(
        LINEAR,
        lambda weft: weft.run("weft_strong_components", "0-"),
        lambda graph: graph.connected_components("strong"),
        same_groups,
        directed=True,
    ),
    "bfs": Algorithm(
        LINEAR, search("weft_bfs"), lambda graph: graph.distances(graph["source"]), in_proportion
    ),
    "paths": Algorithm(
        LINEAR,
        search("weft_shortest_paths"),
        lambda graph: graph.distances(graph["source"], weights=WEIGHT),
        in_proportion,
    ),
    "forest": Algorithm(
        LINEAR,
        lambda weft: weft.run("weft_minimum_spanning_forest", "0"),
        lambda graph: graph.spanning_tree(WEIGHT, return_tree=False),
        same_weight,
    ),
    "closeness": Algorithm(
        QUADRATIC,
        call("weft_closeness", "10"),
        lambda graph: graph.harmonic_centrality(),
        in_proportion,
    ),
    "closeness-weighted": Algorithm(
        QUADRATIC,
        call("weft_closeness", "10", True),
        lambda graph: graph.harmonic_centrality(weights=WEIGHT),
        in_proportion,
    ),
    "betweenness": Algorithm(
        QUADRATIC,
        betweenness("weft_betweenness", False),
        lambda graph: graph.betweenness(),
        in_proportion,
    ),
    "betweenness-weighted": Algorithm(
        QUADRATIC,
        betweenness("weft_betweenness", True),
        lambda graph: graph.betweenness(weights=WEIGHT),
        in_proportion,
    ),
    "edge-betweenness": Algorithm(
        QUADRATIC,
        betweenness("weft_edge_betweenness", False),
        lambda graph: graph.edge_betweenness(),
        same_edge_scores,
    ),
    "eigenvector": Algorithm(
        SPECTRAL,
        call("weft_eigenvector_centrality", "0-"),
        lambda graph: graph.eigenvector_centrality(),
        in_proportion,
    ),
    "eigenvector-directed": Algorithm(
        {"skewed": SPECTRAL["skewed"], "grid": (10, 14)},
        call("weft_eigenvector_centrality", "0-"),
        lambda graph: graph.eigenvector_centrality(),
        in_proportion,
        directed=True,
    ),
    "hits": Algorithm(
        # In a chain all hubs but the last tie, so any mix of them is an answer.
        {shape: SPECTRAL[shape] for shape in ("skewed", "grid")},
        call("weft_hits", "01-"),
        lambda graph: graph.hub_score(),
        in_proportion,
        directed=True,
    ),
}
