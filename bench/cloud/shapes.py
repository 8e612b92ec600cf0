"""Seeded clouds of float32 points, from a search's best case to its worst."""

from collections.abc import Callable

import numpy as np


def uniform(size: int, random: np.random.Generator) -> np.ndarray:
    return random.random((size, 3))


def clustered(size: int, random: np.random.Generator) -> np.ndarray:
    """Gaussian clusters whose densities differ ten thousandfold."""
    centres = random.random((64, 3))
    widths = np.geomspace(0.001, 0.022, len(centres))
    cluster = random.integers(len(centres), size=size)
    return centres[cluster] + random.normal(size=(size, 3)) * widths[cluster, None]


def scanned(size: int, random: np.random.Generator) -> np.ndarray:
    """A rotating scanner's view of a street, in the order of its rays: dense close by."""
    azimuth = np.linspace(0, 2 * np.pi, size)
    elevation = random.uniform(-0.45, 0.15, size)
    flat = np.cos(elevation)
    rays = np.stack([flat * np.cos(azimuth), flat * np.sin(azimuth), np.sin(elevation)], axis=1)
    walls = np.where(rays > 0, [60, 9, 40], [-45, -6, -1.8])
    with np.errstate(divide="ignore"):
        ranges = np.abs(walls / rays).min(axis=1)
    return rays * (ranges + random.normal(0, 0.01, size))[:, None]


def outlier(size: int, random: np.random.Generator) -> np.ndarray:
    points = uniform(size, random)
    points[size // 2] = 1e9
    return points


SHAPES: dict[str, Callable[[int, np.random.Generator], np.ndarray]] = {
    shape.__name__: shape for shape in (uniform, clustered, scanned, outlier)
}


def draw(shape: str, size: int, clouds: int = 1) -> np.ndarray:
    """The clouds, one after another."""
    random = np.random.default_rng(1)
    return np.concatenate([SHAPES[shape](size, random) for _ in range(clouds)]).astype(np.float32)
