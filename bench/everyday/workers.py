"""Runs weft_everyday, and starts it again after a row that fails or overstays."""

import argparse
import json
import os
import signal
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path


@dataclass
class Timing:
    library: str = ""
    seconds: float | None = None  # of a run; the limit, if it overstayed
    checksum: float | None = None
    failure: str = ""


@dataclass
class Worker:
    options: argparse.Namespace
    scale: int
    peer: Path | None = None
    mode: str = "nonblocking"

    def start(self, names: list[str]) -> subprocess.CompletedProcess[str]:
        options = self.options
        environment = {"WEFT_JIT": "always"} | dict(os.environ)
        environment["WEFT_BACKEND"] = options.backend
        environment["WEFT_THREADS"] = environment["OMP_NUM_THREADS"] = str(options.threads)
        if self.peer:
            environment["LD_PRELOAD"] = str(self.peer.absolute())
        program = options.program.absolute()
        command = [program, self.mode, str(self.scale), str(options.limit), *names]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)

    def list_rows(self) -> list[str]:
        process = self.start([])
        if process.returncode:
            sys.exit(f"{self.options.program} failed: {process.stderr}")
        return [line[4:] for line in process.stdout.splitlines() if line.startswith("row\t")]

    def time_until_failure(self, names: list[str]) -> dict[str, Timing]:
        process = self.start(names)
        timings: dict[str, Timing] = {}
        library = ""
        last = Timing()
        for kind, *fields in (line.split("\t") for line in process.stdout.splitlines()):
            if kind == "library":
                library = fields[0]
            elif kind == "row":
                last = timings[fields[0]] = Timing(library)
            elif kind == "time":
                last.seconds, last.checksum = map(float, fields)
        if not timings or (library == "Weft") == bool(self.peer):
            sys.exit(f"{self.peer or 'Weft'} did not answer the calls. {process.stderr}")
        if process.returncode == -signal.SIGALRM:
            last.seconds = self.options.limit
        elif process.returncode:
            last.failure = process.stderr.strip() or f"exit status {process.returncode}"
        return timings

    def time(self, names: list[str]) -> dict[str, Timing]:
        timings: dict[str, Timing] = {}
        while left := [name for name in names if name not in timings]:
            timings |= self.time_until_failure(left)
        return timings

    def recall(self, names: list[str]) -> dict[str, Timing]:
        """The same, but it runs only the rows that the file of the peer's times lacks."""
        path = self.options.peer_times
        if not path:
            return self.time(names)
        kept = json.loads(path.read_text()) if path.exists() else {}
        known = kept.setdefault(f"{self.peer} {self.scale} {self.options.threads}", {})
        timings = self.time([name for name in names if name not in known])
        known |= {name: asdict(timing) for name, timing in timings.items()}
        path.write_text(json.dumps(kept))
        return {name: Timing(**known[name]) for name in names}
