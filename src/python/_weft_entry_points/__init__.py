"""What must start quickly, and so stands outside the package: importing weft loads SciPy."""

import os
import signal
import sys
from typing import Any, NoReturn

NATIVE = os.path.join(os.path.dirname(os.path.dirname(__file__)), "weft", "native")

NETWORKX_FUNCTIONS = (
    "betweenness_centrality",
    "closeness_centrality",
    "clustering",
    "connected_components",
    "core_number",
    "edge_betweenness_centrality",
    "eigenvector_centrality",
    "harmonic_centrality",
    "is_connected",
    "is_strongly_connected",
    "is_weakly_connected",
    "jaccard_coefficient",
    "k_truss",
    "katz_centrality",
    "label_propagation_communities",
    "leiden_communities",
    "number_connected_components",
    "number_strongly_connected_components",
    "number_weakly_connected_components",
    "pagerank",
    "single_source_bellman_ford_path_length",
    "single_source_dijkstra_path_length",
    "single_source_shortest_path_length",
    "strongly_connected_components",
    "triangles",
    "weakly_connected_components",
)


def run_command() -> NoReturn:
    """Becomes the `weft` command."""
    # Python ignores these two, and a program that it starts would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(os.path.join(NATIVE, "bin", "weft"), ["weft", *sys.argv[1:]])


def describe_backend() -> dict[str, Any]:
    """NetworkX calls this whenever it is imported."""
    return {
        "backend_name": "weft",
        "project": "Weft",
        "package": "weft",
        "short_summary": "Graph algorithms on the CPU and the GPU.",
        "functions": {name: {} for name in NETWORKX_FUNCTIONS},
    }
