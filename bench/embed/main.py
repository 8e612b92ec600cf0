"""Times Weft's UMAP beside umap-learn's, and compares their quality. See bench/README.md."""

import argparse
import json
import os
import sys
from pathlib import Path
from statistics import mean, median
from typing import Any

DEFAULT_TABLES = ["iris", "penguins", "digits", "sheets:70000", "blobs:70000"]
DEFAULT_TABLES += ["counts:10000", "counts:10000@cosine", "tfidf:30000@cosine"]
TOLERANCE = 0.005  # by which either measure of quality may fall short of umap-learn's


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/embed/run", description=__doc__)
    add = parser.add_argument
    add("tables", nargs="*", default=DEFAULT_TABLES, help="a name, KIND:N or a file, with @METRIC")
    add("--backend", choices=("cpu", "cuda"), default="cpu")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), help="for both engines")
    add("--seeds", type=int, default=3, help="runs of each engine on each table")
    add("--sample", type=int, default=4000, help="points at which quality is judged")
    add("--without-peer", action="store_true", help="do not run umap-learn")
    add("--keep", type=Path, help="a folder that keeps umap-learn's runs for next time")
    add("--json", type=Path, help="also write the figures to this file")
    return parser.parse_args()


def compare(name: str, weft: Any, peer: Any, arguments: argparse.Namespace) -> dict[str, Any]:
    """Each engine's median times and mean quality. Empty if the table's file is absent."""
    import quality
    import tables

    source, _, metric = name.partition("@")
    metric = metric or "euclidean"
    table = tables.load(source)
    if table is None:
        return {}
    seeds = range(arguments.seeds)
    first = weft.embed(table, metric, 0)  # which also compiles the kernels
    runs = {"weft": [weft.embed(table, metric, seed) for seed in seeds]}
    if first.embedding.tobytes() != runs["weft"][0].embedding.tobytes():
        sys.exit(f"{name}: one seed gave two embeddings")
    if peer:
        runs["umap-learn"] = [peer.embed(name, table, metric, seed) for seed in seeds]
    embeddings = [run.embedding for each in runs.values() for run in each]
    qualities = iter(quality.measure(table, metric, embeddings, arguments.sample))
    figures = {}
    for engine, each in runs.items():
        judged = [next(qualities) for _ in each]
        figures[engine] = {
            "seconds": median(run.seconds for run in each),
            "cpu_seconds": median(run.cpu_seconds for run in each),
            "trustworthiness": mean(one.trustworthiness for one in judged),
            "kept": mean(one.kept for one in judged),
            "stages": {key: median(run.stages[key] for run in each) for key in each[0].stages},
        }
    return figures


def report(name: str, figures: dict[str, Any]) -> bool:
    """Prints a table's rows, and says whether Weft's quality is level with the peer's."""
    for engine, row in figures.items():
        stages = ", ".join(f"{stage} {seconds:.3f}" for stage, seconds in row["stages"].items())
        print(
            f"{name:24}{engine:11}{row['seconds']:9.3f}{row['cpu_seconds']:9.3f}"
            f"{row['trustworthiness']:9.4f}{row['kept']:8.4f}  {stages}"
        )
    if "umap-learn" not in figures:
        return True
    ours, theirs = figures["weft"], figures["umap-learn"]
    level = all(ours[key] >= theirs[key] - TOLERANCE for key in ("trustworthiness", "kept"))
    ratio = f"{theirs['seconds'] / ours['seconds']:.1f}x"
    print(f"{'':35}{ratio:>9}" if level else f"{'':24}the quality is lower, so no speed counts")
    return level


def main() -> int:
    arguments = parse_arguments()
    # These are read when the libraries load, so the imports come after.
    for variable in ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ[variable] = str(arguments.threads)
    os.environ["WEFT_BACKEND"] = arguments.backend
    os.environ["WEFT_JIT"] = "always"  # times are of the steady state
    import engines

    weft = engines.Weft(Path(__file__).parents[2] / "build" / "libweft.so", arguments.threads)
    peer = None if arguments.without_peer else engines.UmapLearn(arguments.threads, arguments.keep)
    device = weft.device() if arguments.backend == "cuda" else "the CPU"
    print(f"Weft on {device}; threads: {arguments.threads}; seeds: {arguments.seeds}")
    print(f"{'':35}{'seconds':>9}{'CPU':>9}{'trust':>9}{'kept':>8}")
    results = {}
    level = True
    for name in arguments.tables:
        results[name] = compare(name, weft, peer, arguments)
        if not results[name]:
            print(f"{name:24}skipped: its file is not in $SHARED/data/tables")
        level &= report(name, results[name])
        sys.stdout.flush()
    if arguments.json:
        record = {"device": device, "threads": arguments.threads, "tables": results}
        arguments.json.write_text(json.dumps(record, indent=1) + "\n")
    return 0 if level else 1


if __name__ == "__main__":
    sys.exit(main())
