"""Measures what a batch costs rank 0 of an MPI run, and prints how many one-core ranks that lets it feed.

Usage: coordinator.py BUILD

A study runs on four ranks with its signals cut short, so that batches arrive fast but are of their real size.
Each is dealt alone, which is the worst case. The cost is the processor time of rank 0's coordinating thread,
polling included. Time spent waiting for the disk is not.
"""

import contextlib
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

STUDIES = Path(__file__).resolve().parent.parent / "studies"
RANKS, BATCH, SECONDS = 4, 4, 3.0
# The random network alone, in four cells.
ONE_BATCH_A_REPEAT = [
    "cases.cycle=null",
    "cases.random=null",
    "reservoir.connectivity=0.2",
    "reservoir.weights=sign",
    "sweep.reservoir.input_scaling=[0.1]",
    "sweep.reservoir.spectral_radius=[0.5, 0.9]",
    "repeats=1000000",
]
SHORTENED = ["task.train=10", "task.test=10", "reservoir.units=10"]
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
}


def trials(folder: Path) -> int:
    try:
        with contextlib.closing(sqlite3.connect(f"file:{folder}/results.sqlite?mode=ro", uri=True)) as store:
            return int(store.execute("SELECT max(trial) FROM trials").fetchone()[0] or 0)
    except sqlite3.OperationalError:
        return 0


def writer(folder: Path, process: Path) -> Path | None:
    """The process that has the store open, among this one and its descendants."""
    if any(link.resolve().parent == folder for link in process.glob("fd/*")):
        return process
    children = [child for listing in process.glob("task/*/children") for child in listing.read_text().split()]
    return next(filter(None, (writer(folder, process.with_name(child)) for child in children)), None)


def processor_seconds(threads: list[Path]) -> float:
    ticks = sum(int(field) for thread in threads for field in (thread / "stat").read_text().split()[13:15])
    return ticks / os.sysconf("SC_CLK_TCK")


def progress(folder: Path, threads: list[Path]) -> tuple[int, float]:
    """A busy store may refuse to be read."""
    for _ in range(20):
        if count := trials(folder):
            return count, processor_seconds(threads)
    raise RuntimeError(f"cannot read the store in {folder}")


@contextlib.contextmanager
def running(*command: object) -> Iterator[tuple[Path, Path]]:
    """Gives the results folder and rank 0's folder in /proc, once trials have begun to arrive."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        words = [*map(str, command), "-o", name, "--threads", "1"]
        with subprocess.Popen(words, env=os.environ | OPEN_MPI, stderr=subprocess.DEVNULL) as job:
            try:
                while not trials(folder) and job.poll() is None:
                    time.sleep(0.1)
                process = writer(folder, Path("/proc", str(job.pid)))
                if not process:
                    raise RuntimeError(f"this failed: {' '.join(words)}")
                yield folder, process
            finally:
                job.terminate()


def seconds_per_batch(*command: object, coordinating: bool) -> float:
    """Of rank 0's first thread, or of its others."""
    with running(*command) as (folder, process):
        threads = [thread for thread in process.glob("task/*") if (thread.name == process.name) == coordinating]
        count, seconds = progress(folder, threads)
        time.sleep(SECONDS)
        later_count, later_seconds = progress(folder, threads)
        return (later_seconds - seconds) / (later_count - count) * BATCH


def report(build: Path) -> None:
    print(
        f"\n| Study | A batch of {BATCH} takes (ms) | It costs rank 0 (ms) | Ranks it can feed |\n"
        + "|---" * 4
        + "|"
    )
    for name in ["goudarzi2014-figure4", "goudarzi2014-figure5"]:
        run = [build / "ohmpond", "run", STUDIES / f"{name}.yaml", *ONE_BATCH_A_REPEAT]
        work = seconds_per_batch(*run, coordinating=False)
        # Rank 0 runs some batches itself, which need no messages, so the others are charged for all.
        cost = (
            seconds_per_batch("mpirun", "-n", RANKS, *run, *SHORTENED, coordinating=True) * RANKS / (RANKS - 1)
        )
        print(f"| {name} | {work * 1e3:.3g} | {cost * 1e3:.2g} | {work / cost:.0f} |", flush=True)


if __name__ == "__main__":
    report(Path(sys.argv[1]).resolve())
