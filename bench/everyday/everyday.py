"""Times everyday calls on Weft and on SuiteSparse:GraphBLAS, and then chains of calls on Weft.
See bench/README.md."""

import argparse
import json
import os
import sys
from dataclasses import asdict
from fnmatch import fnmatch
from pathlib import Path

import verdicts
from workers import Worker

SMALL_SCALE = 8
FULL_SCALE = 19


def peer_in_prefix() -> Path | None:
    prefix = os.environ.get("PEERS")
    return min(Path(prefix, "lib").glob("libgraphblas.so.*"), default=None) if prefix else None


def parse_options() -> argparse.Namespace:
    built = Path(__file__).resolve().parents[2] / "build/weft_everyday"
    parser = argparse.ArgumentParser(prog="bench/everyday/run", description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", metavar="ROW", help="names, folders or patterns; by default all")
    add("--list", action="store_true", help="show the rows' names")
    add("--scale", type=int, default=FULL_SCALE, help="of the large inputs, from 8 to 26")
    add("--size", choices=["small", "large"], help="time only the everyday rows of this size")
    add("--backend", choices=["auto", "cpu", "cuda"], default="auto")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)))
    add("--peer", type=Path, default=peer_in_prefix(), help="by default from $PEERS/lib")
    add("--peer-times", type=Path, help="a file that keeps the peer's times for the next run")
    add("--limit", type=int, default=10, help="the seconds that one run of a row may take")
    add("--json", type=Path, help="write the rows to this file too")
    add("--program", type=Path, default=built, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not SMALL_SCALE <= options.scale <= 26 or options.threads < 1 or options.limit < 1:
        parser.error("the scale must be from 8 to 26, and the threads and the limit at least 1")
    if not options.program.is_file():
        parser.error(f"there is no {options.program}; bench/everyday/run builds it")
    if options.peer and not options.peer.is_file():
        parser.error(f"there is no file {options.peer}")
    return options


def chosen_names(names: list[str], patterns: list[str]) -> list[str]:
    def fits(name: str, pattern: str) -> bool:
        return any(fnmatch(name, pattern + rest) for rest in ("", "/*", " x*"))

    for pattern in patterns:
        if not any(fits(name, pattern) for name in names):
            print(f"no row fits {pattern}; --list shows their names", file=sys.stderr)
            sys.exit(2)
    return [name for name in names if any(fits(name, pattern) for pattern in patterns or ["*"])]


def time_everyday_rows(options: argparse.Namespace, names: list[str]) -> list[verdicts.Row]:
    rows = []
    for size, scale in (("large", options.scale), ("small", SMALL_SCALE)):
        if options.size in (None, size):
            own = Worker(options, scale).time(names)
            peer = Worker(options, scale, peer=options.peer).recall(names) if options.peer else {}
            rows += [verdicts.Row(name, size, own[name], peer.get(name)) for name in names]
    return rows


def main() -> int:
    options = parse_options()
    names = chosen_names(Worker(options, SMALL_SCALE).list_rows(), options.patterns)
    if options.list:
        print(*names, sep="\n")
        return 0
    alone = [name for name in names if name.startswith(("chain/", "half/", "stream/"))]
    rows = time_everyday_rows(options, [name for name in names if name not in alone])
    chains = Worker(options, options.scale).time([] if options.size else alone)
    if verdicts.ENTRYWISE in chains:
        blocking = Worker(options, options.scale, mode="blocking").time([verdicts.ENTRYWISE])
        chains[verdicts.BLOCKING] = blocking[verdicts.ENTRYWISE]

    print(f"--backend {options.backend}, {options.threads} threads, scale {options.scale}")
    is_sound = verdicts.report_rows(rows, options)
    is_sound &= verdicts.report_chains(chains, options.scale == FULL_SCALE, options.backend)
    if options.json:
        report = {
            "rows": [asdict(row) | {"ratio": row.ratio} for row in rows],
            "chains": {name: asdict(timing) for name, timing in chains.items()},
        }
        options.json.write_text(json.dumps(report, indent=1) + "\n")
    return 0 if is_sound else 1


if __name__ == "__main__":
    sys.exit(main())
