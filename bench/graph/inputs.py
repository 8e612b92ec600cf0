"""Seeded graphs of several shapes, and the real ones in $SHARED/data/graphs."""

import gzip
import os
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

DATA = Path(os.environ.get("SHARED", Path(__file__).parents[3] / "shared")) / "data" / "graphs"


@dataclass
class Graph:
    """A simple graph. Each edge is listed once, and has a weight from 1 to 255."""

    vertices: int
    edges: np.ndarray
    weights: np.ndarray
    directed: bool


def skewed(size: int, random: np.random.Generator) -> np.ndarray:
    """R-MAT with Graph500's chances, and 16 edges drawn for each vertex."""
    ends = np.zeros((16 * size, 2), np.int64)
    for _ in range(size.bit_length() - 1):
        draw = random.random(len(ends), np.float32)
        ends[:, 0] = 2 * ends[:, 0] + (draw > 0.76)
        ends[:, 1] = 2 * ends[:, 1] + ((draw > 0.57) & (draw <= 0.76) | (draw > 0.95))
    return np.asarray(random.permutation(size)[ends])


def clustered(size: int, random: np.random.Generator) -> np.ndarray:
    """Planted communities of 50 to 5,000 shuffled vertices, which one edge in five leaves."""
    bounds = np.cumsum((50 * 100 ** random.random(size // 50 + 1)).astype(np.int64))
    bounds = np.concatenate([[0], bounds[bounds < size], [size]])
    starts = np.repeat(np.arange(size), 17)
    homes = np.searchsorted(bounds, starts, "right")
    ends = random.integers(bounds[homes - 1], bounds[homes])
    leaving = random.random(len(ends)) < 0.2
    ends[leaving] = random.integers(0, size, leaving.sum())
    return np.asarray(random.permutation(size)[np.column_stack([starts, ends])])


def grid(size: int, random: np.random.Generator) -> np.ndarray:
    """A square, in which each edge has a random direction."""
    side = round(size**0.5)
    places = np.arange(side * side).reshape(side, side)
    across = np.column_stack([places[:, :-1].ravel(), places[:, 1:].ravel()])
    down = np.column_stack([places[:-1].ravel(), places[1:].ravel()])
    return random.permuted(np.concatenate([across, down]), axis=1)


def chain(size: int, _: np.random.Generator) -> np.ndarray:
    return np.column_stack([np.arange(size - 1), np.arange(1, size)])


SHAPES = {shape.__name__: shape for shape in (skewed, clustered, grid, chain)}


def read(path: Path) -> np.ndarray:
    """The first two numbers of each line that starts with a number."""
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    ids = np.array(re.findall(rb"^(\d+)\W+(\d+)", text, re.MULTILINE)).astype(np.int64)
    return np.unique(ids, return_inverse=True)[1].reshape(-1, 2)


def real_names() -> list[str]:
    return sorted(path.name for path in DATA.glob("*"))


def load(name: str, directed: bool) -> Graph:
    """The name is a file's, or SHAPE:S for about 2^S vertices."""
    random = np.random.default_rng(1)
    shape, _, scale = name.partition(":")
    edges = SHAPES[shape](2 ** int(scale), random) if scale else read(DATA / name)
    vertices = int(edges.max()) + 1
    edges = edges[edges[:, 0] != edges[:, 1]]
    if not directed:
        edges = np.column_stack([np.minimum(*edges.T), np.maximum(*edges.T)])
    keys = np.sort(edges[:, 0] * vertices + edges[:, 1])
    keys = keys[np.diff(keys, prepend=-1) > 0]
    weights = random.integers(1, 256, len(keys)).astype(np.float64)
    return Graph(vertices, np.column_stack(np.divmod(keys, vertices)), weights, directed)
