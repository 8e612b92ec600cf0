"""As much of weft/cloud.h as the benchmark needs, through ctypes."""

import ctypes as c
import os
from pathlib import Path
from typing import Any

import numpy as np

BACKENDS = {"cpu": 1, "gpu": 2}


class Cloud(c.Structure):
    _fields_ = [
        ("points", c.c_void_p),
        ("count", c.c_uint64),
        ("offsets", c.c_void_p),
        ("lengths", c.c_void_p),
    ]


def address(array: np.ndarray) -> c.c_void_p:
    return c.c_void_p(array.ctypes.data)


class Weft:
    """Results are handles of matrices, which `tuples` reads and `free` frees."""

    def __init__(self, build: Path) -> None:
        self.library = c.CDLL(str(build / "libweft.so"))
        self.lent: list[np.ndarray] = []
        os.environ["WEFT_JIT"] = "always"  # times are of the steady state
        self.call("GrB_init", 0)

    def call(self, name: str, *arguments: Any) -> None:
        if getattr(self.library, name)(*arguments):
            message = c.c_char_p()
            self.library.weft_last_error(c.byref(message))
            raise RuntimeError(message.value)

    def use(self, side: str) -> None:
        self.call("weft_set_backend", BACKENDS[side])

    def wait(self, matrix: c.c_void_p) -> c.c_void_p:
        self.call("GrB_Matrix_wait", matrix, 1)
        return matrix

    def cloud(self, points: np.ndarray, clouds: int = 1) -> Cloud:
        matrix = c.c_void_p()
        offsets = np.arange(clouds + 1, dtype=np.uint64) * np.uint64(len(points) // clouds)
        self.lent += [points, offsets]
        fp32 = c.c_void_p.in_dll(self.library, "GrB_FP32")
        shape = map(c.c_uint64, points.shape)
        self.call("weft_cloud_wrap", c.byref(matrix), fp32, address(points), *shape)
        return Cloud(matrix, clouds, address(offsets), None)

    def sample(self, cloud: Cloud, k: int) -> c.c_void_p:
        indices = c.c_void_p()
        self.call("weft_cloud_sample", c.byref(indices), c.byref(cloud), c.c_uint64(k), None)
        return self.wait(indices)

    def search(self, name: str, cloud: Cloud, queries: Cloud, bound: Any) -> c.c_void_p:
        neighbors = (c.c_void_p * 3)()
        self.call(name, neighbors, c.byref(cloud), c.byref(queries), bound, None)
        return self.wait(c.c_void_p(neighbors[0]))

    def knn(self, cloud: Cloud, queries: Cloud, k: int) -> c.c_void_p:
        return self.search("weft_cloud_knn", cloud, queries, c.c_uint64(k))

    def ball(self, cloud: Cloud, queries: Cloud, radius: float) -> c.c_void_p:
        return self.search("weft_cloud_ball_query", cloud, queries, c.c_double(radius))

    def dbscan(self, cloud: Cloud, radius: float, min_points: int) -> c.c_void_p:
        labels = c.c_void_p()
        bounds = c.c_double(radius), c.c_uint64(min_points)
        self.call("weft_cloud_dbscan", c.byref(labels), None, None, c.byref(cloud), *bounds, None)
        return self.wait(labels)

    def normals(self, cloud: Cloud, k: int) -> c.c_void_p:
        normals = c.c_void_p()
        near = self.knn(cloud, cloud, k)
        points = c.c_void_p(cloud.points)
        self.call("weft_cloud_normals", c.byref(normals), None, near, points, None)
        self.free(near)
        return self.wait(normals)

    def argmax(self, near: c.c_void_p, features: Cloud) -> c.c_void_p:
        maxima, winners = c.c_void_p(), c.c_void_p()
        operands = near, c.c_void_p(features.points)
        self.call("weft_cloud_pool_argmax", c.byref(maxima), c.byref(winners), *operands, None)
        self.free(maxima)
        return self.wait(winners)

    def entries(self, matrix: c.c_void_p) -> int:
        count = c.c_uint64()
        self.call("GrB_Matrix_nvals", c.byref(count), matrix)
        return count.value

    def tuples(self, matrix: c.c_void_p, kind: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows, columns and values of a matrix of FP32 or INT64."""
        count = self.entries(matrix)
        dtype = np.float32 if kind == "FP32" else np.int64
        arrays = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count, dtype)
        length = c.byref(c.c_uint64(count))
        self.call(f"GrB_Matrix_extractTuples_{kind}", *map(address, arrays), length, matrix)
        return arrays

    def free(self, matrix: c.c_void_p) -> None:
        self.call("GrB_Matrix_free", c.byref(matrix))
