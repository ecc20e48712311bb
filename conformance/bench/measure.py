"""Timing whole processes."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from typing import Sequence

Command = Sequence[str]


@dataclass(frozen=True)
class Cost:
    elapsed: float
    cpu: float  # of the process and its children
    megabytes: float  # the peak of the largest of them


def run_once(command: Command, cores: int, statuses: Sequence[int] = (0,)) -> Cost:
    """Runs a command on so many cores, with no OpenCL programs from an earlier run."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile() as log:
        environment = dict(os.environ, OMP_NUM_THREADS=str(cores), POCL_CACHE_DIR=cache)
        everywhere = os.sched_getaffinity(0)
        os.sched_setaffinity(0, allowed)
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log, env=environment)
        usage: resource.struct_rusage
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - start
        os.sched_setaffinity(0, everywhere)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read()[-2000:].decode(errors='replace')}")
    return Cost(elapsed, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def side_by_side(runs: Sequence[tuple[Command, int]]) -> list[Cost]:
    """The median costs of commands that take turns, 3 to 15 times; just once if that takes 20 s."""
    rounds: list[list[Cost]] = []
    start = time.perf_counter()
    while len(rounds) < 15 and time.perf_counter() - start < (20 if len(rounds) < 3 else 3):
        rounds.append([run_once(command, cores) for command, cores in runs])
    return [
        Cost(
            statistics.median(cost.elapsed for cost in costs),
            statistics.median(cost.cpu for cost in costs),
            max(cost.megabytes for cost in costs),
        )
        for costs in zip(*rounds)
    ]


def print_row(*cells: object) -> None:
    print("| " + " | ".join(str(cell) for cell in cells) + " |", flush=True)


def print_head(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")
