"""What the benchmarks share. Each takes the build folder as its first argument."""

import json
import os
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
BUILD = Path(sys.argv[1]).resolve()
CORES = len(os.sched_getaffinity(0))
UNITS = (50, 200, 2000)  # small, usual, and ten times that

Block = dict[str, object]


def output(*words: object, threads: int = 1) -> str:
    """Every program gets the kernels that its own BLAS would choose, whatever this shell has pinned."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    if Path(str(words[0])).parent == BUILD:  # but those that share the system's BLAS share its settings
        env = dict(os.environ)
    env |= {"OPENBLAS_NUM_THREADS": str(threads), "OMP_NUM_THREADS": str(threads)}
    return subprocess.run(
        [str(word) for word in words], env=env, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def command(*words: object) -> str:
    return output(BUILD / "ohmpond", *words, "--threads", 1, "--quiet")


@contextmanager
def scratch() -> Iterator[None]:
    """Works in an empty folder."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield


class Probe(NamedTuple):
    step: float
    build: float
    multiply_adds: float


def probe(reservoir: Block, steps: int, width: str = "lone", threads: int = 1, drive: str = "random") -> Probe:
    words = output(BUILD / "bench_step", json.dumps({"reservoir": reservoir}), threads, width, drive, steps)
    return Probe(*map(float, words.split()))


def table(*headings: str) -> None:
    print("\n| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|")


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def micro(seconds: float) -> str:
    return f"{seconds * 1e6:,.0f}" if seconds >= 1e-4 else f"{seconds * 1e6:.3g}"


def milli(seconds: float) -> str:
    return micro(seconds / 1e3)


def best(work: Callable[[], object], seconds: float = 0.5) -> float:
    """The quickest of the runs that fit in about that time. Work that takes longer runs once."""
    times = [timeit.timeit(work, number=1)]
    while sum(times) < seconds:
        times.append(timeit.timeit(work, number=1))
    return min(times)


def against(theirs: float, ours: float) -> str:
    return f"{micro(ours)} (**{theirs / ours:.1f}x**)"


# A child's peak memory starts at its parent's, so the parent must be small.
LAUNCHER = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("\\n", time.perf_counter() - began, usage.ru_maxrss)
sys.exit(bool(status))
"""


def timed(*words: object) -> tuple[float, float]:
    """The seconds and the peak megabytes of a whole command."""
    printed = subprocess.check_output([sys.executable, "-S", "-c", LAUNCHER, *map(str, words)])
    seconds, kilobytes = map(float, printed.split()[-2:])
    return seconds, kilobytes / 1e3
