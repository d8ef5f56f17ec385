"""What the benchmarks share. Each takes the build folder as its first argument."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = Path(sys.argv[1]).resolve()
CORES = len(os.sched_getaffinity(0))


def output(*command: object, threads: int = 1, timeout: float | None = None) -> str:
    """Every program gets the kernels that its own BLAS would choose, whatever this shell has pinned."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    if Path(str(command[0])).parent == BUILD:  # but those that share the system's BLAS share its settings
        env = dict(os.environ)
    env |= {"OPENBLAS_NUM_THREADS": str(threads), "OMP_NUM_THREADS": str(threads)}
    return subprocess.run(
        [str(word) for word in command], env=env, check=True, stdout=subprocess.PIPE, text=True, timeout=timeout
    ).stdout


def step(
    reservoir: dict[str, object], steps: int, width: str = "lone", threads: int = 1, drive: str = "random"
) -> float:
    return float(
        output(BUILD / "bench_step", json.dumps({"reservoir": reservoir}), threads, width, drive, steps)
    )


def table(*headings: str) -> None:
    print("\n| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|")


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def micro(seconds: float) -> str:
    return f"{seconds * 1e6:,.0f}" if seconds >= 1e-4 else f"{seconds * 1e6:.3g}"


def against(theirs: float, ours: float) -> str:
    return f"{micro(ours)} (**{theirs / ours:.1f}x**)"


def timed(*command: object) -> tuple[float, float]:
    """The seconds and the peak megabytes of a whole command."""
    began = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return time.perf_counter() - began, usage.ru_maxrss / 1e3
