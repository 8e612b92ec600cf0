"""Times Weft's graph algorithms beside igraph's, and compares the results. See bench/README.md."""

import argparse
import importlib
import importlib.util
import os
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import inputs
from algorithms import ALGORITHMS, WEIGHT, Algorithm
from binding import Weft


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/graph/run", description=__doc__)
    add = parser.add_argument
    add("algorithms", nargs="*", default=list(ALGORITHMS), help=", ".join(ALGORITHMS))
    add("--graphs", nargs="+", help="SHAPE:SCALE, or 'real' for those in $SHARED/data/graphs")
    add("--backend", choices=("cpu", "cuda"), default="cpu")
    add("--seconds", type=float, default=0.5, help="for which each call is repeated")
    add("--without-peer", action="store_true", help="do not run igraph")
    return parser.parse_args()


def timed(work: Callable[[], Any], seconds: float) -> tuple[float, float, Any]:
    """The least time by the clock and on all processors together, and the last result."""
    began = time.perf_counter()
    clock = processors = float("inf")
    while True:
        starts = time.perf_counter(), time.process_time()
        result = work()
        clock = min(clock, time.perf_counter() - starts[0])
        processors = min(processors, time.process_time() - starts[1])
        if time.perf_counter() - began >= seconds:
            return clock, processors, result


def peer_graph(graph: inputs.Graph, source: int) -> Any:
    peer = importlib.import_module("igraph").Graph(graph.vertices, graph.edges, graph.directed)
    peer.es[WEIGHT] = graph.weights.tolist()
    peer["source"] = source
    return peer


def measure(algorithm: Algorithm, weft: Weft, peer: Any, seconds: float) -> str:
    algorithm.weft(weft)  # which also compiles the kernels, and copies the graph to a GPU
    clock, processors, _ = timed(lambda: algorithm.weft(weft), seconds)
    row = f"{1000 * clock:10.2f}{1000 * processors:10.2f}"
    if peer is None:
        return row

    def run_peer() -> Any:
        peer.__invalidate_cache()  # or it would remember that the graph is connected
        return algorithm.igraph(peer)

    try:
        peers_clock, peers_processors, result = timed(run_peer, seconds)
    except importlib.import_module("igraph").InternalError:
        return f"{row}    igraph fails"
    note = algorithm.compare(weft.values(), result, peer)
    times = f"{1000 * peers_clock:10.2f}{1000 * peers_processors:10.2f}"
    return f"{row}{times}{peers_clock / clock:8.1f}x  {note}"


def plan(arguments: argparse.Namespace) -> dict[tuple[str, bool], list[str]]:
    """The algorithms for each graph, so that it is made once."""
    rows: dict[tuple[str, bool], list[str]] = {}
    for name in arguments.algorithms:
        shapes = ALGORITHMS[name].shapes
        graphs = arguments.graphs or [f"{shape}:{s}" for shape in shapes for s in shapes[shape]]
        for given in graphs:
            for graph in inputs.real_names() if given == "real" else [given]:
                rows.setdefault((graph, ALGORITHMS[name].directed), []).append(name)
    return rows


def main() -> int:
    arguments = parse_arguments()
    os.environ["WEFT_BACKEND"] = arguments.backend
    os.environ.setdefault("WEFT_JIT", "always")  # times are of the steady state
    warnings.simplefilter("ignore")  # igraph's, of scores that are 0
    has_peer = not arguments.without_peer and importlib.util.find_spec("igraph")
    weft = Weft(Path(__file__).parents[2] / "build" / "libweft.so")
    print(f"{'milliseconds':48}{'Weft':>10}{'CPU':>10}{'igraph':>10}{'CPU':>10}")
    status = 0
    for (graph_name, directed), names in plan(arguments).items():
        graph = inputs.load(graph_name, directed)
        weft.hold(graph)
        peer = peer_graph(graph, weft.source) if has_peer else None
        for name in names:
            try:
                row = measure(ALGORITHMS[name], weft, peer, arguments.seconds)
            except (ArithmeticError, RuntimeError) as error:
                row, status = f"  {error}", 1
            print(f"{name:21}{graph_name[:15]:16}{len(graph.edges):11,}{row}", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
