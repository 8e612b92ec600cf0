"""Sparse products over any semiring, graph algorithms, point-cloud operators and UMAP.

Arrays of NumPy, SciPy, CuPy and PyTorch go in, and come out of the same library on the same device.
"""

import importlib
from typing import Any

from weft._arrays import CSR
from weft._centrality import (
    ConvergenceError,
    betweenness,
    closeness,
    edge_betweenness,
    eigenvector_centrality,
    harmonic_centrality,
    hits,
    katz_centrality,
    pagerank,
)
from weft._clouds import (
    Neighbors,
    ball_query,
    cluster,
    dbscan,
    knn,
    normals,
    sample_farthest_points,
    voxels,
)
from weft._cohesion import (
    clustering,
    components,
    core_numbers,
    count_triangles,
    jaccard,
    k_truss,
    label_propagation,
    leiden,
    modularity,
    strong_components,
    triangles,
)
from weft._graph import Graph
from weft._graphblas import use_as_graphblas
from weft._matrix import Matrix
from weft._paths import bfs, minimum_spanning_forest, shortest_path, shortest_paths
from weft._products import mxm
from weft._semirings import Semiring
from weft._watch import progress

__all__ = [
    "CSR",
    "UMAP",
    "ConvergenceError",
    "Graph",
    "Matrix",
    "Neighbors",
    "Semiring",
    "ball_query",
    "betweenness",
    "bfs",
    "closeness",
    "cluster",
    "clustering",
    "components",
    "core_numbers",
    "count_triangles",
    "dbscan",
    "edge_betweenness",
    "eigenvector_centrality",
    "harmonic_centrality",
    "hits",
    "jaccard",
    "k_truss",
    "katz_centrality",
    "knn",
    "label_propagation",
    "leiden",
    "minimum_spanning_forest",
    "modularity",
    "mxm",
    "normals",
    "pagerank",
    "progress",
    "sample_farthest_points",
    "shortest_path",
    "shortest_paths",
    "strong_components",
    "triangles",
    "use_as_graphblas",
    "voxels",
]


def __getattr__(name: str) -> Any:
    """Loads on first use what would import a large library."""
    if name == "UMAP":
        return importlib.import_module("weft._umap").UMAP
    if name in ("networkx", "torch"):
        return importlib.import_module(f"weft.{name}")
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("weft-graphblas")
    raise AttributeError(f"module 'weft' has no attribute {name!r}")
