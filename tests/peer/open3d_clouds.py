"""Compares DBSCAN with scikit-learn, and normals with Open3D, on seeded and on real clouds.

    python3 tests/peer/open3d_clouds.py build/weft [CLOUD]...

The commands run on the back end that the environment chooses.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import open3d
from scipy.spatial import cKDTree
from sklearn.cluster import DBSCAN

NEIGHBORS = 30


def weft(command: str, source: Path | str, *options: object) -> np.ndarray:
    """The columns that the command writes."""
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.npy")
        words = [sys.argv[1], command, source, *options, "-o", result]
        subprocess.run(list(map(str, words)), check=True, capture_output=True)
        return np.load(result)


def clouds() -> Iterator[tuple[str, np.ndarray]]:
    for seed, dimension in enumerate((2, 3, 3, 3, 5, 16, 40)):
        random = np.random.default_rng(seed)
        centres = 4 * random.standard_normal((12, dimension))
        members = random.integers(12, size=4000)
        noise = random.standard_normal((4000, dimension)) * (0.2 + members[:, None] / 12)
        points = centres[members] + noise
        yield f"seed {seed}", points.round() if seed == 2 else points
    for path in sys.argv[2:]:
        points = weft("cluster", path, "--radius", 1e-30)[:, :3].astype(np.float64)
        yield path, points[np.isfinite(points).all(axis=1)]


def dbscan_agrees(points: np.ndarray, file: Path) -> bool:
    gaps = cKDTree(points).query(points, 6)[0][:, -1]
    for share, least in (0.3, 4), (0.7, 6), (0.9, 15):
        radius = float(f"{np.quantile(gaps[gaps > 0], share):.3g}")
        theirs = DBSCAN(eps=radius, min_samples=least, algorithm="kd_tree").fit(points)
        ours = weft("cluster", file, "--radius", radius, "--min-points", least, "--use", "0--1")
        if not np.array_equal(ours[:, -2], theirs.labels_):
            return False
        if not np.array_equal(np.flatnonzero(ours[:, -1]), theirs.core_sample_indices_):
            return False
    return True


def normals_agree(points: np.ndarray, file: Path) -> bool:
    """Where no tie decides the neighbours, and the least eigenvalue stands apart."""
    theirs = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))
    theirs.estimate_normals(open3d.geometry.KDTreeSearchParamKNN(NEIGHBORS))
    theirs.orient_normals_towards_camera_location([0.1, 0.2, 0.3])
    ours = weft("normals", file, "--viewpoint", "0.1,0.2,0.3")[:, 3:6]
    distances, indices = cKDTree(points).query(points, NEIGHBORS + 1)
    near = points[indices[:, :-1]] - points[indices[:, :-1]].mean(axis=1, keepdims=True)
    values = np.linalg.eigvalsh(near.transpose(0, 2, 1) @ near)
    clear = distances[:, -1] > distances[:, -2] * (1 + 1e-9)
    clear &= values[:, 1] - values[:, 0] > 1e-4 * values[:, 2]
    return np.allclose(ours[clear], np.asarray(theirs.normals)[clear], atol=1e-4)


def main() -> int:
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "cloud.npy")
        for name, points in clouds():
            np.save(file, points)
            for check in (dbscan_agrees, normals_agree)[: 1 + (points.shape[1] == 3)]:
                agrees = check(points, file)
                failures += not agrees
                print(f"{name}: {check.__name__}: {agrees}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
