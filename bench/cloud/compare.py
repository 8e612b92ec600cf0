#!/usr/bin/env python3
"""Times Weft's operators on points beside their peers, and checks that the results agree.

Weft's times include building its tree. The exit status is 1 if two results differ.
"""

import argparse
import ctypes as c
import fnmatch
import os
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from library import Cloud, Weft, address
from shapes import SHAPES, draw

NEIGHBORS = 16
BALL_SIZE = 50
NORMAL_NEIGHBORS = 30
WARM_UP_SECONDS = 2


@dataclass
class Peer:
    name: str
    milliseconds: float
    agrees: bool


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.on_gpu = options.side == "gpu"
        self.clock = time.process_time if options.cpu_time else time.perf_counter
        self.weft = Weft(options.build)
        self.weft.call("weft_set_threads", options.threads)
        self.weft.use(options.side)
        self.size = (1 << 20) // options.shrink

    def timed(
        self, work: Callable[[], Any], discard: Callable[[Any], Any] = id
    ) -> tuple[float, Any]:
        """The median milliseconds and the last result. A slow first run is its own warm-up."""
        times: list[float] = []
        result = None
        while len(times) < self.options.repeat + 1:
            if times:
                discard(result)
            start = self.clock()
            result = work()
            times.append(self.clock() - start)
            if discard is id and (times[0] > WARM_UP_SECONDS or self.options.quick):
                break
        return 1e3 * statistics.median(times[1:] or times), result

    def run_weft(self, work: Callable[[], c.c_void_p], kind: str) -> tuple[float, Any, bool]:
        """Its time, its tuples, and whether a GPU's are the same as the CPU's."""
        milliseconds, matrix = self.timed(work, self.weft.free)
        found = self.weft.tuples(matrix, kind)
        self.weft.free(matrix)
        if not self.on_gpu or self.options.unchecked:
            return milliseconds, found, True
        self.weft.use("cpu")
        matrix = work()
        same = all(map(np.array_equal, found, self.weft.tuples(matrix, kind)))
        self.weft.free(matrix)
        self.weft.use("gpu")
        return milliseconds, found, same

    def compiled_peer(self, name: str) -> c.CDLL:
        return c.CDLL(str(self.options.build / f"libcloud_{name}.so"))

    def baseline(self, name: str, *arguments: Any) -> float:
        function = getattr(self.compiled_peer("baselines"), name)
        function.restype = c.c_float
        milliseconds = float(function(*arguments))
        if milliseconds < 0:
            raise OSError("CUDA failed")
        return milliseconds

    def sample_by_blocks(self, clouds: np.ndarray, picks: np.ndarray) -> Peer:
        k = picks.shape[1]
        steps = max(1, k // 64) if self.options.quick and len(clouds) == 1 else k
        theirs = np.empty((len(clouds), steps), np.int32)
        sizes = *clouds.shape[:2], steps
        milliseconds = self.baseline("sample_by_blocks", address(clouds), *sizes, address(theirs))
        name = "a block a cloud" + (f", from {steps} steps" if steps < k else "")
        return Peer(name, milliseconds * k / steps, np.array_equal(theirs, picks[:, :steps]))

    def fpsample(self, clouds: np.ndarray, picks: np.ndarray) -> Peer:
        """The bucket method at its best height. It starts elsewhere, so the plain one checks."""
        import fpsample

        k = picks.shape[1]

        def sample_all(height: int) -> list[np.ndarray]:
            return [fpsample.bucket_fps_kdline_sampling(cloud, k, height, 0) for cloud in clouds]

        heights = [height for height in (5, 7, 9, 11) if 16 << height <= clouds.shape[1]][-3:]
        best = min(self.timed(partial(sample_all, height))[0] for height in heights or [1])
        first = fpsample.fps_sampling(clouds[0], min(k, 32), 0)
        return Peer("fpsample", best, np.array_equal(first, picks[0, : len(first)]))

    def sample(self, shape: str, count: int, size: int, k: int) -> tuple[float, bool, Any]:
        points = draw(shape, size, count)
        work = partial(self.weft.sample, self.weft.cloud(points, count), k)
        milliseconds, (_, _, picks), same = self.run_weft(work, "INT64")
        picks = picks.reshape(count, k) % size
        peer = self.sample_by_blocks if self.on_gpu else self.fpsample
        return milliseconds, same, partial(peer, points.reshape(count, size, 3), picks)

    def sample_batch(self, shape: str) -> tuple[float, bool, Any]:
        return self.sample(shape, 32, self.size // 64, self.size // 256)

    def sample_one(self, shape: str) -> tuple[float, bool, Any]:
        return self.sample(shape, 1, self.size, self.size // 64)

    def radius_for(self, cloud: Cloud, queries: np.ndarray) -> float:
        """One whose balls hold BALL_SIZE points on average."""
        few = queries[:: len(queries) // 1000 + 1].copy()
        asking = self.weft.cloud(few)
        radius = 1e-3
        for _ in range(20):
            matrix = self.weft.ball(cloud, asking, radius)
            ratio = BALL_SIZE * len(few) / self.weft.entries(matrix)
            self.weft.free(matrix)
            if abs(ratio - 1) < 0.02:
                break
            radius *= ratio ** (1 / 3)
        return radius

    def ball(self, shape: str) -> tuple[float, bool, Any]:
        points = draw(shape, self.size)
        queries = points[::4].copy()
        cloud = self.weft.cloud(points)
        radius = self.radius_for(cloud, queries)
        work = partial(self.weft.ball, cloud, self.weft.cloud(queries), radius)
        milliseconds, (rows, _, _), same = self.run_weft(work, "FP32")

        def peer() -> Peer:
            counts = np.empty(len(queries), np.int64)
            given = address(points), c.c_size_t(len(points)), address(queries)
            rest = c.c_size_t(len(queries)), c.c_float(radius * radius)
            if self.on_gpu:
                name = "brute force"
                theirs = self.baseline("count_by_brute_force", *given, *rest, address(counts))
            else:
                name = "nanoflann"
                within = self.compiled_peer(name).within
                threads = self.options.threads
                theirs, _ = self.timed(lambda: within(*given, *rest, threads, address(counts)))
            return Peer(name, theirs, np.array_equal(counts, np.bincount(rows)))

        return milliseconds, same, peer

    def scipy_nearest(self, points: np.ndarray) -> np.ndarray:
        from scipy.spatial import cKDTree

        return cKDTree(points).query(points, NEIGHBORS, workers=self.options.threads)[0] ** 2

    def nanoflann_nearest(self, points: np.ndarray) -> np.ndarray:
        indices = np.empty((len(points), NEIGHBORS), np.uint32)
        distances = np.empty(indices.shape, np.float32)
        sizes = c.c_size_t(len(points)), c.c_size_t(NEIGHBORS), self.options.threads
        nearest = self.compiled_peer("nanoflann").nearest
        nearest(address(points), *sizes, address(indices), address(distances))
        return distances

    def knn(self, shape: str) -> tuple[float, bool, Any]:
        points = draw(shape, self.size)
        cloud = self.weft.cloud(points)
        work = partial(self.weft.knn, cloud, cloud, NEIGHBORS)
        milliseconds, (_, _, distances), same = self.run_weft(work, "FP32")

        def peer() -> Peer:
            nearest = self.scipy_nearest if self.on_gpu else self.nanoflann_nearest
            theirs, found = self.timed(partial(nearest, points))
            ours = np.sort(distances.reshape(-1, NEIGHBORS))
            agrees = np.allclose(ours, found, rtol=1e-5, atol=0)
            return Peer("SciPy cKDTree" if self.on_gpu else "nanoflann", theirs, agrees)

        return milliseconds, same, peer

    def dbscan(self, shape: str) -> tuple[float, bool, Any]:
        """Distances in floats and in doubles differ for a few pairs at the very radius."""
        points = draw(shape, self.size // 4)
        cloud = self.weft.cloud(points)
        radius = self.radius_for(cloud, points)
        work = partial(self.weft.dbscan, cloud, radius, BALL_SIZE // 2)
        milliseconds, (_, _, labels), same = self.run_weft(work, "INT64")

        def peer() -> Peer:
            from sklearn.cluster import DBSCAN

            method = DBSCAN(radius, min_samples=BALL_SIZE // 2, n_jobs=self.options.threads)
            theirs, found = self.timed(partial(method.fit_predict, points))
            return Peer("scikit-learn", theirs, np.mean(found != labels) < 1e-4)

        return milliseconds, same, peer

    def normals(self, shape: str) -> tuple[float, bool, Any]:
        points = draw(shape, self.size // 4)
        work = partial(self.weft.normals, self.weft.cloud(points), NORMAL_NEIGHBORS)
        milliseconds, (_, _, normals), same = self.run_weft(work, "FP32")

        def peer() -> Peer:
            os.environ["OMP_NUM_THREADS"] = str(self.options.threads)
            import open3d

            def estimate() -> np.ndarray:
                cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))
                cloud.estimate_normals(open3d.geometry.KDTreeSearchParamKNN(NORMAL_NEIGHBORS))
                return np.asarray(cloud.normals)

            theirs, found = self.timed(estimate)
            cosines = np.abs(np.sum(found * normals.reshape(-1, 3), axis=1))
            return Peer("Open3D", theirs, bool(np.mean(cosines < 0.9999) < 1e-3))

        return milliseconds, same, peer

    def argmax(self, width: str) -> tuple[float, bool, Any]:
        points = draw("uniform", self.size // 8)
        cloud = self.weft.cloud(points)
        near = self.weft.knn(cloud, self.weft.cloud(points[::4].copy()), 2 * NEIGHBORS)
        features = np.random.default_rng(1).random((len(points), int(width)), np.float32)
        work = partial(self.weft.argmax, near, self.weft.cloud(features))
        milliseconds, (_, _, winners), same = self.run_weft(work, "INT64")

        def peer() -> Peer:
            indices = self.weft.tuples(near, "FP32")[1].reshape(-1, 2 * NEIGHBORS)
            theirs, places = self.timed(lambda: features[indices].argmax(axis=1))
            found = np.take_along_axis(indices, places, axis=1)
            return Peer("NumPy", theirs, np.array_equal(found.ravel(), winners))

        return milliseconds, same, peer

    def knn_wide(self, dimension: str) -> tuple[float, bool, Any]:
        """70,000 points in many dimensions. It has no peer."""
        shape = 70000 // self.options.shrink, int(dimension)
        points = np.random.default_rng(1).standard_normal(shape, np.float32)
        cloud = self.weft.cloud(points)
        milliseconds, _, same = self.run_weft(partial(self.weft.knn, cloud, cloud, 15), "FP32")
        return milliseconds, same, None

    def knn_huge(self, millions: str) -> tuple[float, bool, Any]:
        """A query for each 500 of very many points, with one far outlier. It has no peer."""
        shape = int(millions) * 1000000 // self.options.shrink, 3
        points = np.random.default_rng(1).random(shape, np.float32)
        points[1] = 1e30
        clouds = self.weft.cloud(points), self.weft.cloud(points[::500].copy())
        milliseconds, _, same = self.run_weft(partial(self.weft.knn, *clouds, NEIGHBORS), "FP32")
        return milliseconds, same, None


# For each row: its inputs, and the ratios to the peer that it aims at on the CPU and on the GPU.
ROWS: dict[str, tuple[list[str], float, float]] = {
    "sample_batch": (list(SHAPES), 1, 7),
    "sample_one": (list(SHAPES), 1, 150),
    "ball": (list(SHAPES), 1.5, 150),
    "knn": (list(SHAPES), 1.5, 300),
    "dbscan": (list(SHAPES), 1, 1),
    "normals": (list(SHAPES), 1, 1),
    "argmax": (["64"], 1, 1),
    "knn_wide": (["50"], 0, 0),
    "knn_huge": (["50"], 0, 0),
}


def matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatch.fnmatch(name, pattern) for pattern in patterns)


def run_row(bench: Bench, row: str, shape: str, target: float) -> bool:
    milliseconds, agrees, run_peer = getattr(bench, row)(shape)
    line = f"{row + '/' + shape:24} {milliseconds:9.2f} ms"
    try:
        if run_peer and matches(f"{row}/{shape}", bench.options.peers.split(",")):
            peer = run_peer()
            agrees &= peer.agrees
            line += f" {peer.milliseconds / milliseconds:7.1f}x (target {target:g}x)"
            line += f"  {peer.milliseconds:8.1f} ms by {peer.name}"
    except (ImportError, OSError) as error:
        line += f"  no peer: {error}"
    print(line if agrees else line + "  RESULTS DIFFER", flush=True)
    return bool(agrees)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("side", choices=["cpu", "gpu"])
    parser.add_argument("rows", nargs="*", default=["*"], help="patterns such as 'knn/*'")
    parser.add_argument("--peers", default="*", help="patterns, with commas, of rows to compare")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--shrink", type=int, default=1, help="divide the sizes by this")
    parser.add_argument("--cpu-time", action="store_true", help="for one thread on a busy machine")
    parser.add_argument("--quick", action="store_true", help="run peers once, the slowest in part")
    parser.add_argument("--unchecked", action="store_true", help="skip the check on the CPU")
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build")
    bench = Bench(parser.parse_intermixed_args())
    agreed = [
        run_row(bench, row, shape, on_gpu if bench.on_gpu else on_cpu)
        for row, (shapes, on_cpu, on_gpu) in ROWS.items()
        for shape in shapes
        if matches(f"{row}/{shape}", bench.options.rows)
    ]
    return 0 if agreed and all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
