"""The tables that the benchmark embeds: real ones from files, and generated ones."""

import os
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Table: TypeAlias = NDArray[np.float32]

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


def load(name: str) -> Table | None:
    """A real table by its name, `sheets:N`, `blobs:N` or an NPY file. None if a file is absent."""
    kind, _, count = name.partition(":")
    if kind in ("sheets", "blobs"):
        return (sheets if kind == "sheets" else blobs)(int(count))
    if name not in REAL:
        return np.ascontiguousarray(np.load(name), dtype=np.float32)
    file, header_lines, columns = REAL[name]
    shared = os.environ.get("SHARED", Path(__file__).parents[3] / "shared")
    path = Path(shared, "data", "tables", file)
    if not path.exists():
        return None
    rows = np.genfromtxt(path, delimiter=",", skip_header=header_lines, usecols=list(columns))
    return np.ascontiguousarray(rows[np.isfinite(rows).all(axis=1)], dtype=np.float32)
