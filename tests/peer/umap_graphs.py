"""Compares UMAP's fuzzy graphs with umap-learn's, on seeded tables and on SciPy's files.

    python3 tests/peer/umap_graphs.py [FILE.npz]...

It needs the package weft. Both search exactly below 4,096 rows, so the graphs must agree wherever
no tie decides a point's neighbours.
"""

import sys
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import umap
from scipy import sparse
from sklearn.metrics import pairwise_distances

import weft

METRICS = ("euclidean", "cosine", "manhattan", "correlation", "jaccard", "hamming")
NEIGHBORS = 5


def tables() -> Iterator[tuple[str, Any]]:
    for seed in range(2):
        random = np.random.default_rng(seed)
        rates = random.gamma(0.15, 1, (6, 4000))[random.integers(6, size=300)]
        counts = random.poisson(rates * random.lognormal(0, 0.7, (300, 1))).astype(np.float32)
        yield f"seed {seed}", counts if seed else sparse.csr_matrix(counts)
    for path in sys.argv[1:]:
        yield path, sparse.load_npz(path).tocsr()[:600].astype(np.float32)


def clear_rows(distances: np.ndarray) -> np.ndarray:
    """Those with no tie for their last neighbour, and with no equal row."""
    ordered = np.sort(distances, axis=1)
    return (ordered[:, NEIGHBORS] > ordered[:, NEIGHBORS - 1] * (1 + 1e-5)) & (ordered[:, 1] > 1e-6)


def difference(table: Any, metric: str, y: Any = None, **options: Any) -> tuple[int, float]:
    """How many rows could be compared, and the greatest difference of a strength among them."""
    full = (table.toarray() if sparse.issparse(table) else table).astype(np.float64)
    distances = pairwise_distances(full != 0 if metric == "jaccard" else full, metric=metric)
    options.update(n_neighbors=NEIGHBORS, n_epochs=11, init="random")
    ours = weft.UMAP(metric=metric, **options).fit(table, y).graph_
    theirs = umap.UMAP(metric="precomputed", transform_mode="graph", **options).fit(distances, y)
    clear = clear_rows(distances)
    if y is not None:  # a row's strongest edge then scales its others
        clear &= (abs(ours) + abs(theirs.graph_)) @ ~clear == 0
    gaps = np.abs((sparse.csr_matrix(ours) - theirs.graph_).toarray())[np.ix_(clear, clear)]
    # Under a continuous target, umap-learn does not weigh the few edges that are below 1e-8.
    share = 0.99 if "target_metric" in options else 1
    return int(clear.sum()), float(np.quantile(gaps[gaps > 0], share))


def main() -> int:
    warnings.simplefilter("ignore")
    failures = 0
    for name, table in tables():
        random = np.random.default_rng(9)
        classes = random.integers(-1, 3, table.shape[0])
        amounts = random.random(table.shape[0])
        cases = {metric: difference(table, metric) for metric in METRICS}
        cases["classes"] = difference(table, "cosine", classes, target_weight=0.3)
        cases["amounts"] = difference(table, "cosine", amounts, target_metric="l2")
        for case, (rows, gap) in cases.items():
            failures += gap > 5e-3
            print(f"{name}, {case}: {rows} rows differ by at most {gap:.1e}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
