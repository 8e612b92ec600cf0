"""The tables that the benchmark embeds: real ones from files, and generated ones."""

import os
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Table: TypeAlias = Any  # an array or a CSR matrix, of float32
Embedding: TypeAlias = NDArray[np.float32]

WIDTH = 50
CLUSTERS = 10

# The file below $SHARED/data/tables, its header lines, and its numeric columns.
REAL = {
    "iris": ("iris.csv", 1, range(4)),
    "penguins": ("penguins.csv", 1, (2, 3, 4, 5, 7)),
    "digits": ("digits.csv.gz", 0, range(64)),
}


def sheets(count: int) -> Table:
    """Clusters that are curved sheets of 2 to 11 dimensions, with a little noise."""
    random = np.random.default_rng(1)
    labels = random.integers(CLUSTERS, size=count)
    points = 0.02 * random.standard_normal((count, WIDTH), dtype=np.float32)
    for cluster in range(CLUSTERS):
        members = labels == cluster
        inner = 2 + cluster
        places = random.standard_normal((members.sum(), inner)) * 0.8 ** np.arange(inner)
        bent = np.sin(0.7 * places @ random.standard_normal((inner, WIDTH)) + random.random(WIDTH))
        points[members] += bent + 0.5 * random.standard_normal(WIDTH)
    return points


def blobs(count: int) -> Table:
    """Round Gaussian clusters that fill all 50 dimensions: the worst case for NN-descent."""
    random = np.random.default_rng(2)
    centres = random.uniform(-10, 10, (CLUSTERS, WIDTH)).astype(np.float32)
    noise = random.standard_normal((count, WIDTH), dtype=np.float32)
    return centres[random.integers(CLUSTERS, size=count)] + noise


def mixtures(count: int, width: int, draws: int, topics: int) -> Table:
    """Each row counts draws from a blend of two related topics. Frequencies follow Zipf's law."""
    random = np.random.default_rng(4)
    usual = 1 / (10 + random.permutation(width))
    weights = usual * np.exp(1.2 * random.standard_normal((topics, width)))
    marks = (np.arange(1 << 17) + 0.5) / (1 << 17)
    urns = np.stack([np.searchsorted(np.cumsum(w) / w.sum(), marks) for w in weights])
    parts = []
    for start in range(0, count, 2000):
        size = min(2000, count - start)
        lengths = 1 + (draws * random.lognormal(-0.06, 0.35, size)).astype(int)
        rows = np.repeat(np.arange(size), lengths)
        first = random.integers(topics, size=size)
        second = first - first % 5 + random.integers(5, size=size)
        is_second = random.random(len(rows)) < random.beta(1, 3, size)[rows]
        topic = np.where(is_second, second[rows], first[rows])
        columns = urns[topic, random.integers(len(marks), size=len(rows))]
        ones = np.ones(len(rows), np.float32)
        parts.append(sparse.csr_matrix((ones, (rows, columns)), (size, width)))
    return sparse.vstack(parts, "csr")


def counts(count: int) -> Table:
    """Like the cells of a sequencing run: 20,000 genes, 5% of them seen in a cell."""
    return mixtures(count, 20000, 1950, 20)


def tfidf(count: int) -> Table:
    """Like documents of about 100 words from a vocabulary of 50,000."""
    from sklearn.feature_extraction.text import TfidfTransformer

    return TfidfTransformer().fit_transform(mixtures(count, 50000, 120, 40)).sorted_indices()


GENERATORS = {generate.__name__: generate for generate in (sheets, blobs, counts, tfidf)}


def load(name: str) -> Table | None:
    """A real table by its name, a generator's, or an NPY or NPZ file. None if a file is absent."""
    kind, _, count = name.partition(":")
    if kind in GENERATORS:
        return GENERATORS[kind](int(count))
    if name.endswith(".npz"):
        return sparse.load_npz(name).tocsr().astype(np.float32).sorted_indices()
    if name not in REAL:
        return np.ascontiguousarray(np.load(name), dtype=np.float32)
    file, header_lines, columns = REAL[name]
    shared = os.environ.get("SHARED", Path(__file__).parents[3] / "shared")
    path = Path(shared, "data", "tables", file)
    if not path.exists():
        return None
    rows = np.genfromtxt(path, delimiter=",", skip_header=header_lines, usecols=list(columns))
    return np.ascontiguousarray(rows[np.isfinite(rows).all(axis=1)], dtype=np.float32)
