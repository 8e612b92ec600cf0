"""Clusters simulated cells by their genes' counts: PCA, a graph of neighbours, Leiden and UMAP."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

import weft

CELLS, GENES, TYPES = 2000, 500, 6


def simulate() -> tuple[np.ndarray, np.ndarray]:
    """Counts, in which each type of cell has its own marker genes, and the true types."""
    rng = np.random.default_rng(0)
    types = rng.integers(TYPES, size=CELLS)
    rates = rng.gamma(0.5, 1, GENES) * np.where(rng.random((TYPES, GENES)) < 0.1, 5, 1)
    return rng.poisson(rates[types] * rng.lognormal(0, 0.3, (CELLS, 1))), types


def main() -> None:
    counts, types = simulate()
    expression = np.log1p(1000 * counts / counts.sum(1, keepdims=True))
    components = PCA(30, random_state=0).fit_transform(expression)

    umap = weft.UMAP(n_epochs=100, random_state=0).fit(components)
    clusters = weft.leiden(umap.graph_)

    for cluster, cells in enumerate(np.bincount(clusters)):
        x, y = umap.embedding_[clusters == cluster].mean(0)
        print(f"cluster {cluster}: {cells} cells around ({x:.1f}, {y:.1f})")
    print(f"adjusted Rand index against the true types: {adjusted_rand_score(types, clusters):.3f}")


if __name__ == "__main__":
    main()
