"""How well an embedding keeps its table's neighbourhoods, by exact distances."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import pairwise_distances
from tables import Embedding, Table

NEIGHBOURS = 15
BATCH_DISTANCES = 1 << 24


@dataclass
class Quality:
    trustworthiness: float  # as scikit-learn defines it
    kept: float  # the share of a point's nearest that are still its nearest


def overlaps(rows: NDArray[np.intp], points: Table) -> NDArray[np.float64]:
    """Jaccard's distances, which scikit-learn does not give for a sparse matrix."""
    sets = (points != 0).astype(np.float64)
    shared = sets[rows] @ sets.T
    shared = shared.toarray() if hasattr(shared, "toarray") else shared
    sizes = np.asarray(sets.sum(axis=1)).ravel()
    return 1 - shared / np.maximum(1, sizes[rows, None] + sizes - shared)


def distances_from(rows: NDArray[np.intp], points: Table, metric: str) -> NDArray[np.float64]:
    """A point is infinitely far from itself."""
    if metric == "jaccard":
        distances = overlaps(rows, points)
    else:
        distances = pairwise_distances(points[rows], points, metric)
    distances[np.arange(len(rows)), rows] = np.inf
    return distances


def measure(table: Table, metric: str, embeddings: list[Embedding], sample: int) -> list[Quality]:
    """Judges each embedding at the same `sample` points, each against all the others."""
    count = table.shape[0]
    rows = np.random.default_rng(3).permutation(count)[:sample]
    points = table.astype(np.float64)
    ranks: list[list[NDArray[np.intp]]] = [[] for _ in embeddings]
    for batch in np.array_split(rows, 1 + len(rows) * count // BATCH_DISTANCES):
        true = distances_from(batch, points, metric)
        ordered = np.sort(true, axis=1)
        for found, embedding in zip(ranks, embeddings):
            placed = distances_from(batch, embedding.astype(np.float64), "euclidean")
            nearest = np.argpartition(placed, NEIGHBOURS, axis=1)[:, :NEIGHBOURS]
            found += [1 + np.searchsorted(o, t[n]) for o, t, n in zip(ordered, true, nearest)]
    worst = (2 * count - 3 * NEIGHBOURS - 1) / 2
    return [
        Quality(1 - np.maximum(rank - NEIGHBOURS, 0).mean() / worst, (rank <= NEIGHBOURS).mean())
        for rank in map(np.array, ranks)
    ]
