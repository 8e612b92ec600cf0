"""Sparse products over any semiring, graph algorithms, point-cloud operators and UMAP.

Arrays of NumPy, SciPy, CuPy and PyTorch go in, and come out of the same library on the same device.
"""

import importlib
from typing import Any

from weft._algorithms import (
    ConvergenceError,
    betweenness,
    bfs,
    clustering,
    components,
    core_numbers,
    count_triangles,
    jaccard,
    k_truss,
    label_propagation,
    leiden,
    modularity,
    pagerank,
    shortest_paths,
    strong_components,
    triangles,
)
from weft._arrays import CSR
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
from weft._graph import Graph
from weft._graphblas import use_as_graphblas
from weft._matrix import Matrix
from weft._products import mxm
from weft._semirings import Semiring
from weft._watch import progress

__all__ = [
    "CSR",
    "ConvergenceError",
    "Graph",
    "Matrix",
    "Neighbors",
    "Semiring",
    "ball_query",
    "betweenness",
    "bfs",
    "cluster",
    "clustering",
    "components",
    "core_numbers",
    "count_triangles",
    "dbscan",
    "jaccard",
    "k_truss",
    "knn",
    "label_propagation",
    "leiden",
    "modularity",
    "mxm",
    "normals",
    "pagerank",
    "progress",
    "sample_farthest_points",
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
