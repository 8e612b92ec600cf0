"""How well an embedding keeps its table's neighbourhoods, by exact distances."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tables import Table

NEIGHBOURS = 15
BATCH_DISTANCES = 1 << 24


@dataclass
class Quality:
    trustworthiness: float  # as scikit-learn defines it
    kept: float  # the share of a point's nearest that are still its nearest


def distances_from(rows: NDArray[np.intp], points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Squared distances, less a constant for each row. A point is infinitely far from itself."""
    distances = np.einsum("ij,ij->i", points, points) - 2 * points[rows] @ points.T
    distances[np.arange(len(rows)), rows] = np.inf
    return distances


def measure(table: Table, embeddings: list[Table], sample: int) -> list[Quality]:
    """Judges each embedding at the same `sample` points, each against all the others."""
    count = len(table)
    rows = np.random.default_rng(3).permutation(count)[:sample]
    centred = table - table.mean(axis=0, dtype=np.float64)
    ranks: list[list[NDArray[np.intp]]] = [[] for _ in embeddings]
    for batch in np.array_split(rows, 1 + len(rows) * count // BATCH_DISTANCES):
        true = distances_from(batch, centred)
        ordered = np.sort(true, axis=1)
        for found, embedding in zip(ranks, embeddings):
            placed = distances_from(batch, embedding.astype(np.float64))
            nearest = np.argpartition(placed, NEIGHBOURS, axis=1)[:, :NEIGHBOURS]
            found += [1 + np.searchsorted(o, t[n]) for o, t, n in zip(ordered, true, nearest)]
    worst = (2 * count - 3 * NEIGHBOURS - 1) / 2
    return [
        Quality(1 - np.maximum(rank - NEIGHBOURS, 0).mean() / worst, (rank <= NEIGHBOURS).mean())
        for rank in map(np.array, ranks)
    ]
