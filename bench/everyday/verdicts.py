"""The targets of everyday calls and of chains, and the report that holds the times against them."""

import argparse
from dataclasses import dataclass
from math import isclose
from statistics import geometric_mean

from workers import Timing

FLOOR = 0.8  # for every ratio
EXEMPT_SECONDS = 50e-6  # but where the peer's run is shorter than this
WORST = 5

ENTRYWISE = "chain/entrywise"
BLOCKING = "chain/entrywise-blocking"

# On an H100. Those of the halves are 2.5 times PyTorch's speed.
MOST_MILLISECONDS = {
    "chain/cg-lap3d:32 x20": 0.040,
    "chain/cg-lap3d:160 x20": 0.68,
    "chain/search-grid2d:2048": 15,
    "half/fp16-by-32": 0.8,
    "half/fp16-by-128": 1.16,
}

# A row, the row that does the same work, and how many times as fast the first must be.
LEAST_GAINS = {
    ENTRYWISE: (BLOCKING, 1.8),
    "chain/searches-on-16-threads x256": ("chain/searches-on-1-thread x256", 3),
    "stream/square": ("stream/square-on-the-cpu", 5),
    "stream/triangles": ("stream/triangles-on-the-cpu", 5),
    "stream/by-128": ("stream/by-128-on-the-cpu", 5),
}


def least_mean(options: argparse.Namespace) -> str:
    if options.backend != "cpu":
        return "25 with a GPU"
    return "3" if options.threads > 2 else "2.5"


def agree(a: Timing, b: Timing) -> bool:
    return (
        a.checksum is None or b.checksum is None or isclose(a.checksum, b.checksum, rel_tol=1e-12)
    )


@dataclass
class Row:
    name: str
    size: str
    weft: Timing
    peer: Timing | None

    @property
    def fault(self) -> str:
        differs = self.peer and not agree(self.weft, self.peer)
        return self.weft.failure or ("the results differ" if differs else "")

    @property
    def ratio(self) -> float | None:
        if self.fault or not (self.peer and self.peer.seconds and self.weft.seconds):
            return None
        return self.peer.seconds / self.weft.seconds

    @property
    def has_floor(self) -> bool:
        return bool(self.ratio and self.peer and (self.peer.seconds or 0) >= EXEMPT_SECONDS)

    @property
    def misses_floor(self) -> bool:
        return self.has_floor and (self.ratio or 0) < FLOOR


def milliseconds_a_call(name: str, timing: Timing) -> float:
    calls = int(name.partition(" x")[2] or 1)
    return 1e3 * (timing.seconds or 0) / calls


def shown(name: str, timing: Timing | None) -> str:
    if not timing or timing.failure:
        return "failed" if timing else "-"
    return f"{'>' if timing.checksum is None else ''}{milliseconds_a_call(name, timing):.3g}"


def print_rows(title: str, rows: list[Row]) -> None:
    print(f"\n{title:<44}{'Weft, ms':>10}{'peer, ms':>10}{'ratio':>9}")
    for row in rows:
        times = f"{shown(row.name, row.weft):>10}{shown(row.name, row.peer):>10}"
        ratio = f"{row.ratio:.3g}" if row.ratio else "-"
        remark = row.fault or ("MISSED" if row.misses_floor else "")
        print(f"{row.name:<38}{row.size:<6}{times}{ratio:>9}  {remark}".rstrip())


def report_rows(rows: list[Row], options: argparse.Namespace) -> bool:
    """Returns whether all of Weft's rows ran, with the peer's results."""
    if not rows:
        return True
    print(
        f"The peer is {rows[0].peer.library}." if rows[0].peer else "There is no peer: see --peer."
    )
    for size in ("large", "small"):
        ratios = [row.ratio for row in rows if row.size == size and row.ratio]
        missed = sum(row.misses_floor for row in rows if row.size == size)
        target = f" (target {least_mean(options)})" if size == "large" else ""
        if ratios:
            mean = f"geometric mean {geometric_mean(ratios):.3g}{target}"
            print(f"{len(ratios)} {size} rows: {mean}; {missed} under the floor of {FLOOR}")
    ranked = sorted((row for row in rows if row.has_floor), key=lambda row: row.ratio or 0)
    faulty = [row for row in rows if row.fault]
    for title, some in (("Faults", faulty), ("The worst", ranked[:WORST]), ("All", rows)):
        if some:
            print_rows(title, some)
    return not faulty


def verdict_of_chain(name: str, chains: dict[str, Timing], has_time_targets: bool) -> str:
    timing = chains[name]
    other, least = LEAST_GAINS.get(name, ("", 0))
    if other in chains and not chains[other].failure and timing.seconds:
        gain = (chains[other].seconds or 0) / timing.seconds
        return f"{gain:.3g} x {other} (target {least}){'  MISSED' if gain < least else ''}"
    most = MOST_MILLISECONDS.get(name) if has_time_targets else None
    missed = most and milliseconds_a_call(name, timing) > most
    return f"(target {most}){'  MISSED' if missed else ''}" if most else ""


def report_chains(chains: dict[str, Timing], is_full_size: bool, backend: str) -> bool:
    """Returns whether all ran, and those that do the same work agree."""
    is_sound = True
    if chains:
        print(f"\n{'Weft alone':<44}{'ms':>10}")
    for name, timing in sorted(chains.items()):
        twin = chains.get(LEAST_GAINS.get(name, ("", 0))[0], timing)
        fault = timing.failure or ("" if agree(timing, twin) else "the results differ")
        remark = fault or verdict_of_chain(name, chains, is_full_size and backend != "cpu")
        print(f"{name:<44}{shown(name, timing):>10}  {remark}".rstrip())
        is_sound &= not fault
    return is_sound
