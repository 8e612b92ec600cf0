"""Compares every graph command with NetworkX, on seeded random graphs under sparse ids.

    python3 tests/peer/networkx_graphs.py build/weft [GRAPHS]

The commands run on the back end that the environment chooses.
"""

import csv
import io
import math
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import networkx as nx


def random_graph(seed: int) -> Any:
    """A weighted, directed graph. Its nodes are in rising order, as Weft's vertices are."""
    rng = random.Random(seed)
    n = rng.randint(30, 300)
    shape = [
        nx.gnm_random_graph(n, n + n // 4, seed, directed=True),
        nx.scale_free_graph(n, seed=seed),
        nx.powerlaw_cluster_graph(n, 4, 0.6, seed),
        nx.gnm_random_graph(n, 5 * n, seed, directed=True),
        nx.random_geometric_graph(n, 0.13, seed=seed),
    ][seed % 5]
    ids = [rng.getrandbits(64 if seed % 2 else 20) for _ in range(n)]
    edges = [(ids[u], ids[v], rng.randint(0, 40) / 4) for u, v in shape.edges()]
    edges += [(v, v, rng.randint(0, 40) / 4) for v in rng.sample(ids, n // 8)]
    graph = nx.DiGraph()
    graph.add_nodes_from(sorted({end for edge in edges for end in edge[:2]}))
    graph.add_weighted_edges_from(edges)
    return graph


class Comparison:
    def __init__(self, program: str, path: Path) -> None:
        self.program = program
        self.path = path
        self.count = 0

    def write(self, graph: Any) -> None:
        nx.write_weighted_edgelist(graph, self.path)

    def run(self, words: str) -> "subprocess.CompletedProcess[str]":
        line = [self.program, *words.split(), str(self.path), "-o", "-"]
        return subprocess.run(line, capture_output=True, text=True, check=False)

    def check(self, words: str, column: str, expected: Mapping[Any, float]) -> None:
        ran = self.run(words)
        if ran.returncode:
            sys.exit(f"weft {words}: {ran.stderr}")
        found = {}
        for row in csv.DictReader(io.StringIO(ran.stdout)):
            key = int(row["id"]) if "id" in row else (int(row["source"]), int(row["target"]))
            found[key] = row[column]
        if found.keys() != expected.keys():
            sys.exit(f"weft {words}: other rows than NetworkX has")
        for key, value in expected.items():
            exact = isinstance(value, int) and found[key].isdigit()
            near = math.isclose(float(found[key]), value, rel_tol=1e-9, abs_tol=1e-10)
            if not (int(found[key]) == value if exact else near):
                sys.exit(f"weft {words}: {key} has {found[key]}, not {value}")
        self.count += 1


def by_least(groups: Iterable[set[int]]) -> dict[int, int]:
    return {vertex: min(group) for group in groups for vertex in group}


def compare_walks(weft: Comparison, graph: Any, option: str) -> None:
    source, other = sorted(graph, key=graph.degree)[-2:]
    start = f"--source {source} {option}"
    weft.check(f"bfs {start}", "depth", nx.single_source_shortest_path_length(graph, source))
    for words, weight, jumps in [
        ("", None, None),
        (f"--personalize {source},{other}", None, {source: 1, other: 1}),
        ("--weighted", "weight", None),
    ]:
        scores = nx.pagerank(graph, 0.85, jumps, 1000, 1e-15, weight=weight)
        weft.check(f"pagerank --tolerance 1e-12 {words} {option}", "score", scores)
    for words in ("", "--normalize"):
        scores = nx.betweenness_centrality(graph, normalized=bool(words))
        weft.check(f"betweenness {words} {option}", "score", scores)
    scores = nx.betweenness_centrality_subset(graph, [source, other], list(graph))
    weft.check(f"betweenness --sources {source},{other} {option}", "score", scores)


def undirected(graph: Any, join: Callable[[float, float], float]) -> Any:
    """An edge that is given both ways gets its two weights, joined."""
    result = nx.Graph(graph)
    for u, v, weight in graph.edges(data="weight"):
        result[u][v]["weight"] = join(result[u][v]["weight"], weight)
    return result


def compare_structure(weft: Comparison, graph: Any) -> None:
    weft.check("components", "component", by_least(nx.connected_components(graph)))
    weft.check("triangles", "triangles", nx.triangles(graph))
    weft.check("triangles", "clustering", nx.clustering(graph))
    simple = graph.copy()
    simple.remove_edges_from(list(nx.selfloop_edges(simple)))
    communities = nx.community.label_propagation_communities(simple)
    weft.check("communities --method label-propagation", "community", by_least(communities))
    weft.check("cores", "core", nx.core_number(simple))
    for k in (3, 4, 6):
        truss = nx.k_truss(simple, k)
        support = {tuple(sorted(e)): len(set(truss[e[0]]) & set(truss[e[1]])) for e in truss.edges}
        weft.check(f"truss -k {k}", "triangles", support)
    pairs = nx.jaccard_coefficient(simple, simple.edges)
    weft.check("jaccard", "jaccard", {(min(u, v), max(u, v)): score for u, v, score in pairs})
    hub = max(simple, key=simple.degree)
    pairs = nx.jaccard_coefficient(simple, [(hub, v) for v in simple if v != hub])
    weft.check(f"jaccard --source {hub}", "jaccard", {v: score for _, v, score in pairs})


def compare_paths(weft: Comparison, graph: Any) -> None:
    source = max(graph, key=graph.out_degree)
    words = f"paths --source {source}"
    lengths = nx.single_source_dijkstra_path_length(undirected(graph, min), source)
    weft.check(f"{words} --undirected", "distance", {v: float(d) for v, d in lengths.items()})
    for shift in (0, 0.25, 2):
        for _, _, edge in graph.edges(data=True):
            edge["weight"] -= shift
        weft.write(graph)
        try:
            lengths = nx.single_source_bellman_ford_path_length(graph, source)
        except nx.NetworkXUnbounded:
            if "cycle of negative length" not in weft.run(words).stderr:
                sys.exit(f"weft {words}: a negative cycle was missed")
        else:
            weft.check(words, "distance", {v: float(d) for v, d in lengths.items()})


def main() -> None:
    graphs = int(sys.argv[2]) if len(sys.argv) > 2 else 20
    with tempfile.TemporaryDirectory() as folder:
        weft = Comparison(sys.argv[1], Path(folder) / "graph.txt")
        for seed in range(graphs):
            graph = random_graph(seed)
            weft.write(graph)
            compare_walks(weft, graph, "")
            compare_walks(weft, undirected(graph, max), "--undirected")
            strong = by_least(nx.strongly_connected_components(graph))
            weft.check("components --strong", "component", strong)
            compare_structure(weft, nx.Graph(graph))
            compare_paths(weft, graph)
    print(f"{weft.count} results on {graphs} graphs agree with NetworkX {nx.__version__}")


if __name__ == "__main__":
    main()
