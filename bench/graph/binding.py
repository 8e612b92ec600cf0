"""As much of weft/graph.h as the benchmark needs, through ctypes."""

import ctypes as c
from pathlib import Path
from typing import Any

import numpy as np
from inputs import Graph

Handle = c.c_void_p


def record(*values: Any) -> Any:
    """A C struct with these fields, and zeros after them."""
    fields = [(f"field_{k}", type(value)) for k, value in enumerate(values)]
    layout = type("Record", (c.Structure,), {"_fields_": [*fields, ("rest", c.c_char * 64)]})
    return c.byref(layout(*values))


def address(array: np.ndarray) -> Handle:
    return Handle(array.ctypes.data)


class Weft:
    """It holds one graph at a time, and the results of the latest algorithm."""

    def __init__(self, path: Path) -> None:
        self.library = c.CDLL(str(path))
        self.matrix = Handle()
        self.kind = 0
        self.source = 0
        self.results = [Handle(), Handle()]
        self.call("GrB_init", 0)

    def call(self, name: str, *arguments: Any) -> None:
        if getattr(self.library, name)(*arguments):
            message = c.c_char_p()
            self.library.weft_last_error(c.byref(message))
            raise RuntimeError((message.value or b"").decode())

    def hold(self, graph: Graph) -> None:
        edges, weights = graph.edges, graph.weights
        if not graph.directed:
            edges, weights = np.concatenate([edges, edges[:, ::-1]]), np.tile(weights, 2)
        rows, columns = np.ascontiguousarray(edges.T)
        size = c.c_uint64(graph.vertices)
        self.kind = int(not graph.directed)
        self.source = int(np.bincount(rows).argmax())
        self.call("GrB_Matrix_free", c.byref(self.matrix))
        fp64 = Handle.in_dll(self.library, "GrB_FP64")
        self.call("GrB_Matrix_new", c.byref(self.matrix), fp64, size, size)
        arrays = map(address, (rows, columns, weights))
        self.call("GrB_Matrix_build_FP64", self.matrix, *arrays, c.c_uint64(len(rows)), None)
        self.call("GrB_Matrix_wait", self.matrix, 1)

    def run(self, name: str, outputs: str, *options: Any) -> None:
        """In `outputs`, a digit is the place of a result, and a dash is one that is not wanted."""
        for result in self.results:
            self.call("GrB_Matrix_free", c.byref(result))
        places = [None if each == "-" else c.byref(self.results[int(each)]) for each in outputs]
        self.call(name, *places, self.matrix, self.kind, *options)
        self.call("GrB_Matrix_wait", self.results[0], 1)

    def values(self) -> np.ndarray:
        """Those of the first result, in the order of its entries."""
        count = c.c_uint64()
        self.call("GrB_Matrix_nvals", c.byref(count), self.results[0])
        values = np.empty(count.value)
        arguments = None, None, address(values), c.byref(count), self.results[0]
        self.call("GrB_Matrix_extractTuples_FP64", *arguments)
        return values
